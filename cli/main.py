"""The `wordstab` program. Importing a command's module registers the command."""

import io
import sys
from typing import Annotated

import typer

from wordstab.cli import (  # noqa: F401
    check,
    compare,
    contextual,
    corpora,
    database,
    demo,
    ensembles,
    evidence,
    explain,
    export,
    fetch,
    languages,
    lexicons,
    site,
    spaces,
    study,
    tasks,
    word,
)
from wordstab.cli.app import app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"wordstab {version('wordstab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Words come in every script, whatever the locale says.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    app()

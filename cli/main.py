"""The `wordstab` program. Importing a command's module registers the command."""

import gc
import io
import os
import sys
from typing import Annotated

import typer

from wordstab.cli import (  # noqa: F401
    advice,
    check,
    claims,
    compare,
    contextual,
    contrasts,
    corpora,
    database,
    demo,
    ensembles,
    explain,
    export,
    fetch,
    languages,
    lexicons,
    report,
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


def _keep_only(group: typer.Typer, words: list[str]) -> None:
    """Typer builds every command before it runs one, which takes as long as a quick one does."""
    name = words[0] if words else ""
    commands = [it for it in group.registered_commands if (it.name or it.callback.__name__) == name]  # type: ignore[union-attr]
    groups = [it for it in group.registered_groups if it.name == name]
    if commands or groups:
        group.registered_commands, group.registered_groups = commands, groups
    for each in groups:
        if each.typer_instance:
            _keep_only(each.typer_instance, words[1:])


def main() -> None:
    # Words come in every script, whatever the locale says.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # OpenBLAS's idle threads would spin for a tenth of a second, from NumPy's import on.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Imports make objects by the hundred thousand, none of them garbage.
    gc.set_threshold(100_000)
    _keep_only(app, sys.argv[1:])
    try:
        app()
    finally:
        gc.freeze()

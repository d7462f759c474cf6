"""The `wordstab` program."""

import io
import sys
from typing import Annotated

import typer

import wordstab
from wordstab.cli.app import Program

app = typer.Typer(
    cls=Program,
    name="wordstab",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"wordstab {wordstab.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find out which words and neighbours hold when embeddings are trained again."""


def main() -> None:
    # Words come in every script, whatever the locale says.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    app()

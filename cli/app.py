"""The command groups, and how a failure becomes one line and an exit status."""

import logging
import os
import re
import sys
import traceback
from collections.abc import Container
from typing import Any

import typer
from typer.core import TyperGroup

from wordstab.cli.repeats import refuse_dropped_repeats
from wordstab.errors import InputError, WordstabError
from wordstab.options.settings import flag

CHECK_FAILED, BAD_INPUT, FAILED, INTERRUPTED = 1, 2, 3, 130
_SECTIONS = {
    "The main job": ("demo", "ingest", "train", "word", "serve"),
    "Who differs, and since when": ("contrast", "timeline", "uses"),
    "Telling differences from noise": (
        "compare", "check", "axis", "similarity", "association", "advise", "spaces"
    ),
    "Studies": ("run", "analyze", "evaluate", "fetch"),
    "Getting results out": ("sql", "export", "vectors", "plot", "report", "publish"),
    "The database": ("list", "remove", "merge"),
}  # fmt: skip


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        tqdm.write(prefix + _one_line(record.getMessage()), file=sys.stderr)


def _one_line(message: str) -> str:
    from wordstab.cli.output import printable

    return printable(" ".join(message.split("\n")))


def drop_output() -> None:
    """After a broken pipe, so that Python does not fail again as it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Commands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(12), self.commands[name].get_short_help_str(80)) for name in names]
                )

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if not ctx.resilient_parsing:  # as it is while the shell completes a line
            refuse_dropped_repeats(ctx, self, args)
        ctx.meta["flags"] = {word.partition("=")[0] for word in args}
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        log, notes = logging.getLogger("wordstab"), _Notes()
        log.setLevel(logging.INFO)
        log.addHandler(notes)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            typer.echo("Interrupted. Finished work is kept; repeat the command to go on.", err=True)
            raise typer.Exit(INTERRUPTED) from None
        except BrokenPipeError:
            # The reader, such as `head`, has all that it wants.
            drop_output()
            raise typer.Exit from None
        except Exception as error:
            if type(error).__module__.startswith("typer"):
                raise
            if os.environ.get("WORDSTAB_DEBUG") == "1":
                traceback.print_exc()
            message, status = _explained(error)
            message = _with_flags(message, ctx.meta.get("flags", ()))
            typer.echo(f"Error: {_one_line(message)}", err=True)
            raise typer.Exit(status) from None
        finally:
            log.removeHandler(notes)


def _with_flags(message: str, given: Container[str]) -> str:
    """The Python API names an argument, which the user of a command knows as a flag."""
    named = re.match(r"The argument `(\w+)`", message)
    if named and flag(named[1]) in given:
        return flag(named[1]) + message[named.end() :]
    return message


def _explained(error: Exception) -> tuple[str, int]:
    if isinstance(error, WordstabError):
        return str(error), BAD_INPUT if isinstance(error, InputError) else FAILED
    if isinstance(error, MemoryError):
        return "Ran out of memory. Finished work is kept; free some, or give fewer --jobs.", FAILED
    if isinstance(error, OSError):
        wrong_path = FileNotFoundError | IsADirectoryError | NotADirectoryError | PermissionError
        message = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
        return message, BAD_INPUT if isinstance(error, wrong_path) else FAILED
    return f"{type(error).__name__}: {error} (WORDSTAB_DEBUG=1 shows where.)", FAILED


app = typer.Typer(
    cls=_Commands,
    name="wordstab",
    help="Find out which words and neighbours hold when embeddings are trained again.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
ingest = typer.Typer(help="Bring text, vectors and reference data in.", no_args_is_help=True)
analyze = typer.Typer(help="Fit models that explain stability.", no_args_is_help=True)
app.add_typer(ingest, name="ingest")
app.add_typer(analyze, name="analyze")

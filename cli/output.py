"""Printing results for people. Users' words are never read as markup or as terminal controls."""

import re
import shlex
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import typer

from wordstab.cli.formats import to_json
from wordstab.cli.options import DEFAULT_DB
from wordstab.showing.messages import counted as counted
from wordstab.showing.tables import number_text

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Figure(str):
    """A number that is already formatted, and still stands to the right in a table."""


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(line: str = "") -> None:
    typer.echo(printable(line))


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def thousands(count: int | None) -> Figure | None:
    return None if count is None else Figure(f"{count:,}")


def suggest(db: Path, *words: str) -> None:
    """Print a command to try next, quoted so that it can be pasted."""
    database = [] if db == DEFAULT_DB else ["--db", str(db)]
    say(f"Next: {shlex.join(['wordstab', *words, *database])}")


def say_of_training(vary: str | None, caveat: str | None) -> None:
    if caveat:
        say(caveat)
    if vary in ("seed", "order"):
        say("These runs share one text. For claims about language, train with --vary bootstrap.")


def print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] | None = None) -> None:
    """Aligned columns that are never cut short, with numbers to the right."""
    from rich.cells import cell_len

    names = list(columns or (rows[0] if rows else ()))
    lines = [
        [printable(name) for name in names],
        *([_cell(row[name]) for name in names] for row in rows),
    ]
    widths = [max(cell_len(line[column]) for line in lines) for column in range(len(names))]
    to_right = [any(_is_number(row[name]) for row in rows) for name in names]
    for number, line in enumerate(lines):
        gaps = (" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        cells = (
            gap + text if right else text + gap
            for text, gap, right in zip(line, gaps, to_right, strict=True)
        )
        typer.secho("  ".join(cells).rstrip(), bold=number == 0 or None)


def print_filled(rows: Sequence[Mapping[str, Any]]) -> None:
    """A table without its empty columns."""
    print_table(rows, [name for name in rows[0] if any(row[name] is not None for row in rows)])


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal | Figure) and not isinstance(value, bool)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, list | dict):
        return printable(to_json(value))
    return "" if value is None else printable(str(value))

"""Printing results. Users' words are never read as markup or as terminal controls."""

import csv
import json
import math
import re
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import typer

from wordstab.cli.options import DEFAULT_DB
from wordstab.errors import InputError

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(line: str = "") -> None:
    typer.echo(printable(line))


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggest(db: Path, *words: str) -> None:
    """Print a command to try next, quoted so that it can be pasted."""
    database = [] if db == DEFAULT_DB else ["--db", str(db)]
    say(f"Next: {shlex.join(['wordstab', *words, *database])}")


def check_formats(as_csv: bool, as_json: bool) -> None:
    if as_csv and as_json:
        raise InputError("Choose one of --csv and --json.")


def print_data(
    rows: Iterable[Mapping[str, Any]],
    as_csv: bool,
    as_json: bool,
    *,
    whole: Any = None,
    columns: Sequence[str] | None = None,
) -> bool:
    """Print CSV or JSON if either was asked for, and say whether it was.

    JSON shows `whole`, a report that the rows are part of, if there is one. `columns` gives CSV
    its header even when there are no rows.
    """
    check_formats(as_csv, as_json)
    if as_csv:
        print_csv(rows, columns)
    elif as_json and whole is not None:
        typer.echo(_json(whole, indent=2))
    elif as_json:
        sys.stdout.write("[")
        for number, row in enumerate(rows):
            sys.stdout.write((",\n " if number else "") + _json(row))
        sys.stdout.write("]\n")
    return as_csv or as_json


def print_csv(
    rows: Iterable[Mapping[str, Any]], columns: Sequence[str] | None, spreadsheet: bool = False
) -> None:
    """Exact by default. For a spreadsheet, text that would run as a formula gets an apostrophe."""

    def cell(value: Any) -> Any:
        text = _json(value) if isinstance(value, list | dict) else value
        is_formula = spreadsheet and isinstance(text, str) and text.startswith(_FORMULA_STARTS)
        return f"'{text}" if is_formula else text

    if columns is None:
        rows = list(rows)
        columns = list(rows[0]) if rows else []
    if spreadsheet:
        sys.stdout.write("\ufeff")  # Excel takes a file without it for a legacy encoding
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows([cell(row[name]) for name in columns] for row in rows)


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


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 1e9 else f"{value:.3g}"
    if isinstance(value, list | dict):
        return printable(_json(value))
    return "" if value is None else printable(str(value))


def _json(value: Any, indent: int | None = None) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, indent=indent, default=str)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value

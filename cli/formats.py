"""Printing results for programs: the flags --csv and --json, and what they print."""

import csv
import inspect
import json
import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from decimal import Decimal
from functools import wraps
from typing import Annotated, Any

from typer import Option

from wordstab.errors import InputError

Rows = Iterable[Mapping[str, Any]]
_FLAGS = {
    "as_csv": Annotated[bool, Option("--csv", help="Print CSV.")],
    "as_json": Annotated[bool, Option("--json", help="Print JSON.")],
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Printer:
    as_csv: bool
    as_json: bool

    def __post_init__(self) -> None:
        if self.as_csv and self.as_json:
            raise InputError("Choose one of --csv and --json.")

    def prints_data(
        self, rows: Rows, *, whole: Any = None, columns: Sequence[str] | None = None
    ) -> bool:
        """Print CSV or JSON if either was asked for, and say whether it was.

        JSON shows `whole`, a report that the rows are part of, if there is one. `columns` gives
        CSV its header even when there are no rows.
        """
        if self.as_csv:
            print_csv(rows, columns)
        elif self.as_json and whole is not None:
            sys.stdout.write(to_json(whole, indent=2) + "\n")
        elif self.as_json:
            sys.stdout.write("[")
            for number, row in enumerate(rows):
                sys.stdout.write((",\n " if number else "") + to_json(row))
            sys.stdout.write("]\n")
        return self.as_csv or self.as_json


def with_formats(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --csv and --json, which reach it as its `printer`."""

    @wraps(command)
    def with_flags(*, as_csv: bool, as_json: bool, **arguments: Any) -> None:
        command(**arguments, printer=Printer(as_csv, as_json))

    own = [
        each for each in inspect.signature(command).parameters.values() if each.name != "printer"
    ]
    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=False, annotation=flag)
        for name, flag in _FLAGS.items()
    ]
    with_flags.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    return with_flags


def print_csv(rows: Rows, columns: Sequence[str] | None, spreadsheet: bool = False) -> None:
    """Exact by default. For a spreadsheet, text that would run as a formula gets an apostrophe."""

    def cell(value: Any) -> Any:
        text = to_json(value) if isinstance(value, list | dict) else value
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


def to_json(value: Any, indent: int | None = None) -> str:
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

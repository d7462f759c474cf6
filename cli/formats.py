"""Printing results for programs: the flags --csv and --json, and what they print."""

import csv
import inspect
import json
import math
import re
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
    "as_csv": Annotated[
        bool, Option("--csv", help="Print CSV, in which no text runs as a formula.")
    ],
    "is_exact": Annotated[bool, Option("--exact", help="With --csv, leave such text as it is.")],
    "as_json": Annotated[bool, Option("--json", help="Print JSON.")],
}
# What a spreadsheet would run. The site's plugin has the same, since it stands alone.
_FORMULA = re.compile(r"(?![+-][0-9]+(\.[0-9]+)?\Z)[=+@\t\r-]")


@dataclass(frozen=True)
class Printer:
    as_csv: bool
    as_json: bool
    is_exact: bool

    def __post_init__(self) -> None:
        if self.as_csv and self.as_json:
            raise InputError("Choose one of --csv and --json.")
        if self.is_exact and not self.as_csv:
            raise InputError("--exact belongs to --csv; add that, or leave it out.")

    def prints_data(
        self, rows: Rows, *, whole: Any = None, columns: Sequence[str] | None = None
    ) -> bool:
        """Print CSV or JSON if either was asked for, and say whether it was.

        JSON shows `whole`, a report that the rows are part of, if there is one. `columns` gives
        CSV its header even when there are no rows.
        """
        if self.as_csv:
            print_csv(rows, columns, self.is_exact)
        elif self.as_json and whole is not None:
            sys.stdout.write(to_json(whole, indent=2) + "\n")
        elif self.as_json:
            sys.stdout.write("[")
            for number, row in enumerate(rows):
                sys.stdout.write((",\n " if number else "") + to_json(row))
            sys.stdout.write("]\n")
        return self.as_csv or self.as_json


def with_formats(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --csv, --exact and --json, which reach it as its `printer`."""

    @wraps(command)
    def with_flags(*, as_csv: bool, as_json: bool, is_exact: bool, **arguments: Any) -> None:
        command(**arguments, printer=Printer(as_csv, as_json, is_exact))

    own = [
        each for each in inspect.signature(command).parameters.values() if each.name != "printer"
    ]
    flags = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=False, annotation=flag)
        for name, flag in _FLAGS.items()
    ]
    with_flags.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    return with_flags


class _Lines:
    """Prints rows with a plain line end. Told to use one, `csv` would not quote a lone return."""

    def write(self, row: str) -> None:
        sys.stdout.write(row.removesuffix("\r\n") + "\n")


def print_csv(rows: Rows, columns: Sequence[str] | None, is_exact: bool = False) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe, unless it `is_exact`."""

    def cell(value: Any) -> Any:
        text = to_json(value) if isinstance(value, list | dict) else value
        is_formula = not is_exact and isinstance(text, str) and _FORMULA.match(text)
        return f"'{text}" if is_formula else text

    if columns is None:
        rows = list(rows)
        columns = list(rows[0]) if rows else []
    writer = csv.writer(_Lines())
    writer.writerow(map(cell, columns))
    writer.writerows([cell(row[name]) for name in columns] for row in rows)


def spread(rows: Rows, columns: Sequence[str], nested: str) -> tuple[Rows, list[str]]:
    """The rows and their columns, with a column for each key of the `nested` one in its place."""
    rows = list(rows)
    names: dict[str, str] = {}
    for key in dict.fromkeys(key for row in rows for key in row[nested]):
        name = key
        while name in (*columns, *names):
            name = f"{nested}_{name}"
        names[name] = key
    flat = [{**row, **{name: row[nested].get(key) for name, key in names.items()}} for row in rows]
    place = columns.index(nested)
    return flat, [*columns[:place], *names, *columns[place + 1 :]]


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

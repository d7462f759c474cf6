"""How a table's columns are declared, and how rows become its cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from wordstab.showing.blocks import Grid, Text
from wordstab.showing.messages import first_few

Row = dict[str, Any]

_SMALLEST_P = 0.001
_ITEMS_SHOWN = 10


@dataclass(frozen=True)
class Column:
    heading: str
    cell: Callable[[Row], Text | None]
    is_number: bool = True


def grid(caption: str, rows: Sequence[Row], *columns: Column) -> Grid:
    """A table of those columns in which some row has a value."""
    filled = [(column, [column.cell(row) or "" for row in rows]) for column in columns]
    kept = [(column, cells) for column, cells in filled if any(cells)]
    return Grid(
        caption,
        [column.heading for column, _ in kept],
        [column.is_number for column, _ in kept],
        list(zip(*(cells for _, cells in kept), strict=True)),
    )


def text(heading: str, name: str | None = None, most: int = 3) -> Column:
    """Of a list, it shows the first few."""

    def cell(row: Row) -> str:
        value = row.get(name or heading)
        return value_text(value[:most] if isinstance(value, list) else value)

    return Column(heading, cell, is_number=False)


def number(heading: str, *names: str, format: str = "z.3f") -> Column:
    """Of the column that is named as the heading, of another, or from one column to a second."""

    def cell(row: Row) -> str | None:
        values = [row.get(name) for name in names or [heading]]
        return None if None in values else " to ".join(f"{value:{format}}" for value in values)

    return Column(heading, cell)


def count(heading: str, *names: str) -> Column:
    return number(heading, *names, format=",")


def percent(heading: str, *names: str) -> Column:
    return number(heading, *names, format="z.1%")


def interval(prefix: str = "", format: str = "z.3f") -> Column:
    return number("95% interval", f"{prefix}low", f"{prefix}high", format=format)


def chance(heading: str, name: str) -> Column:
    def cell(row: Row) -> str | None:
        if (value := row.get(name)) is None:
            return None
        return f"< {_SMALLEST_P}" if value < _SMALLEST_P else f"{value:.3f}"

    return Column(heading, cell)


def raw_grid(rows: Sequence[Row], names: Sequence[str] | None = None) -> Grid:
    """Rows under their columns' own names."""
    names = list(names or (rows[0] if rows else ()))
    are_numbers = [
        any(type(row.get(name)) in (int, float, Decimal) for row in rows) for name in names
    ]
    cells = [[value_text(row.get(name)) for name in names] for row in rows]
    return Grid("", names, are_numbers, cells)


def value_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 1e9 else f"{value:.3g}"
    if isinstance(value, Mapping):
        known = ((name, each) for name, each in value.items() if each is not None)
        return ", ".join(f"{name}: {value_text(each)}" for name, each in known)
    if isinstance(value, list | tuple):
        return first_few(list(map(value_text, value)), _ITEMS_SHOWN)
    return "" if value is None else str(value)

"""How a section declares a table, and how rows become its cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wordstab.db import Row, Session
from wordstab.options.depths import headline_k
from wordstab.workflows.report.blocks import Grid

MAX_ROWS = 500
_LISTED_WORDS = 4
_SMALLEST_P = 0.001


@dataclass(frozen=True)
class Column:
    """It is left out if no row has a value."""

    heading: str
    cell: Callable[[Row], str | None]
    is_number: bool = True
    only_if_varied: bool = False


def text(heading: str, name: str | None = None, *, only_if_varied: bool = False) -> Column:
    def cell(row: Row) -> str | None:
        value = row[name or heading]
        shown = ", ".join(value[:_LISTED_WORDS]) if isinstance(value, list) else value
        return None if shown in (None, "") else str(shown)

    return Column(heading, cell, False, only_if_varied)


def number(heading: str, name: str | None = None, format: str = "z.3f") -> Column:
    return span(heading, name or heading, format=format)


def count(heading: str, name: str | None = None) -> Column:
    return number(heading, name, ",")


def percent(heading: str, name: str | None = None) -> Column:
    return number(heading, name, "z.1%")


def span(heading: str, *ends: str, format: str = "z.3f") -> Column:
    def cell(row: Row) -> str | None:
        values = [row[end] for end in ends]
        return None if None in values else " to ".join(f"{value:{format}}" for value in values)

    return Column(heading, cell)


def interval(prefix: str = "", heading: str = "95% interval", format: str = "z.3f") -> Column:
    return span(heading, f"{prefix}low", f"{prefix}high", format=format)


def chance(heading: str, name: str) -> Column:
    def cell(row: Row) -> str | None:
        if (value := row[name]) is None:
            return None
        return f"< {_SMALLEST_P}" if value < _SMALLEST_P else f"{value:.3f}"

    return Column(heading, cell)


@dataclass(frozen=True)
class Table:
    caption: str  # with the first row's columns in braces
    source: str  # a view, or a file in sql/queries
    columns: Sequence[Column]
    order: Sequence[str] = ()
    # From all the rows, the subject and --top, those to show.
    choose: Callable[[list[Row], Row, int], list[Row]] = lambda rows, subject, top: rows

    def rows(self, session: Session, subject: Row, top: int) -> list[Row]:
        return self.choose(rows_about(session, self.source, subject, self.order), subject, top)

    def grid(self, rows: Sequence[Row]) -> Grid:
        caption = self.caption.format_map(rows[0])
        if len(rows) > MAX_ROWS:
            caption += f" These are the first {MAX_ROWS:,} of {len(rows):,} rows."
        filled = [(it, [it.cell(row) for row in rows[:MAX_ROWS]]) for it in self.columns]
        kept = [
            (column, [cell or "" for cell in cells])
            for column, cells in filled
            if any(cells) and not (column.only_if_varied and len(set(cells)) == 1)
        ]
        return Grid(
            caption,
            [column.heading for column, _ in kept],
            [column.is_number for column, _ in kept],
            list(zip(*(cells for _, cells in kept), strict=True)),
        )


def rows_about(session: Session, source: str, subject: Row, order: Sequence[str] = ()) -> list[Row]:
    """A view's rows that agree with the subject in the columns that both have, at one k."""
    if "/" in source:
        return session.rows(source, **subject)
    columns = session.column_types(source)
    rows = session.select(source, *order, **{it: subject[it] for it in subject if it in columns})
    ks = {row["k"] for row in rows if row.get("k")}
    return [row for row in rows if not row.get("k") or row["k"] == headline_k(ks)]


def first(rows: list[Row], subject: Row, top: int) -> list[Row]:
    return rows[:top]

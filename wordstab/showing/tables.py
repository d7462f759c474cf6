"""Rows of a result as a DataFrame, and as a table in a notebook."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any, get_args, get_origin

from wordstab.errors import WordstabError
from wordstab.showing import notebook
from wordstab.showing.blocks import Block, Describe
from wordstab.showing.columns import raw_grid
from wordstab.showing.messages import counted

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 10


class Table(list[Any]):
    """A list of rows that also converts to a DataFrame, and shows as a table in a notebook."""

    def __init__(
        self, rows: Iterable[Any], describe: Describe | None = None, caveats: Sequence[str] = ()
    ) -> None:
        super().__init__(rows)
        self.describe, self.caveats = describe, caveats

    def blocks(self, **asked: Any) -> list[Block]:
        rows = list(map(as_row, self))
        if self.describe is None:
            return [raw_grid(rows)]
        return list(self.describe({"rows": rows, "caveats": self.caveats}, asked))

    def to_pandas(self) -> "pd.DataFrame":
        try:
            import pandas as pd
        except ImportError as error:
            raise WordstabError("to_pandas() needs pandas: `pip install pandas`.") from error
        return pd.DataFrame(list(map(as_row, self)))

    def _repr_html_(self) -> str:
        return notebook.write(self.blocks()) if self.describe else rows_html(self)


def as_table(value: Any, annotation: Any) -> Any:
    """A `Table` for what is declared as a list of rows or of records, and else the value."""
    if type(value) is list and get_origin(annotation) is list:
        [row] = get_args(annotation)
        if get_origin(row) is dict or is_dataclass(row):
            return Table(value)
    return value


def as_row(item: Any) -> dict[str, Any]:
    if is_dataclass(item):
        return {each.name: getattr(item, each.name) for each in fields(item)}
    return item  # type: ignore[no-any-return]


def show_arrow_tables(kind: type) -> None:
    """Arrow's tables take no new method, so a running IPython is told how to show them."""
    if "IPython" not in sys.modules or not (shell := sys.modules["IPython"].get_ipython()):
        return
    formatter = shell.display_formatter.formatters["text/html"]
    if kind not in formatter:
        formatter.for_type(kind, _arrow_html)


def _arrow_html(table: Any) -> str:
    return _first_rows(table.slice(0, ROWS_SHOWN).to_pylist(), table.column_names, table.num_rows)


def rows_html(rows: Sequence[Any], said: Mapping[str, Any] | None = None) -> str:
    """The first rows, without the columns that are empty or only repeat what is `said` above."""
    first, said = list(map(as_row, rows[:ROWS_SHOWN])), said or {}
    names = [
        name
        for name in dict.fromkeys(name for row in first for name in row)
        if any(as_row(row).get(name) not in (None, said.get(name)) for row in rows)
    ]
    return _first_rows(first, names, len(rows))


def _first_rows(rows: Sequence[dict[str, Any]], names: Sequence[str], total: int) -> str:
    size = f"{counted(total, 'row')}."
    if total > len(rows):
        size = f"The first {len(rows)} of {total:,} rows; to_pandas() has them all."
    return notebook.write([raw_grid(rows, names), size])

"""Rows of a result as a DataFrame, and as a table in a notebook."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, get_args, get_origin

from wordstab.errors import WordstabError
from wordstab.showing.messages import counted, first_few

if TYPE_CHECKING:
    import pandas as pd

ROWS_SHOWN = 10
LONG_TEXT = 40  # characters, from which a cell may wrap
_LONGEST_CELL = 300
_ITEMS_SHOWN = 10
# Jupyter and Colab would set text between two dollar signs as mathematics.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


class Table(list[Any]):
    """A list of rows that also converts to a DataFrame, and shows as a table in a notebook."""

    def to_pandas(self) -> "pd.DataFrame":
        try:
            import pandas as pd
        except ImportError as error:
            raise WordstabError("to_pandas() needs pandas: `pip install pandas`.") from error
        return pd.DataFrame(list(map(as_row, self)))

    def _repr_html_(self) -> str:
        return block(rows_html(self))


def as_table(value: Any, annotation: Any) -> Any:
    """A `Table` for what is declared as a list of rows or of records, and else the value."""
    if type(value) is list and get_origin(annotation) is list:
        [row] = get_args(annotation)
        if get_origin(row) is dict or is_dataclass(row):
            return Table(value)
    return value


def as_row(item: Any) -> Mapping[str, Any]:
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
    first = table.slice(0, ROWS_SHOWN)
    lines = zip(*(column.to_pylist() for column in first.columns), strict=True)
    return block(_table_html(table.column_names, list(lines), table.num_rows))


def block(html: str) -> str:
    return f'<div class="{_NO_MATHEMATICS}" style="overflow-x: auto">{html}</div>'


def rows_html(rows: Sequence[Any], said: Mapping[str, Any] | None = None) -> str:
    """The first rows, without the columns that are empty or only repeat what is `said` above."""
    first, said = list(map(as_row, rows[:ROWS_SHOWN])), said or {}
    names = [
        name
        for name in dict.fromkeys(name for row in first for name in row)
        if any(as_row(row).get(name) not in (None, said.get(name)) for row in rows)
    ]
    return _table_html(names, [[row.get(name) for name in names] for row in first], len(rows))


def _table_html(names: Sequence[str], lines: Sequence[Sequence[Any]], total: int) -> str:
    sides = [
        "right" if any(isinstance(line[at], int | float | Decimal) for line in lines) else "left"
        for at in range(len(names))
    ]

    def row(tag: str, cells: Sequence[Any]) -> str:
        parts = []
        for html, side in zip(map(cell_html, cells), sides, strict=True):
            width = "min-width: 25em" if len(html) > LONG_TEXT else "white-space: nowrap"
            parts.append(f'<{tag} style="text-align: {side}; {width}">{html}</{tag}>')
        return f"<tr>{''.join(parts)}</tr>"

    size = counted(total, "row")
    if total > len(lines):
        size = f"The first {len(lines)} of {size}; <code>.to_pandas()</code> has them all"
    body = "".join(row("td", line) for line in lines)
    table = f"<table><thead>{row('th', names)}</thead><tbody>{body}</tbody></table>"
    return f"{table if names else ''}<p><small>{size}.</small></p>"


def cell_html(value: Any, is_whole: bool = False) -> str:
    from html import escape

    text = _text(value)
    return escape(text if is_whole or len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")


def number_text(value: float) -> str:
    return f"{value:.3f}" if value == 0 or 0.01 <= abs(value) < 1e9 else f"{value:.3g}"


def _text(value: Any) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, Mapping) or is_dataclass(value):
        known = ((name, each) for name, each in as_row(value).items() if each is not None)
        return ", ".join(f"{name}: {_text(each)}" for name, each in known)
    if isinstance(value, list | tuple):
        texts = list(map(_text, value))
        are_sentences = all(" " in text and text.endswith(".") for text in texts)
        return " ".join(texts) if are_sentences else first_few(texts, _ITEMS_SHOWN)
    return "" if value is None else str(value)

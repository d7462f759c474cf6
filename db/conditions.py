"""A user's SQL condition on documents' metadata."""

import re

import duckdb
import numpy as np
import pyarrow as pa

from wordstab.arrays import Offsets
from wordstab.db.documents import Documents
from wordstab.errors import InputError, NotFoundError
from wordstab.showing.messages import log, named
from wordstab.values.columns import TypedColumn, column_name, tidied, undecided

_POSITION = "wordstab_position"
_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_TYPES = {"number": pa.float64(), "date": pa.date32(), "time": pa.timestamp("s")}
# A year or a month that a date is compared with, as in day >= '2020' or day < 2020.
_BOUND = r"(?i)(?<!\w)({}\"?\s*(?:>=|<)\s*)'?(\d{{4}})(-\d\d)?(?![\d-])'?"
_RANKED_AS_DATE = r"(?i)(?<!\w){}\"?\s*([<>]=?|between)\s*'\d{{4}}-\d\d"


def matching_documents(documents: Documents, condition: str | None, corpus: str) -> Offsets:
    """Positions of the documents for which the condition is true: one at least."""
    count = len(documents.rows)
    if not condition:
        return np.arange(count)
    outside_quotes = column_name(re.sub(r"'[^']*'", "", condition))
    used = {
        name: column
        for name, column in documents.columns.items()
        if f"_{name}_" in f"_{outside_quotes}_"
    }
    sql = tidied(condition)
    for name, column in used.items():
        if "day-first" in column.doubts:
            raise undecided(corpus, name, column.doubts, column.values)
        is_ranked = re.search(_RANKED_AS_DATE.format(re.escape(name)), sql)
        if column.type == "category" and is_ranked:
            raise InputError(
                f"--where {condition!r}: {name} holds {named(_distinct(column))}, which are not "
                "all dates; write them as 1990-12-31."
            )
        if column.type in ("date", "time"):
            sql = re.sub(
                _BOUND.format(re.escape(name)), lambda m: f"{m[1]}'{m[2]}{m[3] or '-01'}-01'", sql
            )
    try:
        found = _filtered(documents.rows, used, sql)
    except duckdb.Error as error:
        columns = ", ".join(f"{name} ({it.type})" for name, it in documents.columns.items())
        raise InputError(
            f"--where {condition!r}: {str(error).splitlines()[0].rstrip('.!')}. "
            f"The columns are document, name, sentences, tokens and {columns or 'no others'}."
            f"{_values(used)}"
        ) from error
    if not found:
        raise NotFoundError(f"None of the {count:,} documents has {condition}.{_values(used)}")
    if len(found) == count:
        log.warning("Every document has %s.%s", condition, _values(used))
    return np.sort(np.array(found, np.int64))


def _filtered(rows: pa.Table, columns: dict[str, TypedColumn], condition: str) -> list[int]:
    arrays = {name: rows[name] for name in rows.column_names}
    arrays[_POSITION] = pa.array(np.arange(len(rows)))
    labels = set()
    for name, column in columns.items():
        array = _as_array(column)
        for spelling in (name, column.name.lower()):
            arrays[spelling] = array
            if array.type == pa.string() and column.choice != "text":
                labels.add(spelling)
    # A connection of its own, from which a condition can reach neither the database nor a file.
    with duckdb.connect(config={"enable_external_access": False}) as connection:
        # By position, since DuckDB would take a dot in a name for a table's.
        table = connection.from_arrow(
            pa.table(list(arrays.values()), [f"c{n}" for n in range(len(arrays))])
        )
        selected = []
        for name, place in zip(arrays, table.columns, strict=True):
            expression = duckdb.ColumnExpression(place)
            selected.append(
                (expression.collate("nocase") if name in labels else expression).alias(name)
            )
        found = table.select(*selected).filter(condition).select(_POSITION).fetchall()
    return [position for (position,) in found]


def _as_array(column: TypedColumn) -> pa.Array:
    """Codes are integers here, so that they need no quotes. 007 stays text."""
    texts, known = pa.array(column.values, pa.string()), _distinct(column)
    if known and column.choice != "text" and all(map(_INTEGER.fullmatch, known)):
        return texts.cast(pa.int64())
    return texts.cast(_TYPES.get(column.type, pa.string()))


def _values(columns: dict[str, TypedColumn]) -> str:
    return "".join(f" The column {it} holds {named(_distinct(columns[it]))}." for it in columns)


def _distinct(column: TypedColumn) -> list[str]:
    return sorted(set(filter(None, column.values)))

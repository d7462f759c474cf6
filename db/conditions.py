"""A user's SQL condition on documents' metadata."""

import json
import logging
import re

import duckdb
import numpy as np
import pyarrow as pa

from wordstab.arrays import Offsets
from wordstab.errors import InputError, NotFoundError
from wordstab.showing.messages import named

log = logging.getLogger(__name__)

_POSITION = "wordstab_position"
# "007" is an id and "nan" a word, though a cast would take both for numbers.
_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,17})([.,][0-9]+)?")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")


def matching_documents(documents: pa.Table, condition: str | None) -> Offsets:
    """Positions of the documents for which the condition is true: one at least."""
    if not condition:
        return np.arange(len(documents))
    table = _with_metadata_columns(documents)
    # A connection of its own, from which a condition can reach neither the database nor a file.
    with duckdb.connect(config={"enable_external_access": False}) as connection:
        rows = connection.from_arrow(table.append_column(_POSITION, [np.arange(len(table))]))
        try:
            found = rows.filter(condition).select(_POSITION).fetchall()
        except duckdb.Error as error:
            columns = ", ".join(
                f"{field.name} ({'text' if field.type == pa.string() else 'number'})"
                for field in table.schema
                if field.name == unquoted(field.name)
            )
            raise InputError(
                f"--where {condition!r}: {str(error).splitlines()[0].rstrip('.!')}. "
                f"The columns are {columns}; try_cast(column as int) reads numbers from text."
            ) from error
    if not found:
        raise NotFoundError(
            f"None of the {len(table):,} documents has {condition}.{_values(table, condition)}"
        )
    if len(found) == len(table):
        log.warning("Every document has %s.%s", condition, _values(table, condition))
    return np.sort(np.array([position for (position,) in found], np.int64))


def unquoted(column: str) -> str:
    return re.sub(r"\W+", "_", column).strip("_") or column


def _values(table: pa.Table, condition: str) -> str:
    """A sentence for each column that the condition seems to name."""
    named_columns = [
        name
        for name in table.column_names
        if name == unquoted(name) and f"_{name}_" in f"_{unquoted(condition.lower())}_"
    ]
    return "".join(
        f" The column {name} holds {named(sorted(map(str, table[name].drop_null().unique())))}."
        for name in named_columns
    )


def metadata_texts(documents: pa.Table) -> dict[str, list[str | None]]:
    """A column for each key of the documents' metadata, named in lower case."""
    entries = [
        {key.lower(): value for key, value in json.loads(text).items()}
        for text in documents["metadata"].to_pylist()
    ]
    keys = dict.fromkeys(key for entry in entries for key in entry)
    return {key: [entry.get(key, "").strip() or None for entry in entries] for key in keys}


def _with_metadata_columns(documents: pa.Table) -> pa.Table:
    columns = {name: documents[name] for name in ("document", "name", "sentences", "tokens")}
    columns |= {key: _typed(values) for key, values in metadata_texts(documents).items()}
    # "author-gender" needs double quotes, and single ones would silently make it text.
    for name in list(columns):
        columns.setdefault(unquoted(name), columns[name])
    return pa.table(columns)


def _typed(values: list[str | None]) -> pa.Array:
    known = {value for value in values if value is not None}
    if all(map(_INTEGER.fullmatch, known)):
        return pa.array([value and int(value) for value in values], pa.int64())
    # "1,234" could be either of two numbers, so it leaves its column as text.
    if all(map(_DECIMAL.fullmatch, known)) and not any(map(_THOUSANDS.fullmatch, known)):
        return pa.array(
            [value and float(value.replace(",", ".")) for value in values], pa.float64()
        )
    return pa.array(values, pa.string())

"""Records, from JSON or in memory."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.columns import Kind, labels_of, vector_columns
from wordstab.ingest.vectors.formats.cells import is_listed, split_listed
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import NUMBER, Matrix, Rows, stack

_RECORDS_A_BATCH = 512
_MAX_DEPTH = 8


def from_records(location: str, records: Iterable[Any], options: VectorOptions) -> Rows:
    """The first records decide the columns."""
    flat = (_flat(location, row, record) for row, record in enumerate(records))
    batch = list(islice(flat, _RECORDS_A_BATCH))
    kinds: dict[str, Kind] = {}
    for name, value in chain.from_iterable(record.items() for record in batch):
        if kinds.get(name, "other") == "other" or isinstance(value, str):
            kinds[name] = _kind(value)
    vectors = vector_columns(location, kinds, options)
    others: dict[str, list[Any]] = {name: [] for name in kinds if kinds[name] != "list"}
    for name in vectors:
        others.pop(name, None)
    matrix = Matrix(location)
    while batch:
        for name, values in others.items():
            values += [record.get(name) for record in batch]
        cells = [[record.get(name) for name in vectors] for record in batch]
        stack(matrix, cells if len(vectors) > 1 else [row[0] for row in cells])
        batch = list(islice(flat, _RECORDS_A_BATCH))
    kinds = {name: kinds[name] for name in others}
    labels = labels_of(location, kinds, lambda name: as_column(others[name]), options, vectors)
    return Rows(labels, matrix.whole())


def as_text(value: Any) -> str:
    """JSON may hold half an emoji."""
    return str(value).encode(errors="backslashreplace").decode()


def _flat(location: str, row: int, record: Any) -> dict[str, Any]:
    if isinstance(record, list | tuple):
        is_pair = len(record) == 2 and _kind(record[1]) == "list"
        return {"key": record[0], "vector": record[1]} if is_pair else {"vector": record}
    if not isinstance(record, Mapping):
        reason = "is not a record; give an id and a list of numbers for each row"
        raise FileError(f"{location}, row {row + 1:,}", reason)
    return dict(_fields("", record, _MAX_DEPTH))


def _fields(path: str, record: Mapping[Any, Any], depth: int) -> Iterator[tuple[str, Any]]:
    """Nested fields get names with dots, such as response.body.data.embedding."""
    for key, value in record.items():
        inner = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(inner, Mapping) and depth:
            yield from _fields(f"{path}{key}.", inner, depth - 1)
        elif isinstance(value, str) and value.startswith("[") and is_listed(value):
            yield f"{path}{key}", split_listed(value)  # as databases export a vector
        else:
            yield f"{path}{key}", value


def _kind(value: Any) -> Kind:
    if isinstance(value, list | tuple):
        first = value[0] if value else None
        is_decimal = isinstance(first, str) and "." in first and NUMBER.fullmatch(first)
        return "list" if is_decimal or _kind(first) in ("integer", "float") else "other"
    if hasattr(value, "tolist"):
        return _kind(value.tolist())
    kinds: dict[type, Kind] = {str: "text", int: "integer", float: "float"}
    return kinds.get(type(value), "other")


def as_column(values: list[Any]) -> Any:
    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        if not pa.types.is_nested((column := pa.array(values)).type):
            return column
    return pa.array([None if each is None else as_text(each) for each in values], pa.string())

"""Parquet: a column of ids, and either a column of lists or a column for each dimension."""

import logging
import re
from collections import Counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from wordstab.ingest.files.streams import FileError, Source, unreadable
from wordstab.ingest.vectors.formats.cleaning import Rows, check_size
from wordstab.ingest.vectors.formats.files import decode_words
from wordstab.messages import counted_few

log = logging.getLogger(__name__)

_ID_NAMES = ("word", "token", "term", "id", "key")
_ID_ENDING = re.compile(r"(_id|_ID|Id)$")
_PANDAS_INDEX = "__index_level_0__"


def read(source: Source, id_column: str | None, vector_column: str | None) -> Rows:
    location = source.location
    try:
        with source.seekable() as stream:
            file = pq.ParquetFile(stream, pre_buffer=False)
            check_size(location, file.metadata.num_rows, 1)
            types = {field.name: field.type for field in file.schema_arrow}
            if len(types) < len(file.schema_arrow):
                raise FileError(location, "has two columns of the same name; rename one")
            id_column = _id_column(location, types, id_column)
            del types[id_column]
            columns = _vector_columns(location, types, vector_column)
            is_list = _is_list(types[columns[0]])
            check_size(location, 1, _mean_length(file, columns[0]) if is_list else len(columns))
            table = file.read([id_column, *columns], use_threads=False)
        ids = table[id_column]
        ids = ids if pa.types.is_binary(ids.type) else ids.cast(pa.large_string())
        words = decode_words(location, ids.cast(pa.large_binary()).fill_null(b"").to_pylist())
        if is_list:
            return words, _stack_lists(location, words, table[columns[0]])
        return words, np.column_stack([_numbers(table[name]) for name in columns])
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise unreadable(location, " ".join(str(error).split())) from error


def _mean_length(file: Any, column: str) -> int:
    """Of a column's lists, from the footer: a few bytes of Parquet can hold a billion zeros."""
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    chunks = (group.column(n) for group in groups for n in range(group.num_columns))
    values = sum(each.num_values for each in chunks if each.path_in_schema.startswith(f"{column}."))
    return max(int(values // file.metadata.num_rows), 1)


def _id_column(location: str, types: dict[str, Any], typed: str | None) -> str:
    if typed is not None:
        return _only(location, types, _named(types, typed), f"column {typed!r}", "--id-column")
    texts = [name for name, kind in types.items() if _is_text(kind)]
    usual = [name for name in texts or types if name.strip().casefold() in _ID_NAMES]
    integers = [name for name, kind in types.items() if pa.types.is_integer(kind)]
    return _only(
        location,
        types,
        usual or texts or [n for n in integers if _ID_ENDING.search(n)],
        "column of ids",
        "--id-column",
    )


def _vector_columns(location: str, types: dict[str, Any], typed: str | None) -> list[str]:
    lists = [name for name, kind in types.items() if _is_list(kind) and _is_number(kind.value_type)]
    numbers = [name for name, kind in types.items() if _is_number(kind) and name != _PANDAS_INDEX]
    if typed is not None:
        wanted = f"column {typed!r} with lists of numbers"
        named = [name for name in _named(types, typed) if name in lists]
        return [_only(location, types, named, wanted, "--vector-column")]
    if lists or len(numbers) < 2:
        return [_only(location, types, lists, "column with lists of numbers", "--vector-column")]
    floats = [name for name in numbers if not pa.types.is_integer(types[name])] or numbers
    # Among d0, d1, ..., a count or a price is no dimension.
    stems = {name: re.sub(r"\d+", "#", name) for name in floats}
    stem, size = Counter(stems.values()).most_common(1)[0]
    chosen = [name for name in floats if size < 2 or stems[name] == stem]
    if others := [name for name in numbers if name not in chosen]:
        log.warning(
            "%s: left out columns that are no dimensions (%s).", location, counted_few(others)
        )
    return chosen


def _named(types: dict[str, Any], typed: str) -> list[str]:
    if typed in types:
        return [typed]
    return [name for name in types if name.strip().casefold() == typed.casefold()]


def _only(location: str, types: dict[str, Any], found: list[str], wanted: str, flag: str) -> str:
    if len(found) != 1:
        reason = (
            f"has {'more than one' if found else 'no'} {wanted} among the columns "
            f"({counted_few(found or list(types))}); name one with {flag}"
        )
        raise FileError(location, reason)
    return found[0]


def _stack_lists(location: str, words: list[str], column: Any) -> NDArray[Any]:
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    dimensions = int(np.bincount(lengths).argmax())
    if odd := np.flatnonzero(lengths != dimensions).tolist():
        reason = (
            f"expected {dimensions} numbers for {words[odd[0]][:40]!r} and found "
            f"{lengths[odd[0]]}; give every row a vector of the same length"
        )
        raise FileError(f"{location}, row {odd[0] + 1:,}", reason)
    return _numbers(pc.list_flatten(column)).reshape(len(words), dimensions)


def _numbers(column: Any) -> NDArray[np.float32]:
    """Nulls become nan."""
    return np.array(column.cast(pa.float32(), safe=False).to_numpy())


def _is_text(kind: Any) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.binary())


def _is_number(kind: Any) -> bool:
    return bool(
        pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)
    )


def _is_list(kind: Any) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)

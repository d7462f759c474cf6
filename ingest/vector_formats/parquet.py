"""Parquet: a column of ids, and either a column of lists or a column for each dimension."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import Rows, check_size, examples
from wordstab.ingest.vector_formats.files import decode_words

logger = logging.getLogger(__name__)

_ID_NAMES = ("word", "token", "term", "id", "key")
_PANDAS_INDEX = "__index_level_0__"


def read(path: Path, id_column: str | None, vector_column: str | None) -> Rows:
    try:
        with pa.OSFile(str(path)) as source:
            file = pq.ParquetFile(source)
            check_size(path, file.metadata.num_rows, 1)
            types = {field.name: field.type for field in file.schema_arrow}
            if len(types) < len(file.schema_arrow):
                raise InputError(f"{path}: two columns have the same name. Rename one.")
            id_column = _id_column(path, types, id_column)
            del types[id_column]
            columns = _vector_columns(path, types, vector_column)
            check_size(path, 1, len(columns))
            table = file.read([id_column, *columns])
        ids = table[id_column]
        ids = ids if pa.types.is_binary(ids.type) else ids.cast(pa.large_string())
        words = decode_words(path, ids.cast(pa.large_binary()).fill_null(b"").to_pylist())
        if _is_list(types[columns[0]]):
            return words, _stack_lists(path, words, table[columns[0]])
        return words, np.column_stack([_numbers(table[name]) for name in columns])
    except pa.ArrowException as error:
        reason = " ".join(str(error).split())
        raise InputError(f"{path}: cannot be read as Parquet vectors ({reason}).") from error


def _id_column(path: Path, types: dict[str, Any], typed: str | None) -> str:
    if typed is not None:
        return _only(path, types, _named(types, typed), f"column {typed!r}", "--id-column")
    texts = [name for name, kind in types.items() if _is_text(kind)]
    usual = [name for name in texts or types if name.strip().casefold() in _ID_NAMES]
    return _only(path, types, usual or texts, "column of ids", "--id-column")


def _vector_columns(path: Path, types: dict[str, Any], typed: str | None) -> list[str]:
    lists = [name for name, kind in types.items() if _is_list(kind) and _is_number(kind.value_type)]
    numbers = [name for name, kind in types.items() if _is_number(kind) and name != _PANDAS_INDEX]
    if typed is not None:
        wanted = f"column {typed!r} with lists of numbers"
        named = [name for name in _named(types, typed) if name in lists]
        return [_only(path, types, named, wanted, "--vector-column")]
    if lists or len(numbers) < 2:
        return [_only(path, types, lists, "column with lists of numbers", "--vector-column")]
    integers = [name for name in numbers if pa.types.is_integer(types[name])]
    if integers and integers != numbers:  # counts or ranks beside the vector
        logger.warning("%s: left out integer columns (%s).", path, examples(integers))
        return [name for name in numbers if name not in integers]
    return numbers


def _named(types: dict[str, Any], typed: str) -> list[str]:
    if typed in types:
        return [typed]
    return [name for name in types if name.strip().casefold() == typed.casefold()]


def _only(path: Path, types: dict[str, Any], found: list[str], wanted: str, flag: str) -> str:
    if len(found) != 1:
        raise InputError(
            f"{path}: {'more than one' if found else 'no'} {wanted} among the columns "
            f"({examples(found or list(types))}). Name one with {flag}."
        )
    return found[0]


def _stack_lists(path: Path, words: list[str], column: Any) -> NDArray[Any]:
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    dimensions = int(np.bincount(lengths).argmax())
    if odd := np.flatnonzero(lengths != dimensions).tolist():
        raise InputError(
            f"{path}, row {odd[0] + 1:,}: expected {dimensions} numbers for {words[odd[0]]!r} and "
            f"found {lengths[odd[0]]}. Give every row a vector of the same length."
        )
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

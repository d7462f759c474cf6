"""Vectors in memory, which is also what a pickle or a JSON file becomes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordstab.ingest.files.fields import cell_of
from wordstab.ingest.files.json_records import rows_of
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.formats import arrow, npy, records
from wordstab.ingest.vectors.formats.files import decode_words
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import Labels, Matrix, Rows, batches, check_size, stack

_EXPECTED = (
    "is not a model, a table, a mapping from ids to vectors or a pair of ids and a matrix; "
    "give one of those, or a file"
)


def from_object(location: str, given: Any, options: VectorOptions) -> Rows:
    if hasattr(given, "iloc"):
        return _from_pandas(location, given, options)
    if hasattr(given, "__arrow_c_stream__"):
        return arrow.from_table(location, pa.table(given), options)
    if hasattr(keyed := getattr(given, "wv", given), "index_to_key"):
        words = ids_as_words(location, keyed.index_to_key)
        return Rows(Labels(words), _matrix(location, keyed.vectors[: len(words)]))
    if is_pair(given):
        words, values = ids_as_words(location, given[0]), _matrix(location, given[1])
        if len(words) != len(values):
            raise FileError(location, f"has {len(words):,} ids for {len(values):,} vectors")
        return Rows(Labels(words), values)
    if isinstance(given, Mapping):
        return _from_mapping(location, given, options)
    if isinstance(given, list | tuple):
        check_size(location, len(given), 1)
        listed = (row.tolist() if hasattr(row, "tolist") else row for row in given)
        return records.from_records(location, listed, options)
    return Rows(None, _matrix(location, given))


def is_pair(given: Any) -> bool:
    """Ids and a matrix."""
    if not isinstance(given, tuple) or len(given) != 2 or hasattr(given[0], "columns"):
        return False
    return _axes(given[0]) == 1 and _axes(given[1]) == 2


def ids_as_words(location: str, ids: Collection[Any], encoding: str | None = None) -> list[str]:
    for method in ("to_pylist", "tolist"):
        ids = getattr(ids, method)() if hasattr(ids, method) else ids
    if isinstance(ids, set | frozenset):
        raise FileError(location, "has a set for ids, which has no order; give a list")
    if any(isinstance(each, bytes) for each in ids):
        raw = [each if isinstance(each, bytes) else _word(each).encode() for each in ids]
        return decode_words(location, raw, encoding)
    return list(map(_word, ids))


def _word(value: Any) -> str:
    return cell_of(value) if value is None or isinstance(value, float) else records.as_text(value)


def _from_pandas(location: str, frame: Any, options: VectorOptions) -> Rows:
    frame = frame.to_frame("vector") if frame.ndim == 1 else frame
    try:
        table = pa.Table.from_pandas(frame.rename(columns=str), preserve_index=True)
    except (pa.ArrowException, ValueError) as error:
        reason = f"has a column that Arrow cannot hold ({error!s:.200}); leave it out"
        raise FileError(location, reason) from error
    return arrow.from_table(location, table, options)


def _from_mapping(location: str, given: Mapping[Any, Any], options: VectorOptions) -> Rows:
    check_size(location, len(given), 1)
    values = list(given.values())
    if rows := rows_of(given, are_vectors=True):
        return records.from_records(location, rows, options)
    tables = [v for v in values if isinstance(v, list) and v and isinstance(v[0], Mapping)]
    if any(_axes(each) == 2 for each in values):
        columns = {str(name): each for name, each in given.items() if _axes(each)}
        arrays = {name: _array(location, each) for name, each in columns.items()}
        return npy.from_arrays(location, arrays, options)
    if len(tables) == 1:  # such as {"data": [...]}
        return records.from_records(location, tables[0], options)
    return Rows(Labels(ids_as_words(location, given)), _matrix(location, values))


def _array(location: str, values: Any) -> npy.Array:
    array = _matrix(location, values) if _axes(values) == 2 else np.asarray(values)
    return npy.Array(array.shape, array.dtype, lambda: array)


def _matrix(location: str, values: Any) -> NDArray[Any]:
    if isinstance(values, Sequence) and not isinstance(values, str | bytes):
        matrix = Matrix(location)
        for part in batches(len(values), 512):
            stack(matrix, values[part])
        return matrix.whole()
    try:
        array = np.asarray(values).view()
    except (TypeError, ValueError, RuntimeError) as error:
        raise FileError(
            location, f"is not an array that NumPy can read ({error!s:.200})"
        ) from error
    if array.dtype.name == "bfloat16":
        array = array.astype(np.float32)
    if array.ndim != 2 or array.dtype.kind not in "fiub":
        raise FileError(location, _EXPECTED)
    array.flags.writeable = False  # it is the caller's
    return array


def _axes(value: Any) -> int:
    if hasattr(value, "ndim"):
        return int(value.ndim)
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Collection):
        return 0
    return 1 + _axes(next(iter(value), None))

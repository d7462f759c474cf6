"""Arrays: NumPy's .npy and .npz files, safetensors, and named arrays in memory."""

import json
import math
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.ingest.files.sources import check_expansion
from wordstab.ingest.files.streams import (
    HEAD_BYTES,
    READ_ERRORS,
    FileError,
    Source,
    WatchedStream,
    unreadable,
)
from wordstab.ingest.vectors.columns import Kind, labels_of, only
from wordstab.ingest.vectors.formats.files import load_pickle, read_exactly
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.packing import decode
from wordstab.ingest.vectors.rows import Matrix, Rows, batches, check_header
from wordstab.showing.messages import log

_KINDS: dict[str, Kind] = {
    "U": "text", "S": "text", "O": "text", "T": "text", "i": "integer", "u": "integer", "f": "float"
}  # fmt: skip
_MAX_HEADER_BYTES = 100_000_000  # the format's own limit
_DTYPES = {
    "F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "BOOL": "?",
    "I8": "i1", "U8": "u1", "I16": "<i2", "U16": "<u2", "I32": "<i4", "I64": "<i8",
}  # fmt: skip
# What transformers' models call the table with a row for each token.
_TOKEN_TABLE = re.compile(
    r"(.*\.)?(word_embeddings|embed_tokens|tok_embeddings|wte|shared)\.weight"
)


@dataclass(frozen=True)
class Array:
    """What a header says of an array, and a way to load it."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    load: Callable[[], NDArray[Any]]

    @property
    def is_matrix(self) -> bool:
        return len(self.shape) == 2 and self.dtype.kind in "fiub"

    def __str__(self) -> str:
        found = "pickled objects, which are never loaded" if self.dtype.hasobject else self.dtype
        return f"shape {self.shape} of {found}"


def read(source: Source, options: VectorOptions) -> Rows:
    array = open_array(source, options)
    if not array.is_matrix:
        reason = f"expected a matrix of numbers with a row for each word, found {array}"
        raise FileError(source.location, reason)
    return Rows(None, array.load())


def read_archive(source: Source, options: VectorOptions) -> Rows:
    location = source.location
    try:
        with source.seekable() as file, zipfile.ZipFile(file) as archive:

            def member(info: zipfile.ZipInfo) -> Array:
                check_expansion(location, info.compress_size, info.file_size)
                stream = WatchedStream(archive.open(info), f"{location}/{info.filename}")
                return open_array(stream.as_source(info.filename), options)

            members = [each for each in archive.infolist() if each.filename.endswith(".npy")]
            if not 0 < len(members) <= 100:
                reason = f"holds {len(members):,} NumPy arrays; save one matrix and its ids"
                raise FileError(location, reason)
            arrays = {each.filename.removesuffix(".npy"): member(each) for each in members}
            return from_arrays(location, arrays, options)
    except (*READ_ERRORS, RuntimeError) as error:
        raise unreadable(location, error) from error


def from_arrays(location: str, arrays: Mapping[str, Array], options: VectorOptions) -> Rows:
    """A matrix, and beside it lists that act as a table's columns."""
    chosen = _chosen(location, [name for name in arrays if arrays[name].is_matrix], options)
    lists = {n: a for n, a in arrays.items() if len(a.shape) == 1 and a.dtype.kind in _KINDS}
    rows = arrays[chosen].shape[0]
    kinds = {name: _KINDS[each.dtype.kind] for name, each in lists.items() if each.shape[0] == rows}
    if not kinds and (texts := [n for n, a in lists.items() if _KINDS[a.dtype.kind] == "text"]):
        reason = f"has {rows:,} vectors and {lists[texts[0]].shape[0]:,} {texts[0]!r}; mend it"
        raise FileError(location, reason)
    if len(kinds) == 1:  # with nothing else to be, integers are ids under any name
        kinds = {name: "text" if kind == "integer" else kind for name, kind in kinds.items()}
    labels = labels_of(location, kinds, lambda name: lists[name].load().tolist(), options, [chosen])
    return Rows(labels, arrays[chosen].load())


def open_array(source: Source, options: VectorOptions) -> Array:
    """Unlike numpy.load, this checks the header before it allocates."""
    try:
        if npy_format.read_magic(source.stream) == (1, 0):
            shape, by_column, dtype = npy_format.read_array_header_1_0(source.stream)
        else:
            shape, by_column, dtype = npy_format.read_array_header_2_0(source.stream)
    except (ValueError, SyntaxError, TypeError, TokenError) as error:
        raise FileError(source.location, "is not a .npy file; write it with numpy.save") from error
    if dtype == np.dtype("V2"):  # NumPy has no name for the bfloat16 of JAX
        dtype = np.dtype("<u2")
    return Array(shape, dtype, partial(_load, source, shape, dtype, by_column, options))


def _load(
    source: Source, shape: tuple[int, ...], dtype: Any, by_column: bool, options: VectorOptions
) -> NDArray[Any]:
    check_header(source, shape[0], math.prod(shape[1:]))
    if dtype.hasobject:
        return np.asarray(load_pickle(source, options), object).reshape(-1)
    if not dtype.itemsize:
        return np.zeros(shape, "U1")
    if len(shape) == 2 and not by_column:
        return _read_matrix(source, shape, dtype)
    values = np.frombuffer(read_exactly(source, math.prod(shape) * dtype.itemsize), dtype)
    return values.reshape(shape, order="F")


def _read_matrix(
    source: Source, shape: Sequence[int], dtype: Any, is_bf16: bool = False
) -> Vectors:
    matrix, (rows, dimensions) = Matrix(source.location), shape
    for part in batches(rows, dimensions):
        data = read_exactly(source, (part.stop - part.start) * dimensions * dtype.itemsize)
        block = np.frombuffer(data, dtype).reshape(-1, dimensions)
        matrix.add(decode(block, "bfloat16") if is_bf16 else block)
    return matrix.whole()


def read_safetensors(source: Source, options: VectorOptions) -> Rows:
    """The length of a JSON header, the header, and the tensors' bytes."""
    location = source.location
    size = int.from_bytes(read_exactly(source, 8), "little")
    if size > _MAX_HEADER_BYTES:
        raise FileError(location, "is not a safetensors file; leave out --format")
    try:
        tensors = json.loads(read_exactly(source, size))
        tensors.pop("__metadata__", None)
        matrices = [name for name, each in tensors.items() if len(each["shape"]) == 2]
        name = _chosen(location, matrices, options)
        rows, dimensions = map(int, tensors[name]["shape"])
        start, end = map(int, tensors[name]["data_offsets"])
        stated = str(tensors[name]["dtype"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise unreadable(location, "its header is not that of safetensors") from error
    if stated not in _DTYPES:
        raise FileError(location, f"holds numbers of the type {stated[:20]!r}; save as float32")
    dtype = np.dtype(_DTYPES[stated])
    check_header(source, rows, dimensions)
    if start < 0 or end - start != rows * dimensions * dtype.itemsize:
        raise unreadable(location, "a tensor's size does not match its shape")
    for done in range(0, start, HEAD_BYTES):  # the tensors before it
        read_exactly(source, min(start - done, HEAD_BYTES))
    return Rows(None, _read_matrix(source, (rows, dimensions), dtype, stated == "BF16"))


def _chosen(location: str, matrices: list[str], options: VectorOptions) -> str:
    typed = options.vector_column
    found = [it for it in matrices if (it == typed if typed else _TOKEN_TABLE.fullmatch(it))]
    wanted, flag = f"matrix {typed!r}" if typed else "matrix", options.flag("vector-column")
    name = only(location, matrices, found if typed else found or matrices, wanted, flag)
    if len(matrices) > 1 and not typed:
        log.info("%s: the vectors are the tensor %r.", location, name)
    return name

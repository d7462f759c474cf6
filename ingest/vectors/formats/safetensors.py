"""safetensors: the length of a JSON header, the header, and the tensors' bytes."""

import json
import logging
import re
from functools import partial

import numpy as np

from wordstab.ingest.files.streams import FileError, Source, unreadable
from wordstab.ingest.vectors.columns import only
from wordstab.ingest.vectors.formats.files import read_exactly, read_matrix, skip
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.packing import decode
from wordstab.ingest.vectors.rows import Rows, check_header

log = logging.getLogger(__name__)

_MAX_HEADER_BYTES = 100_000_000  # the format's own limit
_DTYPES = {
    "F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2", "BOOL": "?",
    "I8": "i1", "U8": "u1", "I16": "<i2", "U16": "<u2", "I32": "<i4", "I64": "<i8",
}  # fmt: skip
# What transformers' models call the table with a row for each token.
_TOKEN_TABLE = re.compile(
    r"(.*\.)?(word_embeddings|embed_tokens|tok_embeddings|wte|shared)\.weight"
)


def read(source: Source, options: VectorOptions) -> Rows:
    location = source.location
    size = int.from_bytes(read_exactly(source, 8), "little")
    if size > _MAX_HEADER_BYTES:
        raise FileError(location, "is not a safetensors file; leave out --format")
    try:
        tensors = json.loads(read_exactly(source, size))
        tensors.pop("__metadata__", None)
        matrices = [name for name, each in tensors.items() if len(each["shape"]) == 2]
        name = _choose(location, matrices, options)
        rows, dimensions = map(int, tensors[name]["shape"])
        start, end = map(int, tensors[name]["data_offsets"])
        stated = str(tensors[name]["dtype"])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise unreadable(location, "its header is not that of safetensors") from error
    if stated not in _DTYPES:
        raise FileError(
            location, f"holds numbers of the type {stated[:20]!r}; save them as float32"
        )
    dtype = np.dtype(_DTYPES[stated])
    check_header(source, rows, dimensions)
    if start < 0 or end - start != rows * dimensions * dtype.itemsize:
        raise unreadable(location, "a tensor's size does not match its shape")
    skip(source, start)
    convert = partial(decode, dtype="bfloat16") if stated == "BF16" else np.asarray
    return Rows(None, read_matrix(source, (rows, dimensions), dtype, convert=convert))


def _choose(location: str, matrices: list[str], options: VectorOptions) -> str:
    flag = options.flag("vector-column")
    if (typed := options.vector_column) is not None:
        found = [typed] if typed in matrices else []
        return only(location, matrices, found, f"matrix {typed!r}", flag)
    tables = list(filter(_TOKEN_TABLE.fullmatch, matrices))
    name = only(location, matrices, tables or matrices, "matrix", flag)
    if len(matrices) > 1:
        log.info("%s: the vectors are the tensor %r.", location, name)
    return name

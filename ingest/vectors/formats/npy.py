"""A NumPy matrix, with its ids in a second file."""

import math
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from wordstab.ingest.files.decoding import Text, open_text, read_json
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.formats.cleaning import Rows, check_size
from wordstab.ingest.vectors.formats.files import decode_words, read_exactly

_LIST_NAMES = ("ids", "words", "vocab")
_LIST_SUFFIXES = ("", ".txt", ".json", ".npy")


def read(source: Source, ids: Path | None, encoding: str | None) -> Rows:
    matrix = _read_array(source, 2, "fiu", "a matrix of numbers with a row for each word")
    with open_source(ids or _ids_beside(Path(source.location))) as listed:
        words = _read_ids(listed, encoding)
    if len(words) != len(matrix):
        words = [word for word in words if word.strip(" \t")]
    if len(words) != len(matrix):
        reason = (
            f"expected {len(matrix):,} ids, one for each row of {source.name}, and found "
            f"{len(words):,}; give --ids a file with one id a line and no header"
        )
        raise FileError(listed.location, reason)
    return words, matrix


def _read_array(source: Source, axes: int, kinds: str, expected: str) -> NDArray[Any]:
    """Unlike numpy.load, this checks the header before it allocates."""
    try:
        if npy_format.read_magic(source.stream) == (1, 0):
            shape, by_column, dtype = npy_format.read_array_header_1_0(source.stream)
        else:
            shape, by_column, dtype = npy_format.read_array_header_2_0(source.stream)
    except (ValueError, SyntaxError, TypeError, TokenError) as error:
        raise FileError(source.location, "is not a .npy file; write it with numpy.save") from error
    if len(shape) != axes or dtype.kind not in kinds or not dtype.itemsize:
        found = "pickled objects, which are never loaded" if dtype.hasobject else dtype
        raise FileError(source.location, f"expected {expected}, found shape {shape} of {found}")
    check_size(source.location, shape[0], math.prod(shape[1:]))
    data = read_exactly(source, math.prod(shape) * dtype.itemsize)
    return np.frombuffer(data, dtype).reshape(shape, order="F" if by_column else "C")


def _ids_beside(path: Path) -> Path:
    stem = path.name.rpartition(".npy")[0] or path.stem
    lists = [name + suffix for name in _LIST_NAMES for suffix in _LIST_SUFFIXES]
    own = [stem + joint + name for joint in "._" for name in lists] + [f"{stem}.txt"]
    for names in own, lists:
        found = [name for name in names if name != path.name and path.with_name(name).is_file()]
        if len(found) > 1:
            raise FileError(str(path), f"its ids may be in {' or '.join(found)}; choose with --ids")
        if found:
            return path.with_name(found[0])
    reason = f"has no words; list them, one a line, in {stem}.ids.txt or in a file named with --ids"
    raise FileError(str(path), reason)


def _read_ids(source: Source, encoding: str | None) -> list[str]:
    if source.suffix == ".npy":
        ids = _read_array(source, 1, "USiu", "a list of strings (dtype=str) or integers").tolist()
    elif source.suffix == ".json":
        ids = _json_ids(open_text(source, encoding))
    else:
        # A space before an id is kept, since it marks the start of a word in some vocabularies.
        return [line.rstrip(" \t\n") for line in open_text(source, encoding).lines()]
    if ids and isinstance(ids[0], bytes):
        return decode_words(source.location, ids, encoding)
    return [str(each).encode(errors="backslashreplace").decode() for each in ids]  # half an emoji


def _json_ids(text: Text) -> list[Any]:
    ids = read_json(text)
    if isinstance(ids, dict) and all(row in range(len(ids)) for row in ids.values()):
        ids = [word for _, word in sorted({row: word for word, row in ids.items()}.items())]
    if not isinstance(ids, list) or not all(isinstance(each, str | int) for each in ids):
        raise FileError(text.location, "expected a list of ids, or a map from id to row, from 0")
    return ids

"""A NumPy matrix, with its ids in a second file."""

import json
import math
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import Rows, check_size
from wordstab.ingest.vector_formats.files import (
    decode_words,
    numbered_lines,
    open_bytes,
    read_exactly,
)

_LIST_NAMES = ("ids", "words", "vocab")
_LIST_SUFFIXES = ("", ".txt", ".json", ".npy")


def read(path: Path, ids: Path | None, encoding: str | None) -> Rows:
    matrix = _read_array(path, 2, "fiu", "a matrix of numbers with a row for each word")
    ids = ids or _ids_beside(path)
    words = _read_ids(ids, encoding)
    if len(words) != len(matrix):
        words = [word for word in words if word.strip(" \t")]
    if len(words) != len(matrix):
        raise InputError(
            f"{ids}: expected {len(matrix):,} ids, one for each row of {path.name}, and found "
            f"{len(words):,}. Give --ids a file with one id a line and no header."
        )
    return words, matrix


def _read_array(path: Path, axes: int, kinds: str, expected: str) -> NDArray[Any]:
    """Unlike numpy.load, this checks the header before it allocates."""
    with open_bytes(path) as file:
        try:
            if npy_format.read_magic(file) == (1, 0):
                shape, by_column, dtype = npy_format.read_array_header_1_0(file)
            else:
                shape, by_column, dtype = npy_format.read_array_header_2_0(file)
        except (ValueError, SyntaxError, TypeError, TokenError) as error:
            raise InputError(f"{path}: not a .npy file. Write it with numpy.save.") from error
        if len(shape) != axes or dtype.kind not in kinds or not dtype.itemsize:
            found = "pickled objects, which are never loaded" if dtype.hasobject else dtype
            raise InputError(f"{path}: expected {expected}, found shape {shape} of {found}.")
        check_size(path, shape[0], math.prod(shape[1:]))
        data = read_exactly(file, math.prod(shape) * dtype.itemsize)
    return np.frombuffer(data, dtype).reshape(shape, order="F" if by_column else "C")


def _ids_beside(path: Path) -> Path:
    stem = path.name.rpartition(".npy")[0] or path.stem
    lists = [name + suffix for name in _LIST_NAMES for suffix in _LIST_SUFFIXES]
    own = [stem + joint + name for joint in "._" for name in lists] + [f"{stem}.txt"]
    for names in own, lists:
        found = [name for name in names if name != path.name and path.with_name(name).is_file()]
        if len(found) > 1:
            raise InputError(f"{path}: its ids may be in {' or '.join(found)}. Choose with --ids.")
        if found:
            return path.with_name(found[0])
    raise InputError(
        f"{path}: a .npy file has no words. List them, one a line, in {stem}.ids.txt "
        "or in a file named with --ids."
    )


def _read_ids(path: Path, encoding: str | None) -> list[str]:
    if ".npy" in path.suffixes[-2:]:
        ids = _read_array(path, 1, "USiu", "a list of strings (dtype=str) or integers").tolist()
        if isinstance(ids[0], bytes):
            return decode_words(path, ids, encoding)
        return [str(each) for each in ids]
    if ".json" in path.suffixes[-2:]:
        return _read_json_ids(path)
    return decode_words(path, [line for _, line in numbered_lines(path, encoding)])


def _read_json_ids(path: Path) -> list[str]:
    with open_bytes(path) as file:
        try:
            ids = json.load(file)
        except ValueError as error:
            raise InputError(f"{path}: not valid JSON ({error}).") from error
    if isinstance(ids, dict) and all(row in range(len(ids)) for row in ids.values()):
        ids = [word for _, word in sorted({row: word for word, row in ids.items()}.items())]
    if not isinstance(ids, list) or not all(isinstance(each, str | int) for each in ids):
        raise InputError(f"{path}: expected a list of ids, or a map from id to row, from 0.")
    return [str(each) for each in ids]

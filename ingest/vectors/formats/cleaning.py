"""The rules and limits that hold for vectors in any format."""

import logging
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Space
from wordstab.ingest.files.streams import FileError
from wordstab.messages import counted_few

log = logging.getLogger(__name__)

MAX_DIMENSIONS = 4096
MAX_WORDS = 20_000_000

Rows = tuple[list[str], NDArray[Any]]  # as a file has them, before cleaning


def check_size(location: str, words: int, dimensions: int) -> None:
    if words < 1 or dimensions < 1:
        raise FileError(location, "holds no vectors")
    if dimensions > MAX_DIMENSIONS:
        reason = f"has {dimensions:,} dimensions, and the limit is {MAX_DIMENSIONS:,}"
        raise FileError(location, f"{reason}; give a row for each word, with fewer dimensions")
    if words > MAX_WORDS:
        reason = f"has {words:,} words, and the limit is {MAX_WORDS:,}; keep the most frequent"
        raise FileError(location, reason)


def clean(location: str, words: list[str], values: NDArray[Any]) -> Space:
    check_size(location, *values.shape)
    with np.errstate(over="ignore", invalid="ignore"):
        vectors = np.ascontiguousarray(values, np.float32)
    finite = np.asarray(np.isfinite(vectors).all(axis=1))
    if not finite.all():
        reason = (
            "has vectors with values that are missing, nan, inf or too large for float32 "
            f"({counted_few(list(compress(words, ~finite)))}); remove them or train again"
        )
        raise FileError(location, reason)
    first_rows = {word: row for row, word in reversed(list(enumerate(words)))}
    first = np.zeros(len(words), np.bool_)
    first[list(first_rows.values())] = True
    keep = np.ones(len(words), np.bool_)
    for wanted, others in [
        (np.array([word != "" for word in words]), "rows without a word"),
        (first, "repeats of a word, keeping its first vector"),
        (vectors.any(axis=1), "words whose vector is all zeros"),
    ]:
        if dropped := list(compress(words, keep & ~wanted)):
            log.warning("%s: left out %s (%s).", location, others, counted_few(dropped))
        keep &= wanted
    if not keep.any():
        raise FileError(location, "every vector is all zeros or has no word")
    return Space(list(compress(words, keep)), vectors if keep.all() else vectors[keep])

"""The rules and limits that hold for vectors in any format."""

import logging
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Space
from wordstab.errors import InputError

logger = logging.getLogger(__name__)

MAX_DIMENSIONS = 4096
MAX_WORDS = 20_000_000

Rows = tuple[list[str], NDArray[Any]]  # as a file has them, before cleaning


def check_size(path: Path, words: int, dimensions: int) -> None:
    if words < 1 or dimensions < 1:
        raise InputError(f"{path}: holds no vectors.")
    if dimensions > MAX_DIMENSIONS:
        raise InputError(
            f"{path}: {dimensions:,} dimensions, and the limit is {MAX_DIMENSIONS:,}. "
            "Give a row for each word, with fewer dimensions."
        )
    if words > MAX_WORDS:
        raise InputError(
            f"{path}: {words:,} words, and the limit is {MAX_WORDS:,}. Keep the most frequent."
        )


def clean(path: Path, words: list[str], values: NDArray[Any]) -> Space:
    check_size(path, *values.shape)
    with np.errstate(over="ignore", invalid="ignore"):
        vectors = np.ascontiguousarray(values, np.float32)
    finite = np.asarray(np.isfinite(vectors).all(axis=1))
    if not finite.all():
        raise InputError(
            f"{path}: some vectors have values that are missing, nan, inf or too large for "
            f"float32 ({examples(list(compress(words, ~finite)))}). Remove them or train again."
        )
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
            logger.warning("%s: left out %s (%s).", path, others, examples(dropped))
        keep &= wanted
    if not keep.any():
        raise InputError(f"{path}: every vector is all zeros or has no word.")
    return Space(list(compress(words, keep)), vectors if keep.all() else vectors[keep])


def examples(words: Sequence[str]) -> str:
    """The count and the first few, on one line."""
    shown = ", ".join(repr(word[:40]) for word in words[:5])
    return f"{len(words):,} in all: {shown}{', ...' if len(words) > 5 else ''}"

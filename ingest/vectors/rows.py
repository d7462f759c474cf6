"""Vectors as a source has them, before cleaning, and the limits on their size."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.ingest.files.streams import FileError, Source

MAX_DIMENSIONS = 4096
MAX_WORDS = 20_000_000
VALUES_A_BATCH = 1 << 18

NUMBER = re.compile(r"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.I | re.A)
WHOLE_NUMBER = re.compile(r"[-+]?\d+", re.ASCII)


@dataclass(frozen=True)
class Labels:
    """What names the rows."""

    words: list[str]
    id_column: str | None = None
    column_names: Sequence[str] = ()  # of a table, without its vectors
    columns: dict[str, list[Any]] = field(default_factory=dict)  # those that were asked for


@dataclass(frozen=True)
class Rows:
    labels: Labels | None  # None where the ids must come from elsewhere
    values: NDArray[Any]  # read-only if it is the caller's own array


class Matrix:
    """Rows of float32, gathered a block at a time so that no second copy is ever held."""

    def __init__(self, location: str) -> None:
        self.location, self.rows, self.dimensions = location, 0, 0
        self._data = bytearray()

    def add(self, block: NDArray[Any]) -> None:
        self.rows, self.dimensions = self.rows + len(block), block.shape[1]
        check_size(self.location, self.rows, self.dimensions)
        self._data += as_float32(block).data

    def whole(self) -> Vectors:
        check_size(self.location, self.rows, self.dimensions)
        return np.frombuffer(self._data, np.float32).reshape(self.rows, self.dimensions)


def as_float32(values: NDArray[Any]) -> Vectors:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.ascontiguousarray(values, np.float32)


def batches(rows: int, dimensions: int) -> list[slice]:
    step = max(VALUES_A_BATCH // dimensions, 1)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def check_size(location: str, words: int, dimensions: int) -> None:
    if words < 1 or dimensions < 1:
        raise FileError(location, "holds no vectors")
    if dimensions > MAX_DIMENSIONS:
        reason = f"has {dimensions:,} dimensions, and the limit is {MAX_DIMENSIONS:,}"
        raise FileError(location, f"{reason}; give a row for each word, with fewer dimensions")
    if words > MAX_WORDS:
        reason = f"has {words:,} words, and the limit is {MAX_WORDS:,}; keep the most frequent"
        raise FileError(location, reason)


def check_memory(location: str, words: int, dimensions: int) -> None:
    needed, memory = 4 * words * dimensions, psutil.virtual_memory().total
    if needed > memory:
        reason = (
            f"has {words:,} vectors of {dimensions:,} dimensions, which need {needed / 1e9:.1f} GB "
            f"of this machine's {memory / 1e9:.1f} GB of memory; keep fewer"
        )
        raise FileError(location, reason)


def check_header(source: Source, words: int, dimensions: int) -> None:
    """A file too small for what its header promises is left to be found cut short."""
    check_size(source.location, words, dimensions)
    if not source.path or source.path.stat().st_size >= words * dimensions:
        check_memory(source.location, words, dimensions)


def wrong_length(location: str, row: int, expected: int, found: int) -> FileError:
    reason = f"expected {expected} numbers and found {found}; give every row as many"
    return FileError(f"{location}, row {row + 1:,}", reason)


def stack(matrix: Matrix, vectors: Sequence[Any]) -> None:
    """Add vectors that are lists or arrays."""
    lengths = np.array([len(each) if hasattr(each, "__len__") else 0 for each in vectors])
    check_lengths(matrix, lengths)
    try:
        matrix.add(np.array(vectors, np.float64).reshape(len(vectors), lengths[0]))
    except (ValueError, TypeError, OverflowError, RuntimeError) as error:
        reason = f"has a vector that is not a list of numbers ({error!s:.80}); mend it"
        raise FileError(f"{matrix.location}, from row {matrix.rows + 1:,}", reason) from error


def check_lengths(matrix: Matrix, lengths: NDArray[Any]) -> None:
    """Of the rows that are about to be added."""
    distinct, counts = np.unique(lengths, return_counts=True)
    usual = matrix.dimensions or int(distinct[(counts * (distinct > 0)).argmax()])
    if odd := np.flatnonzero(lengths != usual).tolist():
        raise wrong_length(matrix.location, matrix.rows + odd[0], usual, lengths[odd[0]])

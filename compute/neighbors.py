"""Exact cosine neighbours: FAISS shortlists in float32, and float64 decides the order."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from wordstab.arrays import Ids, Space
from wordstab.errors import InputError

COSINE_DECIMALS = 12  # cosines that agree this far are equal
_SPARE_CANDIDATES = 3
_QUERY_BLOCK = 512
_WORD_BLOCK = 2048
_MAX_CANDIDATES = 1 << 20  # held at once by a thread
_CACHED_VALUES = 1 << 16  # float64 work is done in pieces that stay in the CPU's cache

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Neighbors:
    """A row for each query, nearest first."""

    rows: Ids  # indices into the space's words
    similarities: NDArray[np.float32]


def nearest_neighbors(space: Space, depth: int, queries: Ids | None = None) -> Neighbors:
    """The `depth` other words with the highest cosine to each query row (by default, all rows).

    Equal cosines are ordered by the words' code points. Uses as many threads as OpenMP may.
    """
    count = len(space.words)
    if depth < 1:
        raise InputError(f"The number of neighbours must be at least 1, not {depth}.")
    if depth >= count:
        raise InputError(
            f"{depth} neighbours need at least {depth + 1} words, and there are only {count}. "
            "Ask for fewer neighbours."
        )
    asked = np.arange(count, dtype=np.int32) if queries is None else queries
    shape = (len(asked), depth)
    found = Neighbors(np.empty(shape, np.int32), np.empty(shape, np.float32))
    search = _Search(space)

    def settle(places: NDArray[np.intp], width: int) -> None:
        """Fill these rows of the result, from ever longer shortlists where there is doubt."""
        width = min(width, count)
        for part in _slices(len(places), _MAX_CANDIDATES // width):
            block = places[part]
            candidates, ceiling = search.shortlist(asked[block], width)
            rows, cosines = search.rank(asked[block], candidates, depth)
            found.rows[block], found.similarities[block] = rows, cosines
            if width < count:
                last = cosines[:, -1]
                settle(block[last <= ceiling + search.error_bound(asked[block], last)], width * 4)

    # Whole blocks go to threads, because numpy's and FAISS's own pools would fight for the cores.
    places = np.arange(len(asked))
    pool = ThreadPoolExecutor(
        faiss.omp_get_max_threads(), initializer=faiss.omp_set_num_threads, initargs=(1,)
    )
    with ThreadpoolController().select(threading_layer="pthreads").limit(limits=1), pool:
        blocks = _slices(len(asked), _QUERY_BLOCK)
        list(pool.map(lambda part: settle(places[part], depth + 1 + _SPARE_CANDIDATES), blocks))
    return found


class _Search:
    """A space prepared for search.

    With q and x the offsets of two unit vectors from any centre, their cosine is
    1 - |q|²/2 + (q·x - |x|²/2). Measuring from the mean keeps float32's digits for the
    differences between words, even when all cosines crowd towards 1.
    """

    def __init__(self, space: Space) -> None:
        self.vectors = vectors = space.vectors
        count, self.dimensions = vectors.shape
        self.alphabetical = np.argsort(sorted(range(count), key=space.words.__getitem__))
        self.norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
        centre = np.einsum("ij,i->j", vectors, 1 / self.norms) / count
        self.squared_offsets = np.empty(count)
        self.points = np.empty((count, self.dimensions + 1), np.float32)  # x, then -|x|²/2
        for part in _slices(count, _CACHED_VALUES // self.dimensions):
            offsets = vectors[part] / self.norms[part, None] - centre
            self.points[part, :-1] = offsets
            self.squared_offsets[part] = np.vecdot(offsets, offsets)
        self.points[:, -1] = -self.squared_offsets / 2

    def shortlist(self, queries: Ids, width: int) -> tuple[NDArray[np.int64], Doubles]:
        """Each query's best `width` rows in float32, and a cosine that no other row exceeded."""
        probes = self.points[queries]
        probes[:, -1] = 1
        best = faiss.ResultHeap(len(queries), width, keep_max=True)
        buffer = np.empty(len(queries) * _WORD_BLOCK, np.float32)
        # numpy multiplies, since the BLAS in the FAISS wheel is older and slower.
        for part in _slices(len(self.points), _WORD_BLOCK):
            points = self.points[part]
            scores = buffer[: len(queries) * len(points)].reshape(len(queries), len(points))
            np.matmul(probes, points.T, out=scores)
            best.heaps.addn(len(points), faiss.swig_ptr(scores), part.start)
        return best.I, 1 - self.squared_offsets[queries] / 2 + best.D.min(axis=1)

    def rank(self, queries: Ids, candidates: NDArray[np.int64], depth: int) -> tuple[Ids, Doubles]:
        """The best `depth` candidates other than the query itself, and their exact cosines."""
        cosines = np.empty(candidates.shape)
        probes = (self.vectors[queries] / self.norms[queries, None])[:, None]
        at_once = _CACHED_VALUES // self.dimensions
        for down in _slices(len(queries), at_once // candidates.shape[1]):
            for across in _slices(candidates.shape[1], at_once):
                vectors = self.vectors[candidates[down, across]].astype(np.float64)
                cosines[down, across] = np.vecdot(vectors, probes[down])
        cosines = (cosines / self.norms[candidates]).round(COSINE_DECIMALS)
        cosines[candidates == queries[:, None]] = -np.inf
        order = np.lexsort((self.alphabetical[candidates], -cosines))[:, :depth]
        rows = np.take_along_axis(candidates, order, axis=1).astype(np.int32)
        return rows, np.take_along_axis(cosines, order, axis=1)

    def error_bound(self, queries: Ids, cosines: Doubles) -> Doubles:
        """The most that `shortlist` can underrate a word with at least this cosine to the query."""
        tie = 10.0**-COSINE_DECIMALS
        offset = np.sqrt(self.squared_offsets[queries])
        reach = offset + np.sqrt(2 * (1 - cosines + 2 * tie))  # that word's greatest offset
        roundoff = (self.dimensions + 5) * 2.0**-24  # worst case for a float32 dot product
        bound: Doubles = roundoff * (offset * reach + reach**2 / 2) + 2 * tie
        return bound


def _slices(length: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, start + step) for start in range(0, length, step)]

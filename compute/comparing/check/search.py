"""Exact search that reads the catalogue a block at a time, and never holds a copy of it.

float32 makes a shortlist, and float64 orders it. Where rounding or ties may have kept an item off
the shortlist, the query is searched again in float64 alone.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Doubles, Ids, Mask, Vectors
from wordstab.compute.comparing.check.copies import first_identical
from wordstab.compute.comparing.check.geometry import Geometry
from wordstab.compute.training.search.exact import COSINE_DECIMALS, Shortlist, block_threads, slices

_BLOCK = 496  # a power of two would transpose slowly
_DOUBTFUL_AT_ONCE = 1024


@dataclass(frozen=True)
class Queries:
    vectors: Vectors
    rows: Ids
    skipped: Ids  # for each, the row of the catalogue that is the query itself, or -1

    def __getitem__(self, chosen: slice | NDArray[np.intp]) -> "Queries":
        return Queries(self.vectors, self.rows[chosen], self.skipped[chosen])


@dataclass(frozen=True)
class Found:
    """A row for each query, best first. A skipped row comes last, scoring minus infinity."""

    rows: Ids
    scores: Doubles


def search(
    geometry: Geometry,
    vectors: Vectors,
    pool: Ids,
    queries: Queries,
    depth: int,
    on_progress: Callable[[float], object] = lambda share: None,
) -> Found:
    """The best `depth` of the rows in `pool`. Of equal scores, the earlier in the pool wins."""
    pool = _without_spare_copies(vectors, pool, depth + 1)
    depth = min(depth, len(pool))
    width = min(2 * depth + 2, len(pool))
    found = Found(
        np.empty((len(queries.rows), depth), np.int32), np.empty((len(queries.rows), depth))
    )
    groups = slices(len(queries.rows), _BLOCK)

    def settle(group: slice, shortlist: Shortlist) -> Mask:
        """Which of the group's queries are still in doubt."""
        asked, places = queries[group], np.sort(shortlist.rows, axis=1)
        scores = geometry.listed_scores(asked.vectors, asked.rows, vectors, pool[places])
        found.rows[group], found.scores[group] = _best(pool[places], scores, asked, depth)
        is_clear = found.scores[group, -1] > shortlist.ceiling() - 1 + errors[group]
        return np.asarray(~(is_clear | (width == len(pool))) | (places[:, 0] < 0))

    def search_again(chosen: NDArray[np.intp]) -> None:
        exact = _in_float64(geometry, vectors, pool, queries[chosen], depth)
        found.rows[chosen], found.scores[chosen] = exact

    with block_threads() as threads:
        shortlists, errors = _shortlists(
            geometry, vectors, pool, queries, width, threads, on_progress
        )
        doubtful = np.flatnonzero(np.concatenate(list(threads.map(settle, groups, shortlists))))
        parts = slices(len(doubtful), _DOUBTFUL_AT_ONCE)
        list(threads.map(search_again, (doubtful[part] for part in parts)))
    return found


def _without_spare_copies(vectors: Vectors, pool: Ids, kept: int) -> Ids:
    """Of identical vectors only the first few can be found, and the rest would all tie."""
    firsts = first_identical(vectors, pool)
    order = np.argsort(firsts, kind="stable")
    ranks = np.arange(len(pool)) - np.searchsorted(firsts[order], firsts[order])
    return pool[np.sort(order[ranks < kept])]


@np.errstate(over="ignore", invalid="ignore")  # a score beyond float32 is only in doubt
def _shortlists(
    geometry: Geometry,
    vectors: Vectors,
    pool: Ids,
    queries: Queries,
    width: int,
    threads: Executor,
    on_progress: Callable[[float], object],
) -> tuple[list[Shortlist], Doubles]:
    """A shortlist for each block of queries, and the most that rounding moved their scores."""
    groups, blocks = slices(len(queries.rows), _BLOCK), slices(len(pool), _BLOCK)
    is_symmetric = queries.vectors is vectors and np.array_equal(queries.rows, pool)
    probes = [geometry.rough_points(queries.vectors[queries.rows[group]]) for group in groups]
    own = np.concatenate(list(map(_sizes, probes)))
    for probe in probes:
        probe[:, -2:] = probe[:, :-3:-1].copy()  # so that each side's own term meets the other's 1
    best = [Shortlist(len(probe), width) for probe in probes]
    products = len(blocks) * ((len(groups) + 1) / 2 if is_symmetric else len(groups))

    @np.errstate(over="ignore", invalid="ignore")
    def sweep(i: int) -> Doubles:
        points, first = geometry.rough_points(vectors[pool[blocks[i]]]), i * is_symmetric
        for j in range(first, len(groups)):
            scores = probes[j] @ points.T
            best[j].offer(scores, blocks[i].start)
            if is_symmetric and j > i:
                best[i].offer(scores.T, groups[j].start)
        on_progress((len(groups) - first) / products)
        return np.asarray(_sizes(points).max(axis=0))

    length, term = np.max(list(threads.map(sweep, range(len(blocks)))), axis=0)
    roundoff = (vectors.shape[1] + 6) * 2.0**-24  # worst case for a float32 dot product
    return best, roundoff * (own[:, 0] * length + own[:, 1] + term) + 2 * 10.0**-COSINE_DECIMALS


def _sizes(rough: Vectors) -> Doubles:
    """Each point's length and own term."""
    offsets = rough[:, :-2]
    return np.column_stack([np.sqrt(np.vecdot(offsets, offsets)), np.abs(rough[:, -1])]).astype(
        float
    )


def _in_float64(
    geometry: Geometry, vectors: Vectors, pool: Ids, queries: Queries, depth: int
) -> tuple[Ids, Doubles]:
    probes = geometry.points(queries.vectors[queries.rows])
    rows, best = np.zeros((len(probes), depth), np.int32), np.full((len(probes), depth), -np.inf)
    for block in slices(len(pool), _BLOCK):
        scores = geometry.scores(probes, geometry.points(vectors[pool[block]]))
        if len(rising := np.flatnonzero(scores.max(axis=1) > best[:, -1])):
            offered = np.broadcast_to(pool[block], (len(rising), scores.shape[1]))
            rows[rising], best[rising] = _best(
                np.hstack([rows[rising], offered]),
                np.hstack([best[rising], scores[rising]]),
                queries[rising],
                depth,
            )
    return rows, best


def _best(rows: Ids, scores: Doubles, queries: Queries, depth: int) -> tuple[Ids, Doubles]:
    scores[rows == queries.skipped[:, None]] = -np.inf
    order = np.argsort(-scores, axis=1, kind="stable")[:, :depth]
    return np.take_along_axis(rows, order, axis=1), np.take_along_axis(scores, order, axis=1)

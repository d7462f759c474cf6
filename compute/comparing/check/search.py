"""Exact search that reads the catalogue a block at a time, and never holds a copy of it.

float32 makes a shortlist, and float64 orders it. Where rounding or ties may have kept an item off
the shortlist, the query is searched again in float64 alone.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Doubles, Ids, Mask, Vectors, earlier_equals
from wordstab.compute.comparing.check.copies import Places, first_identical
from wordstab.compute.comparing.check.geometry import Geometry, lengths
from wordstab.compute.training.search.exact import COSINE_DECIMALS, Shortlist, block_threads, slices

_BLOCK = 496  # a power of two would transpose slowly
_DOUBTFUL_AT_ONCE = 1024


@dataclass(frozen=True)
class Queries:
    vectors: Vectors
    rows: Ids
    skipped: Ids  # for each, the row of the catalogue that is the query itself, or -1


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
    width, count = min(2 * depth + 2, len(pool)), len(queries.rows)
    found = Found(np.zeros((count, depth), np.int32), np.empty((count, depth)))
    groups, blocks = slices(count, _BLOCK), slices(len(pool), _BLOCK)

    def keep_best(chosen: slice | Places, rows: Ids, scores: Doubles) -> None:
        scores[rows == queries.skipped[chosen, None]] = -np.inf
        order = np.argsort(-scores, axis=1, kind="stable")[:, :depth]
        found.rows[chosen] = np.take_along_axis(rows, order, axis=1)
        found.scores[chosen] = np.take_along_axis(scores, order, axis=1)

    def settle(group: slice, shortlist: Shortlist) -> Mask:
        """Which of the group's queries are still in doubt."""
        asked, places = queries.rows[group], np.sort(shortlist.rows, axis=1)
        rows = pool[places]
        keep_best(group, rows, geometry.listed_scores(queries.vectors, asked, vectors, rows))
        is_clear = found.scores[group, -1] > shortlist.ceiling() - 1 + errors[group]
        return np.asarray(~(is_clear | (width == len(pool))) | (places[:, 0] < 0))

    def search_in_float64(chosen: Places) -> None:
        probes = geometry.points(queries.vectors[queries.rows[chosen]])
        found.rows[chosen], found.scores[chosen] = 0, -np.inf
        for block in blocks:
            scores = geometry.scores(probes, geometry.points(vectors[pool[block]]))
            is_rising = scores.max(axis=1) > found.scores[chosen, -1]
            if len(rising := chosen[is_rising]):
                rows = np.hstack([found.rows[rising], np.tile(pool[block], (len(rising), 1))])
                keep_best(rising, rows, np.hstack([found.scores[rising], scores[is_rising]]))

    with block_threads() as threads:
        lists, errors = _shortlists(geometry, vectors, pool, queries, width, threads, on_progress)
        doubtful = np.flatnonzero(np.concatenate(list(threads.map(settle, groups, lists))))
        parts = slices(len(doubtful), _DOUBTFUL_AT_ONCE)
        list(threads.map(search_in_float64, (doubtful[part] for part in parts)))
    return found


def _without_spare_copies(vectors: Vectors, pool: Ids, kept: int) -> Ids:
    """Of identical vectors only the first few can be found, and the rest would all tie."""
    return pool[earlier_equals(first_identical(vectors, pool)) < kept]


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
    return np.column_stack([lengths(rough[:, :-2]), np.abs(rough[:, -1])]).astype(float)

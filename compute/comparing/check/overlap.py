"""How much of A's top k another list keeps, where ties neither earn nor lose."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Doubles, Ids, Mask, Vectors
from wordstab.compute.comparing.check.geometry import Geometry
from wordstab.compute.comparing.check.search import Found, Queries
from wordstab.compute.training.search.exact import slices

WIDE_TIE = 0.05  # of the catalogue; an item picked at random would fall into a wider one too often
_PANEL = 512
_QUERIES_AT_ONCE = 2048


@dataclass(frozen=True)
class Cuts:
    """Where A's top k ends, with a row for each query and a column for each k."""

    ks: Sequence[int]
    scores: Doubles  # of the k-th item
    widths: Doubles  # a score this near to it ties
    sure: NDArray[np.int64]  # items above the tie, which are in the top k however it is broken
    is_tied: Mask  # more items tie than there are places for
    is_wide: Mask


def cuts_of(
    geometry: Geometry,
    vectors: Vectors,
    pool: Ids,
    queries: Queries,
    found: Found,
    ks: Sequence[int],
) -> Cuts:
    """`found` is deeper than every k. The pool is in random order, so its start is a fair panel."""
    scores = found.scores[:, np.array(ks) - 1]
    widths = geometry.tie_width(queries.vectors, queries.rows, scores)
    sure = (found.scores[:, None] > (scores + widths)[..., None]).sum(axis=2)
    is_tied = found.scores[:, ks] >= scores - widths
    is_wide = np.zeros_like(is_tied)
    panel, tied = pool[:_PANEL], np.flatnonzero(is_tied.any(axis=1))
    points = geometry.points(vectors[panel])
    for part in slices(len(tied), _QUERIES_AT_ONCE):
        chosen = tied[part]
        against = geometry.scores(geometry.points(queries.vectors[queries.rows[chosen]]), points)
        against[panel == queries.skipped[chosen, None]] = -np.inf
        for column, k in enumerate(ks):
            reaching = (against >= (scores - widths)[chosen, column, None]).sum(axis=1)
            listed = np.isin(found.rows[chosen, :k], panel).sum(axis=1)
            is_wide[chosen, column] = reaching - listed > WIDE_TIE * len(panel)
    return Cuts(ks, scores, widths, sure, is_tied, is_wide)


def overlaps(cuts: Cuts, listed_scores: Doubles) -> Doubles:
    """The share of another list's first k that A itself could have listed, from A's scores of them.

    Any item that ties for A's last places fills one of them. A wide tie can lose but not earn, so
    where nothing is above it there is nothing to measure, and the overlap is nan.
    """
    kept = np.empty(cuts.scores.shape)
    for column, k in enumerate(cuts.ks):
        gaps = listed_scores[:, :k] - cuts.scores[:, [column]]
        width, sure = cuts.widths[:, [column]], cuts.sure[:, column]
        above = np.minimum((gaps > width).sum(axis=1), sure)
        level = (gaps >= -width).sum(axis=1) - above
        plain = (above + np.minimum(level, k - sure)) / k
        with np.errstate(invalid="ignore"):
            kept[:, column] = np.where(
                cuts.is_wide[:, column], np.minimum(plain, above / sure), plain
            )
    return kept


def marked_shares(
    lists: Sequence[Found],
    is_marked: Mask,
    lots: NDArray[np.uint64],
    ks: Sequence[int],
) -> Doubles:
    """The share of each top k that marked rows take, once the lists of several pools are merged."""
    rows = np.hstack([each.rows for each in lists])
    scores = np.hstack([each.scores for each in lists])
    merged = np.take_along_axis(rows, np.lexsort((lots[rows], -scores)), axis=1)
    return np.column_stack([is_marked[merged[:, :k]].mean(axis=1) for k in ks])


def are_turned(a: Vectors, b: Vectors) -> bool:
    """Whether the same items lie alike in two spaces, but along other axes."""
    a, b = (each - each.mean(axis=0, dtype=np.float64) for each in (a, b))

    def cosine(x: Doubles, y: Doubles) -> float:
        return float(np.vdot(x, y) / (np.linalg.norm(x) * np.linalg.norm(y) or 1))

    pairs = np.triu_indices(len(a), 1)
    return cosine((a @ a.T)[pairs], (b @ b.T)[pairs]) > 0.3 > cosine(a, b)

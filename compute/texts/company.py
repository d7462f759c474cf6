"""The words that stand near a word, and the uses that show a difference best.

Each function gives a row of its best few for each word or group, filled up with -1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordstab.arrays import Doubles, Floats, Ids, Mask, Offsets, ranks_in
from wordstab.compute.texts.measures.contexts import Contexts
from wordstab.compute.texts.statistics.cells import Cells, paired_dots
from wordstab.compute.texts.statistics.kernels import OUTSIDE, add_neighbors
from wordstab.compute.texts.statistics.surroundings import Uses
from wordstab.compute.texts.statistics.timing import directions
from wordstab.db.examples import READABLE_TOKENS

CONTEXT_WORDS, TELLING_USES = 8, 3
_LIFT = 2  # how many times as often as by chance a word must be near
_CANDIDATES = 60  # uses of a side, among which its sentences are chosen


@dataclass(frozen=True)
class Company:
    """The content words that stand near some words."""

    uses: Uses
    cells: Cells
    shares: Doubles  # each word's of the tokens, or 0 for one that is not to be listed

    def setting_apart(self, side: Mask) -> Offsets:
        """For each word, those that these cells have more of than the rest of their strata."""
        cells, centred = self.cells, self.cells.centred(side)
        labels = np.column_stack([side, ~side, centred])
        totals = cells.by_word(labels**2, cells.weights).clip(1e-6)
        groups, words, _, means = self._near(cells.words, labels / totals[cells.words])
        own, rest, gaps = means.T
        return _best(groups, words, gaps / np.sqrt(own + rest), len(totals))

    def typical(self, parts: Offsets, count: int) -> Offsets:
        """For each word and part of its cells, those that it has most, and most beyond chance."""
        totals = self.cells.tabled(parts, count, self.cells.weights).ravel()
        of_cells = self.cells.words * count + parts
        groups, words, lifts, means = self._near(of_cells, 1 / totals[of_cells, None])
        best = _best(groups, words, means[:, 0] * np.log(lifts), len(totals))
        return best.reshape(-1, count, CONTEXT_WORDS)

    @cached_property
    def _entries(self) -> tuple[Ids, Offsets, Floats]:
        """Each listed word that is near a use, with that use's cell and share, by cell."""
        uses = self.uses.chosen(np.argsort(self.uses.cells, kind="stable"))
        slots = np.flatnonzero(np.pad(self.shares > 0, (0, 2)).take(uses.near))
        of_uses = slots // uses.near.shape[1]
        return uses.near.take(slots), uses.cells[of_uses], uses.shares[of_uses]

    @cached_property
    def _crowding(self) -> Doubles:
        """For each cell, how many tokens are near a use of its word."""
        words = self.cells.words[self.uses.cells]
        tokens = np.bincount(words, np.count_nonzero(self.uses.near != OUTSIDE, axis=1))
        return np.asarray((tokens / np.bincount(words))[self.cells.words])

    def _near(self, groups: Offsets, factors: Doubles) -> tuple[Offsets, Offsets, Doubles, Floats]:
        """Pairs of a group of cells and a word that is near it beyond chance, by the first factors.

        With each comes that lift, and its times near a use, summed with each column of factors.
        """
        entries, size = self._entries, len(self._entries[0])
        if (np.diff(groups) < 0).any():
            order = np.argsort(groups[entries[1]], kind="stable")
            entries = entries[0][order], entries[1][order], entries[2][order]
        weights = (factors * self.cells.weights[:, None]).astype(np.float32, order="C")
        found, sums = np.zeros((size, 4), np.int32), np.zeros((size, factors.shape[1]), np.float32)
        unseen = np.full(len(self.shares), -1, np.int32)
        count = add_neighbors(entries, groups, weights, unseen, found, sums)
        # What one cell alone has is a trait of that document or speaker.
        rows = np.flatnonzero(found[:count, 2] >= 2)
        lifts = sums[rows, 0] / (self.shares[found[rows, 1]] * self._crowding[found[rows, 3]])
        rows, lifts = rows[lifts >= _LIFT], lifts[lifts >= _LIFT]
        return found[rows, 0].astype(np.int64), found[rows, 1], lifts, sums[rows]


def _best(groups: Offsets, words: Offsets, scores: Floats, count: int) -> Offsets:
    order = np.flatnonzero(scores > 0)
    order = order[np.lexsort((-scores[order], groups[order]))]
    return _leading(groups[order], words[order], (count, CONTEXT_WORDS))


def _leading(groups: Offsets, values: Offsets, shape: tuple[int, int]) -> Offsets:
    found, ranks = np.full(shape, -1), ranks_in(groups)
    kept = ranks < shape[1]
    found[groups[kept], ranks[kept]] = values[kept]
    return found


def by_merit(
    lengths: Offsets, clusters: Offsets, scores: Floats | Doubles, *first: Offsets | Mask
) -> Offsets:
    """The best use of each cluster, best first. A sentence that is easy to read goes before others.

    `first` has keys that count for more than that, as in `np.lexsort`.
    """
    order = np.lexsort((-scores, lengths != lengths.clip(*READABLE_TOKENS), *first))
    return order[np.sort(np.unique(clusters[order], return_index=True)[1])]


def telling_uses(contexts: Contexts, uses: Uses, cells: Cells, side: Mask) -> Offsets:
    """The places of the side's uses that lie furthest its way, each from another cluster."""
    chosen = np.flatnonzero(side[uses.cells])
    words = cells.words[uses.cells[chosen]]
    kept = ranks_in(words) % (np.bincount(words) // _CANDIDATES + 1)[words] == 0
    uses, words, each = uses.chosen(chosen[kept]), words[kept], np.arange(kept.sum())
    vectors = contexts.sums(uses.in_cells(each, np.ones_like(uses.shares)))
    clusters = cells.clusters[uses.cells]
    # By what the other clusters show, or the wordiest document would vouch for itself.
    scores = paired_dots(vectors, each, directions(cells, cells.centred(side)), clusters)
    best = by_merit(uses.lengths, clusters, scores, scores <= 0, words)
    return _leading(words[best], uses.places[best], (len(cells.totals), TELLING_USES))

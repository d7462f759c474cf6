"""What neighbour lists have in common. Lists are arrays of words by ranks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from wordstab.arrays import Doubles, Ids, ranks_in


def shared_by_depth(a: Ids, b: Ids) -> NDArray[np.int64]:
    """For each word, how many neighbours two lists share among their first 1, 2, ..."""
    words, depth = a.shape
    both = np.hstack([a, b])
    order = np.argsort(both, axis=1)
    ordered, ranks = np.take_along_axis(both, order, axis=1), order % depth
    word, place = np.nonzero(ordered[:, 1:] == ordered[:, :-1])
    met_at = np.maximum(ranks[word, place], ranks[word, place + 1])
    return np.bincount(word * depth + met_at, minlength=words * depth).reshape(-1, depth).cumsum(1)


@dataclass(frozen=True)
class Changes:
    """Neighbours that were gained, lost or kept: an entry each, by word and then by place."""

    words: Ids
    neighbors: Ids
    change: NDArray[np.str_]
    support_a: Doubles
    support_b: Doubles
    place: Ids


class Tally:
    """How many of an ensemble's runs have each neighbour of each word, among the first k."""

    def __init__(self, lists: Sequence[Ids], k: int, vocabulary: int) -> None:
        self.runs, self.k = len(lists), k
        neighbors = np.hstack([each[:, :k] for each in lists])
        cells = np.repeat(np.arange(len(neighbors)), self.runs * k), neighbors.ravel()
        shape = len(neighbors), vocabulary
        self.counts = csr_array((np.ones(neighbors.size, np.int64), cells), shape)
        # k points for a first rank, and one for the last.
        points = np.tile(np.arange(k, 0, -1), neighbors.size // k)
        self.points = csr_array((points, cells), shape) / self.runs

    def stability(self) -> Doubles | None:
        if self.runs < 2:
            return None
        pairs = (self.counts * self.counts).sum(axis=1) - self.k * self.runs
        return np.asarray(pairs / (self.k * self.runs * (self.runs - 1)))

    def overlap(self, other: "Tally") -> Doubles:
        pairs = (self.counts * other.counts).sum(axis=1)
        return np.asarray(pairs / (self.k * self.runs * other.runs))

    def changes(self, other: "Tally") -> Changes:
        """Gained or lost is a support that moves by a half or more; kept is a half on each side."""
        points = (self.points + other.points).tocoo()
        words, neighbors = points.coords
        a, b = self.counts[words, neighbors], other.counts[words, neighbors]
        # In integers, since 0.7 - 0.2 is less than a half in floating point.
        rise, half = 2 * (b * self.runs - a * other.runs), self.runs * other.runs
        change = np.select(
            [rise >= half, rise <= -half, (2 * a >= self.runs) & (2 * b >= other.runs)],
            ["gained", "lost", "kept"],
            "",
        )
        order = np.lexsort((neighbors, -points.data, words))
        order = order[change[order] != ""]
        words = words[order]
        return Changes(
            words=words,
            neighbors=neighbors[order],
            change=change[order],
            support_a=a[order] / self.runs,
            support_b=b[order] / other.runs,
            place=(1 + ranks_in(words)).astype(np.int32),
        )

"""Words' uses, summed in cells that each have one word, cluster, stratum and level.

Many words go through each step together, since NumPy's time for one would be mostly overhead. Each
has strata and clusters of its own, so no word's figures depend on another's.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Doubles, Floats, Mask, Offsets, Vectors, ranks_in
from wordstab.compute.texts.statistics import kernels
from wordstab.compute.texts.statistics.layout import Layout, combined, first_of_each

# How alike the uses in one document are taken to be, and the documents in one cell. They decide
# how much weight repetition earns, and so the power; the error rate does not depend on them.
_DOCUMENT_LIKENESS, _CELL_LIKENESS = 0.3, 0.1


@dataclass(frozen=True)
class Cells:
    """A row for each cell. Words, strata and clusters count from 0; words and clusters ascend."""

    means: Vectors
    weights: Floats
    words: Offsets
    levels: Offsets
    strata: Offsets
    clusters: Offsets
    documents: Offsets  # one of its documents, by which the layout says more of it
    are_rates: bool = False  # of something counted, which comes in lumps

    @property
    def are_clusters(self) -> bool:
        """Whether each cell is a whole cluster."""
        return bool(self.clusters[-1] == len(self.clusters) - 1)

    @cached_property
    def totals(self) -> Doubles:
        """Each word's weight."""
        return self.by_word(self.weights)

    @cached_property
    def cluster_words(self) -> Offsets:
        return self.owners(self.clusters)

    @cached_property
    def shares(self) -> Floats:
        """Each cell's share of its stratum's weight."""
        totals = np.bincount(self.strata, self.weights)
        return np.asarray(self.weights / totals[self.strata], np.float32)

    @cached_property
    def overall(self) -> Vectors:
        """Each word's mean."""
        return self.by_word(self.means, self.weights / self.totals[self.words])

    @cached_property
    def rows(self) -> Vectors:
        """How far each cell lies from its stratum's mean, times its weight."""
        rows = self.centred(self.means)
        rows *= self.weights[:, None]
        return rows

    @cached_property
    def pairs(self) -> tuple[Offsets, Offsets, Floats]:
        """The pairs of cells in one cluster, and their rows' products, doubled for two cells."""
        cells = np.arange(len(self.clusters))
        first = np.repeat(cells, np.searchsorted(self.clusters, self.clusters, "right") - cells)
        second = first + ranks_in(first)
        products = paired_dots(self.rows, first, self.rows, second)
        products[first != second] *= 2
        return first, second, products

    def centred(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each cell's value or row, less its stratum's weighted mean."""
        means = summed(values, self.strata, self.shares)[self.strata]
        return np.asarray(np.subtract(values, means, out=means))

    def by_cluster(self, values: NDArray[Any], weights: NDArray[Any] | None = None) -> NDArray[Any]:
        return summed(values, self.clusters, weights)

    def by_word(self, values: NDArray[Any], weights: NDArray[Any] | None = None) -> NDArray[Any]:
        return summed(values, self.words, weights)

    def tabled(self, columns: Offsets, width: int, values: Floats | None = None) -> NDArray[Any]:
        """Words by columns: the number of cells in each, or the sum of their values."""
        size = (self.words[-1] + 1) * width
        return np.bincount(self.words * width + columns, values, size).reshape(-1, width)

    def owners(self, parts: Offsets) -> Offsets:
        """The word of each of these clusters, strata or other parts of the cells."""
        return self.words[first_of_each(parts)]

    def relabelled(self, levels: Offsets) -> "Cells":
        """With these levels, and as one cell wherever nothing else tells two apart."""
        if self.are_clusters:
            return replace(self, levels=levels)
        joined = combined(self.clusters, self.strata, levels)
        weights = np.bincount(joined, self.weights).astype(np.float32)
        means = summed(self.means, joined, self.weights / weights[joined])
        cells = replace(self, means=self.means[:, :0], levels=levels).chosen(first_of_each(joined))
        return replace(cells, means=means, weights=weights)

    def chosen(self, kept: Mask | Offsets | slice) -> "Cells":
        return replace(
            self,
            means=self.means[kept],
            weights=self.weights[kept],
            words=combined(self.words[kept]),
            levels=self.levels[kept],
            strata=combined(self.strata[kept]),
            clusters=combined(self.clusters[kept]),
            documents=self.documents[kept],
        )

    def as_words(self, columns: Offsets) -> "Cells":
        """Of one word's cells: each of these columns as a word of its own."""
        words, cells = np.divmod(np.arange(len(columns) * len(self.words)), len(self.words))
        return replace(
            self,
            means=self.means[:, columns].T.reshape(-1, 1),
            weights=self.weights[cells],
            words=words,
            levels=self.levels[cells],
            strata=combined(words, self.strata[cells]),
            clusters=combined(words, self.clusters[cells]),
            documents=self.documents[cells],
        )


def empty_cells(layout: Layout, words: Offsets, documents: Offsets) -> tuple[Cells, Offsets]:
    """The cells that these distinct pairs of word and document fall into, and the cell of each."""
    strata = layout.strata_of(documents, words)
    clusters = combined(words, layout.clusters[documents])
    cell_of = combined(clusters, strata, layout.levels[documents])
    firsts = first_of_each(cell_of)
    cells = Cells(
        means=np.empty((len(firsts), 0), np.float32),
        weights=np.ones(len(firsts), np.float32),
        words=words[firsts],
        levels=layout.levels[documents[firsts]],
        strata=strata[firsts],
        clusters=clusters[firsts],
        documents=documents[firsts],
    )
    return cells, cell_of


def use_weights(documents: Offsets) -> Doubles:
    """Uses in one document repeat each other, and so each counts for less."""
    return np.asarray(1 / (1 + _DOCUMENT_LIKENESS * (np.bincount(documents) - 1))[documents])


def gather(layout: Layout, words: Offsets, documents: Offsets) -> tuple[Cells, Offsets, Floats]:
    """The cells of some uses, without means. Then each use's cell, and its share of that mean.

    Uses come in the order of their words, and then of their documents.
    """
    is_new = (np.diff(words, prepend=-1) | np.diff(documents, prepend=-1)) != 0
    cells, cell_of = empty_cells(layout, words[is_new], documents[is_new])
    pair_of = np.cumsum(is_new) - 1
    weights, of_uses = use_weights(pair_of), cell_of[pair_of]
    totals, held = np.bincount(of_uses, weights), np.bincount(cell_of)
    of_cells = (totals / (1 + _CELL_LIKENESS * (held - 1))).astype(np.float32)
    return replace(cells, weights=of_cells), of_uses, (weights / totals[of_uses]).astype(np.float32)


def stacked(layout: Layout, cells: Cells, factors: Doubles) -> Cells:
    """Several words as one, whose mean is the sum of their means times these factors.

    Each word is compared only with itself, so it does not matter which a group prefers.
    """
    whole, words = np.abs(factors).sum(), cells.words
    weights = cells.weights * (np.abs(factors) / cells.totals)[words] * len(words) / whole
    cells = replace(
        cells,
        means=cells.means * (np.sign(factors) * whole).astype(np.float32)[words, None],
        weights=weights.astype(np.float32),
        words=np.zeros_like(words),
        clusters=layout.clusters[cells.documents],
    )
    return cells.chosen(np.argsort(cells.clusters, kind="stable"))


def summed(
    values: NDArray[Any], parts: Offsets, weights: NDArray[Any] | None = None
) -> NDArray[Any]:
    """For each part, the sum of its values or rows."""
    if values.ndim == 1:
        return np.bincount(parts, values if weights is None else values * weights)
    weights = np.ones(len(parts), np.float32) if weights is None else weights.astype(np.float32)
    sums = np.zeros((parts.max(initial=0) + 1, values.shape[1]), np.result_type(values, np.float32))
    kernels.add_rows(np.ascontiguousarray(values), weights, parts, sums)
    return sums


def spans(owners: Offsets) -> list[slice]:
    """Where each of these ascending owners has its entries."""
    return list(starmap(slice, pairwise([0, *np.cumsum(np.bincount(owners)).tolist()])))


def products(a: NDArray[Any], b: NDArray[Any], owners: Offsets) -> NDArray[Any]:
    """For each owner, the products of the columns of its rows in `a` with those in `b`."""
    return np.array([a[own].T @ b[own] for own in spans(owners)])


def squares(vectors: Vectors) -> Floats:
    return dots(vectors, vectors)


def dots(a: Vectors, b: Vectors) -> Floats:
    return np.asarray(np.vecdot(a, b))


def paired_dots(a: Vectors, first: Offsets, b: Vectors, second: Offsets) -> Floats:
    """`dots(a[first], b[second])`, without the copies."""
    found = np.empty(len(first), np.float32)
    kernels.pair_products(a, first, b, second, found)
    return found

"""One word's uses, summed in cells that each have one cluster, stratum and level."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Floats, Offsets, Vectors
from wordstab.compute.texts.statistics import kernels
from wordstab.compute.texts.statistics.contexts import Contexts
from wordstab.compute.texts.statistics.layout import Layout, combined

# How alike the uses in one document are taken to be, and the documents in one cell. They decide
# how much weight repetition earns, and so the power; the error rate does not depend on them.
_DOCUMENT_LIKENESS, _CELL_LIKENESS = 0.3, 0.1


@dataclass(frozen=True)
class Cells:
    """A row for each cell. Strata and clusters are numbered from 0, and clusters ascend."""

    means: Vectors
    weights: Floats
    levels: Offsets
    strata: Offsets
    clusters: Offsets

    @property
    def are_clusters(self) -> bool:
        """Whether each cell is a whole cluster."""
        return bool(self.clusters[-1] == len(self.clusters) - 1)

    @cached_property
    def shares(self) -> Floats:
        """Each cell's share of its stratum's weight."""
        totals = np.bincount(self.strata, self.weights)
        return np.asarray(self.weights / totals[self.strata], np.float32)

    @cached_property
    def rows(self) -> Vectors:
        """How far each cell lies from its stratum's mean, times its weight."""
        return np.asarray(self.centred(self.means) * self.weights[:, None])

    @cached_property
    def pairs(self) -> tuple[Offsets, Offsets, Floats]:
        """The pairs of cells in one cluster, and their rows' products, doubled for two cells."""
        cells = np.arange(len(self.clusters))
        partners = np.searchsorted(self.clusters, self.clusters, side="right") - cells
        first = np.repeat(cells, partners)
        second = first + np.arange(len(first)) - np.repeat(np.cumsum(partners) - partners, partners)
        products = np.empty(len(first), np.float32)
        kernels.pair_products(self.rows, first, second, products)
        products[first != second] *= 2
        return first, second, products

    def centred(self, values: NDArray[Any]) -> NDArray[Any]:
        """Cells by columns, each less its stratum's weighted mean."""
        return np.asarray(values - summed(values, self.strata, self.shares)[self.strata])

    def by_cluster(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.are_clusters else summed(values, self.clusters)

    def relabelled(self, levels: Offsets) -> "Cells":
        """With these levels, and as one cell wherever nothing else tells two apart."""
        if self.are_clusters:
            return replace(self, levels=levels)
        joined = combined(self.clusters, self.strata, levels)
        _, firsts = np.unique(joined, return_index=True)
        weights = np.bincount(joined, self.weights).astype(np.float32)
        means = summed(self.means, joined, self.weights / weights[joined])
        return Cells(means, weights, levels[firsts], self.strata[firsts], self.clusters[firsts])


@dataclass(frozen=True)
class Uses:
    """The uses of one word that are read, with an entry for each."""

    places: Offsets
    documents: Offsets
    cells: Offsets
    shares: Floats  # of its cell's mean


def gather(
    contexts: Contexts, layout: Layout, places: Offsets, documents: Offsets
) -> tuple[Uses, Cells]:
    _, document_of, repeats = np.unique(documents, return_inverse=True, return_counts=True)
    weights = 1 / (1 + _DOCUMENT_LIKENESS * (repeats - 1))[document_of]
    _, firsts, cells = np.unique(layout.cells[documents], return_index=True, return_inverse=True)
    totals = np.bincount(cells, weights)
    held = np.bincount(cells, 1 / repeats[document_of])
    uses = Uses(places, documents, cells, (weights / totals[cells]).astype(np.float32))
    chosen = documents[firsts]
    return uses, Cells(
        contexts.sums(places, uses.shares, cells, len(firsts)),
        (totals / (1 + _CELL_LIKENESS * (held - 1))).astype(np.float32),
        layout.levels[chosen],
        combined(layout.strata[chosen]),
        combined(layout.clusters[chosen]),
    )


def summed(values: NDArray[Any], parts: Offsets, weights: Floats | None = None) -> NDArray[Any]:
    """For each part, the sum of its rows."""
    weights = np.ones(len(parts), np.float32) if weights is None else weights
    if not parts.any():
        return np.asarray(weights @ values)[None]
    sums = np.zeros((parts.max() + 1, values.shape[1]), values.dtype)
    kernels.add_rows(np.ascontiguousarray(values), weights, parts, sums)
    return sums


def squares(vectors: Vectors) -> Floats:
    return dots(vectors, vectors)


def dots(a: Vectors, b: Vectors) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", a, b))

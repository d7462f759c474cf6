"""How much a word's use differs between the two sides of a contrast.

`change` is the squared distance between the sides' typical contexts over the sum of their squared
lengths, which is the cosine distance when the two are equally long. Every square is estimated from
products of *different* clusters, so noise adds nothing to it, however rare the word.

For an encoder it is `pairwise`: the mean cosine distance between a use on one side and a use on the
other, which agrees better with people there.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from wordstab.arrays import Doubles, Floats, Vectors
from wordstab.compute.texts.statistics.cells import Cells, dots, squares
from wordstab.compute.texts.statistics.layout import combined

CONFIDENCE = 0.95
_OPPOSITE = 2.0
_LEAST_SUPPORT = 0.05  # of the products, the share that different clusters are taken to give


@dataclass(frozen=True)
class Background:
    """The typical context of all words, along each contrast. Its shift is no word's own."""

    at_zero: Vectors
    shifts: Vectors

    @classmethod
    def of(cls, cells: Cells, contrasts: Floats, meaning: slice) -> "Background":
        labels = contrasts[cells.levels]
        centred = cells.centred(labels)
        spreads = np.maximum(cells.weights @ centred**2, 1e-6)
        shifts = centred.T @ cells.rows[:, meaning] / spreads[:, None]
        shares = cells.weights / cells.weights.sum()
        return cls(shares @ cells.means[:, meaning] - (shares @ labels)[:, None] * shifts, shifts)

    def taken_from(self, cells: Cells, labels: Floats, contrast: int, meaning: slice) -> Cells:
        expected = self.at_zero[contrast] + labels[:, None] * self.shifts[contrast]
        return replace(cells, means=cells.means[:, meaning] - expected)


@dataclass(frozen=True)
class Size:
    change: float
    low: float
    high: float
    middle: float  # twice the squared length of the context halfway between the sides
    noise: float  # what chance adds to the squared distance
    is_pairwise: bool

    def at_excess(self, excess: float) -> float:
        """The change that would raise the ratio of signal to noise by this much."""
        return float(_change(excess * self.noise, self.middle, self.is_pairwise))


def _change(distance: Any, middle: Any, is_pairwise: bool) -> Any:
    if is_pairwise:
        return 1 - middle / 2 + distance / 4
    return distance / (middle + np.maximum(distance, 0) / 2)


def size(cells: Cells, labels: Floats, is_pairwise: bool = False) -> Size:
    """With a label for each cell. The interval is the jackknife's, over clusters."""
    centred = cells.centred(labels[:, None])[:, 0]
    spreads, weights = (
        cells.by_cluster(each[:, None])[:, 0].astype(np.float64)
        for each in (centred**2 * cells.weights, cells.weights)
    )
    differences = cells.by_cluster(centred[:, None] * cells.rows)
    contexts = cells.by_cluster(cells.weights[:, None] * cells.means)
    inflation = _inflation(cells, centred)

    # From here on, the first entry is of all clusters, and each other is without one of them.
    difference, context = _without_each(differences), _without_each(contexts)
    spread, weight = _without_each(spreads), _without_each(weights)
    distance, noise = _square(difference, differences, spread, spreads, inflation)
    length, _ = _square(context, contexts, weight, weights, 1)
    to_middle = 0.5 - float(cells.weights @ labels) / weight[0]
    crossed = dots(difference, context) / np.maximum(spread * weight, 1e-9)
    middle = 2 * (length + 2 * to_middle * crossed + to_middle**2 * distance)
    # Contexts that noise could hide altogether are taken to be just visible.
    middle = np.maximum(middle, noise[0] / 4 + 1e-9)
    changes = _change(distance, middle, is_pairwise)

    change, others = float(changes[0]), changes[1:]
    error = np.sqrt(inflation * (len(others) - 1) * others.var())
    freedom = max(spread[0] ** 2 / (spreads**2).sum() - 1, 1)
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * error)
    low, high = min(max(change - margin, 0), change), min(max(change + margin, 0), _OPPOSITE)
    return Size(change, low, high, float(middle[0]), float(noise[0] / inflation), is_pairwise)


def _without_each(parts: NDArray[Any]) -> NDArray[Any]:
    total = parts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - parts])


def _square(
    totals: Vectors, parts: Vectors, weight: Doubles, weights: Doubles, inflation: float
) -> tuple[Doubles, Doubles]:
    """The squared length of a weighted mean without its noise, and that noise."""
    own = inflation * _without_each(squares(parts).astype(np.float64))
    products = np.maximum(
        weight**2 - inflation * _without_each(weights**2), _LEAST_SUPPORT * weight[0] ** 2
    )
    return (squares(totals) - own) / products, own / products


def _inflation(cells: Cells, centred: Floats) -> float:
    """By how much the clusters' own sums understate their noise, once strata's means are gone."""
    parts = combined(cells.clusters, cells.strata)
    pulls = np.bincount(parts, centred * np.sqrt(cells.weights * cells.shares))
    return float(1 / max(1 - (pulls**2).sum() / (centred**2 @ cells.weights), 0.25))

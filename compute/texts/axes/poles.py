"""Whether one pole word drives an axis: the scores again, with each of them left out in turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Doubles
from wordstab.compute.comparing.alignment import rows_of
from wordstab.compute.texts.axes.series import unit_rows
from wordstab.db.records import Ensemble


@dataclass(frozen=True)
class Omissions:
    words: list[str]  # of both poles
    scores: Doubles  # of the checked words, as the mean over runs
    without: Doubles  # checked words by pole words; NaN for a pole's only word

    @classmethod
    def of(
        cls,
        ensemble: Ensemble,
        checked: Sequence[str],
        negative: Sequence[str],
        positive: Sequence[str],
    ) -> Self:
        words = [*negative, *positive]
        cosines = np.zeros((len(checked), len(words)))
        for space in ensemble.spaces():
            scored, poles = (unit_rows(space, rows_of(space, each)) for each in (checked, words))
            cosines += scored @ poles.T / len(ensemble.runs)
        below, above = np.hsplit(cosines, [len(negative)])
        low, high = below.mean(axis=1, keepdims=True), above.mean(axis=1, keepdims=True)
        without = np.hstack([high - _means_without(below), _means_without(above) - low])
        return cls(words, (high - low)[:, 0], without)

    @property
    def correlations(self) -> Doubles:
        return np.asarray(correlations(self.scores[:, None], self.without)[0])

    @property
    def mean_shifts(self) -> Doubles:
        return np.asarray((self.without - self.scores[:, None]).mean(axis=0))

    def flips(self, rows: pa.Table) -> list[str | None]:
        """For the first checked words, the pole word without which each would change sides.

        A word whose interval holds zero has no side to lose.
        """
        low, high = (rows[name].to_numpy() for name in ("low", "high"))
        count = len(rows)
        kept = np.nan_to_num(self.without[:count] * np.sign(self.scores[:count, None]))
        is_flipped = (kept.min(axis=1) < 0) & ~(low * high <= 0)
        words = [self.words[column] for column in kept.argmin(axis=1)]
        return [word if flipped else None for word, flipped in zip(words, is_flipped, strict=True)]


def _means_without(cosines: Doubles) -> Doubles:
    others = cosines.shape[1] - 1
    return np.asarray((cosines.sum(axis=1, keepdims=True) - cosines) / (others or np.nan))


def correlations(a: Doubles, b: Doubles) -> Doubles:
    """Pearson's, of each column of one with each of the other; NaN for a constant column."""
    with np.errstate(invalid="ignore"):
        x, y = ((it - it.mean(axis=0)) / it.std(axis=0) for it in (a, b))
    return np.asarray((x.T @ y / len(x)).clip(-1, 1))

"""The ensembles that a claim is about: one, or several that are each set against the first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from wordstab.arrays import Doubles, Space, row_norms
from wordstab.compute.comparing.alignment import common_words, rows_of
from wordstab.compute.comparing.significance import q_values
from wordstab.compute.texts.axes.estimates import Estimate, Noise, difference, estimate, narrowing
from wordstab.db.analysis import table
from wordstab.db.records import Ensemble
from wordstab.db.vector_files import read_vectors_file
from wordstab.showing.messages import named

# Corpora whose sizes are within this factor are compared as they are.
LIKE_SIZES = 1.05
_MAX_PROBES = 10_000

# A word's score is its mean cosine to the second words, less that to the first if there are any.
Direction = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class Side:
    ensemble: Ensemble
    # Runs on this share of its corpus, which stand in for its own in a difference.
    matched: Sequence[Path] = ()
    share: float = 1

    @property
    def noise(self) -> Noise:
        return "texts" if self.ensemble.vary == "bootstrap" else "runs"

    def matched_spaces(self) -> Iterator[Space]:
        return map(read_vectors_file, self.matched)


@dataclass(frozen=True)
class Scores:
    """One side's, as runs by words by directions."""

    own: Doubles
    compared: Doubles
    probes: Doubles  # runs by many scores of other words, from the runs that are compared


@dataclass(frozen=True)
class Series:
    sides: Sequence[Side]

    @property
    def ensembles(self) -> list[Ensemble]:
        return [side.ensemble for side in self.sides]

    @property
    def is_compared(self) -> bool:
        return len(self.sides) > 1

    @property
    def has_one_text(self) -> bool:
        return len({each.recipe.tokens_digest for each in self.ensembles}) == 1

    @property
    def noise(self) -> Noise:
        """That of the differences."""
        is_resampled = all(side.noise == "texts" for side in self.sides)
        return "texts" if is_resampled and not self.has_one_text else "runs"

    @property
    def described(self) -> str:
        names = named([each.name for each in self.ensembles])
        if any(side.matched for side in self.sides):
            return f"{names} (or of those at the smallest size)"
        return names

    @cached_property
    def words(self) -> list[str]:
        """Those that every run has."""
        kinds = [(side.ensemble.spaces(), side.matched_spaces()) for side in self.sides]
        return common_words(space for both in kinds for spaces in both for space in spaces)

    def scores(self, words: Sequence[str], directions: Sequence[Direction]) -> list[Scores]:
        probes: list[str] = []
        if self.noise == "texts":
            probes = self.words[:: len(self.words) // _MAX_PROBES + 1]
        wanted, count, found = [*words, *probes], len(words), []
        for side in self.sides:
            own, matched = (
                np.array([project(space, wanted, directions) for space in spaces])
                for spaces in (side.ensemble.spaces(), side.matched_spaces())
            )
            compared = matched if side.matched else own
            probed = compared[:, count:].reshape(len(compared), -1)
            found.append(Scores(own[:, :count], compared[:, :count], probed))
        return found

    def figures(
        self,
        measure: str,
        scores: Sequence[Scores],
        statistic: Callable[[Doubles], Doubles],
        limit: float,
        words: Sequence[str] | None = None,
    ) -> list[pa.Table]:
        """Each side's rows. `statistic` gives runs by figures: one figure, or one for each word."""
        compared = [
            estimate(statistic(each.compared), self.noise, side.share)
            for side, each in zip(self.sides, scores, strict=True)
        ]
        probes = [
            estimate(each.probes, self.noise, side.share)
            for side, each in zip(self.sides, scores, strict=True)
        ]
        changes = [
            difference(compared[0], each).narrowed(narrowing(difference(probes[0], probed)))
            for each, probed in zip(compared[1:], probes[1:], strict=True)
        ]
        tests = [{}, *_tests(changes, 2 * limit)]
        tables = []
        for place, side in enumerate(self.sides):
            runs = statistic(scores[place].own)
            own = estimate(runs, side.noise)
            columns = dict(zip(("low", "high"), own.interval(limit), strict=True)) | tests[place]
            tables.append(
                self.rows(
                    place,
                    measure,
                    word=words,
                    value=own.value,
                    std_error=own.std_error,
                    lowest=runs.min(axis=0),
                    highest=runs.max(axis=0),
                    run_values=None if words else runs.T.tolist(),
                    matched_value=compared[place].value if self.is_compared else None,
                    **columns,
                )
            )
        return tables

    def rows(self, place: int, measure: str, **columns: object) -> pa.Table:
        name = self.ensembles[place].name
        return table(place=place + 1, ensemble=name, measure=measure, **columns)


def project(space: Space, words: Sequence[str], directions: Sequence[Direction]) -> Doubles:
    """The words' scores in one run, as words by directions."""
    poles = [pole for direction in directions for pole in direction]
    rows = rows_of(space, [*words, *(word for pole in poles for word in pole)])
    of_words, *of_poles = np.split(rows, np.cumsum([len(words), *map(len, poles[:-1])]))
    centres = np.array([unit_rows(space, each).sum(0) / max(len(each), 1) for each in of_poles])
    vectors = space.vectors[of_words]
    products = np.einsum("ij,kj->ik", vectors, centres[1::2] - centres[::2], dtype=np.float64)
    return np.asarray(products / row_norms(vectors)[:, None])


def unit_rows(space: Space, rows: np.ndarray) -> Doubles:
    vectors = space.vectors[rows]
    return np.asarray(vectors / row_norms(vectors)[:, None])


def _tests(changes: Sequence[Estimate], limit: float) -> Iterator[dict[str, Doubles]]:
    """False discoveries are controlled over all the figures of all the sides."""
    if not changes:
        return
    p_values = np.array([change.p_value for change in changes])
    adjusted, tested = p_values.copy(), np.isfinite(p_values)
    adjusted[tested] = q_values(p_values[tested])
    for change, p_value, q_value in zip(changes, p_values, adjusted, strict=True):
        low, high = change.interval(limit)
        yield {
            "difference": change.value,
            "difference_std_error": change.std_error,
            "difference_low": low,
            "difference_high": high,
            "p_value": p_value,
            "q_value": q_value,
        }

"""A use of a word as a vector, made from the words around it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Counts, EncodedCorpus, Floats, Offsets, Space, Vectors
from wordstab.compute.comparing.alignment import rows_of, unit
from wordstab.compute.texts.statistics.kernels import add_contexts, add_rows
from wordstab.compute.training.trainers.compiling import read_only
from wordstab.values.places import sentence_bounds

WINDOW = 6
_FLAT = 1e-6  # of the largest variance; a direction with less is rounding


@dataclass(frozen=True)
class _Part:
    before: int
    after: int
    damping: float  # a word with this share of the tokens counts half
    weight: float


# The company that a word keeps, and then the grammar on its left and on its right.
_PARTS = (_Part(WINDOW, WINDOW, 1e-3, 1), _Part(2, 0, 0.03, 0.7), _Part(0, 2, 0.03, 0.7))


class WindowContexts:
    """Contexts from one run that was trained on all the documents together."""

    def __init__(self, corpus: EncodedCorpus, counts: Counts, space: Space) -> None:
        self._corpus = corpus
        self._rows = rows_of(space, corpus.words)
        self._vectors = whitened(space.vectors)
        self._weights = [damped(counts, part.damping) for part in _PARTS]
        # The columns in which a change is measured. The test reads them all.
        self.meaning = slice(0, self._vectors.shape[1])

    def among(self, places: Offsets) -> Offsets:
        """Those of these places that it has vectors for."""
        return places

    def sums(self, places: Offsets, weights: Floats, cells: Offsets, count: int) -> Vectors:
        """For each of `count` cells, the weighted sum of its uses' vectors."""
        return np.hstack(list(self._parts(places, weights, cells, count)))

    def meanings(self, places: Offsets) -> Vectors:
        """Each use's own vector, in the columns of `meaning`."""
        count = len(places)
        return next(self._parts(places, np.ones(count, np.float32), np.arange(count), count))

    def _parts(
        self, places: Offsets, weights: Floats, cells: Offsets, count: int
    ) -> Iterator[Vectors]:
        tokens, dim = read_only(self._corpus.tokens), self._vectors.shape[1]
        bounds = sentence_bounds(self._corpus, places)
        for part, word_weights in zip(_PARTS, self._weights, strict=True):
            into = np.zeros((count, dim), np.float32)
            reach = places[:, None] + [-part.before, part.after + 1]
            windows = reach.clip(bounds[:, :1], bounds[:, 1:])
            add_contexts(
                *(tokens, places, windows, self._vectors, self._rows, word_weights),
                *(weights * np.float32(part.weight), cells, np.empty(dim, np.float32), into),
            )
            yield into


@dataclass(frozen=True)
class GivenContexts:
    """Contexts that an encoder gave for some places."""

    places: Offsets  # ascending
    vectors: Vectors

    @property
    def meaning(self) -> slice:
        return slice(0, self.vectors.shape[1])

    def among(self, places: Offsets) -> Offsets:
        return np.intersect1d(places, self.places)

    def sums(self, places: Offsets, weights: Floats, cells: Offsets, count: int) -> Vectors:
        sums = np.zeros((count, self.vectors.shape[1]), np.float32)
        add_rows(self.meanings(places), weights, cells, sums)
        return sums

    def meanings(self, places: Offsets) -> Vectors:
        return unit(self.vectors[np.searchsorted(self.places, places)])


# Gives vectors for uses, each of which is named by its place among the corpus's tokens.
Contexts = WindowContexts | GivenContexts


def whitened(vectors: Vectors) -> Vectors:
    """Directions that vary as much one way as another, so that no few of them decide a distance."""
    spread = unit(vectors)
    spread -= spread.mean(axis=0)
    variances, axes = np.linalg.eigh((spread.T @ spread).astype(np.float64))
    scales = np.maximum(variances, _FLAT * variances.max()) ** -0.5
    return unit(spread @ (axes * scales).astype(np.float32))


def damped(counts: Counts, damping: float) -> Floats:
    """A weight for each word, which is near 1 unless the word is very common."""
    return np.asarray(damping / (damping + counts / counts.sum()), np.float32)

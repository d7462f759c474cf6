"""Each word's scores for a pair of ensembles."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from wordstab.arrays import Counts, Doubles, Mask, Vectors
from wordstab.compute.comparing import significance
from wordstab.compute.comparing.alignment import agreement, centred

_ANCHOR_FREQUENCY = 20
_LEAST_ANCHORS = 500


def anchor_words(frequencies: Counts) -> Mask:
    """The words to align on: those that are frequent on both sides, or else the least rare."""
    rarer = frequencies.min(axis=0)
    anchors: Mask = rarer >= min(_ANCHOR_FREQUENCY, np.sort(rarer)[-_LEAST_ANCHORS:][0])
    return anchors


def judge_by_runs(a: Sequence[Vectors], b: Sequence[Vectors], anchors: Mask) -> dict[str, Doubles]:
    runs = [centred(vectors, anchors) for vectors in (*a, *b)]
    agreements = np.array([agreement(*pair, anchors) for pair in combinations(runs, 2)])
    return significance.against_runs(agreements, len(a), len(b))


def change(agreements: Doubles, frequencies: Counts) -> Doubles:
    """Each word's cosine distance, less that of words as frequent."""
    distances = 1 - agreements
    x, y = np.log1p(frequencies)
    terms = np.column_stack([np.ones(len(x)), x, y, x * x, x * y, y * y])
    terms = terms[:, : 1 + len(x) // significance.WORDS_A_COEFFICIENT]
    return np.asarray(distances - terms @ np.linalg.lstsq(terms, distances)[0])


def agreements_between(a: Sequence[Vectors], b: Sequence[Vectors], anchors: Mask) -> Doubles:
    """Pairs of runs by words."""
    sides = ([centred(vectors, anchors) for vectors in side] for side in (a, b))
    return np.array([agreement(first, second, anchors) for first, second in product(*sides)])

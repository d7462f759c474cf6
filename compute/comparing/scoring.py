"""Each word's scores for the real pair of ensembles, and for one random split."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Counts, Doubles, EncodedCorpus, Mask, Space, Vectors
from wordstab.compute.comparing import significance, splits
from wordstab.compute.comparing.alignment import agreement, centred, restricted, rows_of
from wordstab.compute.comparing.overlaps import shared_by_depth
from wordstab.compute.comparing.significance import Verdicts
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.compute.training.seeds import derive_seed
from wordstab.options.settings import Settings

_ANCHOR_FREQUENCY = 20
_LEAST_ANCHORS = 500


def anchor_words(frequencies: Counts) -> Mask:
    """The words to align on: those that are frequent on both sides, or else the least rare."""
    rarer = frequencies.min(axis=0)
    anchors: Mask = rarer >= min(_ANCHOR_FREQUENCY, np.sort(rarer)[-_LEAST_ANCHORS:][0])
    return anchors


@dataclass(frozen=True)
class Split:
    """A row for each word of the comparison. NaN marks those that a part has no vector for."""

    agreement: Doubles
    counts: Counts  # 2 by words
    shared: NDArray[np.float32]  # neighbours in common at k = 1, 2, ...

    def flipped(self) -> "Split":
        return Split(self.agreement, self.counts[::-1], self.shared)


def train_split(
    corpus: EncodedCorpus,
    share: float,
    settings: Sequence[Settings],
    seed: int,
    report: Callable[[float], None],
) -> list[tuple[EncodedCorpus, Space]]:
    """Deal out the pooled corpus, and train each part with the settings of its side."""
    trained: list[tuple[EncodedCorpus, Space]] = []
    for side, documents in enumerate(splits.deal(corpus, share, seed)):
        part = splits.documents_of(corpus, documents)
        space = splits.train_part(
            part,
            settings[side],
            derive_seed(seed, side),
            lambda done: report((len(trained) + done) / 2),
        )
        trained.append((part, space))
    return trained


def score_split(
    trained: Sequence[tuple[EncodedCorpus, Space]], words: Sequence[str], anchors: Mask, depth: int
) -> Split:
    split = Split(
        np.full(len(words), np.nan),
        np.array([splits.frequencies(part, words) for part, _ in trained]),
        np.full((len(words), depth), np.nan, np.float32),
    )
    present = np.all([rows_of(space, words) >= 0 for _, space in trained], axis=0)
    anchors = anchors[present]
    if anchors.sum() < 2:
        return split
    kept = [word for word, is_present in zip(words, present, strict=True) if is_present]
    a, b = (restricted(space, kept) for _, space in trained)
    split.agreement[present] = agreement(
        centred(a.vectors, anchors), centred(b.vectors, anchors), anchors
    )
    depth = min(depth, len(kept) - 1)
    split.shared[present, :depth] = shared_by_depth(
        nearest_neighbors(a, depth).rows, nearest_neighbors(b, depth).rows
    )
    return split


def judge_by_splits(
    a: Sequence[Vectors],
    b: Sequence[Vectors],
    frequencies: Counts,
    control: Sequence[Split],
    min_count: int,
) -> Verdicts:
    return significance.against_splits(
        _between(a, b, anchor_words(frequencies)),
        frequencies.astype(float),
        np.array([split.agreement for split in control]),
        np.stack([split.counts for split in control], axis=1).astype(float),
        min_count,
    )


def judge_by_runs(a: Sequence[Vectors], b: Sequence[Vectors], anchors: Mask) -> Verdicts:
    runs = [centred(vectors, anchors) for vectors in (*a, *b)]
    agreements = np.array([agreement(*pair, anchors) for pair in combinations(runs, 2)])
    return significance.against_runs(agreements, len(a), len(b))


def leave_unjudged(a: Sequence[Vectors], b: Sequence[Vectors], anchors: Mask) -> Verdicts:
    return Verdicts.untested(_between(a, b, anchors).mean(axis=0))


def change(agreements: Doubles, frequencies: Counts) -> Doubles:
    """Each word's cosine distance, less that of words as frequent."""
    distances = 1 - agreements
    x, y = np.log1p(frequencies)
    terms = np.column_stack([np.ones(len(x)), x, y, x * x, x * y, y * y])
    terms = terms[:, : 1 + len(x) // significance.WORDS_A_COEFFICIENT]
    return np.asarray(distances - terms @ np.linalg.lstsq(terms, distances)[0])


def _between(a: Sequence[Vectors], b: Sequence[Vectors], anchors: Mask) -> Doubles:
    sides = ([centred(vectors, anchors) for vectors in side] for side in (a, b))
    return np.array([agreement(first, second, anchors) for first, second in product(*sides)])

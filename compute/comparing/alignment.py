"""Spaces on one vocabulary, and turned onto each other."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordstab.arrays import Doubles, Ids, Mask, Space, Vectors, row_norms


def common_words(spaces: Iterable[Space]) -> list[str]:
    """The words that every space has, in the first one's order."""
    rest = iter(spaces)
    words = list(next(rest).words)
    for space in rest:
        present = set(space.words)
        words = [word for word in words if word in present]
    return words


def rows_of(space: Space, words: Sequence[str]) -> Ids:
    """Each word's row, or -1."""
    rows = {word: row for row, word in enumerate(space.words)}
    return np.array([rows.get(word, -1) for word in words], np.int32)


def restricted(space: Space, words: Sequence[str]) -> Space:
    """These words alone, all of which the space has, in this order."""
    if space.words == words:
        return space
    return Space(words, space.vectors[rows_of(space, words)])


def mean_cosine(space: Space) -> float:
    """Over all pairs of different words."""
    count = len(space.words)
    total = np.einsum("ij,i->j", space.vectors, 1 / row_norms(space.vectors))
    return float((total @ total - count) / (count * (count - 1)))


def unit(vectors: Vectors) -> Vectors:
    """Rows of length 1. A zero row stays zero."""
    lengths = row_norms(vectors)
    scaled: Vectors = (vectors / np.where(lengths > 0, lengths, 1)[:, None]).astype(np.float32)
    return scaled


def rotation(source: Vectors, target: Vectors) -> Vectors:
    """The orthogonal map that takes the rows of `source` nearest to those of `target`.

    With unequal dimensions, it acts as if the narrower space were padded with zeros.
    """
    left, _, right = np.linalg.svd((source.T @ target).astype(np.float64), full_matrices=False)
    turn: Vectors = (left @ right).astype(np.float32)
    return turn


def centred(vectors: Vectors, anchors: Mask) -> Vectors:
    """Directions from the anchors' mean direction, which all words share and which says nothing."""
    directions = unit(vectors)
    return unit(directions - directions[anchors].mean(axis=0))


def agreement(a: Vectors, b: Vectors, anchors: Mask) -> Doubles:
    """The cosine between each word's two centred vectors, once the anchors are aligned."""
    cosines: Doubles = np.einsum(
        "ij,ij->i", a @ rotation(a[anchors], b[anchors]), b, dtype=np.float64
    ).clip(-1, 1)
    return cosines

"""What is measured on a chunk of pairs, given the vectors of their words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from wordstab.arrays import Ids, Vectors
from wordstab.db import Row


@dataclass(frozen=True)
class Reading:
    """One phrase as an encoder sees it."""

    words: Vectors  # by word, layer and dimension; layer 0 is the embedding layer
    pieces: Ids  # for each word; one with none, as past the model's limit, has zero vectors
    whole: Vectors | None = None  # the phrase's vector, if it is not the mean of its words

    @property
    def seen(self) -> Vectors:
        return self.words if self.pieces.all() else self.words[self.pieces > 0]

    @property
    def direction(self) -> Vectors:
        """That of the phrase's vector, which is all that a cosine needs."""
        total: Vectors = self.words.sum(axis=0) if self.whole is None else self.whole
        return total


def layer_cosines(first: Vectors, second: Vectors) -> Vectors:
    """For each layer, then for layers 1 and up concatenated. NaN for a zero vector."""

    def products(left: Vectors, right: Vectors) -> Any:
        each = np.vecdot(left, right)
        return np.concatenate([each, each[..., 1:].sum(axis=-1, keepdims=True)], axis=-1)

    with np.errstate(invalid="ignore", divide="ignore"):
        norms = np.sqrt(products(first, first)) * np.sqrt(products(second, second))
        cosines: Vectors = np.clip(products(first, second) / norms, -1, 1)
    return cosines


def measure_pairs(
    pairs: Sequence[Row], readings: Mapping[str, Reading], random: np.random.Generator
) -> tuple[list[Row], list[Row]]:
    """A row for each pair, and one for each pair of their words."""
    listed = {frozenset((pair["phrase_a"], pair["phrase_b"])) for pair in pairs}
    shuffled = [pairs[index] for index in random.permutation(len(pairs))]
    phrase_rows, word_rows = [], []
    for pair, other in zip(shuffled, [*shuffled[1:], shuffled[0]], strict=True):
        first, second = readings[pair["phrase_a"]], readings[pair["phrase_b"]]
        cosines = layer_cosines(first.direction, second.direction)
        undefined = np.full_like(cosines, np.nan)
        intra = [
            layer_cosines(each.seen, each.direction).mean(axis=0)
            for each in (first, second)
            if len(each.seen) > 1
        ]
        row = {
            "pair": pair["pair"],
            "pieces_a": int(first.pieces.sum()),
            "pieces_b": int(second.pieces.sum()),
            "cosines": cosines,
            "intra_similarities": np.mean(intra, axis=0) if intra else undefined,
            "random_pair": None,
            "random_cosines": undefined,
            "random_word_cosines": undefined,
        }
        drawn, stranger = (
            frozenset((pair["phrase_a"], other["phrase_b"])),
            readings[other["phrase_b"]],
        )
        if len(drawn) == 2 and drawn not in listed and first.pieces.any() and stranger.pieces.any():
            words = [each.seen[random.integers(len(each.seen))] for each in (first, stranger)]
            row["random_pair"] = other["pair"]
            row["random_cosines"] = layer_cosines(first.direction, stranger.direction)
            row["random_word_cosines"] = layer_cosines(*words)
        phrase_rows.append(row)
        for found in word_pairs(pair, random):
            i, j = found["position_a"], found["position_b"]
            if first.pieces[i] and second.pieces[j]:
                word_rows.append(
                    found | {"cosines": layer_cosines(first.words[i], second.words[j])}
                )
    return phrase_rows, word_rows


def word_pairs(pair: Row, random: np.random.Generator) -> Iterator[Row]:
    """Every link, every unlinked pair of like words, and as many unlike ones as there are links.

    Words joined by a merely possible link are in neither group.
    """
    if not pair["links"]:
        return
    first, second = pair["phrase_a"].split(" "), pair["phrase_b"].split(" ")
    links = {(i, j) for i, j in pair["links"]}
    linked = links | {(i, j) for i, j in pair["possible_links"] or ()}
    outgoing, incoming = Counter(i for i, _ in links), Counter(j for _, j in links)

    def is_same(i: int, j: int) -> bool:
        return bool(first[i].casefold() == second[j].casefold())

    others = [each for each in product(range(len(first)), range(len(second))) if each not in linked]
    alike = [each for each in others if is_same(*each)]
    unlike = [each for each in others if not is_same(*each)]
    drawn = [unlike[index] for index in random.permutation(len(unlike))[: len(links)]]
    for i, j in sorted([*links, *alike, *drawn]):
        yield {
            "pair": pair["pair"],
            "position_a": i,
            "position_b": j,
            "word_a": first[i],
            "word_b": second[j],
            "is_aligned": (i, j) in links,
            "is_same": is_same(i, j),
            "is_one_to_one": outgoing[i] == incoming[j] == 1 if (i, j) in links else None,
        }

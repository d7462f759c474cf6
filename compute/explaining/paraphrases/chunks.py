"""Cutting a set into chunks, so that memory stays flat and no phrase is encoded twice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from wordstab.db import Row

# 40 kB a word for BERT's 13 layers.
WORDS_A_CHUNK = 6000


@dataclass(frozen=True)
class Chunk:
    number: int
    pairs: list[Row]
    words: int
    last_uses: list[str]  # the phrases that no later chunk has


def plan_chunks(pairs: Sequence[Row]) -> list[Chunk]:
    """Pairs that share a phrase come together. Otherwise a chunk is a random sample."""
    groups: list[list[Row]] = [[]]
    sizes = [0]
    last_chunk: dict[str, int] = {}
    for index in _order(pairs):
        if sizes[-1] >= WORDS_A_CHUNK:
            groups.append([])
            sizes.append(0)
        groups[-1].append(pairs[index])
        for phrase in (pairs[index]["phrase_a"], pairs[index]["phrase_b"]):
            sizes[-1] += phrase.count(" ") + 1
            last_chunk[phrase] = len(groups) - 1
    chunks = [Chunk(number, group, sizes[number], []) for number, group in enumerate(groups)]
    for phrase, number in last_chunk.items():
        chunks[number].last_uses.append(phrase)
    return chunks


def _order(pairs: Sequence[Row]) -> list[int]:
    ids: dict[str, int] = {}
    first, second = (
        np.array([ids.setdefault(pair[side], len(ids)) for pair in pairs], np.int32)
        for side in ("phrase_a", "phrase_b")
    )
    graph = coo_array((np.ones(len(pairs)), (first, second)), shape=(len(ids), len(ids))).tocsr()
    count, components = connected_components(graph, directed=False)
    shuffled = np.random.default_rng(0).permutation(count)[components]
    # Within a large component, this order keeps few phrases waiting for their other pairs.
    places = np.argsort(reverse_cuthill_mckee(graph))
    order: list[int] = np.lexsort(
        (np.maximum(places[first], places[second]), shuffled[first])
    ).tolist()
    return order

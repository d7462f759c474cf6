"""The ids that two sides share, in an order that owes nothing to either side's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Ids
from wordstab.compute.comparing.check.copies import (
    COPY_DISTANCE,
    Copies,
    Places,
    find_copies,
    joined,
)
from wordstab.workflows.check.criteria import Criteria
from wordstab.workflows.check.sides import Side

Lots = NDArray[np.uint64]


@dataclass(frozen=True)
class Half:
    """One side of a pairing."""

    side: Side
    lots: Lots  # for each row, a hash of its id, which breaks ties and picks among copies
    rows: Ids  # of the shared ids, in the order of their lots
    places: Ids  # for each row, its place among those, or -1
    copies: list[Copies]  # in each run: for A among `rows`, and for B among all its rows

    @property
    def unshared(self) -> Ids:
        return np.flatnonzero(self.places < 0).astype(np.int32)


@dataclass(frozen=True)
class Pairing:
    a: Half
    b: Half
    firsts: Places  # for each shared id, the place of the one that stands for its copies in A

    @property
    def distinct(self) -> Places:
        return np.flatnonzero(self.firsts == np.arange(len(self.firsts)))

    def word(self, place: int) -> str:
        return self.a.side.words[int(self.a.rows[place])]


def pair(a: Side, b: Side, criteria: Criteria) -> Pairing:
    lots_a, lots_b = _lots(a.words), _lots(b.words)
    in_b = dict(zip(b.words, range(len(b.words)), strict=True))
    partners = np.fromiter((in_b.get(word, -1) for word in a.words), np.int32, len(a.words))
    rows_a = np.argsort(lots_a).astype(np.int32)
    rows_a = rows_a[partners[rows_a] >= 0]
    distance = COPY_DISTANCE if criteria.copy_distance is None else criteria.copy_distance

    def half(side: Side, lots: Lots, rows: Ids, searched: Ids) -> Half:
        places = np.full(len(side.words), -1, np.int32)
        places[rows] = np.arange(len(rows))
        runs = side.runs() if len(searched) else ()
        copies = [find_copies(each, searched, criteria.metric, distance) for each in runs]
        return Half(side, lots, rows, places, copies)

    half_a = half(a, lots_a, rows_a, rows_a)
    half_b = half(b, lots_b, partners[rows_a], np.argsort(lots_b).astype(np.int32))
    firsts = [each.firsts for each in half_a.copies] or [np.empty(0, np.intp)]
    return Pairing(half_a, half_b, reduce(joined, firsts))


def _lots(words: Sequence[str]) -> Lots:
    digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in words)
    return np.frombuffer(digests, ">u8").astype(np.uint64)

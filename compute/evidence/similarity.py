"""The similarity of two words across runs."""

from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Space, row_norms
from wordstab.compute.evidence.intervals import Interval, interval, rank_interval
from wordstab.compute.search.exact import COSINE_DECIMALS
from wordstab.compute.training.crowding import mean_cosine
from wordstab.db import Database, DatabasePath
from wordstab.db.ensembles import require_finished
from wordstab.db.lookup import require_word
from wordstab.errors import InputError
from wordstab.reports import Report


@dataclass(frozen=True)
class Similarity(Report):
    ensemble: str
    vary: str | None
    word: str
    other: str
    cosine: Interval
    random_cosine: Interval  # the mean over all pairs of words, to read `cosine` against
    rank: Interval  # of `other` among the neighbours of `word`
    reverse_rank: Interval  # of `word` among the neighbours of `other`


def similarity(ensemble: str, word: str, other: str, *, db: DatabasePath = None) -> Similarity:
    """Two words' cosine and their ranks among each other's neighbours, with intervals."""
    with Database(db).read() as session:
        stored = require_finished(session, ensemble)
        word, other = (require_word(session, stored, each) for each in (word, other))
    if word == other:
        raise InputError(f"{word!r} is given twice; name two words.")
    cosines, random_cosines, ranks, reverse_ranks = [], [], [], []
    for space in stored.spaces():
        cosine, rank = cosine_and_rank(space, word, other)
        cosines.append(cosine)
        random_cosines.append(mean_cosine(space))
        ranks.append(rank)
        reverse_ranks.append(cosine_and_rank(space, other, word)[1])
    last = max(run.words for run in stored.runs) - 1
    return Similarity(
        ensemble,
        stored.vary,
        word,
        other,
        interval(cosines, -1, 1),
        interval(random_cosines, -1, 1),
        rank_interval(ranks, last),
        rank_interval(reverse_ranks, last),
    )


def cosine_and_rank(space: Space, word: str, neighbor: str) -> tuple[float, int]:
    """The rank is the one that the neighbour search would give, however deep."""
    vectors, row = space.vectors, space.words.index(word)
    norms = row_norms(vectors)
    products = np.einsum("ij,j->i", vectors, vectors[row] / norms[row], dtype=np.float64)
    cosines = (products / norms).round(COSINE_DECIMALS)
    cosine = cosines[space.words.index(neighbor)]
    cosines[row] = -np.inf
    tied = np.flatnonzero(cosines == cosine).tolist()
    tied_ahead = sum(space.words[each] < neighbor for each in tied)
    return float(cosine), 1 + int((cosines > cosine).sum()) + tied_ahead

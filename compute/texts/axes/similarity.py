"""The similarity of two words across runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Space, row_norms
from wordstab.compute.comparing.alignment import mean_cosine
from wordstab.compute.texts.axes import sections
from wordstab.compute.texts.axes.caveats import Caveat
from wordstab.compute.texts.axes.claim import Claim, Sets, ask
from wordstab.compute.texts.axes.estimates import Interval, interval, rank_interval
from wordstab.compute.texts.axes.series import Series
from wordstab.compute.training.search.exact import COSINE_DECIMALS
from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.ensembles import require_finished
from wordstab.db.lookup import require_word
from wordstab.db.records import Ensemble
from wordstab.errors import InputError, NotFoundError
from wordstab.options.arguments import Names
from wordstab.showing.reports import Report

_CONTEXT = ("random_cosine", "rank", "reverse_rank")


@dataclass(frozen=True)
class Similarity(Report):
    """The intervals are those of the first ensemble, and `rows` has a row for each ensemble."""

    describe = sections.describe_similarity

    ensemble: str
    vary: str | None
    word: str
    other: str
    cosine: Interval
    random_cosine: Interval  # the mean over all pairs of words, to read `cosine` against
    rank: Interval  # of `other` among the neighbours of `word`
    reverse_rank: Interval  # of `word` among the neighbours of `other`
    name: str | None  # None if the database could not be written
    rows: list[Row]  # of similarities
    caveats: list[Row]


def similarity(
    ensemble: str,
    word: str,
    other: str,
    *,
    against: Names | None = None,
    match_sizes: bool = True,
    name: str | None = None,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> Similarity:
    """Show two words' cosine and ranks, with intervals.

    Args:
        ensemble: The name of an ensemble.
        word: A word.
        other: Another word.
        against: Other ensembles. Each gets its difference from the first, on the words that all
            have.
        match_sizes: For a difference, first train a bootstrap ensemble of a larger corpus again at
            the smallest corpus's size.
        name: A name to store the result under. By default, one is made from what was asked.

    Example:
        >>> cosine = wordstab.similarity("late", "war", "enemy").cosine
        >>> cosine.low <= cosine.mean <= cosine.high
        True
    """
    answer = ask(PairOfWords.of(locals()), db)
    cosines, randoms, ranks, reverse_ranks = map(answer.figures, ("cosine", *_CONTEXT))
    return Similarity(
        ensemble,
        answer.first.vary,
        answer.words("word")[0],
        answer.words("other")[0],
        cosine=interval(cosines[0]["run_values"], -1, 1),
        random_cosine=interval(randoms[0]["run_values"], -1, 1),
        rank=_ranked(answer.first, ranks[0]["run_values"]),
        reverse_rank=_ranked(answer.first, reverse_ranks[0]["run_values"]),
        name=answer.name,
        rows=[
            answer.shown(cosine, "cosine", **{each["measure"]: each["value"] for each in context})
            for cosine, *context in zip(cosines, randoms, ranks, reverse_ranks, strict=True)
        ],
        caveats=answer.caveats,
    )


@dataclass(frozen=True, kw_only=True)
class PairOfWords(Claim):
    kind, version = "similarity", 1
    roles = {"word": "the first word", "other": "the second word"}  # noqa: RUF012

    word: str
    other: str

    def describe(self) -> str:
        return f"The cosine of {self.word} and {self.other} was measured {self.scope}"

    def settled(self, session: Session) -> Self:
        word, other = self.word, self.other
        for name in self.ensembles:
            stored = require_finished(session, name)
            word, other = (require_word(session, stored, each) for each in (word, other))
        if word == other:
            raise InputError(f"{word!r} is given twice; name two words.")
        return replace(self, word=word, other=other)

    def known_words(self, series: Series) -> tuple[Sets, Sets]:
        for word in (self.word, self.other) if series.is_compared else ():
            if word not in series.words:
                raise NotFoundError(
                    f"{word!r} is not in every run of {series.described}; choose a commoner word."
                )
        return self.typed(), dict.fromkeys(self.roles, ())

    def measure(
        self, database: Database, series: Series, sets: Sets
    ) -> tuple[list[pa.Table], list[Caveat]]:
        # Both words' cosines with all others show how far the bootstrap overstates the error.
        scores = series.scores([self.other], [((), [self.word]), ((), [self.other])])
        figures = series.figures("cosine", scores, lambda it: it[:, :, 0].clip(-1, 1), limit=1)
        for place, ensemble in enumerate(series.ensembles):
            randoms, *ranks = zip(*map(self._context, ensemble.spaces()), strict=True)
            intervals = [interval(randoms), *(_ranked(ensemble, each) for each in ranks)]
            figures += [
                series.rows(place, measure, value=[it.mean], run_values=[it.values])
                for measure, it in zip(_CONTEXT, intervals, strict=True)
            ]
        return figures, []

    def _context(self, space: Space) -> tuple[float, int, int]:
        pairs = (self.word, self.other), (self.other, self.word)
        rank, reverse_rank = (rank_among_neighbors(space, *pair) for pair in pairs)
        return mean_cosine(space), rank, reverse_rank


def _ranked(ensemble: Ensemble, ranks: Sequence[float]) -> Interval:
    return rank_interval(list(map(int, ranks)), max(run.words for run in ensemble.runs) - 1)


def rank_among_neighbors(space: Space, word: str, neighbor: str) -> int:
    """The one that the neighbour search would give, however deep."""
    vectors, row = space.vectors, space.words.index(word)
    norms = row_norms(vectors)
    products = np.einsum("ij,j->i", vectors, vectors[row] / norms[row], dtype=np.float64)
    cosines = (products / norms).round(COSINE_DECIMALS)
    cosine = cosines[space.words.index(neighbor)]
    cosines[row] = -np.inf
    tied = np.flatnonzero(cosines == cosine).tolist()
    tied_ahead = sum(space.words[each] < neighbor for each in tied)
    return 1 + int((cosines > cosine).sum()) + tied_ahead

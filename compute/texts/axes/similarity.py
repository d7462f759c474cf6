"""The similarity of two words across runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Space, row_norms
from wordstab.compute.comparing.alignment import mean_cosine
from wordstab.compute.texts.asking import Texts, Values
from wordstab.compute.texts.axes import sections
from wordstab.compute.texts.axes.caveats import Caveat
from wordstab.compute.texts.axes.claim import Claim, Sets, Terms, ask
from wordstab.compute.texts.axes.estimates import Interval, interval, rank_interval
from wordstab.compute.texts.axes.in_texts import Placing
from wordstab.compute.texts.axes.series import Series
from wordstab.compute.training.search.exact import COSINE_DECIMALS
from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.ensembles import require_finished
from wordstab.db.lookup import require_word
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.options.annotations import Positive
from wordstab.options.arguments import MinCount, Names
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
    # These three are None with `by`.
    random_cosine: Interval | None  # the mean over all pairs of words, to read `cosine` against
    rank: Interval | None  # of `other` among the neighbours of `word`
    reverse_rank: Interval | None  # of `word` among the neighbours of `other`
    name: str | None  # None if the database could not be written
    rows: list[Row]  # of similarities
    caveats: list[Row]
    by: str | None = None  # with it, a row's `side` is a group or a period


def similarity(
    ensemble: str,
    word: str,
    other: str,
    *,
    against: Names | None = None,
    by: str | None = None,
    groups: Values | None = None,
    breaks: Values | None = None,
    step: str | float | None = None,
    within: Names | None = None,
    cluster: str | None = None,
    where: str | None = None,
    min_count: MinCount | None = None,
    name: str | None = None,
    replace: bool = False,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> Similarity:
    """Show two words' cosine and ranks, with intervals.

    With `by`, it shows how near the company of `word` lies to `other` in each group or period.

    Args:
        ensemble: The name of an ensemble, or with `by` that of a corpus.
        word: A word.
        other: Another word.
        against: Other ensembles. Each gets its difference from the first, on the words that all
            have.
        by: Compare the documents of a corpus by this metadata column, as `contrast` does.
        min_count: The uses needed on each side to test a difference of texts. By default, 20.
        name: A name to store the result under. By default, one is made from what was asked.

    Example:
        >>> cosine = wordstab.similarity("late", "war", "enemy").cosine
        >>> cosine.low <= cosine.mean <= cosine.high
        True
    """
    answer = ask(PairOfWords.of(locals()), db)
    cosines, first = answer.figures("cosine"), answer.first
    runs = {name: rows[0]["run_values"] for name in _CONTEXT if (rows := answer.figures(name))}
    return Similarity(
        ensemble,
        first.vary if first else None,
        answer.words("word")[0],
        answer.words("other")[0],
        cosine=answer.interval(cosines[0], 1),
        random_cosine=interval(runs["random_cosine"], -1, 1) if first else None,
        rank=_ranked(first, runs["rank"]) if first else None,
        reverse_rank=_ranked(first, runs["reverse_rank"]) if first else None,
        name=answer.name,
        rows=[
            answer.shown(cosine, "cosine") | answer.beside(cosine, _CONTEXT) for cosine in cosines
        ],
        caveats=answer.caveats,
        by=by,
    )


@dataclass(frozen=True, kw_only=True)
class PairOfWords(Claim):
    kind, version = "similarity", 3
    poles = ("other",)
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
        return Claim.settled(replace(self, word=word, other=other), session)

    def require_suitable(self, sets: Sets, missing: Sets) -> None:
        if sets["word"] == sets["other"]:
            raise InputError(f"{self.word!r} is given twice; name two words.")

    def placing(self, texts: Texts, terms: Terms) -> Placing:
        return Placing(positive=terms["other"], figure="cosine", sets={1: terms["word"]})

    def measure(
        self, database: Database, series: Series, sets: Sets
    ) -> tuple[list[pa.Table], list[Caveat]]:
        scores = series.scores([self.word], ((), [self.other]))
        figures = series.figures("cosine", scores, lambda it: it.clip(-1, 1), limit=1)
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

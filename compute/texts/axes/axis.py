"""Words on an axis between two sets of words, such as from men to women."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Doubles
from wordstab.compute.texts.asking import Texts, Values
from wordstab.compute.texts.axes import sections
from wordstab.compute.texts.axes.caveats import Caveat
from wordstab.compute.texts.axes.claim import Claim, Sets, Terms, ask
from wordstab.compute.texts.axes.estimates import estimate
from wordstab.compute.texts.axes.in_texts import Placing
from wordstab.compute.texts.axes.poles import Omissions, correlations
from wordstab.compute.texts.axes.series import Series, noise_of, tested
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.analysis import table
from wordstab.db.inputs import Aspect, Input
from wordstab.errors import InputError
from wordstab.options.annotations import Count, Positive
from wordstab.options.arguments import MinCount, Names
from wordstab.showing.messages import named
from wordstab.showing.reports import Report
from wordstab.showing.significance import is_significant
from wordstab.values.word_lists import Words, as_typed

MAX_WORDS = 50_000
# Correlations go by the listed words if there are this many, and else by the commonest.
_FEWEST_JUDGED, _COMMONEST = 10, 2000
_DRIVEN_BELOW = 0.8
_MOST_PAIRED, _MOST_AVERAGED = 30, 200  # listed words; the second in a question about texts
_OF_A_PAIR = (
    "ensemble", "word", "other", "difference", "difference_low", "difference_high", "p_value",
    "q_value",
)  # fmt: skip
_WITH_FUNCTION_WORDS = Caveat(
    "function words kept",
    "Without a corpus, function words cannot be told from content words, so all were scored.",
)


@dataclass(frozen=True)
class Axis(Report):
    """A positive score lies nearer to the positive words."""

    describe = sections.describe_axis

    name: str | None  # None if the database could not be written
    ensemble: str
    negative: list[str]
    positive: list[str]
    missing: list[str]
    tested: int  # differences, of which `rows` may have only some
    differing: int
    rows: list[Row]  # of axis_scores
    ensembles: list[Row]  # of axes
    poles: list[Row]  # of axis_poles
    pairs: list[Row]  # of axis_pairs
    caveats: list[Row]
    by: str | None = None  # with it, a row's `side` is a group or a period


def axis(
    ensemble: str,
    negative: Words,
    positive: Words,
    *,
    words: Words | None = None,
    against: Names | None = None,
    top: Count = 15,
    all_words: bool = False,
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
) -> Axis:
    """Place words on an axis, such as from men to women.

    A word's score is its mean cosine to the positive words, less that to the negative ones.

    Args:
        ensemble: The name of an ensemble, or with `by` that of a corpus.
        negative: The words of one pole.
        positive: The words of the other pole.
        words: The words to place on the axis. By default, all content words are stored.
        against: Other ensembles. Each gets its difference from the first, on the words that all
            have.
        top: Without `words`, how many to give from each end. With `against`, they are those that
            moved furthest each way.
        all_words: Without `words`, take function words too.
        by: Compare the documents of a corpus by this metadata column, as `contrast` does.
        min_count: The uses needed on each side to test a difference of texts. By default, 20.
        name: A name to store the result under. By default, one is made from what was asked.

    Example:
        >>> placed = wordstab.axis("late", "peace,friendship", "war,enemy", words="army,treaty")
        >>> sorted(placed.to_pandas().word)
        ['army', 'treaty']
    """
    answer = ask(WordsOnAxis.of(locals()), db)
    scores = answer.figures("score")
    tested = [row["q_value"] for row in scores if row.get("q_value") is not None]
    if words is None:
        scores = sections.most_telling(scores, top)
    held = {row["place"]: row["value"] for row in answer.figures("consistency")}
    return Axis(
        name=answer.name,
        ensemble=ensemble,
        negative=answer.words("negative"),
        positive=answer.words("positive"),
        missing=answer.missing,
        tested=len(tested),
        differing=sum(map(is_significant, tested)),
        rows=[
            answer.shown(
                row, "score", min_score="lowest", max_score="highest", flipped_by="flipped_by"
            )
            for row in sections.along_the_axis(scores, "value")
        ],
        ensembles=[
            answer.shown(mean, "mean_score") | {"consistency": held.get(mean["place"])}
            for mean in answer.figures("mean")
        ],
        pairs=[{key: row[key] for key in _OF_A_PAIR} for row in answer.figures("pair")],
        poles=[
            {"ensemble": row["ensemble"], "word": row["word"]}
            | {"pole": "positive" if row["word"] in answer.words("positive") else "negative"}
            | {"correlation_without": row["value"], "mean_shift": shift["value"]}
            for row, shift in zip(*map(answer.figures, ("without", "shift")), strict=True)
        ],
        caveats=answer.caveats,
        by=by,
    )


@dataclass(frozen=True, kw_only=True)
class WordsOnAxis(Claim):
    kind, version = "axis", 3
    poles = ("negative", "positive")
    roles = {  # noqa: RUF012
        "negative": "the negative pole",
        "positive": "the positive pole",
        "words": "--words",
    }

    negative: Sequence[str]
    positive: Sequence[str]
    words: Sequence[str] | None
    all_words: bool

    @property
    def _is_of_content_words(self) -> bool:
        return self.words is None and not self.all_words

    def checked(self) -> Self:
        asked = replace(self, negative=as_typed(self.negative), positive=as_typed(self.positive))
        if self.words is not None:
            asked = replace(asked, words=as_typed(self.words), all_words=False)
        return Claim.checked(asked)

    def inputs(self) -> list[Input]:
        aspects: tuple[Aspect, ...] = (
            ("pos", "stopwords") if self._is_of_content_words and not self.by else ()
        )
        kinds = [Input("ensemble", name, aspect) for name in self.ensembles for aspect in aspects]
        return [*super().inputs(), *kinds]

    def describe(self) -> str:
        which = "each content word" if self._is_of_content_words else "each word"
        which = f"{len(self.words):,} listed words" if self.words else which
        poles = " to ".join(
            f"{words[0]} (and {len(words) - 1} more)" if len(words) > 1 else words[0]
            for words in (self.negative, self.positive)
        )
        return f"The place of {which} on the axis from {poles} was measured {self.scope}"

    def require_suitable(self, sets: Sets, missing: Sets) -> None:
        self.require_apart({pole: sets[pole] for pole in ("negative", "positive")})
        if len(sets.get("words", ())) > MAX_WORDS:
            raise InputError(f"Give up to {MAX_WORDS:,} --words, or leave them out for all.")

    def placing(self, texts: Texts, terms: Terms) -> Placing:
        poles = {pole: terms[pole] for pole in ("negative", "positive")}
        listed, of_poles = terms.get("words", []), {it.name for it in chain(*poles.values())}
        each = listed or [
            term
            for term in texts.words_with(2 * self.least_uses)
            if term.name not in of_poles
            and (self.all_words or texts.content_shares[term.slots[0][0]])
        ]
        averaged = {1: listed} if 0 < len(listed) <= _MOST_AVERAGED else {}
        return Placing(**poles, each=each, figure="mean", sets=averaged)

    def measure(
        self, database: Database, series: Series, sets: Sets
    ) -> tuple[list[pa.Table], list[Caveat]]:
        poles = sets["negative"], sets["positive"]
        of_poles = {*poles[0], *poles[1]}
        others = [word for word in series.words if word not in of_poles]
        words = sets.get("words") or self._unlisted(database, series, others)
        checked = list(sets.get("words", ()))
        if len(checked) < _FEWEST_JUDGED:
            checked = list(dict.fromkeys([*checked, *others[:_COMMONEST]]))
        count = len(words)
        scores = series.scores([*words, *checked], poles)
        each_word = series.figures("score", scores, lambda it: it[:, :count], 2, words)
        figures = series.figures("mean", scores, lambda it: it[:, :count].mean(axis=1)[:, None], 2)
        omissions = [Omissions.of(each, checked, *poles) for each in series.ensembles]
        for place, (rows, omitted) in enumerate(zip(each_word, omissions, strict=True)):
            flips = omitted.flips(rows) if self.words else [None] * count
            rows = rows.append_column("flipped_by", pa.array(flips, pa.string()))
            consistency = _consistency(scores[place].own[:, count:])
            figures += [
                rows.append_column("end_rank", _end_ranks(rows)),
                series.rows(place, "consistency", value=np.array([consistency])),
                series.rows(place, "without", word=omitted.words, value=omitted.correlations),
                series.rows(place, "shift", word=omitted.words, value=omitted.mean_shifts),
            ]
            if self.words and 1 < count <= _MOST_PAIRED:
                figures.append(_pairs(series, place, words, scores[place].own))
        found = list(_caveats(sets, omissions))
        if self._is_of_content_words and not any(each.corpus for each in series.ensembles):
            found.append(_WITH_FUNCTION_WORDS)
        return figures, found

    def _unlisted(self, database: Database, series: Series, words: list[str]) -> list[str]:
        corpus_ids = [each.corpus_id for each in series.ensembles if each.corpus]
        if words and corpus_ids and not self.all_words:
            candidates = table(word=words, place=np.arange(len(words)))
            with database.read() as session:
                kept = session.table(
                    "claims/unlisted_words", candidates=candidates, corpus_ids=corpus_ids
                )
            words = kept["word"].to_pylist()
        if not words:
            word = "word" if self.all_words else "content word"
            raise InputError(
                f"Besides the poles, no {word} is in every run of {series.described}; give --words."
            )
        return words


def _pairs(series: Series, place: int, words: Sequence[str], scores: Doubles) -> pa.Table:
    """Run by run, since two words' scores rise and fall together."""
    first, second = np.triu_indices(len(words), 1)
    gaps = estimate(scores[:, second] - scores[:, first], noise_of(series.ensembles[place]))
    word, other = (pa.array(words).take(each) for each in (first, second))
    return series.rows(place, "pair", word=word, other=other, **tested(gaps, 4))


def _consistency(scores: Doubles) -> float:
    """The mean correlation between two runs' scores."""
    runs = len(scores)
    if runs < 2:
        return np.nan
    return float(correlations(scores.T, scores.T)[np.triu_indices(runs, 1)].mean())


def _end_ranks(rows: pa.Table) -> pa.Array:
    """A word that keeps its side in every run is ranked by the run that is least in its favour."""
    ranks = np.zeros(len(rows), np.int32)
    for margins in (rows["lowest"].to_numpy(), -rows["highest"].to_numpy()):
        order = np.argsort(-margins, kind="stable")[: np.count_nonzero(margins > 0)]
        ranks[order] = np.arange(1, len(order) + 1)
    return pa.array(ranks, mask=ranks == 0)


def _caveats(sets: Sets, omissions: Sequence[Omissions]) -> Iterator[Caveat]:
    poles = sets["negative"], sets["positive"]
    if alone := [pole[0] for pole in poles if len(pole) == 1]:
        yield Caveat(
            "a pole of one word",
            f"A pole is a single word ({named(alone)}), so the axis also measures all else that "
            "the word is used for.",
        )
    without = [pair for it in omissions for pair in zip(it.correlations, it.words, strict=True)]
    if driving := sorted(pair for pair in without if pair[0] < _DRIVEN_BELOW):
        correlation, word = driving[0]
        yield Caveat(
            "driven by one word",
            f"Without the pole word {word!r}, the scores correlate only {correlation:.2f} with "
            "these. Add words to its pole.",
        )
    if both := [word for pole in poles for word in pole if word in sets.get("words", ())]:
        yield Caveat(
            "pole words scored",
            f"The score of a word that is also in a pole includes its cosine with itself: "
            f"{named(both)}.",
        )

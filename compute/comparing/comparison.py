"""Comparing two ensembles: search again on the shared words, test, and store the result."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Annotated, Literal, Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts, Ids, Vectors
from wordstab.compute.comparing import comparison_section, scoring, significance
from wordstab.compute.comparing.alignment import common_words, restricted
from wordstab.compute.comparing.overlaps import Tally
from wordstab.compute.texts.asking import Designed
from wordstab.compute.texts.contrast import Contrast
from wordstab.compute.texts.design import UntestableError
from wordstab.compute.training.search.crowds import as_searched
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Tables, from_rows, table
from wordstab.db.ensembles import require_finished, training_caveats
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.options.annotations import Count, Positive, Range
from wordstab.options.arguments import Names
from wordstab.options.depths import Depths, Ks, headline_k
from wordstab.showing.messages import log, named
from wordstab.showing.progress import with_progress
from wordstab.showing.reports import Report
from wordstab.values.word_lists import Words, look_up

Noise = Literal["documents", "runs", "none"]

_TESTED_RUNS = 10  # of each side; the test aligns every pair, and more would add little


@dataclass(frozen=True)
class Comparison(Report):
    """A row of `comparison_summary`, and the rows of `comparisons`, most changed first."""

    describe = comparison_section.describe

    ensemble_a: str
    ensemble_b: str
    k: int
    noise: Noise
    splits: int | None
    min_count: int | None
    words_a: int
    words_b: int
    words: int
    tested_words: int
    changed_words: int | None
    median_z: float | None
    mean_overlap: float
    floor: float | None
    stability_a: float | None
    stability_b: float | None
    design: str | None
    warnings: list[str]
    rows: list[Row]
    caveats: list[str]
    # For each tested word of `words`: q over those alone, and the fall in agreement that a test
    # against runs would find four times in five.
    listed: list[Row] = field(default_factory=list)


def compare(
    a: str,
    b: str,
    *,
    k: Ks = None,
    min_count: Annotated[int, Range(1, 10**9)] = 20,
    within: Names | None = None,
    cluster: str | None = None,
    words: Words | None = None,
    top: Count | None = None,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> Comparison:
    """Find the words that differ between two ensembles.

    Each word is tested against noise. Ensembles trained on two corpora get the test of `contrast`,
    which shuffles their documents. Others are tested against their own runs.

    Args:
        a: The first ensemble, such as that of the earlier period. The command also takes a file of
            vectors for either side, and stores it as an ensemble of one run.
        b: The second ensemble.
        k: How many neighbours to compare, once or at several numbers. By default, 10 and 25.
        min_count: Test only the words that each of two corpora has this often.
        within: For two corpora, the columns to hold fixed, as in `contrast`.
        cluster: For two corpora, the column of what was really sampled, as in `contrast`.
        words: List these words alone. All words are still tested and stored.
        top: Keep only so many words. By default, all in the data and 20 in the table for people.

    Example:
        >>> changes = wordstab.compare("speeches", "narrow", k=10, top=20).to_pandas()
    """
    asked = WordByWord.of(locals())
    with results.current(Database(db), asked) as (session, _):
        summaries = session.select("comparison_summary", "k", ensemble_a=a, ensemble_b=b)
        by_k = {each["k"]: each for each in summaries}
        summary = by_k[headline_k(by_k)]
        rows = session.rows("compare/words", a=a, b=b, k=summary["k"])
        summary["caveats"] = training_caveats(session, a, b)
        language = require_finished(session, a).language
    for warning in summary["warnings"]:
        log.info("%s", warning)
    if words is None:
        return Comparison(**summary, rows=rows[:top])
    found, missing = look_up(words, {row["word"] for row in rows}, language)
    if missing:
        log.warning("Not in every run of both ensembles: %s.", named(missing))
    rows = [row for row in rows if row["word"] in found]
    return Comparison(**summary, rows=rows[:top], listed=_listed(rows))


def _listed(rows: list[Row]) -> list[Row]:
    if not (tested := [row for row in rows if row["p_value"] is not None]):
        return []
    p, z, expected, agreement = (
        np.array([row[name] for row in tested], float)
        for name in ("p_value", "z", "expected_agreement", "agreement")
    )
    found = table(
        word=[row["word"] for row in tested],
        listed_q_value=significance.q_values(p),
        detectable_fall=significance.detectable_falls(expected - agreement, z),
    )
    return list(found.to_pylist())


@dataclass(frozen=True)
class WordByWord(Designed):
    kind, version, named_by = "compare", 4, ("a", "b")

    a: str
    b: str
    k: tuple[int, ...]
    min_count: int | None  # None unless documents are the noise
    noise: Noise = "none"

    @property
    def names(self) -> list[str]:
        """A against B takes the place of B against A."""
        return sorted((self.a, self.b))

    @property
    def subject(self) -> str:
        return f"{self.a} {self.b}"

    def checked(self) -> Self:
        if self.a == self.b:
            raise InputError(f"{self.a!r} is on both sides; name two ensembles.")
        return replace(super().checked(), k=Depths.of(self.k).ks)

    def inputs(self) -> list[Input]:
        sides = (aspects_of("ensemble", name, "tokens") for name in (self.a, self.b))
        return [*chain.from_iterable(sides), *self.of_texts]

    def describe(self) -> str:
        test = {
            "documents": "tested, where there was enough text, by shuffling their documents",
            "runs": "tested against the differences between their own runs",
            "none": "not tested",
        }
        sides = f"The ensembles {self.a} and {self.b}"
        return f"{sides} were compared word by word, and {test[self.noise]}."

    def settled(self, session: Session) -> Self:
        sides = [require_finished(session, name) for name in (self.a, self.b)]
        texts = {side.recipe.tokens_digest for side in sides if side.is_trained}
        if len(texts) == 2:
            # Not the runs: against them, nearly every word differs between halves of one corpus.
            corpora = [str(side.recipe.corpus) for side in sides]
            return replace(self, noise="documents").reading(session, corpora)
        if self.within or self.cluster:
            raise InputError(
                "--within and --cluster need ensembles that were trained on two corpora."
            )
        noise: Noise = "runs" if min(len(side.runs) for side in sides) >= 2 else "none"
        return replace(self, noise=noise, min_count=None)

    def compute(self, database: Database) -> Tables:
        with database.read() as session:
            sides = a, b = [require_finished(session, name) for name in (self.a, self.b)]
        words_a, words_b = (common_words(map(as_searched, side.runs)) for side in sides)
        words = sorted(set(words_a) & set(words_b))
        if len(words) < 3:
            raise InputError(
                f"{a.name!r} and {b.name!r} share too few words to compare ({len(words)}); "
                "see that they spell their words alike."
            )
        ks = Depths.of(self.k).fitted_to(len(words), "The shared vocabulary").ks
        (lists_a, vectors_a), (lists_b, vectors_b) = (_search(it, words, ks[-1]) for it in sides)
        frequencies = _frequencies(database, sides, words)
        runs = vectors_a, vectors_b, scoring.anchor_words(frequencies)
        design: Row = {"warnings": []}
        if self.noise == "runs":
            scores = scoring.judge_by_runs(*runs)
        elif self.noise == "documents":
            agreement = np.tanh(significance.fisher(scoring.agreements_between(*runs)).mean(axis=0))
            scores, design = self._contrasted(database, sides, words)
            scores["agreement"] = agreement
        else:
            scores = {"agreement": scoring.agreements_between(*runs).mean(axis=0)}
        if "change" not in scores:
            scores["change"] = scoring.change(scores["agreement"], frequencies)
        summary = design | {
            "ensemble_id": a.ensemble_id,
            "other_ensemble_id": b.ensemble_id,
            "noise": self.noise,
            "min_count": self.min_count,
            "words_a": len(words_a),
            "words_b": len(words_b),
        }
        tallies = [(Tally(lists_a, k, len(words)), Tally(lists_b, k, len(words))) for k in ks]
        return {
            "comparisons": from_rows([summary]),
            "comparison_tests": table(word=words, **scores),
            "comparison_overlaps": pa.concat_tables(
                _shares(words, *pair, self.noise) for pair in tallies
            ),
            "comparison_neighbors": pa.concat_tables(
                _changes(pa.array(words), *pair) for pair in tallies
            ),
        }

    def _contrasted(
        self, database: Database, sides: Sequence[Ensemble], words: list[str]
    ) -> tuple[Row, Row]:
        """The words' figures in a contrast of the two corpora, and its design."""
        assert self.min_count
        a, b = (str(side.recipe.corpus) for side in sides)
        shared = {name: getattr(self, name) for name in ("within", "cluster", "jobs", "scheduler")}
        contrast = Contrast(name=None, corpus=a, other=b, min_count=self.min_count, **shared)
        try:
            outcome = contrast.outcome(database, is_described=False)
        except UntestableError as error:  # the neighbours can still be compared
            return {}, {"warnings": [f"No word is tested. {error}"]}
        texts, findings = outcome.texts, list(outcome.findings)
        tests = {each.term.name: (each.z[0], p, q) for each, p, q in outcome.tests}
        if rare := texts.listed([word for word in words if word not in tests])[0]:
            with suppress(UntestableError):  # they get a size, and no test
                findings += texts.examined(outcome.measure, rare, min_count=1, is_described=False)
        sizes = {it.term.name: (it.size.value, it.size.low, it.size.high) for it in findings}
        none = (np.nan,) * 3
        figures = np.array([(*sizes.get(word, none), *tests.get(word, none)) for word in words])
        names = "change", "change_low", "change_high", "z", "p_value", "q_value"
        return dict(zip(names, figures.T, strict=True)), {
            "design": texts.design.sentence(f"{a} and {b}", "each word's contexts"),
            "warnings": [*texts.design.choices, *texts.design.warnings, *outcome.warnings],
        }


def _search(side: Ensemble, words: Sequence[str], depth: int) -> tuple[list[Ids], list[Vectors]]:
    lists: list[Ids] = []
    vectors: list[Vectors] = []
    for run in with_progress("Finding neighbours", side.runs, unit="run"):
        space = restricted(run.space(), words)
        lists.append(nearest_neighbors(space, depth).rows)
        if len(vectors) < _TESTED_RUNS:
            vectors.append(space.vectors)
    return lists, vectors


def _frequencies(database: Database, sides: Sequence[Ensemble], words: Sequence[str]) -> Counts:
    """2 by words; zeros for a side that has no corpus."""
    vocabulary = table(word=words, position=np.arange(len(words)))
    with database.read() as session:
        tables = [
            session.table("compare/frequencies", vocabulary=vocabulary, corpus_id=side.corpus_id)
            for side in sides
        ]
    return np.array([each["frequency"].to_numpy() for each in tables])


def _shares(words: Sequence[str], a: Tally, b: Tally, noise: Noise) -> pa.Table:
    stabilities = {"stability_a": a.stability(), "stability_b": b.stability()}
    floor = np.array([*stabilities.values()]).mean(axis=0) if noise == "runs" else None
    return table(word=words, k=a.k, overlap=a.overlap(b), floor=floor, **stabilities)


def _changes(words: pa.Array, a: Tally, b: Tally) -> pa.Table:
    changes = asdict(a.changes(b))
    word, neighbor = (words.take(changes.pop(name)) for name in ("words", "neighbors"))
    return table(word=word, neighbor=neighbor, k=a.k, **changes)

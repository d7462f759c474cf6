"""Comparing two ensembles: search again on the shared words, test, and store the result."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Literal, Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts, Doubles, Ids, Vectors
from wordstab.compute.comparing import scoring, significance
from wordstab.compute.comparing.alignment import common_words, restricted
from wordstab.compute.comparing.control import control_splits
from wordstab.compute.comparing.overlaps import Tally
from wordstab.compute.comparing.scoring import Split
from wordstab.compute.training.search.crowds import as_searched
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Analysis, Tables, means, table
from wordstab.db.ensembles import require_finished
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.options.annotations import check_range
from wordstab.options.arguments import check_top
from wordstab.options.depths import DEFAULT_KS, Depths, Ks, headline_k
from wordstab.showing.messages import named
from wordstab.showing.progress import with_progress
from wordstab.showing.reports import Report
from wordstab.system.processes import check_jobs
from wordstab.values.word_lists import Words, look_up

log = logging.getLogger(__name__)

Noise = Literal["splits", "runs", "none"]

MAX_SPLITS = 1000
_TESTED_RUNS = 10  # of each side; the test aligns every pair, and more would add little


@dataclass(frozen=True)
class Comparison(Report):
    """A row of `comparison_summary`, and the rows of `comparisons`, most changed first."""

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
    rows: list[Row]
    # For each tested word of `words`: q over those alone, and the fall in agreement that the test
    # would find four times in five.
    listed: list[Row] = field(default_factory=list)


def compare(
    a: str,
    b: str,
    *,
    k: Ks = None,
    splits: int = 20,
    min_count: int = 20,
    words: Words | None = None,
    top: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> Comparison:
    """Compare two ensembles word by word, and test each word's change against noise.

    Ensembles trained on two corpora are tested against random splits of both together, which are
    trained here. Others are tested against their own runs.

    Args:
        a: The first ensemble, such as that of the earlier period.
        b: The second ensemble.
        k: How many neighbours to compare: one number or several. By default, 10 and 25.
        splits: How many random splits to train; 0 leaves the test out.
        min_count: Test only the words that each of two corpora has this often.
        words: Return the rows of these words alone. All words are still tested and stored.
        top: Return only so many words.

    Example:
        >>> changes = wordstab.compare("speeches", "narrow", k=10, top=20).to_pandas()
    """
    asked = WordByWord.of(locals())
    check_top(top)
    with results.current(Database(db), asked) as (session, _):
        summaries = session.select("comparison_summary", "k", ensemble_a=a, ensemble_b=b)
        by_k = {each["k"]: each for each in summaries}
        summary = by_k[headline_k(by_k)]
        rows = session.rows("compare/words", a=a, b=b, k=summary["k"])
        language = require_finished(session, a).language
    if words is None:
        return Comparison(**summary, rows=rows[:top])
    rows = _chosen(rows, words, language)
    return Comparison(**summary, rows=rows[:top], listed=_listed(rows, summary["noise"]))


def _listed(rows: list[Row], noise: Noise) -> list[Row]:
    if not (tested := [row for row in rows if row["p_value"] is not None]):
        return []
    columns = (np.array([row[it.name] for row in tested]) for it in fields(significance.Verdicts))
    q, detectable = significance.among_listed(significance.Verdicts(*columns), noise == "splits")
    found = table(
        word=[row["word"] for row in tested], listed_q_value=q, detectable_fall=detectable
    )
    return list(found.to_pylist())


def _chosen(rows: list[Row], words: Words, language: str | None) -> list[Row]:
    found, missing = look_up(words, {row["word"] for row in rows}, language)
    if missing:
        log.warning("Not in every run of both ensembles: %s.", named(missing))
    return [row for row in rows if row["word"] in found]


def _noise(sides: Sequence[Ensemble], splits: int | None) -> Noise:
    texts = {side.recipe.tokens_digest for side in sides if side.is_trained}
    if len(texts) == 2:
        # Not the runs: against them, nearly every word differs between halves of one corpus.
        return "splits" if splits else "none"
    return "runs" if min(len(side.runs) for side in sides) >= 2 else "none"


@dataclass(frozen=True)
class WordByWord(Analysis):
    kind, version, named_by = "compare", 2, ("a", "b")

    a: str
    b: str
    k: tuple[int, ...]
    splits: int | None  # these two are None unless splits are the noise
    min_count: int | None
    noise: Noise = "none"
    jobs: int | None = means()
    scheduler: str | None = means()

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
        if self.splits and not significance.MIN_SPLITS <= self.splits <= MAX_SPLITS:
            raise InputError(
                f"--splits is {self.splits}; give {significance.MIN_SPLITS} to {MAX_SPLITS:,}, "
                "or 0 for no test."
            )
        check_range("--min-count", self.min_count, 1, 10**9)
        check_jobs(self.jobs)
        return replace(self, k=Depths.of(self.k).ks)

    def inputs(self) -> list[Input]:
        return [
            each for name in (self.a, self.b) for each in aspects_of("ensemble", name, "tokens")
        ]

    def describe(self) -> str:
        test = {
            "splits": f"tested against {self.splits} random splits of their pooled corpora",
            "runs": "tested against the differences between their own runs",
            "none": "not tested",
        }
        sides = f"The ensembles {self.a} and {self.b}"
        return f"{sides} were compared word by word, and {test[self.noise]}."

    def settled(self, session: Session) -> Self:
        noise = _noise([require_finished(session, name) for name in (self.a, self.b)], self.splits)
        if noise == "splits":
            return replace(self, noise=noise)
        return replace(self, noise=noise, splits=None, min_count=None)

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
        _advise(sides)
        control, extra = [], {}
        if self.splits and self.min_count:
            depth = max(*DEFAULT_KS, *ks)
            control = control_splits(
                database, sides, words, frequencies, self.splits, depth, self.jobs, self.scheduler
            )
            verdicts = scoring.judge_by_splits(
                vectors_a, vectors_b, frequencies, control, self.min_count
            )
            counts = np.stack([split.counts for split in control], axis=1)
            sizes = [side.corpus.tokens for side in sides if side.corpus]
            extra = {"frequency_z": significance.frequency_z(frequencies, counts, sizes)}
        else:
            judge = scoring.judge_by_runs if self.noise == "runs" else scoring.leave_unjudged
            verdicts = judge(vectors_a, vectors_b, scoring.anchor_words(frequencies))
        tallies = [(Tally(lists_a, k, len(words)), Tally(lists_b, k, len(words))) for k in ks]
        return {
            "comparisons": table(
                ensemble_id=a.ensemble_id,
                other_ensemble_id=b.ensemble_id,
                noise=self.noise,
                splits=self.splits,
                min_count=self.min_count,
                words_a=len(words_a),
                words_b=len(words_b),
            ),
            "comparison_tests": table(
                word=words,
                change=scoring.change(verdicts.agreement, frequencies),
                **asdict(verdicts),
                **extra,
            ),
            "comparison_overlaps": pa.concat_tables(
                _shares(words, *pair, _floor(self.noise, control, *pair)) for pair in tallies
            ),
            "comparison_neighbors": pa.concat_tables(
                _changes(pa.array(words), *pair) for pair in tallies
            ),
        }


def _advise(sides: Sequence[Ensemble]) -> None:
    corpora = [side.corpus for side in sides if side.is_trained and side.corpus]
    if len({corpus.tokens_digest for corpus in corpora}) < 2:
        return
    command = shlex.join(["wordstab", "contrast", *(corpus.name for corpus in corpora)])
    log.info(
        "To ask which words the two texts use differently, `%s` is faster and finds more.", command
    )
    if any(side.settings.vary == "bootstrap" for side in sides):
        log.warning(
            "Bootstrap ensembles lower the power of this test, whose random splits allow for the "
            "choice of documents already; train with --vary seed."
        )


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


def _floor(noise: Noise, control: Sequence[Split], a: Tally, b: Tally) -> Doubles | None:
    if control:
        shared = np.ma.masked_invalid([split.shared[:, a.k - 1] for split in control])
        return np.asarray(shared.mean(axis=0, dtype=np.float64).filled(np.nan) / a.k)
    if noise == "runs":
        return np.asarray(np.mean(np.array([a.stability(), b.stability()]), axis=0))
    return None


def _shares(words: Sequence[str], a: Tally, b: Tally, floor: Doubles | None) -> pa.Table:
    stabilities = {"stability_a": a.stability(), "stability_b": b.stability()}
    return table(word=words, k=a.k, overlap=a.overlap(b), floor=floor, **stabilities)


def _changes(words: pa.Array, a: Tally, b: Tally) -> pa.Table:
    changes = asdict(a.changes(b))
    word, neighbor = (words.take(changes.pop(name)) for name in ("words", "neighbors"))
    return table(word=word, neighbor=neighbor, k=a.k, **changes)

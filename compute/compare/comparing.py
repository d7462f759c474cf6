"""Comparing two ensembles: search again on the shared words, test, and store the result."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts, Ids, Vectors
from wordstab.compute.compare import scoring, significance
from wordstab.compute.compare.alignment import Doubles, common_words, restricted
from wordstab.compute.compare.control import control_splits
from wordstab.compute.compare.overlaps import Tally
from wordstab.compute.compare.scoring import Split
from wordstab.compute.search.exact import nearest_neighbors
from wordstab.compute.workers.pool import job_count
from wordstab.db import Database, DatabasePath, Row, Session, analyses
from wordstab.db.stored_ensemble import StoredEnsemble
from wordstab.db.words import word_ids
from wordstab.depths import DEFAULT_KS, Depths, Ks, headline_k
from wordstab.errors import InputError
from wordstab.messages import named
from wordstab.progress import with_progress
from wordstab.reports import Report
from wordstab.word_lists import Words, look_up

log = logging.getLogger(__name__)

Noise = Literal["splits", "runs", "none"]

MAX_SPLITS = 1000
_KIND = "compare"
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

    Ensembles trained on two corpora are tested against `splits` random splits of both together,
    which are trained here; 0 leaves the test out. Others are tested against their own runs.
    All words are tested and stored; `words` and `top` choose those whose rows are returned.
    """
    _check_options(a, b, splits, min_count)
    if top is not None and top < 0:
        raise InputError(f"--top is {top}; give 0 or more.")
    job_count(jobs)
    depths, database = Depths.of(k), Database(db)
    subject = f"{a} {b}"
    with database.read() as session:
        sides = [StoredEnsemble.load(database, session, name) for name in (a, b)]
        noise = _noise(sides, splits)
        test: Row = {"noise": noise}
        if noise == "splits":
            test |= {"splits": splits, "min_count": min_count}
        settings = test | {"a": a, "b": b, "ks": depths.ks}
        is_current = analyses.is_current(session, _KIND, subject, settings)
    if not is_current:
        measured = _measure(sides, depths, test, jobs, scheduler)
        with database.write() as session:
            for side in sides:
                side.require_unchanged(session)
            if session.find("store.analyses", kind=_KIND, subject=f"{b} {a}"):
                log.info("This replaces the stored comparison of %r with %r.", b, a)
                session.delete("store.analyses", kind=_KIND, subject=f"{b} {a}")
            inputs = [("ensemble", a), ("ensemble", b)]
            _store(session, analyses.record(session, _KIND, subject, settings, inputs), measured)
    with database.read() as session:
        summaries = session.select("comparison_summary", "k", ensemble_a=a, ensemble_b=b)
        by_k = {each["k"]: each for each in summaries}
        summary = by_k[headline_k(by_k)]
        rows = session.rows("compare/words", a=a, b=b, k=summary["k"])
    return Comparison(**summary, rows=(rows if words is None else _chosen(rows, words))[:top])


def _chosen(rows: list[Row], words: Words) -> list[Row]:
    found, missing = look_up(words, {row["word"] for row in rows})
    if missing:
        log.warning("Not in every run of both ensembles: %s.", named(missing))
    return [row for row in rows if row["word"] in found]


def _check_options(a: str, b: str, splits: int, min_count: int) -> None:
    if a == b:
        raise InputError(f"{a!r} is on both sides; name two ensembles.")
    if splits and not significance.MIN_SPLITS <= splits <= MAX_SPLITS:
        raise InputError(
            f"--splits is {splits}; give {significance.MIN_SPLITS} to {MAX_SPLITS:,}, "
            "or 0 for no test."
        )
    if not 1 <= min_count <= 10**9:
        raise InputError(f"--min-count is {min_count}; give 1 to {10**9:,}.")


def _noise(sides: Sequence[StoredEnsemble], splits: int) -> Noise:
    texts = {side.corpus["tokens_digest"] for side in sides if side.corpus and side.is_trained}
    if len(texts) == 2:
        # Not the runs: against them, nearly every word differs between halves of one corpus.
        return "splits" if splits else "none"
    return "runs" if min(len(side.runs) for side in sides) >= 2 else "none"


@dataclass(frozen=True)
class _Measured:
    facts: Row
    words: Sequence[str]
    tests: dict[str, Doubles]
    tallies: list[tuple[Tally, Tally]]
    control: list[Split]


def _measure(
    sides: Sequence[StoredEnsemble],
    depths: Depths,
    test: Row,
    jobs: int | None,
    scheduler: str | None,
) -> _Measured:
    a, b = sides
    words_a, words_b = (common_words(side.spaces()) for side in sides)
    words = sorted(set(words_a) & set(words_b))
    if len(words) < 3:
        raise InputError(
            f"{a.name!r} and {b.name!r} share too few words to compare ({len(words)}); "
            "see that they spell their words alike."
        )
    depths = depths.fitted_to(len(words), "The shared vocabulary")
    (lists_a, vectors_a), (lists_b, vectors_b) = (
        _search(side, words, depths.ks[-1]) for side in sides
    )
    frequencies = _frequencies(sides, words)
    control, extra = [], {}
    if test["noise"] == "splits":
        depth = max(*DEFAULT_KS, *depths.ks)
        control = control_splits(sides, words, frequencies, test["splits"], depth, jobs, scheduler)
        verdicts = scoring.judge_by_splits(
            vectors_a, vectors_b, frequencies, control, test["min_count"]
        )
        counts = np.stack([split.counts for split in control], axis=1)
        sizes = [side.corpus["tokens"] for side in sides if side.corpus]
        extra = {"frequency_z": significance.frequency_z(frequencies, counts, sizes)}
    else:
        judge = scoring.judge_by_runs if test["noise"] == "runs" else scoring.leave_unjudged
        verdicts = judge(vectors_a, vectors_b, scoring.anchor_words(frequencies))
    facts = test | {
        "ensemble_id": a.row["ensemble_id"],
        "other_ensemble_id": b.row["ensemble_id"],
        "words_a": len(words_a),
        "words_b": len(words_b),
    }
    tallies = [(Tally(lists_a, k, len(words)), Tally(lists_b, k, len(words))) for k in depths.ks]
    return _Measured(facts, words, asdict(verdicts) | extra, tallies, control)


def _search(
    side: StoredEnsemble, words: Sequence[str], depth: int
) -> tuple[list[Ids], list[Vectors]]:
    lists: list[Ids] = []
    vectors: list[Vectors] = []
    for run in with_progress("Finding neighbours", side.runs, unit="run"):
        space = restricted(side.space(run), words)
        lists.append(nearest_neighbors(space, depth).rows)
        if len(vectors) < _TESTED_RUNS:
            vectors.append(space.vectors)
    return lists, vectors


def _frequencies(sides: Sequence[StoredEnsemble], words: Sequence[str]) -> Counts:
    """2 by words; zeros for a side that has no corpus."""
    vocabulary = pa.table({"word": pa.array(words, pa.string()), "position": np.arange(len(words))})
    with sides[0].database.read() as session:
        tables = [
            session.table("compare/frequencies", vocabulary=vocabulary, **side.row)
            for side in sides
        ]
    return np.array([table["frequency"].to_numpy() for table in tables])


def _floor(measured: _Measured, a: Tally, b: Tally) -> Doubles | None:
    if measured.control:
        shared = np.ma.masked_invalid([split.shared[:, a.k - 1] for split in measured.control])
        return np.asarray(shared.mean(axis=0, dtype=np.float64).filled(np.nan) / a.k)
    if measured.facts["noise"] == "runs":
        return np.asarray(np.mean(np.array([a.stability(), b.stability()]), axis=0))
    return None


def _store(session: Session, analysis_id: int, measured: _Measured) -> None:
    def append(table: str, columns: dict[str, Any], **constants: int) -> None:
        # from_pandas turns NaN into NULL.
        arrays = {
            name: pa.array(values, from_pandas=True)
            for name, values in columns.items()
            if values is not None
        }
        session.append(table, pa.table(arrays), analysis_id=analysis_id, **constants)

    ids = word_ids(session, measured.words)
    session.insert("store.comparisons", analysis_id=analysis_id, **measured.facts)
    append("store.comparison_tests", {"word_id": ids, **measured.tests})
    for a, b in measured.tallies:
        overlaps = {
            "word_id": ids,
            "overlap": a.overlap(b),
            "stability_a": a.stability(),
            "stability_b": b.stability(),
            "floor": _floor(measured, a, b),
        }
        append("store.comparison_overlaps", overlaps, k=a.k)
        changes = asdict(a.changes(b))
        pairs = {"word_id": ids[changes.pop("words")], "neighbor_id": ids[changes.pop("neighbors")]}
        append("store.comparison_neighbors", pairs | changes, k=a.k)

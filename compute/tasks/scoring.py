"""Scoring an ensemble on stored benchmarks, where that is not done yet."""

import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import pyarrow as pa
from threadpoolctl import threadpool_limits

from wordstab.compute.tasks.tasks import TASKS, Runs, Scores
from wordstab.compute.tasks.vocabulary import Vocabulary
from wordstab.compute.workers.torch_pool import require_extra, torch_workers
from wordstab.db import Database, Row, Session, analyses
from wordstab.errors import ChangedMeanwhileError, InputError
from wordstab.progress import with_progress

MAX_EPOCHS = 1000

_BILSTMS = ("frozen", "tuned")
_LOW_COVERAGE = 0.5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    ensemble: str
    benchmark: Row
    method: str
    epochs: int

    @property
    def name(self) -> str:
        return str(self.benchmark["benchmark"])

    @property
    def identity(self) -> tuple[str, str, Row]:
        subject = json.dumps([self.ensemble, self.name, self.method])
        return "evaluation", subject, {"epochs": self.epochs} if self.method in _BILSTMS else {}


def checked_taggers(taggers: Sequence[str], epochs: int) -> list[str]:
    if not 1 <= epochs <= MAX_EPOCHS:
        raise InputError(f"--epochs is {epochs}; give 1 to {MAX_EPOCHS:,}.")
    chosen = list(dict.fromkeys(tagger.lower() for tagger in taggers))
    for tagger in chosen:
        if tagger in _BILSTMS:
            require_extra("The BiLSTM tagger", "torch")
        elif tagger != "linear":
            raise InputError(f"--tagger is {tagger!r}; choose linear, frozen or tuned.")
    return chosen


def score_ensemble(
    database: Database,
    ensemble: str,
    benchmarks: list[str],
    taggers: list[str],
    epochs: int,
    workers: int,
) -> set[tuple[str, str]]:
    """Score what is missing, and return each benchmark with each of its methods."""
    methods = {"tagging": taggers, "classification": ["linear"]}
    with database.read() as session:
        jobs = [
            _Job(ensemble, benchmark, method, epochs)
            for benchmark in session.select("store.benchmarks", "benchmark", benchmark=benchmarks)
            for method in methods.get(benchmark["task"], ["cosine"])
        ]
        missing = [job for job in jobs if not analyses.is_current(session, *job.identity)]
    if taggers != ["linear"] and not any(job.method in _BILSTMS for job in jobs):
        raise InputError("--tagger needs a treebank; read one with `wordstab ingest benchmark`.")
    if missing:
        _compute(database, missing, workers)
    return {(job.name, job.method) for job in jobs}


def _compute(database: Database, jobs: list[_Job], workers: int) -> None:
    benchmarks = {job.name: job.benchmark for job in jobs}
    with database.read() as session:
        vocabulary = Vocabulary(database, session, jobs[0].ensemble)
        tasks = {
            name: TASKS[row["task"]](
                session.select("store.benchmark_items", "item", benchmark_id=row["benchmark_id"]),
                vocabulary,
            )
            for name, row in benchmarks.items()
        }
    vectors, poorly_covered = vocabulary.vectors(), {}
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        # No process starts until a BiLSTM is asked for.
        executor = stack.enter_context(torch_workers(min(workers, len(vectors)), 1))
        runs = Runs(vectors, vocabulary.word_ids, jobs[0].epochs, executor.map)
        for job in with_progress("Evaluating", jobs, "benchmark"):
            scores = tasks[job.name].score(runs, job.method)
            with database.write() as session:
                _store(session, job, vocabulary, scores)
            if min(scores.coverage, scores.token_coverage) < _LOW_COVERAGE:
                poorly_covered[job.name] = True
    if poorly_covered:
        log.warning(
            "%r has vectors for under half of %s, so those scores say little.",
            jobs[0].ensemble,
            ", ".join(poorly_covered),
        )


def _store(session: Session, job: _Job, vocabulary: Vocabulary, scores: Scores) -> None:
    vocabulary.ensemble.require_unchanged(session)
    if session.find("store.benchmarks", benchmark=job.name) != job.benchmark:
        raise ChangedMeanwhileError(job.name)
    inputs = [("ensemble", job.ensemble), ("benchmark", job.name)]
    key = analyses.record(session, *job.identity, inputs)
    session.insert(
        "store.evaluations",
        analysis_id=key,
        ensemble_id=vocabulary.ensemble.row["ensemble_id"],
        benchmark_id=job.benchmark["benchmark_id"],
        method=job.method,
        items=scores.items,
        coverage=scores.coverage,
        token_coverage=scores.token_coverage,
        majority_score=scores.majority_score,
    )
    by_run = {"run": vocabulary.run_numbers, "score": pa.array(scores.by_run, pa.float64())}
    for table, rows in {"store.run_scores": pa.table(by_run), **scores.details}.items():
        session.append(table, rows, analysis_id=key)

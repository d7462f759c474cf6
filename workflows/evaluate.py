"""Choosing benchmarks, reading those that are not stored yet, and scoring an ensemble."""

import logging

from wordstab.arguments import Names, as_names
from wordstab.compute.tasks.scoring import checked_taggers, score_ensemble
from wordstab.compute.workers.pool import job_count
from wordstab.db import Database, DatabasePath, Row, analyses
from wordstab.db.ensembles import require_finished
from wordstab.db.names import matches, matching
from wordstab.depths import headline_k
from wordstab.errors import NotFoundError, did_you_mean
from wordstab.ingest.benchmarks.at_hand import benchmarks_at_hand
from wordstab.ingest.benchmarks.sets import ingest_benchmark

log = logging.getLogger(__name__)


def evaluate(
    ensemble: Names,
    benchmarks: Names | None = None,
    *,
    tagger: Names | None = None,
    epochs: int = 5,
    jobs: int | None = None,
    db: DatabasePath = None,
) -> list[Row]:
    """Score every run, and return the rows of `quality_and_stability`.

    `ensemble` and `benchmarks` take names or globs; by default, all benchmarks that suit the
    corpus's language. `tagger` is any of linear, frozen and tuned; the last two are the BiLSTM,
    which trains for `epochs`.
    """
    database, workers = Database(db), job_count(jobs)
    with database.read() as session:
        names = matching(session, "ensemble", ensemble)
    rows = [
        row
        for name in names
        for row in _evaluate(database, name, benchmarks, tagger, epochs, workers)
    ]
    if not rows:
        raise NotFoundError(
            "Nothing was scored; name a benchmark, or read one with `wordstab ingest benchmark`."
        )
    return rows


def _evaluate(
    database: Database,
    ensemble: str,
    benchmarks: Names | None,
    tagger: Names | None,
    epochs: int,
    workers: int,
) -> list[Row]:
    taggers = checked_taggers(as_names(tagger) or ["linear"], epochs)
    with database.read() as session:
        stored = require_finished(session, ensemble)
        corpus = session.find("store.corpora", corpus_id=stored["corpus_id"]) or {}
        ingested = {row["benchmark"]: row["language"] for row in session.select("store.benchmarks")}
    at_hand = benchmarks_at_hand()
    languages = dict.fromkeys(at_hand, "eng") | ingested
    names = _chosen(as_names(benchmarks), languages, corpus.get("language"))
    if not names:
        log.warning("No benchmark is in the language of %r (%s).", ensemble, corpus["language"])
        return []
    for name in names:
        if name not in ingested:
            ingest_benchmark(name, at_hand[name], language="eng", db=database.path)
    methods = score_ensemble(database, ensemble, names, taggers, epochs, workers)
    # A note for a study file, which asks whether the step as a whole is done.
    asked = {"benchmarks": _as_given(benchmarks), "tagger": _as_given(tagger), "epochs": epochs}
    with database.read() as session:
        is_noted = analyses.is_current(session, "evaluate", ensemble, asked)
    if not is_noted:
        inputs = [("ensemble", ensemble), *(("benchmark", name) for name in names)]
        with database.write() as session:
            analyses.add(session, "evaluate", ensemble, asked, inputs)
    with database.read() as session:
        rows = session.select(
            "quality_and_stability", "task", "benchmark", "method", ensemble=ensemble
        )
    k = headline_k(stored["ks"])
    return [
        row
        for row in rows
        if (row["benchmark"], row["method"]) in methods and row["k"] in (None, k)
    ]


def _as_given(names: Names | None) -> str | list[str] | None:
    return names if names is None or isinstance(names, str) else list(names)


def _chosen(patterns: list[str], languages: dict[str, str], language: str | None) -> list[str]:
    if not patterns:
        return [name for name, its in languages.items() if language in (None, its)]
    names = []
    for pattern in patterns:
        found = matches(pattern, languages)
        if not found:
            hint = did_you_mean(pattern, languages) or (
                " Get more with `wordstab fetch benchmarks` or `wordstab ingest benchmark`."
            )
            raise NotFoundError(f"There is no benchmark {pattern!r}.{hint}")
        names += found
    return list(dict.fromkeys(names))

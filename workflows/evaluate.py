"""Choosing benchmarks, reading those that are not stored yet, and scoring an ensemble."""

from wordstab.arguments import Names, as_names
from wordstab.compute.pool import job_count
from wordstab.compute.tasks.scoring import checked_taggers, score_ensemble
from wordstab.db import Database, DatabasePath, Row, analyses
from wordstab.db.ensembles import require_finished
from wordstab.db.names import matches
from wordstab.db.reports import headline_k
from wordstab.errors import NotFoundError, did_you_mean
from wordstab.ingest.benchmarks.at_hand import benchmarks_at_hand
from wordstab.ingest.benchmarks.sets import ingest_benchmark


def evaluate(
    ensemble: str,
    benchmarks: Names | None = None,
    *,
    tagger: Names | None = None,
    epochs: int = 5,
    jobs: int | None = None,
    db: DatabasePath = None,
) -> list[Row]:
    """Score every run, and return the rows of `quality_and_stability`.

    `benchmarks` are names or globs; by default, all that suit the corpus's language. `tagger`
    is any of linear, frozen and tuned; the last two are the BiLSTM, which trains for `epochs`.
    """
    database, workers = Database(db), job_count(jobs)
    taggers = checked_taggers(as_names(tagger) or ["linear"], epochs)
    with database.read() as session:
        stored = require_finished(session, ensemble)
        corpus = session.find("store.corpora", corpus_id=stored["corpus_id"]) or {}
        ingested = {row["benchmark"]: row["language"] for row in session.select("store.benchmarks")}
    at_hand = benchmarks_at_hand()
    languages = dict.fromkeys(at_hand, "eng") | ingested
    names = _chosen(as_names(benchmarks), languages, corpus.get("language"))
    for name in names:
        if name not in ingested:
            ingest_benchmark(name, at_hand[name], language="eng", db=database.path)
    methods, is_new = score_ensemble(database, ensemble, names, taggers, epochs, workers)
    if is_new:
        # For a study file, which asks whether the step as a whole is done.
        asked = {"benchmarks": benchmarks, "tagger": tagger, "epochs": epochs}
        inputs = [("ensemble", ensemble), *(("benchmark", name) for name in names)]
        with database.write() as session:
            analyses.record(session, "evaluate", ensemble, asked, inputs)
    with database.read() as session:
        rows = session.select(
            "quality_and_stability", "task", "benchmark", "method", ensemble=ensemble
        )
    return [
        row
        for row in rows
        if (row["benchmark"], row["method"]) in methods and row["k"] in (None, headline_k(stored))
    ]


def _chosen(
    patterns: list[str], languages: dict[str, str | None], language: str | None
) -> list[str]:
    if not patterns:
        names = [
            name for name, its in languages.items() if not (its and language) or its == language
        ]
        if not names:
            raise NotFoundError(
                f"No benchmark is in the corpus's language ({language}); name one, or read one "
                "with `wordstab ingest benchmark`."
            )
        return names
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

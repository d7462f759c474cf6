"""How much the ranking of words by stability depends on the number of neighbours."""

import logging
from dataclasses import dataclass

import pyarrow as pa

from wordstab.compute.explain.subjects import Subject, require_words
from wordstab.db import Database, DatabasePath, Row
from wordstab.errors import InputError
from wordstab.reports import Report

log = logging.getLogger(__name__)

KS = (1, 5, 10, 15, 25, 50, 100)


@dataclass(frozen=True)
class KAnalysis(Report):
    ensemble: str
    against: str | None
    words: int
    # The k that correlates best with the others; None if no correlation is defined.
    best_k: int | None
    # Rows of k, mean_stability, mean_correlation, and the correlation with each k, as in r_25.
    ks: list[Row]


def analyze_k(
    ensemble: str,
    *,
    against: str | None = None,
    min_count: int = 5,
    all_words: bool = False,
    db: DatabasePath = None,
) -> KAnalysis:
    """Correlate the words' stability between values of k from 1 to 100.

    With `against`, it is their overlap with another ensemble, and either may have a single run.
    """
    if against == ensemble:
        against = None
    database = Database(db)
    names = [ensemble] if against is None else [ensemble, against]
    subject, *others = [Subject.of_ensemble(database, n, needs_runs=not against) for n in names]
    shallowest = min((subject, *others), key=lambda each: each.first["depth"])
    depth = shallowest.first["depth"]
    ks = [k for k in KS if k <= depth]
    if len(ks) < len(KS):
        reason = f"{shallowest.name!r} stores {depth} neighbours a word"
        remedy = f"repeat its command with --depth {KS[-1]}, which trains nothing again"
        if len(ks) < 2:
            raise InputError(f"{reason}, too few to compare values of k; {remedy}.")
        log.info("%s, so k stops at %d; %s.", reason, ks[-1], remedy)
    settings = {"against": against, "min_count": min_count, "all_words": all_words}
    if not subject.is_current("k", settings):
        words = subject.words(subject.first, 1, min_count, all_words).select(["word_id", "word"])
        with database.read() as session:
            between = {"ensemble": ensemble, "against": against, "chosen": words}
            query = "explain/overlaps_at_k" if against else "explain/stabilities_at_k"
            scores = [session.table(query, k=k, **between) for k in ks]
        require_words(subject, len(scores[0]), 3, "a correlation")
        with subject.storing("k", settings, *others) as (session, analysis_id):
            session.append("store.k_stabilities", pa.concat_tables(scores), analysis_id=analysis_id)
    return _report(database, ensemble, against)


def _report(database: Database, ensemble: str, against: str | None) -> KAnalysis:
    with database.read() as session:
        means = session.select("stability_by_k", "k", ensemble=ensemble)
        matrix = session.select("k_correlations", "k_b", ensemble=ensemble)
    rows = [
        {name: row[name] for name in ("k", "mean_stability", "mean_correlation")}
        | {f"r_{cell['k_b']}": cell["pearson"] for cell in matrix if cell["k_a"] == row["k"]}
        for row in means
    ]
    defined = {row["k"]: r for row in means if (r := row["mean_correlation"]) is not None}
    best = max(defined, key=defined.__getitem__, default=None)
    return KAnalysis(ensemble, against, means[0]["words"], best, rows)

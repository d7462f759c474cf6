"""Whether concrete nouns are more stable than abstract ones, and have concrete neighbours."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordstab.arrays import Counts
from wordstab.compute.explain.columns import floats
from wordstab.compute.explain.linear import Floats
from wordstab.compute.explain.significance import correlation_p_values
from wordstab.compute.explain.subjects import Subject
from wordstab.db import Database, DatabasePath, Row
from wordstab.errors import InputError
from wordstab.reports import Report

MIN_NOUNS = 10

_PAIRS_A_BATCH = 20_000
_CORRELATED = (
    ("frequency", "stability"),
    ("frequency", "concreteness"),
    ("concreteness", "stability"),
)


@dataclass(frozen=True)
class ConcretenessAnalysis(Report):
    ensemble: str
    k: int
    nouns: int
    # Rows of a, b, spearman and p_value.
    correlations: list[Row]
    # The ensemble's row of concreteness_summary.
    summary: Row


def analyze_concreteness(
    ensemble: str, *, k: int | None = None, min_count: int = 5, db: DatabasePath = None
) -> ConcretenessAnalysis:
    """Relate the rated nouns' concreteness to their frequency, stability and neighbours."""
    subject = Subject.of_ensemble(Database(db), ensemble)
    k = subject.any_k(k)
    settings = {"k": k, "min_count": min_count}
    if not subject.is_current("concreteness", settings):
        words = subject.words(subject.first, k, min_count, all_words=True)
        nouns = words.filter((pc.field("pos") == "NOUN") & pc.field("concreteness").is_valid())
        if len(nouns) < MIN_NOUNS:
            raise InputError(
                f"{ensemble!r} has {len(nouns)} rated nouns, too few; {_remedy(subject, words)}."
            )
        measured = _measured(subject, nouns, k)
        with subject.storing("concreteness", settings) as (session, analysis_id):
            session.append("store.noun_concreteness", measured, analysis_id=analysis_id)
    with subject.database.read() as session:
        summary = session.select("concreteness_summary", ensemble=ensemble)[0]
    correlations = [
        {
            "a": a,
            "b": b,
            "spearman": (r := summary[f"{a}_{b}"]),
            "p_value": _p_value(r, summary["nouns"]),
        }
        for a, b in _CORRELATED
    ]
    return ConcretenessAnalysis(ensemble, k, summary["nouns"], correlations, summary)


def _remedy(subject: Subject, words: pa.Table) -> str:
    if subject.first["corpus"] is None:
        return "give its words a language with `wordstab ingest vectors --corpus NAME`"
    if subject.language is None:
        return "ingest its corpus again with --language and --replace"
    for column, source in (("concreteness", "concreteness norms"), ("pos", "a tagged corpus")):
        if len(words) and words[column].null_count == len(words):
            return f"add {source} with `wordstab ingest lexicon PATH --language {subject.language}`"
    return "lower --min-count, or add text"


def _p_value(correlation: float | None, size: int) -> float | None:
    if correlation is None:
        return None
    return float(correlation_p_values(np.array(correlation), np.array(size, np.float64)))


def _measured(subject: Subject, nouns: pa.Table, k: int) -> pa.Table:
    nouns = nouns.append_column("place", [np.arange(len(nouns))])
    with subject.database.read() as session:
        pairs = session.table("explain/rated_neighbors", nouns=nouns, k=k, **subject.first)
    places = pairs["place"].to_numpy(), pairs["neighbor_place"].to_numpy()
    cosines = [_cosines(each, *places) for each in subject.unit_vectors(nouns["word"].to_pylist())]
    pairs = pairs.append_column("spread", [np.std(cosines, axis=0)])
    with subject.database.read() as session:
        measured = session.table("explain/concreteness_gaps", nouns=nouns, pairs=pairs)
    p_values = correlation_p_values(
        floats(measured["gap_correlation"]), floats(measured["rated_neighbors"])
    )
    return measured.append_column("gap_p_value", pa.array(p_values, from_pandas=True))


def _cosines(unit_vectors: Floats, firsts: Counts, seconds: Counts) -> Floats:
    cosines = np.empty(len(firsts))
    for start in range(0, len(firsts), _PAIRS_A_BATCH):
        part = slice(start, start + _PAIRS_A_BATCH)
        cosines[part] = np.vecdot(unit_vectors[firsts[part]], unit_vectors[seconds[part]])
    return cosines

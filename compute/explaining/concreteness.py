"""Whether concrete nouns are more stable than abstract ones, and have concrete neighbours."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordstab.compute.explaining import sections
from wordstab.compute.explaining.columns import floats
from wordstab.compute.explaining.linear import correlation_p_values
from wordstab.compute.explaining.subjects import OfWords, chosen_words, unit_vectors
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Tables
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.records import Ensemble
from wordstab.db.reports import reported
from wordstab.errors import InputError
from wordstab.options.annotations import Positive
from wordstab.showing.reports import Report

MIN_NOUNS = 10

_PAIRS_A_BATCH = 20_000


@dataclass(frozen=True)
class ConcretenessAnalysis(Report):
    describe = sections.describe_concreteness

    ensemble: str
    k: int
    nouns: int
    # Rows of a, b, spearman and p_value.
    correlations: list[Row]
    # The ensemble's row of concreteness_summary.
    summary: Row
    caveats: list[str]


def analyze_concreteness(
    ensemble: str, *, k: int | None = None, min_count: Positive = 5, db: DatabasePath = None
) -> ConcretenessAnalysis:
    """Relate the concreteness of nouns to their stability.

    Args:
        ensemble: The name of an ensemble.
        k: How many neighbours to compare. By default, 25.
        min_count: Leave out the words that occur less often than this.

    Example:
        >>> stored = wordstab.ingest_lexicon("lexicons/norms.csv")
        >>> correlations = wordstab.analyze_concreteness("speeches").to_pandas()
    """
    with results.current(Database(db), Concreteness.of(locals())) as (session, settled):
        return reported(ConcretenessAnalysis, sections.CONCRETENESS, session, settled)


@dataclass(frozen=True)
class Concreteness(OfWords):
    kind, version, named_by = "concreteness", 1, ("ensemble",)

    def inputs(self) -> list[Input]:
        return aspects_of("ensemble", self.ensemble, "tokens", "pos", "concreteness")

    def describe(self) -> str:
        return (
            f"The concreteness of the nouns of {self.ensemble} was related to their frequency, "
            f"their stability at k = {self.k} and their neighbours."
        )

    def compute(self, database: Database) -> Tables:
        ensemble, words = chosen_words(database, self.ensemble, self.k, self.min_count, True)
        nouns = words.filter((pc.field("pos") == "NOUN") & pc.field("concreteness").is_valid())
        if len(nouns) < MIN_NOUNS:
            remedy = _remedy(ensemble, words)
            raise InputError(f"{self.ensemble!r} has {len(nouns)} rated nouns, too few; {remedy}.")
        return {"noun_concreteness": _measured(database, ensemble, nouns, self.k)}


def _remedy(ensemble: Ensemble, words: pa.Table) -> str:
    if ensemble.corpus is None:
        return "give its words a language with `wordstab ingest vectors --corpus NAME`"
    if ensemble.language is None:
        return "ingest its corpus again with --language and --replace"
    language = ensemble.language
    for column, source in (("concreteness", "concreteness norms"), ("pos", "a tagged corpus")):
        if len(words) and words[column].null_count == len(words):
            return f"add {source} with `wordstab ingest lexicon PATH --language {language}`"
    return "lower --min-count, or add text"


def _measured(database: Database, ensemble: Ensemble, nouns: pa.Table, k: int | None) -> pa.Table:
    nouns = nouns.append_column("place", [np.arange(len(nouns))])
    with database.read() as session:
        pairs = session.table(
            "explain/rated_neighbors", nouns=nouns, k=k, ensemble_id=ensemble.ensemble_id
        )
    places = np.column_stack([pairs["place"], pairs["neighbor_place"]])
    batches = np.array_split(places, 1 + len(places) // _PAIRS_A_BATCH)
    cosines = [
        np.concatenate([np.vecdot(*directions[batch.T]) for batch in batches])
        for directions in unit_vectors(ensemble, nouns)
    ]
    pairs = pairs.append_column("spread", [np.std(cosines, axis=0)])
    with database.read() as session:
        measured = session.table("explain/concreteness_gaps", nouns=nouns, pairs=pairs)
    gaps, sizes = floats(measured["gap_correlation"]), floats(measured["rated_neighbors"])
    p_values = pa.array(correlation_p_values(gaps, sizes), from_pandas=True)
    return measured.append_column("gap_p_value", p_values)

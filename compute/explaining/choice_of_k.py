"""How much the ranking of words by stability depends on the number of neighbours."""

from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from wordstab.compute.explaining import sections, subjects
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Analysis, Tables
from wordstab.db.ensembles import require_finished, require_measured
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.reports import reported
from wordstab.errors import InputError
from wordstab.options.annotations import Positive
from wordstab.showing.messages import log
from wordstab.showing.reports import Report

KS = (1, 5, 10, 15, 25, 50, 100)
_REMEDY = f"repeat the ensemble's command with --depth {KS[-1]}, which trains nothing again"


@dataclass(frozen=True)
class KAnalysis(Report):
    describe = sections.describe_k

    ensemble: str
    against: str | None
    words: int
    # The k that correlates best with the others; None if no correlation is defined.
    best_k: int | None
    # Rows of k, mean_stability, mean_correlation, and the correlation with each k, as in r_25.
    ks: list[Row]
    caveats: list[str]


def analyze_k(
    ensemble: str,
    *,
    against: str | None = None,
    min_count: Positive = 5,
    all_words: bool = False,
    db: DatabasePath = None,
) -> KAnalysis:
    """See how much the number of neighbours matters.

    It correlates the words' stability between values of k from 1 to 100.

    Args:
        ensemble: The name of an ensemble.
        against: Another ensemble. The words' overlap with it is then used in place of their
            stability, and either may have a single run.
        min_count: Leave out the words that occur less often than this.
        all_words: Take all words, and not only content words.

    Example:
        >>> best = wordstab.analyze_k("speeches").best_k
    """
    with results.current(Database(db), ChoiceOfK.of(locals())) as (session, settled):
        if settled.max_k != KS[-1]:
            log.info("So few neighbours are stored that k stops at %d; %s.", settled.max_k, _REMEDY)
        return reported(KAnalysis, sections.K, session, settled)


@dataclass(frozen=True)
class ChoiceOfK(Analysis):
    kind, version, named_by = "k", 1, ("ensemble",)

    ensemble: str
    against: str | None
    min_count: int
    all_words: bool
    max_k: int = KS[-1]

    def checked(self) -> Self:
        return replace(self, against=None) if self.against == self.ensemble else self

    def inputs(self) -> list[Input]:
        own = aspects_of("ensemble", self.ensemble, *subjects.choosing_reads(self.all_words))
        return own + ([Input("ensemble", self.against)] if self.against else [])

    def describe(self) -> str:
        measure = f"overlap with {self.against}" if self.against else "stability"
        return (
            f"The words' {measure} in {self.ensemble} was correlated between values of k "
            f"from 1 to {self.max_k}."
        )

    def settled(self, session: Session) -> Self:
        ensembles = (
            [require_finished(session, name) for name in (self.ensemble, self.against)]
            if self.against
            else [require_measured(session, self.ensemble)]
        )
        shallowest = min(ensembles, key=lambda each: each.depth)
        if shallowest.depth < KS[1]:
            raise InputError(
                f"{shallowest.name!r} stores {shallowest.depth} neighbours a word, too few to "
                f"compare values of k; {_REMEDY}."
            )
        return replace(self, max_k=max(k for k in KS if k <= shallowest.depth))

    def compute(self, database: Database) -> Tables:
        _, words = subjects.chosen_words(database, self.ensemble, 1, self.min_count, self.all_words)
        chosen = words.select(["word_id", "word"])
        query = "explain/overlaps_at_k" if self.against else "explain/stabilities_at_k"
        with database.read() as session:
            scores = [
                session.table(query, k=k, chosen=chosen, **vars(self))
                for k in KS
                if k <= self.max_k
            ]
        subjects.require_words(self.ensemble, len(scores[0]), 3, "a correlation")
        return {"k_stabilities": pa.concat_tables(scores)}

"""The ensembles and words that the explanations look at."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Doubles
from wordstab.compute.comparing.alignment import restricted
from wordstab.compute.explaining.entropy import measure_entropies
from wordstab.db import Database, Session
from wordstab.db.analysis import Analysis
from wordstab.db.ensembles import require_finished, require_measured, require_study
from wordstab.db.inputs import Aspect
from wordstab.db.lookup import checked_k
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.showing.messages import log

PIERREJEAN_K = 25

_SOURCES = {"pos": "a tagged corpus", "senses": "WordNet", "syllables": "CMUdict"}


def comparable(
    session: Session, study: str, k: int | None, preferred: int
) -> tuple[list[Ensemble], int]:
    """A study's ensembles, and a k at which all of them are measured."""
    ensembles = require_study(session, study)
    if len(ensembles) < 2:
        raise InputError(f"{study!r} needs two ensembles or more; train others with --study.")
    languages = {ensemble.language for ensemble in ensembles} - {None}
    if len(languages) > 1:
        raise InputError(
            f"{study!r} has {len(languages)} languages, whose words cannot be compared; "
            "put one language's ensembles in a study of their own, with --study."
        )
    common = sorted(set.intersection(*(set(ensemble.ks) for ensemble in ensembles)))
    if k is None:
        k = min(common, key=lambda each: abs(each - preferred), default=preferred)
    if lacking := [ensemble.name for ensemble in ensembles if k not in ensemble.ks]:
        other = f", or give --k {common[0]}" if common else ""
        raise InputError(
            f"{lacking[0]!r} is not measured at k = {k}; repeat its command with --k {k}{other}."
        )
    return ensembles, k


@dataclass(frozen=True)
class OfWords(Analysis):
    """An analysis of one ensemble's words, at a k within its depth."""

    ensemble: str
    k: int | None
    min_count: int

    def settled(self, session: Session) -> Self:
        stored = require_measured(session, self.ensemble)
        k = min(PIERREJEAN_K, stored.depth) if self.k is None else self.k
        return replace(self, k=checked_k(stored, k))


def choosing_reads(all_words: bool) -> list[Aspect]:
    """What decides the words that `chosen_words` gives."""
    return ["tokens"] if all_words else ["tokens", "pos"]


def chosen_words(
    database: Database, name: str, k: int | None, min_count: int, all_words: bool
) -> tuple[Ensemble, pa.Table]:
    """The words that Pierrejean's analyses look at, in order, with stability and features."""
    with database.read() as session:
        ensemble = require_finished(session, name)
    measure_entropies(database, [ensemble.corpus])
    with database.read() as session:
        return ensemble, session.table(
            "explain/chosen_words",
            ensemble_id=ensemble.ensemble_id,
            corpus_id=ensemble.corpus_id,
            runs=len(ensemble.runs),
            k=k,
            min_count=min_count,
            all_words=all_words,
        )


def unit_vectors(ensemble: Ensemble, words: pa.Table) -> Iterator[Doubles]:
    """Each run's vectors of these words, at length 1."""
    for space in ensemble.spaces():
        vectors = restricted(space, words["word"].to_pylist()).vectors.astype(np.float64)
        yield vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def note_missing(ensembles: Sequence[Ensemble], features: Collection[str]) -> None:
    """Say how to add the lexicon features that an analysis had to go without."""
    missing = [name for name in features if name in _SOURCES]
    language = next((ensemble.language for ensemble in ensembles if ensemble.language), None)
    if any(ensemble.corpus is None for ensemble in ensembles):
        log.info(
            "Imported vectors have no frequency, contexts or language, so those features are "
            "left out; `wordstab ingest vectors --corpus NAME` adds them."
        )
    elif missing and language is None:
        log.info(
            f"Left out {', '.join(missing)}, since the corpus has no language; "
            "ingest it again with --language and --replace, then `wordstab ingest lexicon`."
        )
    elif missing:
        sources = " and ".join(_SOURCES[name] for name in missing)
        log.info(
            f"Left out {', '.join(missing)}; add {sources} "
            f"with `wordstab ingest lexicon PATH --language {language}`."
        )


def require_words(subject: str, words: int, needed: int, purpose: str) -> None:
    if words < needed:
        raise InputError(
            f"{subject!r} has {words} words to analyse, and {purpose} needs {needed}; "
            "lower --min-count, give --all-words, or add text."
        )

"""What an analysis reads, and storing its result only if that has not changed meanwhile."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from wordstab.compute.explain.entropy import fill_features
from wordstab.compute.explain.linear import Floats
from wordstab.db import Database, Row, Session, analyses
from wordstab.db.ensembles import require_measured
from wordstab.db.lookup import checked_k
from wordstab.db.names import require
from wordstab.db.runs import load_spaces
from wordstab.errors import ChangedMeanwhileError, InputError

log = logging.getLogger(__name__)

PIERREJEAN_K = 25

_SOURCES = {"pos": "a tagged corpus", "senses": "WordNet", "syllables": "CMUdict"}


@dataclass(frozen=True)
class Subject:
    """An ensemble, or a study, as an analysis found it."""

    database: Database
    kind: str
    name: str
    # Rows of store.ensembles, with their corpus, language and runs.
    ensembles: list[Row]
    state: str

    @classmethod
    def of_ensemble(cls, database: Database, name: str, *, needs_runs: bool = True) -> "Subject":
        with database.read() as session:
            if needs_runs:
                require_measured(session, name)
            require(session, "ensemble", name)
            return cls._of(database, session, "ensemble", name, [name])

    @classmethod
    def of_study(cls, database: Database, name: str) -> "Subject":
        with database.read() as session:
            require(session, "study", name)
            members = [row["ensemble"] for row in session.select("study_ensembles", study=name)]
            subject = cls._of(database, session, "study", name, members)
        if len(members) < 2:
            raise InputError(f"{name!r} needs two ensembles or more; train others with --study.")
        languages = sorted({row["language"] for row in subject.ensembles} - {None})
        if len(languages) > 1:
            raise InputError(
                f"{name!r} has {len(languages)} languages, whose words cannot be compared; "
                "put one language's ensembles in a study of their own, with --study."
            )
        return subject

    @classmethod
    def _of(
        cls, database: Database, session: Session, kind: str, name: str, members: list[str]
    ) -> "Subject":
        ensembles = session.rows("explain/ensembles", names=members)
        for row in ensembles:
            if not row["is_measured"]:
                require_measured(session, row["ensemble"])
        return cls(database, kind, name, ensembles, session.value("explain/state", names=members))

    @property
    def first(self) -> Row:
        return self.ensembles[0]

    @property
    def language(self) -> str | None:
        return next((row["language"] for row in self.ensembles if row["language"]), None)

    def any_k(self, k: int | None) -> int:
        """A k within the depth of a single ensemble."""
        return checked_k(self.first, min(PIERREJEAN_K, self.first["depth"]) if k is None else k)

    def stored_k(self, k: int | None, preferred: int) -> int:
        """A k at which all of a study's ensembles are measured."""
        common = sorted(set.intersection(*(set(row["ks"]) for row in self.ensembles)))
        if k is None:
            k = min(common, key=lambda each: abs(each - preferred), default=preferred)
        if k not in common:
            lacking = next(row["ensemble"] for row in self.ensembles if k not in row["ks"])
            other = f", or give --k {common[0]}" if common else ""
            raise InputError(
                f"{lacking!r} is not measured at k = {k}; repeat its command with --k {k}{other}."
            )
        return k

    def is_current(self, analysis: str, settings: Row) -> bool:
        with self.database.read() as session:
            return analyses.is_current(session, analysis, self.name, settings)

    @contextmanager
    def storing(
        self, analysis: str, settings: Row, *others: "Subject"
    ) -> Iterator[tuple[Session, int]]:
        """A transaction, and the id under which the result replaces any earlier one."""
        inputs = [(each.kind, each.name) for each in (self, *others)]
        if self.language:
            inputs.append(("lexicons", self.language))
        with self.database.write() as session:
            if not all(each._is_unchanged(session) for each in (self, *others)):
                raise ChangedMeanwhileError(self.name)
            yield session, analyses.record(session, analysis, self.name, settings, inputs)

    def _is_unchanged(self, session: Session) -> bool:
        members = [self.name]
        if self.kind == "study":
            members = [
                row["ensemble"] for row in session.select("study_ensembles", study=self.name)
            ]
        return bool(session.value("explain/state", names=members) == self.state)

    def words(self, ensemble: Row, k: int, min_count: int, all_words: bool) -> pa.Table:
        """The words that Pierrejean's analyses look at, in order, with stability and features."""
        if min_count < 1:
            raise InputError(f"--min-count is {min_count}; give 1 or more.")
        fill_features(self.database, [ensemble["corpus_id"]])
        with self.database.read() as session:
            return session.table(
                "explain/chosen_words", k=k, min_count=min_count, all_words=all_words, **ensemble
            )

    def unit_vectors(self, words: Sequence[str]) -> Iterator[Floats]:
        """Each run's vectors of these words, at length 1."""
        for space in load_spaces(self.database, self.name):
            rows = {word: row for row, word in enumerate(space.words)}
            vectors = space.vectors[[rows[word] for word in words]].astype(np.float64)
            yield vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def note_missing(self, features: Collection[str]) -> None:
        """Say how to add the lexicon features that an analysis had to go without."""
        missing = [name for name in features if name in _SOURCES]
        if any(row["corpus"] is None for row in self.ensembles):
            log.info(
                "Imported vectors have no frequency, contexts or language, so those features are "
                "left out; `wordstab ingest vectors --corpus NAME` adds them."
            )
        elif missing and self.language is None:
            log.info(
                f"Left out {', '.join(missing)}, since the corpus has no language; "
                "ingest it again with --language and --replace, then `wordstab ingest lexicon`."
            )
        elif missing:
            sources = " and ".join(_SOURCES[name] for name in missing)
            log.info(
                f"Left out {', '.join(missing)}; add {sources} "
                f"with `wordstab ingest lexicon PATH --language {self.language}`."
            )


def require_words(subject: Subject, words: int, needed: int, purpose: str) -> None:
    if words < needed:
        raise InputError(
            f"{subject.name!r} has {words} words to analyse, and {purpose} needs {needed}; "
            "lower --min-count, give --all-words, or add text."
        )


def append_rows(session: Session, table: str, rows: list[Row], **constants: Any) -> None:
    if rows:
        session.append(table, pa.Table.from_pylist(rows), **constants)

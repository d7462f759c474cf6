"""The one runner of analyses: whether a result is current, and how it is stored and replaced."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import pyarrow as pa

from wordstab.db.analysis import Analysis, Part, Tables
from wordstab.db.database import Database
from wordstab.db.inputs import Input, drop_analyses, states
from wordstab.db.names import require
from wordstab.db.session import Row, Session
from wordstab.db.words import word_ids
from wordstab.errors import ChangedMeanwhileError, ConflictError, NotFoundError, WordstabError
from wordstab.options.settings import flag
from wordstab.showing.messages import log, named
from wordstab.showing.progress import with_progress

_Analysis = TypeVar("_Analysis", bound=Analysis)


@dataclass(frozen=True)
class Result:
    """A stored analysis. Its inputs are as it read them, or it would have been deleted."""

    analysis_id: int
    kind: str
    key: str
    subject: str
    version: int
    settings: dict[str, Any]
    description: str | None
    parts: list[int]
    is_whole: bool
    digests: dict[Input, str]

    def is_of(self, analysis: Analysis) -> bool:
        """Not if the analysis would now read more, such as a new column of metadata."""
        is_same = self.version == analysis.version and self.settings == analysis.settings()
        return is_same and self.digests.keys() >= set(analysis.inputs())


def differences(there: Mapping[str, Any], here: Mapping[str, Any]) -> str:
    """How two results' settings differ, for a message. It is empty if they do not."""
    return "; ".join(
        f"{flag(name)} {_shown(there.get(name))} there, {_shown(here.get(name))} here"
        for name in {**here, **there}
        if there.get(name) != here.get(name)
    )


def _shown(value: Any) -> str:
    if value in (None, []):
        return "not given"
    return named(list(map(str, value))) if isinstance(value, list) else repr(value)


def load_results(session: Session, **where: Any) -> list[Result]:
    """All, or those with a given `kind`, `key` or `subject`, oldest first."""
    rows = session.select("store.analyses", "analysis_id", **where)
    digests: dict[int, dict[Input, str]] = defaultdict(dict)
    for row in session.rows("analyses/inputs", analysis_ids=[r["analysis_id"] for r in rows]):
        digests[row["analysis_id"]][Input(row["kind"], row["name"], row["aspect"])] = row["digest"]
    return [Result(**row, digests=digests[row["analysis_id"]]) for row in rows]


def find_result(session: Session, analysis: Analysis) -> Result | None:
    """What is stored in its place, whatever the other settings."""
    return next(iter(load_results(session, kind=analysis.kind, key=analysis.key)), None)


def result_id(session: Session, analysis: Analysis) -> int:
    if result := find_result(session, analysis):
        return result.analysis_id
    raise ChangedMeanwhileError(analysis.subject)


def are_current(database: Database, analyses: Sequence[Analysis]) -> bool:
    """Whether `run` would find nothing to do. Like it, this refuses a name that is taken."""
    with database.read() as session:
        settled = [each.settled(session) for each in analyses]
        for each in settled:
            require_free_name(session, each)
        return all(_has_whole(session, each) for each in settled)


def _has_whole(session: Session, analysis: Analysis) -> bool:
    old = find_result(session, analysis)
    return bool(old and old.is_of(analysis) and analysis.is_whole(old.parts, old.is_whole))


def require_free_name(session: Session, analysis: Analysis) -> None:
    """A name that the user chose goes to another question only if she says so."""
    is_guarded = analysis.has_own_name() and not analysis.may_replace
    old = find_result(session, analysis) if is_guarded else None
    if old and (found := differences(old.settings, analysis.settings())):
        raise ConflictError(
            f"The {analysis.kind} {analysis.subject!r} exists and differs ({found}); "
            "give another --name, or --replace."
        )


@contextmanager
def current(
    database: Database, analysis: _Analysis, *, again: bool = False
) -> Iterator[tuple[Session, _Analysis]]:
    """A session in which the result is stored, and the analysis with its defaults filled in."""
    with database.read() as session:
        settled = analysis.settled(session)
        if not again and _has_whole(session, settled):
            yield session, settled
            return
        job = _Job(session, settled, again)
    job.perform(database)
    with database.read() as session:
        analysis = analysis.settled(session)
        if not _has_whole(session, analysis):
            raise ChangedMeanwhileError(analysis.subject)
        yield session, analysis


def run(database: Database, analyses: Sequence[Analysis], *, label: str = "") -> None:
    """Compute and store those that are not current."""
    with database.read() as session:
        settled = [each.settled(session) for each in analyses]
        jobs = [_Job(session, each) for each in settled if not _has_whole(session, each)]
    for job in with_progress(label, jobs, "step") if label else jobs:
        job.perform(database)


def answer(database: Database, analysis: Analysis, *, must_store: bool) -> tuple[Tables, bool]:
    """The tables of a quick analysis, and whether they are stored.

    It is computed each time, so it also answers where the database cannot be written.
    """
    with database.read() as session:
        analysis = analysis.settled(session)
        job, is_stored = _Job(session, analysis), _has_whole(session, analysis)
    with job.watching(database):
        tables = analysis.compute(database)
    try:
        if not is_stored:
            job.commit(database, Part(0, tables, is_last=True), is_patient=must_store)
    except WordstabError as error:
        if must_store or isinstance(error, ChangedMeanwhileError):
            raise
        log.info("The result is not stored. %s", error)
        return tables, False
    return tables, True


class _Job:
    def __init__(self, session: Session, analysis: Analysis, again: bool = False) -> None:
        self.analysis, self.inputs = analysis, list(dict.fromkeys(analysis.inputs()))
        self.states = states(session, self.inputs)
        for (kind, name, _), state in zip(self.inputs, self.states, strict=True):
            if state["digest"] is None:
                if kind == "wals":
                    raise NotFoundError(
                        "The database has no WALS; run `wordstab fetch wals`, then "
                        "`wordstab ingest wals`."
                    )
                require(session, kind, name)
                raise NotFoundError(f"{name!r} holds nothing to analyse.")
        require_free_name(session, analysis)
        old = None if again else find_result(session, analysis)
        self.resumed = old if old and old.is_of(analysis) else None
        self.again = again

    def perform(self, database: Database) -> None:
        parts = self.analysis.parts(database, self.resumed.parts if self.resumed else ())
        with self.watching(database), closing(cast(Any, parts)):
            for part in parts:
                self.commit(database, part)

    def commit(self, database: Database, part: Part, is_patient: bool = True) -> None:
        with database.write(is_patient=is_patient) as session:
            self._require_unchanged(session)
            require_free_name(session, self.analysis)  # another command may have taken it
            self._store(session, part)

    @contextmanager
    def watching(self, database: Database) -> Iterator[None]:
        try:
            yield
        except (WordstabError, LookupError):
            # A file or a row that went missing is not the cause, if another command took it.
            with database.read() as session:
                self._require_unchanged(session)
            raise

    def _require_unchanged(self, session: Session) -> None:
        now = states(session, self.inputs)
        for each, before, after in zip(self.inputs, self.states, now, strict=True):
            if before != after:
                raise ChangedMeanwhileError(each.name)

    def _store(self, session: Session, part: Part) -> None:
        analysis = self.analysis
        old = find_result(session, analysis)
        if old and old.is_of(analysis) and not self.again:
            if part.number in old.parts:  # the same command, run twice at once
                self.resumed = old
                return
        elif self.resumed is None:
            if old:
                drop_analyses(session, [vars(old)])
            old = None
        if self.resumed and (old is None or old.analysis_id != self.resumed.analysis_id):
            raise ChangedMeanwhileError(analysis.subject)
        analysis_id = old.analysis_id if old else self._begin(session)["analysis_id"]
        progress = {"parts": [*(old.parts if old else ()), part.number], "is_whole": part.is_last}
        session.update("store.analyses", progress, analysis_id=analysis_id)
        for name in part.renews:
            session.delete(f"store.{name}", analysis_id=analysis_id)
        # Only these may be new, as a phrase that no corpus has as one word.
        if terms := part.tables.get("change_words"):
            word_ids(session, terms["word"].unique().drop_null())
        for name, rows in part.tables.items():
            if rows is not None:
                _insert(session, f"store.{name}", rows, analysis_id)
        for name, finished in part.files.items():
            session.place(finished, name)
        self.resumed, self.again = find_result(session, analysis), False

    def _begin(self, session: Session) -> Row:
        analysis = self.analysis
        row = session.insert(
            "store.analyses",
            kind=analysis.kind,
            key=analysis.key,
            subject=analysis.subject,
            version=analysis.version,
            settings=analysis.settings(),
            description=analysis.describe(),
            parts=[],
            is_whole=False,
        )
        for each, state in zip(self.inputs, self.states, strict=True):
            read = each._asdict() | {"digest": state["digest"]}
            session.insert("store.analysis_inputs", analysis_id=row["analysis_id"], **read)
        return row


def _insert(session: Session, table: str, rows: pa.Table, analysis_id: int) -> None:
    kept = session.column_types(table)
    by_id = [name for name in rows.column_names if name not in kept and f"{name}_id" in kept]
    with session.registered(new_rows=rows):
        session.execute("result", [analysis_id], table=table, named=by_id)

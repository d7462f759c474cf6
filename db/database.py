"""Opening the database: briefly, and only when it is ours."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from wordstab.arguments import PathLike, as_path
from wordstab.db import schema
from wordstab.db.files import SideFolder
from wordstab.db.interrupts import interruptible
from wordstab.db.session import Session
from wordstab.errors import DatabaseLockedError, InputError, NotFoundError, WordstabError

DatabasePath = PathLike | None

LOCK_PATIENCE_SECONDS = 10.0

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
    # So that DuckDB 1.x clients can open the file too.
    "storage_compatibility_version": "v1.4.0",
}


class Database:
    """A database file and the folder beside it. Holds no connection between `with` blocks."""

    def __init__(self, path: DatabasePath = None, *, needs_views: bool = True) -> None:
        self.path = as_path(path or os.environ.get("WORDSTAB_DB") or "wordstab.duckdb")
        self.files = SideFolder(Path(f"{self.path.resolve()}.files"))
        self._needs_views = needs_views
        self._is_checked = False

    def exists(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    def check_if_present(self) -> None:
        """Refuse a file that is not ours now, and not after a long piece of work."""
        if self.exists() and not self._is_checked:
            with self.read():
                pass

    @contextmanager
    def read(self) -> Iterator[Session]:
        if not self._is_checked:
            self._require_duckdb_file()
            # Opening is most of a short command's work, so the check shares this connection.
            with self._open(self.path, read_only=True) as session:
                self._is_checked = not self._needs_upgrade(session)
                if self._is_checked:
                    yield session
                    return
            with self._open(self.path, read_only=False) as session:
                schema.upgrade(session)
            self._is_checked = True
        with self._open(self.path, read_only=True) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, in a database that is made if it is missing."""
        if not self.exists():
            self._create()
        self.check_if_present()
        with self._open(self.path, read_only=False) as session:
            session.connection.begin()
            yield session
            lost_bulk = session.emptied_tables & {"store.corpora", "store.runs"}
            if lost_bulk:
                session.run("words/forget_unused")
            session.connection.commit()
            # Under the lock, since only a writer moves files into place.
            if lost_bulk:
                self.files.keep_only({row["file"] for row in session.rows("catalog/files_in_use")})

    def _create(self) -> None:
        if self.path.name.partition(".")[0].lower() == "store":
            raise InputError(
                f"DuckDB would mistake {self.path} for its schema; choose another --db."
            )
        with self.files.scratch() as scratch:
            with self._open(scratch / "new.duckdb", read_only=False) as session:
                schema.create(session)
            with self.files.lock("create"):
                if not self.exists():
                    (scratch / "new.duckdb").replace(self.path.resolve())

    def _require_duckdb_file(self) -> None:
        if not self.exists():
            raise NotFoundError(
                f"There is no database {self.path}; start with `wordstab ingest corpus`, "
                "or give --db."
            )
        # DuckDB would also open CSV and SQLite files, so look for its own mark first.
        if not self.path.is_file() or not _has_duckdb_mark(self.path):
            raise schema.not_ours(self.path)

    def _needs_upgrade(self, session: Session) -> bool:
        outdated = schema.outdated(session, self.path)
        # A file that cannot be written is still read, through the views that it has.
        wants_views = self._needs_views and os.access(self.path, os.W_OK)
        return outdated == "tables" or (outdated == "views" and wants_views)

    @contextmanager
    def _open(self, path: Path, read_only: bool) -> Iterator[Session]:
        try:
            with self._connect(path, read_only) as connection, interruptible(connection):
                session = Session(connection)
                session.run("catalog/configure")
                yield session
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise WordstabError(f"{self.path}: {str(error).splitlines()[0]}") from error

    def _connect(self, path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
        deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
        while True:
            try:
                return duckdb.connect(str(path.resolve()), read_only=read_only, config=_CONFIG)
            except (duckdb.IOException, duckdb.ConnectionException) as error:
                holder = _lock_holder(error)
                if holder is None:
                    raise
                if time.monotonic() > deadline:
                    raise DatabaseLockedError(
                        f"{self.path} is held by {holder}; close it there, then try again."
                    ) from error
                time.sleep(0.05)


def _has_duckdb_mark(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def _lock_holder(error: duckdb.Error) -> str | None:
    if isinstance(error, duckdb.ConnectionException):
        return "another connection in this process"
    if match := re.search(r"(?:held|open) in\s+(.+?\(PID \d+\))", str(error)):
        return match[1]
    return "another process" if "Could not set lock" in str(error) else None

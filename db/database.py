"""Opening the database: briefly, and only when it is ours."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import duckdb

from wordstab.db import schema
from wordstab.db.connecting import TURNS, Connection, connect, held_read_only
from wordstab.db.files import SideFolder
from wordstab.db.inputs import announce, drop_stale
from wordstab.db.interrupts import interruptible
from wordstab.db.session import Session, fetch_rows
from wordstab.db.sql_files import COMPILED_FOLDER, definitions_digest, sql_text
from wordstab.errors import DatabaseLockedError, InputError, NotFoundError, WordstabError
from wordstab.options.arguments import PathLike, as_path
from wordstab.showing.messages import log
from wordstab.system.disks import flush, flush_names

# A connection that the user holds will do for its file.
DatabasePath = PathLike | Connection | None

# How each file looked when it was last found up to date. While it looks the same, it still is.
_UP_TO_DATE: dict[Path, object] = {}


class Database:
    """A database file and the folder beside it. Holds no connection between `with` blocks."""

    def __init__(self, db: DatabasePath = None, *, may_upgrade: bool = True) -> None:
        self.given = db  # to pass on to another function of the API
        if isinstance(db, Connection):
            with db.cursor() as cursor:
                db = fetch_rows(cursor.sql(sql_text("queries/catalog/current")))[0]["path"]
            if not db:
                raise InputError("That connection has no file; connect to the database's path.")
        self.path = as_path(db or os.environ.get("WORDSTAB_DB") or "wordstab.duckdb")
        self._file = self.path.resolve()
        self.files = SideFolder(Path(f"{self._file}.files"))
        self.paths = [self._file, Path(f"{self._file}.wal"), self.files.root]
        self._may_upgrade = may_upgrade
        self._is_checked = _UP_TO_DATE.get(self._file) == self._looks()

    def _looks(self) -> object:
        with suppress(OSError):
            if not self.paths[1].exists():  # or else it is being written
                found = self._file.stat()
                return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        return object()

    def exists(self) -> bool:
        return self._file.exists() and self._file.stat().st_size > 0

    def check_if_present(self) -> None:
        """Refuse a file that is not ours now, and not after a long piece of work."""
        if self.exists() and not self._is_checked:
            with self.read():
                pass

    @contextmanager
    def read(self) -> Iterator[Session]:
        if not self.exists():
            raise NotFoundError(
                f"There is no database {self.path}; start with `wordstab ingest corpus`, "
                "or give --db."
            )
        file = self._file
        # Opening is most of a short command's work, so the check shares this connection.
        with self._open(file, read_only=True) as session:
            outdated = None if self._is_checked else schema.outdated(session, self.path)
            if not outdated:
                if not self._is_checked:
                    self._is_checked, _UP_TO_DATE[file] = True, self._looks()
                yield session
                return
            can_upgrade = self._may_upgrade and session.could_write and os.access(file, os.W_OK)
        if can_upgrade:
            with suppress(DatabaseLockedError):
                self._upgrade(file, is_patient=False)
                self._is_checked = True
        # A file that cannot be written now is still read: through its own views, or in a copy.
        if outdated == "tables" and not self._is_checked:
            with self._open(file, read_only=True) as session:
                file = self._upgraded_copy(session)
        with self._open(file, read_only=True) as session:
            yield session

    @contextmanager
    def write(self, *, is_patient: bool = True) -> Iterator[Session]:
        """One transaction, in a database that is made if it is missing."""
        if not self.exists():
            self._create()
        self.check_if_present()
        if not self._is_checked:  # it was read without an upgrade
            self._upgrade(self._file, is_patient)
        with self._transaction(self._file, is_patient) as session:
            before = _files_in_use(session)
            yield session
            drop_stale(session)
            after = _files_in_use(session)
            if before - after:
                session.run("words/forget_unused")
            announce([loss for loss in session.losses if loss not in session.announced])
            with ExitStack() as changing_files:
                if before != after or session.staged:
                    user = f"{session.value('catalog/identity')}-{self._file.stat().st_ino}"
                    changing_files.enter_context(
                        self.files.changing(user, before, after, session.staged)
                    )
                session.connection.commit()

    def shrink(self) -> None:
        """Give back the room of deleted rows, where that is over a third of the file.

        DuckDB cuts off only the file's end, so the rows there are moved forward. A fresh copy could
        be smaller, but a process that was just opening the old file would write to it in vain.
        """
        try:
            with self._open(self._file, read_only=False) as session:
                for _ in range(2):  # the first pass makes room for what did not fit
                    [blocks] = session.rows("space/blocks")
                    if self._file.stat().st_size < 1.5 * blocks["used"] * blocks["size"]:
                        return
                    for table in session.rows("space/tables"):
                        [last] = session.execute("space/last_block", **table).fetchone()
                        if last >= blocks["used"]:
                            session.execute("space/move", **table)
                session.run("space/blocks")
        except (WordstabError, MemoryError, duckdb.Error) as error:
            log.info("The file keeps its size, and later results will use the room. %s", error)

    def _upgrade(self, file: Path, is_patient: bool = True) -> None:
        with self._transaction(file, is_patient) as session:
            schema.upgrade(session)
            announce(session.losses)
            session.connection.commit()

    def _upgraded_copy(self, session: Session) -> Path:
        status = self._file.stat()
        copy = Path(_folder_for_copy(self._file, status.st_mtime_ns).name, "copy.duckdb")
        if not copy.exists():
            log.info("%s is from an earlier version, so an upgraded copy is read.", self.path)
            unfinished = copy.with_name("unfinished.duckdb")
            unfinished.unlink(missing_ok=True)
            session.execute("schema/copy", path=unfinished, name=session.value("catalog/current"))
            self._upgrade(unfinished)
            unfinished.rename(copy)
        return copy

    def _create(self) -> None:
        if self.path.name.partition(".")[0].lower() == "store":
            raise InputError(
                f"DuckDB would mistake {self.path} for its schema; choose another --db."
            )
        # DuckDB takes what follows a ? for options, and so misplaces its journal.
        if "?" in str(self._file.parent):
            raise InputError(f"DuckDB cannot write in {self._file.parent}, which has a ? in it.")
        with self.files.scratch() as scratch:
            self._write_blank(scratch / "new.duckdb")
            flush(scratch / "new.duckdb")
            with self.files.lock("create"):
                if not self.exists():
                    (scratch / "new.duckdb").replace(self._file)
                    flush_names(self._file.parent)
                    self._is_checked = True

    def _write_blank(self, path: Path) -> None:
        """Defining the views takes a second, so a blank is kept beside Python's bytecode."""
        kept = COMPILED_FOLDER / f"{duckdb.__version__}-{definitions_digest()[:16]}.blank"
        with suppress(FileNotFoundError):
            shutil.copyfile(kept, path)
            return
        with tempfile.TemporaryDirectory() as folder:
            with self._transaction(Path(folder, "new.duckdb")) as session:
                schema.create(session)
                session.connection.commit()
            shutil.move(Path(folder, "new.duckdb"), path)
        with suppress(OSError):
            kept.parent.mkdir(exist_ok=True)
            for older in kept.parent.glob("*.blank"):
                older.unlink()
            shutil.copyfile(path, kept.with_suffix(f".{os.getpid()}")).replace(kept)

    @contextmanager
    def _transaction(self, file: Path, is_patient: bool = True) -> Iterator[Session]:
        """Undone unless the block commits it."""
        with self._open(file, read_only=False, is_patient=is_patient) as session:
            if not session.could_write:
                raise held_read_only(self.path)
            session.connection.begin()
            yield session

    @contextmanager
    def _open(self, file: Path, read_only: bool, is_patient: bool = True) -> Iterator[Session]:
        try:
            with TURNS[file]:
                connection, is_shared = self._connect(file, read_only, is_patient)
                with connection, interruptible(connection):
                    session = Session(connection, self.files)
                    # Jupyter without ipywidgets has no progress bar, and the setting is refused.
                    with suppress(duckdb.InvalidInputException):
                        session.run("catalog/configure")
                    if is_shared:
                        session.could_write = not session.rows("catalog/current")[0]["readonly"]
                    yield session
        except duckdb.OutOfMemoryException as error:
            raise MemoryError(str(error)) from error
        except (duckdb.OperationalError, duckdb.FatalException) as error:
            raise WordstabError(f"{self.path}: {str(error).splitlines()[0]}") from error

    def _connect(self, file: Path, read_only: bool, is_patient: bool) -> tuple[Connection, bool]:
        if isinstance(self.given, Connection) and file == self._file:
            return self.given.cursor(), True
        try:
            return connect(file, read_only, is_patient)
        except (duckdb.IOException, duckdb.CatalogException) as error:
            # DuckDB takes a CSV or SQLite file for something that it might open another way.
            signs = ("not a valid DuckDB", "in-memory database", "Extension", "Is a directory")
            if any(sign in str(error) for sign in signs):
                raise schema.not_ours(self.path) from error
            raise


def _files_in_use(session: Session) -> set[str]:
    return {row["file"] for row in session.rows("catalog/files_in_use")}


@cache
def _folder_for_copy(file: Path, changed_at: int) -> tempfile.TemporaryDirectory[str]:
    """It lasts as long as this process."""
    return tempfile.TemporaryDirectory()

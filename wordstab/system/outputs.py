"""The one writer of the files and folders that commands leave for their users.

An output appears whole or not at all. It never takes the place of an input, and only `replace` lets
it take the place of a file that someone else wrote or edited.
"""

import glob
import hashlib
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from wordstab.errors import ConflictError, InputError
from wordstab.system.disks import flush, flush_names, needing_room

_LITTER = {".DS_Store", "Thumbs.db", "__pycache__"}

# The files that an earlier call left in a folder, each with its digest, or None if any will do.
Written = Mapping[str, str | None]


class OutputFile:
    """Making one refuses a path that may not be written, so make it before the work."""

    def __init__(
        self,
        path: Path,
        *,
        replace: bool,
        inputs: Iterable[Path],
        is_ours: Callable[[Path], bool] = lambda path: False,
    ) -> None:
        self.path, self._replace, self._is_ours = path, replace, is_ours
        self._inputs = [each.resolve() for each in inputs if each.exists()]
        self._check()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Gives a path to write to, whose file is moved into place if the block succeeds."""
        final = self.path.resolve()
        with (
            needing_room(self.path),
            tempfile.TemporaryDirectory(dir=final.parent, prefix=".wordstab-") as folder,
        ):
            unfinished = Path(folder, final.name)
            yield unfinished
            flush(unfinished)
            self._check()
            if final.exists():
                shutil.copymode(final, unfinished)
            unfinished.replace(final)
        flush_names(final.parent)

    def write(self, content: bytes) -> None:
        with self.writing() as unfinished:
            unfinished.write_bytes(content)

    def _check(self) -> None:
        path = self.path
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent}; make it, or name another file.")
        if not path.exists():
            return
        if not path.is_file():
            kind = "a folder" if path.is_dir() else "not an ordinary file"
            raise InputError(f"{path} is {kind}; give a file's name.")
        # Before the file is read, since closing a database's file would drop the lock on it.
        is_input = any(map(path.samefile, self._inputs))
        if not is_input and (not path.stat().st_size or self._is_ours(path)):
            return
        if is_input or any(map(path.resolve().is_relative_to, self._inputs)):
            raise InputError(f"{path} is an input of this command; name another file.")
        if not self._replace:
            raise _someone_elses(path)


@contextmanager
def replacing(target: Path, written: Callable[[Path], Written], replace: bool) -> Iterator[Path]:
    """Gives an empty folder, which takes the target's place if the block succeeds.

    A file that is not among those `written` stops this even with `replace`, since it would go too.
    """
    from filelock import FileLock  # commands that write no folder never need it

    final = target.resolve()
    if Path.cwd().is_relative_to(final):
        raise InputError(f"{target} is or holds the current folder; name a new one.")
    _check_folder(target, written(target), replace)
    prefix = f".{final.name}.wordstab-"
    lock = final.with_name(f"{prefix}lock")
    final.parent.mkdir(parents=True, exist_ok=True)
    try:
        with needing_room(target), FileLock(lock):
            new = final.with_name(f"{prefix}{uuid.uuid4().hex}")
            old = Path(f"{new}-old")
            try:
                new.mkdir()
                yield new
                flush(new)
                _check_folder(target, written(target), replace)
                if final.exists():
                    final.rename(old)
                new.rename(final)
                flush_names(final.parent)
            finally:
                if old.exists() and not final.exists():
                    old.rename(final)
                # Also what a killed command left.
                for left in final.parent.glob(f"{glob.escape(prefix)}*"):
                    shutil.rmtree(left, ignore_errors=True)
    finally:
        with suppress(OSError):
            lock.unlink()


def files_in(folder: Path) -> Iterator[str]:
    """Relative names, without what systems leave in every folder."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return (path.as_posix() for path in found if _LITTER.isdisjoint(path.parts))


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _check_folder(folder: Path, written: Written, replace: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise ConflictError(f"{folder} is a file; name a new or empty folder.")
    for name in files_in(folder):
        if name not in written:
            raise ConflictError(
                f"{folder} holds {name}, which wordstab did not write there; "
                "move that away, or name a new or empty folder."
            )
        if written[name] and not replace and digest_of(folder / name) != written[name]:
            raise _someone_elses(folder / name)


def _someone_elses(path: Path) -> ConflictError:
    return ConflictError(f"{path} exists, and may hold your work; write elsewhere, or --replace.")

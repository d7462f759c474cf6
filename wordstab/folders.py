"""Writing a whole folder at once, without ever losing a file that is someone else's."""

import glob
import shutil
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from wordstab.errors import ConflictError, InputError

_LITTER = {".DS_Store", "Thumbs.db", "__pycache__"}


@contextmanager
def replacing(target: Path, written: Callable[[Path], Collection[str]]) -> Iterator[Path]:
    """Gives an empty folder, which takes the target's place if the block succeeds.

    `written` lists the files that an earlier call put in a folder. Any other file stops this one.
    """
    final = target.resolve()
    if Path.cwd().is_relative_to(final):
        raise InputError(f"{target} is or holds the current folder; name a new one.")
    _check_is_ours(target, written)
    final.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{final.name}.wordstab-"
    lock = final.with_name(f"{prefix}lock")
    try:
        with FileLock(lock):
            new = final.with_name(f"{prefix}{uuid.uuid4().hex}")
            old = Path(f"{new}-old")
            try:
                new.mkdir()
                yield new
                _check_is_ours(target, written)
                if final.exists():
                    final.rename(old)
                new.rename(final)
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


def _check_is_ours(folder: Path, written: Callable[[Path], Collection[str]]) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ConflictError(f"{folder} is a file; name a new or empty folder.")
    ours = set(written(folder))
    if foreign := next((name for name in files_in(folder) if name not in ours), None):
        raise ConflictError(
            f"{folder} holds {foreign}, which wordstab did not write there; "
            "move that away, or name a new or empty folder."
        )

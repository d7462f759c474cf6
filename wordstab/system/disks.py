"""What a disk may do to a write: run out of room, or lose it in a power cut."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wordstab.errors import WordstabError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def needing_room(place: Path) -> Iterator[None]:
    """Blames a full disk on `place`. The system's error names a temporary file, or a source."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise no_room(place, os.strerror(error.errno)) from error


def no_room(place: Path, reason: object) -> WordstabError:
    return WordstabError(f"Could not write {place}: {reason}; make room there, and try again.")


def copy_files(source: Path, copy: Path) -> None:
    """A file or a folder. On a full disk, `shutil.copytree` goes on and then loses the cause."""
    if not source.is_dir():
        shutil.copyfile(source, copy)
    elif source.name != "__pycache__":
        copy.mkdir(exist_ok=True)
        for child in source.iterdir():
            copy_files(child, copy / child.name)


def flush(path: Path) -> None:
    """Put a file on the disk itself, or a folder with all that it holds."""
    if path.is_dir():
        for child in path.iterdir():
            flush(child)
        flush_names(path)
    else:
        _sync(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)


def flush_names(folder: Path) -> None:
    """Put a folder's list of names on the disk, after a file was moved into it."""
    with suppress(OSError):  # Windows and some network disks cannot
        _sync(folder, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    handle = os.open(path, mode)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)

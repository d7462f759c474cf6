"""A file or an archive's member as a stream whose failures name it."""

import io
import lzma
import posixpath
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

from backports.zstd import ZstdError

from wordstab.errors import InputError
from wordstab.showing.messages import counted, first_few, log

HEAD_BYTES = 1 << 20
_BUFFER_BYTES = 1 << 16
READ_ERRORS = (
    OSError, EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error, ZstdError,
    NotImplementedError, ValueError,  # zipfile's answers to a damaged version or name
)  # fmt: skip
_PAPERWORK = re.compile(r"(?i)readme|(apache-)?licen[cs]e|(copying|contents|citation|credits)\b")


class FileError(InputError):
    """A fault in one file, which a reader of many files may skip."""

    def __init__(self, location: str, reason: str, line: int | None = None) -> None:
        self.reason, self._arguments = reason, (location, reason, line)
        shown = location if location.isprintable() else ascii(location)
        super().__init__(f"{shown}{f', line {line}' if line else ''}: {reason}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


class NotATextError(FileError):
    """A hidden file, a README or the like: in the way, but not at fault."""


def refuse(error: FileError) -> None:
    """For a callback that hears of faults, where none may be skipped."""
    raise error


def without_compression(name: str) -> str:
    return re.sub(r"(?i)\.(gz|bz2|xz|zstd?)$", "", name)


def unreadable(location: str, error: Exception | str) -> FileError:
    if isinstance(error, OSError) and error.strerror:
        return FileError(location, f"cannot be read ({error.strerror.lower()})")
    return FileError(location, f"is damaged or cut short ({error}); get a whole copy")


@dataclass
class Skipped:
    """The files that a reader of many has passed over."""

    strict: bool  # then none may be
    remedy: str = "Leave it out"
    faults: list[FileError] = field(default_factory=list)

    def add(self, fault: FileError) -> None:
        if self.strict:
            raise InputError(f"{fault} {self.remedy}, or drop --strict.") from fault
        self.faults.append(fault)

    def check(self, has_read_others: bool, skip_unreadable: bool) -> None:
        """Once all are read, refuse to go on without the files that are at fault."""
        unread = [str(it) for it in self.faults if not isinstance(it, NotATextError)]
        if skipped := [] if has_read_others else unread or list(map(str, self.faults)):
            none = f"None of {len(skipped):,} files could be read. " if skipped[1:] else ""
            raise InputError(none + skipped[0])
        if unread and not skip_unreadable:
            raise InputError(
                f"{counted(len(unread), 'file')} cannot be read. "
                f"{first_few(unread, separator=' ')} To go on without, give --skip-unreadable."
            )

    def warn(self) -> None:
        if faults := sorted(self.faults, key=lambda it: isinstance(it, NotATextError)):
            reasons = first_few(list(map(str, faults)), separator=" ")
            log.warning("Skipped %s. %s", counted(len(faults), "file"), reasons)


class Place(NamedTuple):
    """The file on disk that is or holds a source."""

    root: Path  # what the user named
    name: str  # within that
    path: Path


@dataclass(frozen=True)
class Source:
    """One file's bytes, decompressed. It can be read once, until the next one is asked for."""

    name: str  # its path within the folder or archive, without .gz or the like
    location: str  # where a user finds it, for messages
    stream: IO[bytes]
    head: bytes  # the first HEAD_BYTES of `stream`, for telling the format and encoding
    path: Path | None = None  # for an uncompressed file on disk
    named: bool = False  # the user named it, as against finding it in a folder or archive
    is_converted: bool = False  # to CSV, from a workbook or the like
    place: Place | None = None

    @cached_property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @property
    def is_paperwork(self) -> bool:
        """A README or the like, found among data. A corpus's texts may start so; see its reader."""
        return not self.named and bool(_PAPERWORK.match(posixpath.basename(self.name)))

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes with random access, through a nameless temporary file if need be."""
        with self.path.open("rb") if self.path else tempfile.TemporaryFile() as file:
            if not self.path:
                shutil.copyfileobj(self.stream, file)
                file.seek(0)
            yield file


class WatchedStream(io.RawIOBase):
    """Reads ahead by HEAD_BYTES, reports each read, and raises FileError alone."""

    def __init__(
        self, inner: IO[bytes], location: str, on_read: Callable[[bytes], object] = len
    ) -> None:
        self._inner, self._location, self._on_read = inner, location, on_read
        self._failure: FileError | None = None
        self.position = 0  # of its reader, which is behind what was fetched
        self.head = self._fetch(HEAD_BYTES)
        self._replay = io.BytesIO(self.head)

    def as_source(self, name: str) -> Source:
        if len(self.head) < _BUFFER_BYTES:  # the head is all, as with most files of a large corpus
            self.position = len(self.head)
            return Source(name, self._location, self._replay, self.head)
        return Source(name, self._location, io.BufferedReader(self, _BUFFER_BYTES), self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._replay.read(len(buffer)) or self._fetch(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

    def _fetch(self, size: int) -> bytes:
        # A decompressor that has failed once may report a clean end when asked again.
        if self._failure:
            raise self._failure
        try:
            data = self._inner.read(size)
        except READ_ERRORS as error:
            self._failure = unreadable(self._location, error)
            raise self._failure from error
        self._on_read(data)
        return data

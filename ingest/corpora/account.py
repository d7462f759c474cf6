"""What was skipped, guessed or left unread while a corpus's input was read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from wordstab.errors import InputError
from wordstab.ingest.files.streams import Skipped
from wordstab.showing.messages import SHOWN, counted, first_few, flag_with, log

_SHARE_OF_EMPTY_RECORDS = 0.2
_SHARE_OF_UNREAD_TEXT = 0.1


class Finding(NamedTuple):
    """A fault whose cure is the user's choice."""

    message: str
    stops: bool = False


class RecordAccount:
    """Records with no text, and text in fields that were not read."""

    def __init__(self) -> None:
        self.count = 0
        self.chosen: set[str] = set()  # the user's columns
        self.found: set[str] = set()  # those of them that some record has
        self._empty, self._first_empty = 0, ""
        self._read_sizes: Counter[str] = Counter()  # of a sample, by field
        self._unread_sizes: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._lost: dict[str, str] = {}  # fields with text in records that gave none

    def add_empty(self, place: str, unread: Mapping[str, str]) -> None:
        self._empty += 1
        self._first_empty = self._first_empty or place
        if len(self._lost) < SHOWN:
            self._lost = dict(unread) | self._lost

    def add_sample(self, read: Mapping[str, str | None], unread: Iterable[tuple[str, str]]) -> None:
        self._read_sizes.update({path: len(text) for path, text in read.items() if text})
        for path, text in unread:
            # What record after record has alike, such as a debate's title, only describes them.
            if self._examples.get(path) != text[:200]:
                self._unread_sizes[path] += len(text)
                self._examples[path] = text[:200]

    def check(self) -> None:
        if missing := self.chosen - self.found:
            raise InputError(f"No record has the field {min(missing)!r}; mend that --text-column.")

    def warn(self) -> None:
        least = _SHARE_OF_UNREAD_TEXT * self._read_sizes.total()
        unread = {
            path: self._examples[path] for path, size in self._unread_sizes.items() if size > least
        } | self._lost
        problems = []
        if self._lost or self._empty > _SHARE_OF_EMPTY_RECORDS * self.count:
            problems.append(
                f"{self._empty:,} of {counted(self.count, 'record')} gave no text, such as "
                f"{self._first_empty}."
            )
        if unread:
            path, text = next(iter(unread.items()))
            paths = dict.fromkeys([*self._read_sizes, *unread])
            flags = (flag_with("--text-column", each) for each in paths)
            problems.append(
                f"The field {path!r} holds text that was not read, such as {text[:60]!r}; "
                f"{' '.join(flags)} reads it too."
            )
        elif problems:
            problems.append("If their text is in another field, add that with --text-column.")
        if problems:
            log.warning("%s", " ".join(problems))


class Account:
    def __init__(self, strict: bool = False) -> None:
        self.formats: Counter[str] = Counter()  # files by the format that they were read as
        self.used: dict[Path, set[tuple[str, Path]]] = defaultdict(set)  # under each named path
        self.piped: dict[Path, Any] = {}  # the digest of what came through each pipe
        self.skipped = Skipped(strict, "Leave it out with --exclude")
        self.not_utf8: list[str] = []
        self.unread_articles: list[str] = []
        self.records = RecordAccount()

    def warn(self) -> None:
        self.skipped.warn()
        if self.not_utf8:
            log.warning(
                "Read %s not in UTF-8 (--encoding overrides the guess): %s.",
                counted(len(self.not_utf8), "file"),
                first_few(self.not_utf8),
            )
        if self.unread_articles:
            log.warning(
                "Left out %s with no text in a known layout (--format prose reads all): %s.",
                counted(len(self.unread_articles), "article"),
                first_few(self.unread_articles, separator="; "),
            )
        self.records.warn()

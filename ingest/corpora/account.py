"""What was skipped, guessed or left unread while a corpus's input was read."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wordstab.errors import InputError
from wordstab.ingest.files.digests import Digests
from wordstab.showing.messages import SHOWN, counted, flag_with

_SHARE_OF_EMPTY_RECORDS = 0.2
_SHARE_OF_UNREAD_TEXT = 0.1

log = logging.getLogger(__name__)


class Finding(NamedTuple):
    """A fault whose cure is the user's choice."""

    message: str
    stops: bool = False


@dataclass
class Tally:
    """A count, with the first few cases."""

    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, case: str) -> None:
        self.count += 1
        if len(self.first) < SHOWN:
            self.first.append(case)

    def cases(self, separator: str) -> str:
        more = self.count - len(self.first)
        return separator.join([*self.first, f"and {more:,} more"] if more else self.first)


class RecordAccount:
    """Records with no text, and text in fields that were not read."""

    def __init__(self) -> None:
        self.count = 0
        self.chosen: set[str] = set()  # the user's columns
        self.found: set[str] = set()  # those of them that some record has
        self._empty = Tally()
        self._read_sizes: Counter[str] = Counter()  # of a sample, by field
        self._unread_sizes: Counter[str] = Counter()
        self._examples: dict[str, str] = {}
        self._lost: dict[str, str] = {}  # fields with text in records that gave none

    def add_empty(self, place: str, unread: Mapping[str, str]) -> None:
        self._empty.add(place)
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
        if self._lost or self._empty.count > _SHARE_OF_EMPTY_RECORDS * self.count:
            problems.append(
                f"{self._empty.count:,} of {counted(self.count, 'record')} gave no text, such as "
                f"{self._empty.first[0]}."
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
    def __init__(self) -> None:
        self.formats: Counter[str] = Counter()  # files by the format that they were read as
        self.digests = Digests()
        self.faulty, self.not_texts, self.not_utf8 = Tally(), Tally(), Tally()
        self.unread_articles = Tally()
        self.records = RecordAccount()

    def warn(self) -> None:
        skipped = Tally(
            self.faulty.count + self.not_texts.count,
            (self.faulty.first + self.not_texts.first)[:SHOWN],
        )
        if skipped.count:
            log.warning("Skipped %s. %s", counted(skipped.count, "file"), skipped.cases(" "))
        if self.not_utf8.count:
            log.warning(
                "Read %s not in UTF-8 (--encoding overrides the guess): %s.",
                counted(self.not_utf8.count, "file"),
                self.not_utf8.cases(", "),
            )
        if self.unread_articles.count:
            log.warning(
                "Left out %s with no text in a known layout (--format prose reads all): %s.",
                counted(self.unread_articles.count, "article"),
                self.unread_articles.cases("; "),
            )
        self.records.warn()

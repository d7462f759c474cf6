"""Giving documents the rows of a table, by one key that both sides have."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from unicodedata import normalize

from wordstab.errors import InputError
from wordstab.ingest.files.guessing import find_name
from wordstab.ingest.files.objects import records_of
from wordstab.ingest.files.streams import without_compression
from wordstab.ingest.files.tables import list_columns, open_table, parse_number, table_of
from wordstab.showing.messages import flag_with, log
from wordstab.values.columns import Cells, column_name

_NAMES = ("filename", "file", "path", "document", "doc_id", "document_id", "id", "name")
_IS_KEY = re.compile(r"(.*_)?(id|key|code|no|nr)|.*(id|name|file|path)")
_ROW_NUMBERS = re.compile(r"column1|unnamed_0|x|index|1")  # as R and pandas head them


@dataclass(frozen=True)
class _Link:
    """One way to join."""

    ours: Sequence[str]  # the documents' columns, or none for their names
    theirs: Sequence[str]
    rows: Sequence[Sequence[int]]  # for each document, those that have its key

    @property
    def matched(self) -> int:
        return sum(map(bool, self.rows))

    @property
    def key(self) -> str:
        pairs = zip(self.ours or ["name"], self.theirs, strict=True)
        return ",".join(a if a == b else f"{a}={b}" for a, b in pairs)

    def contradicts(self, other: "_Link") -> bool:
        return any(a and b and a != b for a, b in zip(self.rows, other.rows, strict=True))


class Sidecar:
    """A table beside a corpus: a file, or a table in memory. `flag` is what names its key."""

    def __init__(self, given: Any, key: str | None, flag: str) -> None:
        self._key, self._flag = key, flag
        if isinstance(given, Path):
            with open_table(given, expected=[*re.split("[,=]", key or "id"), *_NAMES]) as table:
                self._rows = list(table.rows)
        else:
            table = table_of(records_of(given, "The table"), "The table")
            self._rows = list(table.rows)
        self.location, self.columns = table.location, table.columns

    def joined(
        self, names: Sequence[tuple[str, str]], own: Mapping[str, Cells]
    ) -> list[dict[str, str]]:
        """A row for each document, whose name and file are in `names`. It may be empty."""
        self._names, self._own = names, own
        link = self._chosen(self._key) if self._key else self._found()
        if problem := self._repeat(link):
            raise InputError(problem)
        lacking = [name for (name, _), rows in zip(names, link.rows, strict=True) if not rows]
        if len(lacking) == len(names):
            raise self._refusal(f"All documents, such as {lacking[0]!r}, have no row in")
        if not self._key:
            log.info("Joined %s by %s.", self.location, flag_with(self._flag, link.key))
        if lacking:
            share = f"{len(lacking):,} of {len(names):,}"
            log.warning(
                "%s documents have no row in %s, such as %r.", share, self.location, lacking[0]
            )
        # Joined by faction_id=id, the documents keep their own id.
        keys = zip(link.ours, link.theirs, strict=False)
        taken = {
            theirs for ours, theirs in keys if find_name(list(own), theirs) not in (None, ours)
        }
        cells = (zip(self.columns, row.cells, strict=True) for row in self._rows)
        filled = [{name: it for name, it in row if it and name not in taken} for row in cells]
        return [filled[rows[0]] if rows else {} for rows in link.rows]

    def _chosen(self, key: str) -> _Link:
        ours, theirs = [], []
        for pair in [key] if find_name(self.columns, key) else key.split(","):
            left, _, right = (side.strip() for side in pair.partition("="))
            if right and not find_name(self.columns, right):
                left, right = right, left
            if not (column := find_name(self.columns, right or left)):
                raise self._refusal(f"There is no column {pair!r} in", left)
            theirs.append(column)
            if own := find_name(list(self._own), left):
                ours.append(own)
            elif (right and not find_name(_NAMES, left)) or "," in key:
                raise self._refusal(f"The documents have no column {left!r} to join them with")
        return self._link(ours, theirs)

    def _found(self) -> _Link:
        """The surest kind of key that fits any document, unless another fits as well."""
        repeats = []
        for links in self._candidates():
            repeats += [link for link in links if self._repeat(link)]
            if usable := [link for link in links if link.matched and link not in repeats]:
                best = max(usable, key=lambda link: link.matched)
                rivals = [it for it in usable if 2 * it.matched > best.matched] + self._rivals(best)
                if rivals := [link for link in rivals if link.contradicts(best)]:
                    flags = (flag_with(self._flag, link.key) for link in (*rivals, best))
                    raise InputError(
                        f"{self.location} fits the documents in more than one way; choose "
                        f"{' or '.join(flags)}."
                    )
                return best
        return repeats[0] if repeats else _Link([], [], [()] * len(self._names))

    def _candidates(self) -> Iterator[list[_Link]]:
        columns = [it for it in self.columns if not self._numbers_rows(it)]
        shared = {it: own for it in columns if (own := find_name(list(self._own), it))}
        keys = [it for it in shared if _IS_KEY.fullmatch(column_name(it))]
        # A number proves little: the file 1.txt is not thereby speaker 1, or rated 1.
        numeric = [it for it in columns if self._holds_numbers(it)]
        naming = [it for it in columns if it not in numeric or find_name(_NAMES, it)]
        by_name = [self._link([], [it]) for it in naming if it not in shared]
        yield by_name + [self._link([shared[it]], [it]) for it in keys]
        yield [self._link([shared[it]], [it]) for it in shared if it not in keys]
        if len(shared) > 1:
            yield [self._link(list(shared.values()), list(shared))]
        if not find_name(list(self._own), "id"):
            yield [self._link([], [it]) for it in numeric if it not in shared]

    def _rivals(self, best: _Link) -> list[_Link]:
        """A table's `id` may be the documents' `id`, or their `faction_id`."""
        if len(best.theirs) > 1 or not find_name(("id", "key", "code", "name"), best.theirs[0]):
            return []
        is_perfect = self._is_one_to_one(best)
        keys = [it for it in self._own if it not in best.ours and it not in self.columns]
        links = (self._link([it], best.theirs) for it in keys)
        return [
            link
            for link in links
            if link.matched > best.matched
            or (link.matched == best.matched and _IS_KEY.fullmatch(column_name(link.ours[0])))
            if self._is_one_to_one(link) or not is_perfect
        ]

    def _is_one_to_one(self, link: _Link) -> bool:
        return len({rows[0] for rows in link.rows if rows}) == len(link.rows) == len(self._rows)

    def _link(self, ours: Sequence[str], theirs: Sequence[str]) -> _Link:
        index: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for place, cells in enumerate(zip(*map(self._cells, theirs), strict=True)):
            if all(cells):
                index[tuple(map(_key, cells))].append(place)
        if ours:
            keys = zip(*(self._own[column] for column in ours), strict=True)
            found = [index.get(tuple(_key(cell or "") for cell in each), ()) for each in keys]
            return _Link(ours, theirs, found)
        # The table may give a longer path than the corpus has.
        tails: dict[str, list[int]] = defaultdict(list)
        for (path,), rows in index.items():
            for tail in _tails(path)[1:]:
                tails[tail] += rows
        named = {tail: rows for tail, rows in tails.items() if len(rows) == 1}
        named |= {path: rows for (path,), rows in index.items()}
        spellings = ([*_spellings(name), *_spellings(file)] for name, file in self._names)
        found = [next((named[it] for it in each if it in named), ()) for each in spellings]
        return _Link(ours, theirs, found)

    def _cells(self, column: str) -> list[str]:
        place = self.columns.index(column)
        return [row.cells[place] for row in self._rows]

    def _holds_numbers(self, column: str) -> bool:
        return all(parse_number(cell) is not None for cell in self._cells(column) if cell)

    def _numbers_rows(self, column: str) -> bool:
        is_unnamed = column == self.columns[0] and _ROW_NUMBERS.fullmatch(column_name(column))
        return bool(is_unnamed) and all(map(str.isdecimal, self._cells(column)))

    def _repeat(self, link: _Link) -> str | None:
        for (name, _), places in zip(self._names, link.rows, strict=True):
            rows = (self._rows[place] for place in places)
            first = next(rows, None)
            if first and (other := next((it for it in rows if it.cells != first.cells), None)):
                return (
                    f"{self.location}, lines {first.line} and {other.line}: two rows for {name!r}; "
                    f"keep one, or name other columns with {self._flag}."
                )
        return None

    def _refusal(self, problem: str, ours: str = "") -> InputError:
        own = find_name(list(self._own), ours)
        links = [self._link([own], [it]) for it in self.columns] if own else []
        best = max(links, key=lambda link: link.matched, default=None)
        example = best.key if best and best.matched else "COLUMN=ITS_COLUMN"
        return InputError(
            f"{problem} {self.location}; choose their column from {list_columns(self.columns)}, as "
            f"in {flag_with(self._flag, example)}. The documents have "
            f"{list_columns(['name', *self._own])}."
        )


def without_suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix
    return name.removesuffix(suffix) if re.fullmatch(r"\.[A-Za-z]\w{0,6}", suffix) else name


def _key(cell: str) -> str:
    """pandas writes 8 as 8.0, and Excel writes 008 as 8."""
    if number := re.fullmatch(r"0*(\d+)([.,]0+)?", cell):
        return number[1]
    tidy = " ".join(normalize("NFC", cell).casefold().split())
    return without_compression(tidy.replace("\\", "/"))


def _tails(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _spellings(name: str) -> list[str]:
    """The ways in which a table may name a document, the most exact first."""
    return [form for tail in _tails(_key(name)) for form in (tail, _key(without_suffix(tail)))]

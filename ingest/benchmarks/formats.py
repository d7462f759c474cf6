"""The formats that benchmarks come in. A file's reader gives its task and its items."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from statistics import fmean
from typing import Literal, NamedTuple
from unicodedata import normalize

from wordstab.ingest.benchmarks.grids import LABELS, TEXTS, Columns, Grid, read_grid, tab_rows
from wordstab.ingest.corpora.formats.interface import Start
from wordstab.ingest.corpora.formats.treebanks import parse_conllu
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.guessing import mostly
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import MAX_TITLE_ROWS, Row, parse_number
from wordstab.ingest.files.totals import without_totals

Task = Literal["word-similarity", "sentence-similarity", "classification", "tagging"]

_CONLLU = re.compile(r"^1(\t[^\t\n]+){9}$", re.MULTILINE)
_STS = re.compile(r"([^\t]*\t){2}\d{4}[^\t]*\t\d+\t\d[.,\d]*\t[^\t]+\t[^\t]+")
_SPACED_PAIR = re.compile(r"([^\s,;]+) +([^\s,;]+) +(-?\d[.,\d]*)\s*$")
_LABELLED_LINE = re.compile(
    r"(?:__label__(\S+)|([A-Z]+):[a-z]+)\s+(?!__label__)(\S.*)"
)  # fastText, TREC
_TABLE_LINE = re.compile(r".*(\t|[,;|]\s*-?\d[.,\d]*\s*$)")
_SHAPES = {_SPACED_PAIR: "two words and a rating", _LABELLED_LINE: "one label and a text"}

log = logging.getLogger(__name__)


class Item(NamedTuple):
    words: list[str]
    other_words: list[str] | None = None
    rating: float | None = None
    label: str | None = None
    tags: list[str] | None = None


Found = tuple[Task, list[Item]]


@dataclass(frozen=True)
class Reader:
    task: Task | None
    columns: Columns
    documents: str | None
    tokenizer: Tokenizer

    def read(self, text: Text, is_alone: bool) -> Found | None:
        """None for plain text among other files, which has its label in its name or folder."""
        lines = [line for line in text.sample_lines()[:200] if line.strip() and line[0] != "#"]
        if self.task == "tagging" or text.source.suffix == ".conllu" or _CONLLU.search(text.sample):
            return "tagging", list(self._tagged(text))
        if mostly(map(_STS.match, lines)) and self.columns == Columns():
            return self._rated(text, ((n, c[5], c[6], c[4]) for n, c in tab_rows(text, 7)))
        if mostly(map(_LABELLED_LINE.match, lines)):
            rows = (_matched(text, _LABELLED_LINE, *each) for each in _body(text, _LABELLED_LINE))
            return "classification", [self.labelled(m[3], m[1] or m[2]) for m in rows]
        if mostly(map(_SPACED_PAIR.match, lines)):
            return self._rated(text, ((n, c[0], c[1], c[2]) for n, c in _spaced_pairs(text)))
        if (
            is_alone
            or text.source.suffix in (".csv", ".tsv")
            or mostly(map(_TABLE_LINE.match, lines))
        ):
            grid = read_grid(text, self.columns)
            return self._texts(grid) if self._has_labels(grid) else self._pairs(text, grid)
        return None

    def labelled(self, text: str, label: str) -> Item:
        # AG News has backslashes for line ends, and " #39;" for "&#39;".
        mended = re.sub(r" ?&?(#\d+;)", r"&\1", text) if "&#" not in text else text
        words = self.tokenizer.words(mended.replace("\\", " "))
        return Item(words, label=normalize("NFKC", label).casefold())

    def _tagged(self, text: Text) -> Iterator[Item]:
        document = text.source.name
        for event in parse_conllu(text, self.tokenizer):
            if isinstance(event, Start):
                document = event.name
            elif self.documents is None or fnmatchcase(document, self.documents):
                if not event.tags or not all(event.tags):
                    reason = f"has a word without a universal tag in {event.text[:40]!r}"
                    raise FileError(text.location, reason)
                yield Item(event.tokens, tags=list(event.tags))

    def _has_labels(self, grid: Grid) -> bool:
        if self.task or self.columns.label or self.columns.score:
            return self.task == "classification" or (not self.task and bool(self.columns.label))
        if grid.named_sides():
            return False
        texts = grid.text_columns()
        if len(grid.columns) == 2 or grid.find(*LABELS) is not None:
            return bool(texts) and (
                len(texts) == 1 or any(map(self._has_sentences, map(grid.cells, texts)))
            )
        # A class's number, a title and a body, which is much longer than the other side of a pair.
        lengths = [fmean(map(len, grid.cells(column))) for column in texts]
        return (
            texts == [1, 2]
            and all(map(str.isdecimal, grid.cells(0)))
            and lengths[1] > 2 * lengths[0]
        )

    def _has_sentences(self, cells: list[str]) -> bool:
        # Some scripts have no spaces, and a hyphen makes three tokens of one word.
        return mostly(" " in cell or len(self.tokenizer.words(cell)) > 3 for cell in cells)

    def _texts(self, grid: Grid) -> Found:
        label = _label_column(grid, self.columns.label)
        named = grid.find(*TEXTS)
        columns = [grid.require(name, flag="--text-column") for name in self.columns.texts]
        columns = columns or ([named] if named is not None else grid.text_columns())
        if not (columns := [column for column in columns if column != label]):
            raise grid.fault("has no text beside its labels; give --text-column")
        return "classification", [
            self.labelled(" ".join(row.cells[column] for column in columns), grid.text(row, label))
            for row in grid.rows
        ]

    def _pairs(self, text: Text, grid: Grid) -> Found:
        first, second = sides = grid.sides(self.columns)
        score = grid.score(self.columns, sides)
        if score is None:
            raise grid.fault("has no column of ratings; give --rating-column or --task")
        rows = (
            (row.line, grid.text(row, first), grid.text(row, second), row.cells[score])
            for row in grid.rows
        )
        return self._rated(text, rows)

    def _rated(self, text: Text, rows: Iterable[tuple[int, str, str, str]]) -> Found:
        pairs = []
        for line, first, second, cell in rows:
            if (rating := parse_number(cell)) is None:
                reason = f"the rating {cell[:40]!r} is not a number; mend or delete the row"
                raise FileError(text.location, reason, line)
            if not (first and second):
                raise FileError(text.location, "lacks a side of its pair; delete the row", line)
            pairs.append((first, second, rating))
        has_sentences = self._has_sentences([side for pair in pairs for side in pair[:2]])
        if self.task == "sentence-similarity" or (has_sentences and not self.task):
            words = self.tokenizer.words
            return "sentence-similarity", [Item(words(a), words(b), score) for a, b, score in pairs]
        return "word-similarity", [Item([a], [b], score) for a, b, score in pairs]


def _label_column(grid: Grid, chosen: str | None) -> int:
    """By its name, or else the one with the fewest values."""
    if chosen:
        return grid.require(chosen, flag="--label-column")
    if (label := grid.find(*LABELS)) is not None:
        return label
    values = [len({*cells}) for cells in zip(*(row.cells for row in grid.rows), strict=True)]
    return min(range(len(values)), key=lambda column: (values[column] < 2, values[column]))


def _body(text: Text, pattern: re.Pattern[str]) -> list[tuple[int, str]]:
    """The numbered lines, without comments and without a title or header above the first item."""
    numbered = enumerate(map(str.strip, text.lines()), 1)
    lines = [(number, line) for number, line in numbered if line and not line.startswith("#")]
    top = lines[: MAX_TITLE_ROWS + 1]
    first = next((place for place, (_, line) in enumerate(top) if pattern.match(line)), 0)
    if first:
        log.info(
            "%s: took %r for a title.", text.location, " ".join(t for _, t in top[:first])[:80]
        )
    return lines[first:]


def _matched(text: Text, pattern: re.Pattern[str], number: int, line: str) -> re.Match[str]:
    if match := pattern.match(line):
        return match
    raise FileError(text.location, f"is not {_SHAPES[pattern]}, as the other lines are", number)


def _spaced_pairs(text: Text) -> list[Row]:
    lines = dict(_body(text, _SPACED_PAIR))
    rows = []
    for number, line in lines.items():
        *words, last = line.split()
        cells = [" ".join(words), "", last] if parse_number(last) is not None else [line, "", ""]
        match = _SPACED_PAIR.match(line)
        rows.append(Row(number, list(match.groups()) if match else cells))
    rows = without_totals(rows, text.location)
    for row in rows:
        _matched(text, _SPACED_PAIR, row.line, lines[row.line])
    return rows

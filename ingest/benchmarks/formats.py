"""The formats that benchmarks come in. A file's reader gives its task and its items."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from statistics import fmean
from typing import Literal, NamedTuple
from unicodedata import normalize

from wordstab.ingest.benchmarks.grids import LABELS, TEXTS, Columns, Grid, read_grid, tab_rows
from wordstab.ingest.corpora.formats.treebanks import parse_conllu
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.guessing import mostly
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import MAX_TITLE_ROWS, Row, parse_number
from wordstab.ingest.files.totals import without_totals
from wordstab.showing.messages import log

Task = Literal["word-similarity", "sentence-similarity", "classification", "tagging"]

_CONLLU = re.compile(r"^1(\t[^\t\n]+){9}$", re.MULTILINE)
_STS = re.compile(r"([^\t]*\t){2}\d{4}[^\t]*\t\d+\t\d[.,\d]*\t[^\t]+\t[^\t]+")
_SPACED_PAIR = re.compile(r"([^\s,;]+) +([^\s,;]+) +(-?\d[.,\d]*)\s*$")
# fastText's and TREC's
_LABELLED_LINE = re.compile(r"(?:__label__(\S+)|([A-Z]+):[a-z]+)\s+(?!__label__)(\S.*)")
_TABLE_LINE = re.compile(r".*(\t|[,;|]\s*-?\d[.,\d]*\s*$)")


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
        lines = [line for line in text.sample_lines[:200] if line.strip() and line[0] != "#"]
        if self.task == "tagging" or text.source.suffix == ".conllu" or _CONLLU.search(text.sample):
            return "tagging", list(self._tagged(text))
        if mostly(map(_STS.match, lines)) and self.columns == Columns():
            return self._rated(text, tab_rows(text, 7), 5, 6, 4)
        if mostly(map(_LABELLED_LINE.match, lines)):
            return "classification", list(self._labelled_lines(text))
        if mostly(map(_SPACED_PAIR.match, lines)):
            return self._rated(text, _spaced_pairs(text), 0, 1, 2)
        is_table = text.source.suffix in (".csv", ".tsv") or mostly(map(_TABLE_LINE.match, lines))
        if not (is_alone or is_table):
            return None
        grid = read_grid(text, self.columns)
        if self._has_labels(grid):
            return self._texts(grid)
        sides = grid.sides(self.columns)
        if (score := grid.score(self.columns, sides)) is None:
            raise grid.fault("has no column of ratings; give --rating-column or --task")
        return self._rated(text, grid.filled_rows(*sides), *sides, score)

    def labelled(self, text: str, label: str) -> Item:
        # AG News has backslashes for line ends, and " #39;" for "&#39;".
        mended = re.sub(r" ?&?(#\d+;)", r"&\1", text) if "&#" not in text else text
        words = self.tokenizer.words(mended.replace("\\", " "))
        return Item(words, label=normalize("NFKC", label).casefold())

    def _labelled_lines(self, text: Text) -> Iterator[Item]:
        for number, line in _body(text, _LABELLED_LINE):
            if not (match := _LABELLED_LINE.match(line)):
                raise FileError(text.location, "is not one label and a text, as others are", number)
            yield self.labelled(match[3], match[1] or match[2])

    def _tagged(self, text: Text) -> Iterator[Item]:
        for document, sentence in parse_conllu(text, self.tokenizer):
            if self.documents is None or fnmatchcase(document, self.documents):
                if not sentence.tags or not all(sentence.tags):
                    reason = f"has a word without a universal tag in {sentence.text[:40]!r}"
                    raise FileError(text.location, reason)
                yield Item(sentence.tokens, tags=list(sentence.tags))

    def _has_labels(self, grid: Grid) -> bool:
        if self.task or self.columns.label or self.columns.score:
            return self.task == "classification" or (not self.task and bool(self.columns.label))
        if grid.named_sides():
            return False
        texts = grid.text_columns()
        if len(grid.columns) == 2 or grid.find(*LABELS) is not None:
            return len(texts) == 1 or any(map(self._has_sentences, map(grid.cells, texts)))
        # A class's number, a title and a body, which is much longer than the other side of a pair.
        lengths = [fmean(map(len, grid.cells(column))) for column in texts]
        has_class = texts == [1, 2] and all(map(str.isdecimal, grid.cells(0)))
        return has_class and lengths[1] > 2 * lengths[0]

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
            self.labelled(" ".join(row.cells[column] for column in columns), row.cells[label])
            for row in grid.filled_rows(label)
        ]

    def _rated(self, text: Text, rows: Iterable[Row], *columns: int) -> Found:
        """`columns` are those of the two sides and the rating."""
        pairs = []
        for line, cells in rows:
            first, second, cell = map(cells.__getitem__, columns)
            if not (first and second):
                raise FileError(text.location, "lacks a pair's two sides; mend or delete it", line)
            if (rating := parse_number(cell)) is None:
                reason = f"the rating {cell[:40]!r} is not a number; mend or delete the row"
                raise FileError(text.location, reason, line)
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
    lines = [(at, line.strip()) for at, line in text.filled_lines() if line.lstrip()[0] != "#"]
    top = lines[: MAX_TITLE_ROWS + 1]
    first = next((place for place, (_, line) in enumerate(top) if pattern.match(line)), 0)
    if first:
        title = " ".join(line for _, line in top[:first])
        log.info("%s: took %r for a title.", text.location, title[:80])
    return lines[first:]


def _spaced_pairs(text: Text) -> list[Row]:
    """A line that is no pair, such as a total, has no second side."""
    rows = []
    for number, line in _body(text, _SPACED_PAIR):
        *words, last = line.split()
        cells = [" ".join(words), "", last] if parse_number(last) is not None else [line, "", ""]
        match = _SPACED_PAIR.match(line)
        rows.append(Row(number, list(match.groups()) if match else cells))
    return without_totals(rows, text.location)

"""word2vec text, fastText .vec, GloVe and their like: a word and its numbers on each line."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile

import pyarrow as pa
import pyarrow.compute as pc

from wordstab.arrays import Vectors
from wordstab.ingest.files.decoding import undecodable
from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.formats.files import decode_words
from wordstab.ingest.vectors.misreading import starts_with_coordinate
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import (
    NUMBER,
    VALUES_A_BATCH,
    Labels,
    Matrix,
    Rows,
    check_header,
    check_size,
    wrong_length,
)
from wordstab.showing.messages import counted_few, log, shortened

MAX_LINE_BYTES = 1 << 20

HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})\s*")
_NUMBER = re.compile(NUMBER.pattern.encode(), re.IGNORECASE)
_ENDS_IN_FRACTION = re.compile(r"\s[-+]?\d*[.,]\d+(e[-+]?\d+)?$", re.IGNORECASE)
_SAMPLE_ROWS = 50
_NO_WORD = b"_"  # put before a row that has none, so that all rows are split alike

Line = tuple[int, bytes]


def read(source: Source, options: VectorOptions) -> Rows:
    location, lines = source.location, _lines(source, options.encoding)
    sample = list(islice(lines, _SAMPLE_ROWS))
    if not sample:
        raise FileError(location, "holds no vectors")
    if b"\r" in sample[0][1] and len(sample) == 1:
        raise FileError(location, "lines end in a carriage return alone; save it with LF or CRLF")
    promised = None
    if header := HEADER.fullmatch(sample[0][1]):
        promised, dimensions = int(header[1]), int(header[2])
        check_header(source, promised, dimensions)
        del sample[0]
    else:
        dimensions = _usual_dimensions(location, sample)
    has_words = _has_words(sample, dimensions if header else None)
    dimensions += not (has_words or header)
    check_size(location, 1, dimensions)

    raw_words: list[bytes] = []
    matrix = Matrix(location)
    rows = chain(sample, lines)
    if not has_words:
        rows = chain((number, _NO_WORD + b" " + line) for number, line in rows)
    while batch := list(islice(rows, VALUES_A_BATCH // dimensions)):
        split = [_split(location, line, dimensions) for line in batch]
        raw_words += [word for word, _ in split]
        values = _parse(location, batch, [numbers for _, numbers in split])
        matrix.add(values.reshape(-1, dimensions))
    if promised not in (None, len(raw_words)):
        reason = (
            f"expected {promised:,} words, as the header says, and found {len(raw_words):,}; "
            "get a whole copy, or correct its first line"
        )
        raise FileError(location, reason)
    if has_words:
        words = decode_words(location, raw_words)
        _check_long_rows(location, words, dimensions)
        return Rows(Labels(_unquoted(words)), matrix.whole())
    if long := [row for row, word in enumerate(raw_words) if word != _NO_WORD]:
        found = dimensions + len(raw_words[long[0]].split()) - 1
        raise wrong_length(location, long[0], dimensions, found)
    return Rows(None, matrix.whole())


def _has_words(sample: Sequence[Line], stated_dimensions: int | None) -> bool:
    """The Embedding Projector and numpy.savetxt write the numbers alone."""
    rows = [line.decode("latin-1").split() for _, line in sample]
    if stated_dimensions is None:
        return not (all(rows) and starts_with_coordinate(rows))
    return not all(
        len(row) == stated_dimensions and NUMBER.fullmatch(row[0]) and not line[:1].isspace()
        for row, (_, line) in zip(rows, sample, strict=True)
    )


def _unquoted(words: list[str]) -> list[str]:
    """R puts quotes around every word. Among bare words, quotes belong to the word."""
    if all(len(word) > 1 and word[0] == word[-1] == '"' for word in words):
        return [re.sub(r'[\\"]"', '"', word[1:-1]) for word in words]
    return words


def _lines(source: Source, encoding: str | None) -> Iterator[Line]:
    """The lines that hold something, in UTF-8. Only a line feed ends one."""
    if source.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = encoding or "utf-16"
    lines = iter(lambda: source.stream.readline(MAX_LINE_BYTES), b"")
    if encoding not in (None, "utf-8"):
        text = io.TextIOWrapper(source.stream, encoding, newline="\n")
        lines = iter(lambda: text.readline(MAX_LINE_BYTES).encode(), b"")
    try:
        for number, line in enumerate(lines, 1):
            if len(line) >= MAX_LINE_BYTES:
                raise FileError(source.location, "is over 1 MB; put one word on each line", number)
            if line := (line if number > 1 else line.removeprefix(codecs.BOM_UTF8)).rstrip():
                yield number, line
    except UnicodeError as error:
        raise undecodable(source.location, str(encoding)) from error


def count_numbers(line: bytes) -> int:
    """How many numbers end the line. Its first field is a word, whatever it looks like."""
    return len(list(takewhile(_NUMBER.fullmatch, line.split()[:0:-1])))


def _usual_dimensions(location: str, sample: Sequence[Line]) -> int:
    counts = Counter(count_numbers(line) for _, line in sample)
    # On a draw the longer wins, so that a row cut short is refused rather than believed.
    if dimensions := max(counts, key=lambda count: (counts[count], count)):
        return dimensions
    number, line = sample[len(sample) // 2]
    if b"\0" in line:
        reason = "is in no known format of vectors; if it is UTF-16 text, add --encoding utf-16-le"
        raise FileError(location, reason)
    reason = (
        f"expected a word and numbers, found {_show(line)}; "
        "separate them with spaces or tabs, or add --format csv if it is a table"
    )
    raise FileError(location, reason, number)


def _split(location: str, numbered: Line, dimensions: int) -> tuple[bytes, bytes]:
    """The word, and the last `dimensions` fields with one space between each two."""
    number, line = numbered
    if line.count(b" ") == dimensions and b"\t" not in line:
        word, _, numbers = line.partition(b" ")
        return word, numbers
    fields = line.rsplit(None, dimensions)
    if len(fields) > dimensions:
        return fields[0], b" ".join(fields[1:])
    if len(fields) == dimensions and line[:1].isspace():  # the word is white space itself
        return line[: line.index(fields[0]) - 1], b" ".join(fields)
    reason = (
        f"expected {dimensions} numbers after the word and found {count_numbers(line)} in "
        f"{_show(line.removeprefix(_NO_WORD + b' '))}; remove any title or row that is cut short"
    )
    raise FileError(location, reason, number)


def _parse(location: str, batch: Sequence[Line], rows: Sequence[bytes]) -> Vectors:
    try:
        fields = pc.split_pattern(pa.array([row.replace(b",", b".") for row in rows]), " ")
        values: Vectors = fields.flatten().cast(pa.float32()).to_numpy()
    except pa.ArrowInvalid as error:
        cells = (
            (at, it) for (at, _), row in zip(batch, rows, strict=True) for it in row.split(b" ")
        )
        number, cell = next((at, it) for at, it in cells if not _NUMBER.fullmatch(it))
        reason = (
            f"expected {rows[0].count(b' ') + 1} numbers after the word and found {_show(cell)} "
            "among them; correct the row, or remove it if it is a title or column names"
        )
        raise FileError(location, reason, number) from error
    return values


def _check_long_rows(location: str, words: Sequence[str], dimensions: int) -> None:
    """A row with too many numbers reads as a word that holds a space and ends in a number."""
    suspects = [word for word in words if _ENDS_IN_FRACTION.search(word)]
    if len(suspects) > len(words) / 2:
        reason = (
            f"expected {dimensions} numbers a row and found more in most rows "
            f"({counted_few(suspects)}); correct the header"
        )
        raise FileError(location, reason)
    if suspects:
        log.warning(
            "%s: rows with more than %d numbers were read as words that end in a number (%s).",
            *(location, dimensions, counted_few(suspects)),
        )


def _show(text: bytes) -> str:
    return repr(shortened(text.decode(errors="replace"), 40))

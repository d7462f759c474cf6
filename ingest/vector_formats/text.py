"""word2vec text, fastText .vec and GloVe: a word and its numbers on each line."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordstab.arrays import Vectors
from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import Rows, check_size, examples
from wordstab.ingest.vector_formats.files import decode_words, numbered_lines
from wordstab.progress import progress_bar

logger = logging.getLogger(__name__)

HEADER = re.compile(rb"\s*(\d{1,30})[ \t]+(\d{1,30})\s*")
_NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_ENDS_IN_FRACTION = re.compile(r"\s[-+]?\d*[.,]\d+(e[-+]?\d+)?$", re.IGNORECASE)
_SAMPLE_ROWS = 50
_VALUES_A_BATCH = 1 << 18

Line = tuple[int, bytes]


def read(path: Path, encoding: str | None) -> Rows:
    stripped = ((number, line.rstrip()) for number, line in numbered_lines(path, encoding))
    lines = (line for line in stripped if line[1])
    sample = list(islice(lines, _SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{path}: holds no vectors.")
    if b"\r" in sample[0][1] and len(sample) == 1:
        raise InputError(f"{path}: lines end in a carriage return alone. Save it with LF or CRLF.")
    promised = None
    if header := HEADER.fullmatch(sample[0][1]):
        promised, dimensions = int(header[1]), int(header[2])
        del sample[0]
    else:
        dimensions = _usual_dimensions(path, sample)
    check_size(path, 1 if promised is None else promised, dimensions)

    raw_words: list[bytes] = []
    values = bytearray()
    rows = chain(sample, lines)
    with progress_bar(f"Reading {path.name}", promised, unit=" words") as bar:
        while batch := list(islice(rows, _VALUES_A_BATCH // dimensions)):
            split = [_split(path, line, dimensions) for line in batch]
            raw_words += [word for word, _ in split]
            check_size(path, len(raw_words), dimensions)
            values += _parse(path, batch, [numbers for _, numbers in split]).data
            bar.update(len(batch))
    if promised not in (None, len(raw_words)):
        raise InputError(
            f"{path}: expected {promised:,} words, as the header says, and found "
            f"{len(raw_words):,}. Copy the file again, or correct its first line."
        )
    words = decode_words(path, raw_words)
    _check_long_rows(path, words, dimensions)
    return words, np.frombuffer(values, np.float32).reshape(-1, dimensions)


def count_numbers(line: bytes) -> int:
    """How many numbers end the line. Its first field is a word, whatever it looks like."""
    return len(list(takewhile(_NUMBER.fullmatch, line.split()[:0:-1])))


def _usual_dimensions(path: Path, sample: Sequence[Line]) -> int:
    counts = Counter(count_numbers(line) for _, line in sample)
    # On a draw the longer wins, so that a row cut short is refused rather than believed.
    if dimensions := max(counts, key=lambda count: (counts[count], count)):
        return dimensions
    number, line = sample[len(sample) // 2]
    if b"\0" in line:
        raise InputError(
            f"{path}: not a format of vectors that wordstab knows. "
            "If it is UTF-16 text, add --encoding utf-16-le."
        )
    raise InputError(
        f"{path}, line {number}: expected a word and numbers, found {_show(line)}. "
        "Separate them with spaces or tabs, not commas or semicolons, and use no quotes."
    )


def _split(path: Path, numbered: Line, dimensions: int) -> tuple[bytes, bytes]:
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
    raise InputError(
        f"{path}, line {number}: expected {dimensions} numbers after the word and found "
        f"{count_numbers(line)} in {_show(line)}. Remove any title or row that is cut short."
    )


def _parse(path: Path, batch: Sequence[Line], rows: Sequence[bytes]) -> Vectors:
    try:
        fields = pc.split_pattern(pa.array([row.replace(b",", b".") for row in rows]), " ")
        values: Vectors = fields.flatten().cast(pa.float32()).to_numpy()
    except pa.ArrowInvalid as error:
        for (number, _), row in zip(batch, rows, strict=True):
            for field in row.split(b" "):
                if not _NUMBER.fullmatch(field):
                    raise InputError(
                        f"{path}, line {number}: expected {row.count(b' ') + 1} numbers after the "
                        f"word and found {_show(field)} among them. Correct the row, or remove "
                        "it if it is a title or column names."
                    ) from error
        raise
    return values


def _check_long_rows(path: Path, words: Sequence[str], dimensions: int) -> None:
    """A row with too many numbers reads as a word that holds a space and ends in a number."""
    suspects = [word for word in words if _ENDS_IN_FRACTION.search(word)]
    if len(suspects) > len(words) / 2:
        raise InputError(
            f"{path}: expected {dimensions} numbers a row and found more in most rows "
            f"({examples(suspects)}). Correct the header."
        )
    if suspects:
        logger.warning(
            "%s: rows with more than %d numbers were read as words that end in a number (%s).",
            *(path, dimensions, examples(suspects)),
        )


def _show(text: bytes) -> str:
    return repr(text[:40].decode(errors="replace") + "..." * (len(text) > 40))

"""Bytes from files that may be compressed, and words from bytes."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import examples

logger = logging.getLogger(__name__)

MAX_LINE_LENGTH = 1 << 20
_CHUNK_BYTES = 1 << 24
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    opener = _OPENERS.get(path.suffix.lower())
    with opener(path, "rb") if opener else path.open("rb", buffering=0) as file:
        yield io.BufferedReader(cast(io.RawIOBase, file), 1 << 16)


def read_exactly(file: BinaryIO, size: int) -> bytearray:
    """Memory grows with what the file holds, not with what its header promises."""
    data = bytearray()
    while len(data) < size:
        if not (chunk := file.read(min(size - len(data), _CHUNK_BYTES))):
            raise EOFError(f"expected {size:,} more bytes, found {len(data):,}")
        data += chunk
    return data


def numbered_lines(path: Path, encoding: str | None) -> Iterator[tuple[int, bytes]]:
    """Lines in UTF-8 without their ends. Only a line feed ends one."""
    with open_bytes(path) as file:
        if file.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            encoding = encoding or "utf-16"
        lines = iter(lambda: file.readline(MAX_LINE_LENGTH), b"")
        if encoding and codecs.lookup(encoding).name != "utf-8":
            text = io.TextIOWrapper(file, encoding, newline="\n")
            lines = iter(lambda: text.readline(MAX_LINE_LENGTH).encode(), b"")
        for number, line in enumerate(lines, 1):
            if len(line) >= MAX_LINE_LENGTH:
                raise InputError(f"{path}, line {number}: over 1 MB. Put one word on each line.")
            yield (
                number,
                (line if number > 1 else line.removeprefix(codecs.BOM_UTF8)).rstrip(b"\r\n"),
            )


def decode_words(path: Path, raw: Sequence[bytes], encoding: str | None = None) -> list[str]:
    """word2vec cuts long words inside a character. Escapes keep such words distinct."""
    encoding = encoding or "utf-8"
    words, broken = [], []
    for word in raw:
        try:
            words.append(word.decode(encoding))
        except UnicodeDecodeError:
            words.append(word.decode(encoding, "backslashreplace"))
            broken.append(words[-1])
    if broken:
        logger.warning(
            "%s: kept words that are not valid %s, with bytes as escapes (%s). "
            "If the file has another encoding, name it, as in --encoding cp1252.",
            *(path, encoding, examples(broken)),
        )
    return words

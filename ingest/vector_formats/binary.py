"""word2vec binary: a header line, then each word, a space and its float32 values."""

import codecs
import re
from pathlib import Path

import numpy as np

from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import Rows, check_size
from wordstab.ingest.vector_formats.files import decode_words, open_bytes
from wordstab.ingest.vector_formats.text import HEADER

_CHUNK_BYTES = 1 << 20
_MAX_WORD_BYTES = 1 << 16
_CONTROL = re.compile(rb"[\x00-\x1f]")


def read(path: Path, encoding: str | None) -> Rows:
    words: list[bytes] = []
    values = bytearray()
    with open_bytes(path) as file:
        if not (header := HEADER.fullmatch(file.readline(100))):
            raise InputError(f"{path}: no word2vec header on line 1. Leave out --format.")
        promised, dimensions = int(header[1]), int(header[2])
        check_size(path, promised, dimensions)
        size = 4 * dimensions
        data = b""
        while len(data) < size + _MAX_WORD_BYTES and (chunk := file.read(_CHUNK_BYTES)):
            data += chunk
            start = 0
            while 0 <= (space := data.find(b" ", start)) < len(data) - size:
                words.append(data[start:space].lstrip(b"\n"))  # the C tool ends rows with one
                start = space + 1 + size
                values += data[space + 1 : start]
            data = data[start:]
    _check_alignment(path, words, values, size, encoding or "utf-8")
    if len(words) != promised or data.strip():
        raise InputError(
            f"{path}: expected {promised:,} words of {dimensions} dimensions, as the header says, "
            f"and found {len(words):,}{' and part of a row' if data.strip() else ''}. "
            "Copy the file again, or add --format text if it is text."
        )
    return decode_words(path, words, encoding), np.frombuffer(values, "<f4").reshape(-1, dimensions)


def is_plain(data: bytes, encoding: str) -> bool:
    """Whether the bytes are text without control characters, perhaps cut inside a character."""
    try:
        codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError:
        return False
    return not _CONTROL.search(data)


def _check_alignment(
    path: Path, words: list[bytes], values: bytearray, size: int, encoding: str
) -> None:
    """gensim writes words with spaces, which this format cannot hold.

    The rest of such a word is read as numbers, and its last numbers as part of the next word.
    """
    for row, following in enumerate(words[1:]):
        if following.isalnum() or is_plain(following, encoding):
            continue
        rest, space, _ = bytes(values[row * size : (row + 1) * size]).partition(b" ")
        if rest and space and is_plain(rest + space, encoding):
            word = (words[row] + space + rest).decode(encoding, "replace")
            raise InputError(
                f"{path}, word {row + 1:,}: {word!r} seems to hold a space, which word2vec binary "
                "cannot. Save the vectors as text, or add --encoding if they are not UTF-8."
            )

"""word2vec binary: a header line, then each word, a space and its float32 values."""

import codecs
import re

import numpy as np

from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.formats.files import decode_words
from wordstab.ingest.vectors.formats.text import HEADER
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import Labels, Rows, check_header, check_size

_CHUNK_BYTES = 1 << 20
_MAX_WORD_BYTES = 1 << 16
_CONTROL = re.compile(rb"[\x00-\x1f]")


def read(source: Source, options: VectorOptions) -> Rows:
    words: list[bytes] = []
    values = bytearray()
    file, location = source.stream, source.location
    if not (header := HEADER.fullmatch(file.readline(100))):
        raise FileError(location, "is not a word2vec header; leave out --format", 1)
    promised, dimensions = int(header[1]), int(header[2])
    check_header(source, promised, dimensions)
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
        check_size(location, len(words) or 1, dimensions)
    _check_alignment(location, words, values, size, options.encoding or "utf-8")
    if len(words) != promised or data.strip():
        reason = (
            f"expected {promised:,} words of {dimensions} dimensions, as the header says, "
            f"and found {len(words):,}{' and part of a row' if data.strip() else ''}; "
            "get a whole copy, or add --format text if it is text"
        )
        raise FileError(location, reason)
    vectors = np.frombuffer(values, "<f4").reshape(-1, dimensions)
    return Rows(Labels(decode_words(location, words, options.encoding)), vectors)


def is_plain(data: bytes, encoding: str) -> bool:
    """Whether the bytes are text without control characters, perhaps cut inside a character."""
    try:
        codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError:
        return False
    return not _CONTROL.search(data)


def _check_alignment(
    location: str, words: list[bytes], values: bytearray, size: int, encoding: str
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
            reason = (
                f"{word!r} seems to hold a space, which word2vec binary cannot; "
                "save the vectors as text, or add --encoding if they are not UTF-8"
            )
            raise FileError(f"{location}, word {row + 1:,}", reason)

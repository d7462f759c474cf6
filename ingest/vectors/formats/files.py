"""Bytes from a vector file, and words from bytes."""

import logging
from collections.abc import Sequence

from wordstab.ingest.files.streams import Source, unreadable
from wordstab.messages import counted_few

log = logging.getLogger(__name__)

_CHUNK_BYTES = 1 << 24


def read_exactly(source: Source, size: int) -> bytearray:
    """Memory grows with what the file holds, not with what its header promises."""
    data = bytearray()
    while len(data) < size:
        if not (chunk := source.stream.read(min(size - len(data), _CHUNK_BYTES))):
            raise unreadable(source.location, f"expected {size:,} more bytes, found {len(data):,}")
        data += chunk
    return data


def decode_words(location: str, raw: Sequence[bytes], encoding: str | None = None) -> list[str]:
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
        log.warning(
            "%s: kept words that are not valid %s, with bytes as escapes (%s); "
            "if the file has another encoding, name it, as in --encoding cp1252.",
            *(location, encoding, counted_few(broken)),
        )
    return words

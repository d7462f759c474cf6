"""fastText .bin: a word's vector is the mean of its own row and its character n-grams' rows.

gensim's reader never returns from a file cut inside the vocabulary, and takes no classifier.
"""

import io
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from wordstab.errors import InputError
from wordstab.ingest.vector_formats.cleaning import Rows, check_size
from wordstab.ingest.vector_formats.files import decode_words, open_bytes, read_exactly
from wordstab.progress import progress_bar

MAGIC = struct.pack("<i", 793712314)
_END_OF_SENTENCE = b"</s>"
_SUPERVISED = 3
_CHARACTER_START = re.compile(rb"[^\x80-\xbf]")


def read(path: Path, encoding: str | None) -> Rows:
    with open_bytes(path) as file:
        if file.read(4) != MAGIC:
            raise InputError(f"{path}: not a fastText model of 2017 or later. Give its .vec file.")
        version, dimensions, model, buckets, shortest, longest = _unpack(file, "<2i24x4i12x")
        entries, count, pruned = _unpack(file, "<2i12xq")
        check_size(path, count, dimensions)
        words = [_read_entry(file) for _ in range(entries)][:count]  # labels come last
        if pruned >= 0 or _unpack(file, "?")[0]:
            raise InputError(f"{path}: a quantised fastText model. Give its .bin or .vec file.")
        shape = _unpack(file, "<2q")
        if shape != (count + buckets, dimensions) or len(words) < count or buckets < 0:
            raise InputError(f"{path}: the matrix does not match the header. Copy the file again.")
        data = read_exactly(file, 4 * shape[0] * dimensions)
    matrix = np.frombuffer(data, "<f4").reshape(shape)
    if not buckets or (version == 11 and model == _SUPERVISED):
        longest = 0

    from gensim.models.fasttext import ft_hash_bytes

    vectors = np.empty((count, dimensions), np.float32)
    with progress_bar(f"Reading {path.name}", count, unit=" words") as bar:
        for row, word in enumerate(words):
            ngrams = _ngrams(word, shortest, longest)
            parts = [row, *(count + ft_hash_bytes(ngram) % buckets for ngram in ngrams)]
            vectors[row] = matrix[parts].mean(axis=0)
            bar.update()
    return decode_words(path, words, encoding), vectors


def _unpack(file: io.BufferedReader, layout: str) -> tuple[Any, ...]:
    return struct.unpack(layout, read_exactly(file, struct.calcsize(layout)))


def _read_entry(file: io.BufferedReader) -> bytes:
    word = bytearray()
    while (byte := file.read(1)) != b"\0":
        if not byte:
            raise EOFError("it ends inside the vocabulary")
        word += byte
    file.read(9)  # its count and type
    return bytes(word)


def _ngrams(word: bytes, shortest: int, longest: int) -> Iterator[bytes]:
    if word == _END_OF_SENTENCE:
        return
    marked = b"<" + word + b">"
    starts = [match.start() for match in _CHARACTER_START.finditer(marked)] + [len(marked)]
    for length in range(max(shortest, 1), min(longest + 1, len(starts))):
        spans = list(zip(starts, starts[length:], strict=False))
        for start, end in spans[1:-1] if length == 1 else spans:  # never a mark alone
            yield marked[start:end]

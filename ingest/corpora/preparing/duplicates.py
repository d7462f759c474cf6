"""Dropping documents that repeat an earlier one, exactly or nearly."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wordstab.ingest.corpora.chunks import SentenceChunk, twice
from wordstab.ingest.corpora.tokenizer import Memo
from wordstab.showing.messages import counted, log, quoted_few

MIN_RESEMBLANCE = 0.8  # the share of their runs of three tokens that two documents have in common
_RUN = 3
_HASHES = 128
_BAND = 4  # documents are compared if this many hashes in a row agree
_RUNS_AT_ONCE = 4096
# From a hash function, which no release of NumPy can change as it can a random generator.
_FACTORS = np.frombuffer(hashlib.shake_128().digest(8 * (_HASHES + _RUN)), "<u8") | np.uint64(1)


def without_duplicates(chunks: Iterable[SentenceChunk], near: bool) -> Iterator[SentenceChunk]:
    dropped = []
    with twice(chunks) as (first_pass, second_pass):
        documents = _documents(first_pass)
        repeats = iter(_nearly_repeats(documents) if near else _repeats(documents))
        for chunk in second_pass:
            if chunk.is_first and (is_repeat := next(repeats)) and chunk.items:
                dropped.append(chunk.start.name)
            if not is_repeat:
                yield chunk
    names = f": {quoted_few(dropped)}" if dropped else ""
    log.info("Dropped %s%s.", counted(len(dropped), "duplicate document"), names)


_Documents = Iterator[Iterator[list[str]]]  # each as the tokens of its chunks


def _documents(chunks: Iterable[SentenceChunk]) -> _Documents:
    number = 0
    for _, own in groupby(((number := number + it.is_first, it) for it in chunks), itemgetter(0)):
        yield ([token for each in chunk.items for token in each.tokens] for _, chunk in own)


def _repeats(documents: _Documents) -> list[bool]:
    seen: set[bytes] = set()
    repeats = []
    for document in documents:
        digest = hashlib.blake2b(digest_size=16)
        for tokens in document:
            digest.update("\0".join([*tokens, ""]).encode())
        repeats.append(digest.digest() in seen)
        seen.add(digest.digest())
    return repeats


def _nearly_repeats(documents: _Documents) -> list[bool]:
    """MinHash (Broder 1997): the share of equal hashes estimates the share of common runs."""
    signatures = _signatures(documents)
    repeats = np.zeros(len(signatures), bool)
    for band in signatures.view(f"u{signatures.itemsize * _BAND}").T:
        _, firsts, groups = np.unique(band, return_index=True, return_inverse=True)
        later = np.flatnonzero((firsts[groups] != np.arange(len(band))) & ~repeats)
        agreement = (signatures[later] == signatures[firsts[groups[later]]]).mean(axis=1)
        repeats[later[agreement >= MIN_RESEMBLANCE]] = True
    return list(repeats.tolist())


def _signatures(documents: _Documents) -> NDArray[np.uint16]:
    """For each document and hash function, 16 bits of its least hash of a run."""
    codes = Memo(lambda token: zlib.crc32(token.encode()))
    signatures = bytearray()
    for document in documents:
        least = np.full(_HASHES, np.iinfo(np.uint64).max, np.uint64)
        for tokens in filter(None, document):
            padding = [0] * (_RUN - len(tokens))
            numbers = np.array([*map(codes.__getitem__, tokens), *padding], np.uint64)
            runs = sliding_window_view(numbers, _RUN) @ _FACTORS[:_RUN]
            runs ^= runs >> np.uint64(32)
            for start in range(0, len(runs), _RUNS_AT_ONCE):
                hashes = runs[start : start + _RUNS_AT_ONCE, None] * _FACTORS[_RUN:]
                least = np.minimum(least, hashes.min(axis=0))
        signatures += (least >> np.uint64(24)).astype(np.uint16).tobytes()
    return np.frombuffer(signatures, np.uint16).reshape(-1, _HASHES)

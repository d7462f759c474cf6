"""The arrays that pass between the layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Counts = NDArray[np.int64]
Vectors = NDArray[np.float32]
Floats = NDArray[np.float32]  # that are no vectors, such as weights
Doubles = NDArray[np.float64]
Mask = NDArray[np.bool_]

UNIVERSAL_TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip

MAX_SENTENCE_TOKENS = 1000

# With fewer documents than this, a resample of them has too few possible outcomes.
MIN_DOCUMENTS = 20
_BLOCKS, _MAX_BLOCK_SENTENCES = 500, 100
_TOKENS_A_CHUNK = 4_000_000


def block_size(documents: int, sentences: int) -> int | None:
    """Sentences in each block that stands in for a document, or None if documents will do."""
    if documents >= MIN_DOCUMENTS:
        return None
    return min(max(sentences // _BLOCKS, 1), _MAX_BLOCK_SENTENCES)


def row_norms(vectors: NDArray[np.floating]) -> Doubles:
    """In double precision, without a copy of the vectors."""
    norms: Doubles = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    return norms


@dataclass(frozen=True)
class Parses:
    """Dependency trees, with an entry for each token of the corpus."""

    heads: Ids  # the head's position in its sentence, from 1; 0 for none
    relations: Ids  # index into relation_names
    relation_names: Sequence[str]  # as in the treebank, subtypes included: "nmod:poss"


@dataclass(frozen=True)
class EncodedCorpus:
    """A corpus as word ids. The arrays may be read-only memory maps."""

    words: Sequence[str]
    tokens: Ids
    # Sentence i is tokens[sentence_starts[i]:sentence_starts[i + 1]]: 1 to MAX_SENTENCE_TOKENS.
    sentence_starts: Offsets
    # Document j is the sentences from document_starts[j] up to document_starts[j + 1].
    document_starts: Offsets
    parses: Parses | None = None

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_starts) - 1

    @property
    def document_count(self) -> int:
        return len(self.document_starts) - 1

    @cached_property
    def document_bounds(self) -> Offsets:
        """As `document_starts`, in tokens."""
        return self.sentence_starts[self.document_starts]

    def unit_starts(self) -> Offsets:
        """Bounds, in sentences, of what is shuffled or drawn: documents, or blocks within them."""
        size = block_size(self.document_count, self.sentence_count)
        if size is None:
            return self.document_starts
        blocks = [np.arange(start, end, size) for start, end in pairwise(self.document_starts)]
        return np.concatenate([*blocks, [self.sentence_count]])

    def units_using(self) -> Counts:
        """For each word, the number of those documents or blocks that use it."""
        starts, size = self.sentence_starts[self.unit_starts()], len(self.words)
        counts, last_unit = np.zeros(size, np.int64), np.full(size, -1)
        for first in range(0, len(self.tokens), _TOKENS_A_CHUNK):
            tokens = self.tokens[first : first + _TOKENS_A_CHUNK]
            lengths = np.diff(starts.clip(first, first + len(tokens)))
            pairs = np.sort(np.repeat(np.arange(len(lengths)) * size, lengths) + tokens)
            units, words = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], size)
            # A unit may have begun in the chunk before.
            counts += np.bincount(words[units != last_unit[words]], minlength=size)
            np.maximum.at(last_unit, words, units)
        return counts


@dataclass(frozen=True)
class Space:
    """One embedding: a finite, non-zero row of `vectors` for each of the distinct `words`."""

    words: Sequence[str]
    vectors: Vectors


def ranks_in(owners: Ids | Offsets) -> Offsets:
    """Each entry's place among those of its owner, which ascend."""
    sizes = np.bincount(owners)
    return np.asarray(np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners])


def earlier_equals(codes: Offsets) -> Offsets:
    """How often each code has come before."""
    order, counts = np.argsort(codes, kind="stable"), np.empty_like(codes)
    counts[order] = ranks_in(codes[order])
    return counts

"""The arrays that pass between the layers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Offsets = NDArray[np.int64]
Counts = NDArray[np.int64]
Vectors = NDArray[np.float32]

UNIVERSAL_TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip

MAX_SENTENCE_TOKENS = 1000


def row_norms(vectors: NDArray[np.floating]) -> NDArray[np.float64]:
    """In double precision, without a copy of the vectors."""
    norms: NDArray[np.float64] = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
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


@dataclass(frozen=True)
class Space:
    """One embedding: a finite, non-zero row of `vectors` for each of the distinct `words`."""

    words: Sequence[str]
    vectors: Vectors

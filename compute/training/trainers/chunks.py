"""Walking through chosen sentences a bounded number of tokens at a time."""

from collections.abc import Iterator

import numpy as np

from wordstab.arrays import EncodedCorpus, Offsets
from wordstab.compute.training.text import TrainingText


def chunk_bounds(corpus: EncodedCorpus, sentences: Offsets, tokens: int) -> list[tuple[int, int]]:
    """Cut `sentences` into the longest ranges that have at most so many tokens each."""
    tokens_before = np.concatenate([[0], np.cumsum(np.diff(corpus.sentence_starts)[sentences])])
    bounds, start = [], 0
    while start < len(sentences):
        end = int(tokens_before.searchsorted(tokens_before[start] + tokens, "right")) - 1
        if end == start:
            raise ValueError(f"Sentence {sentences[start]} has over {tokens} tokens.")
        bounds.append((start, end))
        start = end
    return bounds


def sorted_chunks(text: TrainingText, tokens: int) -> Iterator[Offsets]:
    """The text's sentences in the corpus's order, so that no sum depends on the training order."""
    sentences = np.sort(text.sentences)
    for start, end in chunk_bounds(text.corpus, sentences, tokens):
        yield sentences[start:end]

"""word2vec's learning rate, which falls once over all the stages and epochs of a run."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordstab.arrays import Offsets
from wordstab.compute.text import TrainingText
from wordstab.settings import Settings

_FINAL_RATE = 0.0001
BATCH_TOKENS = 10_000


class Batch(NamedTuple):
    sentences: Offsets
    rate: float
    share_done: float  # of the whole run, once this batch is trained


def rate_at(share_done: float, settings: Settings) -> float:
    first = settings.resolved_learning_rate
    return first - (first - min(first, _FINAL_RATE)) * share_done


def stage_shares(text: TrainingText) -> Iterator[tuple[Offsets, float, float]]:
    """Each stage's sentences, and the share of the run that is done before and after it."""
    total = sum(end - start for start, end in text.stages)
    done = 0
    for start, end in text.stages:
        if end > start:
            yield text.sentences[start:end], done / total, (done + end - start) / total
            done += end - start


def batches(text: TrainingText, settings: Settings) -> Iterator[Batch]:
    """gensim's batches: whole sentences at one rate, which follows the share of sentences done."""
    epochs = settings.resolved_epochs
    for sentences, before, after in stage_shares(text):
        bounds = _batch_bounds(text.corpus.sentence_starts, sentences)
        share_a_sentence = (after - before) / (epochs * len(sentences))
        for epoch in range(epochs):
            done = before + epoch * len(sentences) * share_a_sentence
            for start, end in bounds:
                rate = rate_at(done + start * share_a_sentence, settings)
                yield Batch(sentences[start:end], rate, min(1.0, done + end * share_a_sentence))


def _batch_bounds(starts: Offsets, sentences: Offsets) -> list[tuple[int, int]]:
    tokens_before = np.concatenate([[0], np.cumsum(np.diff(starts)[sentences])])
    bounds, start = [], 0
    while start < len(sentences):
        end = int(tokens_before.searchsorted(tokens_before[start] + BATCH_TOKENS, "right")) - 1
        if end == start:
            raise ValueError(f"A sentence has over {BATCH_TOKENS} tokens.")
        bounds.append((start, end))
        start = end
    return bounds

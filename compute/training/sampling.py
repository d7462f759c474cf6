"""Which sentences a run gets, and in what order."""

from itertools import pairwise

import numpy as np

from wordstab.arrays import EncodedCorpus, Offsets
from wordstab.errors import InputError
from wordstab.settings import Settings

# With fewer documents than this, a resample of them has too few possible outcomes.
MIN_DOCUMENTS = 20
_BLOCKS = 500
_MAX_BLOCK_SENTENCES = 100


def block_size(documents: int, sentences: int) -> int | None:
    """Sentences in each block that stands in for a document, or None if documents will do."""
    if documents >= MIN_DOCUMENTS:
        return None
    return min(max(sentences // _BLOCKS, 1), _MAX_BLOCK_SENTENCES)


def unit_starts(corpus: EncodedCorpus) -> Offsets:
    """Bounds, in sentences, of what is shuffled or drawn: documents, or blocks within them."""
    size = block_size(corpus.document_count, corpus.sentence_count)
    if size is None:
        return corpus.document_starts
    blocks = [np.arange(start, end, size) for start, end in pairwise(corpus.document_starts)]
    return np.concatenate([*blocks, [corpus.sentence_count]])


def sentences_of(starts: Offsets, units: Offsets) -> Offsets:
    """The sentence numbers of these units, in the units' order."""
    lengths = starts[units + 1] - starts[units]
    shifts = starts[units] - (np.cumsum(lengths) - lengths)
    sentences: Offsets = np.repeat(shifts, lengths) + np.arange(lengths.sum())
    return sentences


def sample_parts(settings: Settings, sentences: int, runs: int) -> tuple[int, int]:
    """Sentences that all samples share, and sentences that each has alone."""
    size = settings.sample_size or 0
    shared = round(settings.shared * size)
    needed = shared + runs * (size - shared)
    if needed > sentences or size < 1:
        raise InputError(
            f"{runs} samples need {max(needed, runs):,} sentences, and the corpus has "
            f"{sentences:,}; lower --sample-size or --runs, or raise --shared."
        )
    return shared, size - shared


def draw_sentences(
    corpus: EncodedCorpus, settings: Settings, ensemble_seed: int, run: int
) -> Offsets:
    """The sentences of a run, numbered from 1, by the ensemble's kind of variation."""
    if settings.vary == "seed":
        return np.arange(corpus.sentence_count)
    if settings.vary == "sample":
        # One shuffle for the ensemble, so that samples stay disjoint when runs are added.
        shuffled = np.random.default_rng(ensemble_seed).permutation(corpus.sentence_count)
        shared, own = sample_parts(settings, corpus.sentence_count, run)
        start = shared + (run - 1) * own
        return np.sort(np.concatenate([shuffled[:shared], shuffled[start : start + own]]))
    random = np.random.default_rng([ensemble_seed, run])
    starts = unit_starts(corpus)
    count = len(starts) - 1
    drawn = (
        random.permutation(count)
        if settings.vary == "order"
        else random.integers(count, size=count)
    )
    return sentences_of(starts, drawn)


def in_curriculum_order(corpus: EncodedCorpus, sentences: Offsets, settings: Settings) -> Offsets:
    if settings.curriculum == "given":
        return sentences
    lengths = np.diff(corpus.sentence_starts)[sentences]
    keys = lengths if settings.curriculum == "shortest" else -lengths
    return sentences[np.argsort(keys, kind="stable")]


def batch_stages(sentences: int, settings: Settings) -> list[tuple[int, int]]:
    """Equal batches of sentences: each once, or each with all those before it."""
    if settings.batches > sentences:
        raise InputError(
            f"{sentences} sentences cannot fill {settings.batches} batches; lower --batches."
        )
    edges = [sentences * batch // settings.batches for batch in range(settings.batches + 1)]
    return [
        (0 if settings.batching == "cumulative" else start, end) for start, end in pairwise(edges)
    ]

"""Which sentences a run gets, and in what order."""

from itertools import pairwise

import numpy as np

from wordstab.arrays import EncodedCorpus, Mask, Offsets
from wordstab.compute.training.text import members, word_counts
from wordstab.errors import InputError
from wordstab.options.settings import Settings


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
    starts = corpus.unit_starts()
    count = len(starts) - 1
    if settings.vary == "order":
        return members(starts, random.permutation(count))[0]
    return members(starts, random.integers(count, size=count))[0]


def with_missed_words(
    corpus: EncodedCorpus, sentences: Offsets, is_wanted: Mask, uses: int, seed: int
) -> Offsets:
    """A draw of documents, plus `uses` random sentences of each wanted word that it missed."""
    is_missed = is_wanted & (word_counts(corpus, sentences) == 0)
    places = np.flatnonzero(is_missed[corpus.tokens])
    places = places[np.argsort(corpus.tokens[places], kind="stable")]
    _, firsts, counts = np.unique(corpus.tokens[places], return_index=True, return_counts=True)
    random = np.random.default_rng([seed, 0])
    drawn = places[random.integers(firsts, firsts + counts, size=(uses, len(firsts))).ravel()]
    added = corpus.sentence_starts.searchsorted(drawn, "right") - 1
    return np.insert(sentences, random.integers(len(sentences), size=len(added)), added)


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

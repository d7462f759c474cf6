"""Two corpora pooled and dealt out again at random, and a run on each part."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wordstab.arrays import Counts, EncodedCorpus, Ids, Offsets, Parses, Space
from wordstab.compute.training import sampling
from wordstab.compute.training.running import run_text, train_space
from wordstab.compute.training.seeds import derive_seed
from wordstab.compute.training.text import word_counts
from wordstab.errors import InputError
from wordstab.options.settings import Settings

NOTABLE_SHARE = 0.05  # of a corpus, that the other has too


def joined(a: EncodedCorpus, b: EncodedCorpus) -> EncodedCorpus:
    """Both corpora as one: A's documents and then B's. A's words keep their ids."""
    words, new_ids = _merged(a.words, b.words)
    parses = None
    if a.parses and b.parses:
        names, new_relations = _merged(a.parses.relation_names, b.parses.relation_names)
        relations = np.concatenate([a.parses.relations, new_relations[b.parses.relations]])
        parses = Parses(np.concatenate([a.parses.heads, b.parses.heads]), relations, names)
    return EncodedCorpus(
        words,
        np.concatenate([a.tokens, new_ids[b.tokens]]),
        np.concatenate([a.sentence_starts, b.sentence_starts[1:] + len(a.tokens)]),
        np.concatenate([a.document_starts, b.document_starts[1:] + a.sentence_count]),
        parses,
    )


def pooled(a: EncodedCorpus, b: EncodedCorpus) -> EncodedCorpus:
    """Both corpora as one. Its documents are what their runs resample, interleaved in order.

    Order affects training, and with one corpus after the other every part would end alike.
    """
    units_a, units_b = a.unit_starts(), b.unit_starts()
    both = joined(replace(a, document_starts=units_a), replace(b, document_starts=units_b))
    places = np.concatenate([units_a[:-1] / a.sentence_count, units_b[:-1] / b.sentence_count])
    return documents_of(both, np.argsort(places, kind="stable"))


def _merged(first: Sequence[str], second: Sequence[str]) -> tuple[list[str], Ids]:
    """The names of both with the first's in place, and the new ids of the second's."""
    ids = {name: number for number, name in enumerate(dict.fromkeys([*first, *second]))}
    return list(ids), np.array([ids[name] for name in second], np.int32)


def documents_of(corpus: EncodedCorpus, documents: Offsets) -> EncodedCorpus:
    """A corpus of these documents, with the same word ids."""
    sentences = sampling.sentences_of(corpus.document_starts, documents)
    places = sampling.sentences_of(corpus.sentence_starts, sentences)
    parses = corpus.parses
    return EncodedCorpus(
        corpus.words,
        corpus.tokens[places],
        _starts(np.diff(corpus.sentence_starts)[sentences]),
        _starts(np.diff(corpus.document_starts)[documents]),
        parses and replace(parses, heads=parses.heads[places], relations=parses.relations[places]),
    )


def _starts(lengths: Offsets) -> Offsets:
    return np.concatenate([[0], np.cumsum(lengths)])


def deal(corpus: EncodedCorpus, share: float, seed: int) -> tuple[Offsets, Offsets]:
    """The documents of two random parts, the first with about this share of the tokens."""
    order = np.random.default_rng(seed).permutation(corpus.document_count)
    sizes = np.diff(corpus.sentence_starts[corpus.document_starts])[order]
    cut = 1 + int(np.abs(np.cumsum(sizes)[:-1] - share * len(corpus.tokens)).argmin())
    return np.sort(order[:cut]), np.sort(order[cut:])


def draw_sentences(part: EncodedCorpus, settings: Settings, seed: int) -> Offsets:
    if settings.vary == "bootstrap":
        # Whole documents even where a part got few: blocks would understate the ensembles' noise.
        count = part.document_count
        drawn = np.random.default_rng([seed, 1]).integers(count, size=count)
        return sampling.sentences_of(part.document_starts, drawn)
    if settings.sample_size and settings.sample_size > part.sentence_count:
        settings = replace(settings, sample_size=part.sentence_count)
    return sampling.draw_sentences(part, settings, seed, 1)


def train_part(
    part: EncodedCorpus, settings: Settings, seed: int, report: Callable[[float], None]
) -> Space:
    """One run, resampled as the runs of an ensemble with these settings are."""
    text = run_text(part, draw_sentences(part, settings, seed), settings, seed)
    if len(text.vocabulary) < 2:
        raise InputError(
            "A random split of the two corpora leaves a part with no words to train on; "
            "add text, or give --splits 0 to compare without a test."
        )
    return train_space(text, settings, derive_seed(seed, "run"), report)


def frequencies(corpus: EncodedCorpus, words: Sequence[str]) -> Counts:
    """The occurrences of these words, all of which have an id in the corpus."""
    ids = {word: number for number, word in enumerate(corpus.words)}
    return word_counts(corpus)[[ids[word] for word in words]]


def shared_documents(a: EncodedCorpus, b: EncodedCorpus) -> float:
    """The share of the smaller corpus that lies in documents which the other has too."""
    _, new_ids = _merged(a.words, b.words)
    in_a, in_b = (
        [
            (hash(ids[corpus.tokens[start:end]].tobytes()), int(end - start))
            for start, end in pairwise(corpus.sentence_starts[corpus.document_starts])
        ]
        for corpus, ids in ((a, np.arange(len(a.words), dtype=np.int32)), (b, new_ids))
    )
    shared = sum(size for _, size in (Counter(in_a) & Counter(in_b)).elements())
    return shared / min(len(a.tokens), len(b.tokens))

"""Skip-gram, CBOW and fastText, trained by gensim."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext_inner import compute_ngrams
from threadpoolctl import threadpool_limits

from wordstab.arrays import EncodedCorpus, Offsets, Vectors
from wordstab.compute.training.trainers.interface import Job, Trainer
from wordstab.compute.training.trainers.schedule import rate_at, stage_shares

_SHORTEST_NGRAM, _LONGEST_NGRAM = 3, 6
_MOST_BUCKETS = 2_000_000  # fastText's own default
_BUCKETS_AN_NGRAM = 8  # about one n-gram in eight then shares its bucket
_SENTENCES_A_REPORT = 500


@dataclass
class _Sentences:
    """A stage's sentences, as gensim reads them: from the start for each epoch."""

    corpus: EncodedCorpus
    numbers: Offsets
    on_read: Callable[[int], None]

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.corpus.words, dtype=object)
        tokens, starts = np.asarray(self.corpus.tokens), np.asarray(self.corpus.sentence_starts)
        for first in range(0, len(self.numbers), _SENTENCES_A_REPORT):
            numbers = self.numbers[first : first + _SENTENCES_A_REPORT]
            for start, end in zip(starts[numbers], starts[numbers + 1], strict=True):
                yield words[tokens[start:end]].tolist()
            self.on_read(len(numbers))


def _train(job: Job) -> Vectors:
    text, settings = job.text, job.settings
    words = text.words
    model = _new_model(job, words)
    model.build_vocab_from_freq(dict(zip(words, text.counts.tolist(), strict=True)))
    to_read = settings.resolved_epochs * sum(end - start for start, end in text.stages)
    read = 0

    def on_read(sentences: int) -> None:
        nonlocal read
        read += sentences
        job.report(read / to_read)

    # gensim cuts a batch at 10,000 tokens. It fills batches with whole sentences, and ours are
    # far shorter than that, so nothing is lost.
    with threadpool_limits(1):
        for numbers, share_before, share_after in stage_shares(text):
            model.train(
                _Sentences(text.corpus, numbers, on_read),
                total_examples=len(numbers),
                epochs=settings.resolved_epochs,
                start_alpha=rate_at(share_before, settings),
                end_alpha=rate_at(share_after, settings),
            )
    job.report(1.0)
    vectors: Vectors = model.wv.vectors[[model.wv.key_to_index[word] for word in words]]
    return vectors


def _new_model(job: Job, words: list[str]) -> Any:
    settings = job.settings
    options = {
        "sg": int(settings.algorithm != "cbow"),
        "vector_size": settings.dim,
        "window": settings.window,
        "min_count": 1,
        "negative": settings.negatives,
        # gensim reads 1 as a count. As a share it thins no word, and neither does 0.
        "sample": settings.subsample if settings.subsample < 1 else 0,
        "ns_exponent": settings.smoothing,
        "alpha": settings.resolved_learning_rate,
        "seed": job.seed,
        "workers": 1,
    }
    if settings.algorithm != "fasttext":
        return Word2Vec(**options)
    return FastText(**options, min_n=_SHORTEST_NGRAM, max_n=_LONGEST_NGRAM, bucket=_buckets(words))


def _buckets(words: list[str]) -> int:
    ngrams = {
        ngram for word in words for ngram in compute_ngrams(word, _SHORTEST_NGRAM, _LONGEST_NGRAM)
    }
    return min(_MOST_BUCKETS, _BUCKETS_AN_NGRAM * len(ngrams))


TRAINER = Trainer(version=1, train=_train)

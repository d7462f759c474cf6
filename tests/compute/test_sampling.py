from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

from wordstab import InputError, Settings
from wordstab.arrays import EncodedCorpus
from wordstab.compute.training import sampling
from wordstab.compute.training.running import run_text


def corpus_of(documents, sentences_each):
    random = np.random.default_rng(0)
    starts = np.cumsum([0, *random.integers(1, 9, documents * sentences_each)])
    tokens = random.integers(30, size=starts[-1]).astype(np.int32)
    bounds = np.arange(documents + 1) * sentences_each
    return EncodedCorpus([f"w{number}" for number in range(30)], tokens, starts, bounds)


CORPUS = corpus_of(200, 5)


def draws(runs=3, corpus=CORPUS, **settings):
    return [
        sampling.draw_sentences(corpus, Settings(**settings), 7, run + 1) for run in range(runs)
    ]


def test_seed_keeps_the_text():
    assert all(drawn.tolist() == list(range(1000)) for drawn in draws(vary="seed"))


@pytest.mark.parametrize(("vary", "distinct"), [("order", 1), ("bootstrap", 1 - 1 / np.e)])
def test_documents_move_whole(vary, distinct):
    runs = draws(vary=vary)
    for drawn in runs:
        documents = drawn.reshape(200, 5)
        assert (documents % 5 == np.arange(5)).all() and (np.diff(documents) == 1).all()
        assert len(set(documents[:, 0])) / 200 == pytest.approx(distinct, abs=0.07)
    assert all((a != b).any() for a, b in combinations(runs, 2))


def test_one_document_is_resampled_in_blocks():
    [drawn] = draws(1, corpus_of(1, 5000), vary="bootstrap")
    assert (np.diff(drawn.reshape(-1, 10)) == 1).all()
    assert 0.55 < len(set(drawn)) / 5000 < 0.7


@pytest.mark.parametrize("shared", [0, 0.3, 1])
def test_samples_share_exactly_the_chosen_part(shared):
    samples = [set(drawn) for drawn in draws(5, vary="sample", sample_size=100, shared=shared)]
    common = set.intersection(*samples)
    assert [len(sample) for sample in samples] == [100] * 5
    assert len(common) == 100 * shared
    assert all(a & b == common for a, b in combinations(samples, 2))


def test_samples_that_do_not_fit_are_refused():
    with pytest.raises(InputError, match="need 1,200 sentences, and the corpus has 1,000"):
        sampling.sample_parts(Settings(vary="sample", sample_size=400), 1000, 3)


@pytest.mark.parametrize(("curriculum", "sign"), [("shortest", 1), ("longest", -1)])
def test_curricula(curriculum, sign):
    lengths = np.diff(CORPUS.sentence_starts)
    text = run_text(CORPUS, np.arange(1000), Settings(curriculum=curriculum), 1)
    assert text.sentences.tolist() == sorted(range(1000), key=lambda number: sign * lengths[number])


def test_batches():
    assert sampling.batch_stages(10, Settings(batches=3)) == [(0, 3), (3, 6), (6, 10)]
    cumulative = Settings(batches=3, batching="cumulative")
    assert sampling.batch_stages(10, cumulative) == [(0, 3), (0, 6), (0, 10)]


def test_a_runs_vocabulary_comes_from_its_own_text():
    [drawn] = draws(1, vary="bootstrap")
    spans = list(pairwise(CORPUS.sentence_starts))
    counts = Counter(
        f"w{token}" for number in drawn for token in CORPUS.tokens[slice(*spans[number])]
    )
    text = run_text(CORPUS, drawn, Settings(min_count=150), 1)
    expected = {word: count for word, count in counts.items() if count >= 150}
    assert 0 < len(expected) < 30
    assert dict(zip(text.words, text.counts, strict=True)) == expected

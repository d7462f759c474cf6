import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.stats import entropy

import wordstab
from wordstab.arrays import EncodedCorpus
from wordstab.compute.explaining import entropy as features


def plain_entropies(sentences):
    contexts = defaultdict(Counter)
    for sentence in sentences:
        for place, word in enumerate(sentence):
            around = sentence[max(place - 5, 0) : place] + sentence[place + 1 : place + 6]
            contexts[word].update(around)
    return {
        word: entropy(list(seen.values())) / math.log(len(seen)) if len(seen) > 1 else None
        for word, seen in contexts.items()
    }


def encoded(sentences, size):
    starts = np.cumsum([0, *map(len, sentences)])
    tokens = np.concatenate(sentences).astype(np.int32)
    return EncodedCorpus(list(map(str, range(size))), tokens, starts, np.array([0, len(sentences)]))


@pytest.mark.parametrize("one_pass", [10**6, 500, 7])
def test_entropy_is_that_of_a_plain_count_however_the_work_is_cut(monkeypatch, one_pass):
    monkeypatch.setattr(features, "_TOKENS_A_PASS", one_pass)
    random = np.random.default_rng(0)
    sentences = [(random.zipf(1.5, random.integers(1, 20)) % 40).tolist() for _ in range(150)]
    sentences += [[40], [41, 42], [43, 43, 43]]
    found = features.context_entropies(encoded(sentences, 44))
    for word, expected in plain_entropies(sentences).items():
        assert found[word] == pytest.approx(np.nan if expected is None else expected, nan_ok=True)


def test_pairs_of_a_large_vocabulary_do_not_overflow():
    sentences = [[99_999, 1, 2, 1], [50_000, 99_999, 3]]
    found = features.context_entropies(encoded(sentences, 100_000))
    expected = plain_entropies(sentences)
    assert found[list(expected)] == pytest.approx(list(expected.values()))


def test_sentences_of_one_word_have_no_entropy():
    assert np.isnan(features.context_entropies(encoded([[0], [1], [0], [2], [1]], 3))).all()


def test_training_fills_features_and_new_metadata_keeps_them(trained, trained_original, rows):
    text = trained_original.parent / "text"
    sentences = [
        line.split() for path in sorted(text.iterdir()) for line in path.read_text().splitlines()
    ]
    tokens = Counter(word for sentence in sentences for word in sentence)
    entropies = plain_entropies(sentences)
    wordstab.ingest_corpus("topics", text, format="sentences", replace=True, db=trained)
    found = rows("from word_features")
    assert len(found) == len(tokens)
    for row in found:
        first = next(n for n, sentence in enumerate(sentences) if row["word"] in sentence)
        assert row["entropy"] == pytest.approx(entropies[row["word"]])
        assert row["normalized_frequency"] == tokens[row["word"]] / tokens.total()
        assert row["first_position"] == first / len(sentences)
        assert row["senses"] is row["is_stopword"] is None


def test_importing_vectors_fills_their_corpus(db, rows, tmp_path, write_vectors):
    (tmp_path / "text.txt").write_text("a b c\nd\n")
    wordstab.ingest_corpus("tiny", tmp_path / "text.txt", format="sentences", db=db)
    file = write_vectors("one.vec", "abcd", np.eye(4) + 1)
    wordstab.ingest_vectors("mine", file, corpus="tiny", db=db)
    found = {row["word"]: row["entropy"] for row in rows("from word_features")}
    assert found == {"a": 1, "b": 1, "c": 1, "d": None}

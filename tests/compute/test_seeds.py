from dataclasses import dataclass, replace

import pytest

from wordstab.compute.training.seeds import ensemble_seed, lasting
from wordstab.options import algorithms
from wordstab.options.settings import Settings

# As the first release gave them, for the digest "text".
RELEASED = [
    ({}, 1351246410),
    ({"algorithm": "cbow", "dim": 300, "vary": "bootstrap", "vocabulary": "run"}, 1132950996),
    ({"algorithm": "glove"}, 1183915765),
    ({"algorithm": "glove", "dim": 300, "epochs": 50}, 1419204467),
    ({"algorithm": "fasttext", "subsample": 0}, 859351440),
    ({"algorithm": "ppmi", "smoothing": 1}, 1424464681),
    ({"engine": "gensim", "seed": 2, "learning_rate": 0.05}, 17922976),
    ({"vary": "sample", "sample_size": 10, "contexts": "deps"}, 79545447),
]


@pytest.mark.parametrize(("settings", "seed"), RELEASED)
def test_seeds_are_those_of_the_first_release(settings, seed):
    assert ensemble_seed("text", Settings(**{"vary": "seed"} | settings)) == seed


def test_neither_a_new_setting_nor_a_new_default_changes_a_seed(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Later(Settings):
        dim: int = 300
        dropout: float = 0.0

    before = Settings(dim=100, epochs=5)
    seed, used = ensemble_seed("text", before), lasting(before)
    slower = replace(algorithms.ALGORITHMS["skipgram"], epochs=lambda dim: 9)
    monkeypatch.setitem(algorithms.ALGORITHMS, "skipgram", slower)
    monkeypatch.setattr("wordstab.options.settings.Settings", Later)
    later = Later(dim=100, epochs=5)
    assert (ensemble_seed("text", later), lasting(later)) == (seed, used)
    assert (
        len({seed, *(ensemble_seed("text", it) for it in (Later(), replace(later, dropout=0.1)))})
        == 3
    )

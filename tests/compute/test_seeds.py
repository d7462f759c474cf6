from dataclasses import dataclass

import pytest

from wordstab.compute.training.seeds import ensemble_seed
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


def test_a_new_setting_changes_a_seed_only_when_it_is_used(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Later(Settings):
        dropout: float = 0.0

    seed = ensemble_seed("text", Settings())
    monkeypatch.setattr("wordstab.compute.training.seeds.Settings", Later)
    assert ensemble_seed("text", Later()) == seed != ensemble_seed("text", Later(dropout=0.1))

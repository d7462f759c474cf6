import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import wordstab

from made_up_text import write_corpus

TOPICS, WORDS_A_TOPIC, RUNS = 10, 30, 3

STUDY = """
name = "grid"

[[inputs]]
kind = "lexicon"
paths = ["norms.csv"]

[[inputs]]
kind = "corpus"
name = "first"
paths = ["first"]
format = "sentences"
language = "eng"

[[inputs]]
kind = "corpus"
name = "second"
paths = ["second"]
format = "sentences"
language = "eng"

[[ensembles]]
corpora = ["first"]
runs = 2
dim = 16
subsample = 0
variants = { dim = [8], window = [2] }

[[ensembles]]
corpora = ["second"]
runs = 2
dim = 16
subsample = 0

[[ensembles]]
corpora = ["second"]
algorithm = "ppmi"
runs = 1
dim = 8

[[analyses]]
kind = "pairs"

[[analyses]]
kind = "settings"
"""


@pytest.fixture(scope="session")
def world_original(tmp_path_factory):
    """The study "grid", and the ensemble "planted": a word's noise is its `fragility`, and the
    abstract words are the fragile ones."""
    folder = tmp_path_factory.mktemp("explain")
    db, random = folder / "world.duckdb", np.random.default_rng(0)
    words = [f"t{topic}w{rank}" for topic in range(TOPICS) for rank in range(WORDS_A_TOPIC)]
    topics, size = np.arange(len(words)) // WORDS_A_TOPIC, len(words)
    fragility = (2 * random.random(size) ** 3).round(3)
    norms = pd.DataFrame(
        {
            "word": words,
            "pos": random.choice(["NOUN", "VERB", "ADP"], size, p=[0.7, 0.22, 0.08]),
            "senses": pd.Series(random.integers(1, 9, size)).mask(random.random(size) < 0.1),
            "syllables": pd.Series(random.integers(1, 5, size)).mask(random.random(size) < 0.1),
            "concreteness": (2.5 + topics / 5 - fragility + random.random(size)).round(1),
            "fragility": fragility,
            "register": random.choice(["formal", "plain"], size, p=[0.3, 0.7]),
        }
    )
    norms.to_csv(folder / "norms.csv", index=False)
    for seed, (name, documents) in enumerate({"first": 100, "second": 70}.items()):
        shape = {"topics": TOPICS, "words_a_topic": WORDS_A_TOPIC, "documents": documents}
        write_corpus(folder / name, seed=seed, **shape)
    (folder / "study.toml").write_text(STUDY)
    wordstab.run_study(folder / "study.toml", jobs=1, db=db)

    places = 8 * np.eye(16)[topics] + random.normal(size=(size, 16))
    runs = [places + fragility[:, None] * random.normal(size=places.shape) for _ in range(RUNS)]
    runs = [vectors.astype(np.float32) for vectors in runs]
    files = [folder / f"run{number}.npy" for number in range(RUNS)]
    for file, vectors in zip(files, runs, strict=True):
        np.save(file, vectors)
    (folder / "ids.txt").write_text("\n".join(words))
    wordstab.ingest_vectors(
        "planted", files, ids=folder / "ids.txt", corpus="first", depth=100, db=db
    )
    units = [each / np.linalg.norm(each.astype(float), axis=1, keepdims=True) for each in runs]
    return SimpleNamespace(
        db=db,
        folder=folder,
        words=words,
        norms=norms.set_index("word"),
        cosines=np.array([each @ each.T for each in units]),
    )


@pytest.fixture
def world(world_original, db):
    """A copy of that database at `db`."""
    shutil.copy(world_original.db, db)
    shutil.copytree(f"{world_original.db}.files", f"{db}.files")
    return world_original


@pytest.fixture
def frame(db):
    return lambda sql: wordstab.query(sql, db=db).to_pandas()

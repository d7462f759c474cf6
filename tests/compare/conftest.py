import shutil

import numpy as np
import pytest

import wordstab


@pytest.fixture(scope="session")
def clouds():
    """Words, and for each of two ensembles four noisy, rotated copies of one cloud of vectors.

    In "new", w0 and w1 have changed places, the last five words are gone, and it is wider.
    """
    random = np.random.default_rng(0)
    words, base = [f"w{number}" for number in range(150)], random.normal(size=(150, 12))

    def run(vectors):
        turn = np.linalg.qr(random.normal(size=(vectors.shape[1],) * 2))[0]
        return ((vectors + 0.2 * random.normal(size=vectors.shape)) @ turn).astype(np.float32)

    moved = np.pad(base[[1, 0, *range(2, 145)]], ((0, 0), (0, 2)))
    return {
        "old": (words, [run(base) for _ in range(4)]),
        "new": (words[:145], [run(moved) for _ in range(4)]),
    }


@pytest.fixture(scope="session")
def imported_original(tmp_path_factory, clouds):
    folder = tmp_path_factory.mktemp("imported")
    for name, (words, runs) in clouds.items():
        (folder / f"{name}.ids").write_text("\n".join(words))
        for number, vectors in enumerate(runs):
            np.save(folder / f"{name}{number}.npy", vectors)
        files = sorted(folder.glob(f"{name}?.npy"))
        wordstab.ingest_vectors(name, files, ids=folder / f"{name}.ids", db=folder / "test.duckdb")
    return folder / "test.duckdb"


@pytest.fixture
def imported(imported_original, db):
    """A database with the ensembles "old" and "new" of `clouds`."""
    shutil.copy(imported_original, db)
    shutil.copytree(f"{imported_original}.files", f"{db}.files")
    return db


@pytest.fixture(scope="session")
def plain_neighbors():
    def search(vectors, k):
        unit = vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)
        cosines = unit @ unit.T
        np.fill_diagonal(cosines, -2)
        return np.argsort(-cosines, axis=1)[:, :k].tolist()

    return search

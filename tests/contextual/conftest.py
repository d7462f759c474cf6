import shutil

import pytest

import wordstab


@pytest.fixture(scope="module")
def db(trained_original, tmp_path_factory):
    """One copy of the trained database for a whole module."""
    path = tmp_path_factory.mktemp("contextual") / "test.duckdb"
    shutil.copy(trained_original, path)
    shutil.copytree(f"{trained_original}.files", f"{path}.files")
    return path


@pytest.fixture(scope="module")
def ingest(db, tmp_path_factory):
    """Writes a file and reads it as a paraphrase set."""

    def read(name, content, **options):
        path = tmp_path_factory.mktemp("set") / "pairs.txt"
        path.write_bytes(content.encode())
        return wordstab.ingest_paraphrases(name, path, db=db, **options)

    return read

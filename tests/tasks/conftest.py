import shutil

import pytest

import wordstab


@pytest.fixture(scope="module")
def db(trained_original, tmp_path_factory):
    """One copy of the trained database for a whole module."""
    path = tmp_path_factory.mktemp("tasks") / "test.duckdb"
    shutil.copy(trained_original, path)
    shutil.copytree(f"{trained_original}.files", f"{path}.files")
    # Trained briefly, so that a word's vector shows its topic and little else.
    brief = {"vary": "seed", "epochs": 5, "runs": 3, "dim": 16, "subsample": 0}
    wordstab.train("topics", name="topics", replace=True, db=path, **brief)
    return path


@pytest.fixture
def ingest(db, tmp_path):
    """Writes files into a folder and reads them as a benchmark."""

    def read(name, files, **options):
        folder = tmp_path / name
        for file, content in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
        path = folder / next(iter(files)) if len(files) == 1 else folder
        return wordstab.ingest_benchmark(name, path, db=db, **options)

    return read


@pytest.fixture(scope="session")
def conllu():
    """Sentences of (word, tag) as CoNLL-U."""

    def sentence(words):
        rows = [f"{i}\t{word}\t_\t{tag}" + "\t_" * 6 for i, (word, tag) in enumerate(words, 1)]
        return "\n".join(rows) + "\n\n"

    return lambda sentences: "".join(map(sentence, sentences))

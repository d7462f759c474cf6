import shutil
from pathlib import Path
from random import Random

import pytest
from typer.testing import CliRunner

import wordstab
from wordstab.cli.main import app

SHARED_DATA = Path(__file__).parent.parent.parent / "shared" / "data"


@pytest.fixture(scope="session")
def real_data():
    """The folder of research data beside the checkout, which most clones do not have."""
    if not SHARED_DATA.is_dir():
        pytest.skip("no research data beside the checkout")
    return SHARED_DATA


def topic_documents(seed=0, documents=60, topics=8, words_a_topic=15, sentences=12):
    """Documents as lists of sentences. A sentence keeps to one topic: t3w0, t3w7, ..."""
    random = Random(seed)
    weights = [1 / (rank + 2) for rank in range(words_a_topic)]

    def sentence():
        topic = random.randrange(topics)
        ranks = random.choices(range(words_a_topic), weights, k=random.randint(4, 12))
        return " ".join(f"t{topic}w{rank}" for rank in ranks)

    return [[sentence() for _ in range(sentences)] for _ in range(documents)]


@pytest.fixture(scope="session")
def write_corpus():
    """Writes a folder of made-up text, a file for each year from 1850, a sentence a line."""

    def write(folder, **options):
        folder.mkdir(parents=True)
        for number, sentences in enumerate(topic_documents(**options)):
            (folder / f"{1850 + number}.txt").write_text("\n".join(sentences) + "\n")
        return folder

    return write


@pytest.fixture
def db(tmp_path):
    """The path of a database that does not exist yet."""
    return tmp_path / "test.duckdb"


@pytest.fixture(scope="session")
def trained_original(tmp_path_factory, write_corpus):
    """A database with the corpus "topics" and its ensemble "topics" of 3 runs. Do not change it."""
    folder = tmp_path_factory.mktemp("trained")
    path = folder / "test.duckdb"
    text = write_corpus(folder / "text")
    wordstab.ingest_corpus("topics", text, format="sentences", name_pattern="{year}", db=path)
    wordstab.train("topics", name="topics", runs=3, dim=16, subsample=0, db=path)
    return path


@pytest.fixture
def trained(trained_original, db):
    """A copy of that database, which a test may change."""
    shutil.copy(trained_original, db)
    shutil.copytree(f"{trained_original}.files", f"{db}.files")
    return db


@pytest.fixture
def run(db):
    """Runs a command on `db` in this process. The result has exit_code, stdout and stderr."""

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(
            app, [str(each) for each in arguments], input=stdin, env={"WORDSTAB_DB": str(db)}
        )

    return invoke


@pytest.fixture
def rows(db):
    """Runs a query on `db`, and gives its rows as dictionaries."""
    return lambda sql, *parameters: wordstab.query(sql, parameters, db=db).to_pylist()


@pytest.fixture
def write_vectors(tmp_path):
    """Writes a word2vec text file, and gives its path."""

    def write(name, words, vectors):
        lines = [
            f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True)
        ]
        path = tmp_path / name
        path.write_text(f"{len(words)} {len(vectors[0])}\n" + "".join(lines), encoding="utf-8")
        return path

    return write

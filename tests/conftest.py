import os
import shutil
import signal
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

import wordstab
from wordstab.cli.main import app

from made_up_text import write_corpus
from release_fixture import RELEASES, unpacked

SHARED_DATA = Path(__file__).parent.parent.parent / "shared" / "data"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, and so do those of a folder with a costly fixture."""
    for item in items:
        is_costly = item.path.parent.name in ("site", "explain", "change")
        item.add_marker(
            pytest.mark.xdist_group(item.path.parent.name if is_costly else item.path.stem)
        )


@pytest.fixture(scope="session")
def real_data():
    """The folder of research data beside the checkout, which most clones do not have."""
    if not SHARED_DATA.is_dir():
        pytest.skip("no research data beside the checkout")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_works():
    """A shell's background job ignores SIGINT, and so would the commands that tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def programs_have_their_own_allocator():
    """The Makefile preloads jemalloc for pytest alone. What a test starts runs as a user's does."""
    os.environ.pop("LD_PRELOAD", None)


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    """So that what the developer has fetched stays out."""
    monkeypatch.setenv("WORDSTAB_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def db(tmp_path):
    """The path of a database that does not exist yet."""
    return tmp_path / "test.duckdb"


@pytest.fixture(scope="session")
def trained_original(tmp_path_factory):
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


@pytest.fixture(scope="session")
def upgraded_original(tmp_path_factory):
    """Gives a release's database, which is brought up to date just once. Do not change it."""

    @cache
    def upgrade(release):
        path = unpacked(release, tmp_path_factory.mktemp("upgraded"))
        wordstab.list_contents(db=path)
        return path

    return upgrade


@pytest.fixture
def upgraded(upgraded_original, tmp_path):
    """Gives a copy of that, which a test may change."""

    def copy(release, folder="released"):
        original = upgraded_original(release)
        return shutil.copytree(original.parent, tmp_path / folder) / original.name

    return copy


@pytest.fixture
def released(upgraded):
    """A copy of the database that the newest release made, which has something of every kind."""
    return upgraded(max(RELEASES))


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

"""A database beside other connections, other databases and older clients."""

import os
import shutil
import subprocess
import sys

import duckdb
import pytest

import wordstab
from wordstab.db import Database

from made_up_text import write_corpus
from release_fixture import RELEASES, unpacked
from stored import load_corpus, load_spaces


def is_locked(db):
    opening = [sys.executable, "-c", "import duckdb, sys; duckdb.connect(sys.argv[1])", db]
    return b"Could not set lock" in subprocess.run(opening, capture_output=True).stderr


@pytest.mark.slow
def test_the_api_works_beside_a_connection_and_leaves_its_lock(trained, tmp_path, released):
    with duckdb.connect(trained) as held, duckdb.connect(released):
        assert wordstab.query("from ensembles", db=trained).num_rows == 1
        with pytest.raises(wordstab.InputError, match="--write"):
            wordstab.query("delete from store.runs", db=trained)
        wordstab.analyze_zones("topics", top=30, db=trained)
        for _ in range(2):
            wordstab.merge(released, db=trained)
        assert len(held.sql("from zone_words where ensemble = 'topics'").fetchall()) == 30
        assert is_locked(trained) and is_locked(released)


def test_a_read_only_connection_allows_reading_even_of_an_earlier_format(trained, tmp_path):
    released = unpacked(min(RELEASES), tmp_path / "released")
    for db, ensemble in ((trained, "topics"), (released, "early")):
        before = db.read_bytes()
        with duckdb.connect(db, read_only=True):
            assert wordstab.word(ensemble, "t1w1", db=db).examples
            with pytest.raises(wordstab.DatabaseLockedError, match="without read_only"):
                wordstab.remove(ensemble, kind="ensemble", db=db)
            assert is_locked(db)
        assert db.read_bytes() == before


def test_a_connection_with_options_of_its_own_can_be_given(trained):
    with duckdb.connect(trained, config={"threads": 1}) as held:
        with pytest.raises(wordstab.DatabaseLockedError, match="give that connection"):
            wordstab.list_contents(db=trained)
        assert wordstab.analyze_zones("topics", top=30, db=held).words
        assert is_locked(trained)


def files_of(db):
    return sorted(path.name for path in Database(db).files.root.glob("[cv]*/*"))


def come_and_go(db, tmp_path):
    """Stores the very text that the other database has, and removes it."""
    text = write_corpus(tmp_path / "text")
    wordstab.ingest_corpus("same", text, format="sentences", name_pattern="{year}", db=db)
    wordstab.remove("same", db=db)


@pytest.mark.parametrize("has_lists", [True, False])
def test_a_new_database_spares_the_files_of_a_renamed_one(trained, tmp_path, has_lists):
    if not has_lists:
        shutil.rmtree(f"{trained}.files/users")
    before, renamed = files_of(trained), trained.rename(tmp_path / "renamed.duckdb")
    come_and_go(trained, tmp_path)
    assert files_of(trained) == before
    os.rename(f"{trained}.files", f"{renamed}.files")  # noqa: PTH104
    assert len(list(load_spaces(renamed, "topics"))) == 3


@pytest.mark.parametrize("is_copy", [True, False])
def test_a_linked_folder_keeps_the_files_of_its_other_database(trained, tmp_path, is_copy):
    wordstab.ingest_subset("early", "topics", where="year < 1880", db=trained)
    before, other = files_of(trained), tmp_path / "other.duckdb"
    (tmp_path / "other.duckdb.files").symlink_to(f"{trained}.files")
    if is_copy:
        shutil.copy(trained, other)
        wordstab.remove("topics", kind="corpus", cascade=True, db=other)
    come_and_go(other, tmp_path)
    assert files_of(trained) == before
    assert load_corpus(trained, "topics").document_count == 60


def test_a_renamed_pair_still_frees_its_files(trained, tmp_path):
    wordstab.ingest_subset("early", "topics", where="year < 1880", db=trained)
    renamed = trained.rename(tmp_path / "renamed.duckdb")
    os.rename(f"{trained}.files", f"{renamed}.files")  # noqa: PTH104
    wordstab.remove("topics", kind="corpus", cascade=True, db=renamed)
    assert files_of(renamed) == []


@pytest.mark.parametrize(
    "damage",
    [
        "drop view ensembles",
        "create or replace view ensembles as select 1",
        "drop macro table stabilities_at",
    ],
)
def test_a_dropped_or_replaced_view_comes_back(trained, rows, damage):
    wordstab.query(damage, write=True, db=trained)
    assert rows("select runs from ensembles") == [{"runs": 3}]
    assert rows("from stabilities_at('topics', 3)")


def test_a_question_mark_in_the_path(tmp_path, run):
    text = write_corpus(tmp_path / "text")
    assert run("ingest", "corpus", "a", text, "--db", tmp_path / "why?.duckdb").exit_code == 0
    assert wordstab.list_contents(db=tmp_path / "why?.duckdb")[0]["name"] == "a"
    result = run("ingest", "corpus", "a", text, "--db", tmp_path / "why?" / "a.duckdb")
    assert (result.exit_code, "has a ? in it" in result.stderr) == (2, True)


def test_running_out_of_memory_is_explained(trained, run):
    result = run("sql", "set memory_limit = '1MB'; select list(range) from range(9999999)")
    assert (result.exit_code, "Ran out of memory" in result.stderr) == (3, True)


@pytest.mark.slow
def test_training_needs_no_folder_for_compiled_code(trained, tmp_path):
    # The one place that numba may then look in is no folder.
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": "/dev/null/x",
    }
    command = ["-m", "wordstab", "train", "topics", "--dim", "8", "--runs", "1", "--db", trained]
    subprocess.run([sys.executable, *command], env=os.environ | nowhere, check=True)


OLD_CLIENT = """
import duckdb, sys
assert duckdb.__version__.startswith("1.4"), duckdb.__version__
connection = duckdb.connect(sys.argv[1], read_only=True)
views = connection.sql("show tables")
macros = ["stabilities_at('early', 5)", "stability_between('early', 'late', 10)",
          "pair_design('periods', 10)", "word_design('early', 10)"]
for name in [name for (name,) in views.fetchall()] + macros:
    print(name, connection.sql(f"from {name}").arrow().read_all().num_rows)
"""


@pytest.mark.slow
def test_every_view_runs_in_a_duckdb_1_4_client(released):
    if not (client := os.environ.get("WORDSTAB_OLD_DUCKDB")):
        pytest.skip("`make test-slow` installs that client")
    wordstab.list_contents(db=released)
    environment = os.environ | {"PYTHONPATH": client}
    counts = subprocess.check_output(
        [sys.executable, "-c", OLD_CLIENT, released], env=environment, text=True
    )
    assert len(counts.splitlines()) > 90
    for name, _, count in (line.rpartition(" ") for line in counts.splitlines()):
        assert wordstab.query(f"from {name}", db=released).num_rows == int(count), name

import sqlite3
import subprocess
import sys

import duckdb
import pytest

import wordstab
from wordstab.db import Database, connecting, database, schema, sql_files


def make_sqlite(path):
    with sqlite3.connect(path) as connection:
        connection.execute("create table notes (text)")


def make_duckdb(path):
    with duckdb.connect(path) as connection:
        connection.execute("create table notes (text varchar)")


@pytest.mark.parametrize("make", [make_sqlite, make_duckdb, lambda path: path.write_text("a,b\n")])
def test_a_file_that_is_not_ours_is_refused_untouched(db, make, run, tmp_path):
    make(db)
    before = db.read_bytes()
    (tmp_path / "a.txt").write_text("some words")
    for arguments in (["list"], ["ingest", "corpus", "a", tmp_path / "a.txt"]):
        result = run(*arguments)
        assert (result.exit_code, "not a wordstab database" in result.stderr) == (2, True)
    assert db.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {db.name, "a.txt"}


def test_a_newer_database_is_refused_untouched(trained, run):
    with Database(trained).write() as session:
        session.insert("store.migrations", version=9999, name="future")
    before = trained.read_bytes()
    result = run("remove", "ensemble", "topics")
    assert (result.exit_code, "upgrade wordstab" in result.stderr) == (2, True)
    assert trained.read_bytes() == before


def test_reading_makes_no_database(run, tmp_path):
    assert run("list").exit_code == run("sql", "--write", "select 1").exit_code == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("works", [True, False])
def test_a_migration_commits_with_its_record_or_not_at_all(trained, monkeypatch, rows, works):
    wordstab.query("create view mine as select 7 as seven", write=True, db=trained)
    later = "create table store.added (a int);" + ("" if works else "select error('no')")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "migrations", lambda: sql_files.migrations() | {900: "later"})
        patch.setattr(schema, "sql_text", lambda name: later)
        if works:
            assert rows("select max(version) as v from store.migrations") == [{"v": 900}]
            assert rows("from store.added") == []
            assert rows("from mine") == [{"seven": 7}]
            return
        with pytest.raises(duckdb.Error):
            rows("select 1")
    assert rows("from duckdb_tables() where table_name = 'added'") == []
    assert rows("select runs from ensembles") == [{"runs": 3}]


def test_every_relation_is_described_and_needs_no_python(trained_original):
    with duckdb.connect(trained_original, read_only=True) as connection:
        views = connection.sql(
            "select view_name, comment from duckdb_views() "
            "where schema_name = 'main' and not internal"
        ).fetchall()
        assert {"corpora", "neighbors", "stabilities"} <= dict(views).keys()
        for name, comment in views:
            assert comment.startswith("One row"), name
            connection.sql(f"from {name}").fetchall()
        undescribed = connection.sql(
            "from duckdb_columns() where schema_name = 'main' and not internal and comment is null"
        )
        assert undescribed.fetchall() == []
        [(tags,)] = connection.sql(
            "select tags from duckdb_databases() where not internal"
        ).fetchall()
        assert tags["storage_version"].startswith("v1.")


def test_a_lock_is_reported_with_its_holder(trained, run, monkeypatch):
    monkeypatch.setattr(connecting, "LOCK_PATIENCE_SECONDS", 0.1)
    hold = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, trained], **pipes) as holder:
        holder.stdout.readline()
        result = run("list")
    assert (result.exit_code, f"PID {holder.pid}" in result.stderr) == (3, True)
    assert run("list").exit_code == 0


@pytest.mark.slow
def test_removing_a_corpus_leaves_nothing_of_it(trained, run, rows):
    wordstab.ingest_subset("early", "topics", where="year < 1880", db=trained)
    assert "say which" in run("remove", "topics").stderr
    assert "--cascade" in run("remove", "corpus", "topics").stderr
    assert run("remove", "corpus", "topics", "--cascade").exit_code == 0
    tables = rows("select table_name from duckdb_tables() where schema_name = 'store'")
    filled = {
        row["table_name"] for row in tables if rows(f"from store.{row['table_name']} limit 1")
    }
    assert filled == {"migrations", "definitions", "identity"}
    assert not list(Database(trained).files.root.glob("[cv]*/*"))


def test_scratch_of_a_killed_process_is_cleared_but_not_that_of_a_live_one(db):
    files = Database(db).files
    (files.root / "scratch" / "dead").mkdir(parents=True)
    with files.scratch() as first, files.scratch() as second:
        assert set((files.root / "scratch").iterdir()) == {first, second}


def test_older_views_are_left_alone_in_a_source_or_a_protected_file(trained, tmp_path, monkeypatch):
    wordstab.query("update store.definitions set digest = 'old'", write=True, db=trained)
    before = trained.read_bytes()
    assert wordstab.merge(trained, db=tmp_path / "all.duckdb")
    monkeypatch.setattr(database.os, "access", lambda path, mode: False)
    assert len(wordstab.list_contents(db=trained)) == 2
    assert trained.read_bytes() == before

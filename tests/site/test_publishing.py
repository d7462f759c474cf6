import json
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

import wordstab
from wordstab.db import Database
from wordstab.db.overlay import only_ensembles
from wordstab.db.sql_files import definitions
from wordstab.publish import building, packing, serving
from wordstab.publish.folder import replacing

from made_up_text import write_corpus

VIEWS = [each.name for each in definitions() if each.is_public and each.kind == "view"]


def published(site, sql):
    with closing(sqlite3.connect(site / "wordstab.db")) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql)]


def comparable(rows):
    def plain(value):
        if isinstance(value, str) and re.match(r'\[["\]\d-]|\{["}]', value):
            return json.loads(value)
        return round(value + 1e-11, 6) + 0.0 if isinstance(value, int | float) else value

    return sorted(
        repr([plain(value) for name, value in row.items() if name != "created_at"]) for row in rows
    )


def test_every_public_view_has_the_databases_rows_and_comments(study, site):
    described = json.loads((site / "metadata.json").read_text())["databases"]["wordstab"]["tables"]
    with Database(study.db).read() as session:
        for view in set(VIEWS) - {"documents", "neighbors", "consensus_neighbors"}:
            rows, copied = session.select(view), published(site, f"select * from {view}")
            assert comparable(copied) == comparable(rows), view
            assert described[view]["row_count"] == len(rows)
            assert all(described[view]["columns"].values())
            assert "select" in described[view]["duckdb_sql"]


@pytest.mark.parametrize(
    ("view", "cosine"), [("neighbors", "similarity"), ("consensus_neighbors", "mean_similarity")]
)
def test_packed_neighbours_unpack_to_the_databases_rows(study, site, view, cosine):
    keys = "ensemble, word, neighbor, " + ("run" if view == "neighbors" else "k")
    sql = f"select * from {view} order by {keys}"
    expected, found = wordstab.query(sql, db=study.db).to_pylist(), published(site, sql)
    assert len(found) > 10_000
    gaps = [abs(a.pop(cosine) - b.pop(cosine)) for a, b in zip(found, expected, strict=True)]
    assert max(gaps) < 0.000501
    assert found == expected


def test_packing_does_not_depend_on_the_batch_size(study, site, monkeypatch):
    monkeypatch.setattr(packing, "_LISTS_A_BATCH", 50)
    with Database(study.db).read() as session:
        rows = [row for batch in packing.neighbor_lists(session) for row in batch.to_pylist()]
    assert rows == published(site, "select * from neighbor_lists")


def test_examples_are_sentences_of_their_documents(study, site):
    rows = published(site, "select * from example_sentences where corpus = 'open'")
    assert len(rows) > 300
    for row in rows:
        path = (study.folder / "open" / row["document"]).with_suffix(".txt")
        assert row["sentence"] in path.read_text().splitlines()
        assert row["word"] in row["sentence"].split()


def test_choosing_ensembles_is_like_removing_the_others(study, db):
    shutil.copy(study.db, db)
    with Database(db).write() as session:
        kept = ["open", "secret", "moved"]
        others = [r["ensemble"] for r in session.select("ensembles") if r["ensemble"] not in kept]
        session.delete("store.ensembles", ensemble=others)
        session.delete("store.corpora", corpus=[name for name in others if len(name) == 3])
        session.delete("store.studies", study="tongues")
    with Database(db).read() as session:
        expected = {view: session.select(view) for view in VIEWS if "neighbors" not in view}
    assert expected["word_models"] and expected["stability_by_corpus"]
    with Database(study.db).read() as session, only_ensembles(session, kept):
        for view, rows in expected.items():
            assert comparable(session.select(view)) == comparable(rows), view


def test_a_site_holds_nothing_that_was_not_asked_for(study, db, run, tmp_path, monkeypatch):
    monkeypatch.setattr(building, "store_charts", lambda path: 0)  # which reads only the copy
    shutil.copy(study.db, db)
    assert run("sql", "--write", "create table notes as select 'private' as note").exit_code == 0
    site = tmp_path / "site"
    assert "Published 1 ensemble" in run("publish", site, "--ensemble", "op*").stdout
    files = [path for path in site.rglob("*") if path.is_file()]
    content = (site / "wordstab.db").read_bytes()
    sentence = (study.folder / "open" / "1850.txt").read_text().splitlines()[0]
    for text in ("secret", "private", "tongues", "new york", "1850.txt", sentence, " quoted"):
        assert text.encode() not in content, text
    assert not any(str(tmp_path.parent).encode() in path.read_bytes() for path in files)
    assert published(site, "select * from paraphrase_correlations")
    assert published(site, "select ensemble from word_models") == [{"ensemble": "open"}]


def test_an_unknown_ensemble_writes_nothing(study, run, tmp_path):
    result = run("publish", tmp_path / "site", "--ensemble", "opne", "--db", study.db)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "Did you mean 'open'" in result.stderr


@pytest.mark.parametrize("name", ["thesis.tex", "static/logo.png", ".git/HEAD"])
@pytest.mark.parametrize("is_site", [False, True])
def test_a_folder_with_anothers_file_is_left_alone(study, site, tmp_path, name, is_site):
    folder = shutil.copytree(site, tmp_path / "out") if is_site else tmp_path / "out"
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("mine")
    with pytest.raises(wordstab.ConflictError, match="which wordstab did not write"):
        wordstab.publish_site(folder, db=study.db)
    assert (folder / name).read_text() == "mine"


def test_a_site_is_replaced_whole_or_not_at_all(study, site, tmp_path, monkeypatch):
    folder = shutil.copytree(site, tmp_path / "out")

    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(building, "write_tables", interrupted)
    with pytest.raises(KeyboardInterrupt):
        wordstab.publish_site(folder, db=study.db)
    assert (folder / "wordstab.db").read_bytes() == (site / "wordstab.db").read_bytes()
    with replacing(folder, "stamp") as new:
        (new / "only").touch()
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert {path.name for path in folder.iterdir()} == {".wordstab-site.json", "only"}


@pytest.mark.slow
def test_serve_publishes_only_after_a_change_and_holds_no_lock(db, run, tmp_path):
    wordstab.ingest_corpus("text", write_corpus(tmp_path / "text"), language="en", db=db)
    file = serving.current_site(db) / "wordstab.db"
    written = file.stat().st_mtime_ns
    command = [sys.executable, "-m", "wordstab", "serve", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                for page, remedy in {
                    "": "train",
                    "studies": "train",
                    "comparisons": "compare",
                    "languages": "ingest bibles",
                    "wordstab/zone_words": "analyze zones",
                }.items():
                    assert f"<code>wordstab {remedy}" in client.get(page).text
                assert client.get("data").status_code == 200
            assert file.stat().st_mtime_ns == written
            assert run("remove", "text").exit_code == 0
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.wait(), server.stderr.read()) == (130, "")
    assert published(serving.current_site(db), "select * from corpora") == []


def test_a_busy_port_is_a_clear_error(study, run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", taken.getsockname()[1], "--db", study.db)
    assert result.exit_code == 2
    assert "is in use; give another with --port" in result.stderr

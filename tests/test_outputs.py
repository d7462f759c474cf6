"""Every output is whole or absent, and takes the place of nothing that is the user's."""

import errno
import json
import os
import pickle
import shutil
import sqlite3
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import wordstab
from wordstab.db import Database
from wordstab.publish import building
from wordstab.system import outputs

from made_up_text import write_corpus

CHECK = "check topics topics --min-overlap 0 --markdown"
# Each command, the name that it is given, and a file that it then writes.
FILES = [
    ("plot histogram topics -o", "out.svg", "out.svg"),
    ("plot histogram topics -o", "out.pdf", "out.pdf"),
    ("plot histogram topics -o", "out.png", "out.png"),
    (CHECK, "out.md", "out.md"),
    ("report topics -o", "out.md", "out.md"),
    ("vectors topics", "out.vec", "out.vec"),
]
FOLDERS = [
    ("export --relation runs", "out", "out/runs.parquet"),
    ("publish", "out", "out/static/site.css"),
]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.setattr(building, "store_charts", lambda path: 0)  # most of publishing's time


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def fill_the_disk(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), "a temporary file")


@pytest.mark.parametrize(("command", "name", "file"), FILES + FOLDERS)
def test_what_the_user_edited_goes_only_with_replace(
    trained, run, monkeypatch, command, name, file
):
    command = (*command.split(), name)
    assert run(*command).exit_code == 0
    # Vectors carry no sign of who wrote them.
    assert run(*command).exit_code == (2 if name == "out.vec" else 0)
    with Path(file).open("ab") as edited:
        edited.write(b"My own words.\n")
    before = everything()
    refused = run(*command)
    assert refused.exit_code == 2 and file in refused.stderr and "--replace" in refused.stderr
    with monkeypatch.context() as patch:
        patch.setattr(outputs, "flush", fill_the_disk)
        failed = run(*command, "--replace")
    assert failed.exit_code == 3 and "Could not write out" in failed.stderr
    assert everything() == before
    assert run(*command, "--replace").exit_code == 0
    assert b"My own words" not in Path(file).read_bytes()


@pytest.mark.parametrize(("command", "name", "file"), FILES)
def test_no_output_takes_the_place_of_the_database(trained, run, rows, command, name, file):
    Path(name).symlink_to(trained)
    refused = run(*command.split(), name, "--replace")
    assert refused.exit_code == 2 and "is an input" in refused.stderr
    assert len(rows("from runs")) == 3


def test_a_summary_never_takes_the_place_of_an_input(run, write_vectors):
    words, vectors = list("abcdefgh"), np.random.default_rng(0).normal(size=(8, 3))
    shutil.copy(write_vectors("a.vec", words, vectors), "a.vec")
    np.save("b.npy", vectors)
    for name in ("ids.txt", "words.txt"):
        Path(name).write_text("\n".join(words))
    Path("kinds.csv").write_text("id,kind\n" + "".join(f"{word},x\n" for word in words))
    command = ["check", "a.vec", "b.npy", "--ids", "", "--ids", "ids.txt", "--k", 2]
    command += ["--words", "words.txt", "--metadata", "kinds.csv", "--slice-by", "kind"]
    command += ["--min-overlap", 0, "--replace", "--markdown"]
    before = everything()
    for path in before:
        refused = run(*command, path.resolve())
        assert refused.exit_code == 2 and "is an input" in refused.stderr, path
    assert everything() == before
    assert run(*command, "summary.md").exit_code == 0


def test_the_summary_of_a_github_step_is_added_to(trained, run, monkeypatch):
    Path("step").write_text("Built.")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(Path("step").resolve()))
    summary = run(*CHECK.split(), "-").stdout
    assert run(*CHECK.split(), "step").exit_code == run(*CHECK.split(), "step").exit_code == 0
    assert Path("step").read_text() == f"Built.\n{summary}\n{summary}"
    assert run(*CHECK.split(), os.devnull).exit_code == 0


def test_a_chart_is_still_a_sound_file_and_gives_way_to_another(trained):
    chart = wordstab.plot("histogram", "topics", output="c.svg", db=trained)
    ElementTree.parse(chart)
    with Image.open(chart.save("c.png")) as image:
        image.verify()
    pdf = chart.save("c.pdf").read_bytes()
    assert pdf[int(pdf.split()[-2]) :].startswith(b"xref")
    assert wordstab.plot("frequency", "topics", output="c.pdf", db=trained).read_bytes() != pdf
    Path("paper.pdf").write_bytes(b"%PDF-1.4 A paper that includes " + pdf)
    with pytest.raises(wordstab.ConflictError):
        chart.save("paper.pdf")


def test_publishing_again_keeps_the_credits_and_not_what_reveals(trained, run):
    def about(*flags):
        assert run("publish", "site", *flags).exit_code == 0
        metadata = json.loads(Path("site/metadata.json").read_text())
        (own,) = metadata.pop("plugins").values()
        del metadata["databases"]
        return metadata | {"description": own["introduction"], "quotes": own["quotes"]}

    credits = ["--license", "https://example.org/by", "--source", "Us", "--description", "All"]
    first = about("--title", "Café", *credits, "--examples")
    assert len(first) == 5 and first["quotes"]
    # As the releases without digests left it.
    marker = json.loads(Path("site/.wordstab-site.json").read_text())
    del marker["digests"], first["source"]
    Path("site/.wordstab-site.json").write_text(json.dumps(marker))
    assert about("--source", "") == first | {"quotes": False}


def test_a_full_disk_is_blamed_on_what_is_written(trained, run, monkeypatch):
    def store_charts(path):
        connection = sqlite3.connect(path)
        connection.executescript(
            "pragma max_page_count = 1; create table t as select zeroblob(1000000)"
        )

    monkeypatch.setattr(building, "store_charts", store_charts)
    assert "Could not write site: database or disk is full" in run("publish", "site").stderr
    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    failed = run("merge", trained, "--db", "all.duckdb")
    assert failed.exit_code == 3 and "all.duckdb.files: No space left" in failed.stderr
    assert everything() == {}


def test_files_are_on_the_disk_before_the_commit_that_names_them(db, tmp_path, monkeypatch):
    flushed, checked = {}, set()
    root = Database(db).files.root
    changing = type(Database(db).files).changing

    def state(status, listed):
        """A file's size, or a folder's names."""
        return set(os.listdir(listed)) if os.path.isdir(listed) else status.st_size  # noqa: PTH112, PTH208

    def fsync(handle):
        flushed[os.fstat(handle).st_ino] = state(os.fstat(handle), handle)

    @contextmanager
    def before_the_commit(self, user, before, after, staged):
        with changing(self, user, before, after, staged):
            for name in staged:
                placed = root / name
                for path in (placed, *placed.rglob("*"), placed.parent, root):
                    assert flushed.get(path.stat().st_ino) == state(path.stat(), path), path
                checked.add(placed.parent.name)
            yield

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(type(Database(db).files), "changing", before_the_commit)
    wordstab.ingest_corpus("c", write_corpus(tmp_path / "text"), jobs=1, db=db)
    wordstab.train("c", runs=1, dim=8, jobs=1, db=db)
    assert checked == {"corpora", "vectors"}


@pytest.mark.slow
def test_the_program_reads_a_pickled_data_frame(db):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), index=list("abcdef"))
    Path("v.pkl").write_bytes(pickle.dumps(frame))
    command = ["ingest", "vectors", "v", "v.pkl", "--allow-pickle", "--k", "2", "--db", db]
    subprocess.run([sys.executable, "-m", "wordstab", *command], check=True)
    assert wordstab.query("select words from runs", db=db).to_pylist() == [{"words": 6}]

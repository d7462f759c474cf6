"""After any fault the database opens, every run is whole or absent, finished work is kept, and
the same command ends with the numbers of an undisturbed one.

WORDSTAB_KILLS sets the number of kills at random moments.
"""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

import wordstab
from wordstab.cli.main import app
from wordstab.db import Database
from wordstab.db.vector_files import read_vectors_file

from made_up_text import write_corpus
from release_fixture import RELEASES

pytestmark = pytest.mark.slow

KILLER = Path(__file__).with_name("kill_at_step.py")
COMMANDS = {
    "create": ["ingest", "corpus", "new", "../text", "--format", "sentences"],
    "ingest": ["ingest", "corpus", "topics", "../text", "--format", "sentences", "--replace"],
    "train": [
        "train",
        "topics",
        "--name",
        "topics",
        "--runs",
        "5",
        "--dim",
        "16",
        "--subsample",
        "0",
    ],
    "analyze": ["analyze", "zones", "topics"],
    "migrate": ["list"],
    "export": ["export", "out", "--relation", "runs", "--relation", "neighbors"],
    "publish": ["publish", "out"],
    "merge": ["merge", "../other.duckdb"],
}
COMPARED = (
    "corpora",
    "neighbors",
    "stabilities",
    "word_features",
    "(select kind, key, settings, parts from store.analyses)",
    "ensemble_pairs",
)


class Scene:
    """A command, the folder that it starts from, and what it leaves when undisturbed."""

    def __init__(self, name, root, trained):
        self.command, self.start, self.folder = COMMANDS[name], root / "start", root / "work"
        self.db = self.folder / "wordstab.duckdb"
        self.depth = 10 if name == "migrate" else 25
        self.start.mkdir()
        if name == "migrate":
            shutil.unpack_archive(min(RELEASES), self.start)
        elif name != "create":
            shutil.copy(trained, self.start / self.db.name)
            shutil.copytree(f"{trained}.files", self.start / f"{self.db.name}.files")
        if name == "merge":
            other = root / "other.duckdb"
            wordstab.ingest_corpus("other", root / "text", format="sentences", db=other)
            wordstab.train("other", runs=2, dim=16, db=other)
        self.reset()
        started = time.monotonic()
        done = self.launch(0)
        self.steps = int(done.communicate()[1].split()[-1])
        self.seconds = time.monotonic() - started
        assert done.returncode == 0 and self.steps
        self.expected = self.state()

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.start, self.folder)

    def launch(self, step, **options):
        return subprocess.Popen(
            [sys.executable, KILLER, str(step), *self.command],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def rows(self, sql):
        return wordstab.query(sql, db=self.db).to_pylist()

    def state(self):
        digests = [self.rows(f"select count(*), sum(hash(t)) from {each} t") for each in COMPARED]
        return digests, sorted(path.name for path in self.folder.glob("out/*"))

    def check_recovery(self):
        runs = self.rows("from store.runs order by run_id") if self.db.exists() else []
        for run in runs:
            [stored] = self.rows(
                f"select count(*) as n from store.neighbors where run_id = {run['run_id']}"
            )
            space = read_vectors_file(Database(self.db).files.root / run["vectors_file"])
            assert stored["n"] == self.depth * run["words"] == self.depth * len(space.words)
        if (self.folder / "out").exists():
            assert self.state()[1] == self.expected[1]
        with chdir(self.folder):
            again = CliRunner().invoke(app, [*self.command, "--db", str(self.db)])
        assert again.exit_code == 0, again.stderr
        assert self.state() == self.expected
        if self.command[0] != "ingest":
            assert (
                len(runs) >= 3 and self.rows("from store.runs order by run_id")[: len(runs)] == runs
            )
        assert not list(self.folder.glob(".*"))


@pytest.fixture(scope="module")
def scenes(tmp_path_factory, trained_original):
    made = {}

    def scene(name):
        if name not in made:
            root = tmp_path_factory.mktemp(name)
            write_corpus(root / "text", seed=1)
            made[name] = Scene(name, root, trained_original)
        made[name].reset()
        return made[name]

    return scene


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_each_write_step(scenes, name):
    for step in range(1, scenes(name).steps + 1):
        scene = scenes(name)
        killed = scene.launch(step)
        killed.communicate()
        # Runs that finish together are stored together, which saves the later steps.
        is_short = name == "train" and step > scene.steps / 3 and killed.returncode == 0
        assert is_short or killed.returncode == -signal.SIGKILL
        scene.check_recovery()


@pytest.mark.parametrize("seed", range(int(os.environ.get("WORDSTAB_KILLS", len(COMMANDS)))))
def test_a_kill_at_a_random_moment(scenes, seed):
    moments = random.Random(seed)
    status = 0
    while status != -signal.SIGKILL:
        scene = scenes(list(COMMANDS)[seed % len(COMMANDS)])
        process = scene.launch(0)
        with suppress(subprocess.TimeoutExpired):
            process.wait(moments.uniform(0.2, 1) * scene.seconds)
        process.kill()
        process.communicate()
        if (status := process.returncode) == 0:
            scene.seconds *= 0.8
    scene.check_recovery()


@pytest.mark.parametrize(
    ("name", "limit"), [("ingest", 2000), ("train", 2000), ("train", 30_000), ("export", 2000)]
)
def test_a_full_disk(scenes, name, limit):
    scene = scenes(name)
    failed = scene.launch(
        0, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    errors = failed.communicate()[1]
    assert (failed.returncode, "File too large" in errors, "Traceback" in errors) == (
        3,
        True,
        False,
    ), errors
    scene.check_recovery()


def on_a_small_disk(kilobytes, folder, *command):
    """Runs a command with the folder's files on a disk of its own, and then copies them back."""
    script = """
        mkdir ../disk && mount -t tmpfs -o size=$0k none ../disk && cp -a . ../disk || exit 99
        (cd ../disk && "$@"); status=$?
        find . -mindepth 1 -delete; cp -a ../disk/. .
        umount -l ../disk; rmdir ../disk; exit $status
    """
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, str(kilobytes)]
    if not shutil.which("unshare") or subprocess.run([*private[:3], "true"]).returncode:
        pytest.skip("cannot mount a disk of its own here")
    return subprocess.run([*private, *command], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(("name", "room"), [("train", 16), ("train", 60), ("publish", 400)])
def test_a_disk_that_really_fills(scenes, name, room):
    scene = scenes(name)
    used = sum(
        -(-path.stat().st_size // 4096) * 4 for path in scene.folder.rglob("*.*") if path.is_file()
    )
    failed = on_a_small_disk(
        used + room, scene.folder, sys.executable, "-m", "wordstab", *scene.command
    )
    assert (failed.returncode, failed.stderr.count("\n")) == (3, 1), failed.stderr
    assert re.search("No space left|disk is full", failed.stderr), failed.stderr
    scene.check_recovery()


@pytest.mark.parametrize("name", ["create", "train"])
def test_the_same_command_twice_at_once(scenes, name):
    scene = scenes(name)
    for process in [scene.launch(0), scene.launch(0)]:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    assert scene.state() == scene.expected


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:-8] + bytes([1] * 8), lambda data: b""]
)
def test_a_damaged_side_folder_is_named_and_restored(scenes, damage, tmp_path):
    scene = scenes("train")
    files = Database(scene.db).files.root
    for path in (next(files.glob("corpora/*/tokens.npy")), next(files.glob("vectors/*"))):
        path.write_bytes(damage(path.read_bytes()))
    command = [*scene.command, "--db", str(scene.db)]
    refused = CliRunner().invoke(app, command)
    assert (refused.exit_code, "repeat its `wordstab ingest`" in refused.stderr) == (3, True)
    text = write_corpus(tmp_path / "text")
    wordstab.ingest_corpus("topics", text, format="sentences", name_pattern="{year}", db=scene.db)
    assert CliRunner().invoke(app, command).exit_code == 0
    scene.check_recovery()

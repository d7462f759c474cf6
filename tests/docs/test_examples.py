"""Runs the examples of the manual, page by page."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from manual import DOCS, ON_SPEECHES, ROOT, commands, examples, overridden, unprinted

PAGES = [page for page in sorted(DOCS.glob("*.md")) if any(examples(page))]

# How each example starts that needs a network, a cluster or a peer, or that serves for ever, and
# the test that covers it. tests/test_docs.py checks the flags of wordstab and of the benchmarks.
NOT_RUN = {
    "wordstab fetch ": "languages/test_fetch.py::test_files_come_from_a_server_with_their_credit",
    "wordstab serve": "site/test_publishing.py::test_serve_publishes_only_after_a_change",
    "python3 -m venv": "site/test_hosting.py::test_the_manuals_recipe_serves_the_folder",
    "venv/bin/": "site/test_hosting.py::test_the_manuals_recipe_serves_the_folder",
    "dask ": "faults/test_cluster.py::test_a_cluster_that_loses_a_worker",
    "wordstab run bibles.toml --scheduler": "faults/test_cluster.py::test_a_cluster_that",
    "from dask_jobqueue ": "faults/test_cluster.py::test_a_cluster_that",  # but not Slurm itself
    "WORDSTAB_KILLS=": "faults/test_faults.py::test_a_kill_at_a_random_moment",
    "python benchmarks/": "test_docs.py::test_benchmarks_exist_and_take_their_flags",
}
NEEDS_TORCH = re.compile(
    r"--tagger (frozen|tuned)|analyze paraphrases|--encoder|plot (tuning-shift|layers)"
)
BERT, SMALL_ENCODER = "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"

# Flags that take the place of a command's own. Of two here, the later wins.
SMALLER = {
    "wordstab train ": "--runs 3 --jobs 1",
    "wordstab train '*'": "--runs 2 --dim 8",
    "wordstab contrast ": "--jobs 1",
    "wordstab timeline ": "--jobs 1",
    "wordstab axis ": "--jobs 1",
    "wordstab compare ": "--jobs 1",
    "wordstab run ": "--jobs 1",
    "wordstab evaluate ": "--epochs 1 --jobs 1",
    "wordstab ingest bibles ": "--min-verses 1",
    "wordstab analyze languages ": "--bootstraps 20",
    "wordstab analyze paraphrases ": "--threads 1",
    "wordstab sql ": "--json",
    "datasette ": "--get /",
}
SMALLER_STUDY = ("[[ensembles]]\n", "[[ensembles]]\nruns = 2\nepochs = 1\n")

# What a page takes for granted.
CORPUS = "wordstab ingest corpus speeches sotu --name-pattern '{year}_{president}_{party}'"
SOTU = CORPUS.replace("speeches", "sotu")
SPEECHES = [CORPUS, "wordstab train speeches --study my-study"]
BEFORE = {
    "comparing.md": [SOTU],
    "contrasts.md": [SOTU],
    "explaining.md": [*SPEECHES, "wordstab train speeches --window 2 --study my-study"],
    "publishing.md": SPEECHES,
    "sql.md": [
        "wordstab ingest corpus demo texts",
        "wordstab train demo",
        "wordstab train demo --algorithm cbow",
    ],
    "tasks.md": SPEECHES,
    "training.md": [CORPUS],
}


@pytest.fixture
def perform(page, example_files, run, db, tmp_path, monkeypatch):
    """Does what a reader would with an example, in a folder that has the files it names."""
    shutil.copytree(example_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDSTAB_DB", str(db))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    printed, variables = [], {}

    def shell(line):
        words = shlex.split(line.replace(BERT, SMALL_ENCODER), comments=True)
        extra = " ".join(flags for start, flags in SMALLER.items() if line.startswith(start))
        if words[0] != "wordstab":
            script = f"set -o pipefail; {line.partition(' #')[0]} {extra}"
            subprocess.run(["bash", "-c", script], check=True, timeout=120)
            return
        if ">" in words:
            words = words[: words.index(">")]
        result = run(*overridden(words[1:], extra))
        assert result.exit_code == 0, (line, result.stderr)
        assert words[1] != "sql" or json.loads(result.stdout), f"no rows from {line}"
        printed.append(result.stdout)

    def perform(language, text):
        if language == "sh":
            shell(text)
        elif language == "python":
            exec(text, variables)
        elif language == "text":
            assert page in ON_SPEECHES or unprinted(text, "".join(printed)) == []
        else:
            name = re.match(r"# (\S+\.toml)\n", text)[1]
            smaller = re.sub(r"(?m)^runs = .*\n", "", text).replace(*SMALLER_STUDY)
            Path(name).write_text(smaller, encoding="utf-8")

    return perform


def runnable(page):
    before = [("sh", line) for line in BEFORE.get(page.name, [])]
    return [each for each in (*before, *examples(page)) if not each[1].startswith(tuple(NOT_RUN))]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, perform):
    for language, text in runnable(page):
        if not NEEDS_TORCH.search(text):
            perform(language, text)


@pytest.mark.neural
@pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `neural`")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(map(NEEDS_TORCH.search, commands(page)))],
    ids=lambda page: page.name,
)
def test_a_pages_examples_run_with_pytorch(page, perform):
    for language, text in runnable(page):
        perform(language, text)


@pytest.mark.parametrize(
    ("shown", "is_printed"),
    [
        ("energy  0.59  1,940", True),
        ("energy  0.55", False),
        ("energy  8e-03", False),
        ("0.60  energy", False),
        ("power  0.60", False),
    ],
)
def test_output_may_be_shortened_but_not_changed(shown, is_printed):
    assert (unprinted(shown, "word change q uses\nenergy  0.60  8e-05  1,941") == []) == is_printed


@pytest.mark.parametrize(("start", "test"), NOT_RUN.items())
def test_what_is_not_run_is_in_the_manual_and_has_a_test(start, test):
    assert any(text.startswith(start) for page in PAGES for _, text in examples(page))
    file, name = test.split("::")
    assert f"def {name}" in (ROOT / "tests" / file).read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("study", sorted(ROOT.glob("studies/*.toml")), ids=lambda path: path.name)
def test_the_studies_of_the_results_can_start(study, real_data, run, monkeypatch):
    monkeypatch.chdir(ROOT)
    start = f"wordstab run studies/{study.name} --data DATA"
    assert any(commands(page, start) for page in DOCS.glob("results/*.md"))
    result = run(*start.split()[1:-1], real_data, "--dry-run", "--json")
    assert result.exit_code == 0, result.stderr
    assert json.loads(result.stdout)

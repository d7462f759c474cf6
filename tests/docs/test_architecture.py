"""The pages for contributors name real files, and their walk-through gives a working analysis."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import wordstab
from wordstab.db.sql_files import migrations

from manual import DOCS, ROOT, prose

TEXT = prose(DOCS / "architecture.md") + prose(ROOT / "CONTRIBUTING.md")
LAYERS = ("cli", "compute", "db", "ingest", "publish", "sql", "workflows")


def test_the_files_that_it_names_exist():
    paths = re.findall(rf"`((?:{'|'.join(LAYERS)}|wordstab)/[\w/.]*)`", TEXT)
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


@pytest.fixture
def extended(trained, tmp_path):
    """Runs a command of a copy of the source, to which the page's blocks have been added."""
    package = shutil.copytree(ROOT / "wordstab", tmp_path / "source" / "wordstab")
    for name, code in re.findall(r"(?ms)^```\w+\n(?:#|--) (\S+)\n(.*?)^```", TEXT):
        name = name.removeprefix("wordstab/").replace("NNNN", f"{max(migrations()) + 1:04}")
        with (package / name).open("a", encoding="utf-8") as file:
            file.write(code)

    def command(*words):
        done = subprocess.run(
            [sys.executable, "-m", "wordstab", *words, "--db", trained],
            env=os.environ | {"PYTHONPATH": str(package.parent)},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return command


@pytest.mark.slow
def test_the_walk_through_adds_an_analysis(extended, trained, tmp_path):
    runs = [wordstab.keyed_vectors("topics", run=run, db=trained) for run in (1, 2, 3)]
    centres = [run.get_normed_vectors().mean(axis=0) for run in runs]

    rows = json.loads(extended("analyze", "centrality", "topics", "--json"))
    assert len(rows) == len(runs[0])
    for row in rows:
        cosines = [
            run.cosine_similarities(centre, [run[row["word"]]])
            for run, centre in zip(runs, centres, strict=True)
        ]
        assert row["centrality"] == pytest.approx(np.mean(cosines), abs=1e-5)

    extended("report", "topics", "-o", "report.md")
    assert "Central words in topics" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert '"centrality"' in (tmp_path / "report-md-files" / "study.toml").read_text("utf-8")
    extended("remove", "ensemble", "topics")
    assert json.loads(extended("sql", "from store.centralities", "--json")) == []

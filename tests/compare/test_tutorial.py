import shlex
import shutil

import pytest

from manual import DOCS, commands, overridden

# The page's commands, with smaller models and a smaller control.
SMALLER = {
    "train": "--runs 2 --dim 32 --epochs 3 --min-count 15 --jobs 1",
    "compare": "--splits 5 --jobs 1",
}


@pytest.mark.slow
def test_the_tutorial_finds_words_that_changed(real_data, run, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(real_data / "english" / "speeches-sotu" / "sotu.tar.xz", "sotu")
    for line in commands(DOCS / "tutorial.md"):
        _, command, *arguments = shlex.split(line)
        result = run(command, *overridden(arguments, SMALLER.get(command, "")))
        assert result.exit_code == 0, (line, result.stderr)
    q_values = {row["word"]: row["q_value"] for row in rows("from comparisons where k = 10")}
    # The first three of the page's list; the smaller models miss some that are further down.
    assert max(q_values[word] for word in ("issues", "record", "uniform")) < 0.01
    assert q_values["constitution"] > 0.05

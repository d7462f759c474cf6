import shlex
import shutil

import pytest

from manual import DOCS, commands


@pytest.mark.slow
def test_the_tutorial_finds_words_that_changed(real_data, run, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(real_data / "english" / "speeches-sotu" / "sotu.tar.xz", "sotu")
    for line in commands(DOCS / "tutorial.md"):
        result = run(*shlex.split(line)[1:])  # `fetch` finds every file there already
        assert result.exit_code == 0, (line, result.stderr)
    centuries = rows("from contrasts where covariate = 'year' and q_value < 0.05 order by -change")
    assert {"settlements", "tried", "train"} <= {row["word"] for row in centuries[:40]}
    [energy] = rows("from timelines where word = 'energy'")
    assert 1900 < energy["onset_low"] <= energy["onset_high"] < 1960
    parties = rows("from contrast_summary where covariate = 'party' order by changed_words")
    assert [row["cluster_column"] for row in parties] == ["president", None]
    assert parties[0]["changed_words"] < 10 and parties[1]["changed_words"] > 100

import json

import numpy as np
import pytest

import wordstab


@pytest.fixture
def files(clouds, write_vectors):
    """One run of each ensemble, the second with its rows in reverse."""
    (words, old), (fewer, new) = clouds.values()
    return write_vectors("a.vec", words, old[0]), write_vectors("b.vec", fewer[::-1], new[0][::-1])


def test_two_files_need_no_database(files, clouds, plain_neighbors, run, tmp_path):
    a, b = (plain_neighbors(runs[0][:145], 10) for _, runs in clouds.values())
    overlaps = [len(set(x) & set(y)) / 10 for x, y in zip(a, b, strict=True)]
    result = run("check", *files, "--min-overlap", np.mean(overlaps), "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"]) == (0, True)
    assert report["mean_overlap"] == pytest.approx(np.mean(overlaps))
    assert (report["coverage"], report["missing_words"]) == (145 / 150, 5)
    assert {row["word"] for row in report["worst"][:2]} == {"w0", "w1"}
    worst = next(row for row in report["worst"] if row["word"] == "w0")
    assert worst["lost"] == [f"w{row}" for row in a[0] if row not in b[0]]
    assert sorted(tmp_path.iterdir()) == list(files)


@pytest.mark.parametrize(
    ("flags", "failure"),
    [(["--min-overlap", 0.95], "overlap"), (["--min-overlap", 0, "--min-coverage", 1], "coverage")],
)
def test_a_failed_check_exits_with_1(files, run, flags, failure):
    result = run("check", *files, *flags)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, f"Failed: {failure}.")


@pytest.mark.parametrize("kept", [0, 3])
def test_a_vocabulary_that_is_gone_fails(files, write_vectors, run, kept):
    words = [f"w{number}" for number in range(kept)] + ["x", "y"]
    other = write_vectors("c.vec", words, np.eye(len(words)))
    result = run("check", files[0], other, "--min-overlap", 0.5)
    assert (result.exit_code, "too few shared words" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    "content",
    [
        b"w0\nw1\nw149\n",
        b"\xef\xbb\xbfW0 \r\n\r\nw1\r\nw149",
        "Words\nw0\nw1\nw149\nw0".encode("utf-16"),
    ],
)
def test_a_list_confines_both_figures(files, run, tmp_path, content):
    (tmp_path / "list.txt").write_bytes(content)
    reports = [
        json.loads(run("check", *files, "--min-overlap", 0.5, "--words", each, "--json").stdout)
        for each in (tmp_path / "list.txt", "w0, w1,w149")
    ]
    assert reports[0] == reports[1]
    assert (reports[0]["coverage"], reports[0]["missing"]) == (2 / 3, ["w149"])
    assert reports[0]["mean_overlap"] < 0.2


def test_a_side_may_be_an_ensemble(imported, files):
    both = wordstab.check("old", "new", min_overlap=0.5, db=imported)
    assert both.mean_overlap == pytest.approx(
        wordstab.compare("old", "new", db=imported).mean_overlap
    )
    mixed = wordstab.check("old", files[1], min_overlap=0.5, db=imported)
    assert mixed.mean_overlap == pytest.approx(both.mean_overlap, abs=0.03)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--min-overlap", 60], "from 0 to 1"),
        (["--min-overlap", "nan"], "is nan; give a number"),
        (["--min-overlap", 0.5, "--k", 145], "lower --k"),
        (["--min-overlap", 0.5, "--words", "typo.txt"], "no such file"),
        (["--min-overlap", 0.5, "--words", "typo"], "none of the words"),
        (["--min-overlap", 0.5, "--format", "parquet"], "Parquet"),
        ([], "--min-overlap"),
    ],
)
def test_bad_input_is_not_a_failed_check(files, run, flags, message):
    result = run("check", *files, *flags)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_mistyped_file_is_named(files, run):
    result = run("check", files[0], "typo.vec", "--min-overlap", 0.5)
    assert (result.exit_code, "typo.vec is not a file" in result.stderr) == (2, True)


def test_a_failed_check_is_false_also_for_vectors_in_memory(imported):
    old, new = (wordstab.keyed_vectors(name, run=1, db=imported) for name in ("old", "new"))
    assert wordstab.check(old, old, min_overlap=1)
    assert not wordstab.check(old, new, min_overlap=1)
    assert wordstab.check(new, old, min_overlap=0).new_words == 5


def test_an_ensemble_shows_its_own_floor(imported):
    [stored] = wordstab.query(
        "from ensemble_stability where ensemble = 'new' and k = 10", db=imported
    ).to_pylist()
    found = wordstab.check("new", "old", min_overlap=0, db=imported)
    assert found.floor == pytest.approx(stored["mean_stability"])


def test_a_flag_for_one_format_leaves_the_other_file_alone(files, clouds, run, tmp_path):
    words, runs = clouds["old"]
    np.save(tmp_path / "rows.npy", runs[0])
    (tmp_path / "names").write_text("\n".join(words))
    flags = ["--ids", tmp_path / "names", "--min-overlap", 1]
    assert run("check", files[0], tmp_path / "rows.npy", *flags).exit_code == 0

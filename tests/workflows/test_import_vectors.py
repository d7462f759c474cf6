import numpy as np
import pandas as pd
import pytest

import wordstab

WORDS = [f"id {number}" for number in range(40)]


@pytest.fixture
def files(write_vectors):
    random = np.random.default_rng(1)
    return [
        write_vectors(f"{run}.vec", WORDS, random.normal(size=(40, 3 + run))) for run in range(3)
    ]


def test_shuffled_rows_with_ties_are_fully_stable(db, write_vectors):
    random = np.random.default_rng(0)
    vectors, order = random.choice([-1, 1], (40, 10)), random.permutation(40)
    files = [
        write_vectors("a.vec", WORDS, vectors),
        write_vectors("b.vec", [WORDS[row] for row in order], vectors[order]),
    ]
    summary = wordstab.ingest_vectors("mine", files, db=db)
    assert (summary.runs, summary.words, summary.mean_stability) == (2, 40, 1)


def test_more_files_extend_and_other_files_clash(db, run, rows, files):
    assert "Stability needs two runs" in run("ingest", "vectors", "mine", files[0]).stdout
    assert "one run" in run("word", "mine", "id 1").stderr
    wordstab.ingest_vectors("mine", files, db=db)
    wordstab.ingest_vectors("whole", files, db=db)
    assert rows(
        "select count(*) as n from (select distinct * exclude (ensemble) from stabilities)"
    ) == [{"n": 80}]
    clash = run("ingest", "vectors", "mine", *reversed(files))
    assert (clash.exit_code, "2.vec" in clash.stderr, "--replace" in clash.stderr) == (
        2,
        True,
        True,
    )
    assert run("ingest", "vectors", "mine", *files[1:], "--replace").exit_code == 0
    assert rows("select source from runs where ensemble = 'mine' order by run") == [
        {"source": "1.vec"},
        {"source": "2.vec"},
    ]


def test_one_bad_file_stores_nothing(db, run, files):
    files[2].write_text("2 2\na 1 nan\nb 0 1\n")
    assert run("ingest", "vectors", "mine", *files).exit_code == 2
    assert not list(db.parent.glob("*.duckdb*"))


def test_too_few_words_get_a_smaller_k(run, rows, write_vectors):
    file = write_vectors("tiny.vec", ["new york", "route 66"], [[1, 0], [0, 1]])
    assert "k = 1" in run("ingest", "vectors", "tiny", file, file).stderr
    assert rows("select distinct word, neighbor from neighbors order by word") == [
        {"word": "new york", "neighbor": "route 66"},
        {"word": "route 66", "neighbor": "new york"},
    ]


def test_vectors_in_memory_are_runs_like_files(db, rows, write_vectors):
    vectors = np.float32(np.random.default_rng(0).normal(size=(40, 5)))
    runs = [
        write_vectors("a.vec", WORDS, vectors),
        (WORDS, vectors),
        dict(zip(WORDS, vectors, strict=True)),
        pd.DataFrame(vectors, WORDS),
        vectors[::-1],
    ]
    assert wordstab.ingest_vectors("all", runs, ids=WORDS[::-1], db=db).mean_stability == 1
    assert rows("select source from runs where run = 4") == [{"source": "DataFrame 4"}]
    for one in runs[1:4]:
        assert wordstab.ingest_vectors("one", one, db=db).runs == 1


def test_each_file_may_have_its_own_ids(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vectors = np.random.default_rng(0).normal(size=(40, 5))
    for name, step in (("a", 1), ("b", -1)):
        np.save(name, vectors[::step])
        (tmp_path / name).write_text("\n".join(WORDS[::step]))
    result = run("ingest", "vectors", "v", "a.npy", "b.npy", "--ids", "a", "--ids", "b")
    assert "Mean stability 100.0%" in result.stdout


@pytest.mark.parametrize(
    ("make", "caveat"),
    [(lambda x: [np.sign(x)], "tie"), (lambda x: [x, x], "same vectors"), (lambda x: [x], None)],
)
def test_what_inflates_stability_is_a_stored_caveat(db, make, caveat):
    runs = make(np.random.default_rng(0).normal(size=(40, 32)))
    found = wordstab.ingest_vectors("v", [(WORDS, vectors) for vectors in runs], db=db).caveat
    assert caveat in found if caveat else found is None

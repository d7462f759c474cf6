import pytest

import wordstab
from wordstab.db import Database, merging

from made_up_text import write_corpus
from stored import load_spaces

# Written by their own writers, made again from what is merged, or part of one file.
OWN_CODE = {
    "analyses", "definitions", "digests", "ensembles", "identity", "lexicon_words", "migrations",
    "neighbors", "pair_words", "pairs", "run_words", "runs", "stabilities", "studies",
    "ensemble_scores", "study_ensembles", "words",
}  # fmt: skip
SMALL = {"dim": 16, "subsample": 0, "study": "all"}


def contents(db):
    """Every public relation's rows, without what the clock decides."""
    tables = wordstab.query("show tables", db=db)["name"].to_pylist()
    with Database(db).read() as session:
        return {
            name: sorted(
                repr(
                    [
                        round(v, 9) if isinstance(v, float) else v
                        for key, v in row.items()
                        if not key.endswith(("_seconds", "_at"))
                    ]
                )
                for row in session.select(name)
            )
            for name in tables
        }


@pytest.fixture
def job(tmp_path):
    """Trains in a database of its own, with other ids for the same words."""
    texts = {
        name: write_corpus(tmp_path / name, seed=seed)
        for seed, name in enumerate(["topics", "other"])
    }

    def train(db, corpus, **settings):
        wordstab.ingest_corpus(corpus, texts[corpus], format="sentences", db=tmp_path / db)
        wordstab.train(corpus, name=corpus, db=tmp_path / db, **SMALL | settings)
        return tmp_path / db

    return train


@pytest.mark.slow
def test_merged_jobs_equal_one_job(job):
    first = job("first.duckdb", "topics", runs=2)
    wordstab.analyze_zones("topics", db=first)
    job("second.duckdb", "other", runs=2)
    second = job("second.duckdb", "topics", runs=3)
    job("whole.duckdb", "topics", runs=3)
    whole = job("whole.duckdb", "other", runs=2)
    for db in (second, whole):
        wordstab.analyze_words("other", db=db)

    added = wordstab.merge(second, db=first)
    assert {"kind": "ensemble", "name": "other"} in added
    assert contents(first) == contents(whole)
    assert len(list(load_spaces(first, "topics"))) == 3
    assert wordstab.merge(second, db=first) == []


@pytest.mark.slow
def test_a_clash_adds_nothing(job, run, db):
    job(db.name, "topics", runs=2)
    job("second.duckdb", "other", runs=2)
    second = job("second.duckdb", "topics", runs=2, window=2)
    before = contents(db), sorted(Database(db).files.root.rglob("*"))
    result = run("merge", second)
    assert (result.exit_code, "'topics', which differs in settings" in result.stderr) == (2, True)
    assert before == (contents(db), sorted(Database(db).files.root.rglob("*")))
    assert run("merge", db).exit_code == 2


@pytest.mark.slow
def test_everything_arrives_in_a_new_database(released, db):
    wordstab.merge(released, db=db)
    assert contents(db) == contents(released)


def test_lexicons_of_both_sides_are_combined(job, tmp_path, db, rows):
    (tmp_path / "norms.csv").write_text("word,concreteness\nt1w1,4\nt1w2,2\n")
    (tmp_path / "beats.csv").write_text("word,syllables\nt1w1,3\nt1w2,1\n")
    other = tmp_path / "other.duckdb"
    for target, file in ((db, "norms.csv"), (other, "beats.csv")):
        wordstab.ingest_corpus(
            "topics", tmp_path / "topics", format="sentences", language="en", db=target
        )
        wordstab.ingest_lexicon(tmp_path / file, db=target)
    wordstab.train("topics", runs=2, db=other, **SMALL)
    wordstab.merge(other, db=db)
    [word] = rows("from word_features where word = 't1w1'")
    assert (word["concreteness"], word["syllables"]) == (4, 3) and 0 < word["entropy"] < 1


def test_merging_knows_every_table(trained_original):
    with Database(trained_original).read() as session:
        keys = {row["key"]: row["parent"] for row in session.rows("catalog/references")}
        for table in session.rows("catalog/tables"):
            name, (first, *rest) = table["name"], table["columns"]
            if name not in (*OWN_CODE, *merging.REFERENCE, *merging.NAMED):
                owner = merging.owner_column([first, *rest], keys.get(first) == name and first)
                assert keys[owner] in (*merging.NAMED, "analyses", "models"), name

import json

import numpy as np
import pandas as pd
import pytest

import wordstab


def test_numpys_numbers_are_numbers(trained):
    runs, dim, k = np.array([2, 8, 5])
    [summary] = wordstab.train("topics", runs=runs, dim=dim, k=k, db=trained)
    assert (summary.ensemble, summary.runs, summary.k) == ("topics-dim8", 2, 5)
    assert wordstab.word("topics", "t1w1", k=k, db=trained) == wordstab.word(
        "topics", "t1w1", k=5, db=trained
    )
    assert wordstab.analyze_zones("topics", k=k, clusters=dim, db=trained).k == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda db: wordstab.train("topics", dims=5, db=db), "Did you mean 'dim'"),
        (lambda db: wordstab.train("topics", dim=8.5, db=db), "a whole number"),
        (lambda db: wordstab.word(["topics"], "t1w1", db=db), "ensemble's name, not a list"),
        (lambda db: wordstab.ingest_corpus("a", pd.DataFrame({"text": []}), db=db), "0 words"),
        (lambda db: wordstab.check(np.eye(3), np.eye(3), min_overlap=0), "ndarray"),
    ],
)
def test_a_wrong_argument_is_named(trained_original, call, message):
    with pytest.raises(wordstab.InputError, match=message):
        call(trained_original)


def test_a_result_prints_briefly_and_converts(trained, run):
    report = wordstab.word("topics", "t1w1", db=trained)
    assert f"neighbors=<{len(report.neighbors)} rows of neighbor, " in repr(report)
    assert report.to_dict() == json.loads(run("word", "topics", "t1w1", "--json").stdout)

"""The Python API as it is used in a notebook."""

import inspect
import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
import polars as pl
import pytest
from gensim.models import KeyedVectors
from IPython.core.interactiveshell import InteractiveShell
from lxml import html

import wordstab
from wordstab.options.annotations import Share
from wordstab.showing.tables import ROWS_SHOWN, Table

FUNCTIONS = [name for name in wordstab.__all__ if name.islower()]


def parameters(name):
    return inspect.signature(getattr(wordstab, name)).parameters.values()


def takes_anything(parameter):
    return Any in (parameter.annotation, *get_args(parameter.annotation))


def cells(shown):
    """The first table of a notebook's HTML, as rows of text."""
    table = html.fromstring(shown).find(".//table")
    return [[cell.text_content() for cell in row] for row in table.iter("tr")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_of_every_function_is_checked(name):
    required = [each for each in parameters(name) if each.default is each.empty]
    valid = {
        each.name: 1 if each.annotation in (int, Share) else "x"
        for each in required
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    if name == "fetch":
        valid["collection"] = "wals"
    for each in parameters(name):
        if takes_anything(each):
            continue
        for wrong in (object(), pd.DataFrame({"a": [1]})):
            with pytest.raises(wordstab.InputError, match=f"^The argument `{each.name}` is an? "):
                if each.kind == each.VAR_POSITIONAL:
                    getattr(wordstab, name)(*valid.values(), wrong)
                else:
                    getattr(wordstab, name)(**valid | {each.name: wrong})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wordstab.train("topics", dims=5), "Did you mean 'dim'"),
        (lambda: wordstab.word("topics", "a", sentence=5), "Did you mean 'sentences'"),
        (lambda: wordstab.word("topics"), "missing a required argument: 'word'"),
        (lambda: wordstab.train("topics", dim=8.5), "`dim` is 8.5; give a whole number"),
        (lambda: wordstab.train("topics", dim=0), "`dim` is 0; give a number from 1 to 4,096"),
        (lambda: wordstab.train("topics", shared=0.5), "--shared .*\n.*Python has that argument"),
        (lambda: wordstab.train("topics", k=[5, "10"]), "`k` holds '10'"),
        (lambda: wordstab.train("topics", replace="no"), "`replace` is 'no'; give True or False"),
        (lambda: wordstab.train(pd.Series(["We hold these."])), "`corpora`.*`ingest_corpus`"),
        (lambda: wordstab.word("topics", "t1w1", k="10"), "`k` is '10'; give a whole number"),
        (lambda: wordstab.word(["topics"], "t1w1"), "`ensemble` is a list; give a string"),
        (lambda: wordstab.word("\udcff", "t1w1"), "`ensemble` .* give valid Unicode"),
        (lambda: wordstab.compare("a", "b", words=Path("a.txt")), "`words` is a Path"),
        (lambda: wordstab.ingest_corpus("a", "a", format="txt"), "`format` is 'txt'; give one of"),
        (lambda: wordstab.ingest_corpus("a", "a", format="CSV"), "Did you mean 'csv'"),
        (lambda: wordstab.ingest_corpus("a", ["a", 5]), "`paths` holds 5"),
        (lambda: wordstab.ingest_vectors("a", "a", format="w2v"), "`format` is 'w2v'"),
        (lambda: wordstab.export_parquet("a" * 300), "`directory` .* no file can have that name"),
        (lambda: wordstab.check("a", "b", min_overlap=np.nan), "`min_overlap` is nan"),
        (lambda: wordstab.check(np.eye(3), np.eye(3), min_overlap=0), "ndarray"),
        (lambda: wordstab.word("topics", "t1w1").to_pandas("rows"), "`table`.*'neighbors'"),
    ],
)
def test_a_wrong_argument_is_named(trained_original, monkeypatch, call, message):
    monkeypatch.setenv("WORDSTAB_DB", str(trained_original))
    with pytest.raises(wordstab.InputError, match=message):
        call()


def test_an_error_carries_the_name_of_its_argument():
    with pytest.raises(wordstab.InputError) as raised:
        wordstab.word("topics", "t1w1", k="10")
    copied = pickle.loads(pickle.dumps(raised.value))
    assert (copied.argument, str(copied)) == ("k", str(raised.value))


def test_numpys_numbers_and_columns_are_numbers_and_lists(trained):
    runs, dim, k = np.array([2, 8, 5])
    [summary] = wordstab.train(pd.Series(["topics"]), runs=runs, dim=dim, k=k, db=trained)
    assert (summary.ensemble, summary.runs, summary.k) == ("topics-dim8", 2, 5)
    assert wordstab.word("topics", "t1w1", k=k, db=trained) == wordstab.word(
        "topics", "t1w1", k=5.0, db=trained
    )
    assert wordstab.analyze_zones("topics", k=k, clusters=dim, db=trained).k == 5
    for listed in (pd.Series, pl.Series, np.array, iter, set, dict.fromkeys):
        found = wordstab.axis("topics", "t1w1", "t2w1", words=listed(["t3w1", "t4w1"]), db=trained)
        assert set(found.to_pandas().word) == {"t3w1", "t4w1"}


def test_vectors_in_memory_are_checked_and_stored_alike(db, write_vectors):
    ids, matrix = [f"w{n}" for n in range(30)], np.random.default_rng(0).normal(size=(30, 4))
    keyed = KeyedVectors(4)
    keyed.add_vectors(ids, matrix)
    kinds = [(ids, matrix), dict(zip(ids, matrix, strict=True)), keyed, pd.DataFrame(matrix, ids)]
    kinds.append(pl.DataFrame({"id": ids, "vector": matrix}))
    file = write_vectors("a.vec", ids, matrix)
    assert all(wordstab.check(file, each, min_overlap=1) for each in kinds)
    assert wordstab.check(matrix, matrix, ids=pd.Series(ids), min_overlap=1)
    stored = wordstab.ingest_vectors("a", [file, *kinds], db=db)
    assert (stored.runs, stored.words, stored.mean_stability) == (6, 30, 1)


def test_a_result_prints_briefly_and_converts(trained, run):
    report = wordstab.word("topics", "t1w1", db=trained)
    assert f"neighbors=<{len(report.neighbors)} rows of neighbor, " in repr(report)
    assert report.to_dict() == json.loads(run("word", "topics", "t1w1", "--json").stdout)
    assert type(report.to_dict()["neighbors"]) is list
    assert report.to_pandas().to_dict("records") == report.neighbors
    assert report.to_pandas("examples").equals(report.examples.to_pandas())
    assert pickle.loads(pickle.dumps(report)).to_pandas().equals(report.to_pandas())
    shown = report._repr_html_()
    assert (
        run("word", "topics", "t1w1").stdout.splitlines()[1]
        in html.fromstring(shown).text_content()
    )
    assert [row[0] for row in cells(shown)[1:4]] == [it["neighbor"] for it in report.neighbors[:3]]


def test_lists_of_rows_stay_lists_and_convert(trained):
    contents = wordstab.list_contents(db=trained)
    assert contents == json.loads(json.dumps(contents)) and repr(contents) == repr(list(contents))
    assert list(contents.to_pandas().name) == [row["name"] for row in contents]
    summaries = wordstab.train("topics", name="topics", runs=3, dim=16, subsample=0, db=trained)
    assert summaries.to_pandas().equals(summaries[0].to_pandas())
    assert list(summaries.to_pandas().runs) == [3]
    assert pickle.loads(pickle.dumps(wordstab.train)) is wordstab.train


def test_a_notebook_shows_the_first_rows_and_words_stay_text(trained_original):
    words = ["<script>alert(1)</script>", "a&b", *map(str, range(ROWS_SHOWN))]
    shell = InteractiveShell.instance()
    try:
        arrow = wordstab.query('select unnest(?) as "<b>"', [words], db=trained_original)
        for table in (Table({"<b>": word} for word in words), arrow):
            shown = shell.display_formatter.format(table)[0]["text/html"]
            assert cells(shown) == [[word] for word in ["<b>", *words[:ROWS_SHOWN]]]
            assert f"of {len(words)} rows" in shown
    finally:
        InteractiveShell.clear_instance()


def test_a_chart_is_a_path_with_a_figure_to_restyle(trained_original, tmp_path):
    path = tmp_path / "a.svg"
    chart = wordstab.plot("neighbors", "topics", "t1w1", output=path, db=trained_original)
    assert chart == path == pickle.loads(pickle.dumps(chart)) and repr(chart) == repr(path)
    assert chart.with_suffix(".txt")._repr_png_() is None
    before = chart._repr_png_()
    chart.figure.suptitle("My own title", family="serif")
    assert before != chart._repr_png_() and "My own title" not in path.read_text()
    assert "My own title" in chart.save().read_text()
    assert b"DejaVuSerif" in chart.save(tmp_path / "b.pdf").read_bytes()


def test_checking_arguments_imports_nothing_heavy():
    script = "import sys, wordstab.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "pandas", "pyarrow", "pydantic", "IPython"} & set(loaded)

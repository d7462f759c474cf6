"""Corpora from what a Python program holds."""

from datetime import date

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import wordstab

COLUMNS = {
    "id": ["a", "b", "c"],
    "year": [1990, 1991, 1992],
    "party": ["NA", "null", "007"],
    "text": ["We hold these truths. They are plain.", "Don’t tread on me!", "Ask not what it can."],
}
TEXTS = COLUMNS["text"]
TOKENS = [["e-mail", "from", "new york"], ["u.s.", "ends", "here"]]


def read(*given, **keywords):
    return wordstab.preview_corpus(*given, **keywords).first_documents


def each(key, documents):
    return [document[key] for document in documents]


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).set_index("id"),
        lambda columns: pd.DataFrame(columns, index=[7, 7, 3]).astype({"party": "category"}),
        lambda columns: pd.DataFrame(columns).itertuples(index=False),
        lambda columns: pd.DataFrame(columns).to_dict("records"),
        lambda columns: pl.DataFrame(columns).cast({"party": pl.Categorical}),
        lambda columns: pa.table(columns).to_reader(1),
        lambda columns: duckdb.from_arrow(pa.table(columns)),
        pa.table,
        pa.record_batch,
        dict,
    ],
)
def test_a_table_is_read_as_its_csv_file(table, tmp_path):
    pd.DataFrame(COLUMNS).to_csv(tmp_path / "a.csv", index=False)
    assert read(table(COLUMNS)) == read(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "column", [pd.Series, pl.Series, pa.array, lambda cells: pa.chunked_array([cells])]
)
def test_a_column_holds_texts_or_token_lists(column):
    assert read(column(TEXTS)) == read(texts=TEXTS)
    assert each("sentences", read(column(TOKENS))) == [[tokens] for tokens in TOKENS]


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, lambda rows: map(tuple, rows)])
def test_token_lists_are_not_cut_again(kind):
    assert each("sentences", read(kind(TOKENS))) == [[tokens] for tokens in TOKENS]


def test_it_is_recorded_whether_the_text_came_as_tokens():
    assert wordstab.preview_corpus(TOKENS).formats == {"tokens": 1}
    assert wordstab.preview_corpus(texts=TEXTS).formats == {"texts": 1}


def test_a_column_of_tokens_keeps_the_rows_metadata():
    frame = pd.DataFrame({"cut": [TOKENS, None, TOKENS[:1]], "year": [1, 2, 3]})
    found = read(frame, text_column="cut")
    assert each("sentences", found) == [TOKENS, TOKENS[:1]]
    assert each("metadata", found) == [{"year": "1"}, {"year": "3"}]


def test_texts_are_never_paths(tmp_path):
    file = tmp_path / "a.txt"
    file.write_text("From the file.")
    assert read(texts=[str(file)])[0]["sentences"] != [["from", "the", "file"]]
    assert each("name", read(texts={"first": TEXTS[0]})) == ["first"]
    assert each("name", read(texts=[None, TEXTS[0], np.nan, pd.NA, "Half \ud83d."])) == [
        "row:2",
        "row:5",
    ]
    for paths in ([str(file)], pd.Series([str(file)]), pl.Series([str(file)]), iter([file])):
        assert read(paths)[0]["sentences"] == [["from", "the", "file"]]


def test_pandas_own_types_become_what_it_shows():
    frame = pd.DataFrame(
        {
            "text": ["One \ud83d two.", "Three four."],
            "year": [1990, None],
            "month": pd.period_range("2020-01", periods=2, freq="M"),
            "band": pd.cut([1, 7], [0, 5, 10]),
            "mixed": [1, "x"],
            "day": [date(2020, 1, 2), None],
            5: [True, False],
        },
        dtype=object,
    ).astype({"year": float, "month": "period[M]", "band": "category"})
    assert each("metadata", read(frame)) == [
        {"year": "1990", "month": "2020-01", "band": "(0, 5]", "mixed": "1"}
        | {"day": "2020-01-02", "5": "true"},
        {"month": "2020-02", "band": "(5, 10]", "mixed": "x", "5": "false"},
    ]


def test_a_stored_table_has_metadata_and_a_checksum(db):
    first = wordstab.ingest_corpus("a", pd.DataFrame(COLUMNS), db=db)
    assert wordstab.ingest_corpus("a", pl.DataFrame(COLUMNS), db=db) == first
    assert wordstab.ingest_subset("late", "a", where="year > 1990", db=db)["documents"] == 2
    assert wordstab.ingest_corpus("b", pa.table(COLUMNS), db=db)["origin"] == first["origin"]
    other = pa.table(COLUMNS | {"year": [1, 2, 3]})
    assert wordstab.ingest_corpus("c", other, db=db)["origin"] != first["origin"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"paths": TEXTS}, "give them as `texts="),
        ({"paths": "word " * 1000}, "give them as `texts="),
        ({"paths": pd.Series(["gone/a.txt"])}, "no such file"),
        ({}, "either `paths`"),
        ({"paths": "a.txt", "texts": TEXTS}, "either `paths`"),
        ({"paths": 5}, "of type int"),
        ({"texts": []}, "0 words"),
        ({"texts": set(TEXTS)}, "no order"),
        ({"texts": ["One.", b"Two."]}, "item 2 is of type bytes"),
        ({"texts": [["a", "b"], ["c", 5]]}, "row 2 is not a list of strings"),
        ({"texts": [[1, 2], [3, 4]]}, "is not text"),
        ({"texts": {"text": TEXTS, "year": [1]}}, "equally long"),
        ({"texts": TEXTS, "encoding": "cp1252"}, "`encoding` is for files"),
        ({"paths": pl.LazyFrame(COLUMNS)}, "collect"),
        ({"paths": pd.DataFrame(COLUMNS), "text_column": "speech"}, "no column 'speech'"),
    ],
)
def test_bad_data_is_refused_and_nothing_is_stored(given, message, db):
    with pytest.raises(wordstab.InputError, match=message):
        wordstab.ingest_corpus("a", **given, db=db)
    assert not db.exists()

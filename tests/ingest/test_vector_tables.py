"""Vectors in tables and records: text, Parquet, JSON and memory."""

import json
import logging
import pickle
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from wordstab.ingest.vectors.formats import arrow

from vector_files import (
    LISTS,
    VECTORS,
    WIDE,
    WORDS,
    assert_reads,
    assert_refused,
    keyed,
    read_vectors,
)

FRAME = pd.DataFrame(VECTORS, WORDS)
NAMED = pd.DataFrame({"word": WORDS, **WIDE})
RECORDS = [{"id": word, "embedding": row} for word, row in zip(WORDS, LISTS, strict=True)]


def r_table(separator=" ", header=True, blank_corner=False, decimal="."):
    """As R's write.table, and with a blank corner as its write.csv."""
    escape = '""' if blank_corner else '\\"'
    names = ['""'] * blank_corner + [f'"V{n}"' for n in range(1, 9)]
    rows = [
        ['"' + word.replace('"', escape) + '"', *(str(x).replace(".", decimal) for x in row)]
        for word, row in zip(WORDS, VECTORS, strict=True)
    ]
    return "".join(separator.join(row) + "\n" for row in [names] * header + rows)


TEXTS = {
    "pandas": FRAME.to_csv(),
    "pandas, tabs": FRAME.to_csv(sep="\t"),
    "pandas, spaces": FRAME.to_csv(sep=" "),
    "pandas, no header": FRAME.to_csv(header=False),
    "pandas, German": FRAME.to_csv(sep=";", decimal=","),
    "pandas, named index": FRAME.rename_axis("word").to_csv(sep="\t"),
    "row numbers first": NAMED.to_csv(),
    "row numbers first, no header": NAMED.to_csv(header=False),
    "words last": FRAME.assign(name=WORDS).to_csv(index=False),
    "other columns": NAMED.assign(count=range(6), pos="NOUN").to_csv(index=False, sep="\t"),
    "a title": "My vectors\n\n" + NAMED.to_csv(index=False),
    "a total": pd.concat([FRAME, FRAME.sum().to_frame("Total").T]).to_csv(),
    "lists in cells": pd.DataFrame(RECORDS).to_csv(index=False),
    "lists, no header": pd.DataFrame(RECORDS).to_csv(index=False, header=False, sep="\t"),
    "arrays in cells": pd.DataFrame({"id": WORDS, "v": list(np.float64(VECTORS))}).to_csv(),
    "spaces in cells": pd.Series([" ".join(map(str, r)) for r in LISTS], WORDS).to_csv(
        header=False
    ),
    "write.table": r_table(),
    "write.table, no header": r_table(header=False),
    "write.csv": r_table(",", blank_corner=True),
    "write.csv2": r_table(";", blank_corner=True, decimal=","),
    "JSON Lines": "\n".join(map(json.dumps, RECORDS)),
    "JSON Lines, nested": "\n".join(
        json.dumps({"custom_id": each["id"], "body": {"data": [{"embedding": each["embedding"]}]}})
        for each in RECORDS
    ),
    "JSON Lines, wide": NAMED.to_json(orient="records", lines=True),
    "JSON Lines, pairs": "\n".join(json.dumps([*each.values()]) for each in RECORDS),
    "JSON Lines, text": "\n".join(
        json.dumps({**r, "embedding": str(r["embedding"])}) for r in RECORDS
    ),
    "JSON array": json.dumps(RECORDS, indent=1),
    "JSON array in a field": json.dumps({"model": "m", "data": RECORDS}),
    "JSON map": json.dumps(dict(zip(WORDS, LISTS, strict=True)), indent=1),
    "JSON from pandas": FRAME.to_json(),
    "JSON from pandas, by index": FRAME.to_json(orient="index"),
    "JSON from pandas, lists": pd.DataFrame(RECORDS).to_json(),
    "JSON columns": json.dumps({"ids": WORDS, "embeddings": LISTS, "uris": None}),
}


@pytest.mark.parametrize("name", TEXTS)
def test_tables_as_programs_write_them(tmp_path, name):
    for encoding, line_end in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")):
        (tmp_path / "run").write_bytes(TEXTS[name].replace("\n", line_end).encode(encoding))
        assert_reads(tmp_path / "run")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,d1,d2\na,1.5,0\nb,x,1\nc,1,1\n", "line 3: has 'x' in the column 'd1'"),
        ("word,d1,d2\na,1.5,NA\nb,0,1\nc,1,1\n", "missing.*1 in all: 'a'"),
        ("word,d1,d2\na,1.5,0\nb,0,1\nc,1", "missing.*1 in all: 'c'"),
        ('id,v\na,"[0.1 ... 0.2]"\nb,"[0.3 ... 0.2]"\n', "shortened with '...'"),
        ('id,v\na,"[1, 2]"\nb,"[1, 2]"\nc,"[1, 2, 3]"\n', "row 3: expected 2 numbers and found 3"),
        ("word d1 d2\na 1 0\nnew york 0 1\n", "line 3: has 4 cells"),
        (",0,1,2\n0,0.5,1,2\n1,0.5,2,1\n", "has no words.*--ids"),
        ('{"id": "a", "v": [1, 2]}\n{"id": "b"}\n', "row 2: expected 2 numbers and found 0"),
        ('{"id": "a", "v": [1, 2]}\n{"id": "b", "v": [1,\n', "line 2: is not JSON"),
        ('{"id": "a", "v": [1, 2]}\n{"id": "b", "v": [1, "x"]}\n', "not a list of numbers"),
    ],
)
def test_refusals_name_the_place(tmp_path, content, message):
    (tmp_path / "run").write_text(content)
    assert_refused(tmp_path / "run", message)


ITEMS = np.random.default_rng(0).permutation(40) + 100
POINTS = np.random.default_rng(1).normal(size=(40, 3)).astype(np.float32)
TITLES, CATEGORIES = [f"title {n}" for n in ITEMS], ["shoes", "hats"] * 20
UUIDS = [uuid.UUID(int=int(n) << 100) for n in ITEMS]


@pytest.fixture(params=["parquet", "csv", "json", "frame"])
def table(request, tmp_path):
    def make(columns):
        frame = pd.DataFrame({**columns, "embedding": POINTS.tolist()})
        path = tmp_path / "run"
        match request.param:
            case "parquet":
                frame.to_parquet(path)
            case "csv":
                frame.to_csv(path, index=False)
            case "json":
                frame.to_json(path, orient="records", lines=True)
        return frame if request.param == "frame" else path

    return make


@pytest.mark.parametrize(
    ("columns", "chosen"),
    [
        ({"item_id": ITEMS, "category": CATEGORIES}, "item_id"),
        ({"category": CATEGORIES, "itemId": range(40), "title": TITLES}, "itemId"),
        ({"category_id": [1, 2] * 20, "sku": ITEMS}, "sku"),
        ({"category_id": [1, 2] * 20, "name": TITLES}, "name"),
        ({"id": range(40), "name": TITLES}, "name"),
        ({"id": range(40), "category": CATEGORIES}, "id"),
        ({"id": ITEMS, "name": TITLES}, "id"),
    ],
)
def test_the_ids_are_a_column_that_can_be_ids(table, caplog, columns, chosen):
    caplog.set_level(logging.INFO)
    assert_reads(table(columns), list(map(str, columns[chosen])), POINTS)
    assert f"the ids are the column {chosen!r}" in caplog.text


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"item_id": ITEMS, "user_id": ITEMS + 1}, {}, "more than one.*--id-column"),
        ({"category": CATEGORIES, "price": ITEMS}, {}, "'category' repeat widely.*--id-column"),
        ({"item_id": ITEMS // 2, "title": TITLES}, {}, "'item_id' repeat widely"),
        ({"word": CATEGORIES}, {}, "repeat an id with another vector"),
        ({"a": ITEMS, "b": CATEGORIES}, {"id_column": "b"}, "repeat an id with another vector"),
        ({"price": ITEMS}, {}, "no column of ids"),
    ],
)
def test_unclear_ids_are_refused(table, columns, options, message):
    assert_refused(table(columns), message, **options)


@pytest.mark.parametrize(
    "ids",
    [
        pa.array([each.bytes for each in UUIDS], pa.uuid()),
        pa.array([each.bytes for each in UUIDS], pa.binary(16)),
        pa.array(map(str, UUIDS)),
    ],
    ids=["uuid", "bytes", "text"],
)
def test_a_uuid_is_one_id_in_any_form(tmp_path, ids):
    table = pa.table({"category": CATEGORIES, "ref": ids, "v": POINTS.tolist()})
    pq.write_table(table, tmp_path / "run")
    assert_reads(tmp_path / "run", list(map(str, UUIDS)), POINTS)


def test_integer_ids_with_a_gap_and_a_column_brought_along(table):
    source = table({"item_id": [np.nan, *ITEMS[1:]], "Category": CATEGORIES})
    space = read_vectors(source, other_columns=[("category", "absent")])
    assert (space.words, space.columns) == ([*map(str, ITEMS[1:])], {"category": CATEGORIES[1:]})


def test_a_folder_of_parts_as_spark_writes_it(tmp_path):
    vectors = [{"type": 1, "size": None, "indices": None, "values": row} for row in LISTS]
    table = pa.table({"word": WORDS, "vector": vectors, "shelf": ["a/b"] * 3 + ["c"] * 3})
    pq.write_to_dataset(table, tmp_path, ["shelf"])
    for name in ("_SUCCESS", ".part-0.parquet.crc", "README.md"):
        (tmp_path / name).write_text("x")
    assert_reads(tmp_path)
    assert read_vectors(tmp_path, other_columns=[("shelf",)]).columns["shelf"][2:4] == ["a/b", "c"]
    pq.write_table(pa.table({"word": ["x"]}), tmp_path / "z.parquet")
    assert_refused(tmp_path, "z.parquet: has other columns")
    (tmp_path / "z.parquet").write_bytes(b"")
    assert_refused(tmp_path, "z.parquet: is damaged")
    (tmp_path / "_delta_log").mkdir()
    assert_refused(tmp_path, "Delta")


@pytest.mark.parametrize(
    ("column", "options"),
    [
        (pa.FixedShapeTensorArray.from_numpy_ndarray(VECTORS), {}),
        (list(map(str, LISTS)), {"vector_column": "v"}),
        ([row.tobytes() for row in VECTORS], {"vector_column": "v", "dtype": "float32"}),
    ],
    ids=["tensors", "text", "bytes"],
)
def test_other_types_of_a_column_of_vectors(tmp_path, column, options):
    pq.write_table(pa.table({"word": WORDS, "v": column}), tmp_path / "run")
    assert_reads(tmp_path / "run", **options)


OBJECTS = {
    "pair": (WORDS, VECTORS),
    "pair of lists": (np.array(WORDS), LISTS),
    "mapping": dict(zip(WORDS, VECTORS, strict=True)),
    "columns": {"words": WORDS, "vectors": VECTORS},
    "records": RECORDS,
    "KeyedVectors": keyed(),
    "Arrow": pa.table({"word": WORDS, "v": LISTS}),
    "Arrow, as Polars gives it": pa.table(
        {
            "w": pa.DictionaryArray.from_arrays([*range(6)], pa.array(WORDS, pa.string_view())),
            "v": LISTS,
        }
    ),
    "frame with an index": FRAME,
    "frame of arrays": pd.DataFrame({"word": WORDS, "v": list(VECTORS)}),
    "series": pd.Series(list(VECTORS), WORDS),
}


@pytest.mark.parametrize("name", OBJECTS)
def test_vectors_in_memory_and_pickled(tmp_path, name):
    assert_reads(OBJECTS[name])
    (tmp_path / "run").write_bytes(pickle.dumps(OBJECTS[name]))
    assert_reads(tmp_path / "run", allow_pickle=True)


@pytest.mark.parametrize("ids", [WORDS, np.array(WORDS), pd.Series(WORDS), pa.array(WORDS)])
def test_an_array_with_its_ids_beside_it(ids):
    assert_reads(VECTORS, ids=ids)


def test_the_callers_array_is_left_as_it_was():
    given = np.float32([[0, 0], [1, 2], [3, 4]])
    assert_reads(([7, 8, 9], given), ["8", "9"], [[1, 2], [3, 4]])
    assert given.tolist() == [[0, 0], [1, 2], [3, 4]] and given.flags.writeable


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (VECTORS, {}, "has no words.*ids="),
        (VECTORS, {"ids": set(WORDS)}, "no order"),
        ((WORDS[1:], VECTORS), {}, "5 ids for 6 vectors"),
        ({"a": [1, 2], "b": [1, 2], "c": [1]}, {}, "row 3: expected 2 numbers"),
        ({}, {}, "no vectors"),
        (None, {}, "is not a model, a table"),
        (VECTORS[0], {}, "is not a model, a table"),
    ],
)
def test_refusals_in_memory(given, options, message):
    assert_refused(given, message, **options)


def test_a_database_among_the_parts_is_never_opened(tmp_path, monkeypatch):
    table = pa.table({"word": WORDS, "vector": LISTS})
    (tmp_path / "a.duckdb.files").mkdir()
    for name in ("part.parquet", "a.duckdb", "a.duckdb.wal", "a.duckdb.files/run.parquet"):
        pq.write_table(table, tmp_path / name)
    opened, open_path = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a: opened.append(path) or open_path(path, *a))
    assert_reads(tmp_path)
    assert set(opened) <= {tmp_path / "part.parquet"}
    assert arrow.parts_in(tmp_path) == [tmp_path / "part.parquet"]

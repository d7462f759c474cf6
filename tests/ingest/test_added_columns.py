"""Columns that are added to a stored corpus, in its subsets and in other databases."""

import pytest

import wordstab
from wordstab.errors import ConflictError

from release_fixture import RELEASES, unpacked

SPEECHES = {
    "id": ["a", "a", "b", "b"],
    "bloc": [1, 2, 1, 2],
    "text": [f"The {word} lay by the bank." for word in ("boat", "gull", "oar", "net")],
}
WINGS = {"bloc": [1, 2], "wing": ["left", "right"]}


def labels(db, corpus, column):
    query = (
        "select label from document_values where corpus = ? and column_name = ? order by document"
    )
    return wordstab.query(query, [corpus, column], db=db)["label"].to_pylist()


@pytest.fixture
def speeches(db):
    wordstab.ingest_corpus("c", SPEECHES, db=db)
    wordstab.ingest_subset("part", "c", where="bloc = 2", db=db)
    return db


def test_a_subset_gets_the_cells_of_its_own_documents(speeches, rows):
    wordstab.ingest_metadata("c", WINGS, db=speeches)
    assert labels(speeches, "part", "wing") == ["right", "right"]
    wordstab.ingest_corpus("c", SPEECHES, column_type=["bloc=category"], db=speeches)
    assert rows("select distinct type from document_columns") == [{"type": "category"}]


def test_a_subset_is_never_left_with_other_documents_than_it_chooses(speeches):
    with pytest.raises(ConflictError, match="subset 'part'"):
        wordstab.ingest_metadata("c", {"id": ["a"], "bloc": [1]}, on="id", db=speeches)
    assert labels(speeches, "c", "bloc") == ["1", "2", "1", "2"]


def test_a_key_of_another_name_leaves_the_documents_own_column(speeches):
    wordstab.ingest_metadata("c", {"id": [1, 2], "wing": ["l", "r"]}, on="bloc=id", db=speeches)
    assert labels(speeches, "c", "id") == SPEECHES["id"]


def test_merge_brings_columns_or_refuses(speeches, tmp_path):
    other = tmp_path / "other.duckdb"
    wordstab.ingest_corpus("c", SPEECHES, db=other)
    wordstab.ingest_subset("first", "c", where="id = 'a'", db=other)
    wordstab.ingest_metadata("c", WINGS, db=other)
    wordstab.ingest_metadata("c", {"bloc": [1, 2], "hue": ["red", "blue"]}, db=speeches)
    assert {"kind": "column", "name": "c wing"} in wordstab.merge(other, db=speeches)
    assert labels(speeches, "part", "wing") == ["right", "right"]
    assert labels(speeches, "first", "hue") == ["red", "blue"]
    assert wordstab.merge(other, db=speeches) == []
    wordstab.ingest_metadata("c", WINGS | {"wing": ["up", "down"]}, on="bloc", db=other)
    with pytest.raises(ConflictError, match="column 'wing'"):
        wordstab.merge(other, db=speeches)


def test_a_released_corpus_says_that_it_was_not_mended(tmp_path):
    released = unpacked(RELEASES[1], tmp_path)
    query = "select parent is null as is_whole, origin ->> 'as_is' as as_is from corpora"
    found = {tuple(row.values()) for row in wordstab.query(query, db=released).to_pylist()}
    assert found == {(True, "true"), (False, None)}

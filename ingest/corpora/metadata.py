"""Adding columns to a stored corpus, and correcting their types."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from wordstab.arrays import Offsets
from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.corpora import load_corpora, require_corpus
from wordstab.db.documents import Documents, load_documents, put_documents
from wordstab.db.records import Corpus
from wordstab.errors import InputError
from wordstab.ingest.corpora.joining import Sidecar
from wordstab.options.arguments import Names, as_names, as_path
from wordstab.values.columns import parse_choices


def ingest_metadata(
    corpus: str,
    table: Any = None,
    *,
    on: str | None = None,
    column_type: Names | None = None,
    db: DatabasePath = None,
) -> list[Row]:
    """Add a table's columns to a corpus's documents, and return its rows of `document_columns`.

    Only the analyses that read a changed column are deleted.

    Args:
        corpus: The name of a corpus.
        table: A file, a DataFrame or an Arrow table. Leave it out to correct types alone.
        on: The column to join on. "a=b" joins the documents' a to the table's b, and commas set
            off the parts of a key. By default, the one that both sides share.
        column_type: A column's type where it was misjudged, as in "party=category".

    Example:
        >>> eras = {"year": [1790, 1791], "era": ["founding", "founding"]}
        >>> wordstab.ingest_metadata("speeches", eras, on="year")[-1]["type"]
        'category'
    """
    choices = parse_choices(as_names(column_type))
    if table is None and (on or not choices):
        raise InputError("Give a table of metadata, or a --column-type.")
    if isinstance(table, str | os.PathLike):
        table = as_path(table)
    sidecar = None if table is None else Sidecar(table, on, "--on")
    database = Database(db)
    with database.read() as session:
        require_corpus(session, corpus)
    with database.write() as session:
        stored = require_corpus(session, corpus)
        old = load_documents(session, stored.corpus_id)
        new = old.with_cells(_joined(sidecar, old) if sidecar else {}, choices)
        for each, documents in list(_with_subsets(session, stored, old, new)):
            put_documents(session, each.corpus_id, documents)
    return [{"corpus": corpus} | row for row in new.summaries()]


def _joined(sidecar: Sidecar, documents: Documents) -> dict[str, list[str | None]]:
    # The third document of a file is named as in speeches.txt:3.
    names = [(name, name.rpartition(":")[0]) for name in documents.rows["name"].to_pylist()]
    rows = sidecar.joined(names, {it.name: it.written for it in documents.columns.values()})
    return {column: [row.get(column) for row in rows] for column in sidecar.columns}


def _with_subsets(
    session: Session, corpus: Corpus, old: Documents, new: Documents
) -> Iterator[tuple[Corpus, Documents]]:
    """A subset keeps its documents, and they get the same columns as in the whole."""
    yield corpus, new
    changed = {name: it for name, it in new.columns.items() if it != old.columns.get(name)}
    for subset in load_corpora(session, parent_corpus_id=corpus.corpus_id):
        before = load_documents(session, subset.corpus_id)
        added = Documents(new.rows, changed).take(_places(before, old)).columns
        after = Documents(before.rows, {**before.columns, **added})
        yield from _with_subsets(session, subset, before, after)


def _places(part: Documents, whole: Documents) -> Offsets:
    """Where a subset's documents stand in the whole, which has them in the same order."""

    def rows(documents: Documents) -> Iterator[tuple[Any, ...]]:
        columns = (documents.rows[name].to_pylist() for name in ("name", "sentences", "tokens"))
        return zip(*columns, strict=True)

    rest = enumerate(rows(whole))
    places = [next((at for at, row in rest if row == wanted), None) for wanted in rows(part)]
    if None in places:
        raise InputError("A subset no longer matches its corpus; ingest it again with --replace.")
    return np.array(places)

"""Adding columns to a stored corpus, and correcting their types."""

import os
from typing import Any

from wordstab.db import Database, DatabasePath, Row
from wordstab.db.corpora import require_corpus
from wordstab.db.documents import Documents, load_documents
from wordstab.db.metadata import change_columns
from wordstab.errors import InputError
from wordstab.ingest.corpora.joining import Sidecar
from wordstab.ingest.recording import described_files
from wordstab.options.arguments import Names, PathLike, as_names, as_path
from wordstab.values.columns import parse_choices


def ingest_metadata(
    corpus: str,
    table: PathLike | Any = None,
    *,
    on: str | None = None,
    column_type: Names | None = None,
    db: DatabasePath = None,
) -> list[Row]:
    """Add columns of metadata to a stored corpus.

    Only the analyses that read a changed column are deleted. Returns the corpus's rows of
    `document_columns`.

    Args:
        corpus: The name of a corpus.
        table: The table's file. Leave it out to correct types alone. In Python, a DataFrame or an
            Arrow table will do too.
        on: The column to join on. "a=b" joins the documents' a to the table's b, and commas set
            off the parts of a key. By default, the one that both sides share.
        column_type: A column's type where it was misjudged, as in "party=category".

    Example:
        >>> eras = {"year": [1790, 1791], "era": ["founding", "founding"]}
        >>> wordstab.ingest_metadata("speeches", eras, on="year")[-1]["type"]
        'category'
    """
    types = as_names(column_type)
    choices = parse_choices(types)
    if table is None and (on or not choices):
        raise InputError("Give a table of metadata, or a --column-type.")
    if isinstance(table, str | os.PathLike):
        table = as_path(table)
    sidecar = None if table is None else Sidecar(table, on, "--on")
    change = {"inputs": described_files("table", {"table": table}), "on": on, "column_type": types}
    database = Database(db)
    with database.read() as session:
        require_corpus(session, corpus)
    with database.write() as session:
        stored = require_corpus(session, corpus)
        old = load_documents(session, stored.corpus_id)
        new = old.with_cells(_joined(sidecar, old) if sidecar else {}, choices)
        change_columns(session, stored.corpus_id, old, new, [change])
    return [{"corpus": corpus} | row for row in new.summaries()]


def _joined(sidecar: Sidecar, documents: Documents) -> dict[str, list[str | None]]:
    # The third document of a file is named as in speeches.txt:3.
    names = [(name, name.rpartition(":")[0]) for name in documents.rows["name"].to_pylist()]
    rows = sidecar.joined(names, {it.name: it.written for it in documents.columns.values()})
    return {column: [row.get(column) for row in rows] for column in sidecar.columns}

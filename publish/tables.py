"""The site's SQLite file: a copy of each public view, indexed."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import adbc_driver_sqlite.dbapi as adbc
import pyarrow as pa

from wordstab.db import Row, Session
from wordstab.db.leaving import Leaving
from wordstab.db.sql_files import Definition, definitions, sql_text
from wordstab.db.templates import statement
from wordstab.publish.packing import neighbor_lists
from wordstab.publish.skeleton.plugins.wordstab_search import backwards, fold
from wordstab.showing.progress import with_progress
from wordstab.values.language_names import language_names

# These have a row for each neighbour. The site unpacks them from neighbor_lists when asked.
UNPACKED = ("neighbors", "consensus_neighbors")
# The columns that pages look rows up by, in the order of a table's index.
_KEYS = (
    *("contrast", "timeline", "axis", "study", "ensemble", "ensemble_a", "ensemble_b"),
    *("subject", "model", "corpus", "word", "k"),
)
_INDEXED_FROM_ROWS = 500
_BATCH_ROWS = 50_000
_TYPES = {"BIGINT": "integer", "DOUBLE": "real", "VARCHAR": "text"}


@dataclass(frozen=True)
class SiteTable:
    name: str
    description: str
    columns: dict[str, str]
    rows: int | None  # None for a view
    source: str = ""


def write_tables(
    session: Leaving, path: Path, examples: Iterable[pa.RecordBatch]
) -> list[SiteTable]:
    """A view or a column that may not leave is there, but empty."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql_text("queries/site/schema"))
    views = [each for each in definitions() if each.is_public and each.kind == "view"]
    with adbc.connect(str(path), autocommit=True) as connection, connection.cursor() as cursor:
        for setting in sql_text("queries/site/unjournaled").split(";"):
            cursor.execute(setting)
        tables = [
            _copy(session, cursor, view) for view in with_progress("Copying views", views, "view")
        ]
        additions = _pack, _list_words, _add_to_ensembles, _add_to_corpora, _list_tested_words
        tables += [make(session, cursor) for make in additions]
        tables.append(_quote(cursor, examples))
        cursor.execute(sql_text("queries/site/statistics"))
        return tables


def keys_among(columns: Iterable[str]) -> list[str]:
    names = set(columns)
    return [key for key in _KEYS if key in names]


def _copy(session: Leaving, cursor: Any, view: Definition) -> SiteTable:
    kinds = session.column_types(view.qualified_name)
    columns = {name: view.columns[name] for name in kinds}
    if view.name in UNPACKED:
        return SiteTable(view.name, view.description, columns, None, view.body)
    # With the word, the keys nearly always tell the rows apart, and sorting by more is slow.
    order = dict.fromkeys([*keys_among(columns), *(() if "word" in columns else columns)])
    types = {name: _TYPES[_plain(kind)[-1]] for name, kind in kinds.items()}
    cursor.execute(statement("site/create_table", table=view.name, types=types))
    batches = session.stream(view.qualified_name, _plain, _BATCH_ROWS, *order)
    rows = _fill(cursor, view.name, batches, keys_among(columns))
    return SiteTable(view.name, view.description, columns, rows, view.body)


def _plain(kind: str) -> list[str]:
    """SQLite has integers, doubles and text alone. Lists and structs become JSON."""
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
        return ["JSON", "VARCHAR"]
    if kind == "BOOLEAN" or kind.endswith(("INT", "INTEGER")):
        return ["BIGINT"]
    return ["DOUBLE" if kind.startswith(("FLOAT", "DOUBLE", "DECIMAL")) else "VARCHAR"]


def _pack(session: Session, cursor: Any) -> SiteTable:
    return SiteTable(
        "neighbor_lists",
        "One row per run and word: the word's nearest neighbours by cosine.",
        {
            "ensemble": "Name of the ensemble.",
            "run": "Number of the run within its ensemble, from 1.",
            "word": "The word, or the id of an imported vector.",
            "neighbors": "The neighbours as a JSON array, nearest first.",
            "similarities": "Their cosines with the word as a JSON array, to three decimals.",
        },
        _fill(cursor, "neighbor_lists", neighbor_lists(session), ["ensemble", "word", "run"]),
    )


def _list_words(session: Session, cursor: Any) -> SiteTable:
    def with_spellings(batch: pa.RecordBatch) -> pa.RecordBatch:
        folded = list(map(fold, batch["word"].to_pylist()))
        ends = pa.array(map(backwards, folded), pa.string())
        return batch.add_column(0, "folded", pa.array(folded)).append_column("backwards", ends)

    batches = map(with_spellings, session.batches("site/searchable_words", _BATCH_ROWS))
    return SiteTable(
        "site_words",
        "One row per word that the search box finds.",
        {
            "folded": "The word without case or accents.",
            "word": "The word, or the id of an imported vector.",
            "frequency": "Its highest frequency in any corpus.",
            "ensembles": "Number of ensembles that have it.",
            "backwards": "The folded word from its end, by which a wrong beginning is found.",
        },
        _fill(cursor, "site_words", batches, ["folded", "frequency", "word"], ["backwards"]),
    )


def _add_to_ensembles(session: Session, cursor: Any) -> SiteTable:
    languages = {row["corpus"]: row["language"] for row in session.select("corpora")}
    rows = [
        {
            "ensemble": row["ensemble"],
            "language_name": _language_name(languages.get(row["corpus"])),
            "is_lowercased": session.value("site/is_lowercased", ensemble=row["ensemble"]),
        }
        for row in session.select("ensembles", "ensemble")
    ]
    return SiteTable(
        "site_ensembles",
        "One row per ensemble, with what its pages need beside the views.",
        {
            "ensemble": "Name of the ensemble.",
            "language_name": "English name of its corpus's language.",
            "is_lowercased": "Whether none of its words has a capital.",
        },
        _fill(cursor, "site_ensembles", pa.Table.from_pylist(rows).to_batches()),
    )


def _add_to_corpora(session: Session, cursor: Any) -> SiteTable:
    rows = session.rows("site/tested_corpora")
    for row in rows:
        row["language_name"] = _language_name(row.pop("language"))
    return SiteTable(
        "site_corpora",
        "One row per corpus that has a contrast or a timeline.",
        {
            "corpus": "Name of the corpus.",
            "language_name": "English name of its language.",
            "is_lowercased": "Whether none of its words has a capital.",
            "min_count": "The lowest minimum count among its contrasts and timelines.",
        },
        _fill(cursor, "site_corpora", pa.Table.from_pylist(rows).to_batches()),
    )


def _language_name(code: str | None) -> str | None:
    return code and language_names().get(code, code)


def _list_tested_words(session: Session, cursor: Any) -> SiteTable:
    batches = session.batches("site/tested_words", _BATCH_ROWS)
    return SiteTable(
        "site_tested_words",
        "One row per corpus and word that one of its contrasts or timelines has.",
        {"corpus": "Name of the corpus.", "word": "The word."},
        _fill(cursor, "site_tested_words", batches, ["corpus", "word"]),
    )


def _quote(cursor: Any, examples: Iterable[pa.RecordBatch]) -> SiteTable:
    return SiteTable(
        "example_sentences",
        "One row per corpus, word and third of the corpus that has the word in a sentence of a "
        "readable length.",
        {
            "corpus": "Name of the corpus.",
            "word": "The word.",
            "document": "File name, title or id of the sentence's document.",
            "sentence": "The sentence as it was written.",
            "marks": "Where the word stands in it, as a JSON array of starts and ends, from 0.",
        },
        _fill(cursor, "example_sentences", examples, ["corpus", "word"]),
    )


def _fill(cursor: Any, table: str, batches: Iterable[pa.RecordBatch], *indexes: list[str]) -> int:
    rows = 0
    for batch in batches:
        cursor.adbc_ingest(table, batch, mode="append")
        rows += batch.num_rows
    for keys in indexes:
        if keys and rows >= _INDEXED_FROM_ROWS:
            cursor.execute(statement("site/create_index", table=table, keys=keys))
    return rows


def select(connection: sqlite3.Connection, relation: str, /, **where: Any) -> list[Row]:
    """What `Session.select` does, for the site's copy."""
    text = statement("select", relation=relation, casts={}, order_by=(), where=where)
    cursor = connection.execute(text, list(where.values()))
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]

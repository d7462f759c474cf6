"""Reading the public views whole: in bounded memory, and for some of the ensembles alone."""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from wordstab.db.session import Row, Session, identifier, literal
from wordstab.db.sql_files import definitions

_MEMORY_LIMIT = "900MB"
_BATCH_ROWS = 50_000
_INTEGERS = ("boolean", "tinyint", "smallint", "integer", "bigint", "hugeint")


def spill_to(session: Session, folder: Path) -> None:
    """Let large sorts and joins use the disk, since DuckDB would take most of the memory."""
    session.connection.execute(f"set temp_directory = {literal(str(folder))}")
    session.connection.execute(f"set memory_limit = {literal(_MEMORY_LIMIT)}")


def plain_rows(session: Session, relation: str, order_by: Sequence[str]) -> pa.RecordBatchReader:
    """A relation in integers, doubles and text alone. Lists and structs become JSON."""
    rows = session.connection.sql(f"from {relation}")
    columns = [
        f"{_plain(identifier(name), kind.id)} as {identifier(name)}"
        for name, kind in zip(rows.columns, rows.types, strict=True)
    ]
    if order_by:
        rows = rows.order(", ".join(map(identifier, order_by)))
    return rows.project(", ".join(columns)).to_arrow_reader(_BATCH_ROWS)


def _plain(column: str, kind: str) -> str:
    if kind.removeprefix("u") in _INTEGERS:
        return f"{column}::bigint"
    if kind in ("float", "double", "decimal"):
        return f"{column}::double"
    if kind in ("list", "array", "struct", "map"):
        return f"to_json({column})::varchar"
    return f"{column}::varchar"


@contextmanager
def only_ensembles(session: Session, names: Collection[str]) -> Iterator[None]:
    """Make the session see the database as if every other ensemble had been removed.

    The views are defined again over filtered tables. Filtering their rows would not do: an
    average or a model has no column that says which ensembles went into it.
    """
    hidden = _hidden_ids(session, names)
    tables = session.rows("site/stored_tables")
    original, overlay = identifier(tables[0]["database_name"]), f"chosen_{uuid.uuid4().hex}"
    execute = session.connection.execute
    execute(f"attach ':memory:' as {overlay} (read_write); use {overlay}; create schema store")
    for table in (row["table_name"] for row in tables):
        tests = [
            f"({identifier(column)} in ({', '.join(map(str, ids))})) is not true"
            for (name, column), ids in hidden.items()
            if name == table
        ]
        execute(
            f"create view store.{table} as from {original}.store.{table} "
            f"where {' and '.join(tests) or 'true'}"
        )
    for each in definitions():
        execute((f"create view {each.qualified_name} as\n" * (each.kind == "view")) + each.body)
    yield
    execute(f"use {original}; detach {overlay}")


def _hidden_ids(session: Session, names: Collection[str]) -> dict[tuple[str, str], set[int]]:
    """For each table and column, the ids whose rows a removal would take."""
    references = session.rows("catalog/references")
    hidden: dict[tuple[str, str], set[int]] = defaultdict(set)

    def hide(table: str, column: str, ids: list[int]) -> None:
        if not ids:
            return
        hidden[table, column].update(ids)
        # A subset stays, though the corpus that it was cut from goes.
        children = [each for each in references if each["parent"] == table != each["child"]]
        rows = session.select(f"store.{table}", "", **{column: ids}) if children else []
        for each in children:
            hide(each["child"], each["column_name"], [row[each["key"]] for row in rows])

    def others(table: str, column: str, kept: Collection[object]) -> list[Row]:
        return [row for row in session.select(f"store.{table}") if row[column] not in kept]

    chosen = session.select("store.ensembles", ensemble=list(names))
    members = session.select("study_ensembles")
    ensembles = others("ensembles", "ensemble", names)
    corpora = others("corpora", "corpus_id", {row["corpus_id"] for row in chosen})
    studies = others("studies", "study", {m["study"] for m in members if m["ensemble"] in names})
    changed = (
        {("ensemble", row["ensemble"]) for row in ensembles}
        | {("corpus", row["corpus"]) for row in corpora}
        | {("study", row["study"]) for row in members if row["ensemble"] not in names}
    )
    inputs = session.select("store.analysis_inputs")
    stale = [row for row in inputs if (row["kind"], row["name"]) in changed]
    for table, key, rows in (
        ("ensembles", "ensemble_id", ensembles),
        ("corpora", "corpus_id", corpora),
        ("studies", "study_id", studies),
        ("analyses", "analysis_id", stale),
    ):
        hide(table, key, [row[key] for row in rows])
    return hidden

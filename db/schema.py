"""Bringing a database's tables and views up to this version."""

from pathlib import Path
from typing import Literal

import duckdb

from wordstab.db.inputs import drop_stale, renew_digests
from wordstab.db.session import Row, Session
from wordstab.db.sql_files import definitions, definitions_digest, migrations, sql_text
from wordstab.errors import InputError
from wordstab.showing.messages import log


def not_ours(path: Path) -> InputError:
    return InputError(f"{path} is not a wordstab database; give another file with --db.")


def outdated(session: Session, path: Path) -> Literal["tables", "views"] | None:
    """What needs upgrading. Refuses a file that this version must not touch."""
    if not session.value("catalog/is_ours"):
        raise not_ours(path)
    applied = _applied(session)
    if unknown := applied - migrations().keys():
        raise InputError(
            f"{path} has schema version {max(unknown)}, and this wordstab reads up to "
            f"{max(migrations())}; upgrade wordstab."
        )
    if applied != migrations().keys():
        return "tables"
    made = session.rows("catalog/definitions")
    is_current = made and all(
        each["digest"] == definitions_digest() and each["is_intact"] for each in made
    )
    return None if is_current and all(_exists(session, each) for each in made) else "views"


def _exists(session: Session, made: Row) -> bool:
    """Listing DuckDB's functions would slow every command, so a macro is called wrongly instead."""
    try:
        if made["kind"] != "view":
            session.execute("schema/call", **made)
    except duckdb.Error as error:
        return not isinstance(error, duckdb.CatalogException)
    return True


def create(session: Session) -> None:
    session.connection.execute(sql_text("bootstrap"))
    upgrade(session)


def upgrade(session: Session) -> None:
    """Apply the missing migrations and remake the views. The caller commits it as a whole."""
    session.execute(
        "schema/drop_definitions", made=session.select("store.definitions", "-position")
    )
    session.run("schema/begin_upgrade")
    missing = sorted(migrations().keys() - _applied(session))
    for version in missing:
        session.connection.execute(sql_text(f"migrations/{migrations()[version]}"))
        session.insert("store.migrations", version=version, name=migrations()[version])
    _define_views(session)
    if 3 in missing and 1 not in missing:
        _finish_third(session)


def _finish_third(session: Session) -> None:
    """What the third migration cannot do itself, since it needs the views."""
    from wordstab.db.corpora import count_documents
    from wordstab.db.documents import type_documents
    from wordstab.db.ensembles import measure, measure_some_pairs
    from wordstab.db.metadata import inherit_columns

    repairs = session.select("repairs", "fault")
    for repair in repairs:
        log.warning("%s by two commands at once. That is now repaired.", repair["fault"])
        if repair["ensemble"]:
            measure(session, repair["ensemble"], ())
    for ensemble in session.select("store.ensembles", is_measured=True):
        measure(session, ensemble["ensemble"], ())
    count_documents(session)
    while repairs and measure_some_pairs(session):
        pass
    for corpus in session.select("store.corpora"):
        type_documents(session, corpus["corpus_id"])
        renew_digests(session, "corpus", corpus["corpus"])
    for corpus in session.select("store.corpora", "corpus_id"):
        if corpus["parent_corpus_id"] is not None:
            inherit_columns(session, corpus)
    for language in {row["language"] for row in session.select("store.lexicons")}:
        renew_digests(session, "language", language)
    renew_digests(session, "wals", "wals")
    session.run("schema/fill_digests")
    drop_stale(session)


def _applied(session: Session) -> set[int]:
    return {row["version"] for row in session.select("store.migrations")}


def _define_views(session: Session) -> None:
    session.execute("schema/define", definitions=definitions())
    views = {each.name: each for each in definitions() if each.is_public}
    meanings = {}
    for column in session.rows("catalog/columns"):
        if view := views.get(column["relation"]):
            meaning = meanings[view.qualified_name, column["name"]] = view.columns.get(
                column["name"]
            )
            assert meaning, f"{view.name}.sql does not describe {column['name']}"
    session.execute(
        "schema/describe", definitions=definitions(), columns=meanings, digest=definitions_digest()
    )

"""Bringing a database's tables and views up to this version."""

from pathlib import Path
from typing import Literal

from wordstab.db.session import Session
from wordstab.db.sql_files import definitions, definitions_digest, migrations, sql_text
from wordstab.errors import InputError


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
    made = session.find("store.definitions", position=0)
    return None if made and made["digest"] == definitions_digest() else "views"


def create(session: Session) -> None:
    session.connection.execute(sql_text("bootstrap"))
    upgrade(session)


def upgrade(session: Session) -> None:
    """Apply the missing migrations and remake the views, in one transaction."""
    session.connection.begin()
    session.execute(
        "schema/drop_definitions", made=session.select("store.definitions", "-position")
    )
    for version in sorted(migrations().keys() - _applied(session)):
        session.connection.execute(sql_text(f"migrations/{migrations()[version]}"))
        session.insert("store.migrations", version=version, name=migrations()[version])
    _define_views(session)
    session.connection.commit()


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

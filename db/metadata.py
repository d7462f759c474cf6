"""Changing a stored corpus's columns. Its subsets follow, and its origin says what was done."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from wordstab.db.conditions import matching_documents
from wordstab.db.documents import Documents, load_documents, put_documents
from wordstab.db.session import Row, Session
from wordstab.errors import ConflictError, InputError
from wordstab.values.columns import TypedColumn

# In an origin, the changes in their order. Each may have `inputs`, `on` and `column_type`.
CHANGES = "metadata_changes"


def change_columns(
    session: Session, corpus_id: int, old: Documents, new: Documents, changes: Sequence[Row]
) -> None:
    """`changes` are what would make `new` of `old` again."""
    changed = {name: it for name, it in new.columns.items() if it != old.columns.get(name)}
    if changed:
        _put_columns(session, corpus_id, old, changed)
        origin = session.select("store.corpora", corpus_id=corpus_id)[0]["origin"]
        if changes:
            origin[CHANGES] = [*origin.get(CHANGES, ()), *changes]
            session.update("store.corpora", {"origin": origin}, corpus_id=corpus_id)


def inherit_columns(session: Session, subset: Row) -> None:
    """Give a subset the columns of its corpus, where it lacks them or has the same cells."""
    part = load_documents(session, subset["corpus_id"])
    whole = load_documents(session, subset["parent_corpus_id"])
    if (places := part.places_in(whole)) is not None:
        inherited = {
            name: column
            for name, column in whole.take(places).columns.items()
            if part.columns.get(name, column).written == column.written
            if not (name in part.columns and part.columns[name].choice)
        }
        change_columns(session, subset["corpus_id"], part, replace(part, columns=inherited), ())


def _put_columns(
    session: Session, corpus_id: int, old: Documents, changed: Mapping[str, TypedColumn]
) -> None:
    new = replace(old, columns={**old.columns, **changed})
    put_documents(session, corpus_id, new)
    for subset in session.select("store.corpora", "corpus", parent_corpus_id=corpus_id):
        part = load_documents(session, subset["corpus_id"])
        places = part.places_in(old)
        if places is None or _chosen(subset, old) not in (None, _chosen(subset, new)):
            raise ConflictError(
                f"The subset {subset['corpus']!r} would no longer hold the documents that its "
                "--where chooses; remove it, repeat this command, and make it again."
            )
        taken = replace(old, columns=changed).take(places)
        _put_columns(session, subset["corpus_id"], part, taken.columns)


def _chosen(subset: Row, documents: Documents) -> list[int] | None:
    """None if its condition cannot be put to these columns."""
    with suppress(InputError):
        return list(matching_documents(documents, subset["origin"].get("where"), subset["corpus"]))
    return None

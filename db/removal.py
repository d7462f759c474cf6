"""Removing a corpus, an ensemble or a study."""

from wordstab.db import analyses
from wordstab.db.corpora import delete_corpus
from wordstab.db.database import Database, DatabasePath
from wordstab.db.ensembles import delete_ensemble
from wordstab.db.names import TABLES, Kind, names_of, require
from wordstab.db.session import Session
from wordstab.errors import InputError, NotFoundError, did_you_mean


def remove(
    name: str, *, kind: Kind | None = None, cascade: bool = False, db: DatabasePath = None
) -> list[tuple[str, str]]:
    """Remove something with all results from it, and return the kind and name of what went.

    `kind` is needed where a name stands for several things. A corpus that has ensembles or
    subsets goes only with `cascade`. A study's ensembles stay.
    """
    if kind is not None and kind not in TABLES:
        raise InputError(f"{kind!r} is not a kind; choose one of {', '.join(TABLES)}.")
    database = Database(db)
    with database.read() as session:
        kind = kind or _only_kind(session, name)
    with database.write() as session:
        row = require(session, kind, name)
        dependents = []
        if kind == "corpus":
            dependents = session.rows("corpora/dependents", corpus_id=row["corpus_id"])
            if dependents and not cascade:
                named = ", ".join(f"{each['kind']} {each['name']!r}" for each in dependents[:5])
                raise InputError(
                    f"Removing {name!r} takes {len(dependents)} more with it ({named}); "
                    "add --cascade."
                )
            delete_corpus(session, row)
        elif kind == "ensemble":
            delete_ensemble(session, row)
        else:
            analyses.invalidate(session, "study", name)
            session.delete("store.studies", study=name)
    return [(kind, name), *((each["kind"], each["name"]) for each in dependents)]


def _only_kind(session: Session, name: str) -> Kind:
    names = {kind: names_of(session, kind) for kind in TABLES}
    kinds = [kind for kind in TABLES if name in names[kind]]
    if not kinds:
        hint = did_you_mean(name, sorted({each for some in names.values() for each in some}))
        raise NotFoundError(f"Nothing is named {name!r}.{hint or ' See `wordstab list`.'}")
    if len(kinds) > 1:
        choices = " or ".join(f"`wordstab remove {kind} NAME`" for kind in kinds)
        raise InputError(f"{name!r} names more than one thing; say which, with {choices}.")
    return kinds[0]

"""The names that users give to corpora, ensembles and studies."""

import unicodedata
from fnmatch import fnmatchcase
from typing import Literal

from wordstab.db.session import Row, Session
from wordstab.errors import InputError, NotFoundError, did_you_mean

Kind = Literal["corpus", "ensemble", "study"]

TABLES: dict[Kind, str] = {
    "corpus": "store.corpora",
    "ensemble": "store.ensembles",
    "study": "store.studies",
}
MAX_NAME_LENGTH = 200


def check_name(name: str) -> None:
    has_controls = any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
    if not name.strip() or has_controls or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"{name[:40]!r} cannot be a name; give 1 to {MAX_NAME_LENGTH} printable characters."
        )


def names_of(session: Session, kind: Kind) -> list[str]:
    return [row[kind] for row in session.select(TABLES[kind], order_by=kind)]


def require(session: Session, kind: Kind, name: str) -> Row:
    """The stored row of a corpus, ensemble or study, or an error that suggests a near name."""
    if row := session.find(TABLES[kind], **{kind: name}):
        return row
    if kind == "ensemble" and session.find("store.corpora", corpus=name):
        trained = [row["ensemble"] for row in session.select("ensembles", "ensemble", corpus=name)]
        hint = f" Its ensembles are {', '.join(map(repr, trained))}." if trained else ""
        raise NotFoundError(
            f"{name!r} is a corpus, not an ensemble.{hint or ' Run `wordstab train` on it.'}"
        )
    hint = did_you_mean(name, names_of(session, kind)) or " See `wordstab list`."
    raise NotFoundError(f"There is no {kind} {name!r}.{hint}")


def matching(session: Session, kind: Kind, pattern: str) -> list[str]:
    """The name itself if it exists, else the names that it matches as a glob."""
    names = names_of(session, kind)
    matches = (
        [pattern] if pattern in names else [name for name in names if fnmatchcase(name, pattern)]
    )
    return matches or [require(session, kind, pattern)[kind]]

"""The names that users give to what they store."""

import unicodedata
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import Literal

from wordstab.db.session import Row, Session
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.arguments import Names, as_names

# A kind is also the name of its table's column of names.
Kind = Literal["corpus", "ensemble", "study", "lexicon", "benchmark", "paraphrases", "series"]
TABLES: dict[Kind, str] = {
    "corpus": "store.corpora",
    "ensemble": "store.ensembles",
    "study": "store.studies",
    "lexicon": "store.lexicons",
    "benchmark": "store.benchmarks",
    "paraphrases": "store.paraphrase_sets",
    "series": "store.checks",
}
MAX_NAME_LENGTH = 200


def check_name(name: str) -> None:
    has_controls = any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
    if not name.strip() or has_controls or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"{name[:40]!r} cannot be a name; give 1 to {MAX_NAME_LENGTH} printable characters."
        )


def noun(kind: str) -> str:
    return "paraphrase set" if kind == "paraphrases" else kind


def names_of(session: Session, kind: Kind) -> list[str]:
    return [row[kind] for row in session.select(TABLES[kind], kind)]


def require(session: Session, kind: Kind, name: str) -> Row:
    """The stored row of that name, or an error that suggests a near one."""
    if row := session.find(TABLES[kind], **{kind: name}):
        return row
    if kind == "ensemble" and session.find("store.corpora", corpus=name):
        trained = [row["ensemble"] for row in session.select("ensembles", "ensemble", corpus=name)]
        hint = f" Its ensembles are {', '.join(map(repr, trained))}." if trained else ""
        raise NotFoundError(
            f"{name!r} is a corpus, not an ensemble.{hint or ' Run `wordstab train` on it.'}"
        )
    hint = did_you_mean(name, names_of(session, kind)) or " See `wordstab list`."
    raise NotFoundError(f"There is no {noun(kind)} {name!r}.{hint}")


def require_analysis(session: Session, kind: str, subject: str) -> None:
    subjects = [row["subject"] for row in session.select("analyses", kind=kind)]
    if subject not in subjects:
        hint = did_you_mean(subject, subjects) or " See `wordstab list`."
        raise NotFoundError(f"There is no {kind} {subject!r}.{hint}")


def matches(pattern: str, names: Collection[str]) -> list[str]:
    """The name itself if it is among them, else those that it matches as a glob."""
    return [pattern] if pattern in names else [name for name in names if fnmatchcase(name, pattern)]


def all_matches(patterns: Iterable[str], names: Collection[str], what: str, hint: str) -> list[str]:
    """Each name once. A pattern that matches none is an error, with a near name or the `hint`."""
    found = []
    for pattern in patterns:
        if not (own := matches(pattern, names)):
            hint = did_you_mean(pattern, names) or hint
            raise NotFoundError(f"There is no {what} {pattern!r}.{hint}")
        found += own
    return list(dict.fromkeys(found))


def matching(session: Session, kind: Kind, patterns: Names | None) -> list[str]:
    """The stored names that match, each once, or an error if a pattern matches none."""
    stored, found = names_of(session, kind), []
    for pattern in as_names(patterns):
        found += matches(pattern, stored) or [require(session, kind, pattern)[kind]]
    return list(dict.fromkeys(found))

"""Reference data: lexicons, benchmarks, paraphrase sets, languages' names and WALS."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import pyarrow as pa

from wordstab.db.inputs import refuse_replacing, renew_digests
from wordstab.db.names import TABLES, noun, require
from wordstab.db.session import Row, Session
from wordstab.showing.messages import log

SetKind = Literal["lexicon", "benchmark", "paraphrases"]
# The key of each kind, the table of its items, and the column that orders those.
_ITEMS: dict[SetKind, tuple[str, str, str]] = {
    "lexicon": ("lexicon_id", "store.lexicon_entries", "word"),
    "benchmark": ("benchmark_id", "store.benchmark_items", "item"),
    "paraphrases": ("paraphrase_set_id", "store.paraphrase_pairs", "pair"),
}


def put_set(session: Session, kind: SetKind, items: pa.Table, replace: bool, **row: Any) -> bool:
    """Store it unless its name has this content already, and say whether that changed anything."""
    name = {column: row[column] for column in ([kind, "language"] if kind == "lexicon" else [kind])}
    old = session.find(TABLES[kind], **name)
    if old and old["digest"] == row["digest"]:
        return False
    session.delete(TABLES[kind], **name)
    key, table, _ = _ITEMS[kind]
    session.append(table, items, **{key: session.insert(TABLES[kind], **row)[key]})
    if old and not replace:
        if kind == "lexicon":
            combine_lexicons(session, row["language"])
        flag = "--name" if kind == "lexicon" else "name"
        raise refuse_replacing(
            session,
            f"The {noun(kind)} {row[kind]!r} exists with other content; give another {flag}, "
            "or --replace",
        )
    return True


def read_set(session: Session, kind: SetKind, name: str) -> tuple[int, list[Row]]:
    """Its id, and its items in order."""
    key, table, order = _ITEMS[kind]
    set_id = require(session, kind, name)[key]
    return set_id, session.select(table, order, **{key: set_id})


def combine_lexicons(session: Session, language: str) -> None:
    """After any change to a language's lexicons."""
    session.run("explain/combine_lexicons", language=language)
    renew_digests(session, "language", language)


def name_languages(session: Session, names: Callable[[], Mapping[str, str]]) -> None:
    """Store the English name of each ISO code, unless that is done."""
    if not session.find("store.language_names", iso639_3="eng"):
        found = names()
        table = pa.table({"iso639_3": list(found), "language_name": list(found.values())})
        session.append("store.language_names", table)


def wals_matches(session: Session) -> dict[str, str]:
    """The entries that were given to languages in place of their own, as `put_wals` takes them."""
    rows = session.select("store.wals_overrides", "iso639_3")
    return {row["iso639_3"]: row["wals_code"] or "none" for row in rows}


def put_wals(
    session: Session, atlas: Mapping[str, pa.Table], matches: Mapping[str, str], replace: bool
) -> None:
    """`atlas` has languages, features and values. A match is a WALS code, "none" or "auto"."""
    new = {f"new_{name}": rows for name, rows in atlas.items()}
    change = session.rows("languages/wals_changes", **new)[0]
    differences = [f"{change[name]:,} {name}" for name in atlas if change[name]]
    for name, rows in atlas.items() if differences else ():
        session.delete(f"store.wals_{name}")
        session.append(f"store.wals_{name}", rows)
    if differences and change["is_stored"] and not replace:
        renew_digests(session, "wals", "wals")
        raise refuse_replacing(
            session,
            f"The database holds another WALS ({', '.join(differences)} differ); add --replace",
        )
    for code, entry in matches.items():
        session.delete("store.wals_overrides", iso639_3=code)
        if entry != "auto":
            wals_code = None if entry == "none" else entry
            session.insert("store.wals_overrides", iso639_3=code, wals_code=wals_code)
    entries = {None, *atlas["languages"]["wals_code"].to_pylist()}
    for old in session.select("store.wals_overrides"):
        if old["wals_code"] not in entries:
            log.warning("Dropping the match %(iso639_3)s=%(wals_code)s: no such entry now.", old)
            session.delete("store.wals_overrides", iso639_3=old["iso639_3"])
    renew_digests(session, "wals", "wals")

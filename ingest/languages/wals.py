"""WALS into the database, with the user's own matches of languages to its entries."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from wordstab.arguments import PathLike, as_names, as_path
from wordstab.db import Database, DatabasePath, Row, Session, analyses
from wordstab.errors import ConflictError, InputError, did_you_mean
from wordstab.ingest.languages.codes import iso639_3
from wordstab.ingest.languages.names import store_language_names
from wordstab.ingest.languages.wals_layouts import Atlas, read_atlas

log = logging.getLogger(__name__)

Matches = Mapping[str, str] | Iterable[str] | str | None


@dataclass(frozen=True)
class WalsSummary:
    languages: int
    features: int
    values: int
    matches: list[Row]  # of `corpus_languages`


def ingest_wals(
    path: PathLike,
    *,
    match: Matches = None,
    encoding: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> WalsSummary:
    """Read a CLDF release of WALS or its wide export. The same content again changes nothing.

    `match` gives languages another entry than their own, as {"bod": "tmo"} or ["bod=tmo"]: a WALS
    code, a Glottocode, "none", or "auto" to undo an earlier match.
    """
    database = Database(db)
    database.check_if_present()
    atlas = read_atlas(as_path(path), encoding)
    overrides = {iso639_3(code): _entry(atlas, target) for code, target in _pairs(match)}
    with database.write() as session:
        store_language_names(session)
        before = session.select("store.wals_overrides", "iso639_3")
        is_new = _put_atlas(session, atlas, replace)
        _put_overrides(session, atlas, overrides)
        if is_new or before != session.select("store.wals_overrides", "iso639_3"):
            analyses.invalidate(session, "wals", "wals")
        matches = session.select("corpus_languages", "corpus")
    return WalsSummary(len(atlas.languages), len(atlas.features), len(atlas.values), matches)


def _pairs(match: Matches) -> list[tuple[str, str]]:
    if isinstance(match, Mapping):
        return list(match.items())
    pairs = []
    for each in as_names(match):
        code, _, target = each.partition("=")
        if not code.strip() or not target.strip():
            raise InputError(f"--match {each!r} is not LANGUAGE=ENTRY, such as bod=tmo.")
        pairs.append((code, target))
    return pairs


def _entry(atlas: Atlas, typed: str) -> str:
    target = typed.strip().lower()
    if target in ("auto", "none"):
        return target
    entries = [each["wals_code"] for each in atlas.languages if each["wals_code"].lower() == target]
    entries += [each["wals_code"] for each in atlas.languages if each["glottocode"] == target]
    if not entries:
        labels = (f"{each['wals_name']} ({each['wals_code']})" for each in atlas.languages)
        hint = did_you_mean(typed, labels)
        raise InputError(f"--match: {typed!r} is no WALS code or Glottocode of this release.{hint}")
    coverage = Counter(value["wals_code"] for value in atlas.values)
    return str(max(sorted(entries), key=coverage.__getitem__))


def _put_atlas(session: Session, atlas: Atlas, replace: bool) -> bool:
    """Whether anything changed."""
    tables = {name: pa.Table.from_pylist(rows) for name, rows in vars(atlas).items()}
    change = session.rows("languages/wals_changes", **{f"new_{k}": v for k, v in tables.items()})[0]
    if not any(change[name] for name in tables):
        return False
    if change["is_stored"] and not replace:
        counts = ", ".join(f"{change[name]:,} {name}" for name in tables if change[name])
        raise ConflictError(f"The database holds another WALS ({counts} differ); add --replace.")
    for name, table in tables.items():
        session.delete(f"store.wals_{name}")
        session.append(f"store.wals_{name}", table)
    return True


def _put_overrides(session: Session, atlas: Atlas, overrides: Mapping[str, str]) -> None:
    for code, entry in overrides.items():
        session.delete("store.wals_overrides", iso639_3=code)
        if entry != "auto":
            wals_code = None if entry == "none" else entry
            session.insert("store.wals_overrides", iso639_3=code, wals_code=wals_code)
    entries = {None, *(language["wals_code"] for language in atlas.languages)}
    for old in session.select("store.wals_overrides"):
        if old["wals_code"] not in entries:
            log.warning("Dropping the match %(iso639_3)s=%(wals_code)s: no such entry now.", old)
            session.delete("store.wals_overrides", iso639_3=old["iso639_3"])

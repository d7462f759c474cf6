"""WALS into the database, with the user's own matches of languages to its entries."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from wordstab.db import Database, DatabasePath, Row
from wordstab.db.reference import name_languages, put_wals
from wordstab.errors import InputError, did_you_mean
from wordstab.ingest.languages.codes import iso639_3
from wordstab.ingest.languages.wals_layouts import Atlas, read_atlas
from wordstab.ingest.recording import recorded
from wordstab.options.arguments import PathLike, as_names, as_path
from wordstab.showing.reports import Report
from wordstab.values.language_names import language_names

Matches = Mapping[str, str] | Iterable[str] | str | None


@dataclass(frozen=True)
class WalsSummary(Report):
    languages: int
    features: int
    values: int
    matches: list[Row]  # of `corpus_languages`


@recorded("wals")
def ingest_wals(
    path: PathLike,
    *,
    match: Matches = None,
    encoding: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> WalsSummary:
    """Read WALS, and match the corpora's languages to it.

    Args:
        path: The release's folder or archive, or the wide CSV file.
        match: Give a language another entry, as in "bod=tmo". An entry is a WALS code, a
            Glottocode, "none", or "auto" to undo an earlier match. In Python, a mapping will do
            too.
        replace: Replace another release, with all results from it.

    Example:
        >>> matches = wordstab.ingest_wals("data/wals").to_pandas()
    """
    atlas = read_atlas(as_path(path), encoding)
    overrides = {iso639_3(code): _entry(atlas, target) for code, target in _pairs(match)}
    with Database(db).write() as session:
        name_languages(session, language_names)
        tables = {name: pa.Table.from_pylist(rows) for name, rows in vars(atlas).items()}
        put_wals(session, tables, overrides, replace)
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

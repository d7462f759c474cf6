"""Bringing another database's results into this one.

Runs go through their writer, and the runner says which analyses still hold. Rows are copied by the
schema's naming rule, so a new analysis needs no code here.
"""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from wordstab.db import results
from wordstab.db.database import Database, DatabasePath
from wordstab.db.documents import Documents, load_documents
from wordstab.db.ensembles import find_ensemble, join_study, load_ensembles, measure
from wordstab.db.inputs import drop_analyses, drop_stale, renew_digests, states
from wordstab.db.metadata import CHANGES, change_columns, inherit_columns
from wordstab.db.pairs import measure_pairs
from wordstab.db.records import Ensemble
from wordstab.db.reference import combine_lexicons
from wordstab.db.runs import EnsembleWriter, NewRun, searched_space
from wordstab.db.session import Row, Session
from wordstab.db.words import word_ids
from wordstab.errors import ConflictError, InputError
from wordstab.options.arguments import PathLike
from wordstab.options.depths import Depths
from wordstab.showing.messages import log, named
from wordstab.system.disks import copy_files

# For each table whose rows have names: the columns that name a row, and those that must agree.
NAMED = {
    "corpora": (("corpus",), {"language": "language", "folder": "text"}),
    "lexicons": (("lexicon", "language"), {"digest": "content"}),
    "benchmarks": (("benchmark",), {"digest": "content"}),
    "paraphrase_sets": (("paraphrases",), {"digest": "content"}),
    "checks": (("series", "checked_at"), {}),
}
# Reference data with no key: the column whose values are each taken whole, or None for the table.
REFERENCE = {
    "language_names": "iso639_3",
    "wals_features": None,
    "wals_languages": None,
    "wals_overrides": "iso639_3",
    "wals_values": None,
}


def merge(other: PathLike, *, db: DatabasePath = None) -> list[Row]:
    """Add another database's results to this one.

    A name with different content in the two is refused, and then nothing is added. Returns a row
    for each addition.

    Args:
        other: The database to take results from.

    Example:
        >>> stored = wordstab.ingest_corpus("novels", "novels", db="other.duckdb")
        >>> [row["name"] for row in wordstab.merge("other.duckdb")]
        ['novels']
    """
    source, target = Database(other, may_upgrade=False), Database(db)
    if source.exists() and target.exists() and target.path.samefile(source.path):
        raise InputError(f"{other} is the database that is merged into; give another --db.")
    # Read throughout, so that nothing goes from it meanwhile.
    with source.read() as theirs:
        target.check_if_present()
        with target.files.scratch() as scratch:
            files = [row["file"] for row in theirs.rows("catalog/files_in_use")]
            _copy_missing(source, target, files, scratch)
            with target.write() as ours:
                # Again under the lock, since a `remove` may have taken some.
                copies = _copy_missing(source, target, files, scratch)
                added = _Merge(theirs, ours, source.path).run()
                for name, copy in copies.items():
                    ours.place(copy, name)
    if not all((target.files.root / name).exists() for name in files):
        log.warning("%s lacks some text or vectors, so only their results came.", source.files.root)
    measure_pairs(target)
    return added


def _copy_missing(
    source: Database, target: Database, names: list[str], scratch: Path
) -> dict[str, Path]:
    copies = {}
    for name in names:
        path = source.files.root / name
        if path.exists() and not (target.files.root / name).exists():
            copy = copies[name] = scratch / path.name
            if not copy.exists():
                copy_files(path, copy)
    return copies


class _Merge:
    def __init__(self, theirs: Session, ours: Session, source: Path) -> None:
        self.theirs, self.ours, self.source = theirs, ours, source
        self.added: list[Row] = []
        # From their ids to ours. All but those of words come from one sequence.
        self.ids: dict[int, int] = {}
        words = theirs.select_table("store.words")
        self.words = words["word_id"], pa.array(word_ids(ours, words["word"].to_pylist()))
        self.columns = {row["name"]: row["columns"] for row in ours.rows("catalog/tables")}
        self.keys = {row["parent"]: row["key"] for row in ours.rows("catalog/references")}
        self.keys |= {table: self.columns[table][0] for table in NAMED}  # some have no children

    def run(self) -> list[Row]:
        for corpus in self.theirs.select("store.corpora", "corpus_id"):
            if same := self.ours.find("store.corpora", corpus=corpus["corpus"]):
                self._add_columns(corpus, same)
        for table in NAMED:
            self._add_named(table)
        for table, column in REFERENCE.items():
            self._add_reference(table, column)
        renew_digests(self.ours, "wals", "wals")
        for ensemble in load_ensembles(self.theirs):
            self._add_runs(ensemble)
        studies = defaultdict(list)
        for row in self.theirs.select("study_ensembles"):
            studies[row["study"]].append(row["ensemble"])
        for study, ensembles in studies.items():
            join_study(self.ours, study, ensembles)
        drop_stale(self.ours)
        new = self._missing_analyses()
        self._copy("analyses", [each.analysis_id for each in new])
        return self.added + [
            {"kind": "analysis", "name": f"{each.kind} {each.subject}"}
            for each in new
            if each.description
        ]

    def _missing_analyses(self) -> list[results.Result]:
        stored = {(each.kind, each.key): each for each in results.load_results(self.ours)}
        missing, outgrown = [], []
        for theirs in results.load_results(self.theirs):
            ours = stored.get((theirs.kind, theirs.key))
            here = states(self.ours, list(theirs.digests))
            fits = [each["digest"] for each in here] == list(theirs.digests.values())
            if ours and theirs.description and (fits or "name" in theirs.settings):
                self._require_same(theirs, ours)
            if fits and ours and theirs.is_whole and not ours.is_whole:
                drop_analyses(self.ours, [vars(ours) | {"description": None}])  # it is no loss
                missing.append(theirs)
            elif fits and not ours:
                missing.append(theirs)
            elif theirs.description and not ours:
                outgrown.append(f"{theirs.kind} {theirs.subject}")
        if outgrown:
            log.warning("Left behind, since their inputs differ here: %s.", named(outgrown))
        return missing

    def _require_same(self, theirs: results.Result, ours: results.Result) -> None:
        name = f"the analysis '{theirs.kind} {theirs.subject}'"
        if found := results.differences(theirs.settings, ours.settings):
            raise self._clash(f"{name}, which differs ({found})")
        if theirs.version != ours.version:
            raise self._clash(f"{name}, from another version of its method")
        # A model's weights are known only once it is loaded, so they are no setting.
        there = self.theirs.find("store.encodings", analysis_id=theirs.analysis_id)
        here = self.ours.find("store.encodings", analysis_id=ours.analysis_id)
        if there and here and there["revision"] != here["revision"]:
            raise self._clash(f"{name}, from other weights")

    def _clash(self, what: str) -> ConflictError:
        return ConflictError(
            f"{self.source} also has {what}; remove or replace it in one of the two databases."
        )

    def _add_named(self, table: str) -> None:
        (names, facts), key, new = NAMED[table], self.keys[table], []
        for row in self.theirs.select(f"store.{table}", key):
            same = self.ours.find(f"store.{table}", **{name: row[name] for name in names})
            if same is None:
                new.append(row)
            elif different := [what for fact, what in facts.items() if same[fact] != row[fact]]:
                raise self._clash(f"{row[names[0]]!r}, which differs in {different[0]}")
            else:
                self.ids[row[key]] = same[key]
        self._copy(table, [row[key] for row in new])
        self.added += [{"kind": names[0], "name": row[names[0]]} for row in new]
        for row in new if table == "corpora" else ():
            renew_digests(self.ours, "corpus", row["corpus"])
            if row["parent_corpus_id"] is not None:
                inherit_columns(
                    self.ours, self.ours.select("store.corpora", corpus=row["corpus"])[0]
                )
        for language in {row["language"] for row in new if table == "lexicons"}:
            combine_lexicons(self.ours, language)

    def _add_columns(self, theirs: Row, ours: Row) -> None:
        """Those that were added there to a corpus that both have."""
        if theirs["folder"] != ours["folder"]:
            return  # its name is refused
        here, new = load_documents(self.ours, ours["corpus_id"]), {}
        for name, column in load_documents(self.theirs, theirs["corpus_id"]).columns.items():
            same = here.columns.get(name)
            if same and (same.type, same.values) != (column.type, column.values):
                raise self._clash(f"{ours['corpus']!r}, which differs in its column {name!r}")
            if not same or (same.doubts and not column.doubts):
                new[name] = column
        known = ours["origin"].get(CHANGES, ())
        changes = [each for each in theirs["origin"].get(CHANGES, ()) if each not in known]
        if types := theirs["origin"].get("column_type"):
            changes.insert(0, {"column_type": types})
        change_columns(self.ours, ours["corpus_id"], here, Documents(here.rows, new), changes)
        self.added += [{"kind": "column", "name": f"{ours['corpus']} {name}"} for name in new]

    def _add_reference(self, table: str, column: str | None) -> None:
        ours, theirs = (side.select_table(f"store.{table}") for side in (self.ours, self.theirs))
        new = theirs[:0] if len(ours) else theirs
        if column:
            is_theirs, is_ours = (
                pc.is_in(a[column], b[column]) for a, b in ((ours, theirs), (theirs, ours))
            )
            new = theirs.filter(pc.invert(is_ours))
            ours, theirs = ours.filter(is_theirs), theirs.filter(is_ours)
        rows = [set(map(repr, each.to_pylist())) for each in (ours, theirs) if len(each)]
        if rows[1:] and rows[0] != rows[1]:
            raise self._clash(f"{table.replace('_', ' ')} of its own, which differ")
        self.ours.append(f"store.{table}", new)

    def _add_runs(self, theirs: Ensemble) -> None:
        ours = find_ensemble(self.ours, theirs.name)
        kept = {run.number: run for run in ours.runs} if ours else {}
        if ours:
            mine, other = (vars(each.recipe) | {"depth": each.depth} for each in (ours, theirs))
            different = [name for name in mine if mine[name] != other[name] and name != "changes"]
            if any(kept.get(run.number, run).file != run.file for run in theirs.runs):
                different.append("vectors")
            if different:
                raise self._clash(f"{theirs.name!r}, which differs in {different[0]}")
        missing = [run for run in theirs.runs if run.number not in kept]
        runs = (
            NewRun(run.number, run.file, None, searched_space(self.theirs, theirs, run), run.facts)
            for run in missing
        )
        depths = Depths(theirs.ks, theirs.depth)
        writer = EnsembleWriter(theirs.recipe, depths, ours, kept.values())
        self.ids[theirs.ensemble_id] = writer.add(self.ours, runs, is_last=False)
        measure(self.ours, theirs.name, theirs.ks)
        if missing:
            self.added.append({"kind": "runs" if ours else "ensemble", "name": theirs.name})

    def _copy(self, table: str, old_ids: Collection[int]) -> None:
        """These rows under new ids, with all rows that belong to them."""
        if not old_ids:
            return
        key = self.keys[table]
        new_ids = self.ours.table("catalog/new_ids", count=len(old_ids))["id"].to_pylist()
        self.ids |= dict(zip(old_ids, new_ids, strict=True))
        self._append(table, key, old_ids)
        for child, columns in self.columns.items():
            own_key = self.keys.get(child)
            if child in (table, "ensembles") or owner_column(columns, own_key) != key:
                continue
            if own_key:
                rows = self.theirs.select(f"store.{child}", own_key, **{key: list(old_ids)})
                self._copy(child, [row[own_key] for row in rows])
            else:
                self._append(child, key, old_ids)

    def _append(self, table: str, column: str, old_ids: Collection[int]) -> None:
        rows = self.theirs.select_table(f"store.{table}", **{column: list(old_ids)})
        ids = tuple(pa.array(list(each), pa.int32()) for each in (self.ids, self.ids.values()))
        for place, name in enumerate(rows.column_names):
            if name.endswith("_id"):
                old, new = self.words if name.endswith(("word_id", "neighbor_id")) else ids
                rows = rows.set_column(place, name, new.take(pc.index_in(rows[name], old)))
        self.ours.append(f"store.{table}", rows)


def owner_column(columns: list[str], own_key: str | None) -> str:
    """A row belongs to the id in its first column, or in the one after its own."""
    return columns[1 if own_key else 0]

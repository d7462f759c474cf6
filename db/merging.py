"""Bringing another database's results into this one.

Tables are copied by the schema's naming rule, so a new table needs no code here unless it has
names of its own or no key at all.
"""

import logging
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from wordstab.arguments import PathLike
from wordstab.db import analyses
from wordstab.db.database import Database, DatabasePath
from wordstab.db.ensembles import forget_results, join_study, measure, measure_pairs
from wordstab.db.lexicons import combine_lexicons
from wordstab.db.session import Row, Session
from wordstab.errors import ConflictError, InputError

log = logging.getLogger(__name__)

# For each table whose rows have names: the columns that name a row, and those that must agree.
NAMED = {
    "corpora": (("corpus",), ("language", "folder")),
    "ensembles": (
        ("ensemble",),
        ("corpus_id", "settings", "trainer_version", "depth", "is_approximate"),
    ),
    "runs": (("ensemble_id", "run"), ("vectors_file",)),
    "lexicons": (("lexicon", "language"), ("digest",)),
    "benchmarks": (("benchmark",), ("digest",)),
    "paraphrase_sets": (("paraphrases",), ("digest",)),
}
# Reference data with no key: the column whose values are each taken whole, or None for the table.
REFERENCE = {
    "language_names": "iso639_3",
    "wals_features": None,
    "wals_languages": None,
    "wals_overrides": "iso639_3",
    "wals_values": None,
}
# These are made again from what is merged, or belong to one file.
NOT_COPIED = {
    "definitions", "lexicon_words", "migrations", "pair_words", "pairs", "stabilities",
    "studies", "study_ensembles", "words",
}  # fmt: skip


def merge(other: PathLike, *, db: DatabasePath = None) -> list[Row]:
    """Add all that another database has and this one lacks, and return a row for each addition.

    A name with different content in the two is refused, and then nothing is added.
    """
    source, target = Database(other, needs_views=False), Database(db)
    with source.read() as session:
        files = [row["file"] for row in session.rows("catalog/files_in_use")]
    if target.exists() and target.path.samefile(source.path):
        raise InputError(f"{other} is the database that is merged into; give another --db.")
    target.check_if_present()
    with target.files.scratch() as scratch:
        copies = _copy_files(source, target, files, scratch)
        with target.write() as session:
            session.execute("merge/attach", path=source.path.resolve())
            added = _Merge(session, source.path).run()
            for name, copy in copies.items():
                target.files.place(copy, name)
    measure_pairs(target)
    return added


def _copy_files(
    source: Database, target: Database, names: list[str], scratch: Path
) -> dict[str, Path]:
    needed = [name for name in names if not (target.files.root / name).exists()]
    present = [name for name in needed if (source.files.root / name).exists()]
    if len(present) < len(needed):
        log.warning(
            "%s lacks some text or vectors, so only their results are merged.", source.files.root
        )
    for name in present:
        path = source.files.root / name
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, scratch / path.name)
    return {name: scratch / Path(name).name for name in present}


@dataclass
class _Merge:
    session: Session
    source: Path
    # Ids come from one sequence, so one map serves all tables.
    ids: dict[int, int] = field(default_factory=dict)
    new: set[int] = field(default_factory=set)

    def run(self) -> list[Row]:
        self.session.run("merge/map_words")
        added = [row for table in NAMED for row in self._match(table)]
        for table, column in REFERENCE.items():
            self._merge_reference(table, column)
        grown = self._grown_ensembles()
        for ensemble in grown:
            forget_results(self.session, ensemble)
        self._copy_new_rows()
        self.session.run("merge/entropies", id_map=self._id_map())
        lexicons = [row for row in self._theirs("lexicons") if row["lexicon_id"] in self.new]
        for language in {row["language"] for row in lexicons}:
            combine_lexicons(self.session, language)
        for ensemble in self._theirs("ensembles"):
            self._measure(ensemble)
        for membership in self.session.rows("merge/studies"):
            join_study(self.session, membership["study"], membership["ensembles"])
        self.new = set()
        added += self._match_analyses()
        self._copy_new_rows()
        return added + [{"kind": "runs", "name": ensemble["ensemble"]} for ensemble in grown]

    def _theirs(self, table: str) -> list[Row]:
        relation = f"wordstab_other.store.{table}"
        return self.session.select(relation, next(iter(self.session.column_types(relation))))

    def _add(self, old_id: int) -> None:
        self.ids[old_id] = self.session.value("merge/next_id")
        self.new.add(old_id)

    def _match(self, table: str) -> list[Row]:
        names, facts = NAMED[table]
        ours = {
            tuple(row[name] for name in names): row for row in self.session.select(f"store.{table}")
        }
        added = []
        for row in self._theirs(table):
            key = next(iter(row))
            mapped = {
                name: self.ids.get(value) if name.endswith("_id") else value
                for name, value in row.items()
            }
            same = ours.get(tuple(mapped[name] for name in names))
            if same is None:
                self._add(row[key])
                added += [] if table == "runs" else [{"kind": names[0], "name": row[names[0]]}]
            elif different := [fact for fact in facts if same[fact] != mapped[fact]]:
                owner = self.session.find("store.ensembles", ensemble_id=same.get("ensemble_id"))
                name = owner["ensemble"] if owner else row[names[0]]
                what = {
                    "folder": "text",
                    "digest": "content",
                    "vectors_file": "vectors",
                    "corpus_id": "corpus",
                }
                raise self._clash(
                    f"{name!r}, which differs in {what.get(different[0], different[0])}"
                )
            else:
                self.ids[row[key]] = same[key]
        return added

    def _clash(self, what: str) -> ConflictError:
        return ConflictError(
            f"{self.source} also has {what}; remove or replace it in one of the two databases."
        )

    def _merge_reference(self, table: str, column: str | None) -> None:
        names = {"table": table, "column": column}
        if self.session.execute("merge/reference_differs", **names).fetchone()[0]:
            raise self._clash(f"{table.replace('_', ' ')} of its own, which differ")
        (copied,) = self.session.execute("merge/copy_reference", **names).fetchone()
        if copied and table.startswith("wals"):
            analyses.invalidate(self.session, "wals", "wals")

    def _grown_ensembles(self) -> list[Row]:
        owners = {run["ensemble_id"] for run in self._theirs("runs") if run["run_id"] in self.new}
        return self.session.select(
            "store.ensembles", ensemble_id=[self.ids[each] for each in owners - self.new]
        )

    def _measure(self, theirs: Row) -> None:
        if theirs["ensemble_id"] in self.new:
            self.session.update(
                "store.ensembles", {"is_measured": False}, ensemble=theirs["ensemble"]
            )
        measure(self.session, theirs["ensemble"], theirs["ks"])

    def _match_analyses(self) -> list[Row]:
        """An analysis comes along only where its inputs are just what they were."""
        stale = {row["analysis_id"] for row in self.session.rows("merge/stale_analyses")}
        added = []
        for row in self._theirs("analyses"):
            ours = self.session.find("store.analyses", kind=row["kind"], subject=row["subject"])
            if not ours and row["analysis_id"] not in stale:
                self._add(row["analysis_id"])
                added.append({"kind": "analysis", "name": f"{row['kind']} {row['subject']}"})
        for table, columns in self._tables().items():
            if table not in (*NAMED, "analyses") and columns[0] == self._keys().get(table):
                for row in self._theirs(table):
                    if row[columns[1]] in self.new:
                        self._add(row[columns[0]])
        return added

    def _keys(self) -> dict[str, str]:
        return {row["parent"]: row["key"] for row in self.session.rows("catalog/references")}

    def _tables(self) -> dict[str, list[str]]:
        tables = {row["name"]: row["columns"] for row in self.session.rows("catalog/tables")}
        return {
            name: tables[name] for name in sorted(tables.keys() - NOT_COPIED - REFERENCE.keys())
        }

    def _id_map(self) -> pa.Table:
        return pa.table(
            [list(self.ids), list(self.ids.values()), [old in self.new for old in self.ids]],
            schema=pa.schema({"old": pa.int32(), "new": pa.int32(), "is_new": pa.bool_()}),
        )

    def _copy_new_rows(self) -> None:
        if self.new:
            with self.session.registered(id_map=self._id_map()):
                self.session.execute("merge/copy_rows", tables=self._tables())

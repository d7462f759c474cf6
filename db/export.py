"""The public relations as Parquet files, with a Frictionless manifest."""

import hashlib
import json
import re
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordstab.arguments import Names, PathLike, as_names, as_path
from wordstab.db.database import Database, DatabasePath
from wordstab.db.session import Row, Session
from wordstab.db.sql_files import Definition, definitions, migrations
from wordstab.errors import InputError, did_you_mean
from wordstab.folders import replacing
from wordstab.progress import with_progress

MANIFEST = "datapackage.json"
# A folder each, with a file for each ensemble. The files keep their `ensemble` column, since
# readers guess the type of a value in a path, and would make a number of "007".
PARTITIONED = ("neighbors", "consensus_neighbors")

# They quote a corpus, which may not be its owner's to give away.
SENTENCES = ("contrast_sentences", "timeline_sentences")

_ROWS_A_GROUP = 500_000
_FIELD_TYPES = {
    "boolean": pa.types.is_boolean,
    "integer": pa.types.is_integer,
    "number": pa.types.is_floating,
    "datetime": pa.types.is_timestamp,
    "date": pa.types.is_date,
    "array": pa.types.is_list,
    "string": pa.types.is_string,
}


def export_parquet(
    directory: PathLike,
    *,
    relation: Names | None = None,
    skip_empty: bool = False,
    examples: bool = False,
    db: DatabasePath = None,
) -> list[Row]:
    """Write every public relation, or the named ones, and return a row for each file.

    Args:
        directory: A new folder, or an earlier export to replace.
        relation: Write only these relations.
        skip_empty: Leave out the files that would have no rows. The manifest names their relations.
        examples: Include the sentences behind contrasts and timelines, which quote the corpus.

    Example:
        >>> [file["path"] for file in wordstab.export_parquet("parquet", relation="stabilities")]
        ['stabilities.parquet']
    """
    views = {each.name: each for each in definitions() if each.is_public and each.kind == "view"}
    by_default = views.keys() - (() if examples else SENTENCES)
    names = sorted(set(as_names(relation)) or by_default)
    for name in names:
        if name not in views:
            raise InputError(f"There is no relation {name!r}.{did_you_mean(name, views)}")
    # One session for all files, so that they show one state of the database.
    with (
        Database(db).read() as session,
        replacing(as_path(directory), _exported_files) as folder,
    ):
        ensembles = session.select("ensembles", "ensemble")
        # With no ensemble, an empty file still gives the schema.
        parts = [ensemble["ensemble"] for ensemble in ensembles] or [""]
        files = [
            (name, part) for name in names for part in (parts if name in PARTITIONED else [None])
        ]
        resources = [
            _write(session, views[name], ensemble, folder)
            for name, ensemble in with_progress("Exporting", files, unit="file")
        ]
        if skip_empty:
            resources = _without_empty(resources, folder)
        written = {each["relation"] for each in resources}
        manifest = {
            "name": "wordstab-export",
            "description": "Stability of word embeddings across repeated trainings.",
            "resources": resources,
            "wordstab": {
                "version": version("wordstab"),
                "schema_version": max(migrations()),
                "skipped_relations": [name for name in names if name not in written],
                "corpora": session.select("corpora", "corpus"),
                "ensembles": ensembles,
                "runs": session.select("runs", "ensemble", "run"),
            },
        }
        text = json.dumps(manifest, indent=2, ensure_ascii=False, default=str)
        (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")
    return [{key: each[key] for key in ("relation", "path", "rows", "size")} for each in resources]


def _write(session: Session, view: Definition, ensemble: str | None, folder: Path) -> Row:
    stem = view.name if ensemble is None else f"{view.name}/{_file_stem(ensemble)}"
    path = folder / f"{stem}.parquet"
    path.parent.mkdir(exist_ok=True)
    where = {} if ensemble is None else {"ensemble": ensemble}
    # Sorted, so that files compress well and list their rows the same way each time.
    order = session.column_types(view.name)
    batches = session.stream(view.name, _portable, _ROWS_A_GROUP, *order, **where)
    schema = pa.schema(
        [
            field.with_metadata({"description": view.columns[field.name]})
            for field in batches.schema
        ],
        metadata={"description": view.description},
    )
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    fields = [
        {
            "name": field.name,
            "type": _field_type(field.type),
            "description": view.columns[field.name],
        }
        for field in schema
    ]
    return {
        "name": stem.replace("/", "."),
        "relation": view.name,
        **({"ensemble": ensemble} if ensemble else {}),
        "description": view.description,
        "path": f"{stem}.parquet",
        "format": "parquet",
        "mediatype": "application/vnd.apache.parquet",
        "rows": pq.read_metadata(path).num_rows,
        # Not "bytes", which the Frictionless validator cannot check for Parquet and so fails.
        "size": path.stat().st_size,
        "hash": f"sha256:{digest}",
        # An empty string is a value here, not a gap.
        "schema": {"fields": fields, "missingValues": []},
    }


def _without_empty(resources: list[Row], folder: Path) -> list[Row]:
    for path in (folder / each["path"] for each in resources if not each["rows"]):
        path.unlink()
        if path.parent != folder and not any(path.parent.iterdir()):
            path.parent.rmdir()
    return [each for each in resources if each["rows"]]


def _portable(kind: str) -> list[str]:
    if kind.startswith("DECIMAL"):
        return ["DOUBLE"]
    return [{"HUGEINT": "BIGINT", "JSON": "VARCHAR"}.get(kind, kind)]


def _field_type(kind: pa.DataType) -> str:
    return next((name for name, matches in _FIELD_TYPES.items() if matches(kind)), "any")


def _file_stem(name: str) -> str:
    """The name itself where any file system would keep it apart from others, else with a hash."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80]
    return (
        name
        if name and plain == name
        else f"{plain or 'x'}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    )


def _exported_files(folder: Path) -> list[str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        paths = [each["path"] for each in manifest["resources"]]
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [MANIFEST, *paths] if "wordstab" in manifest else []

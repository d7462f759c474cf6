"""Reading a study's inputs once, and remembering that they are read."""

import hashlib
import json

from wordstab.arguments import as_paths
from wordstab.db import Database, analyses
from wordstab.workflows.study_file import Input
from wordstab.workflows.study_steps import INPUTS, call

_KIND = "input"


def corpora_made_by(database: Database, source: Input) -> list[str] | None:
    """None if the input has not been read as it is now, or if something that it made is gone."""
    if not database.exists():
        return None
    with database.read() as session:
        note = session.find("store.analyses", kind=_KIND, subject=_fingerprint(source))
    return list(note["settings"]["corpora"]) if note else None


def read_input(database: Database, source: Input, replace: bool) -> list[str]:
    """Ingest it, and return the names of the corpora that it makes."""
    kind, fingerprint = INPUTS[source.kind], _fingerprint(source)
    result = call(kind.function, source.arguments, replace=replace, db=database.path)
    rows = result if isinstance(result, list) else [result]
    made = [row["corpus"] for row in rows if isinstance(row, dict) and "corpus" in row]
    products = [*(("corpus", name) for name in made), *kind.stale_with]
    if source.kind == "vectors":
        products.append(("ensemble", source.arguments["name"]))
    elif source.kind in ("benchmark", "paraphrases"):
        products.append((source.kind, source.arguments["name"]))
    with database.write() as session:
        analyses.record(session, _KIND, fingerprint, {"corpora": made}, products)
    return made


def _fingerprint(source: Input) -> str:
    """Changes with the input's keys, and with the size or date of any of its files."""
    path_keys = INPUTS[source.kind].paths
    paths = [path for key in path_keys for path in as_paths(source.arguments.get(key, []))]
    files = [file for path in paths for file in sorted([path, *path.rglob("*")]) if file.is_file()]
    stats = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    keys = {key: value for key, value in source.arguments.items() if key not in path_keys}
    described = json.dumps([source.kind, keys, stats], sort_keys=True, default=str)
    return hashlib.sha256(described.encode()).hexdigest()

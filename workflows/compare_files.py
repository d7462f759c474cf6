"""Files of vectors as the sides of a comparison."""

import hashlib
import os
from typing import Any

from wordstab.db import Database, DatabasePath
from wordstab.ingest.files.digests import checksum
from wordstab.options.arguments import as_path, as_paths
from wordstab.showing.messages import log
from wordstab.workflows.check.sides import stored_ensemble
from wordstab.workflows.import_vectors import ingest_vectors


def as_ensemble(source: str, reading: dict[str, Any], db: DatabasePath) -> str:
    """An ensemble's name. A file's has a digest, so that a changed file is read anew."""
    if not os.path.exists(source) or stored_ensemble(source, Database(db)):  # noqa: PTH110
        return source
    path = as_path(source).resolve()
    files = as_paths(reading.get("ids", ()))
    content = repr([reading | {"ids": None}, *map(checksum, [path, *files])])
    name = f"{path.name[:100]}-{hashlib.sha256(content.encode()).hexdigest()[:8]}"
    ingest_vectors(name, path, db=db, **reading)
    log.info("%s is stored as the ensemble %r; `wordstab remove` takes it out.", source, name)
    return name

"""Replacing a site's folder whole, and only a folder that holds nothing but a site."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wordstab.db.database import Database
from wordstab.db.sql_files import definitions_digest
from wordstab.errors import ConflictError, InputError

QUERIES = Path(__file__).parent.parent / "sql" / "queries" / "site"

_MARKER = ".wordstab-site.json"
_LITTER = {".DS_Store", "Thumbs.db", "__pycache__", _MARKER}


def stamp(database: Database, examples: bool) -> str:
    """A value that changes when the database does, or the code that makes a site of it."""
    here = Path(__file__).parent
    sources = [path for path in (*here.rglob("*.*"), *QUERIES.rglob("*")) if path.suffix != ".pyc"]
    paths = [database.path, Path(f"{database.path}.wal"), *sorted(sources)]
    states = [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]
    state = (version("wordstab"), definitions_digest(), examples, states)
    return hashlib.sha256(repr(state).encode()).hexdigest()


def stamp_of(folder: Path) -> str | None:
    """The stamp that a site was published with, if all of its files are still there."""
    marker = _marker(folder)
    is_whole = all((folder / name).exists() for name in marker.get("files", ()))
    return marker.get("stamp") if is_whole else None


@contextmanager
def replacing(folder: Path, stamp: str) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `folder` if nothing goes wrong."""
    _check_is_ours(folder)
    target = folder.resolve()
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{folder} is the current folder; name a new one, such as `site`.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".wordstab-", dir=target.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        new.mkdir()
        yield new
        (new / _MARKER).write_text(json.dumps({"stamp": stamp, "files": _contents(new)}))
        _check_is_ours(folder)
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


def _check_is_ours(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ConflictError(f"{folder} is a file; name a new or empty folder.")
    written = set(_marker(folder).get("files", ()))
    if foreign := next((name for name in _contents(folder) if name not in written), None):
        raise ConflictError(
            f"{folder} holds {foreign}, which wordstab did not write; "
            "move that away, or name a new or empty folder."
        )


def _marker(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / _MARKER).read_text()))
    except (OSError, ValueError, TypeError):
        return {}


def _contents(folder: Path) -> list[str]:
    """Relative names, two levels deep, which is as deep as a site goes."""
    found = (path.relative_to(folder) for depth in ("*", "*/*") for path in folder.glob(depth))
    return sorted(path.as_posix() for path in found if _LITTER.isdisjoint(path.parts))

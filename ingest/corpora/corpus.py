"""A user's text as a corpus."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordstab.arguments import Paths, as_names, as_path, as_paths, from_keywords
from wordstab.db import Database, DatabasePath, Row
from wordstab.ingest.corpora.reader import read_corpus
from wordstab.ingest.corpora.storing import store_corpus
from wordstab.ingest.languages.codes import iso639_3
from wordstab.reading import ReadingOptions

_FILES_NAMED = 20


def ingest_corpus(
    name: str,
    paths: Paths,
    *,
    language: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
    **options: Any,
) -> Row:
    """Read files, folders or archives into a corpus, and return its row of `corpora`.

    `options` are the fields of `ReadingOptions`, such as `text_column="body"`.
    """
    files = as_paths(paths)
    reading = from_keywords(ReadingOptions, _typed(options))
    code = iso639_3(language) if language else None
    origin = {"files": [path.resolve().name for path in files[:_FILES_NAMED]]} | {
        option: value.name if isinstance(value, Path) else value
        for option, value in asdict(reading).items()
        if value != getattr(ReadingOptions, option)
    }
    documents = read_corpus(files, reading, code)
    return store_corpus(
        Database(db), name, documents, language=code, origin=origin, replace=replace
    )


def _typed(options: dict[str, Any]) -> dict[str, Any]:
    """Callers may give one glob where several can stand, and a string for a path."""
    typed = {name: value for name, value in options.items() if value is not None}
    for name in typed.keys() & {"include", "exclude"}:
        typed[name] = tuple(as_names(typed[name]))
    if "metadata" in typed:
        typed["metadata"] = as_path(typed["metadata"])
    return typed

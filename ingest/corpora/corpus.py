"""A user's text as a corpus."""

import json
from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict, dataclass
from dataclasses import replace as changed
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordstab.db import Database, DatabasePath, Row
from wordstab.db.documents import Documents
from wordstab.ingest.corpora.batches import Batch, unpacked
from wordstab.ingest.corpora.chunks import held_back
from wordstab.ingest.corpora.inputs import InMemory
from wordstab.ingest.corpora.reader import Reading
from wordstab.ingest.corpora.storing import storing_corpus
from wordstab.ingest.files.digests import checksum, of_listing
from wordstab.ingest.files.objects import told_apart
from wordstab.ingest.languages.codes import iso639_3
from wordstab.options.annotations import Positive
from wordstab.options.arguments import Paths, as_paths, from_keywords
from wordstab.options.reading import ReadingOptions
from wordstab.showing.reports import Report
from wordstab.values.columns import parse_choices

# A table, a column, a mapping, or an iterable of texts, of token lists or of records.
Data = Any

_FILES_NAMED = 20
_DOCUMENTS_SHOWN, _SENTENCES_SHOWN = 3, 5


@dataclass(frozen=True)
class CorpusPreview(Report):
    formats: dict[str, int]  # how many files were read as each
    is_whole: bool  # or else the counts are of the corpus's start
    documents: int
    sentences: int
    tokens: int
    # Rows of name, metadata and sentences. The sentences are the first few, as lists of tokens.
    first_documents: list[Row]
    columns: list[Row]  # of their metadata, as in the view `document_columns`


def ingest_corpus(
    name: str,
    paths: Paths | Data = None,
    *,
    texts: Data = None,
    language: str | None = None,
    jobs: Positive | None = None,
    replace: bool = False,
    db: DatabasePath = None,
    **options: Any,
) -> Row:
    """Read text into a corpus.

    Returns its row of `corpora`, which also has `columns`: its rows of `document_columns`.

    Args:
        name: A name for the corpus.
        paths: Files, folders or archives. In Python, it also takes a pandas or Polars DataFrame, an
            Arrow table, a Series or an iterable of token lists. Each row is then a document, and
            its other columns are its metadata.
        texts: Plain texts, each of which is a document. In `paths`, a list of strings names files.
        language: The ISO 639 code of the language, such as "en" or "fra".
        options: The fields of `ReadingOptions`, such as `text_column="body"`.

    Example:
        >>> wordstab.ingest_corpus("posts", "posts.csv", text_column="message")["corpus"]
        'posts'
        >>> wordstab.ingest_corpus("sayings", texts=["Time is money.", "Less is more."])["tokens"]
        6
    """
    source, reading = _source(paths, texts), _reading(language, options, jobs)
    origin: Row = {}

    def batches() -> Generator[Batch, None, None]:
        yield from reading.batches(reading.chunks(source))
        origin.update(_origin(source, reading))

    with (
        closing(batches()) as read,
        storing_corpus(
            Database(db), name, read, language=reading.language, origin=origin, replace=replace
        ) as session,
    ):
        columns = session.select("document_columns", corpus=name)
        return session.select("corpora", corpus=name)[0] | {"columns": columns}


def preview_corpus(
    paths: Paths | Data = None, *, texts: Data = None, language: str | None = None, **options: Any
) -> CorpusPreview:
    """What `ingest_corpus` would read from the start of its input. It stores nothing.

    It reads about the first 500,000 words, and warns where `ingest_corpus` would stop at a sign.

    Args:
        paths: Files, folders, archives or a table, as for `ingest_corpus`.
        texts: Plain texts, each of which is a document.
        language: The ISO 639 code of the language, such as "en" or "fra".
        options: The fields of `ReadingOptions`.

    Example:
        >>> wordstab.preview_corpus(texts=["Don't stop. Go on!"]).first_documents[0]["sentences"]
        [["don't", 'stop'], ['go', 'on']]
    """
    reading = _reading(language, options)
    reading.is_preview = True
    chunks = reading.chunks(_source(paths, texts))
    with closing(chunks):
        opening, is_whole = held_back(chunks)
    documents: list[Row] = []
    for _, start, is_first, items in unpacked(reading.batches(iter(opening))):
        if is_first:
            documents.append({"name": start.name, "metadata": {**start.metadata}, "sentences": []})
        documents[-1]["sentences"] += [sentence.tokens for sentence in items]
    sizes = [len(tokens) for each in documents for tokens in each["sentences"]]
    shown = [
        each | {"sentences": each["sentences"][:_SENTENCES_SHOWN]}
        for each in documents[:_DOCUMENTS_SHOWN]
    ]
    described = [json.dumps(each["metadata"]) for each in documents]
    counts = len(documents), len(sizes), sum(sizes)
    choices = parse_choices(reading.options.column_type)
    columns = Documents.read(pa.table({"metadata": pa.array(described, pa.string())}), choices)
    return CorpusPreview(
        dict(reading.account.formats), is_whole, *counts, shown, columns.summaries()
    )


def _source(paths: Paths | Data, texts: Data) -> list[Path] | InMemory:
    paths, data = told_apart(paths, texts)
    return as_paths(paths) if data is None else InMemory(data)


def _reading(language: str | None, options: dict[str, Any], jobs: int | None = 1) -> Reading:
    typed = {name: value for name, value in options.items() if value is not None}
    chosen = from_keywords(ReadingOptions, typed)
    if len(chosen.text_columns) < 2:  # so that one column is recorded in one way
        chosen = changed(chosen, text_column=next(iter(chosen.text_columns), None))
    return Reading(chosen, iso639_3(language) if language else None, jobs)


def _origin(source: list[Path] | InMemory, reading: Reading) -> Row:
    """What was read, and every option that is not the default, as a study file would give it."""
    used = reading.account.used
    paths = [] if isinstance(source, InMemory) else source
    names = [path.resolve().name for path in paths]
    if isinstance(source, InMemory):
        inputs = [source.described()]
    elif len(paths) > _FILES_NAMED:
        files = chain.from_iterable(used.values())
        inputs = [{"name": f"{names[0]} and {len(paths) - 1:,} more", **of_listing(files)}]
    else:
        digests = (of_listing(used[it]) if it.is_dir() else checksum(it) for it in paths)
        inputs = [{"name": name, **digest} for name, digest in zip(names, digests, strict=True)]
        for path, digest in reading.account.piped.items():
            inputs[paths.index(path)]["sha256"] = digest.hexdigest()
    of_options = reading.options.files.values()
    inputs += [{"name": path.name, **checksum(path)} for path in of_options if path.is_file()]
    origin = {"files": names[:_FILES_NAMED], "inputs": inputs, "formats": reading.account.formats}
    if reading.has_lemmatized:
        origin["lemmatizer"] = f"simplemma {version('simplemma')}"
    return origin | {
        option: value.name if isinstance(value, Path) else value
        for option, value in asdict(reading.options).items()
        if value != getattr(ReadingOptions, option) and (value or not reading.options.as_is)
    }

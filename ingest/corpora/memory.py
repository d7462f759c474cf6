"""The first step for a corpus that is in memory: its records as chunks of text."""

import hashlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from wordstab.errors import InputError
from wordstab.ingest.corpora.account import Account
from wordstab.ingest.corpora.chunks import TextChunk
from wordstab.ingest.corpora.formats.interface import CorpusInput, Events, Start, Words
from wordstab.ingest.corpora.formats.records import NAME_COLUMNS, record_events
from wordstab.ingest.corpora.formats.text_fields import TEXT_COLUMNS
from wordstab.ingest.corpora.formats.token_rows import are_single_words
from wordstab.ingest.corpora.inputs import checked_chunks
from wordstab.ingest.corpora.sentences import tokenizer_for
from wordstab.ingest.files.fields import Record, metadata_of
from wordstab.ingest.files.headers import find_name
from wordstab.ingest.files.objects import records_of
from wordstab.ingest.files.streams import FileError
from wordstab.options.reading import ReadingOptions
from wordstab.showing.progress import progress_bar

_FOR_FILES = ("encoding", "include", "exclude", "name_pattern", "text_element", "token_columns")
_TOKEN_COLUMNS = (*TEXT_COLUMNS, "words", "lemmas")
_SAMPLED = 100


class InMemory:
    """A table, a column or an iterable, which is read once. Each row or item is a document."""

    def __init__(self, given: Any) -> None:
        self._given = given
        self._digest, self._rows = hashlib.sha256(), 0

    def chunks(
        self, options: ReadingOptions, language: str | None, account: Account
    ) -> Generator[TextChunk, None, None]:
        for name in _FOR_FILES if options.format == "tokens" else (*_FOR_FILES, "format"):
            if getattr(options, name):
                raise InputError(f"`{name}` is for files; leave it out for data in memory.")
        location = "The table" if hasattr(type(self._given), "columns") else "The data"
        source = CorpusInput("row", location, options, tokenizer_for(options, language), account)
        records = self._counted(location)
        first = list(islice(records, _SAMPLED))
        records = chain(first, records)
        column = _token_column(source, first)
        events = _tokens(source, records, column) if column else record_events(source, records)
        chunks = checked_chunks(source, events, language)
        account.formats["tokens" if column else source.format or "texts"] += 1
        yield from chunks

    def described(self) -> dict[str, Any]:
        """Its entry among the inputs of a corpus, once it is read."""
        return {
            "name": f"{self._rows:,} rows in memory",
            "sha256": self._digest.hexdigest(),
            "in_memory": True,
        }

    def _counted(self, location: str) -> Iterator[Record]:
        shape = getattr(self._given, "shape", None) if hasattr(self._given, "__len__") else None
        with progress_bar("Reading", shape[0] if shape else None, unit="row") as bar:
            for record in records_of(self._given, location):
                self._digest.update(f"{metadata_of(record.fields)}".encode())
                lists = [each for each in record.fields.values() if isinstance(each, list)]
                self._digest.update(f"{lists}\n".encode())
                self._rows += 1
                bar.update()
                yield record


def _token_column(source: CorpusInput, first: Sequence[Record]) -> str | None:
    """The text column, if it holds lists of tokens, which are then not cut again."""
    columns = list(dict.fromkeys(column for record in first for column in record.fields))
    chosen = source.options.text_columns
    column = find_name(columns, *chosen or _TOKEN_COLUMNS)
    if column is None or len(chosen) > 1:
        return None
    cells = [record.fields.get(column) for record in first]
    if not all(isinstance(cell, list | None) for cell in cells):
        return None
    tokens = [token for cell in cells for each in _sentences(cell) for token in each[:_SAMPLED]]
    words = [token for token in tokens if isinstance(token, str)]
    if not words:
        return None
    # Phrases such as "new york" are tokens, and sentences are not.
    is_cut = are_single_words(source, [word.replace(" ", "_", 1) for word in words])
    return column if is_cut else None


def _sentences(cell: Any) -> list[list[Any]]:
    """A list of tokens is one sentence, and a list of such lists is several."""
    if not cell:
        return []
    return cell if all(isinstance(each, list) for each in cell) else [cell]


def _tokens(source: CorpusInput, records: Iterable[Record], column: str) -> Events:
    for number, fields in records:
        cell = fields.get(column)
        sentences = _sentences(cell) if isinstance(cell, list) else []
        are_strings = all(isinstance(token, str) for each in sentences for token in each)
        if not (are_strings and isinstance(cell, list | None)):
            raise FileError(source.location, f"row {number:,} is not a list of strings like others")
        metadata = metadata_of(fields)
        naming = find_name(list(metadata), *NAME_COLUMNS)
        yield Start(metadata[naming] if naming else source.part(number), metadata)
        yield from (Words(" ".join(each), each) for each in sentences if each)

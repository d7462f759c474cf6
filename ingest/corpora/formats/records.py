"""CSV, TSV, JSON Lines and Parquet: a document a record, with the other fields as metadata."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from wordstab.ingest.corpora.formats.interface import CorpusFile, Events, Start
from wordstab.ingest.corpora.formats.plain import split_text
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import find_column, list_columns, read_table

TEXT_COLUMNS = (
    "text", "full_text", "content", "contents", "body", "sentence", "tokens", "paragraph",
)  # fmt: skip
NAME_COLUMNS = ("id", "doc_id", "document_id", "filename")

Record = tuple[int, Mapping[str, Any]]  # its line or row number, and its fields


def read_csv(file: CorpusFile) -> Events:
    chosen = file.options.text_column
    table = read_table(file.text, expected=[chosen] if chosen else TEXT_COLUMNS)
    records = ((line, dict(zip(table.columns, cells, strict=True))) for line, cells in table.rows)
    return _documents(file, records)


def read_jsonl(file: CorpusFile) -> Events:
    return _documents(file, _json_records(file))


def read_parquet(file: CorpusFile) -> Events:
    return _documents(file, _parquet_records(file))


def _json_records(file: CorpusFile) -> Iterator[Record]:
    for number, line in enumerate(file.text.lines(), 1):
        if line.isspace():
            continue
        try:
            # Numbers stay as they were written.
            record = json.loads(line, parse_float=str, parse_int=str, strict=False)
            if "\\ud" in line or "\\uD" in line:  # half an emoji, from a text cut short
                mended = json.dumps(record, ensure_ascii=False).encode(errors="replace")
                record = json.loads(mended)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            reason = "is not a JSON object; write one object a line, or name another --format"
            raise FileError(file.source.location, reason, number)
        yield number, record


def _parquet_records(file: CorpusFile) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    with file.source.seekable() as stream:
        try:
            table = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            batches = table.iter_batches(batch_size=128, use_threads=False)
            yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            reason = "is not a whole Parquet file; get a whole copy, or name another --format"
            raise FileError(file.source.location, reason) from error


def _documents(file: CorpusFile, records: Iterator[Record]) -> Events:
    first = list(islice(records, 20))
    if not first:
        return
    columns = list(dict.fromkeys(column for _, fields in first for column in fields))
    text_column = _text_column(file, columns, first)
    position = find_column(columns, NAME_COLUMNS)
    name_column = None if position is None else columns[position]
    for number, fields in chain(first, records):
        text = fields.get(text_column)
        if isinstance(text, list) and all(isinstance(item, str) for item in text):
            text = (" " if text_column.lower() == "tokens" else "\n").join(text)
        if isinstance(text, list | dict | bytes):
            reason = f"{text_column!r} is not text; choose another with --text-column"
            raise FileError(file.source.location, reason, number)
        metadata = dict(_metadata({k: v for k, v in fields.items() if k != text_column}))
        yield Start(metadata.get(name_column or "") or file.part(number), metadata)
        if text is not None and text == text:  # pandas writes NaN for a gap
            yield from split_text(str(text), file.tokenizer)


def _text_column(file: CorpusFile, columns: list[str], first: Sequence[Record]) -> str:
    chosen = file.options.text_column
    position = find_column(columns, [chosen] if chosen else TEXT_COLUMNS)
    if position is not None:
        return columns[position]
    if not chosen:
        wordy = [column for column in columns if _mean_words(file, column, first) >= 4]
        if len(candidates := wordy or columns) == 1:
            return candidates[0]
    problem = f"has no column {chosen!r}" if chosen else "has no obvious text column"
    reason = f"{problem}; choose from {list_columns(columns)} with --text-column"
    raise FileError(file.source.location, reason)


def _mean_words(file: CorpusFile, column: str, records: Sequence[Record]) -> float:
    values = (fields.get(column) for _, fields in records)
    texts = (value[:100] for value in values if isinstance(value, str) and "://" not in value[:10])
    return sum(sum(map(str.isalpha, file.tokenizer.words(text))) for text in texts) / len(records)


def _metadata(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Values as text. {"meta": {"year": 1900}} gives meta_year; lists and bytes are left out."""
    for key, value in fields.items():
        if isinstance(value, dict) and not prefix:
            yield from _metadata(value, f"{key}_")
        elif isinstance(value, bool):
            yield prefix + key, str(value).lower()
        elif isinstance(value, float) and value != value:  # pandas writes NaN for a gap
            continue
        elif value not in (None, "") and not isinstance(value, list | dict | bytes):
            yield prefix + key, str(value)

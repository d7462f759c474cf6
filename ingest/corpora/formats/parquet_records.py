"""Parquet files and other Arrow data as a stream of records."""

from collections.abc import Iterable, Iterator
from typing import Any

from wordstab.ingest.corpora.formats.fields import Record
from wordstab.ingest.files.decoding import MAX_LINE_CHARACTERS
from wordstab.ingest.files.expansion import FREE_EXPANSION_BYTES, MAX_EXPANSION
from wordstab.ingest.files.streams import FileError, Source

MAX_ROW_BYTES = MAX_LINE_CHARACTERS
_ROWS_A_BATCH = 128
_TOO_LONG = f"has a row of over {MAX_ROW_BYTES:,} bytes; split its longest cell"


def parquet_records(source: Source) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    with source.seekable() as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            _check_sizes(file.metadata, source.location)
            batches = file.iter_batches(batch_size=_ROWS_A_BATCH, use_threads=False)
            yield from arrow_records(batches, source.location)
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            reason = "is not a whole Parquet file; get a whole copy, or name another --format"
            raise FileError(source.location, reason) from error


def arrow_records(batches: Iterable[Any], location: str) -> Iterator[Record]:
    number = 0
    for batch in batches:
        for start in range(0, len(batch), _ROWS_A_BATCH):
            rows = batch.slice(start, _ROWS_A_BATCH)
            for place in range(len(rows) if rows.nbytes > MAX_ROW_BYTES else 0):
                if rows.slice(place, 1).nbytes > MAX_ROW_BYTES:
                    raise FileError(location, _TOO_LONG, number + place + 1)
            yield from map(Record, range(number + 1, number + len(rows) + 1), rows.to_pylist())
            number += len(rows)


def _check_sizes(metadata: Any, location: str) -> None:
    """A cell is unpacked whole, so what the file says of its sizes is checked first."""
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            size = column.total_uncompressed_size
            if size > MAX_ROW_BYTES * max(group.num_rows, 1):
                raise FileError(location, _TOO_LONG)
            if size > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * column.total_compressed_size):
                reason = (
                    f"its column {column.path_in_schema!r} expands over {MAX_EXPANSION} times, "
                    "which real data does not; save it uncompressed if you trust it"
                )
                raise FileError(location, reason)

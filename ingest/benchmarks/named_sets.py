"""What benchmarks and paraphrase sets share: their files, and the digest of their content."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from wordstab.ingest.files.sources import Walker
from wordstab.ingest.files.streams import Source
from wordstab.options.arguments import Names, as_names

_LISTS = ("classes.txt", "upstream.csv")  # of labels, and of where the files came from


def data_files(paths: Sequence[Path], include: Names | None) -> Iterator[Source]:
    for source in Walker(include=as_names(include)).walk(paths):
        is_list = not source.named and source.name.rpartition("/")[2].lower() in _LISTS
        if not (is_list or source.is_paperwork):
            yield source


def digest(rows: Sequence[Sequence[object]], *facts: object) -> str:
    hashed = hashlib.sha256(ascii(facts).encode())
    for row in rows:
        hashed.update(ascii(tuple(row)).encode())
    return hashed.hexdigest()


def numbered_table(rows: Sequence[Sequence[object]], number: str, schema: pa.Schema) -> pa.Table:
    table = pa.table([list(column) for column in zip(*rows, strict=True)], schema=schema)
    return table.append_column(number, pa.array(range(1, len(rows) + 1), pa.int32()))

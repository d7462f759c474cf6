"""The one way in for a user's own vectors. docs/vectors.md gives the formats and the rules."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wordstab.ingest.files.decoding import open_text
from wordstab.ingest.files.json_records import json_values
from wordstab.ingest.files.objects import is_path as is_path
from wordstab.ingest.files.sheets import R_DATA, is_sheet
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.cleaning import UserSpace, clean
from wordstab.ingest.vectors.formats import arrow, binary, delimited, fasttext, npy, text
from wordstab.ingest.vectors.formats.files import first_lines, load_pickle
from wordstab.ingest.vectors.ids import labels_for
from wordstab.ingest.vectors.misreading import are_row_numbers
from wordstab.ingest.vectors.objects import from_object, from_records, is_pair
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import Rows
from wordstab.options.arguments import as_path
from wordstab.options.reading import VectorFormat
from wordstab.showing.messages import log

# A path, or in memory: a pair of ids and a matrix, a matrix whose ids are among the options, a
# mapping from ids to vectors, gensim's KeyedVectors or a model, an Arrow table or a DataFrame.
VectorSource = Any
_UNREAD = {
    rb"PK\x03\x04.*data\.pkl": "is a PyTorch file; save its tensor as safetensors or .npy",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "is an archive; unpack it",
    rb"\x89HDF": "is an HDF5 file; save its vectors as .npy or Parquet",
    R_DATA.pattern: "is R's own format; save it with write.csv",
    rb"SQLite format 3\x00": "is an SQLite database; export its table as Parquet or CSV",
    rb"GGUF[\x01-\x09]\x00": "is a GGUF model; give its safetensors file",
    rb"I(x[FMP]|w[FPS]|HN).[\x00-\xff]{2}\x00\x00": "is a FAISS index; save its vectors as .npy",
}
_JSON = re.compile(r'\s*((\[\s*)?\{\s*"|\[\s*\[|\["[^\n]*",\s*\[)')


def name_of(source: VectorSource) -> str:
    if is_path(source):
        return str(os.fspath(source))
    return "vectors in memory" if type(source).__module__ == "builtins" else type(source).__name__


def as_sources(given: VectorSource | Iterable[VectorSource]) -> list[VectorSource]:
    """One source, or several. A table, a mapping or a matrix can be iterated, but is one."""
    marks = ("ndim", "columns", "items", "index_to_key")
    is_one = is_path(given) or is_pair(given) or any(hasattr(given, mark) for mark in marks)
    return [given] if is_one or not isinstance(given, Iterable) else list(given)


def read_vectors(source: VectorSource, options: VectorOptions | None = None) -> UserSpace:
    options = options or VectorOptions()
    path = as_path(source) if is_path(source) else None
    location = str(path or name_of(source))
    rows = _read_path(path, options) if path else from_object(location, source, options)
    labels = rows.labels
    is_unnamed = labels and not labels.id_column and are_row_numbers(labels.words)
    if labels is None or (is_unnamed and options.ids is not None):
        labels = labels_for(location, path, len(rows.values), options)
    elif is_unnamed and path and not options.are_queries:
        log.warning(
            "%s: its words are the numbers of its rows; if they stand for other ids, give those "
            "with --ids.",
            location,
        )
    elif options.ids is not None:
        # No error, since a command's flags go to all of its files, which may differ in format.
        log.info("%s has ids of its own, so %s is not for it.", location, options.flag("ids"))
    if options.id_column and not labels.id_column:
        log.info("%s has no columns, so %s is not for it.", location, options.flag("id-column"))
    return clean(location, labels, rows.values, options)


def _read_path(path: Path, options: VectorOptions) -> Rows:
    if path.is_dir():
        return arrow.read_folder(path, options)
    with open_source(path) as source:
        read, _ = _FORMATS[options.format or _format_of(source, options.encoding)]
        return read(source, options)


def _read_json(source: Source, options: VectorOptions) -> Rows:
    values = json_values(open_text(source, options.encoding))
    first = list(islice(values, 2))
    if len(first) == 1 and source.suffix not in (".jsonl", ".ndjson"):
        return from_object(source.location, first[0], options)
    return from_records(source.location, chain(first, values), options)


def _read_pickle(source: Source, options: VectorOptions) -> Rows:
    return from_object(source.location, load_pickle(source, options), options)


def _format_of(source: Source, encoding: str | None) -> VectorFormat:
    start = source.head[: 1 << 16]
    for format, (_, signature) in _FORMATS.items():
        if signature and re.match(signature, start, re.DOTALL):
            return format
    if is_sheet(source):
        return "csv"
    for signature, reason in _UNREAD.items():
        if re.match(signature, start, re.DOTALL):
            raise FileError(source.location, reason)
    if source.suffix in (".pkl", ".pickle"):  # the oldest pickles have no signature
        return "gensim"
    first, _, rest = start.partition(b"\n")
    if header := text.HEADER.fullmatch(first):
        row = rest.lstrip().partition(b"\n")[0]
        is_row = text.count_numbers(row) >= min(int(header[2]), 2)
        if not is_row and not binary.is_plain(b"".join(rest[:256].split()), "utf-8"):
            return "binary"
    lines = first_lines(source, encoding)
    if _JSON.match("\n".join(lines)):
        return "json"
    if not lines or "\0" in lines[0] or text.HEADER.fullmatch(lines[0].encode()):
        return "text"
    return "csv" if delimited.is_table(lines) else "text"


# Each format's reader, and its first bytes where those tell it.
_FORMATS: dict[VectorFormat, tuple[Callable[[Source, VectorOptions], Rows], bytes]] = {
    "text": (text.read, b""),
    "binary": (binary.read, b""),
    "csv": (delimited.read, b""),
    "json": (_read_json, b""),
    "parquet": (arrow.read_parquet, rb"PAR1(\x15|.*\x00)"),  # PAR1 alone is also a gene
    "arrow": (arrow.read_arrow, rb"ARROW1\x00|\xff\xff\xff\xff"),
    "npy": (npy.read, rb"\x93NUMPY"),
    "npz": (npy.read_archive, rb"PK\x03\x04.{26}[^\x00]*?\.npy"),
    "fasttext": (fasttext.read, re.escape(fasttext.MAGIC)),
    "safetensors": (npy.read_safetensors, rb'.{4}\x00{4}\{\s*"'),
    "gensim": (_read_pickle, rb"\x80[\x02-\x05]"),
}

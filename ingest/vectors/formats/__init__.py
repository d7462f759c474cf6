"""Reading a user's own vectors. docs/vectors.md gives the formats and the rules."""

import codecs
import logging
import re
from pathlib import Path

from wordstab.arrays import Space
from wordstab.ingest.files.decoding import check_encoding
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.formats import binary, fasttext, npy, parquet, pickles, text
from wordstab.ingest.vectors.formats.cleaning import clean
from wordstab.reading import VectorFormat

log = logging.getLogger(__name__)

_SIGNATURES: dict[VectorFormat, re.Pattern[bytes]] = {
    "parquet": re.compile(rb"PAR1(\x15|.*\x00)", re.DOTALL),  # PAR1 alone is also a gene
    "npy": re.compile(rb"\x93NUMPY"),
    "fasttext": re.compile(re.escape(fasttext.MAGIC)),
    "gensim": re.compile(rb"\x80[\x02-\x05]"),
}


def read_vectors(
    path: Path,
    *,
    format: VectorFormat | None = None,
    allow_pickle: bool = False,
    ids: Path | None = None,
    id_column: str | None = None,
    vector_column: str | None = None,
    encoding: str | None = None,
) -> Space:
    """One file's words and vectors. By default, the format is told from its content."""
    encoding = encoding and check_encoding(encoding)
    with open_source(path) as source:
        format = format or _detect_format(source)
        # No error, since a command's flags go to all of its files, which may differ in format.
        if ids and format != "npy":
            log.info("%s is not a .npy file, so --ids is not for it.", path)
        if (id_column or vector_column) and format != "parquet":
            log.info("%s is not Parquet, so --id-column and --vector-column are not for it.", path)
        match format:
            case "text":
                rows = text.read(source, encoding)
            case "binary":
                rows = binary.read(source, encoding)
            case "fasttext":
                rows = fasttext.read(source, encoding)
            case "gensim":
                rows = pickles.read(source, allow_pickle)
            case "parquet":
                rows = parquet.read(source, id_column, vector_column)
            case "npy":
                rows = npy.read(source, ids, encoding)
    return clean(source.location, *rows)


def _detect_format(source: Source) -> VectorFormat:
    start = source.head[: 1 << 16]
    for format, signature in _SIGNATURES.items():
        if signature.match(start):
            return format
    if start.startswith(b"PK\x03\x04"):
        raise FileError(source.location, "is an archive; unpack it and name one file")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "text"
    first, _, rest = start.partition(b"\n")
    if header := text.HEADER.fullmatch(first):
        row = rest.lstrip().partition(b"\n")[0]
        is_row = text.count_numbers(row) >= min(int(header[2]), 2)
        if not is_row and not binary.is_plain(b"".join(rest[:256].split()), "utf-8"):
            return "binary"
    return "text"

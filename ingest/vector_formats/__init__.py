"""Reading a user's own vectors. docs/vectors.md gives the formats and the rules."""

import codecs
import lzma
import re
import zlib
from pathlib import Path

from wordstab.arrays import Space
from wordstab.errors import InputError
from wordstab.ingest.vector_formats import binary, fasttext, npy, parquet, pickles, text
from wordstab.ingest.vector_formats.cleaning import clean
from wordstab.ingest.vector_formats.files import open_bytes
from wordstab.reading import VectorFormat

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
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"--encoding {encoding} is unknown. Try utf-8 or cp1252.") from None
    try:
        format = format or _detect_format(path)
        if ids and format != "npy":
            raise InputError(f"{path}: only .npy files take --ids. Leave it out.")
        if (id_column or vector_column) and format != "parquet":
            raise InputError(f"{path}: only Parquet files take --id-column and --vector-column.")
        match format:
            case "text":
                rows = text.read(path, encoding)
            case "binary":
                rows = binary.read(path, encoding)
            case "fasttext":
                rows = fasttext.read(path, encoding)
            case "gensim":
                rows = pickles.read(path, allow_pickle)
            case "parquet":
                rows = parquet.read(path, id_column, vector_column)
            case "npy":
                rows = npy.read(path, ids, encoding)
    except UnicodeError as error:
        raise InputError(f"{path}: {error}. Name its encoding with --encoding.") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"{error.filename}: {error.strerror}.") from error
        reason = " ".join(str(error).split())
        raise InputError(f"{path}: damaged or cut short ({reason}). Copy it again.") from error
    return clean(path, *rows)


def _detect_format(path: Path) -> VectorFormat:
    with open_bytes(path) as file:
        start = file.read(1 << 16)
    for format, signature in _SIGNATURES.items():
        if signature.match(start):
            return format
    if start.startswith(b"PK\x03\x04"):
        raise InputError(f"{path}: a zip or .npz archive. Unpack it and name the vectors in it.")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "text"
    first, _, rest = start.partition(b"\n")
    if header := text.HEADER.fullmatch(first):
        row = rest.lstrip().partition(b"\n")[0]
        is_row = text.count_numbers(row) >= min(int(header[2]), 2)
        if not is_row and not binary.is_plain(b"".join(rest[:256].split()), "utf-8"):
            return "binary"
    return "text"

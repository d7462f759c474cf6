"""Telling a vector file's format from its first bytes."""

import re

from wordstab.ingest.files.sheets import R_DATA, is_sheet
from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.vectors.formats import binary, delimited, fasttext, text
from wordstab.ingest.vectors.formats.files import first_lines
from wordstab.options.reading import VectorFormat

_SIGNATURES: dict[VectorFormat, bytes] = {
    "parquet": rb"PAR1(\x15|.*\x00)",  # PAR1 alone is also a gene
    "arrow": rb"ARROW1\x00|\xff\xff\xff\xff",
    "npy": rb"\x93NUMPY",
    "npz": rb"PK\x03\x04.{26}[^\x00]*?\.npy",
    "fasttext": re.escape(fasttext.MAGIC),
    "safetensors": rb'.{4}\x00{4}\{\s*"',
    "gensim": rb"\x80[\x02-\x05]",
}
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


def detect_format(source: Source, encoding: str | None) -> VectorFormat:
    start = source.head[: 1 << 16]
    for format, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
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

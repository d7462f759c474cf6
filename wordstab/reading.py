"""How a corpus's files are turned into tokens."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

CorpusFormat = Literal[
    "prose", "sentences", "documents", "csv", "jsonl", "parquet", "conllu", "xml", "wikipedia",
    "wikiextractor",
]  # fmt: skip
Unit = Literal["form", "lemma", "lemma-pos"]
VectorFormat = Literal["text", "binary", "fasttext", "gensim", "parquet", "npy"]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    format: CorpusFormat | None = None  # by default, told from each file's name and start
    encoding: str | None = None
    include: tuple[str, ...] = ()  # globs on a file's path within its folder or archive
    exclude: tuple[str, ...] = ()
    strict: bool = False  # refuse an unreadable file instead of skipping it
    text_column: str | None = None
    text_element: str | None = None  # the XML element that holds the running text
    metadata: Path | None = None  # a table with a row for each document
    metadata_key: str | None = None  # its column of document names
    name_pattern: str | None = None  # metadata in file names: "{year}_{president}_{party}"
    keep_case: bool = False
    keep_punctuation: bool = False
    tokenized: bool = False  # split at white space alone
    unit: Unit = "form"

"""How a corpus's files are turned into tokens."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

CorpusFormat = Literal[
    "prose", "sentences", "documents", "id-lines", "csv", "json", "jsonl", "parquet", "conllu",
    "tokens", "xml", "alto", "page", "subtitles", "news", "wikipedia", "wikiextractor",
]  # fmt: skip
Unit = Literal["form", "lemma", "lemma-pos"]
FILE_OPTIONS = ("metadata", "spellings", "phrases")
VectorFormat = Literal[
    "text", "binary", "fasttext", "gensim", "csv", "json", "parquet", "arrow", "npy", "npz",
    "safetensors",
]  # fmt: skip
VectorType = Literal["float32", "float16", "bfloat16", "integers", "bits"]
Metric = Literal["cosine", "dot", "l2"]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    format: CorpusFormat | None = None  # by default, told from each file's name and start
    encoding: str | None = None
    include: tuple[str, ...] = ()  # globs on a file's path within its folder or archive
    exclude: tuple[str, ...] = ()
    strict: bool = False  # refuse an unreadable file instead of skipping it
    text_column: str | tuple[str, ...] | None = None  # with dots for a nested field
    text_element: str | None = None  # the XML element that holds the running text
    metadata: Path | None = None  # a table with a row for each document
    metadata_key: str | None = None  # its column of document names
    name_pattern: str | None = None  # metadata in file names: "{year}_{president}_{party}"
    keep_case: bool = False
    keep_punctuation: bool = False
    tokenized: bool = False  # split at white space alone
    unit: Unit = "form"
    token_columns: str | None = None  # of a token a line with no header: "word,tag,lemma"
    strip: tuple[str, ...] = ()  # regular expressions for what is not text
    drop_gutenberg: bool = False  # Project Gutenberg's header and licence
    drop_urls: bool | None = None  # by default, if the corpus's start has many
    join_hyphens: bool = False  # rejoin words that a line end broke
    fold_letters: bool | None = None  # ligatures and the long s; by default, as for `drop_urls`
    spellings: Path | None = None  # a table of variants and their standard spellings
    phrases: Path | None = None  # a list of phrases, each of which becomes one token
    find_phrases: bool = False
    drop_duplicates: bool = False  # documents with the same tokens as an earlier one
    drop_near_duplicates: bool = False

    @property
    def text_columns(self) -> tuple[str, ...]:
        chosen = self.text_column or ()
        return (chosen,) if isinstance(chosen, str) else tuple(chosen)

    @property
    def files(self) -> dict[str, Path]:
        """The files that options name."""
        return {name: path for name in FILE_OPTIONS if (path := getattr(self, name))}

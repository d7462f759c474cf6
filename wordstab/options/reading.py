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
# The options that turn themselves on where a text needs them.
MENDING = (
    "drop_gutenberg", "drop_notes", "drop_urls", "join_hyphens", "join_variants", "fold_letters",
)  # fmt: skip
VectorFormat = Literal[
    "text", "binary", "fasttext", "gensim", "csv", "json", "parquet", "arrow", "npy", "npz",
    "safetensors",
]  # fmt: skip
VectorType = Literal["float32", "float16", "bfloat16", "integers", "bits"]
Metric = Literal["cosine", "dot", "l2"]


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """How `ingest_corpus` and `preview_corpus` read their input. They take these as keywords.

    Args:
        format: The files' format. By default, it is told from each file's name and start.
        include: Read only the files whose path within their folder or archive matches these globs.
        exclude: Leave out the files that match these globs.
        strict: Also refuse the files that are no texts, such as images, and do not skip them.
        skip_unreadable: Go on without the texts that cannot be read.
        as_is: Mend nothing that no other option asks for, and stop at no sign of a fault.
        text_column: The columns or fields that hold text, with dots for a nested field.
        text_element: The XML element that holds the running text.
        metadata: The file of a table that describes the documents.
        metadata_key: The column to join that table on. "a=b" joins the documents' a to its b.
        column_type: A column's type where it was misjudged, as in "party=category".
        name_pattern: Where file names hold metadata, as in "{year}_{president}_{party}".
        keep_case: Do not put words in lower case.
        keep_punctuation: Keep punctuation marks as tokens.
        tokenized: Split text at white space alone.
        unit: What a token is: a "form", a "lemma", or "lemma-pos" for a lemma with its tag.
        token_columns: The columns of a file with a token a line and no header, as in
            "word,tag,lemma".
        strip: Regular expressions for what is not text, and is removed.
        drop_gutenberg: Remove Project Gutenberg's header and licence. By default, it does.
        drop_notes: Remove notes such as [Applause]. By default, only if there are many.
        drop_urls: Remove web addresses. By default, only if there are many.
        join_hyphens: Rejoin the words that a line end broke. By default, if there are many.
        join_variants: Make one word of co-operation and cooperation. By default, only if the corpus
            often spells a word in both ways.
        fold_letters: Make ligatures and the long s plain. By default, only if there are many.
        spellings: The file of a table of variants and their standard spellings.
        phrases: The file of a list of phrases, each of which becomes one token.
        find_phrases: Join the words that mostly come together.
        drop_duplicates: Drop the documents that have the same tokens as an earlier one.
        drop_near_duplicates: Also drop those that nearly do.

    Example:
        >>> preview = wordstab.preview_corpus(texts=["Keep It!"], keep_case=True)
        >>> preview.first_documents[0]["sentences"]
        [['Keep', 'It']]
    """

    format: CorpusFormat | None = None
    encoding: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    strict: bool = False
    skip_unreadable: bool = False
    as_is: bool = False
    text_column: str | tuple[str, ...] | None = None
    text_element: str | None = None
    metadata: Path | None = None
    metadata_key: str | None = None
    column_type: tuple[str, ...] = ()
    name_pattern: str | None = None
    keep_case: bool = False
    keep_punctuation: bool = False
    tokenized: bool = False
    unit: Unit = "form"
    token_columns: str | None = None
    strip: tuple[str, ...] = ()
    drop_gutenberg: bool | None = None
    drop_notes: bool | None = None
    drop_urls: bool | None = None
    join_hyphens: bool | None = None
    join_variants: bool | None = None
    fold_letters: bool | None = None
    spellings: Path | None = None
    phrases: Path | None = None
    find_phrases: bool = False
    drop_duplicates: bool = False
    drop_near_duplicates: bool = False

    @property
    def text_columns(self) -> tuple[str, ...]:
        chosen = self.text_column or ()
        return (chosen,) if isinstance(chosen, str) else tuple(chosen)

    @property
    def files(self) -> dict[str, Path]:
        """The files that options name."""
        return {name: path for name in FILE_OPTIONS if (path := getattr(self, name))}

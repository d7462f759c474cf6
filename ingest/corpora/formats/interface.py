"""What a format's reader takes and gives."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wordstab.ingest.corpora.documents import Sentence
from wordstab.ingest.corpora.tokenizer import Tokenizer
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.streams import Source
from wordstab.reading import ReadingOptions


class Start(NamedTuple):
    """The start of a document. Sentences before any Start form one that is named as the file."""

    name: str
    metadata: Mapping[str, str] = {}


@dataclass
class CorpusFile:
    source: Source
    options: ReadingOptions
    tokenizer: Tokenizer
    guessed_encoding: str | None = None  # set once `text` proves not to be UTF-8

    @cached_property
    def text(self) -> Text:
        text = Text(self.source, self.options.encoding)
        self.guessed_encoding = text.encoding if text.guessed else None
        return text

    def part(self, number: int) -> str:
        """The name of one document among several in this file."""
        return f"{self.source.name}:{number}"


Events = Iterator[Start | Sentence]
Reader = Callable[[CorpusFile], Events]

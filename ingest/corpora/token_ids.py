"""Documents into a corpus folder, in memory that grows with the vocabulary alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np

from wordstab.arrays import UNIVERSAL_TAGS, Counts
from wordstab.db.corpus_files import CorpusWriter
from wordstab.errors import InputError
from wordstab.ingest.corpora.documents import Document, Sentence

_TOKENS_A_CHUNK = 200_000
_DOCUMENTS_A_CHUNK = 10_000
_TAG_NUMBERS = {tag: number for number, tag in enumerate(UNIVERSAL_TAGS)}


@dataclass(frozen=True)
class EncodedFolder:
    path: Path
    tokens_digest: str
    content_digest: str
    documents: int
    sentences: int
    words: list[str]
    frequencies: Counts
    first_sentences: Counts
    tag_counts: Counter[tuple[str, str]]  # by word and tag
    is_parsed: bool


def encode_documents(documents: Iterable[Document], folder: Path) -> EncodedFolder:
    """Write the documents that have any tokens to a new folder."""
    with CorpusWriter(folder) as writer:
        encoder = _Encoder(writer)
        for document in documents:
            encoder.add(document)
        encoder.finish()
    return EncodedFolder(
        folder,
        writer.tokens_digest,
        writer.content_digest,
        encoder.documents,
        encoder.sentences,
        list(encoder.ids),
        encoder.frequencies,
        np.concatenate(encoder.first_sentences),
        encoder.tag_counts,
        encoder.is_parsed,
    )


class _Encoder:
    def __init__(self, writer: CorpusWriter) -> None:
        self.ids: dict[str, int] = defaultdict(count().__next__)
        self.frequencies = np.zeros(0, np.int64)
        self.first_sentences = [np.zeros(0, np.int64)]
        self.tag_counts: Counter[tuple[str, str]] = Counter()
        self.documents = self.sentences = self.tokens = 0
        self.is_parsed = False
        self._is_annotated: bool | None = None
        self._relations: dict[str, int] = defaultdict(count().__next__)
        self._writer = writer
        self._waiting: list[Sentence] = []
        self._written_tokens = 0
        self._waiting_documents: list[tuple[int, str, int, int, str]] = []
        self._document_ends: list[int] = [0]
        writer.extend("sentence_starts", [0])

    def add(self, document: Document) -> None:
        first_sentence, first_token = self.sentences, self.tokens
        for sentence in document.sentences:
            self._check_kind(sentence, document)
            self._waiting.append(sentence)
            self.sentences += 1
            self.tokens += len(sentence.tokens)
            if self.tokens - self._written_tokens >= _TOKENS_A_CHUNK:
                self._write_sentences()
        if self.sentences == first_sentence:
            return
        self.documents += 1
        sizes = (self.sentences - first_sentence, self.tokens - first_token)
        metadata = json.dumps(dict(document.metadata), ensure_ascii=False)
        self._waiting_documents.append((self.documents, document.name, *sizes, metadata))
        self._document_ends.append(self.sentences)
        if len(self._waiting_documents) >= _DOCUMENTS_A_CHUNK:
            self._write_documents()

    def finish(self) -> None:
        self._write_sentences()
        self._write_documents()
        self._writer.add_rows("words", list(self.ids))
        self._writer.add_rows("relation_names", list(self._relations))

    def _check_kind(self, sentence: Sentence, document: Document) -> None:
        is_annotated = sentence.tags is not None
        if self._is_annotated not in (None, is_annotated):
            raise InputError(
                f"{document.name}: the corpus mixes tagged text, such as CoNLL-U, with plain text; "
                "pick one kind of file with --include."
            )
        self._is_annotated = is_annotated

    def _write_documents(self) -> None:
        if self._waiting_documents:
            self._writer.add_rows("documents", *zip(*self._waiting_documents, strict=True))
            self._writer.extend("document_starts", self._document_ends)
            self._waiting_documents, self._document_ends = [], []

    def _write_sentences(self) -> None:
        sentences, self._waiting = self._waiting, []
        if not sentences:
            return
        words = list(chain.from_iterable(sentence.tokens for sentence in sentences))
        tokens = np.fromiter(map(self.ids.__getitem__, words), np.int32, len(words))
        ends = np.cumsum([len(sentence.tokens) for sentence in sentences])

        # Ids rise in order of first use, so a new word first stands where the maximum reaches it.
        new_ids = np.arange(len(self.frequencies), len(self.ids))
        first_uses = np.searchsorted(np.maximum.accumulate(tokens), new_ids)
        sentences_before = self.sentences - len(sentences)
        self.first_sentences.append(sentences_before + np.searchsorted(ends, first_uses, "right"))
        self.frequencies = np.pad(self.frequencies, (0, len(new_ids)))
        self.frequencies += np.bincount(tokens, minlength=len(self.ids))

        self._writer.extend("tokens", tokens)
        self._writer.extend("sentence_starts", self._written_tokens + ends)
        self._writer.add_rows("sentences", [sentence.text for sentence in sentences])
        self._written_tokens = self.tokens
        if self._is_annotated:
            self._write_annotations(sentences, words)

    def _write_annotations(self, sentences: list[Sentence], words: list[str]) -> None:
        tags = [tag for each in sentences for tag in each.tags or ()]
        heads = [head for each in sentences for head in each.heads or [0] * len(each.tokens)]
        relations = [
            name for each in sentences for name in each.relations or [""] * len(each.tokens)
        ]
        self.tag_counts.update(each for each in zip(words, tags, strict=True) if each[1])
        self.is_parsed |= any(heads)
        self._writer.extend("tags", [_TAG_NUMBERS.get(tag, -1) for tag in tags])
        self._writer.extend("heads", heads)
        self._writer.extend("relations", [self._relations[name] for name in relations])

"""The steps from a corpus's input to its documents.

    input -> chunks of text -> prepared text -> sentences -> prepared sentences -> documents

An input is files (`inputs.file_chunks`), or anything else that gives events
(`inputs.checked_chunks`). Each later step takes a stream of chunks and gives one.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

from wordstab.errors import InputError
from wordstab.ingest.corpora.account import Account
from wordstab.ingest.corpora.chunks import SentenceChunk, TextChunk, held_back
from wordstab.ingest.corpora.documents import Document
from wordstab.ingest.corpora.inputs import file_chunks
from wordstab.ingest.corpora.inspection import SentenceInspector
from wordstab.ingest.corpora.metadata import Describer
from wordstab.ingest.corpora.preparing import duplicates, hyphens, phrases, removing
from wordstab.ingest.corpora.sentences import SentenceMaker, with_tags_in_tokens
from wordstab.ingest.corpora.symptoms import TextInspector, settled
from wordstab.ingest.corpora.tokenizer import MAX_TOKEN_CHARACTERS
from wordstab.ingest.files.decoding import check_encoding
from wordstab.messages import counted
from wordstab.reading import ReadingOptions

log = logging.getLogger(__name__)


def read_corpus(
    paths: Sequence[Path], options: ReadingOptions, language: str | None
) -> Iterator[Document]:
    """The documents that have words. Read each one's sentences before asking for the next."""
    reading = Reading(options, language)
    return reading.documents(file_chunks(paths, options, language, reading.account))


class Reading:
    """One reading of a corpus. Once it is over, its attributes say what it did."""

    def __init__(self, options: ReadingOptions, language: str | None) -> None:
        if options.encoding:
            check_encoding(options.encoding)
        if options.metadata_key and not options.metadata:
            raise InputError("--metadata-key names a column of a table: give it with --metadata.")
        self.options, self.language = options, language
        self.account = Account()
        self.has_lemmatized = False
        self._patterns = removing.compile_patterns(options.strip)
        self._describer = Describer(options)

    def documents(self, chunks: Iterator[TextChunk]) -> Iterator[Document]:
        opening, _ = held_back(chunks)
        asked, self.options = self.options, settled(self.options, opening)
        chunks = chain(opening, chunks)
        del opening
        maker = SentenceMaker(self.options, self.language)
        texts, sentences = TextInspector(self.options), SentenceInspector(self.options)

        prepared = texts.watching(self._prepared_text(chunks))
        tokenized = map(maker, prepared)
        yield from self._grouped(sentences.watching(self._prepared_sentences(tokenized, maker)))

        self._describer.finish()
        self.account.records.check()
        self.account.warn()
        self.has_lemmatized = maker.has_lemmatized
        if self.options.fold_letters and not asked.fold_letters:
            log.info("Folded ligatures and the long s; --keep-letters keeps them.")
        if self.options.spellings and not maker.spellings.count:
            log.warning("No variant in the first column of %s occurs.", self.options.spellings)
        if overlong := maker.tokenizer.overlong:
            tokens = counted(overlong, "token")
            log.warning("Dropped %s of over %d characters.", tokens, MAX_TOKEN_CHARACTERS)
        for warning in chain(texts.warnings(), sentences.warnings()):
            log.warning("%s", warning)

    def _prepared_text(self, chunks: Iterable[TextChunk]) -> Iterable[TextChunk]:
        if self.options.drop_gutenberg:
            chunks = removing.without_gutenberg(chunks)
        if self._patterns:
            chunks = removing.without_patterns(chunks, self._patterns)
        if self.options.drop_urls:
            chunks = removing.without_urls(chunks)
        if self.options.join_hyphens:
            chunks = hyphens.with_hyphens_joined(chunks)
        return chunks

    def _prepared_sentences(
        self, chunks: Iterable[SentenceChunk], maker: SentenceMaker
    ) -> Iterable[SentenceChunk]:
        options = self.options
        if options.drop_duplicates or options.drop_near_duplicates:
            chunks = duplicates.without_duplicates(chunks, options.drop_near_duplicates)
        if options.phrases:
            listed = phrases.read_phrases(options.phrases, maker.token_sequences)
            chunks = phrases.with_listed_phrases(chunks, listed)
        if options.find_phrases:
            chunks = phrases.with_found_phrases(chunks, self.language)
        if options.unit == "lemma-pos":
            chunks = map(with_tags_in_tokens, chunks)
        return chunks

    def _grouped(self, chunks: Iterable[SentenceChunk]) -> Iterator[Document]:
        for _, group in groupby(_numbered(chunks), key=itemgetter(0)):
            _, first = next(group)
            name, own = first.start
            rest = (sentence for _, chunk in group for sentence in chunk.items)  # noqa: B031
            yield Document(
                name, chain(first.items, rest), self._describer.describe(first.file, name, own)
            )


def _numbered(chunks: Iterable[SentenceChunk]) -> Iterator[tuple[int, SentenceChunk]]:
    """The chunks that have sentences, each with the number of its document."""
    number = 0
    for chunk in chunks:
        number += chunk.is_first
        if chunk.items:
            yield number, chunk

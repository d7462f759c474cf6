"""The steps from a corpus's input to its documents.

    input -> chunks of text -> prepared text -> batches of sentences -> prepared sentences

An input is files (`inputs.file_chunks`), or anything else that gives events
(`inputs.checked_chunks`). Each later step takes a stream and gives one.
"""

import logging
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from wordstab.errors import InputError
from wordstab.ingest.corpora.account import Account
from wordstab.ingest.corpora.batches import Batch, Part, gathered, packed, unpacked
from wordstab.ingest.corpora.chunks import SentenceChunk, TextChunk, held_back
from wordstab.ingest.corpora.formats.interface import Start
from wordstab.ingest.corpora.inputs import file_chunks
from wordstab.ingest.corpora.inspection import SentenceInspector
from wordstab.ingest.corpora.metadata import Describer
from wordstab.ingest.corpora.preparing import duplicates, hyphens, phrases, removing
from wordstab.ingest.corpora.sentences import SentenceMaker, with_tags_in_tokens
from wordstab.ingest.corpora.symptoms import TextInspector, settled
from wordstab.ingest.corpora.tokenizer import MAX_TOKEN_CHARACTERS
from wordstab.ingest.corpora.workers import Workers
from wordstab.ingest.files.decoding import check_encoding
from wordstab.options.reading import ReadingOptions
from wordstab.showing.messages import counted

log = logging.getLogger(__name__)


class Reading:
    """One reading of a corpus. Once it is over, its attributes say what it did."""

    def __init__(self, options: ReadingOptions, language: str | None, jobs: int | None = 1) -> None:
        if options.encoding:
            check_encoding(options.encoding)
        if options.metadata_key and not options.metadata:
            raise InputError("--metadata-key names a column of a table: give it with --metadata.")
        self.options, self.language = options, language
        self.account = Account()
        self.has_lemmatized = False
        self._patterns = removing.compile_patterns(options.strip)
        self._describer = Describer(options)
        self._workers = Workers(jobs)
        self._overlong = self._respelled = 0

    def chunks(self, paths: Sequence[Path]) -> Generator[TextChunk, None, None]:
        return file_chunks(paths, self.options, self.language, self.account, self._workers)

    def batches(self, chunks: Iterator[TextChunk]) -> Generator[Batch, None, None]:
        """The documents that have words, with all their metadata."""
        with closing(self._workers):
            opening, _ = held_back(chunks)
            asked, self.options = self.options, settled(self.options, opening)
            chunks = chain(opening, chunks)
            del opening
            maker = SentenceMaker(self.options, self.language)
            texts, sentences = TextInspector(self.options), SentenceInspector(self.options)

            batches = self._tokenized(texts.watching(self._prepared_text(chunks)), maker)
            yield from self._described(sentences.watching(self._prepared(batches, maker)))

        self._describer.finish()
        self.account.records.check()
        self.account.warn()
        if self.options.fold_letters and not asked.fold_letters:
            log.info("Folded ligatures and the long s; --keep-letters keeps them.")
        if self.options.spellings and not self._respelled:
            log.warning("No variant in the first column of %s occurs.", self.options.spellings)
        if self._overlong:
            tokens = counted(self._overlong, "token")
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

    def _tokenized(self, chunks: Iterable[TextChunk], maker: SentenceMaker) -> Iterator[Batch]:
        for made in self._workers.map(maker, gathered(chunks), maker.may_travel):
            self._overlong += made.overlong
            self._respelled += made.respelled
            self.has_lemmatized |= made.has_lemmatized
            yield made.batch

    def _prepared(self, batches: Iterable[Batch], maker: SentenceMaker) -> Iterable[Batch]:
        options, unchanged = self.options, unpacked(batches)
        chunks: Iterable[SentenceChunk] = unchanged
        if options.drop_duplicates or options.drop_near_duplicates:
            chunks = duplicates.without_duplicates(chunks, options.drop_near_duplicates)
        if options.phrases:
            listed = phrases.read_phrases(options.phrases, maker.token_sequences)
            chunks = phrases.with_listed_phrases(chunks, listed)
        if options.find_phrases:
            chunks = phrases.with_found_phrases(chunks, self.language)
        if options.unit == "lemma-pos":
            chunks = map(with_tags_in_tokens, chunks)
        return batches if chunks is unchanged else map(packed, gathered(chunks))

    def _described(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Without the parts that have no sentences. A document's first part has its metadata."""
        is_new = False
        for batch in batches:
            parts = []
            for file, start, is_first, sentences in batch.parts:
                is_new |= is_first
                if sentences:
                    if is_new:
                        start = Start(start.name, self._describer.describe(file, *start))
                    parts.append(Part(file, start, is_new, sentences))
                    is_new = False
            if parts:
                yield batch._replace(parts=parts)

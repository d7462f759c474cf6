"""The steps from a corpus's input to its documents.

    input -> chunks of text -> survey -> mended text -> batches of sentences -> prepared sentences

An input is files (`inputs.file_chunks`), or anything else that gives events
(`inputs.checked_chunks`). Each later step takes a stream and gives one.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from wordstab.errors import InputError
from wordstab.ingest.corpora.account import Account, Finding
from wordstab.ingest.corpora.batches import Batch, gathered, packed, unpacked
from wordstab.ingest.corpora.chunks import SentenceChunk, TextChunk, twice
from wordstab.ingest.corpora.describing import Describer
from wordstab.ingest.corpora.formats.interface import CorpusInput
from wordstab.ingest.corpora.inputs import InMemory, file_chunks
from wordstab.ingest.corpora.inspection import SentenceInspector
from wordstab.ingest.corpora.preparing import duplicates, hyphens, removing, replacing
from wordstab.ingest.corpora.sentences import SentenceMaker, tokenizer_for, with_tags_in_tokens
from wordstab.ingest.corpora.symptoms import TextSurvey
from wordstab.ingest.corpora.tokenizer import MAX_TOKEN_CHARACTERS
from wordstab.ingest.corpora.workers import Workers
from wordstab.ingest.files.decoding import check_encoding
from wordstab.options.reading import MENDING, ReadingOptions
from wordstab.showing.messages import counted, log
from wordstab.values.columns import parse_choices


class Reading:
    """One reading of a corpus. Once it is over, its attributes say what it did."""

    def __init__(self, options: ReadingOptions, language: str | None, jobs: int | None = 1) -> None:
        if options.encoding:
            check_encoding(options.encoding)
        parse_choices(options.column_type)
        if options.as_is:
            off: dict[str, Any] = {it: False for it in MENDING if getattr(options, it) is None}
            options = replace(options, **off)
        self.options, self.language = options, language
        self.account = Account(options.strict)
        self.has_lemmatized = False
        self.is_preview = False  # which shows the text, whatever is wrong with it
        self._patterns = removing.compile_patterns(options.strip)
        self._describer = Describer(options)
        self._workers = Workers(jobs)
        self._overlong = self._respelled = 0

    def chunks(self, source: Sequence[Path] | InMemory) -> Generator[TextChunk, None, None]:
        tokenizer = tokenizer_for(self.options, self.language)
        shared = CorpusInput("", "", self.options, tokenizer, self.account)
        if isinstance(source, InMemory):
            return source.chunks(shared)
        return file_chunks(source, shared, self._workers)

    def batches(self, chunks: Iterator[TextChunk]) -> Generator[Batch, None, None]:
        """The documents that have words, with all their metadata."""
        asked, survey = self.options, TextSurvey(self.options)
        books: set[str] = set()
        if asked.drop_gutenberg is not False:
            chunks = removing.without_gutenberg(chunks, books)
        if self._patterns:
            chunks = removing.without_patterns(chunks, self._patterns)
        with closing(self._workers), twice(chunks) as (first_pass, second_pass):
            survey.search(first_pass)
            self.account.records.check()
            self._judge(survey.findings())
            self.options = survey.settled()
            if books:
                self.options = replace(self.options, drop_gutenberg=True)
            maker, inspector = SentenceMaker(self.options, self.language), SentenceInspector(asked)
            batches = self._tokenized(self._mended(second_pass, survey.variants()), maker)
            yield from self._describer.described(inspector.watching(self._prepared(batches, maker)))

        self._judge(inspector.findings())
        self.account.warn()
        if self.options.fold_letters and not asked.fold_letters:
            log.info("Folded ligatures and the long s; --keep-letters keeps them.")
        if self.options.spellings and not self._respelled:
            log.warning("No variant in the first column of %s occurs.", self.options.spellings)
        if self._overlong:
            tokens = counted(self._overlong, "token")
            log.warning("Dropped %s of over %d characters.", tokens, MAX_TOKEN_CHARACTERS)

    def _judge(self, found: Iterable[Finding]) -> None:
        findings = [] if self.options.as_is else list(found)
        if any(each.stops for each in findings) and not self.is_preview:
            faults = " ".join(each.message for each in findings)
            raise InputError(
                f"{faults} Nothing was stored: repeat the command with that cure, or with --as-is "
                "to take the text as it is."
            )
        for each in findings:
            log.warning("%s", each.message)

    def _mended(self, chunks: Iterable[TextChunk], variants: list[str]) -> Iterable[TextChunk]:
        if self.options.drop_notes:
            chunks = removing.without_all(chunks, removing.NOTE, "bracketed note", "--keep-notes")
        if self.options.drop_urls:
            chunks = removing.without_all(chunks, removing.URL, "web or mail link", "--keep-urls")
        if self.options.join_hyphens:
            chunks = hyphens.with_hyphens_joined(chunks)
        return hyphens.with_variants_joined(chunks, variants) if variants else chunks

    def _tokenized(self, chunks: Iterable[TextChunk], maker: SentenceMaker) -> Iterator[Batch]:
        groups = (group for _, alike in groupby(chunks, maker.kind) for group in gathered(alike))
        for made in self._workers.map(maker, groups, maker.may_travel):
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
            listed = replacing.read_phrases(options.phrases, maker.token_sequences)
            chunks = replacing.with_listed_phrases(chunks, listed)
        if options.find_phrases:
            chunks = replacing.with_found_phrases(chunks, self.language)
        if options.unit == "lemma-pos":
            chunks = map(with_tags_in_tokens, chunks)
        return batches if chunks is unchanged else map(packed, gathered(chunks))

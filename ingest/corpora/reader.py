"""A corpus's files as a stream of documents."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

from wordstab.errors import InputError
from wordstab.ingest.corpora.documents import Document, Sentence
from wordstab.ingest.corpora.formats.interface import CorpusFile, Events, Start
from wordstab.ingest.corpora.formats.registry import READERS, choose_reader
from wordstab.ingest.corpora.metadata import Describer
from wordstab.ingest.corpora.tokenizer import MAX_TOKEN_CHARACTERS, Tokenizer
from wordstab.ingest.files.decoding import check_encoding
from wordstab.ingest.files.sources import total_bytes, walk
from wordstab.ingest.files.streams import FileError, NotATextError, Source
from wordstab.messages import SHOWN
from wordstab.progress import progress_bar
from wordstab.reading import ReadingOptions

# A file is held back until its end or this many tokens, so that a bad one can be skipped whole.
BUFFERED_TOKENS = 500_000

_ABOUT_THE_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|changelog|citation|stopwords)(\.(txt|md|rst|html?|cff|bib))?"
    r"|.*metadata.*\.(csv|tsv|json|jsonl)|thumbs\.db|desktop\.ini|.*\.(dtd|xsd|rng|xslt?|css)"
)
_CATEGORY_LIST = re.compile(rb"(\S+/\S+ .*\n){3}")  # NLTK's cats.txt: a path and its topics a line

log = logging.getLogger(__name__)


def read_corpus(
    paths: Sequence[Path], options: ReadingOptions, language: str | None
) -> Iterator[Document]:
    """The documents that have words. Read each one's sentences before asking for the next."""
    if options.encoding:
        check_encoding(options.encoding)
    if options.metadata_key and not options.metadata:
        raise InputError("--metadata-key names a column of a table: give it with --metadata.")
    reading = _Reading(options, language)
    describer = Describer(options)
    empty = True
    with progress_bar("Reading", total_bytes(paths), unit="B", unit_scale=True) as bar:
        sources = walk(
            paths,
            include=options.include,
            exclude=options.exclude,
            on_skip=reading.skip,
            on_hidden=reading.skip,
            on_progress=bar.update,
        )
        for source in sources:
            numbered = _with_starts(source.name, reading.events(source))
            for (_, start), group in groupby(numbered, key=itemgetter(0)):
                empty = False
                metadata = describer.describe(source.name, start.name, start.metadata)
                yield Document(start.name, map(itemgetter(1), group), metadata)
    if empty:
        raise reading.nothing_read(paths)
    describer.finish()
    reading.warn()


def _with_starts(file_name: str, events: Events) -> Iterator[tuple[tuple[int, Start], Sentence]]:
    document = (0, Start(file_name))
    for event in events:
        if isinstance(event, Start):
            document = (document[0] + 1, event)
        else:
            yield document, event


class _Tally:
    """A count, with the first few cases."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[str] = []

    def add(self, case: str) -> None:
        self.count += 1
        if len(self.first) < SHOWN:
            self.first.append(case)

    def files(self) -> str:
        return f"{self.count:,} file{'s' * (self.count != 1)}"

    def cases(self, separator: str) -> str:
        more = self.count - len(self.first)
        return separator.join([*self.first, f"and {more:,} more"] if more else self.first)


class _Reading:
    """Reads file after file, and keeps account of those that deserve a warning."""

    def __init__(self, options: ReadingOptions, language: str | None) -> None:
        self._options = options
        self._tokenizer = Tokenizer(
            language,
            keep_case=options.keep_case,
            keep_punctuation=options.keep_punctuation,
            tokenized=options.tokenized,
        )
        self._faulty, self._not_texts, self._not_utf8 = _Tally(), _Tally(), _Tally()

    def events(self, source: Source) -> Events:
        """A file's events, or none if it is skipped."""
        if self._is_metadata_table(source):
            return iter(())
        file = CorpusFile(source, self._options, self._tokenizer)
        overlong = self._tokenizer.overlong
        try:
            if self._is_about_the_corpus(source):
                raise NotATextError(source.location, "is not a text (--include reads it)")
            reader = choose_reader(file)
            if self._options.unit != "form" and reader is not READERS["conllu"]:
                reason = f"has no lemmas for --unit {self._options.unit}, which needs CoNLL-U"
                raise FileError(source.location, reason)
            events = _read_ahead(source, reader(file))
        except FileError as error:
            self._tokenizer.overlong = overlong
            self.skip(error)
            return iter(())
        if file.guessed_encoding:
            self._not_utf8.add(f"{source.name} as {file.guessed_encoding}")
        return events

    def skip(self, error: FileError) -> None:
        if self._options.strict:
            raise InputError(f"{error} Leave it out with --exclude, or drop --strict.") from error
        harmless = isinstance(error, NotATextError)
        (self._not_texts if harmless else self._faulty).add(str(error))

    def nothing_read(self, paths: Sequence[Path]) -> InputError:
        skipped = self._faulty if self._faulty.count else self._not_texts
        if skipped.count == 1:
            return InputError(skipped.first[0])
        if skipped.count:
            return InputError(f"None of {skipped.files()} could be read. {skipped.first[0]}")
        filtered = self._options.include or self._options.exclude
        problem = "no file is left by --include and --exclude" if filtered else "holds no files"
        return InputError(f"{', '.join(map(str, paths[:3]))}: {problem}.")

    def warn(self) -> None:
        skipped = _Tally()
        skipped.count = self._faulty.count + self._not_texts.count
        skipped.first = (self._faulty.first + self._not_texts.first)[:SHOWN]
        if skipped.count:
            log.warning("Skipped %s. %s", skipped.files(), skipped.cases(" "))
        if self._not_utf8.count:
            log.warning(
                "Read %s not in UTF-8 (--encoding overrides the guess): %s.",
                self._not_utf8.files(),
                self._not_utf8.cases(", "),
            )
        if overlong := self._tokenizer.overlong:
            tokens = f"{overlong:,} token{'s' * (overlong != 1)}"
            log.warning("Dropped %s of over %d characters.", tokens, MAX_TOKEN_CHARACTERS)

    def _is_metadata_table(self, source: Source) -> bool:
        table = self._options.metadata
        return bool(table and source.path and not source.named and source.path.samefile(table))

    def _is_about_the_corpus(self, source: Source) -> bool:
        name = source.name.rpartition("/")[2].lower()
        asked_for = any(glob.lower().rpartition("/")[2] == name for glob in self._options.include)
        if source.named or asked_for:
            return False
        if name == "cats.txt":
            return bool(_CATEGORY_LIST.match(source.head[:1000]))
        return bool(_ABOUT_THE_CORPUS.fullmatch(name))


def _read_ahead(source: Source, events: Events) -> Events:
    held: list[Start | Sentence] = []
    tokens = 0
    for event in events:
        if isinstance(event, Sentence):
            tokens += len(event.tokens) + 2  # a sentence takes memory of its own
        elif held and isinstance(held[-1], Start):
            held.pop()  # a document with no words
        else:
            tokens += sum(map(len, event.metadata.values())) // 8
        held.append(event)
        if tokens > BUFFERED_TOKENS:
            return chain(held, events)
    if not any(isinstance(event, Sentence) for event in held):
        raise FileError(source.location, "has 0 words")
    return iter(held)

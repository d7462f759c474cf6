"""Signs in a corpus's sentences that it was misread or repeats itself, whatever its format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from wordstab.ingest.corpora.account import Tally
from wordstab.ingest.corpora.chunks import SentenceChunk
from wordstab.ingest.corpora.documents import Sentence
from wordstab.messages import counted, flag_with
from wordstab.reading import ReadingOptions

# The shares of the tokens that bring a warning.
ONE_WORD_SENTENCES = 0.25
NUMBERS = 0.25
EXACT_DUPLICATES = 0.05
NEAR_DUPLICATES = 0.1
REPEATED_LINES = 0.05

_MOSTLY = 0.7  # of a near duplicate lies in sentences of earlier documents
_SENTENCES_REMEMBERED = 200_000
_DOCUMENTS_REMEMBERED = 1_000_000
_NUMBER_PATTERN = r"\b\d[\d.,:]*\b"
_NUMBER = re.compile(r" \d[\d.,:]*(?= )")


class SentenceInspector:
    """Its memory is bounded, so it looks for repeats in the first part of a large corpus."""

    def __init__(self, options: ReadingOptions) -> None:
        self._options = options
        self._tokens = 0
        self._lone_words = Tally()
        self._numbers = self._tokens_searched = 0
        self._numeric = (0, "")  # the sentence with most numbers
        self._copies, self._near_copies = _Copies(), _Copies()
        self._names: dict[int, str] = {}  # of documents, by the hash of their tokens
        self._document = _Document("")
        self._first_in: dict[int, _Document] = {}  # by the hash of a sentence's tokens
        self._borrowed: Counter[_Document] = Counter()  # tokens that this document has from others
        self._repeats: Counter[int] = Counter()
        self._repeated: dict[int, Sentence] = {}
        self._tokens_remembered = self._documents_remembered = 0

    def watching(self, chunks: Iterable[SentenceChunk]) -> Iterator[SentenceChunk]:
        for chunk in chunks:
            if chunk.is_first:
                self._end_document()
                self._document = _Document(chunk.start.name)
            self._add(chunk.items)
            yield chunk
        self._end_document()

    def warnings(self) -> Iterator[str]:
        if self._lone_words.count > max(ONE_WORD_SENTENCES * self._tokens, 2):
            yield (
                f"{self._lone_words.count / self._tokens:.0%} of the tokens are sentences of one "
                f"word, such as {', '.join(self._lone_words.first[:3])}, and so have no context; "
                "--format tokens reads a token a line, and --preview shows what is read."
            )
        if self._numbers > max(NUMBERS * self._tokens_searched, 2) and not self._options.tokenized:
            yield (
                f"{self._numbers / self._tokens_searched:.0%} of the tokens are numbers, as in "
                f"{self._numeric[1][:60]!r}; --format csv reads a table, and "
                f"{flag_with('--strip', _NUMBER_PATTERN)} removes them."
            )
        near_tokens = self._near_copies.tokens
        if near_tokens > NEAR_DUPLICATES * self._tokens_remembered:
            yield self._near_copies.warning("mostly repeat", "--drop-near-duplicates")
        elif self._copies.tokens > EXACT_DUPLICATES * self._tokens:
            yield self._copies.warning("exactly repeat", "--drop-duplicates")
        else:
            yield from self._repeated_lines()

    def _add(self, sentences: list[Sentence]) -> None:
        tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
        document = self._document
        document.hash = hash((document.hash, *tokens))
        document.tokens += len(tokens)
        self._tokens += len(tokens)
        for sentence in sentences:
            if len(sentence.tokens) == 1:
                self._lone_words.add(repr(sentence.tokens[0]))
        if self._tokens_searched <= 100_000 + self._tokens // 20:
            self._count_numbers(sentences)
        if len(self._first_in) < _SENTENCES_REMEMBERED:
            self._remember(sentences)

    def _count_numbers(self, sentences: list[Sentence]) -> None:
        for sentence in sentences:
            numbers = len(_NUMBER.findall(f" {' '.join(sentence.tokens)} "))
            self._numbers += numbers
            self._tokens_searched += len(sentence.tokens)
            self._numeric = max(self._numeric, (numbers, sentence.text))

    def _remember(self, sentences: list[Sentence]) -> None:
        document = self._document
        for sentence in sentences:
            key = hash(tuple(sentence.tokens))
            self._tokens_remembered += len(sentence.tokens)
            if key not in self._first_in:
                self._first_in[key] = document
                continue
            self._repeats[key] += 1
            if self._repeats[key] == 2:
                self._repeated[key] = sentence
            if self._first_in[key] is not document:
                self._borrowed[self._first_in[key]] += len(sentence.tokens)

    def _end_document(self) -> None:
        document, sources = self._document, self._borrowed.most_common(1) if self._borrowed else []
        self._borrowed.clear()
        if not document.tokens:
            return
        self._documents_remembered += len(self._first_in) < _SENTENCES_REMEMBERED
        if document.hash in self._names:
            self._copies.add(document, self._names[document.hash])
            return
        if len(self._names) < _DOCUMENTS_REMEMBERED:
            self._names[document.hash] = document.name
        for original, tokens in sources:
            if tokens >= _MOSTLY * document.tokens:
                self._near_copies.add(document, original.name)

    def _repeated_lines(self) -> Iterator[str]:
        """Lines far commoner than the usual one, if they weigh much or most documents have one."""
        usual = 1 + self._repeats.total() / max(len(self._first_in), 1)
        counts = {key: self._repeats[key] + 1 for key in self._repeated}
        weights = {
            key: count * len(self._repeated[key].tokens)
            for key, count in counts.items()
            if count >= 2 * usual and len(self._repeated[key].tokens) >= 2
        }
        if not weights:
            return
        key = max(weights, key=weights.__getitem__)
        heaviest = sum(sorted(weights.values())[-10:])
        is_everywhere = 2 * counts[key] >= self._documents_remembered >= 5
        is_notice = is_everywhere and len(self._repeated[key].tokens) >= 6
        is_notice = is_notice and counts[key] <= 2 * self._documents_remembered
        if heaviest > REPEATED_LINES * self._tokens_remembered or is_notice:
            text = self._repeated[key].text
            pattern = r"\s+".join(map(re.escape, text.split()))
            yield (
                f"The line {text[:80]!r} comes {counts[key]:,} times or more; if it is a notice "
                f"or a heading, {flag_with('--strip', pattern)} removes it."
            )


@dataclass(eq=False, slots=True)
class _Document:
    name: str
    tokens: int = 0
    hash: int = 0


class _Copies:
    def __init__(self) -> None:
        self.count = self.tokens = 0
        self._longest = (0, "")

    def add(self, document: _Document, original: str) -> None:
        self.count += 1
        self.tokens += document.tokens
        if document.tokens > self._longest[0]:
            self._longest = (document.tokens, f"{document.name!r} does {original!r}")

    def warning(self, how: str, flag: str) -> str:
        verb = how + "s" * (self.count == 1)
        return (
            f"{counted(self.count, 'document')} {verb} an earlier one, as {self._longest[1]}, "
            f"so the same text counts more than once; {flag} drops repeats."
        )

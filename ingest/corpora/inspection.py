"""Signs in a corpus's sentences that it was misread or repeats itself, whatever its format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Offsets
from wordstab.ingest.corpora.account import Finding
from wordstab.ingest.corpora.batches import Batch
from wordstab.options.reading import ReadingOptions
from wordstab.showing.messages import counted, flag_with, quoted_few

# The shares of the tokens from which a sign counts.
ONE_WORD_SENTENCES = 0.25
NUMBERS = 0.25
EXACT_DUPLICATES = 0.05
NEAR_DUPLICATES = 0.1
REPEATED_LINES = 0.05

_MANY_COPIES = 3
_MOSTLY = 0.7  # of a near duplicate lies in sentences of earlier documents
_WORDS_IN_A_PATTERN = 40
_SENTENCES_REMEMBERED = 200_000
_DOCUMENTS_REMEMBERED = 1_000_000
_NUMBER_PATTERN = r"\b\d[\d.,:]*\b"
_NUMBER = re.compile(r"\d[\d.,:]*")
_ODD = np.uint64(0x9E3779B97F4A7C15)


class SentenceInspector:
    """Its memory is bounded, so it looks for repeats in the first part of a large corpus."""

    def __init__(self, options: ReadingOptions) -> None:
        self._options = options
        self._tokens = 0
        self._lone_words: Counter[str] = Counter()
        self._numbers = self._tokens_searched = 0
        self._numeric = (0, "")  # the sentence with most numbers
        self._copies, self._near_copies = _Copies(), _Copies()
        self._names: dict[int, str] = {}  # of documents, by the hash of their tokens
        self._document = _Document("")
        self._first_in: dict[int, _Document] = {}  # by the hash of a sentence's tokens
        self._borrowed: Counter[_Document] = Counter()  # tokens that this document has from others
        self._repeats: Counter[int] = Counter()
        self._repeated: dict[int, tuple[str, int]] = {}  # its text and its number of tokens
        self._tokens_remembered = self._documents_remembered = 0

    def watching(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            self._add(batch)
            yield batch
        self._end_document()

    def findings(self) -> Iterator[Finding]:
        if self._lone_words.total() > max(ONE_WORD_SENTENCES * self._tokens, 2):
            yield Finding(
                f"{self._lone_words.total() / self._tokens:.0%} of the tokens are sentences of one "
                f"word, such as {quoted_few(list(self._lone_words)[:3])}, and so have no context; "
                "--format tokens reads a token a line, and --preview shows what is read."
            )
        if self._numbers > max(NUMBERS * self._tokens_searched, 2) and not self._options.tokenized:
            yield Finding(
                f"{self._numbers / self._tokens_searched:.0%} of the tokens are numbers, as in "
                f"{self._numeric[1][:60]!r}; --format csv reads a table, and "
                f"{flag_with('--strip', _NUMBER_PATTERN)} removes them."
            )
        near_tokens = self._near_copies.tokens
        if near_tokens > NEAR_DUPLICATES * self._tokens_remembered:
            yield self._near_copies.finding("mostly repeat", "--drop-near-duplicates")
        elif self._copies.tokens > EXACT_DUPLICATES * self._tokens:
            yield self._copies.finding("exactly repeat", "--drop-duplicates")
        else:
            yield from map(Finding, self._repeated_lines())

    def _add(self, batch: Batch) -> None:
        sizes = np.diff(batch.starts)
        self._tokens += len(batch.tokens)
        for token in batch.tokens[batch.starts[:-1][sizes == 1]].tolist():
            self._lone_words[batch.words[token]] += 1
        if len(sizes) and self._tokens_searched <= 100_000 + self._tokens // 20:
            self._count_numbers(batch)

        words = np.fromiter(map(hash, batch.words), np.int64, len(batch.words)).view(np.uint64)
        tokens, firsts = words[batch.tokens], batch.part_starts()
        part_starts = batch.starts[firsts]
        has_room = len(self._first_in) < _SENTENCES_REMEMBERED
        keys = _hashes(tokens, batch.starts) if has_room else []
        about = _hashes(tokens, part_starts), np.diff(part_starts).tolist(), firsts.tolist()
        for part, key, size, first in zip(batch.parts, *about, strict=False):
            if part.is_first:
                self._end_document()
                self._document = _Document(part.start.name)
            if size:
                self._document.hash = hash((self._document.hash, key))
                self._document.tokens += size
            if len(self._first_in) < _SENTENCES_REMEMBERED:
                self._tokens_remembered += size
                for number in range(first, first + part.sentences):
                    if keys[number] in self._first_in:
                        self._repeat(keys[number], batch.texts[number], int(sizes[number]))
                    else:
                        self._first_in[keys[number]] = self._document

    def _count_numbers(self, batch: Batch) -> None:
        is_number = np.array([bool(_NUMBER.fullmatch(word)) for word in batch.words], np.int64)
        numbers = np.add.reduceat(is_number[batch.tokens], batch.starts[:-1])
        self._numbers += int(numbers.sum())
        self._tokens_searched += len(batch.tokens)
        self._numeric = max(self._numeric, (int(numbers.max()), batch.texts[numbers.argmax()]))

    def _repeat(self, key: int, text: str, tokens: int) -> None:
        self._repeats[key] += 1
        if self._repeats[key] == 2:
            self._repeated[key] = text, tokens
        if self._first_in[key] is not self._document:
            self._borrowed[self._first_in[key]] += tokens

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
            key: count * self._repeated[key][1]
            for key, count in counts.items()
            if count >= 2 * usual and self._repeated[key][1] >= 2
        }
        if not weights:
            return
        key = max(weights, key=weights.__getitem__)
        heaviest = sum(sorted(weights.values())[-10:])
        is_everywhere = 2 * counts[key] >= self._documents_remembered >= 5
        is_notice = is_everywhere and self._repeated[key][1] >= 6
        is_notice = is_notice and counts[key] <= 2 * self._documents_remembered
        if heaviest > REPEATED_LINES * self._tokens_remembered or is_notice:
            text = self._repeated[key][0]
            words = text.split()
            pattern = r"\s+".join(map(re.escape, words[:_WORDS_IN_A_PATTERN]))
            if len(words) > _WORDS_IN_A_PATTERN:
                pattern += ".*"
            yield (
                f"The line {text[:80]!r} comes {counts[key]:,} times or more; if it is a notice "
                f"or a heading, {flag_with('--strip', pattern)} removes it."
            )


def _hashes(tokens: NDArray[np.uint64], starts: Offsets) -> list[int]:
    """One for each stretch, from the hashes of its tokens and their order."""
    places = np.arange(len(tokens)) - np.repeat(starts[:-1], np.diff(starts))
    mixed = (tokens + places.astype(np.uint64)) * _ODD
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _ODD
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(mixed ^ (mixed >> np.uint64(32)))])
    return list(np.diff(sums[starts]).tolist())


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

    def finding(self, how: str, flag: str) -> Finding:
        verb = f"{how}s" if self.count == 1 else how
        return Finding(
            f"{counted(self.count, 'document')} {verb} an earlier one, as {self._longest[1]}, "
            f"so the same text counts more than once; {flag} drops repeats.",
            stops=self.count >= _MANY_COPIES,
        )

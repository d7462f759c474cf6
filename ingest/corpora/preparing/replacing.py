"""Putting some tokens in the place of others, which keeps tags and trees whole."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from wordstab.ingest.corpora.documents import Sentence, within_limit

Tokens = tuple[str, ...]


class Replacements:
    """Matches are taken from the left, the longest first."""

    def __init__(self, table: Mapping[Tokens, Tokens]) -> None:
        self._table = table
        lengths = defaultdict(set)
        for old in table:
            lengths[old[0]].add(len(old))
        self._lengths = {first: sorted(each, reverse=True) for first, each in lengths.items()}
        self.count = 0

    def applied(self, sentences: list[Sentence]) -> list[Sentence]:
        if not self._table:
            return sentences
        return [new for sentence in sentences for new in self._replaced(sentence)]

    def _replaced(self, sentence: Sentence) -> list[Sentence]:
        matches = list(self._matches(sentence.tokens))
        if not matches:
            return [sentence]
        self.count += len(matches)
        tokens: list[str] = []
        sources: list[int] = []  # for each new token, the old one whose tag and head it takes
        numbers = [0]  # for each old token from 1, the new one that stands for it
        done = 0
        for start, end, new in [*matches, (len(sentence.tokens), len(sentence.tokens), ())]:
            numbers += range(len(tokens) + 1, len(tokens) + 1 + start - done)
            tokens += sentence.tokens[done:start]
            sources += range(done, start)
            numbers += [len(tokens) + 1] * (end - start)
            tokens += new
            sources += [_head_of(sentence, start, end)] * len(new)
            done = end
        _, _, tags, heads, relations = sentence
        whole = Sentence(
            sentence.text,
            tokens,
            tags and [tags[source] for source in sources],
            heads and [numbers[heads[source]] for source in sources],
            relations and [relations[source] for source in sources],
        )
        return within_limit(whole, range(len(tokens)), tokens)

    def _matches(self, tokens: list[str]) -> Iterator[tuple[int, int, Tokens]]:
        end = 0
        for start in [place for place, token in enumerate(tokens) if token in self._lengths]:
            for length in self._lengths[tokens[start]] if start >= end else ():
                old = tuple(tokens[start : start + length])
                if new := self._table.get(old):
                    end = start + len(old)
                    yield start, end, new
                    break


def _head_of(sentence: Sentence, start: int, end: int) -> int:
    """The last token of a stretch that hangs on none of the others."""
    heads = sentence.heads or []
    free = (place for place in reversed(range(start, end)) if not start < heads[place] <= end)
    return next(free, end - 1) if heads else end - 1

"""Joining words across a hyphen, by how the corpus spells them elsewhere."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wordstab.ingest.corpora.chunks import TextChunk, text_of, twice
from wordstab.ingest.corpora.formats.interface import Passage
from wordstab.ingest.corpora.formats.paragraphs import HYPHENS
from wordstab.ingest.corpora.preparing.removing import masked
from wordstab.ingest.corpora.tokenizer import FILLER
from wordstab.showing.messages import counted, log, quoted_few

_LETTERS = r"[^\W\d_]++"
# A space stands where an earlier tool has unwrapped the lines.
_GAP = rf"[{HYPHENS}](?:[ \t]*\n\s*| )"
_BROKEN = re.compile(rf"(?<![^\W\d_])({_LETTERS})({_GAP})(?=({_LETTERS}))")
_WORD = re.compile(rf"{_LETTERS}(?:(?:{_GAP}|[{HYPHENS}]){_LETTERS})*")
_HYPHEN = re.compile(f"[{HYPHENS}]")
_INNER_HYPHEN = re.compile(f"[-‐](?=({_LETTERS}))")
_LAST_LETTERS = re.compile(rf"{_LETTERS}\Z")
_RARER_SPELLING = 0.05  # of the commoner one's uses
_COMMON = 1e-4  # of all words, in each of the two spellings


def with_hyphens_joined(chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
    joined: Counter[bool] = Counter()

    def mend(broken: re.Match[str]) -> str:
        first, gap, second = broken.groups()
        joins = _is_one_word(first, second, "\n" in gap, counts)
        joined[joins] += 1
        if not joins and "\n" not in gap:
            return broken[0]
        return first + ("" if joins else "-").ljust(len(gap), FILLER)

    with twice(chunks) as (first_pass, second_pass):
        counts = count_spellings(map(text_of, first_pass))
        for chunk in second_pass:
            is_running = isinstance(chunk.items[0], Passage)
            yield masked(chunk, _BROKEN.sub(mend, text_of(chunk))) if is_running else chunk
    broken = counted(joined.total(), "broken word")
    log.info("Rejoined %s of %s; --keep-hyphens leaves them.", f"{joined[True]:,}", broken)


def variants_in(counts: Counter[str], only_if_common: bool) -> list[str]:
    """The hyphenated words that are also written as one. Re-cover is too rare to be recover."""
    rarer = {}
    for word in (each for each in counts if "-" in each):
        fewer, more = sorted([counts[word], counts[word.replace("-", "")]])
        if fewer >= max(2, _RARER_SPELLING * more):
            rarer[word] = fewer
    if only_if_common and max(rarer.values(), default=0) < max(3, _COMMON * counts.total()):
        return []
    return sorted(rarer, key=lambda word: (-rarer[word], word))


def with_variants_joined(chunks: Iterable[TextChunk], variants: list[str]) -> Iterator[TextChunk]:
    wanted = set(variants)

    def mend(hyphen: re.Match[str]) -> str:
        first = _LAST_LETTERS.search(hyphen.string[max(hyphen.start() - 30, 0) : hyphen.start()])
        return FILLER if first and f"{first[0]}-{hyphen[1]}".casefold() in wanted else hyphen[0]

    for chunk in chunks:
        old = text_of(chunk)
        text = _INNER_HYPHEN.sub(mend, old) if isinstance(chunk.items[0], Passage) else old
        yield chunk if text == old else masked(chunk, text)
    log.info(
        "Joined %s that the text spells both with and without a hyphen (%s); --keep-variants "
        "keeps them apart.",
        *(counted(len(variants), "word"), quoted_few(variants)),
    )


def count_spellings(texts: Iterable[str]) -> Counter[str]:
    """Counts of the words that no line end breaks, and of their hyphenated pairs."""
    written: Counter[str] = Counter()
    for text in texts:
        written.update(_WORD.findall(text))
    counts: Counter[str] = Counter()
    for word, count in written.items():
        if len(word.split()) == 1:
            parts = _HYPHEN.split(word.casefold())
            for each in map("-".join, pairwise(parts)) if len(parts) > 1 else parts:
                counts[each] += count
    return counts


def _is_one_word(first: str, second: str, at_line_end: bool, counts: Counter[str]) -> bool:
    a, b = first.casefold(), second.casefold()
    if counts[a + b] or counts[f"{a}-{b}"]:
        return counts[a + b] >= counts[f"{a}-{b}"]
    # A word that is not seen elsewhere is a compound if its halves are words, or if it is a name.
    is_compound = (counts[a] and counts[b]) or (second[0].isupper() and not first.isupper())
    return at_line_end and not is_compound

"""Rejoining words that a line end broke, by how the corpus spells them elsewhere."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wordstab.ingest.corpora.chunks import TextChunk, text_of, twice
from wordstab.ingest.corpora.formats.interface import Passage
from wordstab.ingest.corpora.formats.paragraphs import HYPHENS
from wordstab.ingest.corpora.preparing.masking import masked
from wordstab.ingest.corpora.tokenizer import FILLER

_LETTERS = r"[^\W\d_]++"
# A space stands where an earlier tool has unwrapped the lines.
_GAP = rf"[{HYPHENS}](?:[ \t]*\n\s*| )"
_BROKEN = re.compile(rf"(?<![^\W\d_])({_LETTERS})({_GAP})(?=({_LETTERS}))")
_WORD = re.compile(rf"{_LETTERS}(?:(?:{_GAP}|[{HYPHENS}]){_LETTERS})*")
_HYPHEN = re.compile(f"[{HYPHENS}]")

log = logging.getLogger(__name__)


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
        counts = _spellings(map(text_of, first_pass))
        for chunk in second_pass:
            is_running = isinstance(chunk.items[0], Passage)
            yield masked(chunk, _BROKEN.sub(mend, text_of(chunk))) if is_running else chunk
    log.info("Rejoined %s of %s broken words.", f"{joined[True]:,}", f"{joined.total():,}")


def _spellings(texts: Iterable[str]) -> Counter[str]:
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

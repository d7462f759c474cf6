"""A translation's verses as a corpus."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter

import numpy as np

from wordstab.ingest.bibles.spelling import VerseTokenizer
from wordstab.ingest.bibles.verses import BOOK_NUMBERS, Verse
from wordstab.ingest.corpora.batches import Batch, Part
from wordstab.ingest.corpora.formats.interface import Start

_VERSES_A_BATCH = 8000


def other_books(verses: list[Verse]) -> list[str]:
    return list(dict.fromkeys(v.book[:20] for v in verses if v.text and v.book not in BOOK_NUMBERS))


def canonical(verses: list[Verse]) -> list[Verse]:
    """The verses of the 66 books that have text, in the order of the books, each reference once."""
    parts: dict[tuple[str, int, int], list[str]] = {}
    for verse in verses:
        if verse.book in BOOK_NUMBERS and any(map(str.isalpha, verse.text)):
            parts.setdefault(verse[:3], []).append(verse.text)
    places = sorted(parts, key=lambda place: (BOOK_NUMBERS[place[0]], *place[1:]))
    return [Verse(*place, " ".join(dict.fromkeys(parts[place]))) for place in places]


def verse_batches(verses: list[Verse], language: str | None) -> Iterator[Batch]:
    """Each verse that has words is a document."""
    tokenizer = VerseTokenizer(language, [verse.text for verse in verses])
    # Some sources repeat verses that are translated as one under each of their numbers.
    distinct = (next(same) for _, same in groupby(verses, attrgetter("text")))
    while some := list(islice(distinct, _VERSES_A_BATCH)):
        batch, span_starts = tokenizer.cut([verse.text for verse in some])
        sizes = zip(some, np.diff(span_starts).tolist(), strict=True)
        if parts := [Part("", _start(verse), True, size) for verse, size in sizes if size]:
            yield batch._replace(parts=parts)


def _start(verse: Verse) -> Start:
    metadata = {
        "book": verse.book,
        "chapter": str(verse.chapter),
        "verse": str(verse.verse),
        "testament": verse.testament,
    }
    return Start(verse.reference, metadata)

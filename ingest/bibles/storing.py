"""A translation's verses as a corpus."""

from collections.abc import Iterator, Mapping
from typing import Any

from wordstab.db import Database, Row
from wordstab.ingest.bibles.spelling import VerseTokenizer
from wordstab.ingest.bibles.verses import BOOK_NUMBERS, Verse
from wordstab.ingest.corpora.batches import as_batches
from wordstab.ingest.corpora.documents import Document
from wordstab.ingest.corpora.storing import store_corpus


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


def store_verses(
    database: Database,
    name: str,
    verses: list[Verse],
    language: str | None,
    origin: Mapping[str, Any],
    replace: bool,
) -> Row:
    documents = _documents(verses, VerseTokenizer(language, [verse.text for verse in verses]))
    return store_corpus(
        database, name, as_batches(documents), language=language, origin=origin, replace=replace
    )


def _documents(verses: list[Verse], tokenizer: VerseTokenizer) -> Iterator[Document]:
    previous = None
    for verse in verses:
        # Some sources repeat verses that are translated as one under each of their numbers.
        if verse.text != previous:
            metadata = {
                "book": verse.book,
                "chapter": str(verse.chapter),
                "verse": str(verse.verse),
                "testament": verse.testament,
            }
            yield Document(verse.reference, tokenizer.sentences(verse.text), metadata)
        previous = verse.text

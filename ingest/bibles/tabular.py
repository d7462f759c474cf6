"""Bibles with a verse on each line: tables, and eBible's lines beside their list of references."""

from collections.abc import Sequence
from itertools import chain

from wordstab.ingest.bibles.verses import Translation, parse_verse
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.headers import find_column
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import list_columns, plain_integer, read_table

_REFERENCE = ("reference", "ref", "vref", "verse", "id")
_TEXT = ("text", "verse text", "content")
_PARTS = (("book", "book number", "book name"), ("chapter",), ("verse", "verse number"))


def read_verse_table(text: Text) -> Translation:
    """Columns verse and text, or book, chapter, verse and text. The header may be missing."""
    table = read_table(text, expected=_REFERENCE + _TEXT, header=False)
    first = next(table.rows, None)
    if first is None:
        raise FileError(text.location, "is empty")
    rows = table.rows
    parts = [find_column(first.cells, names) for names in _PARTS]
    if None in parts:
        parts = [find_column(first.cells, _REFERENCE)]
    places = [place for place in parts if place is not None]
    content = find_column(first.cells, _TEXT)
    if content is None or not places:
        *places, content = range(len(first.cells))
        if len(places) not in (1, 3) or not parse_verse(_reference(first.cells, places), ""):
            columns = list_columns(first.cells)
            raise FileError(text.location, f"has no columns 'verse' and 'text', only {columns}")
        rows = chain([first], rows)
    translation = Translation("table")
    for row in rows:
        reference = _reference(row.cells, places)
        verse = parse_verse(reference, row.cells[content])
        if verse is None:
            reason = f"{reference[:40]!r} is not a reference such as 'GEN 1:1'"
            raise FileError(text.location, reason, row.line)
        translation.verses.append(verse)
    return translation


def _reference(cells: list[str], places: Sequence[int]) -> str:
    if len(places) == 1:
        return plain_integer(cells[places[0]])
    return "{} {}:{}".format(*(plain_integer(cells[place]) for place in places))


def read_verse_lines(text: Text, references: Sequence[str]) -> Translation:
    """Line N holds the verse that line N of vref.txt names."""
    lines = [line.strip() for line in text.lines()]
    if len(lines) < len(references) or any(lines[len(references) :]):
        reason = (
            f"has {len(lines):,} lines where vref.txt has {len(references):,}, so its verses "
            "cannot be placed; name the matching list with --vref"
        )
        raise FileError(text.location, reason)
    verses = (parse_verse(*each) for each in zip(references, lines, strict=False))
    # "<range>" stands for a verse that is merged into the one before.
    return Translation("ebible", [verse for verse in verses if verse and verse.text != "<range>"])

"""Bibles with a verse on each line: tables, and eBible's lines beside their list of references."""

from collections.abc import Sequence
from itertools import product

from wordstab.ingest.bibles.verses import Translation, parse_verse
from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import list_columns, plain_integer, read_table

_REFERENCE = ("reference", "ref", "vref", "verse", "id")
_TEXT = ("text", "verse text", "content")
_PARTS = (("book", "book number", "book name"), ("chapter",), ("verse", "verse number"))


def read_verse_table(text: Text) -> Translation:
    """Columns verse and text, or book, chapter, verse and text. The header may be missing."""
    headers = product((*_REFERENCE, *_PARTS[2]), _TEXT)
    table = read_table(text, expected=_REFERENCE + _TEXT, together=headers, header="named")
    *places, content = range(len(table.columns))
    if table.has_header:
        content = table.require(*_TEXT)
        parts = [at for names in _PARTS if (at := table.find(*names)) is not None]
        places = parts if len(parts) == len(_PARTS) else [table.require(*_REFERENCE)]
    translation = Translation("table")
    for row in table.rows:
        reference = _reference(row.cells, places)
        verse = parse_verse(reference, row.cells[content])
        if verse is None and not (table.has_header or translation.verses):
            raise table.fault(f"has no columns 'verse' and 'text', only {list_columns(row.cells)}")
        if verse is None:
            reason = f"{reference[:40]!r} is not a reference such as 'GEN 1:1'"
            raise FileError(text.location, reason, row.line)
        translation.verses.append(verse)
    return translation


def _reference(cells: list[str], places: Sequence[int]) -> str:
    parts = [plain_integer(cells[place]) for place in places]
    return "{} {}:{}".format(*parts) if len(parts) == 3 else parts[0] if len(parts) == 1 else ""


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

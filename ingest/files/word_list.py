"""A file of words."""

from pathlib import Path

from wordstab.ingest.files.decoding import Text, open_text
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import find_column, list_columns, read_table

_HEADERS = ("word", "words")


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """A word a line, which may hold any mark, or a word a row if the file is named as a table."""
    with open_source(path) as source:
        text = open_text(source, encoding)
        if source.suffix in (".csv", ".tsv"):
            words = _column_of_words(text)
        else:
            words = [line.strip(" \t\n") for line in text.lines()]
    if not any(words):
        raise FileError(source.location, "is empty; give one word a line")
    return [word for word in words if word]


def _column_of_words(text: Text) -> list[str]:
    rows = [row.cells for row in read_table(text, expected=_HEADERS, header=False).rows]
    if rows and (column := find_column(rows[0], _HEADERS)) is not None:
        return [row[column] for row in rows[1:]]
    filled = [cells for cells in zip(*rows, strict=True) if any(cells)]
    if len(filled) > 1:
        reason = f"has the columns {list_columns(rows[0])}; keep one, or head one with 'word'"
        raise FileError(text.location, reason)
    return list(filled[0]) if filled else []

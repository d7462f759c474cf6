"""A file of words, or of ids."""

import re
from pathlib import Path

from wordstab.ingest.files.decoding import Text, open_text
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import Row, list_columns, read_table
from wordstab.ingest.files.totals import without_totals
from wordstab.showing.messages import log

_HEADERS = ("word", "words", "id", "ids", "item_id", "product_id", "query_id", "sku")
_COUNT = re.compile(r"(?i)(?:total|count)\W+(\d+)(?: \w+)?|(\d+) (?:words|ids|items)")


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """A word a line, which may hold any mark, or a word a row if the file is named as a table."""
    with open_source(path) as source:
        text = open_text(source, encoding)
        if text.source.suffix in (".csv", ".tsv"):
            words = _column_of_words(text)
        else:
            words = [line.strip(" \t\n") for line in text.lines()]
            if len(filled := list(filter(None, words))) == 1:
                words = re.split(r"\s*[,;\t]\s*", filled[0])
    if not any(words):
        raise FileError(source.location, "is empty; give one word a line")
    return _without_title_or_count(source.location, words)


def _column_of_words(text: Text) -> list[str]:
    table = read_table(text, expected=_HEADERS, header="unlikely")
    rows = list(table.rows)
    filled = [at for at in range(len(table.columns)) if any(row.cells[at] for row in rows)]
    if table.has_header and table.columns[0] == "column1":  # the numbers that R and pandas add
        filled = filled[1:]
    column = table.find(*_HEADERS)
    if column is None and len(rows) == 1 and not table.has_header:
        return rows[0].cells
    if column is None and len(filled) > 1:
        columns = list_columns(table.columns if table.has_header else rows[0].cells)
        raise FileError(
            text.location, f"has the columns {columns}; keep one, or head one with 'word'"
        )
    if column is None:
        return [row.cells[at] for row in rows for at in filled]
    # With a colon, ids that are numbers do not pass for a column that a total should sum.
    labelled = [
        Row(line, [f"{cells[column]}:", *cells[:column], *cells[column + 1 :]])
        for line, cells in rows
    ]
    return [row.cells[0][:-1] for row in without_totals(labelled, text.location)]


def _without_title_or_count(location: str, lines: list[str]) -> list[str]:
    """A title is several words that a mark or an empty line sets off from a list of single ones."""
    words = [line for line in lines if line]
    first = words[0]
    is_set_off = lines[lines.index(first) + 1 :][:2] == ["", *words[1:2]] and lines.count("") < 4
    is_marked = first.startswith("# ") or first.endswith(":")
    is_apart = is_set_off and not any(" " in word for word in words[1:-1])
    if len(words) > 2 and " " in first and (is_marked or is_apart):
        log.warning("%s: left out %r as a title.", location, words.pop(0)[:60])
    count = _COUNT.fullmatch(words[-1])
    if count and len(words) > 1 and (count[1] or count[2]) == str(len(words) - 1):
        log.warning("%s: left out %r as a total.", location, words.pop())
    return words

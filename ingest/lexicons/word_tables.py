"""Tables with a column of words: published norms, and users' own features."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from wordstab.ingest.files.guessing import MISSING, column_key, mostly
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import InputTable, Row, read_table
from wordstab.ingest.files.totals import without_totals
from wordstab.ingest.languages.tagsets import universal_tag
from wordstab.ingest.lexicons.entries import Entry, LexiconFile
from wordstab.showing.messages import log

WORD_COLUMNS = ("word", "words", "lemma", "token", "term", "spelling")
MAX_COLUMNS = 100

_BUILT_IN = {
    "conc.m": "concreteness",
    "concreteness": "concreteness",
    "senses": "senses",
    "syllables": "syllables",
}
_TAG_COLUMNS = ("pos", "upos")
_NUMBER_LIKE = re.compile(r"[-+−$€£(]?[.,]?\d[\d\s.,']*([eE][-+]?\d+)?[%)]?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FRACTION = re.compile(r"[+-]?\d*([.,])\d+")


def read_word_table(file: LexiconFile) -> Iterator[Entry]:
    names = (file.word_column,) if file.word_column else WORD_COLUMNS
    try:
        table = read_table(file.text, expected=names)
        words = table.require(*names, flag="--word-column")
    except FileError:
        # A folder of lexicons holds other files too.
        if file.text.source.named:
            raise
        return
    # The rest of Brysbaert's norms is about the raters.
    norms = table.find("Conc.M")
    columns = [n for n in range(len(table.columns)) if n != words] if norms is None else [norms]
    if not columns:
        raise file.error("has words alone; add a column of values, or give --format stopwords")
    if len(columns) > MAX_COLUMNS:
        raise file.error(f"has {len(columns):,} columns of values; keep at most {MAX_COLUMNS}")
    rows = [row for row in table.rows if row.cells[words] and row.cells != table.columns]
    rows = without_totals(rows, table.location)
    spelled = [(file.spelling(row.cells[words]), row) for row in rows]
    if repeats := len(rows) - len({word for word, _ in spelled}):
        log.info("%s: %d rows repeat a word; numbers are averaged.", table.location, repeats)
    decimal_marks = _decimal_marks(row.cells[column] for row in rows for column in columns)
    for column in columns:
        filled = [(word, row) for word, row in spelled if row.cells[column].lower() not in MISSING]
        yield from _column_entries(table, column, filled, decimal_marks)


def _column_entries(
    table: InputTable, column: int, rows: list[tuple[str, Row]], decimal_marks: set[str]
) -> Iterator[Entry]:
    """`rows` has each with its word."""
    key = column_key(table.columns[column])
    name = re.sub(r"\s+", "_", table.columns[column].lower())
    cells = [(word, row.cells[column]) for word, row in rows]
    if key in _TAG_COLUMNS:
        return (Entry(word, "tag", it.upper(), 1, universal_tag(it.upper())) for word, it in cells)
    # Most will do, so that one mistyped number is an error and turns no others into categories.
    if key in _BUILT_IN or mostly(_NUMBER_LIKE.fullmatch(cell) for _, cell in cells):
        _check_marks(table, column, [row for _, row in rows], decimal_marks)
        feature, detail = (_BUILT_IN[key], None) if key in _BUILT_IN else ("column", name)
        return (Entry(word, feature, detail, table.number(row, column)) for word, row in rows)
    return (Entry(word, "column", name, label=normalize("NFC", it.lower())) for word, it in cells)


def _decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those that stand somewhere where they cannot group thousands."""
    fractions = filter(None, map(_FRACTION.fullmatch, cells))
    return {each[1] for each in fractions if not _MAYBE_THOUSANDS.fullmatch(each[0])}


def _check_marks(table: InputTable, column: int, rows: list[Row], decimal_marks: set[str]) -> None:
    """Refuse 1.234 where fractions have the other mark, and 1,234 among whole numbers."""
    for mark in sorted({",", "."} - decimal_marks):
        marked = [row for row in rows if mark in row.cells[column]]
        may_group = marked and all(_MAYBE_THOUSANDS.fullmatch(row.cells[column]) for row in marked)
        if may_group and (decimal_marks or (mark == "," and len(marked) < len(rows))):
            reason = (
                f"{table.columns[column]} is {marked[0].cells[column]!r}, where {mark!r} may group "
                "thousands; write numbers with a decimal point and no other mark"
            )
            raise table.fault(reason, marked[0].line)

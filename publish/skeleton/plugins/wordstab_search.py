"""The SQL functions by which the site's queries find a word as a visitor typed it."""

# mypy: allow-untyped-decorators
import json
import re
import runpy
import sqlite3
import unicodedata
from importlib import import_module
from pathlib import Path

from datasette import hookimpl

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_LONGEST_MISSPELLING = 100

try:
    _SPELLING = runpy.run_path(str(Path(__file__).with_name("wordstab_spelling.py")))
except FileNotFoundError:  # only a published site has that copy
    _SPELLING = vars(import_module("wordstab.values.spelling"))
as_stored = _SPELLING["as_stored"]


def fold(word: str) -> str:
    """A word as search compares it: without case or accents. Other scripts' vowel signs stay."""
    plain = as_stored(word, "fas").casefold().replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", plain))


def backwards(word: str) -> str:
    return word[::-1]


def spellings(typed: str, language: str | None) -> str:
    return json.dumps(_SPELLING["spellings"](typed, language))


def slips(typed: str, word: str) -> int | None:
    """How many letters were added, dropped, changed or swapped; None if too many for a typo."""
    most = 1 if len(typed) < 6 else 2
    if len(typed) > _LONGEST_MISSPELLING or len(set(typed) ^ set(word)) > 2 * most:
        return None
    rows = [list(range(len(word) + 1))]
    for i, letter in enumerate(typed, 1):
        row = [i]
        for j, other in enumerate(word, 1):
            cost = min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (letter != other))
            is_swap = i > 1 and j > 1 and (letter, other) == (word[j - 2], typed[i - 2])
            row.append(min(cost, rows[-2][j - 2] + 1) if is_swap else cost)
        if min(row) > most:
            return None
        rows.append(row)
    return rows[-1][-1] if rows[-1][-1] <= most else None


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    for function in (fold, backwards, as_stored, spellings, slips):
        conn.create_function(function.__name__, -1, function, deterministic=True)

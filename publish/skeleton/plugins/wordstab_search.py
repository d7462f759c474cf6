"""The SQL functions by which the site's queries find a word as a visitor typed it."""

# mypy: allow-untyped-decorators
import re
import sqlite3
import unicodedata

from datasette import hookimpl

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_DOTLESS_I = str.maketrans(
    "I\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "\N{LATIN SMALL LETTER DOTLESS I}i"
)
_LONGEST_MISSPELLING = 100


def fold(word: str) -> str:
    """A word as search compares it: without case or accents. Other scripts' vowel signs stay."""
    plain = (
        word.casefold()
        .replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        .replace("\N{LATIN SMALL LETTER DOTLESS I}", "i")
    )
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", plain))


def backwards(word: str) -> str:
    return word[::-1]


def as_stored(typed: str) -> str:
    """The tokeniser stores one form of accents and apostrophes; a keyboard may give another."""
    return unicodedata.normalize("NFC", typed).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def lowercase(typed: str, language: str | None) -> str:
    """As a corpus in that language stores it, unless it keeps capitals."""
    word = as_stored(typed)
    return as_stored((word.translate(_DOTLESS_I) if language in ("tur", "aze") else word).lower())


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
    for function in (fold, backwards, as_stored, lowercase, slips):
        conn.create_function(function.__name__, -1, function, deterministic=True)

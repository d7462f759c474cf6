"""Users' lists of words, held against a vocabulary."""

import unicodedata
from collections.abc import Container, Iterable

Words = str | Iterable[str]


def as_stored(typed: str) -> str:
    """The tokeniser stores one form of accents and apostrophes; a keyboard may give another."""
    return unicodedata.normalize("NFC", typed).replace("’", "'")


def spellings(typed: str) -> list[str]:
    """The forms to look a word up in, in order."""
    return list(dict.fromkeys((typed, as_stored(typed), as_stored(typed).lower())))


def look_up(words: Words, vocabulary: Container[str]) -> tuple[list[str], list[str]]:
    """The distinct words as the vocabulary spells them, and those that it lacks.

    One string is a list with commas.
    """
    if isinstance(words, str):
        words = filter(None, map(str.strip, words.split(",")))
    found, missing = {}, {}
    for typed in map(str, words):
        stored = next((each for each in spellings(typed) if each in vocabulary), None)
        if stored is None:
            missing[typed] = True
        else:
            found[stored] = True
    return list(found), list(missing)

"""Users' lists of words, held against a vocabulary."""

import re
import unicodedata
from collections.abc import Container, Iterable
from typing import Annotated

# Marks on a type, for what a command takes as one argument. A word set may be a file.
WITH_COMMAS, WORD_SET = "with commas", "word set"
Words = str | Annotated[Iterable[str], WORD_SET]
PHRASE_JOINER = "_"  # between the words of a phrase that is one token


def as_stored(typed: str) -> str:
    """The tokeniser stores one form of accents and apostrophes; a keyboard may give another."""
    return unicodedata.normalize("NFC", typed).replace("’", "'")


def spellings(typed: str) -> list[str]:
    """The forms to look a word up in, in order."""
    forms = [typed, as_stored(typed), as_stored(typed).lower()]
    phrases = (PHRASE_JOINER.join(words_in(form)) for form in forms[1:])
    return list(dict.fromkeys([*forms, *phrases]))


def words_in(phrase: str) -> list[str]:
    return re.split(r"(?<=\S)[\s_-]+(?=[^\s_-])", phrase)


def as_typed(words: Words) -> list[str]:
    """One string is a list with commas."""
    if isinstance(words, str):
        return list(filter(None, map(str.strip, words.split(","))))
    return list(map(str, words))


def look_up(words: Words, vocabulary: Container[str]) -> tuple[list[str], list[str]]:
    """The distinct words as the vocabulary spells them, and those that it lacks."""
    found, missing = {}, {}
    for typed in as_typed(words):
        stored = next((each for each in spellings(typed) if each in vocabulary), None)
        if stored is None:
            missing[typed] = True
        else:
            found[stored] = True
    return list(found), list(missing)

"""Users' lists of words, held against a vocabulary."""

import csv
from collections.abc import Container, Iterable
from typing import Annotated

from wordstab.showing.messages import log
from wordstab.values.spelling import lowercase, spellings, words_in

# Marks on a type, for what a command takes as one argument. A word set may be a file.
WITH_COMMAS, WORD_SET = "with commas", "word set"
Words = str | Annotated[Iterable[str], WORD_SET]


def as_typed(words: Words) -> list[str]:
    """One string is a list with commas, in which double quotes keep an item whole."""
    if not isinstance(words, str):
        return list(map(str, words))
    is_quoted = words.count('"') > 1 and "\n" not in words
    items = next(csv.reader([words], skipinitialspace=True)) if is_quoted else words.split(",")
    return list(filter(None, map(str.strip, items)))


def look_up(
    words: Words, vocabulary: Container[str], language: str | None = None
) -> tuple[list[str], list[str]]:
    """The distinct words as the vocabulary spells them, and those that it lacks."""
    found, missing = {}, {}
    for typed in as_typed(words):
        stored = next((each for each in spellings(typed, language) if each in vocabulary), None)
        if stored is None:
            missing[typed] = True
            continue
        found[stored] = True
        if words_in(lowercase(stored, language)) != words_in(lowercase(typed, language)):
            log.info("Taking %r as %r, which is how the corpus was cut and spelt.", typed, stored)
    return list(found), list(missing)

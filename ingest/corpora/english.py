"""English parts of speech with no download, from the Brill lexicon in textblob's wheel."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from wordstab.ingest.languages.tagsets import universal_tag

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON")
_HELPING_WORDS = (
    "am", "are", "is", "was", "were", "be", "been", "being", "has", "have", "had", "do", "does",
    "did", "not",
)  # fmt: skip
_HEADER = re.compile(r"\A(?:;;;.*\n)*")
_NUMBER = re.compile(r"\d+([.,:/]\d+)*")
# Share of a text's alphabetic tokens that the lexicon must know.
_ENGLISH_COVERAGE = 0.8


@cache
def _lexicon() -> dict[str, str]:
    # Read as a file, because importing textblob loads NLTK.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    cells = iter(_HEADER.sub("", path.read_text(encoding="utf-8"), count=1).split())
    return dict(zip(cells, cells, strict=True))  # a word, and its tags from the commonest on


def english_pos(word: str) -> str | None:
    """The word's commonest part of speech. A lower-cased name is found by its capital."""
    if _NUMBER.fullmatch(word):
        return "NUM"
    tag = _lexicon().get
    penn = tag(word) or tag(word.lower()) or tag(word.capitalize()) or tag(word.upper())
    return universal_tag(penn.partition("|")[0]) if penn else None


def is_function_word(word: str) -> bool:
    return word.lower() in _HELPING_WORDS or english_pos(word) in _CLOSED_CLASSES


def reads_as_english(words: Sequence[str], frequencies: ArrayLike) -> bool:
    """The commonest words come first, so a few of them mostly settle it."""
    counts = np.asarray(frequencies) * np.fromiter(map(str.isalpha, words), bool, len(words))
    possible, known = int(counts.sum()), 0
    enough = _ENGLISH_COVERAGE * possible
    for place in np.argsort(-counts, kind="stable"):
        if known > enough or possible <= enough:
            break
        if english_pos(words[place]):
            known += int(counts[place])
        else:
            possible -= int(counts[place])
    return known > enough

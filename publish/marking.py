"""Where a corpus's tokens stand in a sentence as it was written."""

import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import accumulate, groupby

Span = tuple[int, int]


def token_spans(sentence: str, tokens: Sequence[str]) -> list[Span | None]:
    """The characters of each token, or None for one that cannot be placed.

    Tokens differ from the text in case, marks and punctuation, but have its letters in its order.
    Counting those letters finds the words of any script, with or without spaces.
    """
    letters = list(map(_letter, sentence))
    spelled = list(map(_letters, tokens))
    if "".join(spelled) != "".join(letters):
        return _lemma_spans(sentence, spelled)
    places = [place for place, letter in enumerate(letters) if letter]
    ends = accumulate(map(len, spelled))
    return [
        (places[end - len(token)], _after_marks(sentence, places[end - 1] + 1)) if token else None
        for token, end in zip(spelled, ends, strict=True)
    ]


def _lemma_spans(sentence: str, lemmas: Sequence[str]) -> list[Span | None]:
    """Lemmas that equal their words are anchors, and those between two pair off in order."""
    words, start = [], 0
    for is_word, run in groupby(sentence, lambda each: each.isalnum() or _is_mark(each)):
        end = start + len(list(run))
        if is_word:
            words.append((start, end))
        start = end
    written = [_letters(sentence[start:end]) for start, end in words]
    spans: list[Span | None] = [None] * len(lemmas)
    for _, first, last, low, high in SequenceMatcher(None, lemmas, written, False).get_opcodes():
        if last - first == high - low:
            spans[first:last] = words[low:high]
    return spans


@cache
def _letter(character: str) -> str:
    """One plain letter or digit for the character, or nothing."""
    if not character.isalnum():
        return ""
    return unicodedata.normalize("NFKD", character.casefold())[0].replace("ı", "i")


@lru_cache(maxsize=1 << 16)
def _letters(word: str) -> str:
    return "".join(map(_letter, word))


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _after_marks(sentence: str, place: int) -> int:
    while place < len(sentence) and _is_mark(sentence[place]):
        place += 1
    return place

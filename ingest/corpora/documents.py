"""A sentence as its tokens."""

from collections.abc import Sequence
from itertools import count, repeat
from operator import itemgetter
from typing import NamedTuple

from wordstab.arrays import MAX_SENTENCE_TOKENS


class Sentence(NamedTuple):
    text: str  # as written, for showing as an example
    tokens: list[str]  # never empty
    # The rest come from annotated corpora alone, with an entry for each token.
    tags: Sequence[str] | None = None  # one of UNIVERSAL_TAGS, or "" where the corpus gives none
    heads: Sequence[int] | None = None  # the head's position in `tokens`, from 1; 0 for none
    relations: Sequence[str] | None = None


def within_limit(whole: Sentence, kept: Sequence[int], forms: Sequence[str]) -> list[Sentence]:
    """The tokens at the `kept` places, as one sentence or as many as they need.

    A part of a sentence is shown by its `forms`. A word whose head is not with it has none.
    """
    _, tokens, tags, heads, relations = whole
    if len(kept) == len(tokens) <= MAX_SENTENCE_TOKENS and not heads:
        return [whole] if kept else []
    sentences = []
    for start in range(0, len(kept), MAX_SENTENCE_TOKENS):
        part = kept[start : start + MAX_SENTENCE_TOKENS]
        pick = itemgetter(*part, 0)  # with a spare place, so that it always gives a tuple
        numbers = dict(zip([place + 1 for place in part], count(1))) if heads else {}
        sentences.append(
            Sentence(
                whole.text if len(part) == len(kept) else " ".join(pick(forms)[:-1]),
                list(pick(tokens)[:-1]),
                tags and list(pick(tags)[:-1]),
                heads and list(map(numbers.get, pick(heads)[:-1], repeat(0))),
                relations and list(pick(relations)[:-1]),
            )
        )
    return sentences

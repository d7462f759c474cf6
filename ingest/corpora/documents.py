"""What every corpus reader gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wordstab.arrays import MAX_SENTENCE_TOKENS


class Sentence(NamedTuple):
    text: str  # as written, for showing as an example
    tokens: list[str]  # never empty
    # The rest come from annotated corpora alone, with an entry for each token.
    tags: Sequence[str] | None = None  # one of UNIVERSAL_TAGS, or "" where the corpus gives none
    heads: Sequence[int] | None = None  # the head's position in `tokens`, from 1; 0 for none
    relations: Sequence[str] | None = None


@dataclass(frozen=True)
class Document:
    name: str  # never an absolute path: a path within the folder or archive, a title, or an id
    sentences: Iterable[Sentence]  # may be lazy: read it before asking for the next document
    metadata: Mapping[str, str] = field(default_factory=dict)


def within_limit(whole: Sentence, kept: Sequence[int], forms: Sequence[str]) -> list[Sentence]:
    """The tokens at the `kept` places, as one sentence or as many as they need.

    A part of a sentence is shown by its `forms`. A word whose head is not with it has none.
    """
    _, tokens, tags, heads, relations = whole
    sentences = []
    for start in range(0, len(kept), MAX_SENTENCE_TOKENS):
        part = kept[start : start + MAX_SENTENCE_TOKENS]
        numbers = {place + 1: number for number, place in enumerate(part, 1)} if heads else {}
        sentences.append(
            Sentence(
                whole.text if len(part) == len(kept) else " ".join(forms[place] for place in part),
                [tokens[place] for place in part],
                tags and [tags[place] for place in part],
                heads and [numbers.get(heads[place], 0) for place in part],
                relations and [relations[place] for place in part],
            )
        )
    return sentences

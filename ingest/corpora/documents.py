"""What every corpus reader gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Sentence(NamedTuple):
    text: str  # as written, for showing as an example
    tokens: list[str]  # never empty
    # The rest come from annotated corpora alone, with an entry for each token.
    tags: list[str] | None = None  # one of UNIVERSAL_TAGS, or "" where the corpus gives none
    heads: list[int] | None = None  # the head's position in `tokens`, from 1; 0 for none
    relations: list[str] | None = None


@dataclass(frozen=True)
class Document:
    name: str  # never an absolute path: a path within the folder or archive, a title, or an id
    sentences: Iterable[Sentence]  # may be lazy: read it before asking for the next document
    metadata: Mapping[str, str] = field(default_factory=dict)

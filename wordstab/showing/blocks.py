"""What a result is described with. All text is plain, and only a format's writer marks it up."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

# With the marks that turn the direction of the text around them.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Code(str):
    """Text that is set as it stands, such as an id that GitHub would take for a mention."""


Text = str | tuple[str, ...]  # whole, or in parts of which some are `Code`


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 3  # 0 is a report's title, and 2 that of a result in it


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Items:
    texts: Sequence[Text]


@dataclass(frozen=True)
class Listing:
    """Lines to be copied, which follow a paragraph."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table. One without headings is left out."""

    caption: str
    headings: Sequence[str]
    are_numbers: Sequence[bool]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True)
class Picture:
    path: str  # from the report, in characters that no format minds
    caption: str


@dataclass(frozen=True)
class Quotation:
    before: str
    word: str
    after: str
    source: str


@dataclass(frozen=True)
class Caveats:
    sentences: Sequence[str]


@dataclass(frozen=True)
class Hint:
    """What else the command can do. Only a terminal shows it."""

    text: str


@dataclass(frozen=True)
class Next:
    """The words of a command to try next. Only a terminal shows it."""

    words: Sequence[str]


DocumentBlock = Heading | Paragraph | Items | Listing | Grid | Picture
# A string is a sentence. It has a line in a terminal, and elsewhere joins its neighbours.
Block = str | DocumentBlock | Quotation | Caveats | Hint | Next
Blocks = Iterator[Block]
# From a result's fields, and the arguments that asked for it as far as they are known.
Describe = Callable[[dict[str, Any], dict[str, Any]], Iterable[Block]]


def as_document(blocks: Iterable[Block]) -> Iterator[DocumentBlock]:
    """In the fewer kinds of block that a notebook, Markdown and LaTeX are written from."""
    for are_sentences, run in groupby(blocks, lambda block: isinstance(block, str)):
        if are_sentences:
            yield Paragraph(" ".join(map(str, run)))
            continue
        for block in run:
            match block:
                case Quotation(before, word, after, source):
                    yield Items([f"“{before}{word}{after}” ({source})"])
                case Caveats(sentences) if sentences:
                    yield Paragraph("Caveats:")
                    yield Items(sentences)
                case Grid(headings=[]):
                    pass
                case Heading() | Paragraph() | Items() | Listing() | Grid() | Picture():
                    yield block


def parts_of(text: Text) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else text


def plain(text: Text) -> str:
    return "".join(parts_of(text))


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return printable(re.sub(r"[\t-\r\x85\u2028\u2029]", " ", text))


def joined(texts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))

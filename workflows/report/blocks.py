"""What a report is made of. All text in it is plain, and only a format's writer marks it up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 0 is the title


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Items:
    texts: Sequence[str]


@dataclass(frozen=True)
class Listing:
    """Lines to be copied, which follow a paragraph."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: Sequence[str]
    are_numbers: Sequence[bool]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Picture:
    path: str  # from the report, in characters that no format minds
    caption: str


Block = Heading | Paragraph | Items | Listing | Grid | Picture


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def joined(texts: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))

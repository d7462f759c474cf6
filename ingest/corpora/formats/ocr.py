"""ALTO and PAGE, the two XML formats of OCR and of transcribed manuscripts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wordstab.ingest.corpora.formats.interface import CorpusFile, Events
from wordstab.ingest.corpora.formats.paragraphs import HYPHENS, Paragraph
from wordstab.ingest.corpora.formats.xml_parsing import Close, Open, parse_xml
from wordstab.ingest.corpora.tokenizer import FILLER
from wordstab.ingest.files.streams import FileError

MAX_PAGE_CHARACTERS = 4_000_000  # a page is held whole, to be put in reading order

_MARGINS = ("topmargin", "bottommargin")
_FURNITURE = re.compile(r"\b(header|footer|page-number|catch-word|signature-mark)\b")
_LEVELS = ("textregion", "tablecell", "textline", "word", "glyph")


def read_alto(file: CorpusFile) -> Events:
    return _blocks_as_passages(file, _alto_lines(file))


def read_page(file: CorpusFile) -> Events:
    return _blocks_as_passages(file, _page_lines(file))


def _blocks_as_passages(file: CorpusFile, lines: Iterable[str | None]) -> Events:
    """None ends a block. A word that the file marks as broken goes on, even into the next one."""
    paragraph = Paragraph(file.tokenizer)
    is_broken = False
    for line in lines:
        if line is None and not is_broken:
            yield from paragraph.end()
        elif line and (line := line.strip()):
            is_broken = line.endswith(("¬", FILLER))
            yield from paragraph.add(line[:-1].rstrip(HYPHENS) if is_broken else f"{line}\n")
    yield from paragraph.end()


def _alto_lines(file: CorpusFile) -> Iterator[str | None]:
    words: list[str] = []
    in_margin = is_whole = False  # `is_whole`: the last word came with its second half
    for event in parse_xml(file.text):
        if isinstance(event, str):
            continue
        if event.name in _MARGINS:
            in_margin = isinstance(event, Open)
        elif in_margin:
            continue
        elif isinstance(event, Close):
            if event.name == "textline":
                yield " ".join(words)
                words = []
            elif event.name == "textblock":
                yield None
        elif event.name == "string":
            part, whole = event.attributes.get("SUBS_TYPE"), event.attributes.get("SUBS_CONTENT")
            content = event.attributes.get("CONTENT", "")
            if part == "HypPart1":
                words.append(whole or content + FILLER)
            elif part != "HypPart2" or not (is_whole or whole):
                words.append(content)
            is_whole = part == "HypPart1" and bool(whole)
        elif event.name == "hyp" and words and not is_whole:
            words[-1] = words[-1].rstrip(FILLER) + FILLER


@dataclass
class _Part:
    """A region, a line or a word. Each may state its text, and so may its parts."""

    name: str
    is_furniture: bool = False
    readings: list[tuple[int, str]] = field(default_factory=list)  # the lowest index is the best
    parts: list[str] = field(default_factory=list)

    def text(self) -> str:
        own = min(self.readings, key=lambda reading: reading[0], default=(0, ""))[1].strip()
        if self.name in ("textline", "word"):
            return own or (" " if self.name == "textline" else "").join(self.parts)
        return "\n".join(filter(None, self.parts)) or own


def _page_lines(file: CorpusFile) -> Iterator[str | None]:
    regions: list[tuple[list[str], str]] = []  # the ids of each and of those around it; its text
    around: list[str] = []
    stack: list[_Part] = []
    order: dict[str, tuple[int, ...]] = {}
    groups: list[int] = []
    pieces: list[str] | None = None
    index = size = 0
    for event in parse_xml(file.text):
        if isinstance(event, str):
            if pieces is not None:
                pieces.append(event)
                if (size := size + len(event)) > MAX_PAGE_CHARACTERS:
                    reason = f"has over {MAX_PAGE_CHARACTERS:,} characters on one page; split it"
                    raise FileError(file.location, reason)
        elif isinstance(event, Open):
            get = event.attributes.get
            if event.name not in ("unicode", "plaintext"):
                index = int(typed) if re.fullmatch(r"\d{1,9}", typed := get("index", "")) else 0
            if "orderedgroup" in event.name:
                groups.append(index)
            elif event.name.startswith("regionref"):
                order.setdefault(get("regionRef", ""), (*groups, index, len(order)))
            elif event.name.endswith("region"):
                around.append(get("id", ""))
            if event.name in _LEVELS:
                kind = f"{get('type', '')} {get('custom', '')}"
                stack.append(_Part(event.name, is_furniture=bool(_FURNITURE.search(kind))))
            pieces = [] if event.name == "unicode" and stack else None
        elif pieces is not None:
            stack[-1].readings.append((index, "".join(pieces)))
            pieces = None
        else:
            if event.name in _LEVELS and not (part := stack.pop()).is_furniture:
                if stack and event.name != "textregion":
                    stack[-1].parts.append(part.text())
                else:
                    regions.append((around[::-1], part.text()))
                    for outer in stack:  # its own reading would repeat this region
                        outer.is_furniture |= not outer.parts
            if "orderedgroup" in event.name:
                groups.pop()
            elif event.name.endswith("region"):
                around.pop()

    def place(region: tuple[list[str], str]) -> tuple[int, ...]:
        return next(((0, *order[each]) for each in region[0] if each in order), (1,))

    for _, text in sorted(regions, key=place):
        yield from text.split("\n")
        yield None

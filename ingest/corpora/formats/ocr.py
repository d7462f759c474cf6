"""ALTO and PAGE, the two XML formats of OCR and of transcribed manuscripts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from operator import itemgetter

from wordstab.ingest.corpora.formats.interface import CorpusFile, Events
from wordstab.ingest.corpora.formats.paragraphs import HYPHENS, Paragraph
from wordstab.ingest.corpora.formats.xml_parsing import Close, Markup, Open, parse_xml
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


def _in_reading_order(events: Iterable[Markup]) -> Iterator[Open | Close]:
    """ALTO's elements outside the margins. What a <ReadingOrder> does not name comes last."""
    order: dict[str, float] = {}
    places = [inf]  # of the open elements, each of which inherits its parent's
    held: list[tuple[float, Open | Close]] = []
    in_margin = False
    for event in events:
        if isinstance(event, str):
            continue
        if isinstance(event, Open):
            for name in (
                event.attributes.get("REF", "").split() if event.name == "elementref" else ()
            ):
                order.setdefault(name, len(order))
            places.append(order.get(event.attributes.get("ID", ""), places[-1]))
        place = places[-1] if isinstance(event, Open) else places.pop()
        if event.name in _MARGINS:
            in_margin = isinstance(event, Open)
        elif not in_margin:
            held.append((place, event))
        if not order or event == Close("page"):
            yield from (each for _, each in sorted(held, key=itemgetter(0)))
            held = []
    yield from (each for _, each in held)


def _alto_lines(file: CorpusFile) -> Iterator[str | None]:
    words: list[str] = []
    is_whole = False  # the last word came with its second half
    for event in _in_reading_order(parse_xml(file.text)):
        if isinstance(event, Close):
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
    is_left_out: bool = False
    readings_repeat: bool = False  # the text of regions within it
    readings: list[tuple[int, str]] = field(default_factory=list)  # the lowest index is the best
    parts: list[str] = field(default_factory=list)

    def text(self) -> str:
        own = min(self.readings, key=lambda reading: reading[0], default=(0, ""))[1].strip()
        if self.name in ("textline", "word"):
            return own or (" " if self.name == "textline" else "").join(self.parts)
        return "\n".join(filter(None, self.parts)) or ("" if self.readings_repeat else own)


def _page_lines(file: CorpusFile) -> Iterator[str | None]:
    page = _Page()
    for event in parse_xml(file.text):
        if isinstance(event, Open):
            page.open(event)
        elif isinstance(event, Close):
            page.close(event.name)
        elif page.add(event) > MAX_PAGE_CHARACTERS:
            reason = f"has over {MAX_PAGE_CHARACTERS:,} characters on one page; split it"
            raise FileError(file.location, reason)
    for text in page.in_reading_order():
        yield from text.split("\n")
        yield None


class _Page:
    """Gathers the regions of a PAGE file from its elements."""

    def __init__(self) -> None:
        self._regions: list[tuple[list[str], str]] = []  # its id and those around it; its text
        self._ids: list[str] = []  # of the open regions
        self._parts: list[_Part] = []  # the open ones
        self._groups: list[int] = []  # the indexes of the open groups of the reading order
        self._places: dict[str, tuple[int, ...]] = {}  # in that order, by a region's id
        self._index = 0
        self._reading: list[str] | None = None  # inside <Unicode>
        self._size = 0

    def open(self, element: Open) -> None:
        name, get = element.name, element.attributes.get
        if name not in ("unicode", "plaintext"):  # these go by the index of their parent
            index = re.fullmatch(r"\d{1,9}", get("index", ""))
            self._index = int(index[0]) if index else 0
        if "orderedgroup" in name:
            self._groups.append(self._index)
        elif name.startswith("regionref"):
            place = (*self._groups, self._index, len(self._places))
            self._places.setdefault(get("regionRef", ""), place)
        elif name.endswith("region"):
            self._ids.append(get("id", ""))
        if name in _LEVELS:
            is_furniture = bool(_FURNITURE.search(f"{get('type', '')} {get('custom', '')}"))
            self._parts.append(_Part(name, is_left_out=is_furniture))
        self._reading = [] if name == "unicode" and self._parts else None

    def add(self, text: str) -> int:
        """Take text, and give the size of all that is held."""
        if self._reading is not None:
            self._reading.append(text)
            self._size += len(text)
        return self._size

    def close(self, name: str) -> None:
        if self._reading is not None:
            self._parts[-1].readings.append((self._index, "".join(self._reading)))
            self._reading = None
        elif name in _LEVELS:
            self._finish(self._parts.pop())
        if "orderedgroup" in name:
            self._groups.pop()
        elif name.endswith("region"):
            self._ids.pop()

    def in_reading_order(self) -> list[str]:
        """Regions that the order does not name come last."""

        def place(ids: list[str]) -> tuple[int, ...]:
            return next(((0, *self._places[each]) for each in ids if each in self._places), (1,))

        return [text for _, text in sorted(self._regions, key=lambda region: place(region[0]))]

    def _finish(self, part: _Part) -> None:
        if part.is_left_out:
            return
        if self._parts and part.name != "textregion":
            self._parts[-1].parts.append(part.text())
            return
        self._regions.append((self._ids[::-1], part.text()))
        for outer in self._parts:
            outer.readings_repeat = True

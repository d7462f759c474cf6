"""ALTO and PAGE, the two XML formats of OCR and of transcribed manuscripts."""

import re
from collections.abc import Callable, Iterable, Iterator
from math import inf
from operator import itemgetter
from xml.etree.ElementTree import Element

from wordstab.ingest.corpora.formats.interface import CorpusFile, Events
from wordstab.ingest.corpora.formats.paragraphs import HYPHENS, Paragraph
from wordstab.ingest.corpora.formats.xml_parsing import Close, Markup, Open, as_tree, parse_xml
from wordstab.ingest.corpora.tokenizer import FILLER

_MARGINS = ("topmargin", "bottommargin")
_FURNITURE = re.compile(r"\b(header|footer|page-number|catch-word|signature-mark)\b")


def read_blocks(lines_of: Callable[[CorpusFile], Iterable[str | None]], file: CorpusFile) -> Events:
    """None ends a block. A word that the file marks as broken goes on, even into the next one."""
    paragraph = Paragraph(file.tokenizer)
    is_broken = False
    for line in lines_of(file):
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


def alto_lines(file: CorpusFile) -> Iterator[str | None]:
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


def page_lines(file: CorpusFile) -> Iterator[str | None]:
    """Regions that the reading order does not name come last."""
    events = parse_xml(file.text)
    page = as_tree(next(it for it in events if isinstance(it, Open)), events, file.location)
    order = [name for group in page.iter("readingorder") for name in _ordered(group)]
    places = {name: place for place, name in reversed(list(enumerate(order)))}
    for _, text in sorted(_regions(page, places, inf), key=itemgetter(0)):
        yield from text.split("\n")
        yield None


def _ordered(group: Element) -> Iterator[str]:
    for member in sorted(group, key=_index):
        if member.tag.startswith("regionref"):
            yield member.get("regionRef", "")
        yield from _ordered(member)


def _regions(element: Element, places: dict[str, int], place: float) -> Iterator[tuple[float, str]]:
    """Each one's text, with its place or else that of the region around it."""
    if _FURNITURE.search(f"{element.get('type', '')} {element.get('custom', '')}"):
        return
    place = places.get(element.get("id", ""), place)
    inner = [region for child in element for region in _regions(child, places, place)]
    yield from inner
    if element.tag in ("textregion", "tablecell"):
        # A region may state again the text of its lines, or of the regions within it.
        lines = "\n".join(filter(None, map(_stated, element.findall("textline"))))
        yield place, lines or ("" if inner else _stated(element))


def _stated(element: Element) -> str:
    """Its best reading, which has the lowest index, or else the readings of its parts."""
    readings = sorted(element.findall("textequiv"), key=_index)
    own = readings[0].findtext("unicode", "").strip() if readings else ""
    words, letters = element.findall("word"), element.findall("glyph")
    return own or " ".join(map(_stated, words)) or "".join(map(_stated, letters))


def _index(element: Element) -> int:
    index = re.fullmatch(r"\d{1,9}", element.get("index", ""))
    return int(index[0]) if index else 0

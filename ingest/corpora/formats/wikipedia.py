"""Wikipedia: MediaWiki's XML dumps, and WikiExtractor's <doc> output."""

import html
import re
from collections.abc import Iterator
from functools import partial

from wordstab.ingest.corpora.batches import gathered
from wordstab.ingest.corpora.chunks import Chunk, TextChunk
from wordstab.ingest.corpora.formats.interface import CorpusFile, Events, Passage, Start
from wordstab.ingest.corpora.formats.paragraphs import Paragraph
from wordstab.ingest.corpora.formats.records import read_json
from wordstab.ingest.corpora.formats.wikitext import plain_text
from wordstab.ingest.corpora.formats.xml_parsing import Close, Open, as_tree, parse_xml
from wordstab.ingest.files.streams import FileError

MAX_PAGE_CHARACTERS = 16_000_000  # Wikipedia itself allows 2 MB

_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|\s*>\s*$)')
_FIELDS = ("namespace", "title", "ns", "redirect", "id", "text")
_FILE_AND_CATEGORY_KEYS = ("6", "14")


def read_dump(file: CorpusFile) -> Events:
    hidden = {"file", "image", "category"}  # links that show no words in the article
    groups = gathered(_articles(file, hidden))
    for articles in file.workers.map(partial(_as_plain_text, hidden), groups):
        for start, text in articles:
            yield start
            yield from map(Passage, text.split("\n"))


def _as_plain_text(hidden: set[str], articles: list[TextChunk]) -> list[tuple[Start, str]]:
    return [(each.start, plain_text(each.items[0].text, hidden)) for each in articles]


def _articles(file: CorpusFile, hidden: set[str]) -> Iterator[TextChunk]:
    """Each with its wikitext. The names that the dump's header gives are added to `hidden`."""
    page: dict[str, str] = {}
    events = parse_xml(file.text)
    for event in events:
        if isinstance(event, Open) and event.name in _FIELDS:
            text = as_tree(event, events, file.location, MAX_PAGE_CHARACTERS).text or ""
            if event.attributes.get("key") in _FILE_AND_CATEGORY_KEYS:
                hidden.add(text.lower())
            # The page's id precedes its revisions', and the last revision's text counts.
            elif event.name == "text" or event.name not in page:
                page[event.name] = text
        elif isinstance(event, Open) and event.name == "page":
            page = {}
        elif event == Close("page") and _is_article(page):
            title = page.get("title", "")
            start = Start(title or file.source.name, {"id": page.get("id", ""), "title": title})
            yield Chunk(file.name, start, True, [Passage(page.get("text", ""))])


def read_extracted(file: CorpusFile) -> Events:
    if file.text.sample.lstrip().startswith("{"):
        for event in read_json(file):
            if isinstance(event, Start):
                yield Start(event.metadata.get("title", event.name), event.metadata)
            else:
                yield event
        return
    paragraph = Paragraph(file.tokenizer)
    inside = False
    for piece in file.text.pieces():
        if piece.startswith("<doc "):
            attributes = _ATTRIBUTE.findall(piece[:4000])
            metadata = {key: html.unescape(value) for key, value in attributes}
            yield Start(metadata.get("title") or metadata.get("id") or file.source.name, metadata)
            inside = True
        elif piece.strip() == "</doc>":
            inside = False
        else:
            yield from paragraph.add_line(piece)
    yield from paragraph.end()
    if inside:
        raise FileError(file.source.location, "is cut short (no last </doc>); get a whole copy")


def _is_article(page: dict[str, str]) -> bool:
    redirects = "redirect" in page or page.get("text", "")[:9].upper() == "#REDIRECT"
    return page.get("ns", "0") == "0" and not redirects

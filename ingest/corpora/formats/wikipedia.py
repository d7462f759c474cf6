"""Wikipedia: MediaWiki's XML dumps, and WikiExtractor's <doc> output."""

import html
import re
from collections.abc import Iterator
from typing import Any

from wordstab.ingest.corpora.formats.interface import CorpusFile, Events, Start
from wordstab.ingest.corpora.formats.passages import Passage
from wordstab.ingest.corpora.formats.records import read_jsonl
from wordstab.ingest.corpora.formats.xml_parsing import Open, parse_xml
from wordstab.ingest.files.streams import FileError

MAX_PAGE_CHARACTERS = 16_000_000  # Wikipedia itself allows 2 MB

_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|\s*>\s*$)')
_NOT_PROSE = frozenset(
    ["ref", "references", "table", "gallery", "math", "chem", "timeline", "imagemap", "score",
     "source", "syntaxhighlight", "pre", "graph", "hiero"]
)  # fmt: skip
# Bold and italic marks are often unbalanced, which derails the parser; the rest saves it time.
_NOISE = re.compile(r"'{2,}|__[A-Z]+__|<ref\b[^<>]*(?<!/)>[^<]*</ref>")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_FILE_AND_CATEGORY_KEYS = ("6", "14")


def read_dump(file: CorpusFile) -> Events:
    hidden = {"file", "image", "category"}  # links that show no words in the article
    page: dict[str, str] = {}
    pieces: list[str] = []
    size, key = 0, None
    for event in parse_xml(file.text):
        if isinstance(event, str):
            pieces.append(event)
            size += len(event)
            if size > MAX_PAGE_CHARACTERS:
                reason = f"has a page of over {MAX_PAGE_CHARACTERS:,} characters; remove it"
                raise FileError(file.source.location, reason)
        elif isinstance(event, Open):
            pieces, size, key = [], 0, event.attributes.get("key")
            if event.name == "page":
                page = {}
        elif event.name == "namespace" and key in _FILE_AND_CATEGORY_KEYS:
            hidden.add("".join(pieces).lower())
        elif event.name in ("title", "ns", "redirect", "id"):
            page.setdefault(event.name, "".join(pieces))  # the page's id precedes its revision's
        elif event.name == "text":
            page["text"] = "".join(pieces)  # the last revision's
        elif event.name == "page" and _is_article(page):
            title = page.get("title", "")
            yield Start(title or file.source.name, {"id": page.get("id", ""), "title": title})
            yield from file.tokenizer.sentences(_plain_text(page.get("text", ""), hidden))


def read_extracted(file: CorpusFile) -> Events:
    if file.text.sample.lstrip().startswith("{"):
        for event in read_jsonl(file):
            if isinstance(event, Start):
                yield Start(event.metadata.get("title", event.name), event.metadata)
            else:
                yield event
        return
    passage = Passage(file.tokenizer)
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
            yield from passage.add(piece)
            if piece.endswith("\n"):
                yield from passage.end()
    yield from passage.end()
    if inside:
        raise FileError(file.source.location, "is cut short (no last </doc>); get a whole copy")


def _is_article(page: dict[str, str]) -> bool:
    redirects = "redirect" in page or page.get("text", "")[:9].upper() == "#REDIRECT"
    return page.get("ns", "0") == "0" and not redirects


def _plain_text(wikitext: str, hidden: set[str]) -> str:
    import mwparserfromhell

    return "".join(_visible(mwparserfromhell.parse(_NOISE.sub("", wikitext)), hidden))


def _visible(code: Any, hidden: set[str]) -> Iterator[str]:
    """Like the library's strip_code, which would keep footnotes, tables and image options."""
    for node in code.nodes if code else ():
        match type(node).__name__:
            case "Text":
                yield node.value
            case "HTMLEntity":
                yield str(node)
            case "Heading" | "ExternalLink":
                yield from _visible(node.title, hidden)
            case "Wikilink":
                prefix, colon, _ = str(node.title).strip().partition(":")
                translation = not node.text and _LANGUAGE_PREFIX.fullmatch(prefix)
                if not (colon and (prefix.lower() in hidden or translation)):
                    yield from _visible(node.text or node.title, hidden)
            case "Tag" if str(node.tag).lower() not in _NOT_PROSE:
                yield from " " if node.self_closing else _visible(node.contents, hidden)

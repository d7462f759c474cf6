"""The words that a reader of a Wikipedia article sees."""

import re
from collections.abc import Iterator
from typing import Any

_NOT_PROSE = frozenset(
    ["ref", "references", "table", "gallery", "math", "chem", "timeline", "imagemap", "score",
     "source", "syntaxhighlight", "pre", "graph", "hiero"]
)  # fmt: skip
_NOISE = re.compile(r"__[A-Z]+__|<ref\b[^<>]*(?<!/)>[^<]*</ref>")  # removed to save time
_EMPHASIS = re.compile(r"('{2,})")
_APOSTROPHE_TEMPLATES = {"'": "'", "’": "'", "`": "'", "-'": "'", "'s": "'s"}
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
# A dump lists one name for files and one for categories, though a wiki accepts several. So a
# file is known by its ending, and a category by standing alone on its line.
_MEDIA = re.compile(r"(?i)\.(jpe?g|png|gif|svg|tiff?|webp|xcf|pdf|djvu|og[agv]|webm|mp3|wav|mid)$")
_LONE_LINK = re.compile(r"^\[\[[^][|:\n]+:[^][\s][^][\n]*\]\][ \t]*$", re.MULTILINE)
_CONVERSION = re.compile(r"-\{(?:([A-Za-z;\s-]*)\|)?([^{}]*)\}-")
_VARIANT = re.compile(r"(?:^|;|=>)\s*([a-z]{2,3}(?:-[A-Za-z]+)?)\s*:([^;]*)")
_SIMPLIFIED_CHINESE = ("zh-hans", "zh-cn", "zh-sg")


def plain_text(wikitext: str, hidden: set[str]) -> str:
    """`hidden` has the prefixes of links that show no words."""
    import mwparserfromhell

    text = _CONVERSION.sub(_one_variant, _LONE_LINK.sub("", _NOISE.sub("", wikitext)))
    # Bold and italic marks are often unbalanced, which derails the parser.
    text = "\n".join(map(_without_emphasis, text.split("\n")))
    return "".join(_visible(mwparserfromhell.parse(text), hidden))


def _without_emphasis(line: str) -> str:
    """Two, three or five apostrophes are marks, and any others are text, as MediaWiki has it."""
    parts = _EMPHASIS.split(line)
    marks = {}
    for place in range(1, len(parts), 2):
        length = len(parts[place])
        marks[place] = 3 if length == 4 else min(length, 5)
        parts[place] = "'" * (length - marks[place])
    italics = sum(mark != 3 for mark in marks.values())
    bolds = sum(mark != 2 for mark in marks.values())
    triples = [place for place, mark in marks.items() if mark == 3]
    if italics % 2 and bolds % 2 and triples:
        # One triple is an apostrophe before italics: best after a word of one letter, as in l'.
        def unlikeliness(place: int) -> tuple[bool, bool]:
            before = f"  {parts[place - 1]}{parts[place]}"
            return before[-1] == " ", before[-2] != " "

        parts[min(triples, key=unlikeliness)] += "'"
    return "".join(parts)


def _one_variant(conversion: re.Match[str]) -> str:
    """From -{zh-hans:...;zh-hant:...}-, simplified Chinese or else the first."""
    flags, body = conversion[1] or "", conversion[2]
    if {"H", "T", "D", "N", "-"} & {flag.strip() for flag in flags.split(";")}:
        return ""  # a rule for the rest of the page
    variants = {code.lower(): text.strip() for code, text in _VARIANT.findall(body)}
    preferred = [variants[code] for code in _SIMPLIFIED_CHINESE if code in variants]
    return str([*preferred, *variants.values(), body][0])


def _visible(code: Any, hidden: set[str]) -> Iterator[str]:
    """Like the library's strip_code, which would keep footnotes, tables and image options."""
    for node in code.nodes if code else ():
        match type(node).__name__:
            case "Text":
                yield node.value
            case "HTMLEntity":
                yield str(node)
            case "Template":
                yield _APOSTROPHE_TEMPLATES.get(str(node.name).strip(), "")
            case "Heading" | "ExternalLink":
                yield from _visible(node.title, hidden)
            case "Wikilink":
                prefix, colon, target = str(node.title).strip().partition(":")
                translation = not node.text and _LANGUAGE_PREFIX.fullmatch(prefix)
                is_hidden = prefix.strip().lower() in hidden or (prefix and _MEDIA.search(target))
                if not (colon and (is_hidden or translation)):
                    yield from _visible(node.text or node.title, hidden)
            case "Tag" if str(node.tag).lower() not in _NOT_PROSE:
                yield from " " if node.self_closing else _visible(node.contents, hidden)

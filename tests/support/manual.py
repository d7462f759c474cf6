"""The manual's pages, and the examples in them."""

import re
from decimal import Decimal, InvalidOperation
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
# The output that these show comes from the real State of the Union addresses.
ON_SPEECHES = [DOCS / "tutorial.md", DOCS / "neighbors.md"]


def prose(page):
    """A page without its generated reference."""
    return page.read_text(encoding="utf-8").partition("\n## Reference\n")[0]


def examples(page):
    """In order, as (language, text): each shell command, and each other block."""
    for language, block in re.findall(r"(?ms)^```(sh|python|toml|text)\n(.*?)^```", prose(page)):
        if language == "sh":
            lines = block.replace("\\\n", " ").splitlines()
            yield from (("sh", line) for line in lines if line.strip())
        else:
            yield language, block


def commands(page, start=""):
    return [text for kind, text in examples(page) if kind == "sh" and text.startswith(start)]


def unprinted(shown, printed):
    """The lines of a page's output that the commands did not print.

    A page may leave out lines and columns, and another processor may change a last digit.
    """
    lines = [_words(line) for line in printed.splitlines()]
    return [line for line in shown.splitlines() if not any(_has(it, _words(line)) for it in lines)]


def _words(line):
    return re.findall(r"-?\d+(?:\.\d+)?(?:e-\d+)?|\w+", re.sub(r"(?<=\d),(?=\d)", "", line))


def _has(printed, shown):
    rest = iter(printed)
    return all(any(_is_alike(word, other) for other in rest) for word in shown)


def _is_alike(shown, printed):
    try:
        number = Decimal(shown)
        return abs(number - Decimal(printed)).scaleb(-number.as_tuple().exponent) <= 2
    except (InvalidOperation, TypeError):
        return shown == printed


def overridden(words, flags):
    """A command's words, with these flags in place of its own."""
    words = list(words)
    for flag, value in re.findall(r"(--\S+) ?([^-\s]*)", flags):
        place = words.index(flag) if flag in words else len(words)
        words[place : place + 1 + bool(value)] = filter(None, (flag, value))
    return words

"""The manual's pages, and the examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def prose(page):
    """A page without its generated reference."""
    return page.read_text(encoding="utf-8").partition("\n## Reference\n")[0]


def examples(page):
    """In order, as (language, text): each shell command, and each block of Python or TOML."""
    for language, block in re.findall(r"(?ms)^```(sh|python|toml)\n(.*?)^```", prose(page)):
        if language == "sh":
            lines = block.replace("\\\n", " ").splitlines()
            yield from (("sh", line) for line in lines if line.strip())
        else:
            yield language, block


def commands(page, start=""):
    return [text for kind, text in examples(page) if kind == "sh" and text.startswith(start)]


def overridden(words, flags):
    """A command's words, with these flags in place of its own."""
    words = list(words)
    for flag, value in re.findall(r"(--\S+) ?([^-\s]*)", flags):
        place = words.index(flag) if flag in words else len(words)
        words[place : place + 1 + bool(value)] = filter(None, (flag, value))
    return words

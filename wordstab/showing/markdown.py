"""Blocks as Markdown with pipe tables, which GitHub, Jupyter and pandoc read."""

import re
from collections import Counter
from collections.abc import Iterable

from wordstab.showing import blocks
from wordstab.showing.blocks import Block, Code, DocumentBlock, Text, one_line, parts_of, printable

# What marks up anywhere; a bare address, which would become a link; and what opens a list.
_MARKUP = re.compile(
    r"[\\`*_\[\]>|&~$#^@{}]|<(?! )|:(?=//)|(?<=www)\.|(?<=-)-|^[-+=:](?![0-9])|^[0-9]+[.)](?= |$)"
)
_FLAG = re.compile(r"(?<!\S)(--[a-z][a-z-]*)(?=[ .,]|$)")
_LONGEST_CODE = 200


def escaped(text: Text) -> str:
    if type(text) is str:
        return _words(one_line(text).strip())
    return "".join(_code(it) if isinstance(it, Code) else _words(it) for it in parts_of(text))


def _code(text: str) -> str:
    """In a code span nothing is markup, a link or a mention."""
    text = printable(text[:_LONGEST_CODE])
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 or not text else f"`{text}`"


def _words(text: str) -> str:
    """A flag is set as code, so that its hyphens become no dash."""
    parts = _FLAG.split(one_line(text))
    parts[::2] = [_MARKUP.sub(lambda it: f"{it[0][:-1]}\\{it[0][-1]}", it) for it in parts[::2]]
    parts[1::2] = [f"`{flag}`" for flag in parts[1::2]]
    return "".join(parts)


def write(described: Iterable[Block]) -> str:
    numbers: Counter[type] = Counter()
    parts = []
    for block in blocks.as_document(described):
        numbers[type(block)] += 1
        parts.append(_written(block, numbers[type(block)]))
    return "\n\n".join(parts) + "\n"


def _written(block: DocumentBlock, number: int) -> str:
    match block:
        case blocks.Heading(text, level):
            return f"{'#' * (level + 1)} {escaped(text)}"
        case blocks.Paragraph(text):
            return escaped(text)
        case blocks.Items(texts):
            return "\n".join(f"- {escaped(text)}" for text in texts)
        case blocks.Listing(lines):
            return "\n".join(f"    {one_line(line)}" for line in lines)
        case blocks.Picture(path, caption):
            return f"![Figure {number}]({path})\n\n**Figure {number}.** {escaped(caption)}"
        case blocks.Grid(caption, headings, are_numbers, rows):
            head, *body = ([_cell(cell) for cell in row] for row in (headings, *rows))
            rule = ["---:" if is_number else "---" for is_number in are_numbers]
            table = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
            return f"**Table {number}.** {escaped(caption)}\n\n{table}" if caption else table


def _cell(text: Text) -> str:
    """A bar would end the cell, even in a code span."""
    parts = [Code(it.replace("|", r"\|")) if isinstance(it, Code) else it for it in parts_of(text)]
    return escaped(tuple(parts)).strip()

"""Blocks as HTML for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from wordstab.showing import blocks
from wordstab.showing.blocks import Block, Code, DocumentBlock, Text, parts_of, plain, printable
from wordstab.showing.messages import shortened

_LONG_TEXT = 40  # characters, from which a cell may wrap
_LONGEST_CELL = 300
# Jupyter and Colab would set text between two dollar signs as mathematics.
_OPENING = '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">'


def write(described: Iterable[Block]) -> str:
    return f"{_OPENING}{''.join(map(_written, blocks.as_document(described)))}</div>"


def _escaped(text: Text) -> str:
    html = ""
    for part in parts_of(text):
        shown = escape(printable(part))
        html += f'<code style="white-space: pre">{shown}</code>' if type(part) is Code else shown
    return html


def _written(block: DocumentBlock) -> str:
    match block:
        case blocks.Heading(text):
            return f"<p><b>{_escaped(text)}</b></p>"
        case blocks.Paragraph(text) | blocks.Picture(_, text):
            return f"<p>{_escaped(text)}</p>"
        case blocks.Items(texts) | blocks.Listing(texts):
            return f"<ul>{''.join(f'<li>{_escaped(text)}</li>' for text in texts)}</ul>"
        case blocks.Grid(caption, headings, are_numbers, rows):
            head = _row("th", headings, are_numbers)
            body = "".join(_row("td", row, are_numbers) for row in rows)
            opening = f"<p>{_escaped(caption)}</p>" if caption else ""
            return f"{opening}<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def _row(tag: str, cells: Sequence[Text], are_numbers: Sequence[bool]) -> str:
    html = ""
    for cell, is_number in zip(cells, are_numbers, strict=True):
        width = "min-width: 25em" if len(plain(cell)) > _LONG_TEXT else "white-space: nowrap"
        shown = _escaped(shortened(cell, _LONGEST_CELL) if isinstance(cell, str) else cell)
        html += f'<{tag} style="text-align: {"right" if is_number else "left"}; {width}">'
        html += f"{shown}</{tag}>"
    return f"<tr>{html}</tr>"

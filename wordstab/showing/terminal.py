"""Blocks as lines for a terminal. Users' words are never read as markup or as controls."""

import shlex
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from wordstab.showing import blocks
from wordstab.showing.blocks import Block, Grid, plain, printable
from wordstab.showing.messages import shortened

_BOLD, _DIM, _UNDERLINED = "1", "2", "1;4"
_CHARACTERS_A_SIDE = 70  # of a quoted word


def lines(described: Iterable[Block], flags: Sequence[str] = ()) -> Iterator[str]:
    """With styles, which the printer strips for a file. `flags` end each suggested command."""
    previous = None
    for block in described:
        if written := _written(block, flags):
            if previous is not None and _are_apart(previous, block):
                yield ""
            yield from written
            previous = block


def _are_apart(previous: Block, block: Block) -> bool:
    if isinstance(block, blocks.Hint):
        return isinstance(previous, blocks.Quotation)
    if isinstance(previous, blocks.Heading):
        return False
    stands_alone = Grid | blocks.Heading | blocks.Paragraph | blocks.Caveats
    return isinstance(previous, Grid) or isinstance(block, stands_alone)


def _written(block: Block, flags: Sequence[str]) -> list[str]:
    match block:
        case str(text) | blocks.Paragraph(text) | blocks.Hint(text) | blocks.Picture(_, text):
            return [_wrapped(plain(text))]
        case blocks.Heading(text):
            return [_styled(text, _BOLD)]
        case blocks.Items(texts) | blocks.Caveats(texts):
            return [_wrapped(plain(text)) for text in texts]
        case blocks.Listing(listed):
            return [f"  {printable(line)}" for line in listed]
        case blocks.Quotation():
            return _quotation(block)
        case blocks.Next(words):
            return [printable(f"Next: {shlex.join(['wordstab', *words, *flags])}")]
        case Grid():
            return list(_table(block)) if block.headings else []


def _styled(text: str, style: str) -> str:
    return f"\x1b[{style}m{printable(text)}\x1b[0m"


def _wrapped(text: str) -> str:
    """A file gets each sentence on one line, so that it can be searched."""
    if not sys.stdout.isatty():
        return printable(text)
    width = shutil.get_terminal_size().columns
    return textwrap.fill(printable(text), width, break_long_words=False, break_on_hyphens=False)


def _quotation(quoted: blocks.Quotation) -> list[str]:
    # The full stop stands for the word, so that the space beside it is kept.
    before = " ".join(f"{quoted.before}.".split())[:-1]
    after = " ".join(f".{quoted.after}".split())[1:]
    before = printable(shortened(before[::-1], _CHARACTERS_A_SIDE)[::-1])
    after = printable(shortened(after, _CHARACTERS_A_SIDE))
    word = _styled(quoted.word, _UNDERLINED)
    return [f"    {before}{word}{after}", _styled(f"      ({quoted.source})", _DIM)]


def _table(grid: Grid) -> Iterator[str]:
    """Aligned columns that are never cut short, with numbers to the right."""
    from rich.cells import cell_len

    if grid.caption:
        yield _wrapped(grid.caption)
    rows = [[printable(plain(cell)) for cell in row] for row in (grid.headings, *grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for text, width, is_number in zip(row, widths, grid.are_numbers, strict=True):
            gap = " " * (width - cell_len(text))
            cells.append(gap + text if is_number else text + gap)
        line = "  ".join(cells).rstrip()
        yield _styled(line, _BOLD) if row is rows[0] else line

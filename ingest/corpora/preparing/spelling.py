"""One spelling for each word: variants replaced from a table."""

from collections.abc import Callable
from itertools import product
from pathlib import Path

from wordstab.ingest.corpora.preparing.replacing import Replacements, Tokens
from wordstab.ingest.files.tables import open_table

MAX_SPELLINGS = 1_000_000

_VARIANT_COLUMNS = ("variant", "variants", "original", "historical", "old", "from", "spelling")
_STANDARD_COLUMNS = ("standard", "modern", "normalized", "normalised", "replacement", "new", "to")


def read_spellings(path: Path, cuts: Callable[[str], list[Tokens]]) -> Replacements:
    """A variant and its standard spelling a row. `cuts` gives the ways to tokenise a cell."""
    table: dict[Tokens, Tokens] = {}
    lines: dict[Tokens, int] = {}
    headers = product(_VARIANT_COLUMNS, _STANDARD_COLUMNS)
    with open_table(path, together=headers, header="named") as file:
        variant, standard = file.find(*_VARIANT_COLUMNS), file.find(*_STANDARD_COLUMNS)
        if variant is None or standard is None:
            variant, standard = 0, 1
        for count, (line, cells) in enumerate(file.rows):
            if count >= MAX_SPELLINGS:
                raise file.fault(f"has over {MAX_SPELLINGS:,} rows; give fewer")
            if len(cells) < 2 or (not file.has_header and not count and any(cells[2:])):
                reason = "needs two columns, or a header that names 'variant' and 'standard'"
                raise file.fault(reason, line)
            olds, news = cuts(cells[variant]), cuts(cells[standard])
            if not (olds and news):
                raise file.fault("lacks a word; fill or delete the row", line)
            for old in olds:
                if table.setdefault(old, news[0]) != news[0]:
                    reason = f"respells {cells[variant]!r} unlike line {lines[old]}; keep one"
                    raise file.fault(reason, line)
                lines.setdefault(old, line)
    if not table:
        raise file.fault("is empty; give a variant and its standard spelling a row")
    return Replacements(table)

"""One spelling for each word: variants replaced from a table."""

from collections.abc import Callable
from pathlib import Path

from wordstab.ingest.corpora.preparing.replacing import Replacements, Tokens
from wordstab.ingest.files.headers import find_column
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import open_table

MAX_SPELLINGS = 1_000_000

_VARIANT_COLUMNS = ("variant", "variants", "original", "historical", "old", "from", "spelling")
_STANDARD_COLUMNS = ("standard", "modern", "normalized", "normalised", "replacement", "new", "to")


def read_spellings(path: Path, cuts: Callable[[str], list[Tokens]]) -> Replacements:
    """A variant and its standard spelling a row. `cuts` gives the ways to tokenise a cell."""
    table: dict[Tokens, Tokens] = {}
    lines: dict[Tokens, int] = {}
    with open_table(path, expected=_VARIANT_COLUMNS, header=False) as file:
        variant, standard = 0, 1
        for count, (line, cells) in enumerate(file.rows):
            named = find_column(cells, _VARIANT_COLUMNS), find_column(cells, _STANDARD_COLUMNS)
            if not count and named[0] is not None and named[1] is not None:
                variant, standard = named[0], named[1]
                continue
            if count > MAX_SPELLINGS:
                raise FileError(file.location, f"has over {MAX_SPELLINGS:,} rows; give fewer")
            if len(cells) < 2 or (not count and any(cells[2:])):
                reason = "needs two columns, or a header that names 'variant' and 'standard'"
                raise FileError(file.location, reason, line)
            olds, news = cuts(cells[variant]), cuts(cells[standard])
            if not (olds and news):
                raise FileError(file.location, "lacks a word; fill or delete the row", line)
            for old in olds:
                if table.setdefault(old, news[0]) != news[0]:
                    reason = f"respells {cells[variant]!r} unlike line {lines[old]}; keep one"
                    raise FileError(file.location, reason, line)
                lines.setdefault(old, line)
    if not table:
        raise FileError(file.location, "is empty; give a variant and its standard spelling a row")
    return Replacements(table)

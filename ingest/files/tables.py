"""A user's CSV or TSV file as rows of text, however it was saved."""

import csv
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from wordstab.errors import InputError
from wordstab.ingest.files.decoding import MAX_LINE_CHARACTERS, Text, open_text
from wordstab.ingest.files.sources import open_source
from wordstab.ingest.files.streams import FileError
from wordstab.showing.messages import quoted_few

MISSING = {"", "-", "?", "#n/a", "n/a", "na", "nan", "null"}  # in a column of values
MAX_TITLE_ROWS = 10

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\x1f"  # a separator that text does not hold
_LINES_SNIFFED = 100
_QUOTED_CELL = re.compile(r'"[^"]*(?:""[^"]*)*"')
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")


class Row(NamedTuple):
    line: int  # where it starts in the file, from 1
    cells: list[str]  # one for each column, without surrounding spaces; "" where empty


@dataclass(frozen=True)
class Table:
    location: str
    columns: list[str]  # as written, made distinct; "column1" and so on where there is no name
    rows: Iterator[Row]  # without the header and empty rows

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column."""
        return find_column(self.columns, names)

    def require(self, *names: str, flag: str | None = None) -> int:
        """As `find`, or else an error that lists the columns and names the `flag` to choose one."""
        position = self.find(*names)
        if position is None:
            remedy = f"; choose one with {flag}" if flag else ""
            reason = f"has no column {names[0]!r}, only {list_columns(self.columns)}{remedy}"
            raise FileError(self.location, reason)
        return position

    def number(self, row: Row, column: int) -> float:
        """A cell as a number, or else an error that names its place."""
        value = parse_number(row.cells[column])
        if value is None:
            reason = f"{self.columns[column]} is {row.cells[column][:40]!r}, not a number; mend it"
            raise FileError(self.location, reason, row.line)
        return value


@contextmanager
def open_table(
    path: Path, *, expected: Collection[str] = (), header: bool = True, encoding: str | None = None
) -> Iterator[Table]:
    """`read_table` for a file on disk, which may be compressed."""
    with open_source(path) as source:
        yield read_table(open_text(source, encoding), expected=expected, header=header)


def read_table(text: Text, *, expected: Collection[str] = (), header: bool = True) -> Table:
    """`expected` names likely columns, which tells the header from a title above it.

    With `header=False`, the header, if there is one, is the first of the rows.
    """
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    sample = [f"{line}\n" for line in text.sample_lines()]
    names = {column_key(name) for name in expected}
    separator = _separator(sample, names)
    quoted = _is_quoted(sample, separator)
    title_rows, width = _shape(_try_parse(sample, separator, quoted)[0], names)
    rows = islice(_parse(text.lines(), separator, quoted, text.location), title_rows, None)
    titles = [""] * width
    if header:
        first = next(rows, None)
        if first is None:
            raise FileError(text.location, "is empty")
        titles = first.cells
    return Table(text.location, distinct_names(titles), _fitted(rows, len(titles), text.location))


def parse_number(cell: str) -> float | None:
    """A finite number with a decimal point or comma, or None. No mark groups thousands."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.replace(",", "."))
    return value if math.isfinite(value) else None


def plain_integer(cell: str) -> str:
    """pandas writes 1 as 1.0. Any other cell stays as it is."""
    number = parse_number(cell)
    return str(int(number)) if number is not None and number.is_integer() else cell


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What two spellings of one column share: "Word 1" is "word_1"."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def find_column(columns: Sequence[str], names: Iterable[str]) -> int | None:
    keys = [column_key(column) for column in columns]
    for name in names:
        if name in columns:
            return columns.index(name)
        if column_key(name) in keys:
            return keys.index(column_key(name))
    return None


def list_columns(columns: Sequence[str]) -> str:
    return quoted_few(columns, 30)


def _separator(sample: list[str], names: set[str]) -> str:
    """A header with an expected name settles it, as does a tab in every line. Else CleverCSV."""
    lines = [line for line in sample if not line.isspace()][:_LINES_SNIFFED]
    top = lines[: MAX_TITLE_ROWS + 1]
    heading = [
        separator
        for separator in _SEPARATORS
        if any(separator in line and _has_name(line.split(separator), names) for line in top)
    ]
    if len(heading) == 1:
        return heading[0]
    if not heading and any(_has_name([line], names) for line in top[:2]):
        return _ONE_COLUMN
    if all("\t" in line for line in lines[len(lines) > 1 :]) and lines:
        return "\t"

    from clevercsv import Detector

    text = "".join(lines).replace("\0", "")  # reading the rows will report it
    dialect = Detector().detect(text, delimiters=heading or list(_SEPARATORS))
    return dialect.delimiter if dialect and dialect.delimiter else _ONE_COLUMN


def _has_name(cells: list[str], names: set[str]) -> bool:
    return any(column_key(cell.strip().strip('"')) in names for cell in cells)


def _is_quoted(sample: list[str], separator: str) -> bool:
    """Quotes in TSV are text, unless its writer is seen to have added them.

    Sniffers take a TSV with a quoted sentence for a quoted table, and so lose rows.
    """
    if separator not in ("\t", _ONE_COLUMN):
        return True
    rows, valid = _try_parse(sample, separator, quoted=True)
    if separator == _ONE_COLUMN or not valid:
        return valid
    quoted_header = any(re.match(r'"[^"\t]+"\t"[^"\t]+"', line) for line in sample[:5])
    spans_lines = _ragged(rows) < _ragged(_try_parse(sample, separator, quoted=False)[0])
    return quoted_header or spans_lines or _quotes_commas(sample)


def _shape(rows: list[list[str]], names: set[str]) -> tuple[int, int]:
    """How many rows of title there are, and how many columns."""
    if not rows:
        return 0, 0
    widths = Counter(map(_filled_width, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    wide = [i for i, row in enumerate(rows[: MAX_TITLE_ROWS + 1]) if _filled_width(row) >= usual]
    start = ([i for i in wide if _has_name(rows[i], names)] or wide or [0])[0]
    return start, max(len(rows[start]), usual)


def _quotes_commas(sample: list[str]) -> bool:
    """Excel quotes each cell of a TSV file that holds a comma or a quote."""
    cells = [cell for line in sample[:500] for cell in line.rstrip("\n").split("\t")]
    marked = [cell for cell in cells if "," in cell or '"' in cell]
    return any("," in cell for cell in marked) and all(map(_QUOTED_CELL.fullmatch, marked))


def _try_parse(sample: list[str], separator: str, quoted: bool) -> tuple[list[list[str]], bool]:
    rows: list[list[str]] = []
    lines = iter([*sample, "\n"])
    try:
        for row in islice(_parse(lines, separator, quoted, ""), 500):
            rows.append(row.cells)
    except InputError:
        return rows, next(lines, None) is None  # the sample may end inside a quoted cell
    return rows, True


def _parse(lines: Iterable[str], separator: str, quoted: bool, location: str) -> Iterator[Row]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if not quoted:
                cells = [_unquote(cell) if '""' in cell else cell for cell in cells]
            is_excel_hint = line == 1 and re.fullmatch("sep=.?", "".join(cells))
            if any(cells) and not is_excel_hint:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        reason = 'has a quote that does not close its cell; write a quote inside a cell as ""'
        raise FileError(location, reason, line) from error


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell


def _is_half_quoted(cell: str) -> bool:
    return cell.count('"') % 2 == 1 and '"' in (cell[0], cell[-1])


def _filled_width(cells: list[str]) -> int:
    return max(position for position, cell in enumerate(cells, 1) if cell)


def _ragged(rows: list[list[str]]) -> int:
    return len(rows) - max(Counter(map(len, rows)).values(), default=0)


def distinct_names(titles: list[str]) -> list[str]:
    columns: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        name = title or f"column{position}"
        while name.casefold() in columns:
            name = f"{name}_{position}"
        columns[name.casefold()] = name
    return list(columns.values())


def _fitted(rows: Iterable[Row], width: int, location: str) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif any(row.cells[width:]):
            reason = (
                f"has {len(row.cells)} cells where the table has {width} columns; "
                "put quotes around a cell that holds the separator"
            )
            raise FileError(location, reason, row.line)
        elif len(row.cells) < width and any(map(_is_half_quoted, row.cells)):
            reason = "has a quoted cell that spans lines; save the table as CSV"
            raise FileError(location, reason, row.line)
        else:
            yield Row(row.line, (row.cells + [""] * width)[:width])

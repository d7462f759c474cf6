"""Tables in text, as pandas, R and spreadsheets write them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from operator import itemgetter

from wordstab.ingest.files.decoding import open_text
from wordstab.ingest.files.guessing import MISSING, is_header, mostly
from wordstab.ingest.files.streams import FileError, Source
from wordstab.ingest.files.tables import Row, read_table
from wordstab.ingest.vectors.columns import Kind, labels_of, vector_columns
from wordstab.ingest.vectors.formats.cells import (
    NotANumberError,
    add_listed,
    is_listed,
    parse_numbers,
)
from wordstab.ingest.vectors.formats.files import first_lines
from wordstab.ingest.vectors.formats.text import count_numbers
from wordstab.ingest.vectors.misreading import starts_with_coordinate
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import (
    NUMBER,
    VALUES_A_BATCH,
    WHOLE_NUMBER,
    Matrix,
    Rows,
    check_size,
)
from wordstab.showing.messages import log

_SAMPLE_ROWS = 50
_LISTED_A_BATCH = 512
_ARRAY_CELL = re.compile(r'[,;\t]"(array\(|tensor\()?\[\s*[-\d]')
_CELL = re.compile(r'"[^"]*"|\S+')


def is_table(lines: Sequence[str]) -> bool:
    """Whether a file's first lines are more than a word and its numbers with spaces between."""
    if _is_separated(lines):
        return True
    body = lines[len(lines) // 2 :]
    if len(lines) < 2 or not (usual := count_numbers(body[-1].encode())):
        return False
    rows = [[cell.strip('"') for cell in _CELL.findall(line)] for line in (lines[0], *body)]
    if "\t" in body[-1] and not count_numbers(lines[0].encode()):
        return True  # a title or a header
    # A word may hold spaces, so only what stands above the numbers counts.
    return len(rows[0]) >= usual and is_header([row[-usual:] for row in rows], (), usually=False)


def read(source: Source, options: VectorOptions) -> Rows:
    location, text = source.location, open_text(source, options.encoding)
    lines = first_lines(text.source, text.encoding)
    is_spaced = bool(lines and "\t" not in lines[-1] and count_numbers(lines[-1].encode()))
    table = read_table(text, header="unlikely", is_spaced=is_spaced and not _is_separated(lines))
    names, sample = table.columns, list(islice(table.rows, _SAMPLE_ROWS))
    if not sample:
        raise FileError(location, "holds no vectors")
    if sample[0].line > 1 + table.has_header + text.sample.startswith("sep="):
        log.info("%s: its rows start on line %d.", location, sample[0].line)
    if table.has_header and names[0] == "column1":  # which numbers or names the rows
        names[0] = ""
    kinds = kinds_of(names, sample)
    vectors = vector_columns(location, kinds, options)
    check_size(location, 1, len(vectors))
    place_of = {name: place for place, name in enumerate(names)}
    pick = itemgetter(*(place_of[name] for name in vectors))
    others: dict[str, list[str]] = {name: [] for name in place_of.keys() - vectors}
    matrix, rows = Matrix(location), chain(sample, table.rows)
    size = VALUES_A_BATCH // len(vectors) if len(vectors) > 1 else _LISTED_A_BATCH
    while batch := list(islice(rows, size)):
        for name, cells in others.items():
            cells += [row.cells[place_of[name]] for row in batch]
        if len(vectors) == 1:
            add_listed(matrix, [pick(row.cells) for row in batch])
            continue
        try:
            values = parse_numbers(list(chain.from_iterable(pick(row.cells) for row in batch)))
        except NotANumberError as error:
            row, column = divmod(error.place, len(vectors))
            reason = f"has {error.cell[:40]!r} in the column {vectors[column]!r}; give a number"
            raise FileError(location, reason, batch[row].line) from error
        matrix.add(values.reshape(len(batch), -1))
    labels = labels_of(location, kinds, lambda name: as_column(others[name]), options, vectors)
    return Rows(labels, matrix.whole())


def kinds_of(names: Sequence[str], sample: Sequence[Row]) -> dict[str, Kind]:
    columns = zip(*(row.cells for row in sample), strict=True)
    kinds = {name: _kind(cells) for name, cells in zip(names, columns, strict=True)}
    if names[0] == "column1" and kinds["column1"] in ("integer", "float"):
        is_coordinate = starts_with_coordinate([row.cells for row in sample])
        kinds["column1"] = "float" if is_coordinate else "integer"
    return kinds


def as_column(cells: Sequence[str]) -> list[str | None]:
    """Text, so that 007 stays 007. pandas writes 7 as 7.0 in a column with a gap."""
    are_whole = all(re.fullmatch(r"(\d+\.0)?", cell) for cell in cells)
    return [(cell.removesuffix(".0") if are_whole else cell) or None for cell in cells]


def _kind(cells: Iterable[str]) -> Kind:
    """By most of its cells, so that one bad number is reported and does not cost a dimension."""
    kinds = Counter(_kind_of_cell(cell) for cell in cells if cell.casefold() not in MISSING)
    if not kinds:
        return "other"
    if kinds["text"] >= kinds.total() / 2:
        return "text"
    return "list" if kinds["list"] else "float" if kinds["float"] else "integer"


def _kind_of_cell(cell: str) -> Kind:
    if NUMBER.fullmatch(cell.replace("\N{MINUS SIGN}", "-")):
        return "integer" if WHOLE_NUMBER.fullmatch(cell) else "float"
    return "list" if is_listed(cell) else "text"


def _is_separated(lines: Sequence[str]) -> bool:
    body = lines[len(lines) // 2 :]
    has_arrays = any(map(_ARRAY_CELL.search, lines[:3]))  # which NumPy prints over several lines
    return has_arrays or mostly(map(_has_separators, body))


def _has_separators(line: str) -> bool:
    """Whether commas, semicolons or tabs set off more numbers than spaces alone do."""
    spaced = count_numbers(line.encode())
    commas_separate = not spaced or re.search(r"\d\.\d|\d, ", line)
    separators = "\t;|" + ("," if commas_separate else "")
    if not (first := re.search(f"[{separators}]", line)):
        return False
    cells = re.split(rf'[\s"\[\](){{}}{separators}]+', line[first.end() :])
    return sum(bool(NUMBER.fullmatch(cell)) for cell in cells) > spaced

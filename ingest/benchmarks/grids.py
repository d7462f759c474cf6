"""A table that may lack a header, and finding the columns of rated pairs in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wordstab.ingest.files.decoding import Text
from wordstab.ingest.files.headers import is_header
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.files.tables import Row, Table, list_columns, parse_number, read_table
from wordstab.ingest.files.totals import without_totals

MAX_ROWS = 2_000_000

_SIDES = [
    *((f"{stem}{a}", f"{stem}{b}") for a, b in ("12", "ab")
      for stem in ("word", "sentence", "phrase", "text", "act")),
    ("#1 String", "#2 String"), ("phrase", "paraphrase"), ("source", "target"),
]  # fmt: skip
_SCORES = ("score", "rating", "similarity", "relatedness_score", "relatedness", "SimLex999", "sim")
_ROWS_SAMPLED = 1000


@dataclass(frozen=True)
class Columns:
    """The user's choice, by name. Without a header, the names are column1, column2 and so on."""

    texts: Sequence[str] = ()
    score: str | None = None
    label: str | None = None


@dataclass(frozen=True)
class Grid:
    table: Table
    rows: list[Row]

    def with_header(self) -> "Grid":
        """The first row as the names of the columns."""
        if len(self.rows) < 2:
            raise FileError(self.table.location, "has no rows below its header")
        titles = zip(self.rows[0].cells, self.table.columns, strict=True)
        names = [title or unnamed for title, unnamed in titles]
        return Grid(replace(self.table, columns=names), self.rows[1:])

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows[:_ROWS_SAMPLED] if row.cells[column]]

    def numeric_columns(self) -> list[int]:
        """Those that are mostly numbers, so that a stray cell is reported as such."""
        return [
            column
            for column in range(len(self.table.columns))
            if _mostly(parse_number(cell) is not None for cell in self.cells(column))
        ]

    def text_columns(self) -> list[int]:
        numeric = self.numeric_columns()
        return [c for c in range(len(self.table.columns)) if c not in numeric and self.cells(c)]

    def text(self, row: Row, column: int) -> str:
        if not row.cells[column]:
            reason = f"{self.table.columns[column]} is empty; fill it or delete the row"
            raise FileError(self.table.location, reason, row.line)
        return row.cells[column]

    def named_sides(self) -> tuple[int, int] | None:
        for names in _SIDES:
            first, second = map(self.table.find, names)
            if first is not None and second is not None:
                return first, second
        return None

    def sides(self, chosen: Columns) -> tuple[int, int]:
        """The columns of a pair's two texts."""
        named = [self.table.require(name, flag="--text-column") for name in chosen.texts]
        found = named or self.named_sides() or self.text_columns()
        if len(found) != 2:
            reason = (
                f"has {len(found)} of the 2 columns of text that a pair needs"
                if len(found) < 2
                else f"has {len(found)} columns of text"
            )
            raise FileError(self.table.location, f"{reason}; give --text-column twice")
        return found[0], found[1]

    def score(self, chosen: Columns, sides: tuple[int, int]) -> int | None:
        """The column of ratings, or None if there are no numbers."""
        if chosen.score:
            return self.table.require(chosen.score, flag="--rating-column")
        if (named := self.table.find(*_SCORES)) is not None:
            return named
        numeric = [column for column in self.numeric_columns() if column not in sides]
        if len(numeric) > 1:
            names = list_columns([self.table.columns[column] for column in numeric])
            reason = f"has numbers in {names}; choose the ratings with --rating-column"
            raise FileError(self.table.location, reason)
        return numeric[0] if numeric else None


def read_grid(text: Text) -> Grid:
    """Every row, the header included."""
    table = read_table(text, header=False)
    rows = []
    for row in table.rows:
        rows.append(row)
        if len(rows) > MAX_ROWS:
            raise FileError(text.location, f"has over {MAX_ROWS:,} rows; give a part of it")
    if not rows:
        raise FileError(text.location, "is empty")
    return Grid(table, without_totals(rows, text.location))


def tab_rows(text: Text, fields: int) -> Iterator[Row]:
    """For published formats whose quotes are literal, and whose rows may have further fields."""
    for number, line in enumerate(text.lines(), 1):
        cells = [cell.strip() for cell in line.split("\t")]
        if not any(cells):
            continue
        if len(cells) < fields:
            reason = f"has {len(cells)} tab-separated fields where its format has {fields}"
            raise FileError(text.location, f"{reason}; mend or delete the line", number)
        yield Row(number, cells)


def pair_grid(grid: Grid) -> Grid:
    """A table of pairs has a header if that names the sides, or has names above numbers."""
    rows = [row.cells for row in grid.rows[:_ROWS_SAMPLED]]
    has_sides = bool(Grid(grid.table, grid.rows * 2).with_header().named_sides())
    return grid.with_header() if has_sides or is_header(rows, (), usually=False) else grid


def _mostly(facts: Iterable[bool]) -> bool:
    listed = list(facts)
    return 2 * sum(listed) > len(listed)

"""The rows of totals that people put at the foot of a table."""

import re
from collections.abc import Sequence
from math import isclose
from statistics import fmean, median, stdev

from wordstab.ingest.files.tables import Row, parse_number
from wordstab.showing.messages import log

_LABEL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|insgesamt|итого|合计|合計"
    r"|mean|average|avg|mittelwert|moyenne|median|count|n|sd|std)\b",
    re.IGNORECASE,
)
_MAX_TOTALS = 5
_ROWS_FOR_A_BARE_SUM = 5  # with fewer, a row may be the sum of the others by chance


def without_totals(rows: list[Row], location: str) -> list[Row]:
    """The label "total" is a word too, so a row goes only if its numbers sum up those above it."""
    labelled = 0
    while labelled < min(_MAX_TOTALS, len(rows) - 2) and _label_column(rows[~labelled]) is not None:
        labelled += 1
    for end in range(len(rows) - labelled, len(rows)) if labelled else [len(rows) - 1]:
        if end >= 2 and all(_sums_up(row, rows[:end]) for row in rows[end:]):
            shown = " ".join(filter(None, rows[end].cells))[:60]
            log.warning("%s, line %d: left out %r as a total.", location, rows[end].line, shown)
            return rows[:end]
    return rows


def _label_column(row: Row) -> int | None:
    return next((column for column, cell in enumerate(row.cells) if _LABEL.match(cell)), None)


def _sums_up(row: Row, above: Sequence[Row]) -> bool:
    numeric = [c for c, cell in enumerate(above[-1].cells) if parse_number(cell) is not None]
    return bool(numeric) and all(_is_summary(row, column, above) for column in numeric)


def _is_summary(row: Row, column: int, above: Sequence[Row]) -> bool:
    cell, label = row.cells[column], _label_column(row)
    if (value := parse_number(cell)) is None:
        return label is not None and not cell
    numbers = [n for each in above if (n := parse_number(each.cells[column])) is not None]
    rounding = 0.51 * 10 ** -len(re.split(r"[.,]", f"{cell}.")[1])
    is_sum = isclose(value, sum(numbers), abs_tol=rounding)
    is_far = value > 2 * max(map(abs, numbers))
    if label is None or len(numbers) < 2:
        return is_sum and is_far and len(numbers) >= _ROWS_FOR_A_BARE_SUM
    others = fmean(numbers), median(numbers), stdev(numbers), len(numbers)
    # The word "mean" may well have a middling rating, so the row of a mean must stand out.
    in_other_case = row.cells[label].islower() != above[-1].cells[label].islower()
    stands_out = in_other_case or not all(row.cells) or rounding < 0.01
    is_other = stands_out and any(isclose(value, each, abs_tol=rounding) for each in others)
    return is_sum or is_far or is_other

"""The rows of totals that people put at the foot of a table."""

import logging
import re
from collections.abc import Sequence
from math import isclose
from statistics import fmean, median, stdev

from wordstab.ingest.files.tables import Row, parse_number

_LABEL = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|suma|somme|gesamt|insgesamt|итого|合计|合計"
    r"|mean|average|avg|mittelwert|moyenne|median|count|n|sd|std)\b",
    re.IGNORECASE,
)
_MAX_TOTALS = 5
_ROWS_FOR_A_BARE_SUM = 5  # with fewer, a row may be the sum of the others by chance

log = logging.getLogger(__name__)


def without_totals(rows: list[Row], location: str) -> list[Row]:
    """ "total" is a word too, so a row goes only if its numbers sum up those above it."""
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
    label = _label_column(row)
    is_labelled = label is not None
    # The word "mean" may well have a middling rating, so the label of a mean must stand out.
    stands_out = label is not None and (
        row.cells[label].islower() != above[-1].cells[label].islower() or not all(row.cells)
    )
    verdicts = []
    for column, cell in enumerate(row.cells):
        if parse_number(above[-1].cells[column]) is None:
            continue
        if (value := parse_number(cell)) is None:
            verdicts.append(is_labelled and not cell)
            continue
        numbers = [n for each in above if (n := parse_number(each.cells[column])) is not None]
        rounding = 0.51 * 10 ** -len(re.split(r"[.,]", f"{cell}.")[1])
        is_sum = isclose(value, sum(numbers), abs_tol=rounding)
        is_far = value > 2 * max(map(abs, numbers))
        if is_labelled and len(numbers) > 1:
            others = fmean(numbers), median(numbers), stdev(numbers), len(numbers)
            is_other = any(isclose(value, each, abs_tol=rounding) for each in others)
            verdicts.append(is_sum or is_far or (is_other and (stands_out or rounding < 0.01)))
        else:
            verdicts.append(is_sum and is_far and len(numbers) >= _ROWS_FOR_A_BARE_SUM)
    return bool(verdicts) and all(verdicts)

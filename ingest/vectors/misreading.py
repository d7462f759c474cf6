"""Signs that what came out of a reader is not what the file meant, whatever its format."""

import logging
import re
from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import NUMBER, WHOLE_NUMBER
from wordstab.messages import quoted_few

log = logging.getLogger(__name__)

_SAMPLE = 1000
_FEWEST_ROWS = 8  # in fewer, any of these signs may be chance
_SUMMARY = re.compile(r"(?i)\W*((grand )?totals?|sums?|all|mean|average|avg)\W*")
_MAX_TOTALS = 2  # a sum and a mean
_WORD_SIGNS = {
    r'".*"|b\'.*\'': "are in quotes; if those are no part of them, save the file without",
    r".*\S[\s,;|][-+]?\d*\.\d+(e[-+]?\d+)?": (
        "end in a decimal number, which may be a coordinate; check the separators, or give --format"
    ),
}


def closing_totals(words: Sequence[str], vectors: Vectors) -> NDArray[np.bool_]:
    """Which rows are a spreadsheet's sum or mean of the rows above them."""
    found = np.zeros(len(words), np.bool_)
    for count in range(min(_MAX_TOTALS, len(words) - 2), 0, -1):
        are_named = all(map(_SUMMARY.fullmatch, words[-count:]))
        # Under any other label, as in another language, only a plain sum is sure enough.
        if not are_named and (count > 1 or len(words) < _FEWEST_ROWS):
            continue
        sums = vectors[:-count].sum(axis=0, dtype=np.float64)
        summaries = [sums, sums / (len(words) - count)] if are_named else [sums]
        tolerance = 0.05 if are_named else 0.001
        if all(
            any(np.linalg.norm(row - each) < tolerance * np.linalg.norm(each) for each in summaries)
            for row in vectors[-count:]
        ):
            found[-count:] = True
            break
    return found


def warn_of_misreading(
    location: str, words: Sequence[str], vectors: Vectors, options: VectorOptions
) -> None:
    step = max(len(words) // _SAMPLE, 1)
    sample, values = words[::step], vectors[::step]

    def warn(sign: str) -> None:
        log.warning("%s: most words, such as %s, %s.", location, quoted_few(sample, 3), sign)

    if is_mostly_fractions(sample):
        warn(f"are decimal numbers; if they are coordinates, give words with {options.flag('ids')}")
    for pattern, sign in _WORD_SIGNS.items():
        if sum(bool(re.fullmatch(pattern, word)) for word in sample) > len(sample) / 2:
            warn(sign)
    is_whole = (values == np.rint(values)).all(axis=0)
    if len(sample) >= _FEWEST_ROWS and is_whole.mean() <= 0.5:
        for place in (0, -1):
            if is_whole[place] and len(np.unique(values[:, place])) > 2:
                log.warning(
                    "%s: the %s dimension holds whole numbers alone, such as %d, unlike the "
                    "others; if they are counts or row numbers, remove them.",
                    *(location, "last" if place else "first", values[0, place]),
                )


def is_mostly_fractions(cells: Sequence[str]) -> bool:
    fractions = (NUMBER.fullmatch(cell) and not WHOLE_NUMBER.fullmatch(cell) for cell in cells)
    return sum(map(bool, fractions)) > len(cells) / 2


def are_row_numbers(words: Sequence[str]) -> bool:
    if len(words) < 2 or words[0] not in ("0", "1"):
        return False
    return all(word == str(row) for row, word in enumerate(words, int(words[0])))


def starts_with_coordinate(rows: Sequence[Sequence[str]]) -> bool:
    """Whether these rows' first cells are numbers of the same kind as the cells after them."""
    firsts = [row[0] for row in rows]
    others = [cell for row in rows for cell in row[1:20] if NUMBER.fullmatch(cell)]
    if not others or not all(map(NUMBER.fullmatch, firsts)):
        return False
    first, other = (
        np.array([float(c.replace(",", ".")) for c in each]) for each in (firsts, others)
    )
    firsts = list(compress(firsts, np.isfinite(first)))  # nan and inf are words too
    if not firsts:
        return False
    if all(map(WHOLE_NUMBER.fullmatch, firsts)):
        are_alike = all(map(WHOLE_NUMBER.fullmatch, others)) or not first.any()
        return are_alike and bool(first.min() < 0 or len(set(firsts)) < len(firsts))
    # Codes such as 250.01 are far larger than the coordinates beside them.
    return not np.abs(first).min() > 10 * np.abs(other).max()

"""Signs that what came out of a reader is not what the file meant, whatever its format."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.ingest.files.guessing import mostly
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.rows import NUMBER, WHOLE_NUMBER
from wordstab.showing.messages import log, quoted_few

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


def are_no_vectors(words: Sequence[str], vectors: Vectors) -> NDArray[np.bool_]:
    """Which rows are a heading that numbers the columns, or a closing sum or mean."""
    found = np.zeros(len(words), np.bool_)
    counting = np.arange(vectors.shape[1]) + (vectors[0, 0] == 1)
    has_fractions = (vectors[1:_SAMPLE] % 1 != 0).sum() > vectors[1:_SAMPLE].size / 2
    found[0] = vectors.shape[1] > 2 and has_fractions and (vectors[0] == counting).all()
    for count in range(min(_MAX_TOTALS, len(words) - 2), 0, -1):
        are_named = all(map(_SUMMARY.fullmatch, words[-count:]))
        # Under any other label, as in another language, only a plain sum is sure enough.
        if not are_named and (count > 1 or len(words) < _FEWEST_ROWS):
            continue
        body = vectors[int(found[0]) : -count]
        sums = body.sum(axis=0, dtype=np.float64)
        summaries, tolerance = [sums], 0.001
        if are_named:  # a spreadsheet's sum of a whole column takes in pandas' headings too
            summaries, tolerance = [sums, sums + np.arange(len(sums)), sums / len(body)], 0.05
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

    if mostly(NUMBER.fullmatch(word) and not WHOLE_NUMBER.fullmatch(word) for word in sample):
        warn(f"are decimal numbers; if they are coordinates, give words with {options.flag('ids')}")
    for pattern, sign in _WORD_SIGNS.items():
        if mostly(re.fullmatch(pattern, word) for word in sample):
            warn(sign)
    if re.fullmatch(r"(Grand )?(Total|TOTAL)s?:?", words[-1]):
        log.warning(
            "%s: the last row, %r, was kept as a word; remove it if it is none.",
            location,
            words[-1],
        )
    is_whole = (values == np.rint(values)).all(axis=0)
    if len(sample) >= _FEWEST_ROWS and is_whole.mean() <= 0.5:
        for place in (0, -1):
            if is_whole[place] and len(np.unique(values[:, place])) > 2:
                log.warning(
                    "%s: the %s dimension holds whole numbers alone, such as %d, unlike the "
                    "others; if they are counts or row numbers, remove them.",
                    *(location, "last" if place else "first", values[0, place]),
                )


def are_row_numbers(words: Sequence[str]) -> bool:
    if len(words) < 2 or words[0] not in ("0", "1"):
        return False
    return all(word == str(row) for row, word in enumerate(words, int(words[0])))


def starts_with_coordinate(rows: Sequence[Sequence[str]]) -> bool:
    """Whether these rows' first cells are numbers of the same kind as the cells after them."""
    firsts = [row[0] for row in rows if _is_finite(row[0])]  # nan and inf are words too
    others = [cell for row in rows for cell in row[1:20] if _is_finite(cell)]
    if not others or len(firsts) <= 0.8 * len(rows):
        return False
    first, other = (
        np.array([float(c.replace(",", ".")) for c in each]) for each in (firsts, others)
    )
    if all(map(WHOLE_NUMBER.fullmatch, firsts)):
        are_alike = all(map(WHOLE_NUMBER.fullmatch, others)) or not first.any()
        return are_alike and bool(first.min() < 0 or len(set(firsts)) < len(firsts))
    # Codes such as 250.01 are far larger than the coordinates beside them.
    return not np.abs(first).min() > 10 * np.abs(other).max()


def _is_finite(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) and not cell[-1].isalpha()

"""The rules that hold for vectors from any source."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Space, Vectors
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.misreading import are_no_vectors, warn_of_misreading
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.packing import unpack
from wordstab.ingest.vectors.rows import Labels, as_float32, batches, check_size
from wordstab.showing.messages import counted_few, log

MAX_CLASHING_SHARE = 0.2
_FEW_CLASHES = 2


@dataclass(frozen=True)
class UserSpace(Space):
    """A user's vectors, and what else their source said."""

    location: str
    id_column: str | None
    column_names: Sequence[str]
    columns: dict[str, list[Any]]  # those of `other_columns` that it has, with a value a word
    clashes: list[str]  # an entry for each row that gave an earlier word another vector


def clean(location: str, labels: Labels, values: NDArray[Any], options: VectorOptions) -> UserSpace:
    check_size(location, *values.shape)
    words, vectors = labels.words, unpack(location, as_float32(values), options.dtype)
    parts = batches(*vectors.shape)
    finite = np.concatenate([np.isfinite(vectors[part]).all(axis=1) for part in parts])
    if not finite.all():
        reason = (
            "has vectors with values that are missing, nan, inf or too large for float32 "
            f"({counted_few(list(compress(words, ~finite)))}); remove them or train again"
        )
        raise FileError(location, reason)
    first_rows = dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
    first = np.zeros(len(words), np.bool_)
    first[list(first_rows.values())] = True
    clashes = [
        words[row]
        for row in np.flatnonzero(~first)
        if words[row] and not np.array_equal(vectors[row], vectors[first_rows[words[row]]])
    ]
    refuse_clashes(location, clashes, len(words), MAX_CLASHING_SHARE, options)
    keep = np.ones(len(words), np.bool_)
    for wanted, others in [
        (np.array([word != "" for word in words]), "rows without a word"),
        (~are_no_vectors(words, vectors), "rows that head or sum up the others"),
        (first, "repeats of a word, keeping its first vector"),
        (vectors.any(axis=1), "words whose vector is all zeros"),
    ]:
        if dropped := list(compress(words, keep & ~wanted)):
            log.warning("%s: left out %s (%s).", location, others, counted_few(dropped))
        keep &= wanted
    if not keep.any():
        raise FileError(location, "every vector is all zeros or has no word")
    words, vectors = list(compress(words, keep)), _kept_rows(vectors, keep)
    warn_of_misreading(location, words, vectors, options)
    columns = {name: list(compress(column, keep)) for name, column in labels.columns.items()}
    return UserSpace(
        words, vectors, location, labels.id_column, labels.column_names, columns, clashes
    )


def refuse_clashes(
    location: str, clashes: list[str], rows: int, max_share: float, options: VectorOptions
) -> None:
    if len(clashes) > max(_FEW_CLASHES, max_share * rows):
        reason = (
            f"of {rows:,} rows, many repeat an id with another vector ({counted_few(clashes)}); "
            f"give each id one row, or name the true ids with {options.flag('id-column')}"
        )
        raise FileError(location, reason)


def _kept_rows(vectors: Vectors, keep: NDArray[np.bool_]) -> Vectors:
    """Moved up in place where that is allowed, since a copy would double the memory."""
    if keep.all():
        return vectors
    if not vectors.flags.writeable:
        return vectors[keep]
    rows = np.flatnonzero(keep)
    for part in batches(len(rows), vectors.shape[1]):
        vectors[part] = vectors[rows[part]]
    return vectors[: len(rows)]

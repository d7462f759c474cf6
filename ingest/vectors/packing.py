"""Whole numbers that stand for something else: 16-bit floats, or eight bits to a byte."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.rows import Matrix, batches
from wordstab.options.reading import VectorType
from wordstab.showing.messages import log

_FEWEST_BYTES = 24  # fewer say too little about their spread
_SMALL = 16  # whole numbers up to this are counts or signs, and plainly themselves
# Without its sign, a float16 or bfloat16 of the size that embeddings have lies between these.
_HALF_FLOATS = (0x1000, 0x5800)


def unpack(location: str, values: Vectors, dtype: VectorType | None) -> Vectors:
    """The numbers that `values` stand for. Where they look packed, `dtype` must say how."""
    parts = batches(*values.shape)
    if dtype in ("float32", "integers") or not all(_are_whole(values[part]) for part in parts):
        return values
    low, high = int(values.min()), int(values.max())
    if max(-low, high) <= (1 if dtype else _SMALL):
        return values
    sample = values[:: len(parts)].astype(np.float64)
    if dtype is None:
        _refuse_if_packed(location, sample, low, high)
        log.warning(
            "%s holds whole numbers from %d to %d, which were taken as they are; if they are "
            "packed, say how with --dtype, and if not, add --dtype integers.",
            *(location, low, high),
        )
        return values
    width = 8 if dtype == "bits" else 16
    if not _fit(low, high, width):
        reason = (
            f"holds numbers from {low} to {high}, and --dtype {dtype} needs {width}-bit integers; "
            f"save a view of them as uint{width}, or give each file its own --dtype"
        )
        raise FileError(location, reason)
    if dtype == "bits" and sample.size >= _FEWEST_BYTES and _crowd_the_middle(sample, low):
        log.warning("%s was read as bits, but looks like quantised numbers.", location)
    matrix = Matrix(location)
    for part in parts:
        matrix.add(decode(values[part].astype(np.int32), dtype, is_signed=low < 0))
    return matrix.whole()


def decode(codes: NDArray[Any], dtype: VectorType, is_signed: bool = False) -> NDArray[Any]:
    if dtype == "bits":
        # sentence-transformers makes its signed bytes by taking 128 away.
        bits = np.unpackbits((codes + 128 * is_signed).astype(np.uint8), axis=1)
        return 2 * bits.astype(np.int8) - 1
    halves = codes.astype(np.uint16)
    if dtype == "float16":
        return halves.view(np.float16)
    return (halves.astype(np.uint32) << 16).view(np.float32)  # the upper half of a float32


def _refuse_if_packed(location: str, sample: NDArray[np.float64], low: int, high: int) -> None:
    if _fit(low, high, 8):
        uses_top_bit = low < -64 or high >= 128
        is_packed = (
            sample.size >= _FEWEST_BYTES and uses_top_bit and not _crowd_the_middle(sample, low)
        )
        likeness = "packed bits; add --dtype bits"
    elif _fit(low, high, 16):
        sizes = sample[sample != 0].astype(np.int32) & 0x7FFF
        is_packed = ((sizes >= _HALF_FLOATS[0]) & (sizes < _HALF_FLOATS[1])).mean() > 0.6
        likeness = "16-bit floats; add --dtype bfloat16 or --dtype float16"
    else:
        is_packed = bool(np.median(np.abs(sample)) > 1 << 24)
        likeness = "packed bits; save a view of them as uint8 and add --dtype bits"
    if is_packed:
        reason = (
            f"holds whole numbers from {low} to {high} that look like {likeness}, "
            "or --dtype integers if they are the coordinates themselves"
        )
        raise FileError(location, reason)


def _are_whole(values: Vectors) -> bool:
    return bool(np.isfinite(values).all() and (values == np.rint(values)).all())


def _fit(low: int, high: int, width: int) -> bool:
    half = 1 << (width - 1)
    return high < 2 * half if low >= 0 else low >= -half and high < half


def _crowd_the_middle(sample: NDArray[np.float64], low: int) -> bool:
    """Quantised coordinates keep their bell shape, while bytes of bits fill their whole range."""
    return bool((np.abs(sample - (0 if low < 0 else 128)) < 64).mean() >= 0.8)

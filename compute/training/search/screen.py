"""Upper bounds on scores from 16-bit whole numbers, which some CPUs multiply twice as fast.

An offset of d numbers is scaled to the length L and rounded, which moves it by at most √d / 2. So
the product of two is off by at most √d L + d / 4. The margin is (√d + 1) L, to cover the floats'
own rounding too. A product is about L² at most, which fits in an int32.
"""

import numpy as np
from numba.core.codegen import get_host_cpu_features

from wordstab.arrays import Vectors, row_norms
from wordstab.compute.training.trainers.compiling import kernel
from wordstab.compute.training.trainers.lanes import (
    LANES,
    add_pair_products,
    aligned_zeros,
    as_floats,
    load,
    spread,
    store,
)

_LENGTH = 32_766
_ROWS = 8  # multiplied at once, so that no sum waits for the one before it


def screen_is_faster() -> bool:
    return "+avx512vnni" in get_host_cpu_features()


class Screen:
    """For the `points` of a `Search`, in blocks of a multiple of LANES."""

    def __init__(self, points: Vectors, block: int) -> None:
        blocks, dimensions = -(-len(points) // block), points.shape[1] - 2
        self._margin = np.float32((np.sqrt(dimensions) + 1) * _LENGTH)
        self._units, self._halves = aligned_zeros(blocks, block), aligned_zeros(blocks, block)
        # For each LANES words, their first pairs of numbers side by side, then their second, ...
        pairs = -(-dimensions // 2)
        self._panels = aligned_zeros(blocks * block // LANES, pairs * LANES).reshape(
            blocks, block // LANES, -1
        )
        for number, panels in enumerate(self._panels):
            part = points[number * block : (number + 1) * block]
            units = np.maximum(row_norms(part[:, :-2]) / _LENGTH, 1e-18).astype(np.float32)
            self._units[number, : len(part)], self._halves[number, : len(part)] = units, part[:, -1]
            whole = np.zeros((block, 2 * pairs), np.int16)
            whole[: len(part), :dimensions] = np.rint(part[:, :-2] / units[:, None])
            by_pair = whole.view(np.int32).reshape(-1, LANES, pairs).swapaxes(1, 2)
            panels.view(np.int32)[:] = by_pair.reshape(len(panels), -1)

    def bound(self, down: int, across: int, out: Vectors) -> None:
        """Fill `out` with bounds for the words of one block against those of another."""
        _bound(self._panels, self._units, self._halves, self._margin, down, across, out)


@kernel
def _bound(
    panels: Vectors,
    units: Vectors,
    halves: Vectors,
    margin: np.float32,
    down: int,
    across: int,
    out: Vectors,
) -> None:
    for top in range(0, len(out), _ROWS):
        own = panels[down, top // LANES, top % LANES :]
        for column in range(0, len(out), LANES):
            other = panels[across, column // LANES]
            a = b = c = d = e = f = g = h = spread(np.float32(0))
            for step in range(len(other) // LANES):
                at = np.uintp(step * LANES)
                pairs, rows = load(other, at), own[at:]
                a = add_pair_products(a, spread(rows[0]), pairs)
                b = add_pair_products(b, spread(rows[1]), pairs)
                c = add_pair_products(c, spread(rows[2]), pairs)
                d = add_pair_products(d, spread(rows[3]), pairs)
                e = add_pair_products(e, spread(rows[4]), pairs)
                f = add_pair_products(f, spread(rows[5]), pairs)
                g = add_pair_products(g, spread(rows[6]), pairs)
                h = add_pair_products(h, spread(rows[7]), pairs)
            unit, half, row = load(units[across], column), load(halves[across], column), top
            for sums in (a, b, c, d, e, f, g, h):
                product = (as_floats(sums) + spread(margin)) * spread(units[down, row]) * unit
                store(out[row], column, product + spread(halves[down, row]) + half)
                row += 1

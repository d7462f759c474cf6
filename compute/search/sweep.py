"""The shortlists of all words at once. Scores are symmetric, so one product serves two blocks."""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.compute.trainers.compiling import inlined, kernel
from wordstab.compute.trainers.lanes import LANES, above, aligned_zeros, first_lane, load, spread

Rows = NDArray[np.int32]


class Sweep:
    """Each word's `width` best rows so far, as a heap with the worst of them first."""

    def __init__(self, count: int, width: int, block: int) -> None:
        self._block, blocks = block, -(-count // block)
        self.scores = np.full((count, width), -np.inf, np.float32)
        self.rows = np.full((count, width), -1, np.int32)
        # Each heap's first score again, side by side: what a row has to beat.
        self._bars = aligned_zeros(blocks, block)
        self._bars[:] = -np.inf
        self._locks = [Lock() for _ in range(blocks)]

    def search_from(self, first: int, probes: Vectors, points: Vectors) -> None:
        """Score the block that begins at row `first` against itself and all later ones."""
        own, product = first // self._block, aligned_zeros(len(probes), self._block)
        for other in range(own, len(self._locks)):
            start = other * self._block
            block = points[start : start + self._block]
            np.matmul(probes, block.T, out=product[:, : len(block)])
            product[:, len(block) :] = -np.inf
            with self._locks[own], self._locks[other] if other > own else Lock():
                bars = self._bars[own], self._bars[other]
                _offer(product, first, start, *bars, self.scores, self.rows)


@kernel
def _offer(
    product: Vectors,
    first_row: int,
    first_column: int,
    row_bars: Vectors,
    column_bars: Vectors,
    scores: Vectors,
    rows: Rows,
) -> None:
    for row in range(len(product)):
        line, word = product[row], first_row + row
        for start in range(0, len(line), LANES):
            found = load(line, start)
            for_row = above(found, spread(row_bars[row]))
            for_column = above(found, load(column_bars, start))
            if not for_row | for_column:
                continue
            while for_row:
                column = start + first_lane(for_row)
                for_row &= for_row - 1
                if line[column] > row_bars[row]:
                    other = first_column + column
                    row_bars[row] = _replace_worst(scores[word], rows[word], line[column], other)
            while for_column and first_column > first_row:
                column = start + first_lane(for_column)
                for_column &= for_column - 1
                other = first_column + column
                column_bars[column] = _replace_worst(scores[other], rows[other], line[column], word)


@inlined
def _replace_worst(scores: Vectors, rows: Rows, score: float, row: int) -> float:
    """Returns the worst score that is then in the heap."""
    place, last = 0, len(scores) - 1
    while 2 * place < last:
        child = 2 * place + 1
        child += scores[min(child + 1, last)] < scores[child]
        if scores[child] >= score:
            break
        scores[place], rows[place] = scores[child], rows[child]
        place = child
    scores[place], rows[place] = score, row
    worst: float = scores[0]
    return worst

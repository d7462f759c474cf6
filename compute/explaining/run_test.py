"""Whether two ensembles differ by more than their runs do. The runs are the units, not words."""

from typing import NamedTuple

import numpy as np

from wordstab.arrays import Doubles

_ROUNDING = 1e-12


class RunTest(NamedTuple):
    difference: float | None  # the overlap between the two, less their floor
    t: float | None = None
    freedom: int | None = None


def freedom_of(runs: int, other_runs: int) -> int:
    """The test's degrees of freedom. Under 1, there is no test."""
    total = runs + other_runs
    if min(runs, other_runs) > 1:
        return total * (total - 3) // 2 - 1
    return total - 2 if total > 3 else 0


def compare_runs(overlaps: Doubles, runs: int) -> RunTest:
    """`overlaps` has 0 on its diagonal, and the first ensemble's `runs` before the other's."""
    sides = np.arange(len(overlaps)) >= runs
    blocks = [overlaps[:runs, :runs], overlaps[runs:, runs:]]
    own = [block.sum(axis=1) / (len(block) - 1) for block in blocks if len(block) > 1]
    if not own:
        return RunTest(None)
    difference = float(overlaps[:runs, runs:].mean() - np.mean([each.mean() for each in own]))
    freedom = freedom_of(runs, len(overlaps) - runs)
    if freedom < 1:
        return RunTest(difference)
    error = _error_of_pairs(overlaps, sides, freedom) if len(own) == 2 else _error_of_run(own[0])
    return RunTest(difference, difference / max(error, _ROUNDING), freedom)


def _error_of_pairs(overlaps: Doubles, sides: np.ndarray, freedom: int) -> float:
    """By least squares: a pair's overlap is a part for each run, and one for being across."""
    first, second = np.triu_indices(len(overlaps), 1)
    of_runs = np.eye(len(overlaps))
    design = np.column_stack([of_runs[first] + of_runs[second], sides[first] != sides[second]])
    inverse = np.linalg.inv(design.T @ design)
    residuals = overlaps[first, second] - design @ (inverse @ (design.T @ overlaps[first, second]))
    return float(np.sqrt(residuals @ residuals / freedom * inverse[-1, -1]))


def _error_of_run(means: Doubles) -> float:
    """How far one more run would lie from these, given each one's mean overlap with the rest."""
    n = len(means)
    return float(means.std(ddof=1) * (n - 1) / (n - 2) * np.sqrt(1 + 1 / n))

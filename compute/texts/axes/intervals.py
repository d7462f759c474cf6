"""A figure's spread across runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np
from scipy.special import stdtrit


@dataclass(frozen=True)
class Interval:
    """Two 95% intervals by Student's t, which are None for a single run."""

    mean: float
    # Where the mean of endless runs lies. It narrows with more runs.
    low: float | None
    high: float | None
    # Where one more run would fall. For bootstrap runs, this is the sampling error of the texts.
    run_low: float | None
    run_high: float | None
    values: list[float]


def interval(values: Sequence[float], least: float = -inf, most: float = inf) -> Interval:
    """The intervals of a figure that cannot leave `least` to `most`."""
    runs, mean = len(values), float(np.mean(values))
    if runs < 2:
        return Interval(mean, None, None, None, None, list(values))
    reach = float(stdtrit(runs - 1, 0.975) * np.std(values, ddof=1))
    low, high, run_low, run_high = (
        min(max(mean + sign * reach * sqrt(variance), least), most)
        for variance in (1 / runs, 1 + 1 / runs)
        for sign in (-1, 1)
    )
    return Interval(mean, low, high, run_low, run_high, list(values))


def rank_interval(ranks: Sequence[int], last: int) -> Interval:
    """The same on a logarithmic scale, since a rank can fall much further than it can rise."""
    logs = interval(np.log(ranks).tolist())
    low, high, run_low, run_high = (
        None if each is None else float(np.exp(np.clip(each, 0, np.log(last))))
        for each in (logs.low, logs.high, logs.run_low, logs.run_high)
    )
    return Interval(float(np.exp(logs.mean)), low, high, run_low, run_high, list(ranks))

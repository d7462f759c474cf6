"""Deciding whether means reach their thresholds, from samples that grow until they do.

The interval is a confidence sequence by betting, for sampling without replacement (Waudby-Smith
and Ramdas). It assumes only that values lie between 0 and 1, and it holds at all sample sizes at
once, so looking again after more draws costs no extra error.
"""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from wordstab.arrays import Doubles, Ids
from wordstab.showing.messages import log

MAX_UNMEASURED_SHARE = 0.5
_ROUNDING = 1e-12
_STAKES = 0.9 * 0.5 ** np.arange(10)  # of each of the gamblers who share the starting capital


@dataclass(frozen=True)
class Condition:
    """That the mean of a statistic over the members is at least so much."""

    members: Ids  # in random order
    statistic: int  # its column among the values
    least: float
    first_sample: int


@dataclass(frozen=True)
class Estimate:
    mean: float | None
    low: float
    high: float
    drawn: int
    holds: bool | None  # None while the interval straddles the threshold
    is_final: bool  # more draws would not help


def decide(
    conditions: Sequence[Condition],
    values_of: Callable[[Ids], Doubles],
    error_rate: float,
    max_sample: int | None = None,
) -> list[Estimate]:
    """Double the samples in doubt until one condition fails, all hold, or `max_sample` are drawn.

    The chance that any interval ever misses its mean is at most `error_rate`. `values_of` gives a
    row for each of some members, with nan where there is nothing to measure.
    """
    sizes = {place: each.first_sample for place, each in enumerate(conditions)}
    estimates: dict[int, Estimate] = {}
    seen = np.empty(0, np.int32)
    while sizes:
        drawn = {place: conditions[place].members[:size] for place, size in sizes.items()}
        members = np.unique(np.concatenate(list(drawn.values())))
        if estimates:
            log.info("Too near a threshold to tell yet; measuring %s.", f"{len(members):,}")
        values = values_of(members)
        for place, own in drawn.items():
            sample = values[np.searchsorted(members, own), conditions[place].statistic]
            estimates[place] = estimate(conditions[place], sample, error_rate / len(conditions))
        if any(each.holds is False for each in estimates.values()):
            break
        seen = np.union1d(seen, members)
        in_doubt = {place: size for place, size in sizes.items() if not estimates[place].is_final}
        sizes = _grown(conditions, in_doubt, seen, max_sample)
    return list(estimates.values())


def _grown(
    conditions: Sequence[Condition], sizes: Mapping[int, int], seen: Ids, most: int | None
) -> dict[int, int]:
    """The samples that grow, all by one factor: by 2, or as far as `most` members in all allow."""
    largest = max(sizes.values(), default=1)

    def grown(step: int) -> dict[int, int]:
        return {place: size + size * step // largest for place, size in sizes.items()}

    def total(step: int) -> int:
        drawn = [conditions[place].members[:size] for place, size in grown(step).items()]
        return len(np.unique(np.concatenate([seen, *drawn])))

    step = bisect_right(range(1, largest + 1), most, key=total) if most else largest
    return {place: size for place, size in grown(step).items() if size > sizes[place]}


def estimate(condition: Condition, sample: Doubles, error_rate: float) -> Estimate:
    population, is_measured = len(condition.members), ~np.isnan(sample)
    mean = float(sample[is_measured].mean()) if is_measured.any() else None
    if len(sample) == population:
        low = high = mean or 0.0
    else:
        # What cannot be measured counts against each bound, which keeps both valid.
        low = lower_bound(np.nan_to_num(sample), population, error_rate / 2)
        high = 1 - lower_bound(np.nan_to_num(1 - sample), population, error_rate / 2)
        low, high = min(low, mean or 0.0), max(high, mean or 0.0)
    least = condition.least - _ROUNDING
    if least > 0 and (~is_measured).sum() > MAX_UNMEASURED_SHARE * len(sample):
        return Estimate(mean, low, high, len(sample), holds=None, is_final=True)
    holds = True if low >= least else False if high < least else None
    return Estimate(mean, low, high, len(sample), holds, is_final=holds is not None)


def lower_bound(sample: Doubles, population: int, error_rate: float) -> float:
    """The greatest mean against which betting on high values has multiplied its capital enough."""
    before, left = np.cumsum(sample) - sample, population - np.arange(len(sample))

    def surplus(mean: float) -> float:
        odds = sample * left / (population * mean - before)  # each value over the mean of the rest
        capitals = [np.log1p(stake * (odds - 1)).sum() for stake in _STAKES]
        return float(np.logaddexp.reduce(capitals) + np.log(error_rate / len(_STAKES)))

    # The mean if all that is not yet drawn were 0, and if it were all 1.
    least, most = sample.sum() / population, (sample.sum() + population - len(sample)) / population
    if surplus(least + 1e-9) <= 0:
        return float(least)
    return float(most if surplus(most) >= 0 else brentq(surplus, least + 1e-9, most, xtol=1e-7))

"""The documents divided by one column: into groups, along a trend, or into periods."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Counts, Doubles, Offsets
from wordstab.compute.texts.columns import Column
from wordstab.compute.texts.scales import Scale, period_starts
from wordstab.compute.texts.statistics.layout import Question
from wordstab.errors import InputError

_MOST_LEVELS = 400  # of a trend or a timeline; more values than that share levels


@dataclass(frozen=True)
class Division:
    """The test works on *levels*. Results are shown by *parts*, each of one level or several."""

    question: Question
    levels: Offsets  # for each document, or -1
    firsts: Doubles  # each level's lowest value
    lasts: Doubles
    parts: Offsets  # for each level
    labels: Sequence[str]  # for each part
    starts: Doubles | None = None  # for each part, if the column is ordered
    scale: Scale | None = None

    @property
    def values(self) -> Doubles:
        return np.asarray((self.firsts + self.lasts) / 2)

    @property
    def part_of(self) -> Offsets:
        """For each document, or -1."""
        return np.asarray(np.append(self.parts, -1)[self.levels])


def into_groups(
    levels: Offsets,
    labels: Sequence[str],
    starts: Doubles | None = None,
    scale: Scale | None = None,
) -> Division:
    numbers = np.arange(len(labels))
    values = numbers.astype(np.float64)
    return Division(
        question="groups",
        levels=levels,
        firsts=values,
        lasts=values,
        parts=numbers,
        labels=labels,
        starts=starts,
        scale=scale,
    )


def by_names(column: Column, chosen: Sequence[str] | None = None) -> Division:
    """A group for each value, or for the chosen ones in their order."""
    codes = list(map(column.code_of, chosen)) if chosen else list(range(len(column.texts)))
    if len(set(codes)) < len(codes):
        raise InputError("--groups names a group twice; name each once.")
    levels = np.full(len(column.texts) + 1, -1)
    levels[codes] = np.arange(len(codes))
    return into_groups(levels[column.codes], [column.texts[code] for code in codes])


def by_periods(
    column: Column, tokens: Counts, breaks: Sequence[str] | None, step: str | None
) -> Division:
    """A group for each period."""
    fine = over_time(column, tokens, breaks, step, "--breaks" if breaks else "--step")
    return into_groups(fine.part_of, fine.labels, fine.starts, fine.scale)


def along_trend(column: Column) -> Division:
    """Shown as its lower and its upper half. Two values are two groups."""
    scale, numbers, values = _numbers(column, "A trend")
    middle = max(values[np.searchsorted(values, np.nanmedian(numbers))], values[1])
    halves = _ordered("trend", scale, numbers, values, np.array([values[0], middle]))
    return halves if len(values) > 2 else into_groups(halves.levels, halves.labels, values, scale)


def over_time(
    column: Column,
    tokens: Counts,
    breaks: Sequence[str] | None,
    step: str | None,
    purpose: str = "A timeline",
) -> Division:
    scale, numbers, values = _numbers(column, purpose)
    known = np.isfinite(numbers)
    sizes = np.bincount(np.searchsorted(values, numbers[known]), tokens[known]).astype(np.int64)
    starts = period_starts(scale, values, sizes, breaks, step)
    return _ordered("time", scale, numbers, values, starts)


def _numbers(column: Column, purpose: str) -> tuple[Scale, Doubles, Doubles]:
    """The scale, each document's number, and the distinct numbers."""
    scale, numbers = column.require_ordered(purpose)
    values = np.unique(numbers[np.isfinite(numbers)])
    if len(values) < 2:
        raise InputError(
            f"Every document has {column.name} {scale.label(values[0])}, so there is nothing to "
            "compare; give --by another column."
        )
    return scale, numbers, values


def _ordered(
    question: Question, scale: Scale, numbers: Doubles, values: Doubles, starts: Doubles
) -> Division:
    known, openers = np.isfinite(numbers), np.searchsorted(values, starts)
    firsts = values
    if len(values) > _MOST_LEVELS:
        even = np.quantile(numbers[known], np.arange(_MOST_LEVELS) / _MOST_LEVELS, method="lower")
        firsts = np.union1d(even, values[openers])
    lasts = values[np.append(np.searchsorted(values, firsts[1:]), 0) - 1]
    ends = values[np.append(openers[1:], 0) - 1]
    return Division(
        question=question,
        levels=np.where(known, np.searchsorted(firsts, numbers, "right") - 1, -1),
        firsts=firsts,
        lasts=lasts,
        parts=np.searchsorted(starts, firsts, "right") - 1,
        labels=list(map(scale.span, values[openers], ends)),
        starts=starts,
        scale=scale,
    )

"""Columns of numbers or dates, and their periods. A date is a year with a fraction."""

import re
from calendar import isleap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

import numpy as np

from wordstab.arrays import Counts, Doubles
from wordstab.errors import InputError

MAX_PERIODS = 250
_TOKENS_A_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS = 100_000, 4, 16
_THIN = 0.25  # of the mean period's tokens

# "1,234" could be either of two numbers.
_NUMBER = re.compile(
    r"(?![-+]?[1-9]\d{0,2},\d{3}$)[-+]?(\d+([.,]\d*)?|\.\d+)(e[-+]?\d{1,2})?", re.I
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?(?:[T ]\d\d?:.*)?")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: \d\d?:.*)?")
_SPELLED = ("%d %B %Y", "%B %d %Y", "%B %Y", "%d %b %Y", "%b %d %Y", "%b %Y")
_DATE_STEP = re.compile(r"([1-9]\d{0,3}) *(d|days?|w|weeks?|m|months?|y|years?|)", re.I)
_DATE_STEPS = ("1d", "7d", "1m", "3m", "6m", *(f"{n}y" for n in (1, 2, 5, 10, 20, 50, 100, 500)))


@dataclass(frozen=True)
class Scale:
    is_dated: bool
    is_whole: bool

    def read(self, text: str, flag: str) -> float:
        number = _year_first(text.strip()) if self.is_dated else _number(text.strip())
        if np.isnan(number):
            wanted = "a date such as 1990-12-31" if self.is_dated else "a number"
            raise InputError(f"{flag} has {text[:40]!r}; give {wanted}.")
        return number

    def label(self, number: float) -> str:
        return _as_date(number).isoformat() if self.is_dated else f"{number:.10g}"

    def span(self, first: float, last: float) -> str:
        joint = "–" if self.is_whole and first >= 0 else " to "
        return joint.join(dict.fromkeys(map(self.label, (first, last))))

    def after(self, number: float) -> float:
        """The next value that there could be."""
        if self.is_dated:
            return _as_number(_as_date(number) + timedelta(1))
        return number + self.is_whole


def read_scale(name: str, texts: Sequence[str]) -> tuple[Scale, Doubles]:
    """These distinct values as numbers or dates, whichever reads most of them. The rest are NaN."""
    numbers, compact, day_first, month_first, year_first = (
        np.array([read(text) for text in texts], float)
        for read in (
            _number,
            partial(_year_first, pattern=_COMPACT),
            partial(_year_last, is_day_first=True),
            partial(_year_last, is_day_first=False),
            lambda text: np.fmin(_year_first(text), _spelled(text)),
        )
    )
    # On a tie, the earlier one: 20200131 is a date, and 1990 a number.
    readings = (compact, numbers, day_first, month_first, year_first)
    counts = [int(np.isfinite(each).sum()) for each in readings]
    best = readings[int(np.argmax(counts))]
    if best is day_first and counts[2] == counts[3] and (day_first - month_first).any():
        raise InputError(
            f"The dates in {name!r}, such as {texts[0]!r}, could have the day or the month first; "
            "write them as 1990-12-31."
        )
    known = best[np.isfinite(best)]
    return Scale(
        best is not numbers, best is numbers and bool((known == known.round()).all())
    ), best


def _number(text: str) -> float:
    text = text.replace("−", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else np.nan


def _year_first(text: str, pattern: re.Pattern[str] = _YEAR_FIRST) -> float:
    match = pattern.fullmatch(text)
    return _day(*match.groups("1")) if match else np.nan


def _year_last(text: str, is_day_first: bool) -> float:
    if not (match := _YEAR_LAST.fullmatch(text)):
        return np.nan
    return _day(*(match.group(3, 2, 1) if is_day_first else match.group(3, 1, 2)))


def _spelled(text: str) -> float:
    if text[-4:].isdigit() and " " in text:
        for form in _SPELLED:
            with suppress(ValueError):
                return _as_number(datetime.strptime(text.replace(",", ""), form).date())
    return np.nan


def _day(*year_month_day: str) -> float:
    try:
        return _as_number(date(*map(int, year_month_day)))
    except ValueError:
        return np.nan


def _as_number(day: date) -> float:
    return day.year + (day - date(day.year, 1, 1)).days / (365 + isleap(day.year))


def _as_date(number: float) -> date:
    year = int(number)
    return date(year, 1, 1) + timedelta(round((number - year) * (365 + isleap(year))))


def period_starts(
    scale: Scale,
    values: Doubles,
    tokens: Counts,
    breaks: Sequence[str] | None = None,
    step: str | None = None,
) -> Doubles:
    """Where each period begins, for distinct ascending values with so many tokens each."""
    if breaks and step:
        raise InputError("Give --breaks or --step, not both.")
    if breaks:
        starts = np.r_[values[0], np.unique([scale.read(each, "--breaks") for each in breaks])]
        held = np.bincount(np.searchsorted(starts[1:], values, "right"), minlength=len(starts))
        if not held.all():
            empty = max(int(held.argmin()), 1)
            raise InputError(
                f"--breaks {scale.label(starts[empty])} leaves a period with no documents; the "
                f"values run from {scale.label(values[0])} to {scale.label(values[-1])}."
            )
    else:
        starts = stepped(scale, values, step, "--step") if step else _fitted(scale, values, tokens)
    if not 2 <= len(starts) <= MAX_PERIODS:
        raise InputError(
            f"That divides {scale.span(values[0], values[-1])} into {len(starts):,} "
            f"period{'s' * (len(starts) > 1)}; give a --step or --breaks for 2 to {MAX_PERIODS}."
        )
    return np.asarray(starts)


def stepped(scale: Scale, values: Doubles, step: str, flag: str) -> Doubles:
    """The starts of those steps that hold a value. They are multiples of the step."""
    if not scale.is_dated:
        size = scale.read(step, flag)
        if size <= 0:
            raise InputError(f"{flag} is {step}; give more than 0.")
        multiples = np.round(np.floor(np.round(values / size, 9)) * size, 9)
        return np.unique(np.minimum(multiples, values))
    if not (match := _DATE_STEP.fullmatch(step.strip())):
        raise InputError(f"{flag} is {step[:40]!r}; give years, or a length such as 6m, 2w or 10d.")
    count, unit = int(match[1]), match[2][:1].lower() or "y"

    def start(day: date) -> date:
        if unit in "dw":
            return day - timedelta((day.toordinal() - 1) % (count * (7 if unit == "w" else 1)))
        months = 12 * day.year + day.month - 1
        year, month = divmod(months - months % (count * (12 if unit == "y" else 1)), 12)
        return date(max(year, 1), month + 1, 1)

    return np.unique([_as_number(start(_as_date(value))) for value in values])


def _fitted(scale: Scale, values: Doubles, tokens: Counts) -> Doubles:
    """Round steps, as many as the text can fill. A thin one joins the one before it."""
    wanted = np.clip(tokens.sum() // _TOKENS_A_PERIOD, _FEWEST_PERIODS, _MOST_PERIODS)
    if len(values) <= wanted:
        return values
    starts = round_steps(scale, values, int(wanted))[1]
    sizes = np.bincount(np.searchsorted(starts, values, "right") - 1, tokens)
    kept = starts[sizes >= _THIN * sizes.mean()]
    return np.r_[starts[0], kept[1:]] if len(kept) > 1 else starts


def round_steps(scale: Scale, values: Doubles, most: int) -> tuple[str, Doubles]:
    """The shortest round step that gives at most so many periods, and their starts."""
    power = int(np.floor(np.log10(np.ptp(values) / most))) - 1
    rounded = (f"{digit * 10.0**each:g}" for each in range(power, power + 4) for digit in (1, 2, 5))
    for step in _DATE_STEPS if scale.is_dated else rounded:
        if len(starts := stepped(scale, values, step, "--step")) <= most:
            break
    return step, starts

"""Dates and times as people and programs write them. A time with a zone is put in UTC."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, Literal

Order = Literal["day-first", "month-first", "year-first"]
Moments = dict[str, datetime]  # for each text that could be read

_PLACES: dict[Order, tuple[int, int, int]] = {  # of the year, the month and the day
    "day-first": (3, 2, 1),
    "month-first": (3, 1, 2),
    "year-first": (1, 2, 3),
}
_THREE_NUMBERS = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d\d|\d{4})(?:,?[ T](\d\d?:.*))?")
_QUARTER = re.compile(r"(?i)(?=.*\bq[1-4]|.*\dq[1-4])(?:q\d\W?)?(\d{4})(?:\W?q\d)?")
_MONTH = re.compile(r"(?i)(\d{4})(?:[-/.m](\d\d?))?")  # Stata writes 2018m1
_HAS_YEAR = re.compile(r"(?<![\d:+])\d{4}(?!\d)|^\d{8}T|^\d\d?[- ]?[^\W\d]{3}[- ]?\d\d$")
_EDITION = re.compile(r"(?<=\d{4}),? \w+day\b.*")  # Nexis: "May 6, 2021, Thursday, Late Edition"
_IN_WORDS = re.compile(r"(\w+,? )?\d\d?\w{0,2}\.? (de )?[^\W\d]+\.? (de )?\d{4}\b.*|\d{4}[年년].*")
_NO_YEAR = datetime(4, 1, 1)
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)
_SAMPLED = 20


def read_dates(texts: Collection[str], order: Order, may_be_foreign: bool = False) -> Moments:
    """`order` is that of dates such as 03/02/2020."""
    moments = {}
    for text in texts:
        if moment := read_date(text, order):
            moments[text] = moment
    rest = [text for text in texts if text not in moments and _HAS_YEAR.search(text)]
    # This parser is slow, above all on what is no date, so a few texts are tried first.
    sample = [text for text in rest[:_SAMPLED] if may_be_foreign or _IN_WORDS.fullmatch(text)]
    if 2 * sum(bool(_in_any_language(text)) for text in sample) > len(sample):
        moments |= {text: moment for text in rest if (moment := _in_any_language(text))}
    return moments


def read_date(text: str, order: Order = "day-first") -> datetime | None:
    """A year, a quarter or a month gives its first day."""
    from dateutil.parser import parse

    with suppress(ValueError, OverflowError):
        if match := _THREE_NUMBERS.fullmatch(text):
            year, month, day = match.group(*_PLACES[order])
            text = f"{_with_century(year)}-{month:0>2}-{day:0>2}"
            start = datetime.fromisoformat(text)
            return _in_utc(parse(match[4], default=start, tzinfos=_zone)) if match[4] else start
        if match := _MONTH.fullmatch(text):
            return datetime(int(match[1]), int(match[2] or 1), 1)
        if match := _QUARTER.fullmatch(text):
            return datetime(int(match[1]), 3 * int(text.lower().partition("q")[2][0]) - 2, 1)
        if len(text) > 100 or not _HAS_YEAR.search(text):
            return None
        with suppress(ValueError):
            return _in_utc(datetime.fromisoformat(text))
        moment = parse(_EDITION.sub("", text), default=_NO_YEAR, tzinfos=_zone)
        if not re.search(r"\d{4}", text):
            moment = moment.replace(year=int(_with_century(text[-2:])))
        return None if moment.year == _NO_YEAR.year else _in_utc(moment)
    return None


def possible_orders(texts: Collection[str]) -> list[Order]:
    """One, unless the dates do not show which it is. Only the day comes first before a dot."""
    numeric = [text for text in texts if _THREE_NUMBERS.fullmatch(text)]
    if all("." in text[:3] for text in numeric):
        return ["day-first"]
    orders: list[Order] = ["day-first", "month-first"]
    if all(re.match(r"\d\d-\d\d-\d\d(?!\d)", text) for text in numeric):
        orders.append("year-first")
    readings = {order: read_dates(numeric, order) for order in orders}
    readable = set().union(*readings.values())
    whole = [order for order in orders if len(readings[order]) == len(readable)]
    if whole and all(readings[order] == readings[whole[0]] for order in whole):
        return whole[:1]
    return whole or orders


def read_serials(numbers: dict[str, float], is_named_so: bool) -> Moments:
    """Numbers that stand for dates. Some kinds are known only by their column's name."""
    lowest, highest = min(numbers.values()), max(numbers.values())
    readers: list[tuple[float, float, Callable[[float], datetime]]] = [
        (1000_01_01, 2100_12_31, lambda number: datetime.strptime(f"{number:.0f}", "%Y%m%d")),
        (1500_01, 2100_12, lambda number: datetime(*divmod(int(number), 100), 1)),
    ]
    for unit in (1, 1e3, 1e6, 1e9):
        earliest = 1e8 if is_named_so else 9e8
        readers.append((earliest * unit, 2.2e9 * unit, _since(_UNIX_EPOCH, 1 / unit)))
    if is_named_so:  # lower numbers may be Stata's or R's days, which start elsewhere
        readers.append((25_569, 60_000, _since(_EXCEL_EPOCH, 86_400)))
    for first, last, read in readers:
        if first <= lowest and highest <= last:
            with suppress(ValueError):
                return {text: read(number) for text, number in numbers.items()}
    return {}


def _since(epoch: datetime, seconds_each: float) -> Callable[[float], datetime]:
    return lambda number: epoch + timedelta(seconds=round(number * seconds_each))


def _with_century(year: str) -> str:
    """No text is dated in the future."""
    if len(year) > 2:
        return year
    return f"{20 if int(year) <= datetime.now().year % 100 else 19}{year:0>2}"


def _zone(name: str | None, offset: int | None) -> int | None:
    """A name such as CST means several zones, so only an offset counts."""
    return offset


def _in_utc(moment: datetime) -> datetime:
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.replace(tzinfo=None, microsecond=0)


def _in_any_language(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = _parser().get_date_data(text[:100]).date_obj
        return _in_utc(moment) if moment else None
    return None


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser

    rules = {"REQUIRE_PARTS": ["year", "month"], "PREFER_DAY_OF_MONTH": "first"}
    return DateDataParser(settings={"PARSERS": ["absolute-time"], **rules})

"""A column of metadata, which gets its type and its missing values once, when it is read."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from typing import Literal, NamedTuple, cast, get_args
from unicodedata import normalize

from wordstab.errors import InputError
from wordstab.showing.messages import flag_with, named
from wordstab.values import dates, numerals

ColumnType = Literal["category", "number", "date", "time"]
Cells = Sequence[str | None]  # one for each document

CHOICES = (*get_args(ColumnType), *get_args(dates.Order), "text")

_MOSTLY = 0.8  # of the documents, for a column to count as numbers or dates
_MOST_CODES = 50
_MISSING = re.compile(
    r"(?i)[-–—?._*]*|[#<(\[]?(n[./]?a\.?|nan|(?-i:NaT)|null|none|nil|missing|unknown|undefined"
    r"|deleted|removed|(?<=\()blank|not (available|applicable))[>)\]!]?"
    r"|#(value!|ref!|num!|div/0!|name\?|nv)|\\n|\.[a-z]|[ns]\. ?d\.?|undated|k\. ?a\."
    r"|-?inf|-9{2,}(\.0+)?"
)


def _names(words: str, then: str = "(?:_|$)") -> re.Pattern[str]:
    return re.compile(rf"(?:^|_)(?:{'|'.join(words.split())})s?\d*{then}")


_NAMES_TIMES = _names(
    r"\w*date\w* \w*time\w* datum fecha data day created published posted utc unix epoch excel ts"
)
_NAMES_QUANTITIES = _names(
    r"\w*year yr jahr année año decade century month week day period wave session congress term "
    "time age score rating star count n num number total size length rank level scale chapter "
    "verse page volume issue like vote income population view amount price duration birth death"
)
_NAMES_IDS = _names(r"id uuid guid key url file filename path (?:user|doc|speaker|author|text)id")
_NAMES_CODES = _names(
    r"\w*code \w*party\w* partei faction speaker author user member source gender sex country "
    "state region district group category class label topic genre type race religion icpsr fips",
    then="$",  # an author_birth is no code
)
_NAMES_WORDS = re.compile("^(word|lemma|token|form|target)$")
_NAMES_PLACES = _names(r"lang\w* iso\w* country\w* land continent region")


@dataclass(frozen=True)
class TypedColumn:
    """A value is text in one form: a number with a decimal point, or a date as 1990-12-31."""

    name: str
    type: ColumnType
    written: Cells
    values: Cells  # None where it is missing
    choice: str | None = None  # as the user gave it
    doubts: Sequence[str] = ()  # the choices between which the values cannot tell


class _Reading(NamedTuple):
    type: ColumnType
    values: Mapping[str, str]  # for each text that is not missing
    doubts: Sequence[str] = ()


def typed(name: str, written: Cells, choice: str | None = None) -> TypedColumn:
    """`choice` is one of CHOICES, and after a colon it may list the missing values."""
    tidy = {cell: tidied(cell) for cell in set(written) if cell is not None}
    counts = Counter(filter(None, (tidy[cell] for cell in written if cell is not None)))
    kind, colon, listed = (choice or "").partition(":")
    role = column_name(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))
    if colon:
        missing = set(map(tidied, listed.split(",")))
    else:
        missing = set() if kind == "text" else _missing(role, counts)
    counts = Counter({text: count for text, count in counts.items() if text not in missing})

    reading = None
    if counts and kind not in ("category", "text"):
        reading = _ordered(role, counts, kind, finds_codes=not colon)
        if kind and not reading:
            raise InputError(f"--column-type {name}={choice} fits none of {named(list(counts))}.")
    if not reading:
        is_exact = kind == "text" or role == "title" or bool(_NAMES_IDS.search(role))
        reading = _Reading("category", {it: it for it in counts} if is_exact else _labels(counts))
    values = [None if cell is None else reading.values.get(tidy[cell]) for cell in written]
    return TypedColumn(name, reading.type, written, values, choice, tuple(reading.doubts))


def column_name(typed_name: str) -> str:
    """What a column is called in a condition, where "author-gender" would need quotes."""
    name = normalize("NFC", typed_name).lower()
    return re.sub(r"\W+", "_", name).strip("_") or name


def tidied(text: str) -> str:
    return " ".join(normalize("NFC", text).replace("\u200b", "").split())


def label_key(text: str) -> str:
    """What the spellings of one label share."""
    folded = normalize("NFKC", text).replace("İ", "i").casefold().replace("’", "'")
    return re.sub(r"[\s\u200b-\u200f\ufeff]+", "", folded).removesuffix(".")


def parse_choices(given: Collection[str]) -> dict[str, str]:
    """By the column's name, from texts such as party=category."""
    choices = {}
    for each in given:
        name, _, choice = each.partition("=")
        if choice.partition(":")[0] not in CHOICES:
            raise InputError(f"--column-type is {each!r}; give COLUMN= and {', '.join(CHOICES)}.")
        choices[column_name(name)] = choice
    return choices


def undecided(corpus: str, column: str, doubts: Sequence[str], values: Cells) -> InputError:
    examples = list(dict.fromkeys(filter(None, values)))[:3]
    flags = (flag_with("--column-type", f"{column}={each}") for each in doubts)
    commands = " or ".join(f"`wordstab ingest metadata {corpus} {flag}`" for flag in flags)
    question = (
        "are codes or quantities" if "number" in doubts else "have the day or the month first"
    )
    return InputError(
        f"The values of {column!r}, such as {named(examples)}, do not show whether they "
        f"{question}; say which with {commands}, and then repeat this command."
    )


def _missing(role: str, texts: Collection[str]) -> set[str]:
    """Among countries NA is Namibia, and among languages nan is Min Nan."""
    markers = set(filter(_MISSING.fullmatch, texts))
    if any(re.match(r"-\d", text) for text in texts if text not in markers):
        markers = {text for text in markers if not text.startswith("-9")}  # as the year 99 BC
    if _NAMES_WORDS.search(role):
        return {text for text in markers if not text.isalpha()}
    if _NAMES_PLACES.search(role):
        shapes = {
            (len(text), text.isupper()) for text in texts if text not in markers and len(text) < 4
        }
        return {it for it in markers if not it.isalpha() or (len(it), it.isupper()) not in shapes}
    return markers


def _labels(counts: Counter[str]) -> dict[str, str]:
    """Each label in its commonest spelling."""
    spellings: dict[str, str] = {}
    return {text: spellings.setdefault(label_key(text), text) for text, _ in counts.most_common()}


def _ordered(role: str, counts: Counter[str], kind: str, finds_codes: bool) -> _Reading | None:
    """As numbers or as dates, whichever reads more of the documents."""
    numbers = numerals.read_numbers(counts, are_whole=role in ("year", "jahr"))
    if finds_codes and not _NAMES_IDS.search(role):
        codes = numerals.missing_codes(set(numbers.values()))
        counts = Counter({text: n for text, n in counts.items() if numbers.get(text) not in codes})
        numbers = {text: number for text, number in numbers.items() if number not in codes}
    if not kind and _are_codes(role, numbers):
        if len(numbers) < len(counts):
            return None
        return _Reading("category", {text: re.sub(r"\.0+$", "", text) for text in numbers})

    readings = []
    if kind in ("", "number"):
        readings.append(_as_numbers(role, numbers, counts.total(), is_sure=bool(kind)))
    if kind != "number":
        readings.append(_as_dates(role, counts, numbers, kind))
    sizes = [sum(counts[text] for text in reading.values) for reading in readings]
    is_enough = max(sizes) > 0 if kind else max(sizes) >= _MOSTLY * counts.total()
    # A year can be read as either, and is a number. 20200131 can too, and is a date.
    are_years = all(abs(number) < 10_000 for number in numbers.values())
    best = [reading for reading, size in zip(readings, sizes, strict=True) if size == max(sizes)]
    return best[0 if are_years else -1] if is_enough else None


def _are_codes(role: str, numbers: numerals.Numbers) -> bool:
    if _NAMES_IDS.search(role):
        return True
    if not numbers or _NAMES_QUANTITIES.search(role) or _NAMES_TIMES.search(role):
        return False
    has_zeros = any(re.match(r"0\d", text) for text in numbers)
    are_whole = all(re.fullmatch(r"-?\d+(\.0+)?", text) for text in numbers)
    return has_zeros or (are_whole and bool(_NAMES_CODES.search(role)))


def _as_numbers(role: str, numbers: numerals.Numbers, documents: int, is_sure: bool) -> _Reading:
    """A few whole numbers that many documents share may be codes, unless their name tells."""
    values = {text: numerals.as_text(number) for text, number in numbers.items()}
    distinct = set(numbers.values())
    may_be_codes = (
        2 < len(distinct) <= min(_MOST_CODES, documents / 2)
        and all(re.fullmatch(r"\d+(\.0+)?", text) for text in numbers)
        and not numerals.look_like_years(distinct)
        and not (is_sure or _NAMES_QUANTITIES.search(role) or _NAMES_TIMES.search(role))
    )
    return _Reading("number", values, ("category", "number") if may_be_codes else ())


def _as_dates(role: str, counts: Counter[str], numbers: numerals.Numbers, kind: str) -> _Reading:
    is_named_so = bool(kind or _NAMES_TIMES.search(role) or "month" in role)
    orders = [cast(dates.Order, kind)] if "first" in kind else dates.possible_orders(counts)
    moments = {}
    if len(numbers) == len(counts) and (is_named_so or not _NAMES_QUANTITIES.search(role)):
        moments = dates.read_serials({it: float(numbers[it]) for it in numbers}, is_named_so)
    # A few are tried first, so that a million titles are not parsed in vain.
    sample = [text for text, _ in counts.most_common(30) if not re.fullmatch(r"\d*[.,]\d+", text)]
    found = [dates.read_dates(sample, order, is_named_so) for order in orders]
    if not moments and 3 * max(map(len, found)) > len(sample):
        if len(orders) > 1:
            return _Reading("category", {text: text for text in counts}, orders)
        moments = dates.read_dates(counts, orders[0], is_named_so)
    if kind == "date" or all(moment.time() == time() for moment in moments.values()):
        return _Reading("date", {text: str(moment.date()) for text, moment in moments.items()})
    return _Reading("time", {text: str(moment) for text, moment in moments.items()})

"""Numbers and years as people write them, and the numbers that stand for a missing value."""

import re
from collections.abc import Collection
from decimal import Decimal
from unicodedata import normalize

Numbers = dict[str, Decimal]  # for each text that could be read

_GROUPING = r"[1-9]\d{0,2}(?:[%s '’]\d{3})+"
_WITH_POINT = re.compile(rf"(?i)[-+]?((\d+|{_GROUPING % ','})(\.\d*)?|\.\d+)(e[-+]?\d\d?)?")
_WITH_COMMA = re.compile(rf"(?i)[-+]?((\d+|{_GROUPING % '.'})(,\d*)?|,\d+)(e[-+]?\d\d?)?")
_YEAR = re.compile(
    r"""(?ix) [\[(]? (?: (?: c | ca | circa | about | around | um | vers | ~ ) \.? \s? )?
    (?: (?P<year> \d{4} ) (?: '?s | er | \? | [-–/] (?P<end> \d\d | \d{4} ) )?
      | a\.?d\.? \s? (?P<after> \d{1,4} )
      | (?P<counted> \d{1,4} ) \s? (?: a\.?d\.? | c\.?e\.? | n\.\s?chr\.? )
      | (?P<before> \d{1,4} ) \s? (?: b\.?c\.?(?:e\.?)? | v\.\s?chr\.? )
    ) \?? [\])]?"""
)
_MISSING_CODE = re.compile(r"-[1789]|-?(9+[6-9]|88+|77+)")


def read_numbers(texts: Collection[str], are_whole: bool = False) -> Numbers:
    """With the decimal mark that reads most. A span of years, such as 1850s, gives its first."""
    with_point, with_comma = _read(texts, _WITH_POINT, "."), _read(texts, _WITH_COMMA, ",")
    numbers = with_comma if len(with_comma) > len(with_point) else with_point
    if are_whole:  # so 1.850 has a point between its thousands
        numbers |= {it: with_comma[it] for it in with_comma if re.fullmatch(r"[12]\.\d{3}", it)}
    # 197576 is a session among years, and 2005-06 a month unless all such texts end a year later.
    spans = [text for text in texts if re.fullmatch(r"\d{4}[-/]?\d\d", text)]
    are_years = all((int(text[:4]) + 1) % 100 == int(text[-2:]) for text in spans)
    for text in texts:
        if text not in numbers and (match := _YEAR.fullmatch(text)):
            if match["before"]:
                numbers[text] = -Decimal(match["before"])
            elif are_years or len(match["end"] or "") != 2 or "–" in text:
                numbers[text] = Decimal(match["year"] or match["after"] or match["counted"])
    if are_years and len(spans) > 1:
        numbers |= {text: Decimal(text[:4]) for text in spans}
    return numbers


def as_text(number: Decimal) -> str:
    return str(int(number)) if number == int(number) else f"{number:f}".rstrip("0")


def look_like_years(values: Collection[Decimal]) -> bool:
    return all(1000 <= value <= 2100 for value in values)


def missing_codes(values: Collection[Decimal]) -> set[Decimal]:
    """Numbers such as -99 and 9999, where they lie far from all the others."""
    codes = {value for value in values if _MISSING_CODE.fullmatch(as_text(value))}
    others = set(values) - codes
    if others - {0} and look_like_years(others - {0}):
        return {
            code for code in codes | {Decimal(0)} if code in values and not 1000 <= code <= 2100
        }
    if not others:
        return set()
    lowest, highest = min(others), max(others)
    reach = max(highest - lowest, Decimal(5))
    return {
        code
        for code in codes
        if not lowest - reach <= code <= highest + reach or (lowest >= 0 and code <= -7)
    }


def _read(texts: Collection[str], pattern: re.Pattern[str], mark: str) -> Numbers:
    plain = str.maketrans(dict.fromkeys(",. '’") | {mark: "."})
    signed = ((text, normalize("NFKC", text).replace("−", "-")) for text in texts if len(text) < 40)
    return {
        text: Decimal(each.translate(plain)) for text, each in signed if pattern.fullmatch(each)
    }

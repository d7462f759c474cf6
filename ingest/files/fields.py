"""The fields of a record, which may nest. A path names one, with dots: user.description."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_MAX_DEPTH = 8
_LISTS_OF_WORDS = ("tokens", "words", "lemmas")


class Record(NamedTuple):
    number: int  # of its line or row
    fields: Mapping[str, Any]


def leaves(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each path with its value. A list of objects gives its paths once for each."""
    for key, value in fields.items():
        inner = value if isinstance(value, list) and value else [value]
        if not all(isinstance(each, dict) for each in inner):
            yield prefix + key, value
        elif prefix.count(".") < _MAX_DEPTH:
            for each in inner:
                yield from leaves(each, f"{prefix}{key}.")


def values_at(value: Any, path: str) -> list[Any]:
    """Whatever lies at a path, through any lists on the way."""
    if isinstance(value, list):
        return [
            found for each in value if isinstance(each, dict) for found in values_at(each, path)
        ]
    if not isinstance(value, dict):
        return []
    if path in value:  # a column's own name may have dots
        return [value[path]]
    key, _, rest = path.partition(".")
    return values_at(value[key], rest) if rest and key in value else []


def text_of(value: Any, path: str) -> str | None:
    """A value as text, or None if it is something else, such as an object."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # pandas writes NaN for a gap
        return ""
    if not isinstance(value, list):
        return None if isinstance(value, dict | bytes) else str(value)
    # A list holds words, sentences, sentences as lists of words, or pieces with their styles.
    pieces = [each.get("text") if isinstance(each, dict) else each for each in value]
    if all(isinstance(each, str) for each in pieces):
        are_words = path.rpartition(".")[2].lower() in _LISTS_OF_WORDS
        return (" " if are_words else "\n").join(map(str, pieces))
    if all(isinstance(each, list) and all(isinstance(w, str) for w in each) for each in value):
        return "\n".join(map(" ".join, value))
    return None


def metadata_of(fields: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """Values as text. {"meta": {"year": 1900}} gives meta_year; lists and bytes are left out."""
    found: dict[str, str] = {}
    for key, value in fields.items():
        if isinstance(value, dict) and not prefix:
            found |= metadata_of(value, f"{key}_")
        elif cell := value if isinstance(value, str) else cell_of(value):
            found[prefix + key] = cell
    return found


def cell_of(value: Any) -> str:
    """As a CSV file would hold it. One gap makes pandas hold a column of years as 1990.0."""
    if value is None or value != value or isinstance(value, list | dict | bytes):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)

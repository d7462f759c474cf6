"""Holding a value to its annotation: an argument of the API, a key of a study file or a setting.

pydantic would take True for 1 and a table for its columns' names, or else refuse NumPy's numbers.
"""

import math
import numbers
import os
import re
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from wordstab.errors import InputError, did_you_mean

NAMES = "names"  # marks a list of names, for which a column of texts is an easy mistake

_LISTS = (Iterable, Collection, Sequence, list, tuple)
_NOUNS: dict[Any, tuple[str, str]] = {
    str: ("a string", "strings"),
    int: ("a whole number", "whole numbers"),
    float: ("a number", "numbers"),
    bool: ("True or False", "truth values"),
    date: ("a date", "dates"),
    Path: ("a path", "paths"),
    os.PathLike: ("a path", "paths"),
}
_LONGEST_FILE_NAME = 255
_SURROGATE = re.compile(r"[\ud800-\udfff]")  # what is left of bytes that could not be decoded


@dataclass(frozen=True)
class Range:
    """Marks a number with the least and the most that it may be."""

    low: float
    high: float = math.inf

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high and math.isfinite(value)

    def __str__(self) -> str:
        if self.high == math.inf:
            return f"{self.low:,} or more"
        return f"a number from {self.low:,} to {self.high:,}"


Count = Annotated[int, Range(0)]
Positive = Annotated[int, Range(1)]
Share = Annotated[float, Range(0, 1)]


class _MisfitError(Exception):
    def __init__(self, value: Any, reason: str = "") -> None:
        self.value, self.reason = value, reason
        self.is_inside = False


def checked(name: str, value: Any, annotation: Any, *, called: str = "") -> Any:
    """The value in Python's own types, or an error. A file's key says what it is `called`."""
    try:
        return _fitted(value, annotation)
    except _MisfitError as misfit:
        found = f"{'holds' if misfit.is_inside else 'is'} {_shown(misfit.value)}"
        hint = ""
        if isinstance(misfit.value, str):
            hint = did_you_mean(misfit.value[:100].lower(), _choices(annotation))
        remedy = misfit.reason or f"give {wanted(annotation)}"
        if called:
            raise InputError(f"{called} {found}; {remedy}.{hint}") from None
        raise InputError(f"{found}; {remedy}.{hint}", argument=name) from None


def wanted(kind: Any, is_plural: bool = False) -> str:
    """An annotation in words."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Annotated:
        return "a list of names" if NAMES in arguments else wanted(arguments[0], is_plural)
    if origin in (Union, UnionType):
        skipped = (NoneType, str) if _takes_a_path(arguments) else (NoneType,)
        parts = (wanted(each, is_plural) for each in arguments if each not in skipped)
        return " or ".join(dict.fromkeys(parts))
    if origin is Literal:
        choices = ", ".join(map(repr, arguments))
        return "these" if is_plural else f"one of {choices}" if len(arguments) > 1 else choices
    if origin in (Mapping, dict):
        return f"a mapping to {wanted(arguments[1], True)}"
    if origin in _LISTS:
        items = "" if arguments[0] is Any else f" of {wanted(arguments[0], True)}"
        return f"{'lists' if is_plural else 'a list'}{items}"
    name = getattr(origin, "__name__", str(origin))
    return _NOUNS.get(origin, (f"a {name}", f"{name}s"))[is_plural]


def _fitted(value: Any, kind: Any) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Any or (origin in (Union, UnionType) and Any in arguments):
        return value
    value = plain(value)
    if origin is Annotated:
        return _marked(value, *arguments)
    if origin in (Union, UnionType):
        return _one_of(value, arguments)
    if origin is Literal:
        if isinstance(value, str | int | None) and value in arguments:
            return value
    elif origin in (Mapping, dict):
        if hasattr(value, "items") and not _is_table(value):
            return {_inner(k, arguments[0]): _inner(v, arguments[1]) for k, v in value.items()}
    elif origin in _LISTS:
        return _items(value, origin, arguments[0])
    elif isinstance(origin, type):
        return _single(value, origin)
    else:  # an annotation that cannot be checked, such as one in quotes
        return value
    raise _MisfitError(value)


def _single(value: Any, kind: type) -> Any:
    is_number = isinstance(value, numbers.Real | Decimal) and not isinstance(value, bool)
    if kind is bool:
        if value is None or (isinstance(value, int) and value in (0, 1)):
            return bool(value)
    elif kind is int:
        if is_number and (isinstance(value, int) or float(value).is_integer()):
            if abs(value) >= 2**63:
                raise _MisfitError(value, "give a smaller number")
            return int(value)
    elif kind is float:
        if is_number and value == value:
            return value if isinstance(value, int) else float(value)
    elif kind is str and isinstance(value, str):
        if not _SURROGATE.search(value):
            return value
        raise _MisfitError(value, "give valid Unicode text")
    elif kind is Path:
        if isinstance(value, str | os.PathLike):
            return Path(_path(value)).expanduser()
    elif isinstance(value, kind):
        return value
    raise _MisfitError(value)


def _one_of(value: Any, kinds: Sequence[Any]) -> Any:
    if value is None and NoneType in kinds:
        return None
    if _takes_a_path(kinds) and isinstance(value, str | os.PathLike):
        return _path(value)
    value = list(value) if isinstance(value, Iterator) else value  # each kind reads it
    misfits = []
    for kind in kinds:
        try:
            return _fitted(value, kind)
        except _MisfitError as misfit:
            misfits.append(misfit)
    raise max(misfits, key=lambda misfit: (bool(misfit.reason), misfit.is_inside))


def _items(value: Any, origin: Any, kind: Any) -> Any:
    if origin is tuple and isinstance(value, str):  # a repeatable option, given once
        return (_fitted(value, kind),)
    if isinstance(value, str | bytes) or not isinstance(value, Iterable) or _is_table(value):
        raise _MisfitError(value)
    if kind is Any and isinstance(value, origin):
        return value
    items = value.to_pylist() if hasattr(value, "to_pylist") else value
    return (tuple if origin is tuple else list)(_inner(item, kind) for item in items)


def _inner(item: Any, kind: Any) -> Any:
    item = plain(item)
    if kind is str and isinstance(item, int | float | os.PathLike):  # such as a product's id
        return str(item)
    try:
        return _fitted(item, kind)
    except _MisfitError as misfit:
        misfit.is_inside = True
        raise


def _marked(value: Any, kind: Any, mark: Any) -> Any:
    fitted = _fitted(value, kind)
    if isinstance(mark, Range) and fitted not in mark:
        raise _MisfitError(fitted, f"give {mark}")
    if mark == NAMES and hasattr(value, "dtype") and any(" " in name for name in fitted):
        reason = "give names in a list. To use texts, store them with `ingest_corpus` first"
        raise _MisfitError(value, reason)
    return fitted


def _path(value: Any) -> Any:
    text = os.fspath(value)
    with suppress(UnicodeError):
        if isinstance(text, str) and "\0" not in text:
            longest = max((len(os.fsencode(part)) for part in Path(text).parts), default=0)
            if longest <= _LONGEST_FILE_NAME or os.path.exists(text):  # noqa: PTH110
                return value
    raise _MisfitError(value, "no file can have that name")


def plain(value: Any) -> Any:
    """NumPy's scalars, as from a loop over an array, as Python's own."""
    if getattr(type(value), "ndim", None) is None or value.ndim != 0:
        return value
    is_time = getattr(value.dtype, "kind", "") == "M"  # nanoseconds would come as a number
    return (value.astype("datetime64[us]") if is_time else value).item()


def _is_table(value: Any) -> bool:
    """A table would pass for a list of its columns' names."""
    return hasattr(type(value), "columns")


def _takes_a_path(kinds: Sequence[Any]) -> bool:
    return any(getattr(kind, "__origin__", None) is os.PathLike for kind in kinds)


def _choices(kind: Any) -> list[str]:
    if get_origin(kind) is Literal:
        return list(map(str, get_args(kind)))
    return list(dict.fromkeys(each for part in get_args(kind) for each in _choices(part)))


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return f"{value[:40]!r}..." if len(value) > 40 else repr(value)
    if isinstance(value, int) and value.bit_length() > 100:
        return "huge"
    if isinstance(value, int | float | bytes | None):
        return reprlib.repr(value)
    name = "Path" if isinstance(value, Path) else type(value).__name__
    return f"{'an' if name[0].lower() in 'aeiou' or name == 'ndarray' else 'a'} {name}"

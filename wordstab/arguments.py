"""Arguments as the Python API takes them: one name or path, or several."""

import inspect
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from wordstab.errors import InputError, did_you_mean

_Options = TypeVar("_Options")
Names = str | Iterable[str]
PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def as_names(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"A path is needed, not a {type(path).__name__}; write it to a file first."
        )
    return Path(path).expanduser()


def as_paths(paths: Paths) -> list[Path]:
    # A table would pass for a list of its columns' names.
    is_list = isinstance(paths, Iterable) and not hasattr(paths, "columns")
    several: Any = paths if is_list and not isinstance(paths, str) else [paths]
    return [as_path(path) for path in several]


def from_keywords(kind: type[_Options], keywords: dict[str, Any]) -> _Options:
    """A dataclass of options, from the keywords that a function did not take itself."""
    known = inspect.signature(kind).parameters
    for name in keywords.keys() - known.keys():
        hint = did_you_mean(name, known) or f" See `help(wordstab.{kind.__name__})`."
        raise InputError(f"There is no argument {name!r}.{hint}")
    return kind(**{name: plain(value) for name, value in keywords.items()})


def check_top(top: int | None) -> None:
    if top is not None and top < 0:
        raise InputError(f"--top is {top}; give 0 or more.")


def plain(value: Any) -> Any:
    """NumPy's numbers, as from a loop over an array, as Python's own."""
    return value.item() if getattr(value, "ndim", None) == 0 else value

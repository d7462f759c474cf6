"""Arguments as the Python API takes them: one name or path, or several."""

import inspect
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from wordstab.errors import InputError, did_you_mean
from wordstab.options.annotations import NAMES, Range, checked

_Options = TypeVar("_Options")
Names = str | Annotated[Iterable[str], NAMES]
MinCount = Annotated[int, Range(2, 10**9)]  # of a question about texts
MaxUses = Annotated[int, Range(10, 10**9)]
PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def as_names(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def as_path(path: PathLike) -> Path:
    return Path(path).expanduser()


def as_paths(paths: Paths) -> list[Path]:
    return list(map(as_path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def from_keywords(kind: type[_Options], keywords: dict[str, Any]) -> _Options:
    """A dataclass of options, from the keywords that a function did not take itself."""
    known = inspect.signature(kind).parameters
    for name in keywords.keys() - known.keys():
        hint = did_you_mean(name, known) or f" See `help(wordstab.{kind.__name__})`."
        raise InputError(f"There is no argument {name!r}.{hint}")
    return kind(
        **{name: checked(name, it, known[name].annotation) for name, it in keywords.items()}
    )

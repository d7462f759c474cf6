"""One name or path, or several, as the Python API takes them."""

import os
from collections.abc import Iterable
from pathlib import Path

Names = str | Iterable[str]
PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def as_names(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def as_path(path: PathLike) -> Path:
    return Path(path).expanduser()


def as_paths(paths: Paths) -> list[Path]:
    return [as_path(paths)] if isinstance(paths, str | os.PathLike) else list(map(as_path, paths))

"""Progress bars: on standard error, and only where someone is watching."""

import sys
from collections.abc import Collection, Iterator
from typing import Any, NoReturn, TypeVar

from tqdm import tqdm

from wordstab.showing.messages import log

_Item = TypeVar("_Item")


def progress_bar(description: str, total: float | None, **options: Any) -> "tqdm[NoReturn]":
    hidden = not _is_watched()
    return tqdm(desc=description, total=total, disable=hidden, leave=False, delay=0.5, **options)


def note_progress(message: str) -> None:
    """A line for a log file, where no bar is shown."""
    if not _is_watched():
        log.info(message)


def _is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return is_notebook or (sys.stderr is not None and sys.stderr.isatty())


def with_progress(description: str, items: Collection[_Item], unit: str) -> Iterator[_Item]:
    return iter(progress_bar(description, len(items), unit=unit, iterable=items))

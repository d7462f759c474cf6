"""Progress bars: on standard error, and only where someone is watching."""

from collections.abc import Collection, Iterator
from typing import Any, NoReturn, TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")


def progress_bar(description: str, total: float | None, **options: Any) -> "tqdm[NoReturn]":
    return tqdm(desc=description, total=total, disable=None, leave=False, delay=0.5, **options)


def with_progress(description: str, items: Collection[_Item], unit: str) -> Iterator[_Item]:
    with progress_bar(description, len(items), unit=unit) as bar:
        for item in items:
            yield item
            bar.update()

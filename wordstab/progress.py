"""Progress bars: on standard error, and only where someone is watching."""

from typing import Any, NoReturn

from tqdm import tqdm


def progress_bar(description: str, total: float | None, **options: Any) -> "tqdm[NoReturn]":
    return tqdm(desc=description, total=total, disable=None, leave=False, delay=0.5, **options)

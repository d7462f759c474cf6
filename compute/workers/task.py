"""What a pool is given to do."""

from collections.abc import Callable
from typing import Protocol, TypeVar

_Result = TypeVar("_Result", covariant=True)


class Task(Protocol[_Result]):
    """Picklable work. It is called with a function that takes the share done so far."""

    @property
    def work(self) -> float:
        """Its cost relative to the other tasks."""

    def __call__(self, report: Callable[[float], None]) -> _Result: ...

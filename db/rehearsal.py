"""Finding out which analyses a call would ask for, without running them.

A study file rehearses the very function that it would call, so the two cannot disagree.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wordstab.db.analysis import Analysis

_IS_REHEARSING = ContextVar("is_rehearsing", default=False)


class _Stopped(BaseException):
    """Not an Exception, so that no handler on the way takes it for a failure."""


def stop(analyses: "Sequence[Analysis] | None" = None) -> None:
    """End a rehearsal, if this is one: at the runner, or else at the first write."""
    if _IS_REHEARSING.get():
        raise _Stopped(analyses)


def asked_by(call: Callable[[], object]) -> "Sequence[Analysis] | None":
    """None if the call has something else to store first."""
    token = _IS_REHEARSING.set(True)
    try:
        call()
    except _Stopped as stopped:
        return stopped.args[0]  # type: ignore[no-any-return]
    finally:
        _IS_REHEARSING.reset(token)
    return []

"""Other cores for the steps of reading that need only their own piece of text."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from wordstab.errors import InputError, WordstabError
from wordstab.system.processes import process_pool

# So much work is done here first, since a small corpus is over before a worker has started.
SECONDS_ALONE = 1.0
_MOST_WORKERS = 8  # one process reads the files and writes the corpus, and cannot feed more
_AHEAD = 2  # pieces for each worker
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")


class Workers:
    """Processes that start only once there proves to be enough to do."""

    def __init__(self, jobs: int | None = 1) -> None:
        self._jobs, self._count = jobs, 1
        self._seconds = 0.0
        self._executor: Any = None
        self._started: Future[int] | None = None

    def map(
        self,
        function: Callable[[_Piece], _Result],
        pieces: Iterable[_Piece],
        travels: Callable[[_Piece], bool] = lambda piece: True,
    ) -> Iterator[_Result]:
        """As the built-in `map`. A piece that `travels` may go to a worker, with `function`.

        No piece is asked for after one that does not, until its result has been taken.
        """
        waiting: deque[Future[_Result]] = deque()
        try:
            for future, may_go in self._futures(function, pieces, travels):
                waiting.append(future)
                most = _AHEAD * self._count if may_go else 0
                while waiting and (waiting[0].done() or len(waiting) > most):
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenExecutor as error:
            raise WordstabError(
                "A worker died, most likely for lack of memory; repeat the command with --jobs 1."
            ) from error

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)

    def _futures(
        self,
        function: Callable[[_Piece], _Result],
        pieces: Iterable[_Piece],
        travels: Callable[[_Piece], bool],
    ) -> Iterator[tuple[Future[_Result], bool]]:
        here: Future[_Result]
        try:
            for piece in pieces:
                if (may_go := travels(piece)) and self._are_ready(function):
                    yield self._executor.submit(function, piece), True
                    continue
                here, started = Future(), time.thread_time()
                here.set_result(function(piece))
                self._seconds += may_go * (time.thread_time() - started)
                yield here, may_go
        except InputError as error:  # it waits its turn, so that it comes alike with any --jobs
            here = Future()
            here.set_exception(error)
            yield here, False

    def _are_ready(self, function: object) -> bool:
        if self._jobs != 1 and not self._started and self._seconds >= SECONDS_ALONE:
            self._start(function)
        return bool(self._started and self._started.done())

    def _start(self, function: object) -> None:
        import multiprocessing

        import loky

        self._jobs = self._jobs or min(loky.cpu_count(), _MOST_WORKERS)
        if multiprocessing.current_process().daemon:  # as in a Pool, where it may have no children
            self._jobs = 1
        if self._jobs > 1:
            self._count = self._jobs
            prepare = partial(gc.set_threshold, _OBJECTS_BETWEEN_COLLECTIONS)
            self._executor = process_pool(self._count, prepare=prepare)
            # A worker that has unpickled the function has imported all that it needs.
            self._started = self._executor.submit(id, function)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Reading makes millions of small lists and no cycles, so looking for cycles is wasted."""
    before = gc.get_threshold()
    gc.set_threshold(before[0] and _OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)

"""Threads as the pool, for tasks whose kernels free the GIL. Nothing is imported or sent twice."""

import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController

from wordstab.arrays import Doubles
from wordstab.compute.workers.task import Task

# A kernel runs for about a millisecond, and by default would then wait five for the GIL.
_SWITCH_SECONDS = 1e-4
_LEAD = 0.03  # of its work, by which a task may get ahead of one that waits
_STOPPING_SECONDS = 2


class Threads:
    """At most `cores` tasks run at a time, in their order.

    Five runs would leave one of two cores idle for a round. So the last `sharing` tasks take turns,
    the one with the most work left first, and end together.
    """

    def __init__(self, cores: int, work: Sequence[float], sharing: int, shares: Doubles) -> None:
        self.capacity = 2 * cores
        self._work, self._shares, self._first_sharing = work, shares, len(work) - sharing
        self._free, self._turn = cores, threading.Condition()
        self._waiting: set[int] = set()
        self._threads: list[threading.Thread] = []
        self._is_stopped = False
        self.libraries = ThreadpoolController()

    def submit(self, task: Task[Any], index: int) -> Future[Any]:
        future: Future[Any] = Future()
        with self._turn:
            self._waiting.add(index)
        thread = threading.Thread(target=self._perform, args=(task, index, future), daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        return future

    def stop(self) -> None:
        """Each task ends at its next report. One that is far from it is not waited for."""
        with self._turn:
            self._is_stopped = True
            self._turn.notify_all()
        for thread in self._threads:
            thread.join(_STOPPING_SECONDS / len(self._threads))

    def _perform(self, task: Task[Any], index: int, future: Future[Any]) -> None:
        try:
            self._wait_for_turn(index)
            # OpenMP's limit is a thread's own.
            self.libraries.select(user_api="openmp").limit(limits=1)
            future.set_result(task(lambda share: self._report(index, share)))
        except BaseException as error:
            future.set_exception(error)
        with self._turn:
            self._free += 1
            self._turn.notify_all()

    def _report(self, index: int, share: float) -> None:
        self._shares[index] = share
        if self._is_stopped:
            raise CancelledError
        if index >= self._first_sharing and self._waiting:
            with self._turn:
                lead = max(map(self._left, self._waiting), default=0) - self._left(index)
                if lead > _LEAD * self._work[index]:
                    self._free += 1
                    self._waiting.add(index)
                    self._turn.notify_all()
                    self._wait_for_turn(index)

    def _left(self, index: int) -> float:
        return float(self._work[index] * (1 - self._shares[index]))

    def _wait_for_turn(self, index: int) -> None:
        def place(each: int) -> tuple[int, float, int]:
            return min(each, self._first_sharing), -self._left(each), each

        with self._turn:
            self._turn.wait_for(
                lambda: self._is_stopped or (self._free and index == min(self._waiting, key=place))
            )
            if self._is_stopped:
                raise CancelledError
            self._free -= 1
            self._waiting.remove(index)
            self._turn.notify_all()


@contextmanager
def threads(cores: int, work: Sequence[float], sharing: int, shares: Doubles) -> Iterator[Threads]:
    pool, usual = Threads(cores, work, sharing, shares), sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        # One thread a task is what makes the numbers the same for any number of jobs.
        with pool.libraries.limit(limits=1):
            yield pool
    finally:
        pool.stop()
        sys.setswitchinterval(usual)

"""Tasks in worker processes, one thread each, with one progress bar over them all."""

import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

import loky
import numpy as np

from wordstab.errors import InputError, WordstabError
from wordstab.progress import progress_bar

_Result = TypeVar("_Result", covariant=True)

# One thread a task is what makes the numbers the same for any number of jobs.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")} | {
    "VECLIB_MAXIMUM_THREADS": "1"
}
_IDLE_SECONDS = 120
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left{postfix}"


class Task(Protocol[_Result]):
    """Picklable work. It is called with a function that takes the share done so far."""

    @property
    def work(self) -> float:
        """Its cost relative to the other tasks."""

    def __call__(self, report: Callable[[float], None]) -> _Result: ...


def job_count(jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}; give 1 or more.")
    return jobs or int(loky.cpu_count())


@contextmanager
def running(
    description: str, tasks: Sequence[Task[_Result]], scratch: Path, jobs: int | None
) -> Iterator[Iterator[tuple[int, _Result]]]:
    """Gives each task's index and result as it finishes. An error in the block ends the workers."""
    if not tasks:
        yield iter(())
        return
    workers = min(job_count(jobs), len(tasks))
    # loky, since its workers do not run the caller's script again and can be killed.
    executor = loky.get_reusable_executor(
        workers,
        timeout=_IDLE_SECONDS,
        env=_ONE_THREAD,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )
    results = _results(executor, workers, description, tasks, scratch / "progress")
    try:
        yield results
    except loky.BrokenProcessPool as error:
        raise WordstabError(
            "A worker died, most likely for lack of memory. Finished work is kept; "
            "repeat the command with fewer --jobs."
        ) from error
    except BaseException:
        executor.shutdown(kill_workers=True)
        raise
    finally:
        results.close()


def _results(
    executor: Any, workers: int, description: str, tasks: Sequence[Task[_Result]], board: Path
) -> Generator[tuple[int, _Result], None, None]:
    shares = np.memmap(board, np.float64, "w+", shape=len(tasks))
    work = np.array([task.work for task in tasks])
    pending: dict[Future[_Result], int] = {}
    submitted = 0
    with progress_bar(description, 1.0, bar_format=_BAR, smoothing=0, miniters=0) as bar:
        while submitted < len(tasks) or pending:
            # Few ahead, so that finished results never pile up in memory.
            while submitted < len(tasks) and len(pending) < 2 * workers:
                pending[executor.submit(_perform, tasks[submitted], board, submitted)] = submitted
                submitted += 1
            finished, _ = wait(pending, timeout=0.25, return_when=FIRST_COMPLETED)
            for future in sorted(finished, key=pending.__getitem__):
                index = pending.pop(future)
                shares[index] = 1
                yield index, future.result()
            bar.set_postfix_str(f"{submitted - len(pending)} of {len(tasks)} runs", refresh=False)
            bar.update(min(float(np.average(shares, weights=work)), 1) - bar.n)


def _perform(task: Task[_Result], board: Path, index: int) -> _Result:
    shares = np.memmap(board, np.float64, "r+")
    return task(lambda share: shares.__setitem__(index, share))


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches every process of the terminal; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()

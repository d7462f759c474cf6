"""Tasks in worker processes, one thread each, with one progress bar over them all."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

import loky
import numpy as np

from wordstab.compute.workers import cluster
from wordstab.compute.workers.memory import free_bytes
from wordstab.errors import InputError, WordstabError
from wordstab.progress import progress_bar

log = logging.getLogger(__name__)

_Result = TypeVar("_Result", covariant=True)

_IDLE_SECONDS = 120
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left{postfix}"


class Task(Protocol[_Result]):
    """Picklable work. It is called with a function that takes the share done so far."""

    @property
    def work(self) -> float:
        """Its cost relative to the other tasks."""

    def __call__(self, report: Callable[[float], None]) -> _Result: ...


class _Pool(Protocol):
    @property
    def capacity(self) -> int:
        """Tasks to have submitted at once: few, so that results never pile up in memory."""

    def submit(self, task: Task[Any], index: int) -> Future[Any]: ...


def job_count(jobs: int | None, bytes_each: float = 0) -> int:
    """The jobs asked for, or else one for each core, as far as the free memory goes."""
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}; give 1 or more.")
    if jobs:
        return jobs
    cores = int(loky.cpu_count())
    fitting = max(int(free_bytes() // max(bytes_each, 1)), 1)
    if fitting < cores:
        log.info("Memory allows about %d of %d cores to work; --jobs overrides.", fitting, cores)
    return min(cores, fitting)


@contextmanager
def running(
    description: str,
    tasks: Sequence[Task[_Result]],
    scratch: Path,
    jobs: int | None,
    scheduler: str | None = None,
) -> Iterator[Iterator[tuple[int, _Result]]]:
    """Gives each task's index and result as it finishes. An error in the block stops the rest.

    The tasks run on this machine, or on the Dask cluster at `scheduler`.
    """
    if not tasks:
        yield iter(())
        return
    board = scratch / "progress"
    workers = min(job_count(jobs), len(tasks))
    opened = cluster.connected(scheduler, jobs) if scheduler else _local_pool(workers, board)
    with opened as pool, closing(_results(pool, description, tasks, board)) as results:
        yield results


def _results(
    pool: _Pool, description: str, tasks: Sequence[Task[_Result]], board: Path
) -> Generator[tuple[int, _Result], None, None]:
    # Written out, since a page that a full disk cannot back would kill whoever touches it.
    np.zeros(len(tasks)).tofile(board)
    shares = np.memmap(board, np.float64, "r+")
    work = np.array([task.work for task in tasks])
    pending: dict[Future[_Result], int] = {}
    submitted = 0
    with progress_bar(description, 1.0, bar_format=_BAR, smoothing=0, miniters=0) as bar:
        while submitted < len(tasks) or pending:
            while submitted < len(tasks) and len(pending) < pool.capacity:
                pending[pool.submit(tasks[submitted], submitted)] = submitted
                submitted += 1
            finished, _ = wait(pending, timeout=0.25, return_when=FIRST_COMPLETED)
            # Results before failures, so that a failure loses no finished work.
            for future in sorted(
                finished, key=lambda each: each.cancelled() or bool(each.exception())
            ):
                index = pending.pop(future)
                shares[index] = 1
                yield index, future.result()
            bar.set_postfix_str(f"{submitted - len(pending)} of {len(tasks)} done", refresh=False)
            bar.update(min(float(np.average(shares, weights=work)), 1) - bar.n)


@dataclass(frozen=True)
class _LocalPool:
    executor: Executor
    capacity: int
    board: Path  # where each task writes the share of it that is done

    def submit(self, task: Task[Any], index: int) -> Future[Any]:
        return self.executor.submit(_perform, task, self.board, index)


@contextmanager
def _local_pool(workers: int, board: Path) -> Iterator[_Pool]:
    # loky, since its workers do not run the caller's script again and can be killed.
    executor = loky.get_reusable_executor(
        workers,
        timeout=_IDLE_SECONDS,
        # One thread a task is what makes the numbers the same for any number of jobs.
        env=worker_environment(threads=1),
        initializer=start_worker,
        initargs=(os.getpid(),),
    )
    with stopped_on_error(executor, workers):
        yield _LocalPool(executor, 2 * workers, board)


@contextmanager
def stopped_on_error(executor: Any, workers: int) -> Iterator[None]:
    """Kill a loky executor's workers if the block fails, and explain the death of one."""
    try:
        yield
    except loky.BrokenProcessPool as error:
        raise WordstabError(
            "A worker died, most likely for lack of memory. Finished work is kept; "
            f"repeat the command with {'fewer --jobs' if workers > 1 else 'more memory free'}."
        ) from error
    except BaseException:
        executor.shutdown(kill_workers=True)
        raise


def _perform(task: Task[_Result], board: Path, index: int) -> _Result:
    shares = np.memmap(board, np.float64, "r+")
    return task(lambda share: shares.__setitem__(index, share))


def worker_environment(threads: int) -> dict[str, str]:
    limits = [f"{library}_NUM_THREADS" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")]
    return dict.fromkeys([*limits, "VECLIB_MAXIMUM_THREADS"], str(threads)) | {
        "TOKENIZERS_PARALLELISM": "false",
        # loky takes 300 MB of growth for a leak, and would restart a worker that holds a model.
        "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
    }


def start_worker(parent: int) -> None:
    """Make this process leave Ctrl-C to its parent, and end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()

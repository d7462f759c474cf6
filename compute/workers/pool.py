"""Tasks in threads, in processes or on a cluster, with one progress bar over them all."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import loky
import numpy as np

from wordstab.arrays import Doubles
from wordstab.compute.workers import cluster
from wordstab.compute.workers.memory import free_bytes
from wordstab.compute.workers.processes import processes
from wordstab.compute.workers.task import Submit, Task
from wordstab.compute.workers.threads import threads
from wordstab.showing.messages import log
from wordstab.showing.progress import progress_bar

_Result = TypeVar("_Result")

# With more, the little Python between two kernels would add up to a queue for the GIL.
_MOST_THREADS = 8
_NEARLY = 0.85  # a task that is this far is waited for a moment, to be stored with another
_BAR = "{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left{postfix}"


def job_count(jobs: int | None, bytes_each: float = 0) -> int:
    """The jobs asked for, or else one for each core, as far as the free memory goes."""
    if jobs:
        return jobs
    cores = int(loky.cpu_count())
    fitting = max(int(free_bytes() // max(bytes_each, 1)), 1)
    if fitting < cores:
        log.info("Memory allows about %d of %d cores to work; --jobs overrides.", fitting, cores)
    return min(cores, fitting)


@contextmanager
def running(
    description: str, tasks: Sequence[Task[_Result]], *where: Any, **needs: Any
) -> Iterator[Iterator[tuple[int, _Result]]]:
    """`running_in_batches`, a result at a time."""
    with running_in_batches(description, tasks, *where, **needs) as batches:
        yield chain.from_iterable(batches)


@contextmanager
def running_in_batches(
    description: str,
    tasks: Sequence[Task[_Result]],
    scratch: Path,
    jobs: int | None,
    scheduler: str | None = None,
    *,
    bytes_each: float = 0,
    frees_gil: bool = False,
) -> Iterator[Iterator[list[tuple[int, _Result]]]]:
    """Gives the index and result of the tasks that end together. An error stops the rest.

    The tasks run on the Dask cluster at `scheduler`, or else on this machine: in threads if they
    spend their time in code that `frees_gil`, and report often.
    """
    if not tasks:
        yield iter(())
        return
    # Written out, since a page that a full disk cannot back would kill whoever touches it.
    board = scratch / "progress"
    np.zeros(len(tasks)).tofile(board)
    shares = np.asarray(np.memmap(board, np.float64, "r+"))
    workers = min(job_count(jobs, 0 if scheduler else bytes_each), len(tasks))

    def capacity() -> int:
        """Tasks to have submitted at once: few, so that results never pile up in memory."""
        return (jobs or remote.capacity()) if scheduler else 2 * workers

    with ExitStack() as opened:
        submit: Submit
        if scheduler:
            remote = opened.enter_context(cluster.connected(scheduler))
            submit = remote.submit
        elif frees_gil and workers <= _MOST_THREADS:
            sharing = workers + len(tasks) % workers
            fits = sharing > workers and sharing * bytes_each < free_bytes()
            submit = opened.enter_context(threads(workers, sharing if fits else 0, shares))
        else:
            submit = opened.enter_context(processes(workers, board))
        yield opened.enter_context(closing(_results(submit, capacity, description, tasks, shares)))


def _results(
    submit: Submit,
    capacity: Callable[[], int],
    description: str,
    tasks: Sequence[Task[_Result]],
    shares: Doubles,
) -> Generator[list[tuple[int, _Result]], None, None]:
    work = np.array([task.work for task in tasks])
    with progress_bar(description, 1.0, bar_format=_BAR, smoothing=0, miniters=0) as bar:
        pending: dict[Future[_Result], int] = {}
        submitted = 0
        while submitted < len(tasks) or pending:
            while submitted < len(tasks) and len(pending) < capacity():
                pending[submit(tasks[submitted], submitted)] = submitted
                submitted += 1
            finished, _ = wait(pending, timeout=0.25, return_when=FIRST_COMPLETED)
            ending = [future for future, index in pending.items() if shares[index] >= _NEARLY]
            if finished:
                finished |= wait(ending, timeout=0.25).done
            failed = [each for each in finished if each.cancelled() or each.exception()]
            # Results before failures, so that a failure loses no finished work.
            if done := sorted(finished.difference(failed), key=pending.__getitem__):
                shares[[pending[future] for future in done]] = 1
                yield [(pending.pop(future), future.result()) for future in done]
            for future in failed:
                future.result()
            bar.set_postfix_str(f"{submitted - len(pending)} of {len(tasks)} done", refresh=False)
            bar.update(min(float(np.average(shares, weights=work)), 1) - bar.n)

"""Worker processes, whether they read text, train or run PyTorch."""

import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

_IDLE_SECONDS = 120
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def process_pool(
    workers: int,
    *,
    threads: int = 1,
    is_shared: bool = False,
    prepare: Callable[[], None] | None = None,
) -> Any:
    """An executor of loky's, whose workers do not run the caller's script again and can be killed.

    One that `is_shared` keeps its workers a while for the next caller. Each worker starts by
    calling `prepare`.
    """
    import loky

    environment = dict.fromkeys(_THREAD_LIMITS, str(threads)) | {
        "TOKENIZERS_PARALLELISM": "false",
        # loky takes 300 MB of growth for a leak, and would restart a worker that holds a model.
        "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
    }
    start = {"env": environment, "initializer": _start_worker, "initargs": (os.getpid(), prepare)}
    if is_shared:
        return loky.get_reusable_executor(workers, timeout=_IDLE_SECONDS, **start)
    return loky.ProcessPoolExecutor(workers, **start)


def _start_worker(parent: int, prepare: Callable[[], None] | None) -> None:
    """Make this process leave Ctrl-C to its parent, and end when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=end_with_parent, daemon=True).start()
    if prepare:
        prepare()

"""What every worker process needs, whether it reads text or trains."""

import os
import signal
import threading
import time

from wordstab.errors import InputError


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}; give 1 or more.")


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

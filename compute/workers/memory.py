"""How much more memory this process and its children may take."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def free_bytes() -> int:
    """The machine's free memory, or less under the limit of a container or a batch job."""
    return min([int(psutil.virtual_memory().available), *_room_in_groups()])


def _room_in_groups() -> Iterator[int]:
    """What Linux's control groups (version 2) leave, from this process's group up."""
    lines = _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else []
    for own in (Path(line.removeprefix("0::/")) for line in lines if line.startswith("0::/")):
        for group in (_GROUPS / each for each in (own, *own.parents)):
            # A group without a limit has no such file, or has "max" in it.
            with suppress(OSError, ValueError):
                limit = int((group / "memory.max").read_text())
                used = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                # Not the cached files, which the system gives up on demand.
                yield max(limit - int(used["anon"]), 0)

"""Writing a whole folder at once, without ever touching one that is someone else's."""

import glob
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from wordstab.errors import InputError


@contextmanager
def replacing(target: Path, is_ours: Callable[[Path], bool], command: str) -> Iterator[Path]:
    """Gives an empty folder, which takes the target's place if the block succeeds."""

    def check() -> None:
        if target.exists() and not (target.is_dir() and (_is_empty(target) or is_ours(target))):
            raise InputError(
                f"{target} holds files that `wordstab {command}` did not write; "
                "give a new or empty folder."
            )

    check()
    final = target.resolve()
    if Path.cwd().is_relative_to(final):
        raise InputError(
            f"{target} holds the current folder, so it cannot be replaced; give another."
        )
    final.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{final.name}.wordstab-"
    lock = final.with_name(f"{prefix}lock")
    with FileLock(lock):
        building = final.with_name(f"{prefix}{uuid.uuid4().hex}")
        try:
            building.mkdir()
            yield building
            check()
            if final.exists():
                final.rename(f"{building}-old")
            building.rename(final)
        finally:
            # Also what a killed command left.
            for left in final.parent.glob(f"{glob.escape(prefix)}*"):
                shutil.rmtree(left, ignore_errors=True)
    with suppress(OSError):
        lock.unlink()


def _is_empty(folder: Path) -> bool:
    return not any(folder.iterdir())

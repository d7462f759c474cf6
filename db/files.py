"""The folder beside the database, for bulk that no query needs."""

import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

_BULK_FOLDERS = ("corpora", "vectors")


class SideFolder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def lock(self, name: str) -> BaseFileLock:
        """A lock that the system frees when its process dies."""
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "locks" / name)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the same disk. Those that killed processes left are cleared."""
        for left in self.root.glob("scratch/*"):
            with suppress(Timeout), self.lock(left.name).acquire(blocking=False):
                self._clear_scratch(left)
        folder = self.root / "scratch" / uuid.uuid4().hex
        try:
            with self.lock(folder.name):
                folder.mkdir(parents=True)
                yield folder
        finally:
            self._clear_scratch(folder)
            # Leave no trace of a command that stored nothing.
            for empty in (self.root / "scratch", self.root / "locks", self.root):
                with suppress(OSError):
                    empty.rmdir()

    def place(self, finished: Path, name: str) -> None:
        """Move a file or folder from scratch to its name. Call it within a write."""
        target = self.root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            target.rename(finished.with_name(uuid.uuid4().hex))
        finished.replace(target)

    def keep_only(self, names: Collection[str]) -> None:
        for folder in _BULK_FOLDERS:
            for path in self.root.glob(f"{folder}/*"):
                if f"{folder}/{path.name}" in names:
                    continue
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()

    def _clear_scratch(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            (self.root / "locks" / folder.name).unlink()

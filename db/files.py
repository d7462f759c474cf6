"""The folder beside the database, for bulk that no query needs."""

import re
import shutil
import uuid
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from wordstab.showing.messages import log
from wordstab.system.disks import flush, flush_names, needing_room

if TYPE_CHECKING:
    from filelock import BaseFileLock


_NAME = re.compile(r"(?m)^(?:corpora|vectors)/\w[\w.]*$")


class SideFolder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def lock(self, name: str) -> "BaseFileLock":
        """A lock that the system frees when its process dies."""
        from filelock import FileLock  # commands that only read never need it

        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / "locks" / name)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A temporary folder on the same disk. Those that killed processes left are cleared."""
        for left in self.root.glob("scratch/*"):
            with suppress(TimeoutError), self.lock(left.name).acquire(blocking=False):
                self._clear_scratch(left)
        folder = self.root / "scratch" / uuid.uuid4().hex
        try:
            with needing_room(self.root), self.lock(folder.name):
                folder.mkdir(parents=True)
                yield folder
        finally:
            self._clear_scratch(folder)
            # Leave no trace of a command that stored nothing.
            for empty in (self.root / "scratch", self.root / "locks", self.root):
                with suppress(OSError):
                    empty.rmdir()

    @contextmanager
    def changing(
        self, user: str, before: Set[str], after: Set[str], staged: Mapping[str, Path]
    ) -> Iterator[None]:
        """Around a commit: moves the `staged` files in, and then deletes what nobody uses.

        Several databases may come to use one folder, by a renaming, a copy or a link. So each
        lists its files here, under a name that no copy of it has: the `user`.
        """
        with needing_room(self.root), self.lock("users"):
            own = self._list_of(user, before)
            listed = {*before, *after, *_lines(own)}
            _write_lines(own, listed)
            for name, finished in staged.items():
                self._place(finished, self.root / name)
            # A power cut must not keep the commit and lose the files that it names.
            folders = {(self.root / name).parent for name in staged}
            for folder in (*folders, own.parent, self.root, self.root.parent):
                flush_names(folder)
            yield
            lists = (path for path in own.parent.glob("*.txt") if path != own)
            unused, others = listed - after, {name for path in lists for name in _lines(path)}
            if kept := unused & others:
                log.info("%d files stay in %s, for another database.", len(kept), self.root)
            for path in (self.root / name for name in unused - others):
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            _write_lines(own, after)

    def _list_of(self, user: str, files: Set[str]) -> Path:
        lists = self.root / "users"
        own = lists / f"{user}-{self.root.stat().st_ino}.txt"
        is_link = self.root.is_symlink()
        if not lists.exists():
            # With no list to go by, what is here may be anyone's.
            lists.mkdir()
            found = [*self.root.glob("corpora/*"), *self.root.glob("vectors/*")]
            names = {f"{path.parent.name}/{path.name}" for path in found}
            _write_lines(lists / "unknown.txt", names if is_link else names - files)
        elif not own.exists() and not is_link:
            # The database and its folder were copied together, and so was its list.
            identity, folder = user.rpartition("-")[0], own.stem.rpartition("-")[2]
            earlier = list(lists.glob(f"{identity}-*.txt"))
            if len(earlier) == 1 and not earlier[0].stem.endswith(f"-{folder}"):
                earlier[0].rename(own)
        return own

    def _place(self, finished: Path, target: Path) -> None:
        flush(finished)
        target.parent.mkdir(exist_ok=True)
        if target.is_dir():
            target.rename(finished.with_name(uuid.uuid4().hex))
        finished.replace(target)

    def _clear_scratch(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            (self.root / "locks" / folder.name).unlink()


def _lines(path: Path) -> list[str]:
    """Only names inside the folder, whatever the file holds."""
    return _NAME.findall(path.read_text()) if path.exists() else []


def _write_lines(path: Path, names: Set[str]) -> None:
    path.with_suffix(".part").write_text("".join(f"{name}\n" for name in sorted(names)))
    flush(path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)

"""Finding the files that a study names: the user's own, and those of public collections."""

import glob
import os
import re
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from wordstab.errors import InputError
from wordstab.ingest.fetch.catalog import Pin, near_paths, pinned_under
from wordstab.ingest.fetch.download import cache_folder
from wordstab.options.arguments import as_path
from wordstab.showing.messages import log


@dataclass
class Places:
    data: Path | None  # as the user gave it
    beside_file: Path
    # What must be in the cache before the paths found so far can be read.
    downloads: dict[str, list[Pin]] = field(default_factory=dict)
    _copies: set[Path] = field(default_factory=set)

    @property
    def folder(self) -> Path:
        return self.data or self.beside_file

    def is_outside(self, real: Path) -> bool:
        """Whether a study has no business there. The cache has only public collections."""
        homes = [self.folder, *(cache_folder() / each for each in self.downloads)]
        return not any(real.is_relative_to(each.resolve()) for each in homes)

    def reached(self, paths: list[Path]) -> list[Path]:
        """Where these paths really are, and where the links in their folders lead."""
        found: dict[Path, None] = {}
        waiting = deque(paths)
        while waiting:
            real = Path(os.path.realpath(waiting.popleft()))
            if real not in found and not self.is_outside(real):
                waiting += sorted(each for each in real.rglob("*") if each.is_symlink())
            found[real] = None
        return list(found)

    def find(self, typed: str, collection: str | None, may_be_own: bool) -> list[Path]:
        """`may_be_own` allows the user's file, such as metadata, if the collection has none."""
        if re.search(r"[\0-\x1f]", typed):  # TOML reads "texts\new" as holding a line end
            raise InputError(f"The path {typed!r} has an escape in it; write / between folders.")
        if collection is not None and (found := self._in_collection(collection, typed, may_be_own)):
            return found
        if found := _on_disk(self.folder, typed):
            return found
        raise InputError(
            f"{self.folder / as_path(typed)} does not exist; paths are relative to --data, or to "
            "the study file."
        )

    def _in_collection(self, collection: str, typed: str, may_lack: bool) -> list[Path]:
        pinned = pinned_under(collection, typed)
        if self.data and (self.data / collection).is_dir():
            return self._in_copy(self.data / collection, typed, may_lack)
        if not (pinned or may_lack):
            hint = near_paths(collection, typed)
            raise InputError(f"The collection {collection!r} has no {typed!r}.{hint}")
        for pins in pinned.values():
            earlier = self.downloads.get(collection, [])
            self.downloads[collection] = list(dict.fromkeys(earlier + pins))
        return [cache_folder() / collection / path for path in pinned]

    def _in_copy(self, copy: Path, typed: str, may_lack: bool) -> list[Path]:
        if copy not in self._copies:
            self._copies.add(copy)
            log.info("Using %s in place of the public collection.", copy)
        found = _on_disk(copy, typed)
        if not (found or may_lack):
            raise InputError(f"{copy / typed} does not exist; add it, or leave out --data.")
        return found


def _on_disk(folder: Path, typed: str) -> list[Path]:
    path = folder / as_path(typed)
    if path.exists():
        return [path]
    return [folder / each for each in sorted(glob.glob(typed, root_dir=folder))]  # noqa: PTH207 (it may be absolute)

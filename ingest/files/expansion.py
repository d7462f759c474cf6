"""How far a file on disk has been read, and how much it may unpack to."""

from collections.abc import Callable
from dataclasses import dataclass

from wordstab.errors import InputError
from wordstab.ingest.files.streams import WatchedStream

MAX_EXPANSION = 500  # text shrinks about 4 times
FREE_EXPANSION_BYTES = 32 << 20


@dataclass
class ExpansionMeter:
    """What was read ahead earns no room, so a file that goes too far is stopped near its start."""

    location: str
    size: int  # 0 for a pipe
    on_progress: Callable[[int], object]
    file: WatchedStream | None = None
    _reported: int = 0
    _sought: int = 0
    _unpacked: int = 0

    def read(self, size: int) -> None:
        if self.size:  # the start of a zip archive is read twice
            size = min(size, self.size - self._reported)
        self._reported += size
        self.on_progress(size)

    def seek_member(self, size: int) -> None:
        """A zip archive's members are read from the disk, and not through `file`."""
        self._sought = min(self._sought + size, self.size)
        self.read(size)

    def unpack(self, size: int) -> None:
        self._unpacked += size
        packed = self._sought + (self.file.position if self.file else 0)
        if self._unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
            raise InputError(
                f"{self.location}: expands over {MAX_EXPANSION} times, which real data does not; "
                "unpack it first if you trust it."
            )

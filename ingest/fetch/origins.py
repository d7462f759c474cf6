"""Where files come from: a web server or a folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote

from wordstab.arguments import as_path
from wordstab.errors import InputError, WordstabError

GITHUB = "https://raw.githubusercontent.com"
MAX_BYTES = 200_000_000  # many times the largest pinned file


@dataclass
class Sink:
    """A file that reports its growth, and refuses to grow without end."""

    file: IO[bytes]
    name: str
    on_write: Callable[[int], object]

    def write(self, data: bytes) -> None:
        if self.file.tell() + len(data) > MAX_BYTES:
            raise WordstabError(f"{self.name} is over {MAX_BYTES:,} bytes; try another --mirror.")
        self.on_write(self.file.write(data))

    def flush(self) -> None:
        pass


@dataclass(frozen=True)
class Folder:
    root: Path

    def copy(self, path: str, sink: Sink) -> bool:
        """Whether the origin has the file."""
        if not (self.root / path).is_file():
            return False
        with (self.root / path).open("rb") as file:
            shutil.copyfileobj(file, sink)
        return True


@dataclass(frozen=True)
class Server:
    root: str

    def copy(self, path: str, sink: Sink) -> bool:
        from pooch import HTTPDownloader
        from requests import RequestException

        try:
            HTTPDownloader(chunk_size=1 << 16)(f"{self.root}/{quote(path)}", sink, None)
        except RequestException as error:
            status = error.response.status_code if error.response is not None else None
            if status == 404:
                return False
            cause = f"HTTP {status}" if status else type(error).__name__
            raise WordstabError(
                f"Could not download {sink.name} ({cause}). Finished files are kept; repeat the "
                "command, or name another source with --mirror."
            ) from error
        return True


def origin_at(mirror: str | None) -> Folder | Server:
    if mirror is None or mirror.lower().startswith(("http://", "https://")):
        return Server(GITHUB if mirror is None else mirror.rstrip("/"))
    if not mirror or not as_path(mirror).is_dir():
        raise InputError(f"--mirror {mirror!r} is neither a folder nor an http(s) address.")
    return Folder(as_path(mirror))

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
_RETRIES, _BACKOFF_SECONDS, _TIMEOUT_SECONDS = 5, 0.5, 30
_BUSY = (429, 500, 502, 503, 504)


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

    def restart(self) -> None:
        self.file.seek(0)
        self.file.truncate()


@dataclass(frozen=True)
class Folder:
    root: Path

    def copy(self, path: str, sink: Sink) -> bool:
        """Whether the origin has the file."""
        if not (self.root / path).is_file():
            return False
        sink.restart()
        with (self.root / path).open("rb") as file:
            shutil.copyfileobj(file, sink)
        return True


@dataclass(frozen=True)
class Server:
    root: str

    def copy(self, path: str, sink: Sink) -> bool:
        """Goes on from what the sink holds, and again after each break that brought something."""
        from requests import RequestException

        while True:
            held = sink.file.tell()
            try:
                return self._copy_rest(path, sink)
            except RequestException as error:
                if sink.file.tell() > held:
                    continue
                status = error.response.status_code if error.response is not None else None
                cause = f"HTTP {status}" if status else type(error).__name__
                raise WordstabError(
                    f"Could not download {sink.name} ({cause}). What has come is kept; repeat the "
                    "command, or name another source with --mirror."
                ) from error

    def _copy_rest(self, path: str, sink: Sink) -> bool:
        from requests import Session
        from requests.adapters import HTTPAdapter, Retry  # type: ignore[attr-defined]

        retry = Retry(
            _RETRIES, status_forcelist=_BUSY, backoff_factor=_BACKOFF_SECONDS, raise_on_status=False
        )
        # A range counts the bytes as they are sent, so they must not be compressed.
        rest = {"Range": f"bytes={sink.file.tell()}-", "Accept-Encoding": "identity"}
        with Session() as session:
            session.mount(self.root, HTTPAdapter(max_retries=retry))
            response = session.get(
                f"{self.root}/{quote(path)}",
                headers=rest if sink.file.tell() else {},
                stream=True,
                timeout=_TIMEOUT_SECONDS,
            )
            if response.status_code in (404, 416):  # the latter if nothing is left
                return response.status_code == 416
            response.raise_for_status()
            if response.status_code != 206:
                sink.restart()
            for chunk in response.iter_content(1 << 16):
                sink.write(chunk)
        return True


def origin_at(mirror: str | None) -> Folder | Server:
    if mirror is None or mirror.lower().startswith(("http://", "https://")):
        return Server(GITHUB if mirror is None else mirror.rstrip("/"))
    if not mirror or not as_path(mirror).is_dir():
        raise InputError(f"--mirror {mirror!r} is neither a folder nor an http(s) address.")
    return Folder(as_path(mirror))

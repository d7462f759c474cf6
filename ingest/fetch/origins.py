"""Where files come from: a web server or a folder."""

import logging
import shutil
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path
from time import sleep, time
from typing import IO, TYPE_CHECKING
from urllib.parse import quote

from wordstab.errors import InputError, WordstabError
from wordstab.options.arguments import as_path

if TYPE_CHECKING:
    from requests import RequestException, Response

log = logging.getLogger(__name__)

GITHUB = "https://raw.githubusercontent.com"
MAX_BYTES = 200_000_000  # many times the largest pinned file
_RETRIES, _BACKOFF_SECONDS, _TIMEOUT_SECONDS = 5, 0.5, 30
_RATE_LIMIT_SECONDS = 60  # what a 429 gets if it names no pause
_NOTICEABLE_SECONDS, _LONGEST_PAUSE_SECONDS = 5, 3600
_BUSY = (408, 429, 500, 502, 503, 504)


@dataclass
class Sink:
    """A file that refuses to grow without end."""

    file: IO[bytes]
    name: str

    def write(self, data: bytes) -> None:
        if self.file.tell() + len(data) > MAX_BYTES:
            raise WordstabError(f"{self.name} is over {MAX_BYTES:,} bytes; try another --mirror.")
        self.file.write(data)

    def restart(self) -> None:
        self.file.seek(0)
        self.file.truncate()


@dataclass(frozen=True)
class Folder:
    root: Path

    def close(self) -> None:
        """It holds nothing open."""

    def copy(self, path: str, sink: Sink) -> bool:
        """Whether the origin has the file."""
        if not (self.root / path).is_file():
            return False
        sink.restart()
        with (self.root / path).open("rb") as file:
            shutil.copyfileobj(file, sink)
        return True


class Server:
    def __init__(self, root: str) -> None:
        from requests import Session

        # One connection serves all files, of which a collection may have a thousand.
        self.root, self._session = root, Session()

    def close(self) -> None:
        self._session.close()

    def copy(self, path: str, sink: Sink) -> bool:
        """Goes on from what the sink holds. Only tries that get no further than before count."""
        from requests import RequestException

        furthest, failures = sink.file.tell(), 0
        while True:
            try:
                return self._copy_rest(path, sink)
            except RequestException as error:
                if sink.file.tell() > furthest:
                    furthest, failures = sink.file.tell(), 0
                else:
                    _wait_or_give_up(error, failures, sink.name)
                    failures += 1

    def _copy_rest(self, path: str, sink: Sink) -> bool:
        # A range counts the bytes as they are sent, so they must not be compressed.
        rest = {"Range": f"bytes={sink.file.tell()}-", "Accept-Encoding": "identity"}
        with self._session.get(
            f"{self.root}/{quote(path)}",
            headers=rest if sink.file.tell() else {},
            stream=True,
            timeout=_TIMEOUT_SECONDS,
        ) as response:
            if response.status_code in (404, 416):  # the latter if nothing is left
                return response.status_code == 416
            response.raise_for_status()
            if response.status_code != 206:
                sink.restart()
            for chunk in response.iter_content(1 << 16):
                sink.write(chunk)
        return True


def _wait_or_give_up(error: "RequestException", failures: int, name: str) -> None:
    response = error.response
    cause = type(error).__name__ if response is None else f"HTTP {response.status_code}"
    asked = None if response is None else _pause_asked(response)
    if response is None:
        may_pass = not isinstance(error, ValueError)  # as requests raises for a malformed address
    else:
        may_pass = response.status_code in _BUSY or asked is not None
    pause = asked or _BACKOFF_SECONDS * 2**failures
    if asked:
        cause += f", and the server asks for a pause of {asked:,.0f} s"
    elif response is not None and response.status_code == 429:
        pause = max(pause, _RATE_LIMIT_SECONDS)
    if not may_pass or failures == _RETRIES or pause > _LONGEST_PAUSE_SECONDS:
        raise WordstabError(
            f"Could not download {name} ({cause}). What has come is kept; repeat the command "
            "later, or name another source with --mirror."
        ) from error
    if pause >= _NOTICEABLE_SECONDS:
        log.info("Waiting to ask again for %s (%s).", name, cause)
    sleep(pause)


def _pause_asked(response: "Response") -> float | None:
    """Retry-After holds either seconds or a date."""
    header = response.headers.get("Retry-After", "").strip()
    if header.isdecimal():
        return float(header)
    try:
        return max(parsedate_to_datetime(header).timestamp() - time(), 0)
    except (ValueError, OverflowError):
        return None


def origin_at(mirror: str | None) -> Folder | Server:
    if mirror is None or mirror.lower().startswith(("http://", "https://")):
        return Server(GITHUB if mirror is None else mirror.rstrip("/"))
    if not mirror or not as_path(mirror).is_dir():
        raise InputError(f"--mirror {mirror!r} is neither a folder nor an http(s) address.")
    return Folder(as_path(mirror))

"""Where files come from: a web server or a folder."""

import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote

from requests import RequestException, Session
from requests.adapters import HTTPAdapter
from requests.exceptions import ChunkedEncodingError
from urllib3 import BaseHTTPResponse, Retry

from wordstab.errors import InputError, WordstabError
from wordstab.options.arguments import as_path

log = logging.getLogger(__name__)

GITHUB = "https://raw.githubusercontent.com"
MAX_BYTES = 200_000_000  # many times the largest pinned file
_RETRIES, _TIMEOUT_SECONDS, _LONGEST_PAUSE_SECONDS = 5, 30, 3600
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


class _Retry(Retry):
    """Says why it waits, and gives up sooner than wait for hours."""

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        if response is not None and (seconds := self.get_retry_after(response)):
            cause = f"HTTP {response.status}, and the server asks for a pause of {seconds:,.0f} s"
            if seconds >= _LONGEST_PAUSE_SECONDS:
                raise RequestException(cause)
            log.info("Waiting to ask again (%s).", cause)
        super().sleep(response)


class Server:
    def __init__(self, root: str) -> None:
        # One connection serves all files, of which a collection may have a thousand.
        self.root, self._session = root, Session()
        retry = _Retry(_RETRIES, backoff_factor=1, status_forcelist=_BUSY, raise_on_status=False)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(max_retries=retry))

    def close(self) -> None:
        self._session.close()

    def copy(self, path: str, sink: Sink) -> bool:
        """Goes on from what the sink holds. Only tries that get no further than before count."""
        furthest, failures = sink.file.tell(), 0
        while True:
            try:
                return self._copy_rest(path, sink)
            except RequestException as error:
                failures = 0 if sink.file.tell() > furthest else failures + 1
                furthest = max(furthest, sink.file.tell())
                # Retry sees to all that fails before the body starts.
                if failures > (_RETRIES if isinstance(error, ChunkedEncodingError) else 0):
                    raise WordstabError(
                        f"Could not download {sink.name} ({error!s:.200}). What has come is kept; "
                        "repeat the command later, or name another source with --mirror."
                    ) from error

    def _copy_rest(self, path: str, sink: Sink) -> bool:
        # A range counts the bytes as they are sent, so they must not be compressed.
        rest = {"Range": f"bytes={sink.file.tell()}-", "Accept-Encoding": "identity"}
        with self._session.get(
            f"{self.root}/{quote(path)}",
            headers=rest if sink.file.tell() else {},
            stream=True,
            timeout=_TIMEOUT_SECONDS,
        ) as response:
            status = response.status_code
            if status in (403, 404, 416):  # S3 says 403 of a missing file; 416: nothing is left
                return status == 416
            if not response.ok:
                raise RequestException(f"HTTP {status}")
            if status != 206:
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

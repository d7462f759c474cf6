"""Where files come from: a web server or a folder."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import quote

from requests import RequestException, Session
from requests.adapters import HTTPAdapter
from requests.exceptions import ChunkedEncodingError
from urllib3 import BaseHTTPResponse, Retry

from wordstab.errors import InputError, WordstabError
from wordstab.options.arguments import as_path
from wordstab.showing.messages import log

GITHUB = "https://raw.githubusercontent.com"
MAX_BYTES = 200_000_000  # many times the largest pinned file
_RETRIES, _TIMEOUT_SECONDS, _LONGEST_PAUSE_SECONDS = 5, 30, 3600
_CHUNK_BYTES = 1 << 16
_BUSY = (408, 429, 500, 502, 503, 504)


# Adds what a file lacks of a path at the origin, and says whether the origin has that path.
Copy = Callable[[str, IO[bytes]], bool]


class _Retry(Retry):
    """Says why it waits, and gives up sooner than wait for hours."""

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        if response is not None and (seconds := self.get_retry_after(response)):
            cause = f"HTTP {response.status}, and the server asks for a pause of {seconds:,.0f} s"
            if seconds >= _LONGEST_PAUSE_SECONDS:
                raise RequestException(cause)
            log.info("Waiting to ask again (%s).", cause)
        super().sleep(response)


@contextmanager
def origin_at(mirror: str | None) -> Iterator[Copy]:
    if mirror is None or mirror.lower().startswith(("http://", "https://")):
        retry = _Retry(_RETRIES, backoff_factor=1, status_forcelist=_BUSY, raise_on_status=False)
        # One connection serves all files, of which a collection may have a thousand.
        with Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            yield partial(_from_server, session, (mirror or GITHUB).rstrip("/"))
    elif mirror and as_path(mirror).is_dir():
        yield partial(_from_folder, as_path(mirror))
    else:
        raise InputError(f"--mirror {mirror!r} is neither a folder nor an http(s) address.")


def _from_folder(root: Path, path: str, file: IO[bytes]) -> bool:
    if is_there := (root / path).is_file():
        with (root / path).open("rb") as source:
            _write(file, iter(partial(source.read, _CHUNK_BYTES), b""), path, is_whole=True)
    return is_there


def _from_server(session: Session, root: str, path: str, file: IO[bytes]) -> bool:
    """Only tries that get no further than before count."""
    furthest, failures = file.tell(), 0
    while True:
        # A range counts the bytes as they are sent, so they must not be compressed.
        rest = {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
        address, headers = f"{root}/{quote(path)}", rest if file.tell() else {}
        try:
            with session.get(
                address, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS
            ) as got:
                status = got.status_code
                if status in (403, 404, 416):  # S3 says 403 of a missing file; 416: nothing is left
                    return status == 416
                if not got.ok:
                    raise RequestException(f"HTTP {status}")
                _write(file, got.iter_content(_CHUNK_BYTES), path, is_whole=status != 206)
            return True
        except RequestException as error:
            failures = 0 if file.tell() > furthest else failures + 1
            furthest = max(furthest, file.tell())
            # Retry sees to all that fails before the body starts.
            if failures > (_RETRIES if isinstance(error, ChunkedEncodingError) else 0):
                raise WordstabError(
                    f"Could not download {Path(path).name} ({error!s:.200}). What has come is "
                    "kept; repeat the command later, or name another source with --mirror."
                ) from error


def _write(file: IO[bytes], chunks: Iterable[bytes], path: str, is_whole: bool) -> None:
    if is_whole:
        file.seek(0)
        file.truncate()
    for chunk in chunks:
        if file.tell() + len(chunk) > MAX_BYTES:
            raise WordstabError(f"{path} is over {MAX_BYTES:,} bytes; try another --mirror.")
        file.write(chunk)

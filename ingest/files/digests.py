"""The SHA-256 of a user's inputs, taken while they are read."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from wordstab.system.outputs import digest_of


class Digests:
    """The digests of the files on disk that were used, by the path that the user named."""

    def __init__(self) -> None:
        self._files: dict[Path, list[tuple[str, str]]] = defaultdict(list)
        self._is_used = False

    @contextmanager
    def taking(self, named: Path, name: str, file: IO[bytes]) -> Iterator[IO[bytes]]:
        """`file`, to be read in its place. It counts if `use` is called meanwhile."""
        hashing, self._is_used = _Hashing(file), False
        yield cast(IO[bytes], hashing)
        if self._is_used:
            while hashing.read(1 << 20):  # zip and Parquet files are not read from start to end
                pass
            self._files[named].append((name, hashing.digest.hexdigest()))

    def use(self) -> None:
        self._is_used = True

    def of(self, paths: Iterable[Path]) -> dict[str, Any]:
        """One file's own digest, or else that of the lines which `sha256sum` prints for them."""
        paths = list(dict.fromkeys(paths))
        files = sorted(file for path in paths for file in self._files[path])
        if len(paths) == len(files) == 1 and not paths[0].is_dir():
            return {"sha256": files[0][1]}
        return _of_listing(files)


def checksum(path: Path) -> dict[str, Any]:
    """The same for a file, or all files of a folder, by reading it again. A pipe has none."""
    with suppress(OSError):
        if path.is_file():
            return {"sha256": digest_of(path)}
        if path.is_dir():
            names = [it.relative_to(path) for it in path.rglob("*") if it.is_file()]
            shown = [it.as_posix() for it in names if not any(p[0] == "." for p in it.parts)]
            return _of_listing([(name, digest_of(path / name)) for name in sorted(shown)])
    return {}


def _of_listing(files: list[tuple[str, str]]) -> dict[str, Any]:
    listing = "".join(f"{digest}  {name}\n" for name, digest in files)
    return {"sha256": hashlib.sha256(os.fsencode(listing)).hexdigest(), "files": len(files)}


class _Hashing:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.digest = file, hashlib.sha256()

    def read(self, size: int) -> bytes:
        self.digest.update(data := self._file.read(size))
        return data

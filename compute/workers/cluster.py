"""A dask.distributed cluster as the pool. Each task takes its corpora along, so that workers
need no shared file system."""

import io
import pickle
import platform
import tempfile
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from wordstab.db.corpus_files import CorpusFolder
from wordstab.errors import InputError, WordstabError
from wordstab.showing.messages import log

CONNECT_SECONDS = 10
# Beyond the running tasks, so that an adaptive cluster sees a reason to grow.
_BACKLOG = 16
_DECIDING_PACKAGES = ("wordstab", "numpy", "scipy", "numba", "gensim")

Files = dict[str, bytes]


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._sent: dict[Path, Any] = {}

    def capacity(self) -> int:
        return int(sum(self._client.nthreads().values())) + _BACKLOG

    def submit(self, task: Any, index: int) -> Any:
        packed = io.BytesIO()
        packer = _Packer(packed)
        packer.dump(task)
        # Tasks come corpus by corpus, so the cluster can forget the earlier corpora.
        self._sent = {it.path: self._sent.get(it.path) or self._send(it) for it in packer.corpora}
        corpora = {path.name: files for path, files in self._sent.items()}
        return self._executor.submit(_perform, packed.getvalue(), corpora, _versions())

    def _send(self, corpus: CorpusFolder) -> Any:
        # As a task and not scattered data, which would be lost with the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            files = pickle.dumps(corpus.training_files())
            return self._client.submit(pickle.loads, files, pure=False)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask; install wordstab with its extra [dask]."
        ) from error
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InputError(
            f"--scheduler {address} is not an address such as tcp://host:8786."
        ) from error
    except OSError as error:
        raise WordstabError(
            f"No Dask scheduler answers at {address}; start one with `dask scheduler`, or leave "
            "out --scheduler."
        ) from error
    with client:
        _check_installed(client)
        try:
            yield Cluster(client)
        except distributed.KilledWorker as error:
            raise WordstabError(
                "One run has ended several workers, most likely for lack of memory. Finished work "
                "is kept; give the workers more, and repeat the command."
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise WordstabError(
                f"The scheduler at {address} went away. Finished work is kept; repeat the command."
            ) from error


def _check_installed(client: Any) -> None:
    """Without wordstab, the other side could not even unpack the check that each task makes."""
    try:
        client.run_on_scheduler(version, "wordstab")
        client.run(version, "wordstab")
    except ImportError as error:
        raise WordstabError(
            f"The scheduler or a worker lacks wordstab; install {version('wordstab')} on all."
        ) from error
    if not client.nthreads():
        log.info("The scheduler has no workers yet; waiting for them.")


def _versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {name: version(name) for name in _DECIDING_PACKAGES}


class _Packer(pickle.Pickler):
    """Leaves out what points at this machine's disk."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.corpora: list[CorpusFolder] = []

    def persistent_id(self, thing: object) -> tuple[str, str | None] | None:
        if isinstance(thing, CorpusFolder):
            self.corpora.append(thing)
            return thing.path.name, thing.corpus
        return (thing.name, None) if isinstance(thing, Path) else None


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, folder: Path) -> None:
        super().__init__(io.BytesIO(packed))
        self._folder = folder

    def persistent_load(self, saved: tuple[str, str | None]) -> CorpusFolder | Path:
        name, corpus = saved
        return self._folder / name if corpus is None else CorpusFolder(self._folder / name, corpus)


def _perform(packed: bytes, corpora: dict[str, Files], expected: dict[str, str]) -> Any:
    from distributed import get_worker

    worker = get_worker()
    for name, found in _versions().items():
        if found != expected[name]:
            raise WordstabError(
                f"The worker at {worker.address} has {name} {found} and this machine has "
                f"{expected[name]}, so their results could differ; install the same on both."
            )
    with tempfile.TemporaryDirectory(
        dir=worker.local_directory, ignore_cleanup_errors=True
    ) as scratch:
        for corpus, files in corpora.items():
            Path(scratch, corpus).mkdir()
            for name, content in files.items():
                Path(scratch, corpus, name).write_bytes(content)
        task = _Unpacker(packed, Path(scratch)).load()
        with threadpool_limits(1):
            return task(lambda share: None)

"""Stored runs: vectors in the side folder, neighbours in the database."""

import hashlib
import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordstab.arrays import Ids, Space, Vectors
from wordstab.db.database import Database
from wordstab.db.ensembles import forget_results
from wordstab.db.names import require
from wordstab.db.session import Row, Session
from wordstab.db.words import word_ids
from wordstab.errors import WordstabError

_LIBRARIES = ("wordstab", "numpy", "scipy", "numba", "gensim", "faiss-cpu", "duckdb")


@dataclass(frozen=True)
class SearchedSpace:
    """What the database keeps of a space: each word's norm, neighbours and their cosines."""

    words: Sequence[str]
    dim: int
    norms: Vectors
    neighbor_rows: Ids  # indices into `words`
    similarities: Vectors
    search_seconds: float
    recall: float | None = None  # of an approximate search


def write_vectors(space: Space, path: Path) -> None:
    vectors = pa.FixedSizeListArray.from_arrays(space.vectors.ravel(), space.vectors.shape[1])
    table = pa.table({"word": pa.array(space.words, pa.string()), "vector": vectors})
    # Floats from training hardly compress, and trying is most of the time.
    pq.write_table(table, path, compression="none", use_dictionary=False, write_page_checksum=True)


def read_vectors_file(path: Path) -> Space:
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False)
    except (OSError, ValueError) as error:
        raise WordstabError(
            f"The vectors in {path} are missing or damaged; delete that file if it is there, and "
            "repeat the command that made the ensemble to restore it."
        ) from error
    values = table["vector"].combine_chunks().flatten().to_numpy()
    return Space(table["word"].to_pylist(), values.reshape(table.num_rows, -1))


def looks_whole(path: Path) -> bool:
    """A quick test, which finds a vectors file that is missing or cut short."""
    try:
        return bool(pq.read_metadata(path).num_rows)
    except (OSError, ValueError):
        return False


def vectors_name(space: Space) -> str:
    """The file's name in the side folder, which the content decides."""
    digest = hashlib.sha256("\0".join(space.words).encode())
    digest.update(np.ascontiguousarray(space.vectors).data)
    return f"vectors/{digest.hexdigest()[:32]}.parquet"


def load_spaces(database: Database, ensemble: str) -> Iterator[Space]:
    """The ensemble's runs in order, one in memory at a time."""
    with database.read() as session:
        ensemble_id = require(session, "ensemble", ensemble)["ensemble_id"]
        runs = session.select("store.runs", "run", ensemble_id=ensemble_id)
    return (read_vectors_file(database.files.root / run["vectors_file"]) for run in runs)


def add_run(session: Session, ensemble: Row, run: int, found: SearchedSpace, **facts: Any) -> None:
    """Store a run and its neighbours. `facts` are further columns of store.runs."""
    forget_results(session, ensemble)
    run_id = session.insert(
        "store.runs",
        ensemble_id=ensemble["ensemble_id"],
        run=run,
        words=len(found.words),
        dim=found.dim,
        search_seconds=found.search_seconds,
        recall=found.recall,
        versions=_versions(),
        created_at=datetime.now(UTC).replace(tzinfo=None),
        **facts,
    )["run_id"]
    ids = word_ids(session, found.words)
    features = {
        "word_id": ids,
        "norm": found.norms,
        "nearest_similarity": found.similarities[:, 0],
    }
    session.append("store.run_words", pa.table(features), run_id=run_id)
    _add_neighbors(session, run_id, ids, found)


def replace_neighbors(session: Session, run_id: int, found: SearchedSpace) -> None:
    session.delete("store.neighbors", run_id=run_id)
    session.update("store.runs", {"recall": found.recall}, run_id=run_id)
    _add_neighbors(session, run_id, word_ids(session, found.words), found)


def _add_neighbors(session: Session, run_id: int, ids: Ids, found: SearchedSpace) -> None:
    # In order of id, so that a query for one word can skip most of the table.
    order = np.argsort(ids)
    depth = found.neighbor_rows.shape[1]
    neighbors = {
        "word_id": np.repeat(ids[order], depth),
        "rank": np.tile(np.arange(1, depth + 1, dtype=np.int16), len(ids)),
        "neighbor_id": ids[found.neighbor_rows[order]].ravel(),
        "similarity": found.similarities[order].ravel(),
    }
    session.append("store.neighbors", pa.table(neighbors), run_id=run_id)


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}

"""A run's vectors on disk: one Parquet file, named for its content."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wordstab.arrays import Space, Vectors
from wordstab.errors import WordstabError


def as_lists(vectors: Vectors) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])


def as_vectors(lists: pa.ChunkedArray) -> Vectors:
    return np.asarray(lists.combine_chunks().flatten().to_numpy()).reshape(len(lists), -1)


def write_vectors(space: Space, path: Path) -> None:
    table = pa.table(
        {"word": pa.array(space.words, pa.string()), "vector": as_lists(space.vectors)}
    )
    # Floats from training hardly compress, and trying is most of the time.
    pq.write_table(table, path, compression="none", use_dictionary=False, write_page_checksum=True)


def read_vectors_file(path: Path) -> Space:
    try:
        table = pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False)
    except (OSError, ValueError) as error:
        raise WordstabError(
            f"The vectors in {path} are missing or damaged. If the database was renamed, rename "
            "its .files folder too; else delete that file, and repeat the command that made it."
        ) from error
    return Space(table["word"].to_pylist(), as_vectors(table["vector"]))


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

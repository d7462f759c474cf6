"""A user's vectors, checked and copied into scratch before anything is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wordstab.db.vector_files import vectors_name, write_vectors
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.options import VectorOptions
from wordstab.ingest.vectors.reading import VectorSource, is_path, read_vectors


@dataclass(frozen=True)
class StagedVectors:
    source: str
    path: Path
    name: str  # its name in the side folder
    words: int


def stage_vectors(
    sources: Sequence[VectorSource], options: Sequence[VectorOptions], scratch: Path
) -> list[StagedVectors]:
    staged = []
    for number, (source, own) in enumerate(zip(sources, options, strict=True), 1):
        space = read_vectors(source, own)
        if len(space.words) < 2:
            reason = "has one usable vector, and neighbours need two or more"
            raise FileError(space.location, reason)
        path = scratch / f"{number}.parquet"
        write_vectors(space, path)
        name = Path(space.location).name if is_path(source) else f"{space.location} {number}"
        staged.append(StagedVectors(name, path, vectors_name(space), len(space.words)))
    return staged

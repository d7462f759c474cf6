"""A user's vector files, checked and copied into scratch before anything is stored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordstab.db.vector_files import vectors_name, write_vectors
from wordstab.ingest.files.streams import FileError
from wordstab.ingest.vectors.formats import read_vectors


@dataclass(frozen=True)
class StagedVectors:
    source: str
    path: Path
    name: str  # its name in the side folder
    words: int


def stage_vectors(files: list[Path], scratch: Path, **options: Any) -> list[StagedVectors]:
    """`options` go to `read_vectors`."""
    staged = []
    for number, file in enumerate(files):
        space = read_vectors(file, **options)
        if len(space.words) < 2:
            raise FileError(str(file), "has one usable vector, and neighbours need two or more")
        path = scratch / f"{number}.parquet"
        write_vectors(space, path)
        staged.append(StagedVectors(file.name, path, vectors_name(space), len(space.words)))
    return staged

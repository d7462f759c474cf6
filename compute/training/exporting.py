"""Writing an ensemble's vectors for other programs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wordstab.arrays import Space
from wordstab.compute.training.consensus import ensemble_space
from wordstab.db import Database, DatabasePath
from wordstab.db.vector_files import write_vectors
from wordstab.errors import InputError
from wordstab.options.arguments import PathLike, as_path
from wordstab.showing.messages import named
from wordstab.system.outputs import OutputFile

ExportFormat = Literal["text", "binary", "parquet"]

_SUFFIXES: dict[str, ExportFormat] = {
    ".txt": "text",
    ".vec": "text",
    ".bin": "binary",
    ".parquet": "parquet",
}
_SEPARATORS = {"text": "\n", "binary": " \n", "parquet": ""}


@dataclass(frozen=True)
class ExportedVectors:
    path: Path
    format: ExportFormat
    words: int
    dim: int


def export_vectors(
    ensemble: str,
    path: PathLike,
    *,
    run: int | None = None,
    format: ExportFormat | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> ExportedVectors:
    """Write the consensus vectors, or one run's, as word2vec text or binary or as Parquet.

    Args:
        ensemble: The name of an ensemble.
        path: The file to write, ending in .vec, .txt, .bin or .parquet.
        run: One run's number, from 1. By default, the consensus of all runs.
        format: "text", "binary" or "parquet". By default, the file's ending decides.

    Example:
        >>> wordstab.export_vectors("speeches", "consensus.vec").dim
        100
    """
    path = as_path(path)
    format = format or _SUFFIXES.get(path.suffix.lower())
    if format is None or format not in _SEPARATORS:
        raise InputError(
            f"{path}: end its name in {', '.join(_SUFFIXES)}, or give --format text, binary or "
            "parquet."
        )
    output = OutputFile(path, replace=replace, inputs=Database(db).paths)
    space = ensemble_space(ensemble, run, db)
    if broken := [word for word in space.words if any(c in word for c in _SEPARATORS[format])]:
        raise InputError(
            f"word2vec {format} cannot hold the white space in {named(broken)}; "
            "give --format parquet."
        )
    with output.writing() as unfinished:
        if format == "parquet":
            write_vectors(space, unfinished)
        else:
            _write_word2vec(space, unfinished, format == "binary")
    return ExportedVectors(path, format, *space.vectors.shape)


def _write_word2vec(space: Space, path: Path, binary: bool) -> None:
    with path.open("wb") as file:
        file.write("{} {}\n".format(*space.vectors.shape).encode())
        for word, vector in zip(space.words, space.vectors.astype("<f4"), strict=True):
            # NumPy prints the fewest digits that give the same float32 back.
            values = vector.tobytes() if binary else " ".join(vector.astype(str)).encode()
            file.write(word.encode() + b" " + values + b"\n")

"""A reader for each format of vectors."""

from pathlib import Path
from typing import Any

from wordstab.arrays import Space


def read_vectors(path: Path, **keywords: Any) -> Space:
    """For staging, which still passes keywords."""
    from wordstab.ingest.vectors import reading
    from wordstab.ingest.vectors.options import VectorOptions

    return reading.read_vectors(path, *VectorOptions.for_each(1, **keywords))

"""An ensemble's vectors: the consensus of its runs, or one of them."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from wordstab.arrays import Space
from wordstab.compute.compare.alignment import common_words, restricted, rotation, unit
from wordstab.db import Database, DatabasePath
from wordstab.db.stored_ensemble import StoredEnsemble
from wordstab.errors import InputError

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

# The first pass aligns to one run, and the others to the mean, so that no run is favoured.
_PASSES = 3


def consensus(spaces: Callable[[], Iterable[Space]]) -> Space:
    """The mean of the runs' unit vectors after orthogonal Procrustes, for the words in all runs.

    `spaces` gives the runs afresh, so that one at a time is in memory.
    """
    words = common_words(spaces())
    if not words:
        raise InputError("No word is in every run, so there is no consensus; choose a --run.")
    widest = max(spaces(), key=lambda space: space.vectors.shape[1])
    mean = unit(restricted(widest, words).vectors)
    for _ in range(_PASSES):
        total, runs = np.zeros_like(mean), 0
        for space in spaces():
            vectors = unit(restricted(space, words).vectors)
            total += vectors @ rotation(vectors, mean)
            runs += 1
        mean = total / np.float32(runs)
    return Space(words, mean)


def ensemble_space(ensemble: str, run: int | None, db: DatabasePath) -> Space:
    database = Database(db)
    with database.read() as session:
        stored = StoredEnsemble.load(database, session, ensemble)
    if run is None:
        return consensus(stored.spaces)
    if not 1 <= run <= len(stored.runs):
        raise InputError(f"--run is {run}, and {ensemble!r} has runs 1 to {len(stored.runs)}.")
    return stored.space(stored.runs[run - 1])


def keyed_vectors(
    ensemble: str, *, run: int | None = None, db: DatabasePath = None
) -> "KeyedVectors":
    """The ensemble's consensus vectors, or one run's as they were trained, for use with gensim."""
    from gensim.models import KeyedVectors

    space = ensemble_space(ensemble, run, db)
    keyed = KeyedVectors(space.vectors.shape[1])
    keyed.add_vectors(list(space.words), space.vectors)
    return keyed

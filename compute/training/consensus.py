"""An ensemble's vectors: the consensus of its runs, or one of them."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from wordstab.arrays import Space
from wordstab.compute.comparing.alignment import common_words, restricted, rotation, unit
from wordstab.db import Database, DatabasePath
from wordstab.db.ensembles import require_finished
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
    with Database(db).read() as session:
        stored = require_finished(session, ensemble)
    if run is None:
        return consensus(stored.spaces)
    for each in stored.runs:
        if each.number == run:
            return each.space()
    raise InputError(f"--run is {run}, and {ensemble!r} has runs 1 to {len(stored.runs)}.")


def keyed_vectors(
    ensemble: str, *, run: int | None = None, db: DatabasePath = None
) -> "KeyedVectors":
    """The ensemble's consensus vectors, or one run's as they were trained, for use with gensim.

    Args:
        ensemble: The name of an ensemble.
        run: One run's number, from 1. By default, the consensus of all runs.

    Example:
        >>> len(wordstab.keyed_vectors("speeches").most_similar("liberty", topn=3))
        3
    """
    from gensim.models import KeyedVectors

    space = ensemble_space(ensemble, run, db)
    keyed = KeyedVectors(space.vectors.shape[1])
    keyed.add_vectors(list(space.words), space.vectors)
    return keyed

"""A map of some words for each run, drawn so that the maps can be laid over each other."""

from collections.abc import Sequence

import numpy as np

from wordstab.arrays import Doubles

MAX_MAPPED = 1000
_STEPS = 30


def run_maps(squared_distances: Sequence[Doubles]) -> Doubles:
    """Runs by words by two, from each run's condensed distances, by metric scaling.

    Every run starts from the map of all runs, so that a word moves only where its distances do.
    """
    from scipy.spatial.distance import squareform

    mean = squareform(np.mean(squared_distances, axis=0))
    centred = mean - mean.mean(axis=0) - mean.mean(axis=1, keepdims=True) + mean.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    common = _settled(vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0)), mean, 4 * _STEPS)
    return np.array([_settled(common, squareform(each), _STEPS) for each in squared_distances])


def _settled(places: Doubles, wanted: Doubles, steps: int) -> Doubles:
    """Guttman's steps towards the places whose distances are nearest to those `wanted`."""
    from scipy.spatial.distance import cdist

    for _ in range(steps):
        ratios = wanted / cdist(places, places).clip(1e-9)
        places = (ratios.sum(axis=1, keepdims=True) * places - ratios @ places) / len(places)
    return places

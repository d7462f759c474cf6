"""Stable zones: whether the most stable words form clusters that every run finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordstab.arrays import Doubles
from wordstab.compute.explaining import sections, subjects
from wordstab.compute.explaining.subjects import OfWords
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Tables, table
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.records import Ensemble
from wordstab.db.reports import reported
from wordstab.errors import InputError
from wordstab.options.annotations import Positive, Range
from wordstab.showing.reports import Report

MAX_WORDS = 5000
MAX_MAPPED = 1000
_STEPS = 30


@dataclass(frozen=True)
class ZonesAnalysis(Report):
    describe = sections.describe_zones

    ensemble: str
    k: int
    words: int  # that the most stable were chosen from
    rand: float
    chance_rand: float
    adjusted_rand: float | None
    neighbor_correlation: float | None
    zones: list[Row]  # of stable_zones
    caveats: list[str]


def analyze_zones(
    ensemble: str,
    *,
    k: int | None = None,
    top: Annotated[int, Range(3, MAX_WORDS)] = 300,
    clusters: int = 10,
    min_count: Positive = 5,
    all_words: bool = False,
    db: DatabasePath = None,
) -> ZonesAnalysis:
    """Cluster the most stable words, and see if runs agree.

    Args:
        ensemble: The name of an ensemble.
        k: How many neighbours to compare. By default, 25.
        top: How many of the most stable words to cluster.
        clusters: How many clusters to make.
        min_count: Leave out the words that occur less often than this.
        all_words: Take all words, and not only content words.

    Example:
        >>> zones = wordstab.analyze_zones("speeches", top=100, clusters=5).to_pandas()
    """
    with results.current(Database(db), Zones.of(locals())) as (session, settled):
        return reported(ZonesAnalysis, sections.ZONES, session, settled)


@dataclass(frozen=True)
class Zones(OfWords):
    kind, version, named_by = "zones", 2, ("ensemble",)

    top: int
    clusters: int
    all_words: bool

    def checked(self) -> Self:
        if not 2 <= self.clusters < self.top:
            raise InputError(
                f"--clusters is {self.clusters}; give 2 or more, and fewer than --top."
            )
        return self

    def inputs(self) -> list[Input]:
        return aspects_of("ensemble", self.ensemble, *subjects.choosing_reads(self.all_words))

    def describe(self) -> str:
        return (
            f"The {self.top} most stable words of {self.ensemble} at k = {self.k} were put into "
            f"{self.clusters} clusters by Ward's method, in each run."
        )

    def compute(self, database: Database) -> Tables:
        ensemble, words = subjects.chosen_words(
            database, self.ensemble, self.k, self.min_count, self.all_words
        )
        subjects.require_words(
            self.ensemble, len(words), self.clusters + 1, f"--clusters {self.clusters}"
        )
        stable = words.sort_by([("stability", "descending"), ("frequency", "descending")])
        with database.read() as session:
            neighbors = session.table(
                "explain/neighborhoods", chosen=words, k=self.k, ensemble_id=ensemble.ensemble_id
            )
        zoned = _zones(ensemble, stable[: self.top], self.clusters)
        return {"zone_words": zoned, "neighborhoods": neighbors}


def _zones(ensemble: Ensemble, words: pa.Table, clusters: int) -> pa.Table:
    # Twice the cosine distance of each pair, so a mean over runs is that of the mean cosine.
    upper, runs = np.triu_indices(len(words), 1), subjects.unit_vectors(ensemble, words)
    distances = [(2 - 2 * directions @ directions.T)[upper].clip(0) for directions in runs]
    return table(
        word_id=words["word_id"],
        stability=words["stability"],
        zone=ward_clusters(np.mean(distances, axis=0), clusters),
        run_zones=np.transpose([ward_clusters(each, clusters) for each in distances]).tolist(),
        run_places=run_maps(distances).swapaxes(0, 1).tolist()
        if len(words) <= MAX_MAPPED
        else None,
    )


def ward_clusters(squared_distances: Doubles, clusters: int) -> NDArray[np.int64]:
    """Each word's cluster, from 1 for the largest."""
    from scipy.cluster.hierarchy import fcluster, linkage

    labels = fcluster(linkage(np.sqrt(squared_distances), "ward"), clusters, "maxclust")
    _, firsts, labels, sizes = np.unique(labels, True, True, True)
    numbers: NDArray[np.int64] = np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1
    return numbers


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

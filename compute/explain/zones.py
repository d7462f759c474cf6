"""Stable zones: whether the most stable words form clusters that every run finds."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordstab.compute.explain.linear import Floats
from wordstab.compute.explain.subjects import Subject, require_words
from wordstab.db import Database, DatabasePath, Row
from wordstab.errors import InputError
from wordstab.reports import Report

MAX_WORDS = 5000


@dataclass(frozen=True)
class ZonesAnalysis(Report):
    ensemble: str
    k: int
    words: int  # that the most stable were chosen from
    rand: float
    chance_rand: float
    adjusted_rand: float | None
    neighbor_correlation: float | None
    zones: list[Row]  # of stable_zones


def analyze_zones(
    ensemble: str,
    *,
    k: int | None = None,
    top: int = 300,
    clusters: int = 10,
    min_count: int = 5,
    all_words: bool = False,
    db: DatabasePath = None,
) -> ZonesAnalysis:
    """Cluster the `top` most stable words in each run, and see how far the runs agree."""
    if not 3 <= top <= MAX_WORDS:
        raise InputError(f"--top is {top}; give 3 to {MAX_WORDS:,}.")
    if not 2 <= clusters < top:
        raise InputError(f"--clusters is {clusters}; give 2 or more, and fewer than --top.")
    subject = Subject.of_ensemble(Database(db), ensemble)
    k = subject.any_k(k)
    settings = {
        "k": k, "top": top, "clusters": clusters, "min_count": min_count, "all_words": all_words
    }  # fmt: skip
    if not subject.is_current("zones", settings):
        words = subject.words(subject.first, k, min_count, all_words)
        require_words(subject, len(words), clusters + 1, f"--clusters {clusters}")
        stable = words.sort_by([("stability", "descending"), ("frequency", "descending")])[:top]
        zones = _zones(subject, stable, clusters)
        with subject.database.read() as session:
            neighborhoods = session.table(
                "explain/neighborhoods", chosen=words, k=k, **subject.first
            )
        with subject.storing("zones", settings) as (session, analysis_id):
            session.append("store.zone_words", zones, analysis_id=analysis_id)
            session.append("store.neighborhoods", neighborhoods, analysis_id=analysis_id)
    with subject.database.read() as session:
        return ZonesAnalysis(
            **session.select("zone_summary", ensemble=ensemble)[0],
            zones=session.select("stable_zones", "zone", ensemble=ensemble),
        )


def _zones(subject: Subject, words: pa.Table, clusters: int) -> pa.Table:
    distances = [
        _squared_distances(each) for each in subject.unit_vectors(words["word"].to_pylist())
    ]
    by_run = np.array([ward_clusters(each, clusters) for each in distances])
    zones = ward_clusters(np.mean(distances, axis=0), clusters)
    table = words.select(["word_id", "stability"]).append_column("zone", [zones])
    return table.append_column("run_zones", pa.array(by_run.T.tolist()))


def _squared_distances(unit_vectors: Floats) -> Floats:
    """Twice the cosine distance of each pair, so a mean over runs is that of the mean cosine."""
    upper = np.triu_indices(len(unit_vectors), 1)
    distances: Floats = (2 - 2 * unit_vectors @ unit_vectors.T)[upper].clip(0)
    return distances


def ward_clusters(squared_distances: Floats, clusters: int) -> NDArray[np.int64]:
    """Each word's cluster, from 1 for the largest."""
    from scipy.cluster.hierarchy import fcluster, linkage

    labels = fcluster(linkage(np.sqrt(squared_distances), "ward"), clusters, "maxclust")
    _, firsts, labels, sizes = np.unique(labels, True, True, True)
    numbers: NDArray[np.int64] = np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1
    return numbers

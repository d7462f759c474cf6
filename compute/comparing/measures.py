"""How alike two whole spaces are. Their rows are the same words; their dimensions may differ."""

from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Doubles, Ids, Space
from wordstab.compute.comparing.alignment import unit
from wordstab.compute.comparing.overlaps import shared_by_depth
from wordstab.compute.training.search.exact import nearest_neighbors

PERSISTENCE = 0.9  # of rank-biased overlap: each rank weighs this much of the one before
_NEGLIGIBLE = 1e-12  # a squared singular value, relative to the largest


@dataclass(frozen=True)
class Profile:
    """What the measures need of one space. Only dimensions by dimensions is left for a pair."""

    neighbors: Ids
    directions: np.ndarray
    lengths: Doubles
    # Takes the vectors to an orthonormal basis of their columns.
    to_basis: Doubles
    covariance_norm: float

    @classmethod
    def of(cls, space: Space, k: int) -> "Profile":
        vectors, directions = space.vectors.astype(np.float64), unit(space.vectors)
        values, axes = np.linalg.eigh(vectors.T @ vectors)
        kept = values > _NEGLIGIBLE * values[-1]
        offsets = directions - directions.mean(axis=0, dtype=np.float64)
        return cls(
            nearest_neighbors(space, k).rows,
            directions,
            np.linalg.norm(vectors, axis=1, keepdims=True),
            axes[:, kept] / np.sqrt(values[kept]),
            float(np.linalg.norm(offsets.T @ offsets)),
        )


def measure_pair(a: Profile, b: Profile) -> dict[str, float | None]:
    words, k = a.neighbors.shape
    shared, depths = shared_by_depth(a.neighbors, b.neighbors), np.arange(1, k + 1)
    # Extrapolated: the agreement at k is taken to go on for ever (Webber, Moffat and Zobel 2010).
    weights = (1 - PERSISTENCE) * PERSISTENCE ** (depths - 1.0)
    weights[-1] += PERSISTENCE**k

    x, y = a.directions.astype(np.float64), b.directions.astype(np.float64)
    cross = x.T @ y
    best_cosine = np.linalg.svd(cross, compute_uv=False).sum() / words
    covariance = cross - words * np.outer(x.mean(axis=0), y.mean(axis=0))
    scale = a.covariance_norm * b.covariance_norm
    bases = a.to_basis.T @ ((x * a.lengths).T @ (y * b.lengths)) @ b.to_basis
    return {
        "overlap": float(shared[:, -1].mean() / k),
        "jaccard": float(np.mean(shared[:, -1] / (2 * k - shared[:, -1]))),
        "rank_biased_overlap": float((shared / depths).mean(axis=0) @ weights),
        "procrustes_distance": float(np.sqrt(max(2 - 2 * best_cosine, 0))),
        "eigenspace_overlap": min(float((bases**2).sum() / max(bases.shape)), 1.0),
        "cka": min(float((covariance**2).sum() / scale), 1.0) if scale > _NEGLIGIBLE else None,
    }

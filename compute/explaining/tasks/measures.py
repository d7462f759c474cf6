"""The mathematics of the tasks that need no neural network."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordstab.arrays import Doubles, Ids, Offsets, Vectors

SHAPES = 4  # punctuation, number, capitalised, other


def cosines(first: Vectors, second: Vectors) -> Doubles:
    """Row by row. Rounded, so that texts with the same words tie at 1."""
    left, right = first.astype(np.float64), second.astype(np.float64)
    norms = np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1)
    found: Doubles = np.round(np.vecdot(left, right) / np.where(norms, norms, 1), 10)
    return found


def spearman(first: NDArray[Any], second: NDArray[Any]) -> float | None:
    from scipy.stats import spearmanr

    if len(first) < 3 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(spearmanr(first, second).statistic)


def classify(train: Vectors, labels: Ids, test: Vectors) -> Ids:
    """Logistic regression. Whitening first makes it converge in any space, however skewed."""
    from sklearn.linear_model import LogisticRegression

    centre = train.mean(axis=0)
    centred = train - centre
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(train))
    least = 1e-4 * variances.mean() or 1
    whitening = (axes / np.sqrt(np.maximum(variances, 0) + least)).astype(np.float32)
    model = LogisticRegression(max_iter=1000, tol=1e-3).fit(centred @ whitening, labels)
    predicted: Ids = model.predict((test - centre) @ whitening)
    return predicted


def shape_of(token: str) -> int:
    if not any(map(str.isalnum, token)):
        return 0
    if any(map(str.isdigit, token)):
        return 1
    return 2 if token[0].isupper() else 3


def with_shapes(vectors: Vectors) -> Vectors:
    """Further rows for unknown words, one for each shape, in dimensions of their own."""
    table = np.pad(vectors, ((0, SHAPES), (0, SHAPES)))
    table[-SHAPES:, -SHAPES:] = np.eye(SHAPES)
    return table


def windows(table: Vectors, rows: Ids, starts: Offsets) -> Vectors:
    """Each token's vector between its neighbours', with zeros past the ends of its sentence."""
    own = table[rows]
    before, after = np.roll(own, 1, axis=0), np.roll(own, -1, axis=0)
    before[starts[:-1]] = 0
    after[starts[1:] - 1] = 0
    return np.hstack([before, own, after])

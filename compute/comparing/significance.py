"""Whether a word agrees less between two ensembles than their own runs explain.

Each word gets a z, which is held against the z of all words under the noise itself.
"""

from itertools import combinations
from math import comb

import numpy as np
from scipy.special import ndtri

from wordstab.arrays import Doubles, Mask
from wordstab.showing.significance import LEVEL, POWER

# A word's own variance is blended with that of similar words, which counts for this many degrees
# of freedom.
_PRIOR_FREEDOM = 20
WORDS_A_COEFFICIENT = 20
_LEAST_VARIANCE = 1e-10  # float32 rounding is no change
_NEARLY_ONE = 1 - 1e-6
_TAIL = 100  # the highest null values, whose decay is extended
_RELABELLINGS = 40


def against_runs(agreements: Doubles, runs_a: int, runs_b: int) -> dict[str, Doubles]:
    """Test against the runs themselves, two or more a side.

    `agreements` is pairs by words: all pairs of A's runs and then B's, in `combinations` order.
    Agreement within less agreement between estimates how far apart the mean vectors are, so a side
    that is only noisier does not count as different.
    """
    runs = runs_a + runs_b
    pairs = np.array(list(combinations(range(runs), 2)))
    in_a = np.arange(runs) < runs_a
    contrast = _contrast(in_a, pairs)
    between = agreements[contrast < 0].mean(axis=0)
    expected = between + contrast @ agreements

    # A run that is far from all others says nothing about the two sides.
    members = np.eye(runs)[pairs].sum(axis=1)
    residuals = agreements - members @ np.linalg.pinv(members) @ agreements
    total, freedom = (residuals**2).sum(axis=0), len(pairs) - runs - 1
    contrasts = np.array([contrast, *(_contrast(each, pairs) for each in _relabellings(in_a))])
    gaps = contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True) @ residuals
    level = fisher(agreements.mean(axis=0))  # blind to the sides, or it would favour the real ones
    prior = _typical_variance((total - gaps[0] ** 2) / freedom, level, level**2)
    z = gaps / np.sqrt(_moderated(total - gaps**2, freedom, prior))
    p, q = p_and_q(z[0], z[1:].ravel())
    evidence = {"z": z[0], "p_value": p, "q_value": q}
    return {"agreement": between, "expected_agreement": expected, **evidence}


def detectable_falls(falls: Doubles, z: Doubles) -> Doubles:
    """For a few words, with q over them alone: the fall in agreement that would be found."""
    with np.errstate(invalid="ignore"):
        return np.asarray((ndtri(POWER) - ndtri(LEVEL / len(z))) * falls / z)


def fisher(cosines: Doubles) -> Doubles:
    """A scale on which the noise is about as wide near 1 as anywhere."""
    return np.asarray(np.arctanh(cosines.clip(-_NEARLY_ONE, _NEARLY_ONE)))


def _contrast(in_a: Mask, pairs: np.ndarray) -> Doubles:
    """Weights for the mean of the two sides' means within, less the mean between."""
    kinds = in_a[pairs].sum(axis=1)
    return np.asarray((np.array([0.5, -1, 0.5]) / np.bincount(kinds))[kinds])


def _relabellings(in_a: Mask) -> list[Mask]:
    """Other ways to divide the runs into sides of the same sizes."""
    runs, size = len(in_a), int(in_a.sum())
    random = np.random.default_rng(0)
    drawn = (
        [np.isin(np.arange(runs), chosen) for chosen in combinations(range(runs), size)]
        if comb(runs, size) <= _RELABELLINGS
        else [random.permutation(in_a) for _ in range(_RELABELLINGS)]
    )
    return [each for each in drawn if 0 < (each == in_a).sum() < runs]


def _typical_variance(variances: Doubles, *traits: Doubles) -> Doubles:
    """For each word, the mean variance of words with its traits."""
    variances = np.maximum(variances, _LEAST_VARIANCE)
    usable = traits[: len(variances) // WORDS_A_COEFFICIENT]
    design = np.column_stack([np.ones(len(variances)), *usable])
    trend = np.exp(design @ np.linalg.lstsq(design, np.log(variances))[0])
    return np.asarray(trend * np.mean(variances / trend))


def _moderated(squares: Doubles, freedom: int, prior: Doubles) -> Doubles:
    return np.asarray((squares.clip(0) + _PRIOR_FREEDOM * prior) / (freedom + _PRIOR_FREEDOM))


def p_and_q(z: Doubles, null: Doubles) -> tuple[Doubles, Doubles]:
    """The share of the null that is as high, continued by an exponential tail past its top."""
    null = np.sort(null)
    p = (len(null) - np.searchsorted(null, z)) / len(null)
    top = null[-max(min(_TAIL, len(null) // 10), 2) :]
    # No tail is taken to fall faster than the normal does at a z of 4.
    scale = max(float(np.mean(top - top[0])), 0.25)
    tail = len(top) / len(null) * np.exp(-(z - top[0]).clip(0) / scale)
    p = np.maximum(p, tail).clip(np.finfo(float).tiny, 1)
    return p, q_values(p)


def q_values(p: Doubles) -> Doubles:
    """Benjamini and Hochberg's. Importing scipy.stats for them would cost each worker a second."""
    order = np.argsort(np.asarray_chkfinite(p))
    scaled = p[order] * (len(p) / np.arange(1, len(p) + 1))
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q

"""Whether a word agrees less between two ensembles than noise explains.

Both tests give each word a z, and hold it against the z of all words under the noise itself.
NaN marks what is missing or untested.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from scipy.special import ndtri

from wordstab.arrays import Counts, Doubles, Mask
from wordstab.showing.significance import LEVEL, POWER

MIN_SPLITS = 5
# A word's own variance is blended with that of similar words, which counts for this many degrees
# of freedom.
_PRIOR_FREEDOM = 20
WORDS_A_COEFFICIENT = 20
_LEAST_VARIANCE = 1e-10  # float32 rounding is no change
_NEARLY_ONE = 1 - 1e-6
_TAIL = 100  # the highest null values, whose decay is extended
_RELABELLINGS = 40


@dataclass(frozen=True)
class Verdicts:
    agreement: Doubles
    expected_agreement: Doubles
    z: Doubles
    p_value: Doubles
    q_value: Doubles

    @classmethod
    def untested(cls, agreement: Doubles) -> "Verdicts":
        return cls(agreement, *np.full((4, len(agreement)), np.nan))


def against_splits(
    observed: Doubles, frequencies: Doubles, control: Doubles, counts: Doubles, min_count: int
) -> Verdicts:
    """Test against random splits of the pooled corpora.

    `observed` is pairs of runs by words, and `control` splits by words. `frequencies` (2 by words)
    and `counts` (2 by splits by words) are the occurrences on each side.
    """
    from scipy.optimize import nnls  # slow to import

    score = _fisher(observed).mean(axis=0)
    tested = (frequencies.min(axis=0) >= min_count) & (
        np.isfinite(control).sum(axis=0) >= MIN_SPLITS
    )
    if not tested.any():
        return Verdicts.untested(np.tanh(score))
    scores, counts = _fisher(control[:, tested]), counts[:, :, tested]
    present = np.isfinite(scores)
    n, level = present.sum(axis=0), np.nanmean(scores, axis=0)

    # A word agrees less where it is rarer. The splits show by how much, as its counts vary.
    logs = np.log(np.where(present, counts, np.nan))
    usual = np.nanmean(logs, axis=1)
    shifts = logs - usual[:, None]
    slopes = nnls(shifts[:, present].T, (scores - level)[present])[0]
    expected = level + slopes @ (np.log(frequencies[:, tested]) - usual)
    shortfalls = level + np.tensordot(slopes, shifts, 1) - scores

    squares = np.nansum(shortfalls**2, axis=0)
    size = np.log(frequencies[:, tested].sum(axis=0))
    prior = _typical_variance(squares / (n - 1), size, level, size**2, level**2, size * level)
    z = (expected - score[tested]) / np.sqrt(_moderated(squares, n - 1, prior) * (n + 1) / n)
    # Each split in turn plays the real pair, against the others.
    others = _moderated(squares - shortfalls**2 * n / (n - 1), n - 2, prior)
    null = shortfalls / np.sqrt(others * (n - 1) / n)
    null = null[present & (counts.min(axis=0) >= min_count)]
    if not len(null):
        return Verdicts.untested(np.tanh(score))
    p, q = p_and_q(z, null)
    return Verdicts(
        np.tanh(score), *(_spread(each, tested) for each in (np.tanh(expected), z, p, q))
    )


def against_runs(agreements: Doubles, runs_a: int, runs_b: int) -> Verdicts:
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
    level = _fisher(agreements.mean(axis=0))  # blind to the sides, or it would favour the real ones
    prior = _typical_variance((total - gaps[0] ** 2) / freedom, level, level**2)
    z = gaps / np.sqrt(_moderated(total - gaps**2, freedom, prior))
    return Verdicts(between, expected, z[0], *p_and_q(z[0], z[1:].ravel()))


def among_listed(verdicts: Verdicts, is_against_splits: bool) -> tuple[Doubles, Doubles]:
    """For a few tested words: q over them alone, and the fall in agreement that would be found."""
    scale, back = (_fisher, np.tanh) if is_against_splits else (np.asarray, np.asarray)
    expected = scale(verdicts.expected_agreement)
    with np.errstate(invalid="ignore"):
        spread = (expected - scale(verdicts.agreement)) / verdicts.z
    needed = ndtri(POWER) - ndtri(LEVEL / len(spread))
    detectable = verdicts.expected_agreement - back(expected - needed * spread)
    return q_values(verdicts.p_value), detectable


def frequency_z(frequencies: Counts, counts: Counts, sizes: Sequence[int]) -> Doubles:
    """How far each word's rate rose from A to B, in standard deviations of the random splits."""

    def rise(pair: Counts) -> Doubles:
        return np.asarray(np.log((pair[1] + 0.5) / sizes[1] * sizes[0] / (pair[0] + 0.5)))

    # No word varies less than independent draws would.
    least = (sum(sizes) ** 2 / (sizes[0] * sizes[1])) / frequencies.sum(axis=0)
    return np.asarray(rise(frequencies) / np.sqrt(np.maximum((rise(counts) ** 2).mean(0), least)))


def _fisher(cosines: Doubles) -> Doubles:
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


def _moderated(squares: Doubles, freedom: np.ndarray | int, prior: Doubles) -> Doubles:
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


def _spread(values: Doubles, where: Mask) -> Doubles:
    everywhere = np.full(len(where), np.nan)
    everywhere[where] = values
    return everywhere

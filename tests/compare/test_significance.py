from itertools import combinations

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from wordstab.compute.comparing import scoring
from wordstab.compute.comparing.significance import (
    against_runs,
    against_splits,
    frequency_z,
    q_values,
)

WORDS, SPLITS = 2000, 20


def simulate(seed, drop=0.0, thinning=1.0):
    """Heavy-tailed scores that rise with frequency. The first 20 words drop, or become rarer."""
    random = np.random.default_rng(seed)
    totals = np.exp(random.uniform(5, 8, WORDS))
    shares = random.beta(15, 15, (SPLITS + 1, WORDS))
    counts = np.array([shares * totals, (1 - shares) * totals])
    counts[1, 0, :20] /= thinning
    spread = 0.03 * np.exp(random.normal(0, 0.2, WORDS))
    scores = random.normal(-2, 0.1, WORDS) + 0.25 * np.log(counts).sum(axis=0)
    scores += spread * random.standard_t(10, scores.shape)
    scores[0, :20] -= drop
    cosines = np.tanh(scores)
    return cosines[:1], counts[:, 0], cosines[1:], counts[:, 1:]


def test_p_values_are_uniform_when_nothing_changed():
    verdicts = [against_splits(*simulate(seed), 20) for seed in range(10)]
    p = np.concatenate([each.p_value for each in verdicts])
    for level in (0.005, 0.05, 0.5):
        assert np.mean(p < level) == pytest.approx(level, rel=0.25)
    assert sum((each.q_value < 0.05).any() for each in verdicts) <= 2


def test_planted_changes_are_found_and_p_has_no_floor():
    verdicts = against_splits(*simulate(0, drop=0.5), 20)
    assert (verdicts.q_value[:20] < 0.05).all()
    assert (verdicts.q_value[20:] < 0.05).sum() <= 3
    assert 0 < verdicts.p_value.min() < 1 / (WORDS * SPLITS) / 10


def test_a_word_that_is_only_rarer_is_expected_to_agree_less():
    observed, frequencies, control, counts = simulate(0, thinning=3)
    verdicts = against_splits(observed, frequencies, control, counts, 5)
    assert abs(verdicts.z[:20].mean()) < 1
    assert not (verdicts.q_value[:20] < 0.05).any()
    rise = frequency_z(frequencies, counts, (1, 1))
    assert rise[:20].mean() < -2
    assert rise[20:].std() == pytest.approx(1, abs=0.15)


def test_rare_words_and_words_of_few_splits_are_untested():
    observed, frequencies, control, counts = simulate(0)
    frequencies[0, 0], control[4:, 1], control[10:, 2] = 19, np.nan, np.nan
    z = against_splits(observed, frequencies, control, counts, 20).z
    assert np.isnan(z[:3]).tolist() == [True, True, False]
    assert np.isnan(against_splits(observed, frequencies, control, counts, 10**6).z).all()


@pytest.mark.parametrize(("runs_a", "runs_b", "noise_b"), [(2, 2, 0.3), (5, 5, 0.3), (3, 6, 0.45)])
def test_runs_find_moved_words_and_not_noisier_ones(runs_a, runs_b, noise_b):
    random = np.random.default_rng(1)
    base = random.normal(size=(1000, 30))
    moved = np.vstack([random.normal(size=(10, 30)), base[10:]])
    a = [base + 0.3 * random.normal(size=base.shape) for _ in range(runs_a)]
    b = [moved + noise_b * random.normal(size=base.shape) for _ in range(runs_b)]
    q = scoring.judge_by_runs(a, b, np.ones(1000, bool)).q_value
    assert (q[:10] < 0.05).all()
    assert (q[10:] < 0.05).sum() <= 5


def test_identical_runs_show_no_change():
    verdicts = against_runs(np.ones((len(list(combinations(range(6), 2))), 50)), 3, 3)
    assert (verdicts.q_value > 0.05).all()


@pytest.mark.parametrize("count", [0, 1, 2, 500])
def test_q_values_are_scipys_to_the_last_bit(count):
    p = (np.random.default_rng(count).random(count) ** 3).round(2)  # with ties, 0 and 1
    assert np.array_equal(q_values(p), false_discovery_control(p))

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from wordstab.compute.comparing import scoring
from wordstab.compute.comparing.significance import against_runs, q_values


@pytest.mark.parametrize(("runs_a", "runs_b", "noise_b"), [(2, 2, 0.3), (5, 5, 0.3), (3, 6, 0.45)])
def test_runs_find_moved_words_and_not_noisier_ones(runs_a, runs_b, noise_b):
    random = np.random.default_rng(1)
    base = random.normal(size=(1000, 30))
    moved = np.vstack([random.normal(size=(10, 30)), base[10:]])
    a = [base + 0.3 * random.normal(size=base.shape) for _ in range(runs_a)]
    b = [moved + noise_b * random.normal(size=base.shape) for _ in range(runs_b)]
    q = scoring.judge_by_runs(a, b, np.ones(1000, bool))["q_value"]
    assert (q[:10] < 0.05).all()
    assert (q[10:] < 0.05).sum() <= 5


def test_identical_runs_show_no_change():
    verdicts = against_runs(np.ones((len(list(combinations(range(6), 2))), 50)), 3, 3)
    assert (verdicts["q_value"] > 0.05).all()


@pytest.mark.parametrize("count", [0, 1, 2, 500])
def test_q_values_are_scipys_to_the_last_bit(count):
    p = (np.random.default_rng(count).random(count) ** 3).round(2)  # with ties, 0 and 1
    assert np.array_equal(q_values(p), false_discovery_control(p))

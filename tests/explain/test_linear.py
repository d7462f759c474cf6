import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from wordstab.compute.explaining.linear import Moments, word_folds


def summed(design, target, batch=10**6, copies=1):
    moments, folds = Moments(design.shape[1]), word_folds(len(target))
    for start in range(0, len(target), batch):
        part = slice(start, start + batch)
        moments.add(design[part], target[part], folds[part], copies)
    return moments


@pytest.fixture
def sample():
    random = np.random.default_rng(1)
    design = random.normal(size=(400, 4)) * [1, 1e-3, 50, 1] + [0, 0, 1e6, 0]
    design[:, 3] += design[:, 0]
    return design, design @ [1, 300, 0.01, 0] + random.normal(size=400)


def test_least_squares_is_that_of_statsmodels_in_any_batches(sample):
    design, target = sample
    expected = sm.OLS(target, sm.add_constant(design)).fit(method="qr")
    fit = summed(design, target, batch=37).fit(range(4))
    assert [fit.intercept, *fit.weights] == pytest.approx(expected.params)
    assert fit.std_errors == pytest.approx(expected.bse[1:], rel=1e-5)
    assert (fit.r2, fit.adjusted_r2) == pytest.approx((expected.rsquared, expected.rsquared_adj))


def test_held_out_r2_and_jackknife_are_those_of_refitting(sample):
    design, target = sample
    folds, some = word_folds(400), design[:, [0, 2]]
    fit = summed(design, target).fit([0, 2], alpha=30)
    predicted = cross_val_predict(Ridge(30), some, target, cv=PredefinedSplit(folds))
    assert fit.held_out_r2 == pytest.approx(r2_score(target, predicted))
    refits = np.array(
        [Ridge(30).fit(some[folds != n], target[folds != n]).coef_ for n in range(10)]
    )
    squares = ((refits - refits.mean(axis=0)) ** 2).sum(axis=0)
    assert fit.jackknife_errors == pytest.approx(np.sqrt(0.9 * squares))


def test_ridge_keeps_its_penalty_beside_huge_dependent_columns():
    random = np.random.default_rng(2)
    lower, gap = random.integers(0, 10**7, (2, 500))
    design = np.column_stack([lower + gap, lower, gap, random.random(500)]).astype(float)
    target = 1e-7 * lower + design[:, 3] + random.normal(size=500)
    # As many copies as there are rows in the thesis make a penalty of 1 that much weaker.
    fit = summed(design, target, copies=50_000).fit(range(4), alpha=1)
    reduced = sm.OLS(target, sm.add_constant(design[:, 1:])).fit(method="qr")
    of_lower, of_gap, other = reduced.params[1:]
    of_higher = (of_lower + of_gap) / 3  # the split with the least sum of squares
    expected = [of_higher, of_lower - of_higher, of_gap - of_higher, other]
    assert fit.weights == pytest.approx(expected, rel=1e-5, abs=5e-9)
    assert design @ fit.weights == pytest.approx(design @ expected, abs=1e-5)
    assert fit.rank == 3


def test_what_is_undefined_is_none(sample):
    design, target = sample
    assert summed(design, np.full(400, 0.3)).fit(range(4)).r2 is None
    assert summed(design, target).fit([]).r2 == pytest.approx(0)
    doubled = summed(np.column_stack([design[:, :2], 2 * design[:, 0]]), target)
    assert doubled.inflation(range(3)) == [None, pytest.approx(1, abs=0.05), None]

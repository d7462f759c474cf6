"""Ties, copies and collapse neither earn nor lose overlap."""

import numpy as np
import pytest

import wordstab
from wordstab.compute.comparing.check.copies import find_copies


@pytest.fixture
def check(model):
    return lambda a, b, **options: wordstab.check(
        model(a), model(b), **{"min_overlap": 0.5} | options
    )


@pytest.fixture
def placeholders(points):
    """240 of the 400 items share one vector."""
    return np.vstack([points[:160], np.tile(points[160], (240, 1))])


def found(result):
    return {(each["kind"], each["side"]): each["count"] for each in result.findings}


@pytest.mark.parametrize("metric", ["cosine", "dot", "l2"])
@pytest.mark.parametrize("noise", [(0, 0), (0, 1e-4), (1e-4, 0), (1e-7, 1e-7), (1e-4, 1e-4)])
def test_placeholders_decide_nothing(random, check, placeholders, noise, metric):
    a, b = (placeholders + each * random.normal(size=placeholders.shape) for each in noise)
    healthy = check(a, b, metric=metric)
    assert (healthy.passed, healthy.measured_words) == (True, 161)
    assert healthy.mean_overlap > 0.99
    assert found(healthy)["duplicates", "a"] == found(healthy)["duplicates", "b"] == 240
    scrambled = np.vstack([random.normal(size=(160, 24)), a[160:]])
    assert check(a, scrambled, metric=metric).mean_overlap == pytest.approx(10 / 160, abs=0.03)


@pytest.mark.parametrize("noise", [0, 1e-7, 1e-4])
def test_a_collapsed_model_fails(random, check, placeholders, noise):
    result = check(placeholders, 1 + noise * random.normal(size=placeholders.shape))
    assert (result.passed, found(result)["collapse", "b"]) == (False, 400)
    assert result.mean_overlap == pytest.approx(10 / 160, abs=0.04)


def test_placeholders_at_the_origin_are_copies_by_distance(random, check, points):
    a, b = (np.vstack([points[:160], 1e-4 * random.normal(size=(240, 24))]) for _ in range(2))
    assert check(a, b, metric="l2").mean_overlap > 0.99


def test_a_collapsed_baseline_is_refused(random, check):
    with pytest.raises(wordstab.InputError, match="duplicates of only 1 vector"):
        check(np.ones((50, 4)), np.ones((50, 4)))
    a, b = (random.normal(size=(14, 8))[np.arange(400) % 14] for _ in range(2))
    with pytest.raises(wordstab.InputError, match=r"only 14 distinct.*chance alone keeps 77%"):
        check(a, b)


def test_placeholders_that_get_vectors_of_their_own_lose_nothing(check, points, placeholders):
    assert check(placeholders, points).mean_overlap > 0.9
    assert not check(points, placeholders)


def test_small_sets_of_copies_earn_nothing(random, check):
    a, b = (np.repeat(random.normal(size=(150, 24)), 8, axis=0) for _ in range(2))
    assert check(a, b).mean_overlap == pytest.approx(10 / 149, abs=0.03)
    broken_variants = np.where(np.arange(1200)[:, None] % 8 == 0, a, random.normal(size=a.shape))
    assert not check(a, broken_variants)


def test_ties_between_different_vectors_survive_noise_and_rotation(random, check):
    bits = random.choice([-1.0, 1.0], (400, 32))
    turned = bits @ np.linalg.qr(random.normal(size=(32, 32)))[0]
    noisy = bits + 1e-4 * random.normal(size=bits.shape)
    for a, b in ((bits, bits), (bits, noisy), (bits, turned), (turned, bits)):
        result = check(a, b)
        assert result.mean_overlap > 0.995 and ("ties", "a") in found(result)


def test_lists_that_are_one_wide_tie_are_not_passed(random, check):
    with pytest.raises(wordstab.InputError, match="cannot be measured"):
        check(np.eye(60), random.normal(size=(60, 8)))


def test_a_verdict_that_hangs_on_near_copies_is_refused(random, check, placeholders):
    a, b = (placeholders + 0.02 * random.normal(size=placeholders.shape) for _ in range(2))
    with pytest.raises(wordstab.InputError, match=r"nearly copies.*--copy-distance 0\.1"):
        check(a, b)
    assert check(a, b, copy_distance=0.1) and not check(a, b, copy_distance=0)


def test_the_order_of_rows_changes_nothing(random, model):
    a, b = (model(random.choice([-1, 1], (300, 10))) for _ in range(2))
    results = [
        wordstab.check(dict(order(a.items())), b, min_overlap=0.5, sample=50).measures
        for order in (list, reversed)
    ]
    assert results[0] == results[1]


@pytest.mark.parametrize("dimensions", [16, 384])
def test_planted_sets_of_copies_are_found(random, dimensions):
    sets = np.concatenate([np.zeros(3000, int), np.arange(1, 501).repeat(2), np.arange(501, 1501)])
    centres = random.normal(size=(1501, dimensions))
    vectors = np.float32(centres[sets] + 5e-4 * random.normal(size=(5000, dimensions)))
    firsts = find_copies(vectors, np.arange(5000, dtype=np.int32), "cosine").firsts
    assert firsts.tolist() == np.searchsorted(sets, sets).tolist()


@pytest.mark.parametrize(
    ("metric", "make"),
    [
        ("cosine", lambda random: random.normal(size=(2000, 3))),
        ("cosine", lambda random: 1 + 1e-4 * random.normal(size=(2000, 16))),
        ("dot", lambda random: random.normal(size=(2000, 16)) * random.lognormal(0, 4, (2000, 1))),
        ("l2", lambda random: np.vstack([np.full(16, 1e9), random.normal(size=(1999, 16))])),
    ],
    ids=["few dimensions", "one direction", "short vectors", "an outlier"],
)
def test_items_that_are_merely_close_are_no_copies(random, metric, make):
    copies = find_copies(np.float32(make(random)), np.arange(2000, dtype=np.int32), metric)
    assert copies.sizes.max() == 1

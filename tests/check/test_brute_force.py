"""The gate's figures against a plain implementation."""

import numpy as np
import pytest

import wordstab
from wordstab.compute.comparing.check.geometry import Geometry
from wordstab.compute.comparing.check.search import Queries, search

import plain_check

METRICS = ["cosine", "dot", "l2"]
SPACES = {
    "smooth": lambda random, n: random.normal(size=(n, 12)) * random.lognormal(size=(n, 1)),
    "bits": lambda random, n: random.choice([-1, 1], (n, 14)),
    "sparse": lambda random, n: np.eye(90)[random.integers(90, size=(n, 2))].sum(axis=1),
    "copies": lambda random, n: random.normal(size=(n // 2, 12))[random.integers(n // 2, size=n)],
}


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("space", SPACES)
def test_each_items_overlap(random, model, metric, space):
    old, other = SPACES[space](random, 170), SPACES[space](random, 170)
    new = np.where(random.random((170, 1)) < 0.3, other, old)
    a, b = model(old[:160]), model(new[10:], first=10)
    result = wordstab.check(a, b, min_overlap=0, k=[3, 10], metric=metric, top=200)
    expected = {k: plain_check.overlaps(a, b, k, metric) for k in (3, 10)}
    for measure in result.measures:
        assert measure["mean_overlap"] == pytest.approx(
            np.nanmean([*expected[measure["k"]].values()])
        )
    measurable = {word: each for word, each in expected[result.k].items() if not np.isnan(each)}
    assert {row["word"]: row["overlap"] for row in result.worst} == pytest.approx(measurable)


@pytest.mark.parametrize("metric", METRICS)
def test_queries_each_with_their_own_vectors(random, model, points, metric):
    turn = np.linalg.qr(random.normal(size=(30, 30)))[0][:24]
    asked = random.normal(size=(50, 24))
    a, b = model(points), model((points + 0.2 * random.normal(size=points.shape)) @ turn)
    queries = [model(asked), model(asked @ turn)]
    result = wordstab.check(a, b, min_overlap=0.5, queries=queries, metric=metric)
    expected = plain_check.overlaps(a, b, 10, metric, queries)
    assert result.mean_overlap == pytest.approx(np.mean([*expected.values()]))
    assert (result.passed, result.queries, result.measured_words) == (True, 50, 50)


@pytest.mark.parametrize("metric", METRICS)
def test_the_shares_of_new_and_dropped_items(model, points, metric):
    a, b = model(points[:150]), model(points[20:190], first=20)
    result = wordstab.check(a, b, min_overlap=1, min_coverage=0.8, metric=metric)
    assert (result.passed, result.new_words, result.missing_words) == (True, 40, 20)
    assert result.new_share == pytest.approx(plain_check.unshared_share(b, a, 10, metric))
    assert result.dropped_share == pytest.approx(plain_check.unshared_share(a, b, 10, metric))


HARD = {
    "crowded": lambda x: 1 + 1e-3 * x,
    "half collapsed": lambda x: np.vstack([x[:550], 1 + 1e-4 * x[550:]]),
    "half identical": lambda x: np.vstack([x[:550], np.ones_like(x[550:])]),
    "huge": lambda x: x * 1e30,
    "one outlier": lambda x: np.vstack([x[1:], x[:1] * 1e25]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", HARD)
def test_the_search_is_exact_where_float32_is_not(random, metric, kind):
    vectors = np.float32(HARD[kind](random.normal(size=(1100, 8))))
    rows = random.permutation(1100).astype(np.int32)
    geometry = Geometry.of(vectors, rows, metric)
    found = search(geometry, vectors, rows, Queries(vectors, rows, rows), 6)
    points = geometry.points(vectors[rows])
    scores = geometry.scores(points, points)
    np.fill_diagonal(scores, -np.inf)
    np.testing.assert_allclose(found.scores, -np.sort(-scores)[:, :6], rtol=1e-12, atol=2e-12)
    assert (found.rows != rows[:, None]).all()

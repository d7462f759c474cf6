import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from wordstab.arrays import Space
from wordstab.compute.training.search import sweep
from wordstab.compute.training.search.exact import Search, nearest_neighbors
from wordstab.compute.training.search.screen import Screen
from wordstab.compute.training.trainers.lanes import aligned_zeros
from wordstab.errors import InputError

KINDS = [
    "plain",
    "copies",
    "placeholders",
    "one vector",
    "integers",
    "crowded",
    "two crowds",
    "norms",
    "orthogonal",
]


def random_space(kind, seed, count=200):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(count, rng.integers(3, 60)))
    if kind == "copies":
        vectors = vectors[rng.geometric(0.3, count)] * 2.0 ** rng.integers(-3, 3, (count, 1))
    elif kind == "placeholders":
        vectors[rng.random(count) < 0.6] = vectors[0]
    elif kind == "one vector":
        vectors[:] = vectors[0]
    elif kind == "integers":
        vectors = rng.choice([-2, -1, 1, 2], (count, 4)) * rng.integers(1, 9, (count, 1))
    elif kind == "crowded":
        vectors = vectors[0] + 1e-3 * vectors
    elif kind == "two crowds":
        vectors = vectors[rng.integers(2, size=count)] + 3e-4 * vectors
    elif kind == "norms":
        vectors *= 10.0 ** rng.choice([-41, -25, 0, 25, 37], (count, 1))
    elif kind == "orthogonal":
        vectors = np.eye(count)
    words = [rng.choice(list("aZé～😀")) + str(n) for n in rng.permutation(count)]
    return Space(words, vectors.astype(np.float32))


def plain_sort(space, depth, queries):
    units = space.vectors.astype(np.float64)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    rows, similarities = [], []
    for query in queries:
        cosines = (units @ units[query]).round(12).tolist()
        others = (row for row in range(len(units)) if row != query)
        rows.append(sorted(others, key=lambda row: (-cosines[row], space.words[row]))[:depth])
        similarities.append([cosines[row] for row in rows[-1]])
    return rows, similarities


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "depth"), [(0, 1), (1, 10), (2, 25), (3, 199)])
@pytest.mark.parametrize("is_screened", [True, False])
def test_agrees_with_a_plain_sort(kind, seed, depth, is_screened, monkeypatch):
    monkeypatch.setattr(sweep, "screen_is_faster", lambda: is_screened)
    space = random_space(kind, seed)
    found = nearest_neighbors(space, depth)
    rows, similarities = plain_sort(space, depth, range(200))
    assert found.rows.tolist() == rows
    np.testing.assert_allclose(found.similarities, similarities, atol=1e-7)
    assert (found.rows.dtype, found.similarities.dtype) == (np.int32, np.float32)


@pytest.mark.parametrize("kind", KINDS)
def test_the_screen_is_never_below_a_score_nor_far_above(kind):
    points = Search(random_space(kind, 7)).points
    bounds = aligned_zeros(112, 112)
    Screen(points, 112).bound(0, 1, bounds)
    down, across = (part[:, :-2].astype(np.float64) for part in (points[:112], points[112:]))
    scores = -((down[:, None] - across) ** 2).sum(axis=2) / 2
    size = np.add.outer(*(np.linalg.norm(part, axis=1) for part in (down, across))) ** 2
    excess = bounds[:, : len(across)] - scores
    assert (excess >= -2e-7 * size - 1e-30).all() and (excess <= 3e-4 * size + 1e-30).all()


@pytest.mark.parametrize("kind", ["plain", "copies", "placeholders", "two crowds"])
def test_chosen_queries_in_a_space_of_several_blocks(kind):
    space = random_space(kind, 0, count=1100)
    queries = np.array([1099, 0, 496, 0, 77], np.int32)
    expected, _ = plain_sort(space, 25, queries)
    assert nearest_neighbors(space, 25, queries).rows.tolist() == expected
    assert nearest_neighbors(space, 25).rows[queries].tolist() == expected
    assert nearest_neighbors(space, 25, queries[:0]).rows.shape == (0, 25)


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_row_order_depth_and_threads_change_nothing(kind):
    space = random_space(kind, 5, count=700)
    order = np.random.default_rng(0).permutation(700)
    shuffled = Space([space.words[row] for row in order], space.vectors[order])
    with threadpool_limits(1):
        deep = nearest_neighbors(space, 25)
    with threadpool_limits(2):
        shallow = nearest_neighbors(shuffled, 10)
    assert np.array_equal(order[shallow.rows], deep.rows[order, :10])
    assert np.array_equal(shallow.similarities, deep.similarities[order, :10])


def test_twins_are_each_others_neighbour():
    space = Space(["b", "a", "c"], np.array([[1, 0], [1, 0], [0, 1]], np.float32))
    assert nearest_neighbors(space, 1).rows.tolist() == [[1], [0], [1]]


@pytest.mark.parametrize("depth", [0, 200, 201])
def test_impossible_depth_is_refused(depth):
    with pytest.raises(InputError, match="neighbours"):
        nearest_neighbors(random_space("plain", 0), depth)

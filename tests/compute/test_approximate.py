import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from wordstab.arrays import Space
from wordstab.compute.training.search import approximate
from wordstab.compute.training.search.approximate import approximate_neighbors
from wordstab.compute.training.search.exact import nearest_neighbors
from wordstab.errors import InputError

COUNT = 5000


@pytest.fixture(autouse=True)
def small_spaces_use_cells(monkeypatch):
    monkeypatch.setattr(approximate, "MIN_WORDS", COUNT)
    with threadpool_limits(1):
        yield


def space_of(vectors):
    words = [f"w{number}" for number in np.random.default_rng(0).permutation(len(vectors))]
    return Space(words, vectors.astype(np.float32))


def topics(count=COUNT):
    """Overlapping clusters of unequal size and spread."""
    rng = np.random.default_rng(1)
    topic = rng.geometric(0.03, count) % 100
    spread = rng.uniform(0.2, 0.8, (100, 1))[topic]
    return rng.normal(size=(100, 12))[topic] + spread * rng.normal(size=(count, 12))


def share_found(found, truth):
    return np.mean([len({*a} & {*b}) / len(b) for a, b in zip(found, truth, strict=True)])


@pytest.mark.parametrize(("depth", "shift"), [(10, 0), (25, 0), (25, 100)])
def test_reaches_its_target_and_reports_what_it_reached(depth, shift):
    space = space_of(topics() + shift)
    found, recall = approximate_neighbors(space, depth)
    actual = share_found(found.rows.tolist(), nearest_neighbors(space, depth).rows.tolist())
    assert 0.99 <= actual < 1
    assert recall == pytest.approx(actual, abs=0.003)
    assert (found.rows.dtype, found.similarities.dtype) == (np.int32, np.float32)


def test_cosines_are_exact_and_ties_go_by_code_point():
    space = space_of(np.repeat(topics(COUNT // 2), 2, axis=0))
    found, recall = approximate_neighbors(space, 10)
    assert recall < 1
    units = space.vectors / np.linalg.norm(space.vectors.astype(float), axis=1, keepdims=True)
    cosines = np.vecdot(units[found.rows], units[:, None])
    np.testing.assert_allclose(found.similarities, cosines, atol=1e-7)
    for query, (rows, values) in enumerate(zip(found.rows, cosines.round(12), strict=True)):
        keys = [(-value, space.words[row]) for row, value in zip(rows, values, strict=True)]
        assert keys == sorted(set(keys))
        assert rows[0] == query ^ 1


def test_words_whose_nearest_cells_hold_too_few_get_full_lists():
    space = space_of(topics())
    index = approximate._CellIndex(space, 120)
    rows = index.find(np.arange(COUNT, dtype=np.int32), limit=0.0).rows
    assert np.sort(index.sizes)[-3:].sum() > 120 > 3 * np.median(index.sizes)
    assert rows.min() >= 0
    assert all(len({query, *row}) == 121 for query, row in enumerate(rows.tolist()))


def test_repeats_itself_on_any_number_of_threads():
    space = space_of(topics())
    first, first_recall = approximate_neighbors(space, 10)
    with threadpool_limits(2):
        second, second_recall = approximate_neighbors(space, 10)
    assert np.array_equal(first.rows, second.rows)
    assert first_recall == second_recall


@pytest.mark.parametrize(
    "vectors",
    [
        pytest.param(topics(COUNT - 1), id="small"),
        pytest.param(np.random.default_rng(0).normal(size=(COUNT, 64)), id="no clusters"),
        pytest.param(np.repeat(topics(COUNT // 50), 50, axis=0), id="many ties"),
    ],
)
def test_searches_exactly_where_cells_do_not_help(vectors, capfd):
    space = space_of(vectors)
    found, recall = approximate_neighbors(space, 10)
    assert recall == 1
    assert np.array_equal(found.rows, nearest_neighbors(space, 10).rows)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("depth", [0, COUNT])
def test_impossible_depth_is_refused(depth):
    with pytest.raises(InputError, match="neighbours"):
        approximate_neighbors(space_of(topics()), depth)

"""Items that share one vector, exactly or but for noise, as placeholders and duplicates do."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from wordstab.arrays import Doubles, Ids, Mask, Vectors
from wordstab.compute.comparing.check.geometry import lengths
from wordstab.compute.training.search.exact import block_threads, slices
from wordstab.options.reading import Metric

COPY_DISTANCE = 0.01  # as a share of the spacing
_ROUNDING = 1e-6  # of their length: a distance that float32 alone can put between two vectors
_SKETCH_DIMENSIONS = 8
_SKETCH_STRETCH = 2.5  # a sketch lengthens a distance more than this in 1 case of 20 million
_LINKS = 4
_ROUNDS = 4
_SAMPLE = 4096
_WILD = 200  # one vector in so many
_CACHED_VALUES = 1 << 17

Places = NDArray[np.intp]  # among the rows that were given


@dataclass(frozen=True)
class Copies:
    firsts: Places  # for each row, the first of its set of copies, which may be itself
    spread: float  # the usual distance from their centre, over the usual length
    spacing: float  # how far apart the items would be if they filled that spread evenly

    @property
    def sizes(self) -> NDArray[np.int64]:
        """For each row, how many share its vector, itself included."""
        return np.bincount(self.firsts)[self.firsts]


def find_copies(
    vectors: Vectors, rows: Ids, metric: Metric, distance: float = COPY_DISTANCE
) -> Copies:
    """Rows within `distance` times the spacing of a set's first row are its copies.

    A k-d tree over a few random projections proposes pairs, so the time grows as n log n.
    """
    sample = _features(vectors[rows[:_SAMPLE]], metric)
    centre, dimensions = np.median(sample, axis=0), vectors.shape[1]
    spread, size = (_usual_length(each[:, :dimensions]) for each in (sample - centre, sample))
    spacing = spread * len(rows) ** (-1 / max(dimensions - 1, 1))
    radius = max(distance * spacing, _ROUNDING * size)
    projection = np.random.default_rng(0).normal(size=(len(centre), _SKETCH_DIMENSIONS))
    projection /= np.sqrt(_SKETCH_DIMENSIONS) * size

    def project(part: slice) -> Vectors:
        return np.asarray(
            (_features(vectors[rows[part]], metric) - centre) @ projection, np.float32
        )

    with block_threads() as threads:
        sketch = np.vstack(
            list(threads.map(project, slices(len(rows), _CACHED_VALUES // dimensions)))
        )

    def are_near(some: Places, others: Places) -> Mask:
        return distances(vectors, rows[some], rows[others], metric) <= radius

    firsts = first_identical(sketch, np.arange(len(rows), dtype=np.int32))
    active = np.flatnonzero(firsts == np.arange(len(rows)))
    for _ in range(_ROUNDS):  # a large set may come out of one round in several pieces
        some, others = _close_pairs(sketch[active], _SKETCH_STRETCH * radius / size)
        linked = are_near(active[some], active[others])
        if not linked.any():
            break
        leaders = active[_first_connected(len(active), some[linked], others[linked])]
        joins = leaders != active
        joins[joins] = are_near(active[joins], leaders[joins])  # no chain of steps counts
        firsts[active[joins]] = leaders[joins]
        firsts = firsts[firsts]
        is_linked = np.isin(np.arange(len(active)), np.concatenate([some[linked], others[linked]]))
        active = active[is_linked & ~joins]
    return Copies(firsts, spread / size, spacing)


def joined(some: Places, others: Places) -> Places:
    """The firsts of the sets in which rows are copies by either of two `firsts`."""
    places = np.arange(len(some))
    return _first_connected(len(some), np.tile(places, 2), np.concatenate([some, others]))


def first_identical(vectors: Vectors, rows: Ids) -> Places:
    """For each of the rows, the first of them with the same bits, by a 64-bit hash."""
    factors = np.random.default_rng(0).integers(1 << 64, size=vectors.shape[1], dtype=np.uint64)
    hashes = np.empty(len(rows), np.uint64)
    for part in slices(len(rows), _CACHED_VALUES // vectors.shape[1]):
        bits = vectors[rows[part]].view(np.uint32)
        # Whole numbers differ in their top bits alone, which a product would mostly carry away.
        hashes[part] = (bits ^ (bits >> 16)).astype(np.uint64) @ factors
    _, firsts, sets = np.unique(hashes, return_index=True, return_inverse=True)
    return firsts[sets]


def distances(vectors: Vectors, some: Ids, others: Ids, metric: Metric) -> Doubles:
    """Between pairs of rows, in the units of the spacing."""
    apart = np.empty(len(some))
    for part in slices(len(some), _CACHED_VALUES // vectors.shape[1]):
        one, other = (_features(vectors[rows[part]], metric) for rows in (some, others))
        apart[part] = lengths(one - other)
    return apart


def _features(vectors: Vectors, metric: Metric) -> Doubles:
    """The points between which distance says how alike two items are.

    Under `dot`, short vectors are not alike just for being near the origin, as rare items are.
    """
    points = vectors.astype(np.float64)
    if metric == "l2":
        return points
    sizes = lengths(points)[:, None]
    points /= sizes
    return points if metric == "cosine" else np.hstack([points, np.log(sizes)])


def _usual_length(points: Doubles) -> float:
    """The root mean square, without the few longest, which may be wild."""
    squares = np.sort(np.vecdot(points, points))
    return float(np.sqrt(squares[: len(squares) - len(squares) // _WILD].mean()))


def _close_pairs(points: Vectors, reach: float) -> tuple[Places, Places]:
    """Each point with its nearest few within reach."""
    tree = KDTree(points, balanced_tree=False)
    order = tree.indices  # neighbours in the tree, one after another, stay in the CPU's cache
    _, near = tree.query(points[order], _LINKS + 1, distance_upper_bound=reach)
    places, ranks = np.nonzero((near < len(points)) & (near != order[:, None]))
    return order[places], near[places, ranks]


def _first_connected(count: int, some: Places, others: Places) -> Places:
    links = coo_array((np.ones(len(some), np.bool_), (some, others)), shape=(count, count))
    _, sets = connected_components(links, directed=False)
    firsts: Places = np.unique(sets, return_index=True)[1][sets]
    return firsts

"""The one permutation test behind every design.

A contrast's *signal* is the squared length of its sum over all cells, and its *noise* is the same
for each cluster alone, added up. Their ratio is near 1 when the label makes no difference.
"""

from dataclasses import dataclass

import numpy as np

from wordstab.arrays import Doubles, Floats, Ids, Mask, Offsets
from wordstab.compute.texts.statistics import kernels
from wordstab.compute.texts.statistics.cells import Cells, squares
from wordstab.compute.texts.statistics.layout import Layout, combined, linked

_SLICES = 20  # of a word's own time; it is cut between them
_AT_ONCE = 256  # labellings
_TINY = 1e-9


@dataclass(frozen=True)
class Shuffled:
    ratios: Doubles  # over all contrasts: of the true labels, and then of each shuffle
    freedom: int  # how many contrasts share in a difference that one of them has
    clearest: int  # the layout's contrast that lies furthest above its shuffles


def shuffle(
    cells: Cells, layout: Layout, shuffles: int, random: np.random.Generator
) -> Shuffled | None:
    """None for a word of which the design can say nothing."""
    cells, contrasts, names = _as_tested(cells, layout)
    usable = supported(cells, cells.levels, contrasts)
    if not usable.any():
        return None
    contrasts, names = np.ascontiguousarray(contrasts[:, usable]), names[usable]
    draw = _flipped if layout.is_inside else _dealt
    ratios = np.vstack(
        [
            draw(cells, contrasts, min(_AT_ONCE, shuffles + 1 - done), random, done == 0)
            for done in range(0, shuffles + 1, _AT_ONCE)
        ],
        dtype=np.float64,
    )
    overall = ratios.max(axis=1) if layout.question == "time" else ratios.mean(axis=1)
    if overall.std() < 1e-5:
        return None
    freedom = max(len(names) - 1, 1) if layout.question == "groups" else 1
    return Shuffled(overall, freedom, int(names[np.argmax(ratios[0] - ratios[1:].mean(axis=0))]))


def _as_tested(cells: Cells, layout: Layout) -> tuple[Cells, Floats, Offsets]:
    """The cells with the levels that are shuffled, their contrasts, and the layout's for each."""
    is_whole = layout.is_inside or cells.are_clusters
    levels = cells.levels if is_whole else _main_levels(cells)[cells.clusters]
    if layout.question == "time":
        ordered = np.sort(levels)
        starts = np.unique(ordered[np.arange(_SLICES) * len(ordered) // _SLICES])
        levels = starts[np.searchsorted(starts, levels, side="right") - 1]
    present, levels = np.unique_inverse(levels)
    names = np.arange(layout.contrasts.shape[1])
    if len(names) > 1:
        names = present[1:] - 1 if layout.question == "time" else present
    return cells.relabelled(levels), layout.contrasts[np.ix_(present, names)], names


def _main_levels(cells: Cells) -> Offsets:
    """Each cluster's heaviest level, since a cluster is dealt out whole."""
    joint = combined(cells.clusters, cells.levels)
    order = np.lexsort((-np.bincount(joint, cells.weights)[joint], cells.clusters))
    return cells.levels[order[np.unique(cells.clusters, return_index=True)[1]]]


def supported(cells: Cells, levels: Offsets, contrasts: Floats) -> Mask:
    """The contrasts with two clusters on each side. One alone shows nothing of its side's noise."""
    labels = cells.centred(contrasts[levels])
    above, below = (
        (cells.by_cluster((side > 1e-5).astype(np.float32)) > 0).sum(axis=0)
        for side in (labels, -labels)
    )
    return np.asarray(np.minimum(above, below) >= 2)


def _dealt(
    cells: Cells, contrasts: Floats, count: int, random: np.random.Generator, is_first: bool
) -> Floats:
    """Ratios when the clusters trade levels with those that they are compared with."""
    firsts = np.flatnonzero(np.diff(cells.clusters, prepend=-1))
    blocks = cells.strata if cells.are_clusters else linked(cells.clusters, cells.strata)
    order = np.argsort(blocks, kind="stable")
    levels = np.tile(cells.levels[firsts[order]].astype(np.int32), (count, 1))
    starts = np.searchsorted(blocks[order], blocks[order])
    shuffled = levels[int(is_first) :]
    kernels.shuffle_in_blocks(starts, random.random(shuffled.shape, np.float32), shuffled)
    if blocks.any() or not cells.are_clusters:
        levels = levels.take(np.argsort(order)[cells.clusters], axis=1)
    signs = np.ones(levels.shape, np.float32)
    return _signals(cells, contrasts, levels, signs) / (_noises(cells, contrasts, levels) + _TINY)


def _flipped(
    cells: Cells, contrasts: Floats, count: int, random: np.random.Generator, is_first: bool
) -> Floats:
    """Ratios when each cluster's own difference, as one, keeps its sign or changes it.

    Shuffling the documents inside a cluster would take each for a witness of its own.
    """
    signs = random.choice(np.array([-1, 1], np.float32), (count, cells.clusters[-1] + 1))
    signs[: int(is_first)] = 1
    levels = np.tile(cells.levels.astype(np.int32), (count, 1))
    signals = _signals(cells, contrasts, levels, signs.take(cells.clusters, axis=1))
    return signals / (_noises(cells, contrasts, levels[:1]) + _TINY)


def _signals(cells: Cells, contrasts: Floats, levels: Ids, signs: Floats) -> Floats:
    """Labellings by contrasts. `levels` and `signs` are labellings by cells."""
    if contrasts.shape[1] == 1:
        return squares((contrasts[:, 0].take(levels) * signs) @ cells.rows)[:, None]
    steps = np.ascontiguousarray(np.diff(contrasts, axis=1, prepend=np.float32(0)).T)
    sums = np.empty((len(contrasts) + 1, cells.rows.shape[1]), np.float32)
    found = np.empty((len(levels), len(steps)), np.float32)
    kernels.contrast_signals(cells.rows, levels, signs, steps, sums, found)
    return found


def _noises(cells: Cells, contrasts: Floats, levels: Ids) -> Floats:
    by_cell = np.ascontiguousarray(levels.T)
    labels = np.empty(by_cell.shape, np.float32)
    means = np.empty((cells.strata.max() + 1, len(levels)), np.float32)
    found = np.zeros((contrasts.shape[1], len(levels)), np.float32)
    for contrast, into in zip(np.ascontiguousarray(contrasts.T), found, strict=True):
        kernels.contrast_noises(
            contrast, by_cell, cells.strata, cells.shares, cells.pairs, labels, means, into
        )
    return found.T

"""Searching both sides for some of the items or queries, and remembering what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from wordstab.arrays import Doubles, Ids, Vectors
from wordstab.compute.comparing.check.copies import distances
from wordstab.compute.comparing.check.geometry import Geometry
from wordstab.compute.comparing.check.overlap import cuts_of, marked_shares, overlaps
from wordstab.compute.comparing.check.search import Found, Queries, search
from wordstab.showing.messages import log
from wordstab.showing.progress import progress_bar
from wordstab.workflows.check.criteria import Criteria
from wordstab.workflows.check.pairing import Half, Pairing

CROWD_DISTANCE = 0.1  # as a share of the spacing, like the distance of copies
_LONG_SEARCH = 2e12  # products of two numbers, which take about a minute on two cores

# Each is measured for every subject and k. `old_share` is what new items leave of B's top k.
Statistic = Literal["overlap", "floor", "old_share", "dropped_share", "tied", "crowded"]
_STATISTICS = get_args(Statistic)


@dataclass(frozen=True)
class _Searched:
    """One run's search."""

    geometry: Geometry
    found: Found
    places: Ids  # the rows found, as places among the shared items
    unshared: Doubles  # the share of each top k that goes to items which the other side lacks


class Measurer:
    """The subjects are the items themselves, or queries. Neighbours are distinct shared items."""

    def __init__(self, items: Pairing, subjects: Pairing, criteria: Criteria) -> None:
        self.items, self.subjects, self.criteria = items, subjects, criteria
        self._distinct = items.distinct
        self._slots = np.full(len(subjects.firsts), -1)  # each subject's row in what follows
        self._values = np.empty((0, len(_STATISTICS) * len(criteria.ks)))
        self._lists: list[list[Ids]] = [[], []]  # for each side and round: runs, subjects, ranks

    @property
    def measured(self) -> Ids:
        return np.flatnonzero(self._slots >= 0).astype(np.int32)

    def column(self, statistic: Statistic, k: int) -> int:
        return _STATISTICS.index(statistic) * len(self.criteria.ks) + self.criteria.ks.index(k)

    def values(self, chosen: Ids) -> Doubles:
        """A row for each of these subjects, of which only the new ones are searched for."""
        if len(new := np.unique(chosen[self._slots[chosen] < 0])):
            measured = self._measure(new)
            self._slots[new] = len(self._values) + np.arange(len(new))
            self._values = np.vstack([self._values, measured])
        return np.asarray(self._values[self._slots[chosen]])

    def statistic(self, statistic: Statistic, k: int, chosen: Ids) -> Doubles:
        return self.values(chosen)[:, self.column(statistic, k)]

    def neighbors(self, chosen: Ids) -> list[list[Ids]]:
        """For each side and run, the lists of subjects that were measured, as rows of A."""
        sides = (np.concatenate(rounds, axis=1)[:, self._slots[chosen]] for rounds in self._lists)
        return [list(self.items.a.rows[places]) for places in sides]

    def suggest_sample(self, count: int) -> None:
        sides = (self.items.a.side, self.items.b.side)
        sizes = (len(s.words) * s.run_count * s.first_run().shape[1] for s in sides)
        if count * sum(sizes) > 2 * _LONG_SEARCH:
            log.warning(
                f"A full search for {count:,} items takes minutes, and hours for a million; "
                "--sample 1000 reaches a verdict far sooner."
            )

    def _measure(self, chosen: Ids) -> Doubles:
        items, subjects = self.items, self.subjects
        runs = items.a.side.run_count + items.b.side.run_count
        with progress_bar("Searching", runs, bar_format="{l_bar}{bar}| {remaining}") as bar:
            in_a = self._search(items.a, subjects.a, chosen, bar.update)
            in_b = self._search(items.b, subjects.b, chosen, bar.update)
        for rounds, searched in zip(self._lists, (in_a, in_b), strict=True):
            rounds.append(np.array([each.places for each in searched]))
        judged = [
            self._judge(vectors, run, in_a, in_b, chosen)
            for run, vectors in enumerate(items.a.side.runs())
        ]
        columns = {name: _mean([each[name] for each in judged]) for name in judged[0]}
        columns["old_share"] = 1 - _mean([each.unshared for each in in_b])
        columns["dropped_share"] = _mean([each.unshared for each in in_a])
        return np.hstack([columns[name] for name in _STATISTICS])

    def _queries(self, vectors: Vectors, half: Half, asking: Half, chosen: Ids) -> Queries:
        if self.subjects is self.items:
            return Queries(vectors, half.rows[chosen], half.rows[self.items.firsts[chosen]])
        nothing = np.full(len(chosen), -1, np.int32)
        return Queries(asking.side.first_run(), asking.rows[chosen], nothing)

    def _search(
        self, half: Half, asking: Half, chosen: Ids, on_progress: Callable[[float], object]
    ) -> list[_Searched]:
        ks, pool = self.criteria.ks, half.rows[self._distinct]
        rest = np.argsort(half.lots).astype(np.int32)
        rest = rest[~np.isin(rest, pool)]  # copies, and what the other side lacks
        searched = []
        for vectors in half.side.runs():
            geometry = Geometry.of(vectors, pool, self.criteria.metric)
            queries = self._queries(vectors, half, asking, chosen)
            found = search(geometry, vectors, pool, queries, max(ks) + 1, on_progress)
            unshared = np.zeros((len(chosen), len(ks)))
            if len(half.unshared):
                own = queries.rows if self.subjects is self.items else queries.skipped
                others = search(geometry, vectors, rest, replace(queries, skipped=own), max(ks))
                unshared = marked_shares([found, others], half.places < 0, half.lots, ks)
            searched.append(
                _Searched(geometry, found, half.places[found.rows[:, : max(ks)]], unshared)
            )
        return searched

    def _judge(
        self, vectors: Vectors, run: int, in_a: list[_Searched], in_b: list[_Searched], chosen: Ids
    ) -> dict[Statistic, Doubles]:
        """One run of A scores the lists of B's runs, and of its own fellows."""
        a, ks, own = self.items.a, self.criteria.ks, in_a[run]
        queries = self._queries(vectors, a, self.subjects.a, chosen)
        cuts = cuts_of(own.geometry, vectors, a.rows[self._distinct], queries, own.found, ks)

        def kept(others: Sequence[_Searched]) -> Doubles:
            scores = (
                own.geometry.listed_scores(
                    queries.vectors, queries.rows, vectors, a.rows[each.places]
                )
                for each in others
            )
            return _mean([overlaps(cuts, each) for each in scores] or [cuts.scores * np.nan])

        rows, metric = own.found.rows, self.criteria.metric
        reach = np.column_stack([distances(vectors, rows[:, 0], rows[:, k], metric) for k in ks])
        return {
            "overlap": kept(in_b),
            "floor": kept([each for each in in_a if each is not own]),
            "tied": cuts.is_tied.astype(np.float64),
            "crowded": (reach < CROWD_DISTANCE * a.copies[run].spacing).astype(np.float64),
        }


def _mean(arrays: Sequence[Doubles]) -> Doubles:
    return np.asarray(np.mean(arrays, axis=0))

"""Words with the very same vector, which are searched as one."""

from collections import defaultdict

import numpy as np

from wordstab.arrays import Doubles, Ids, Space, row_norms


class Twins:
    """A space in groups of identical vectors, each led by its first word in code point order."""

    def __init__(self, space: Space) -> None:
        self._words = words = space.words
        _, norms, sharing = np.unique(row_norms(space.vectors), False, True, True)
        by_vector = defaultdict(list)
        for row in sorted(np.flatnonzero(sharing[norms] > 1).tolist(), key=words.__getitem__):
            by_vector[space.vectors[row].tobytes()].append(row)
        leader = np.arange(len(words))
        for rows in by_vector.values():
            leader[rows] = rows[0]
        leaders, self.group_of, self._sizes = np.unique(leader, False, True, True)
        self.exist = len(leaders) < len(words)
        self.distinct = (
            Space([words[row] for row in leaders], space.vectors[leaders]) if self.exist else space
        )

    def spread_out(
        self, queries: Ids, groups: Ids, cosines: Doubles, depth: int
    ) -> tuple[Ids, Doubles]:
        """The queries' nearest words, from the nearest groups of their groups.

        `groups` and `cosines` have a row for each distinct group of the queries, in order. Each
        row includes that group itself.
        """
        by_spelling = np.array(sorted(range(len(self._words)), key=self._words.__getitem__))
        place = np.argsort(by_spelling)
        members = by_spelling[np.argsort(self.group_of[by_spelling], kind="stable")]
        starts, width = np.cumsum(self._sizes) - self._sizes, depth + 1
        # A group gives no more words than could still count, after those that surely come first.
        sizes = np.minimum(self._sizes[groups], width)
        is_new = np.diff(cosines, prepend=np.inf) < 0
        ahead = np.maximum.accumulate(np.where(is_new, sizes.cumsum(1) - sizes, 0), axis=1)
        taken = np.clip(width - ahead, 0, sizes)
        counts, totals = taken.ravel(), taken.sum(axis=1)
        nth = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        rows = members[np.repeat(starts[groups].ravel(), counts) + nth]
        values = np.repeat(cosines.ravel(), counts)
        order = np.lexsort((place[rows], -values, np.repeat(np.arange(len(groups)), totals)))
        best = order[(totals.cumsum() - totals)[:, None] + np.arange(width)]
        best = best[np.unique(self.group_of[queries], return_inverse=True)[1]]
        # Without the query itself, or else without the last.
        is_kept = rows[best] != queries[:, None]
        is_kept[is_kept.all(axis=1), -1] = False
        best = best[is_kept].reshape(-1, depth)
        return rows[best].astype(np.int32), values[best]

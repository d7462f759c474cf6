"""Warnings about columns that a design ignores: likely clusters, and what goes with the label."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from wordstab.arrays import Offsets
from wordstab.compute.texts.columns import Column
from wordstab.compute.texts.scales import round_steps
from wordstab.compute.texts.statistics.layout import Layout, combined, variation

_SHOWN = 3
_MANY_VALUES = 8  # with fewer, a column is held fixed and not taken for a sample
_REPEATED = 0.25  # of the documents, which share their value with another
_NOTABLE_SHARE, _SURE = 0.04, 1e-3  # of the label's variation, and the p of so much
_NEARLY_ALL, _ALL = 0.98, 1 - 1e-9
_STEPS = 10


def hazards(
    by: Column, layout: Layout, ignored: Sequence[Column], is_clustered: bool, within: Sequence[str]
) -> list[str]:
    """The weightiest few."""
    found: dict[bytes, tuple[float, str]] = {}
    for column in ignored:
        if any(name.rpartition(":")[0] == column.name for name in within):
            continue
        judged = _Suspect(by, layout, column)
        if warning := judged.as_cluster(is_clustered) or judged.as_confound():
            # Two columns that divide the documents alike make one warning.
            firsts = np.unique(column.codes, return_index=True, return_inverse=True)
            found.setdefault(firsts[1][firsts[2]].tobytes(), warning)
    return [text for _, text in sorted(found.values(), reverse=True)[:_SHOWN]]


class _Suspect:
    def __init__(self, by: Column, layout: Layout, column: Column) -> None:
        self.by, self.layout, self.column = by, layout, column
        self.ordered = None if column.doubt else column.ordered
        self.kept = layout.is_compared & (column.codes >= 0)
        self.codes, self.levels = combined(column.codes[self.kept]), layout.levels[self.kept]
        self.strata, self.clusters = layout.strata[self.kept], layout.clusters[self.kept]

    def as_cluster(self, is_clustered: bool) -> tuple[float, str] | None:
        values, name = _distinct(self.codes), self.column.name
        units = np.unique(combined(self.codes, self.clusters), return_index=True)[1]
        sizes = np.bincount(self.codes[units])
        if values < 3 or sizes[sizes > 1].sum() < _REPEATED * len(units) or self._restates_label():
            return None
        share = self._explained(self.codes)
        is_nested = share >= _NEARLY_ALL and values > _distinct(self.levels)
        is_sample = values >= _MANY_VALUES and not self.ordered and not is_clustered
        # Clusters that are given can only be too fine: each lies inside one value of this column.
        if not (is_nested or is_sample) or len(units) > _distinct(self.clusters):
            return None
        return 1 + share, (
            f"Many documents share their {name} ({values:,} values in {len(self.codes):,} "
            f"documents), and this design takes them as independent. What is peculiar to one "
            f"{name} can then pass for a finding; add --cluster {name}."
        )

    def as_confound(self) -> tuple[float, str] | None:
        codes, flag = self.codes, self.column.name
        if _distinct(codes) < 2 or self._restates_label():
            return None
        if self.ordered and _distinct(codes) > _STEPS:
            scale, numbers = self.ordered
            step, _ = round_steps(scale, np.unique(numbers[np.isfinite(numbers)]), _STEPS)
            stepped = self.column.in_steps(step, "--within")
            codes, flag = combined(stepped.codes[self.kept] + 1), stepped.name
        # What could be chance depends on how many things were sampled.
        sampled = len(codes) if self.layout.is_inside else _distinct(self.clusters)
        strata = _distinct(self.strata)
        added, free = _distinct(combined(self.strata, codes)) - strata, sampled - strata
        if not 0 < added < free:
            return None
        share = self._explained(codes)
        width = max(_distinct(self.levels) - 1, 1) if self.layout.question == "groups" else 1
        beyond_chance = (share - added / free) / (1 - added / free)
        if beyond_chance < _NOTABLE_SHARE or chdtrc(width * added, width * free * share) > _SURE:
            return None
        remedy = f"add --within {flag} to hold it fixed"
        if share > _ALL:
            remedy = f"--within {flag} would leave nothing to compare"
        return beyond_chance, (
            f"The column {self.column.name} goes together with {self.by.name}, so a difference "
            f"may be one of {self.column.name}; {remedy}."
        )

    def _restates_label(self) -> bool:
        """As a session or a folder does a year, or a decade does."""
        own = self.by.codes[self.kept]
        is_same = _distinct(combined(self.codes, own)) == _distinct(self.codes) == _distinct(own)
        if not self.by.ordered:
            return is_same and self.column.name == "folder"
        if is_same or not self.ordered:
            return is_same
        numbers = self.ordered[1][self.kept]
        return not (
            np.diff(numbers[np.lexsort((numbers, self.by.ordered[1][self.kept]))]) < 0
        ).any()

    def _explained(self, codes: Offsets) -> float:
        """The share of the label's variation inside strata that these codes account for."""
        layout = self.layout
        left, overall = (
            variation(layout.question, layout.values, self.levels, parts)
            for parts in (combined(self.strata, codes), self.strata)
        )
        return 1 - left / overall if overall else 0


def _distinct(codes: Offsets) -> int:
    return len(np.unique(codes))

"""How neighbours are found, how many are stored, and at which k stability is measured."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Annotated

from wordstab.options.annotations import Range
from wordstab.showing.messages import log

DEFAULT_KS = (10, 25)

Depth = Annotated[int, Range(1, 1000)]
Ks = Depth | Iterable[Depth] | None


def headline_k(ks: Collection[int]) -> int:
    """The k to show when none is asked for."""
    return 10 if 10 in ks else min(ks)


@dataclass(frozen=True)
class Depths:
    ks: tuple[int, ...]
    depth: int
    approximate: bool = False

    @classmethod
    def of(cls, k: Ks = None, depth: int | None = None, approximate: bool = False) -> "Depths":
        """What `--k` and `--depth` ask for. The depth is raised to the largest k."""
        ks = sorted(set(k if isinstance(k, Iterable) else [] if k is None else [k]))
        depth = max([depth or max(DEFAULT_KS), *ks])
        return cls(tuple(ks) or DEFAULT_KS, depth, approximate)._cut_to(depth)

    @classmethod
    def if_given(cls, k: Ks, depth: int | None, approximate: bool) -> "Depths | None":
        is_given = k is not None or depth is not None or approximate
        return cls.of(k, depth, approximate) if is_given else None

    def fitted_to(self, words: int, owner: str) -> "Depths":
        """Cut down for a vocabulary that has too few words, with a warning if a k is lost."""
        fitted = self._cut_to(min(self.depth, words - 1))
        if fitted.ks != self.ks:
            ks = " and ".join(map(str, fitted.ks))
            log.warning("%s has only %d words, so it is measured at k = %s.", owner, words, ks)
        return fitted

    def _cut_to(self, depth: int) -> "Depths":
        return Depths(tuple(k for k in self.ks if k <= depth) or (depth,), depth, self.approximate)

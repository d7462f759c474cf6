"""Judging a file by a sample, in which a few lines or cells may be odd."""

from collections.abc import Iterable


def mostly(facts: Iterable[object], share: float = 0.5) -> bool:
    """Whether more than this share of them are true."""
    truths = list(map(bool, facts))
    return sum(truths) > share * len(truths)

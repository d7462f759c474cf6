"""What an engineer should know beside the verdict. A message holds none of the user's text."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordstab.arrays import Ids
from wordstab.compute.comparing.check.copies import Copies
from wordstab.db import Row
from wordstab.showing.messages import SHOWN
from wordstab.workflows.check.judging import MANY_CROWDED, Judged
from wordstab.workflows.check.measuring import Measurer
from wordstab.workflows.check.pairing import Pairing

_COLLAPSED_SHARE = 0.1  # of the items on one vector
_COLLAPSED_SPREAD = 0.01
_MANY_TIED = 0.01
_MANY_NEW = 0.1


def of_items(items: Pairing, k: int) -> Iterator[Row]:
    a, b = items.a, items.b
    for label, half, rows in (("A", a, a.rows), ("B", b, np.argsort(b.lots).astype(np.int32))):
        if half.copies:
            worst = max(half.copies, key=lambda each: each.sizes.max())
            yield from _of_copies(label, worst, half.side.words, rows, k)
        if clashes := half.side.clashes:
            message = f"{label} repeats ids with another vector; each keeps its first."
            yield _finding("repeated_ids", label, len(clashes), message, clashes)
    if not len(items.firsts):
        message = "A and B have no id in common; see whether they spell their ids alike."
        yield _finding("other_ids", None, 0, message, [a.side.words[0], b.side.words[0]])


def of_search(measurer: Measurer, whole: Judged, new_share: float) -> Iterator[Row]:
    items, k, sample = measurer.items, whole.k, whole.sample

    def examples(chosen: Ids) -> list[str]:
        return [measurer.subjects.word(place) for place in chosen[:SHOWN]]

    tied = sample[measurer.statistic("tied", k, sample) > 0]
    if len(tied) > _MANY_TIED * len(sample):
        message = (
            f"In {len(tied) / len(sample):.0%} of A's lists, several items tie for the last "
            "places; any of them counts."
        )
        yield _finding("ties", "A", len(tied), message, examples(tied))
    if len(blank := sample[np.isnan(measurer.statistic("overlap", k, sample))]):
        message = f"{len(blank):,} of A's lists are one wide tie, and are left out."
        yield _finding("unmeasured", "A", len(blank), message, examples(blank))
    crowded = sample[measurer.statistic("crowded", k, sample) > 0]
    if len(crowded) > MANY_CROWDED * len(sample):
        message = (
            f"{len(crowded) / len(sample):.0%} of A's lists hold nearly the same vector "
            "throughout, so their order may be noise; see --copy-distance."
        )
        yield _finding("crowds", "A", len(crowded), message, examples(crowded))
    if 0 < whole.least <= (chance := k / (len(items.distinct) - 1)):
        message = f"Among so few items, chance alone keeps {chance:.0%}; lower --k."
        yield _finding("chance", None, len(items.distinct), message, [])
    new = len(items.b.unshared)
    if new_share > max(_MANY_NEW, 3 * (own := new / len(items.b.side.words))):
        message = (
            f"New items are {own:.1%} of B but take {new_share:.0%} of its top {k}; "
            "--max-new-share sets a limit."
        )
        yield _finding("new_items", "B", new, message, [])


def _of_copies(
    label: str, copies: Copies, words: Sequence[str], rows: Ids, k: int
) -> Iterator[Row]:
    sizes = copies.sizes
    count, largest = int((sizes > 1).sum()), int(sizes.max())
    crowd = [words[row] for row in np.sort(rows[copies.firsts == sizes.argmax()])[:SHOWN]]
    if count:
        sets = len(np.unique(copies.firsts[sizes > 1]))
        message = (
            f"In {label}, {count:,} of {len(rows):,} items are duplicates of {sets:,} "
            f"{'vector' if sets == 1 else 'vectors'}"
            f"{'; each set counts once' if label == 'A' else ''}."
        )
        yield _finding("duplicates", label, count, message, crowd)
    if largest > max(k, _COLLAPSED_SHARE * len(rows)):
        message = f"{largest / len(rows):.0%} of {label} has collapsed to one vector."
        yield _finding("collapse", label, largest, message, [])
    elif copies.spread < _COLLAPSED_SPREAD and len(rows) > k:
        message = f"{label} has collapsed: its vectors all point nearly the same way."
        yield _finding("collapse", label, len(rows), message, [])


def _finding(kind: str, side: str | None, count: int, message: str, examples: Sequence[str]) -> Row:
    return {
        "kind": kind,
        "side": side and side.lower(),
        "count": count,
        "message": message,
        "examples": list(examples[:SHOWN]),
    }

"""Which uses of a word are read, so that no word costs more than a common one."""

import numpy as np

from wordstab.arrays import Doubles, Offsets, ranks_in
from wordstab.compute.texts.statistics.layout import Layout

MAX_DOCUMENTS, MAX_USES_A_DOCUMENT = 10_000, 50


def chosen_uses(layout: Layout, documents: Offsets) -> Offsets:
    """Indices into the ascending documents of a word's uses."""
    chosen = np.arange(len(documents))
    if (documents[MAX_USES_A_DOCUMENT:] == documents[:-MAX_USES_A_DOCUMENT]).any():
        uses = np.bincount(documents)[documents]
        chosen = chosen[ranks_in(documents) * MAX_USES_A_DOCUMENT % uses < MAX_USES_A_DOCUMENT]
    if len(chosen) > MAX_DOCUMENTS:
        held = documents[np.diff(documents, prepend=-1) > 0]
        luck = np.random.default_rng(len(documents)).random(len(held))
        sample = fair_sample(layout.levels[held], MAX_DOCUMENTS, luck)
        chosen = chosen[np.isin(documents[chosen], held[sample])]
    return chosen


def fair_sample(parts: Offsets, count: int, luck: Doubles) -> Offsets:
    """Up to `count` indices, as many from each part as from any other, as far as it has them."""
    order = np.argsort(parts + luck / 2)
    return np.sort(order[np.argsort(ranks_in(parts[order]) + luck[order])[:count]])

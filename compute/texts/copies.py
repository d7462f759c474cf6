"""Documents that two compared corpora share, and that would hide how they differ."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from wordstab.arrays import EncodedCorpus, Mask, earlier_equals
from wordstab.compute.texts.design import UntestableError
from wordstab.compute.texts.division import Division
from wordstab.compute.texts.statistics.layout import combined
from wordstab.showing.messages import counted

_NOTABLE_SHARE, _NEARLY_ALL = 0.05, 0.95  # of the smaller corpus, that the larger has too
_TELLING_TOKENS = 10  # a shorter text, such as "Thank you.", can be the same by chance


def without_copies(corpus: EncodedCorpus, division: Division) -> tuple[Division, list[str]]:
    """A part is held against the rest, and corpora that only overlap lose what they share."""
    sides, bounds = division.levels, corpus.document_bounds
    lengths = np.diff(bounds)
    smaller, larger = sorted((sides == 0, sides == 1), key=lambda side: lengths[side].sum())
    texts = combined(np.array([hash(corpus.tokens[a:b].tobytes()) for a, b in pairwise(bounds)]))
    in_smaller, in_larger = (np.bincount(texts, side)[texts] for side in (smaller, larger))
    is_telling = smaller & (in_smaller == 1) & (lengths >= _TELLING_TOKENS)
    share = lengths[is_telling & (in_larger > 0)].sum() / max(lengths[is_telling].sum(), 1)
    if share <= _NOTABLE_SHARE:
        return division, []
    is_copy: Mask
    if share >= _NEARLY_ALL:
        is_copy = larger & (earlier_equals(combined(texts, sides + 1)) < in_smaller)
        which = "of the larger corpus, which the smaller has too"
    else:
        is_copy = (smaller | larger) & (in_smaller > 0) & (in_larger > 0)
        which = "whose texts are in both corpora"
    if is_copy[larger].all():
        raise UntestableError("The corpora hold the same documents, so their texts cannot differ.")
    note = f"Left out {counted(int(is_copy.sum()), 'document')} {which}."
    return replace(division, levels=np.where(is_copy, -1, sides)), [note]

"""Kernels that count each word's contexts, one word after another."""

import math

from wordstab.arrays import Counts, Doubles, Ids, Offsets
from wordstab.compute.training.trainers.compiling import kernel

# A use is one number: its place in the corpus, and how far its window reaches on either side.
_SIDE = 256


@kernel
def gather_uses(
    tokens: Ids,
    sentence_starts: Offsets,
    first_word: int,
    slots: Offsets,
    window: int,
    uses: Offsets,
) -> None:
    """Put the uses of some words in order of word. `slots` has where each word's begin."""
    for sentence in range(len(sentence_starts) - 1):
        start, end = sentence_starts[sentence], sentence_starts[sentence + 1]
        for place in range(start, end):
            word = tokens[place] - first_word
            if 0 <= word < len(slots):
                before, after = min(place - start, window), min(end - 1 - place, window)
                uses[slots[word]] = (place * _SIDE + before) * _SIDE + after
                slots[word] += 1


@kernel
def count_contexts(
    tokens: Ids, uses: Offsets, bounds: Offsets, counts: Counts, met: Ids, sums: Doubles
) -> None:
    """For each word: its contexts, the sum of n log n over their counts, and how many differ."""
    for word in range(len(sums)):
        distinct = 0
        for use in uses[bounds[word] : bounds[word + 1]]:
            place = use // _SIDE**2
            for near in range(place - use // _SIDE % _SIDE, place + use % _SIDE + 1):
                context = tokens[near]
                if near != place:
                    met[distinct] = context
                    distinct += counts[context] == 0
                    counts[context] += 1
        for context in met[:distinct]:
            sums[word, 0] += counts[context]
            sums[word, 1] += counts[context] * math.log(counts[context])
            counts[context] = 0
        sums[word, 2] = distinct

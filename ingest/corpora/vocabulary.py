"""Ids for a corpus's words, in order of first use."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordstab.arrays import Ids


def extended(
    words: pa.StringArray, lists: Sequence[pa.StringArray]
) -> tuple[pa.StringArray, list[Ids]]:
    """The vocabulary with the new words, and each list's ids. It is read whole, so give many."""
    asked = pa.concat_arrays(lists).dictionary_encode()
    places = pc.index_in(words, asked.dictionary).fill_null(-1).to_numpy()
    ids = np.full(len(asked.dictionary), -1, np.int32)
    ids[places[places >= 0]] = np.flatnonzero(places >= 0)
    new = np.flatnonzero(ids < 0)
    ids[new] = len(words) + np.arange(len(new))
    words = pa.concat_arrays([words, asked.dictionary.take(new)])
    return words, np.split(ids[asked.indices.to_numpy()], np.cumsum(list(map(len, lists)))[:-1])

"""Ids for a corpus's words, in order of first use."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordstab.arrays import Ids


class Vocabulary:
    """Kept as one Arrow array, since a dictionary takes ten times the memory."""

    def __init__(self) -> None:
        self.words = pa.array([], pa.string())

    def ids(self, lists: Sequence[pa.StringArray]) -> list[Ids]:
        """For each list of words. A call reads the whole vocabulary, so give it many."""
        asked = pa.concat_arrays(lists).dictionary_encode()
        places = pc.index_in(self.words, asked.dictionary).fill_null(-1).to_numpy()
        ids = np.full(len(asked.dictionary), -1, np.int32)
        ids[places[places >= 0]] = np.flatnonzero(places >= 0)
        new = np.flatnonzero(ids < 0)
        ids[new] = len(self.words) + np.arange(len(new))
        self.words = pa.concat_arrays([self.words, asked.dictionary.take(new)])
        return np.split(ids[asked.indices.to_numpy()], np.cumsum(list(map(len, lists)))[:-1])

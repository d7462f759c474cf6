"""Ids for words."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from wordstab.arrays import Ids
from wordstab.db.session import Session


def word_ids(session: Session, words: Sequence[str] | pa.StringArray) -> Ids:
    """The id of each of the distinct words, made where it is new.

    A word keeps its id for as long as a corpus or a run has it.
    """
    vocabulary = pa.table({"word": pa.array(words, pa.string()), "position": np.arange(len(words))})
    session.run("words/add", vocabulary=vocabulary)
    return np.asarray(session.table("words/ids", vocabulary=vocabulary)["word_id"], np.int32)

"""Neighbours as one row for each word and run, which is a twenty-fifth of the rows."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wordstab.db import Session
from wordstab.db.ensembles import load_ensembles
from wordstab.showing.progress import with_progress

_LISTS_A_BATCH = 20_000
_STEPS = 1000  # cosines keep three decimals


def neighbor_lists(session: Session) -> Iterator[pa.RecordBatch]:
    """Rows of ensemble, run, word, neighbors and similarities; the last two are JSON arrays.

    Looking up ready-made strings in Arrow is several times as fast as aggregating in SQL.
    """
    spellings = session.table("site/spellings")
    ids = spellings["word_id"].to_numpy()
    places = np.zeros(ids.max(initial=0) + 1, np.int32)
    places[ids] = np.arange(len(ids))
    words, quoted = spellings["word"].combine_chunks(), spellings["quoted"].combine_chunks()
    cosines = pa.array([f"{step / _STEPS:g}" for step in range(-_STEPS, _STEPS + 1)])
    runs = sorted(
        (each.name, run.number, run.run_id) for each in load_ensembles(session) for run in each.runs
    )
    for ensemble, run, run_id in with_progress("Packing neighbours", runs, "run"):
        rows = session.table("site/run_neighbors", run_id=run_id)
        edges = np.append(np.flatnonzero(rows["rank"].to_numpy() == 1), rows.num_rows)
        for first in range(0, len(edges) - 1, _LISTS_A_BATCH):
            bounds = edges[first : first + _LISTS_A_BATCH + 1]
            part, offsets = rows[bounds[0] : bounds[-1]], bounds - bounds[0]
            steps = np.rint(part["similarity"].to_numpy().clip(-1, 1) * _STEPS).astype(np.int32)
            neighbors = quoted.take(places[part["neighbor_id"].to_numpy()])
            yield pa.record_batch(
                {
                    "ensemble": pa.repeat(ensemble, len(bounds) - 1),
                    "run": pa.repeat(run, len(bounds) - 1),
                    "word": words.take(places[part["word_id"].to_numpy()[offsets[:-1]]]),
                    "neighbors": _json_arrays(neighbors, offsets),
                    "similarities": _json_arrays(cosines.take(steps + _STEPS), offsets),
                }
            )


def _json_arrays(items: pa.Array, offsets: NDArray[np.int64]) -> pa.Array:
    joined = pc.binary_join(pa.ListArray.from_arrays(offsets.astype(np.int32), items), ",")
    return pc.binary_join_element_wise("[", joined, "]", "")

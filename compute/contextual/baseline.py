"""A static ensemble on a paraphrase set, for comparison with the encoders."""

import string

import numpy as np
import pyarrow as pa

from wordstab.compute.contextual.stored import read_pairs, require_unchanged
from wordstab.compute.tasks.tasks import SentenceSimilarity
from wordstab.compute.tasks.vocabulary import Vocabulary
from wordstab.db import Database, DatabasePath, Row, analyses
from wordstab.db.names import require
from wordstab.errors import InputError


def analyze_baseline(paraphrases: str, ensemble: str, *, db: DatabasePath = None) -> list[Row]:
    """Store the cosines of averaged vectors, and return rows of `paraphrase_correlations`."""
    database, subject = Database(db), f"{paraphrases} {ensemble}"
    with database.read() as session:
        is_done = analyses.is_current(session, "baseline", subject, {})
    if not is_done:
        _compute(database, paraphrases, ensemble, subject)
    with database.read() as session:
        return session.rows("contextual/baseline", paraphrases=paraphrases, ensemble=ensemble)


def _compute(database: Database, paraphrases: str, ensemble: str, subject: str) -> None:
    with database.read() as session:
        stored = require(session, "paraphrases", paraphrases)
        pairs = [pair for pair in read_pairs(session, stored) if pair["rating"] is not None]
        vocabulary = Vocabulary(database, session, ensemble)
    if not pairs:
        raise InputError(
            f"{paraphrases!r} has no ratings to score an ensemble by; name a rated set."
        )
    items = [
        pair | {"words": _words(pair["phrase_a"]), "other_words": _words(pair["phrase_b"])}
        for pair in pairs
    ]
    task = SentenceSimilarity(items, vocabulary)
    if not len(task.covered):
        raise InputError(f"{ensemble!r} knows no pair of {paraphrases!r}; check their languages.")
    cosines = np.stack([task.cosines(vectors) for vectors in vocabulary.vectors()], axis=1)
    table = pa.table(
        {"pair": [pairs[i]["pair"] for i in task.covered], "cosines": cosines.tolist()}
    )
    with database.write() as session:
        require_unchanged(session, stored)
        vocabulary.ensemble.require_unchanged(session)
        inputs = [("paraphrases", paraphrases), ("ensemble", ensemble)]
        session.append(
            "store.baseline_pairs",
            table,
            analysis_id=analyses.record(session, "baseline", subject, {}, inputs),
            paraphrase_set_id=stored["paraphrase_set_id"],
            ensemble_id=vocabulary.ensemble.row["ensemble_id"],
        )


def _words(phrase: str) -> list[str]:
    """Without the punctuation that clings to the words of untokenised text."""
    return [word.strip(string.punctuation.replace("'", "")) or word for word in phrase.split(" ")]

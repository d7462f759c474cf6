"""The control for two corpora: random splits of both together, stored as each is finished."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts
from wordstab.compute.compare import scoring, splits
from wordstab.compute.compare.alignment import Mask
from wordstab.compute.compare.scoring import Split
from wordstab.compute.trainers import trainer_for
from wordstab.compute.training import sampling
from wordstab.compute.training.running import derive_seed
from wordstab.compute.workers.pool import job_count, running
from wordstab.db import Database, Row, Session, analyses
from wordstab.db.corpora import corpus_folder
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.stored_ensemble import StoredEnsemble
from wordstab.errors import ConflictError
from wordstab.settings import Settings

log = logging.getLogger(__name__)

_KIND = "control"
_NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class SplitTask:
    corpora: Sequence[CorpusFolder]
    settings: Sequence[Settings]
    words: Sequence[str]
    anchors: Mask
    depth: int
    seed: int
    work: float = 1

    def __call__(self, report: Callable[[float], None]) -> Split:
        a, b = (folder.load() for folder in self.corpora)
        share = len(a.tokens) / (len(a.tokens) + len(b.tokens))
        trained = scoring.train_split(splits.pooled(a, b), share, self.settings, self.seed, report)
        return scoring.score_split(trained, self.words, self.anchors, self.depth)


def control_splits(
    sides: Sequence[StoredEnsemble],
    words: Sequence[str],
    frequencies: Counts,
    count: int,
    depth: int,
    jobs: int | None,
    scheduler: str | None,
) -> list[Split]:
    """The first `count` splits, of which only the missing ones are trained."""
    corpora = [side.corpus for side in sides if side.corpus]
    if corpora[0]["tokens_digest"] > corpora[1]["tokens_digest"]:
        # One control serves A against B and B against A.
        other_way = control_splits(
            sides[::-1], words, frequencies[::-1], count, depth, jobs, scheduler
        )
        return [split.flipped() for split in other_way]
    database, settings = sides[0].database, [side.settings for side in sides]
    folders = [corpus_folder(database, corpus) for corpus in corpora]
    _warn_of_weaknesses(sides, corpora, folders)
    texts = [
        (corpus["tokens_digest"], each.resolved())
        for corpus, each in zip(corpora, settings, strict=True)
    ]
    # Not the runs themselves: more runs with the same words keep their control.
    identity = {
        "texts": texts,
        "words": hashlib.sha256(json.dumps(words).encode()).hexdigest(),
        "depth": depth,
        "trainers": [side.row["trainer_version"] for side in sides],
    }
    subject = json.dumps([side.name for side in sides])
    with database.read() as session:
        done = _stored_splits(session, subject, identity, len(words), depth)
    missing = [number for number in range(1, count + 1) if number not in done]
    if missing:
        _require_same_trainers(sides)
        _announce(sides, len(missing), count, jobs)
    anchors = scoring.anchor_words(frequencies)
    tasks = [
        SplitTask(folders, settings, words, anchors, depth, derive_seed(texts, number))
        for number in missing
    ]
    with (
        database.files.scratch() as scratch,
        running("Control", tasks, scratch, jobs, scheduler) as results,
    ):
        for index, split in results:
            done[missing[index]] = split
            _store_split(database, sides, subject, identity, missing[index], split)
    return [done[number] for number in range(1, count + 1)]


def _warn_of_weaknesses(
    sides: Sequence[StoredEnsemble], corpora: Sequence[Row], folders: Sequence[CorpusFolder]
) -> None:
    for corpus in corpora:
        if size := sampling.block_size(corpus["documents"], corpus["sentences"]):
            log.warning(
                f"{corpus['corpus']!r} has too few documents to deal out ({corpus['documents']}), "
                f"so blocks of {size} sentences stand in; what sets one document apart will count "
                "as a change."
            )
    shared = splits.shared_documents(*(folder.load() for folder in folders))
    if shared > _NOTABLE_SHARE:
        log.warning(
            f"{sides[0].name!r} and {sides[1].name!r} were trained on some of the same documents "
            f"({shared:.0%} of the smaller corpus), which hides changes."
        )


def _require_same_trainers(sides: Sequence[StoredEnsemble]) -> None:
    for side in sides:
        if trainer_for(side.settings).version != side.row["trainer_version"]:
            raise ConflictError(
                f"Another version of the trainer made {side.name!r}, so a control would not match "
                "it; remove it and train it again, or give --splits 0."
            )


def _announce(sides: Sequence[StoredEnsemble], missing: int, count: int, jobs: int | None) -> None:
    a_split = sum(
        fmean(run["train_seconds"] + run["search_seconds"] for run in side.runs) for side in sides
    )
    seconds = a_split * ceil(missing / job_count(jobs))
    estimate = (
        f"{ceil(seconds)} s"
        if seconds < 100
        else f"{seconds / 60:.0f} min"
        if seconds < 6000
        else f"{seconds / 3600:.1f} h"
    )
    log.info(
        f"Training the control: {count} random splits of the two corpora, {missing} to go, "
        f"about {estimate}. It can be interrupted and resumed."
    )


def _stored_splits(
    session: Session, subject: str, identity: Row, words: int, depth: int
) -> dict[int, Split]:
    if not analyses.is_current(session, _KIND, subject, identity):
        return {}
    table = session.table("compare/control_words", subject=subject)
    numbers = table["split"].to_numpy()[::words]
    agreement, count_a, count_b = (
        table[name].to_numpy().reshape(-1, words) for name in ("agreement", "count_a", "count_b")
    )
    shared = table["shared"].combine_chunks().flatten().cast(pa.float32())
    lists = shared.to_numpy(zero_copy_only=False).reshape(-1, words, depth)
    return {
        int(number): Split(agreement[row], np.array([count_a[row], count_b[row]]), lists[row])
        for row, number in enumerate(numbers)
    }


def _store_split(
    database: Database,
    sides: Sequence[StoredEnsemble],
    subject: str,
    identity: Row,
    number: int,
    split: Split,
) -> None:
    shared = pa.array(split.shared.ravel(), from_pandas=True).cast(pa.int16())
    rows = {
        "place": np.arange(len(split.agreement)),
        "agreement": pa.array(split.agreement, from_pandas=True),
        "count_a": split.counts[0],
        "count_b": split.counts[1],
        "shared": pa.FixedSizeListArray.from_arrays(shared, split.shared.shape[1]),
    }
    with database.write() as session:
        for side in sides:
            side.require_unchanged(session)
        if not analyses.is_current(session, _KIND, subject, identity):
            inputs = [("corpus", side.corpus["corpus"]) for side in sides if side.corpus]
            analyses.record(session, _KIND, subject, identity, inputs)
        (control,) = session.select("store.analyses", kind=_KIND, subject=subject)
        key = {"analysis_id": control["analysis_id"], "split": number}
        session.delete("store.control_words", **key)  # another command may have got there first
        session.append("store.control_words", pa.table(rows), **key)

"""The control for two corpora: random splits of both together, stored as each is finished."""

import hashlib
import json
import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean

import numpy as np
import pyarrow as pa

from wordstab.arrays import Counts, Mask, block_size
from wordstab.compute.comparing import scoring, splits
from wordstab.compute.comparing.scoring import Split
from wordstab.compute.training.planning import require_same_trainer
from wordstab.compute.training.seeds import derive_seed
from wordstab.compute.workers.pool import job_count, running
from wordstab.db import Database, Row, results
from wordstab.db.analysis import Analysis, Part, means, table
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.inputs import Input
from wordstab.db.records import Corpus, Ensemble
from wordstab.options.settings import Settings

log = logging.getLogger(__name__)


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


@dataclass(frozen=True)
class Control(Analysis):
    """It reads the texts and not the runs, so more runs with the same words keep their control."""

    kind, version, named_by = "control", 1, ("a", "b")

    a: str
    b: str
    texts: list[tuple[str, Row]]  # each side's tokens and settings
    trainers: list[int | None]
    words: str  # a digest
    depth: int
    sides: Sequence[Ensemble] = means()
    tasks: Sequence[SplitTask] = means()  # one for each split that is asked for
    jobs: int | None = means()
    scheduler: str | None = means()

    def inputs(self) -> list[Input]:
        return [Input("corpus", str(side.recipe.corpus), "tokens") for side in self.sides]

    def describe(self) -> str:
        return f"The corpora of {self.a} and {self.b} were pooled, split at random and trained on."

    def is_whole(self, done: Collection[int], has_last: bool) -> bool:
        return not self._missing(done)

    def parts(self, database: Database, done: Collection[int]) -> Iterator[Part]:
        missing = self._missing(done)
        for side in self.sides:
            require_same_trainer(side, "remove it and train it again, or give --splits 0")
        _announce(self.sides, len(missing), len(self.tasks), self.jobs)
        tasks = [self.tasks[number - 1] for number in missing]
        with (
            database.files.scratch() as scratch,
            running("Control", tasks, scratch, self.jobs, self.scheduler) as finished,
        ):
            for count, (index, split) in enumerate(finished, 1):
                rows = _split_table(missing[index], split)
                yield Part(missing[index], {"control_words": rows}, is_last=count == len(missing))

    def _missing(self, done: Collection[int]) -> list[int]:
        return [number for number in range(1, len(self.tasks) + 1) if number not in done]


def control_splits(
    database: Database,
    sides: Sequence[Ensemble],
    words: Sequence[str],
    frequencies: Counts,
    count: int,
    depth: int,
    jobs: int | None,
    scheduler: str | None,
) -> list[Split]:
    """The first `count` splits, of which only the missing ones are trained."""
    corpora = [side.corpus for side in sides if side.corpus]
    if corpora[0].tokens_digest > corpora[1].tokens_digest:
        # One control serves A against B and B against A.
        other_way = control_splits(
            database, sides[::-1], words, frequencies[::-1], count, depth, jobs, scheduler
        )
        return [split.flipped() for split in other_way]
    _warn_of_weaknesses(sides, corpora)
    folders, settings = [corpus.folder for corpus in corpora], [side.settings for side in sides]
    texts = [(str(side.recipe.tokens_digest), side.settings.resolved()) for side in sides]
    anchors = scoring.anchor_words(frequencies)
    control = Control(
        a=sides[0].name,
        b=sides[1].name,
        texts=texts,
        trainers=[side.recipe.trainer_version for side in sides],
        words=hashlib.sha256(json.dumps(words).encode()).hexdigest(),
        depth=depth,
        sides=sides,
        tasks=[
            SplitTask(folders, settings, words, anchors, depth, derive_seed(texts, number))
            for number in range(1, count + 1)
        ],
        jobs=jobs,
        scheduler=scheduler,
    )
    with results.current(database, control) as (session, _):
        analysis_id = results.result_id(session, control)
        rows = session.table("compare/control_words", analysis_id=analysis_id, splits=count)
    return _splits(rows, len(words), depth)


def _warn_of_weaknesses(sides: Sequence[Ensemble], corpora: Sequence[Corpus]) -> None:
    for corpus in corpora:
        if size := block_size(corpus.documents, corpus.sentences):
            log.warning(
                f"{corpus.name!r} has too few documents to deal out ({corpus.documents}), "
                f"so blocks of {size} sentences stand in; what sets one document apart will count "
                "as a change."
            )
    shared = splits.shared_documents(*(corpus.folder.load() for corpus in corpora))
    if shared > splits.NOTABLE_SHARE:
        log.warning(
            f"{sides[0].name!r} and {sides[1].name!r} were trained on some of the same documents "
            f"({shared:.0%} of the smaller corpus), which hides changes."
        )


def _announce(sides: Sequence[Ensemble], missing: int, count: int, jobs: int | None) -> None:
    a_split = sum(
        fmean((run.facts.train_seconds or 0) + run.search_seconds for run in side.runs)
        for side in sides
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


def _splits(rows: pa.Table, words: int, depth: int) -> list[Split]:
    agreement, count_a, count_b = (
        rows[name].to_numpy().reshape(-1, words) for name in ("agreement", "count_a", "count_b")
    )
    shared = rows["shared"].combine_chunks().flatten().cast(pa.float32())
    lists = shared.to_numpy(zero_copy_only=False).reshape(-1, words, depth)
    return list(map(Split, agreement, np.stack([count_a, count_b], axis=1), lists))


def _split_table(number: int, split: Split) -> pa.Table:
    shared = pa.array(split.shared.ravel(), from_pandas=True).cast(pa.int16())
    return table(
        place=np.arange(len(split.agreement)),
        split=number,
        agreement=split.agreement,
        count_a=split.counts[0],
        count_b=split.counts[1],
        shared=pa.FixedSizeListArray.from_arrays(shared, split.shared.shape[1]),
    )

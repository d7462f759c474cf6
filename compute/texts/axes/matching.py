"""Runs on only as much of a corpus as a smaller one has, since cosines depend on the size.

No rescaling can stand in for them: with less text, some words move much further than others.
"""

import logging
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wordstab.arrays import EncodedCorpus, Space
from wordstab.compute.training import sampling
from wordstab.compute.training.planning import require_same_trainer
from wordstab.compute.training.running import run_text, train_space
from wordstab.compute.training.seeds import derive_seed
from wordstab.compute.workers.pool import running
from wordstab.db import Database, Row, results
from wordstab.db.analysis import Analysis, Part, means, table
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.inputs import Input
from wordstab.db.records import Ensemble
from wordstab.db.vector_files import looks_whole, vectors_name, write_vectors
from wordstab.errors import InputError
from wordstab.options.settings import Settings

log = logging.getLogger(__name__)


def random_part(corpus: EncodedCorpus, tokens: int, seed: int) -> EncodedCorpus:
    """Documents in a random order, up to the sentence that brings them to so many tokens."""
    units = replace(corpus, document_starts=corpus.unit_starts())
    order = np.random.default_rng(seed).permutation(units.document_count)
    sizes = np.diff(units.sentence_starts[units.document_starts])[order]
    part = sampling.documents_of(units, order[: np.searchsorted(np.cumsum(sizes), tokens) + 1])
    sentences = int(np.searchsorted(part.sentence_starts, tokens))
    return replace(
        part,
        sentence_starts=part.sentence_starts[: sentences + 1],
        document_starts=part.document_starts.clip(max=sentences),
    )


@dataclass(frozen=True)
class MatchedRun:
    corpus: CorpusFolder
    settings: Settings
    tokens: int
    seed: int
    work: float = 1

    def __call__(self, report: Callable[[float], None]) -> Space:
        part = random_part(self.corpus.load(), self.tokens, self.seed)
        drawn = sampling.draw_sentences(part, self.settings, self.seed, 1)
        text = run_text(part, drawn, self.settings, self.seed)
        if len(text.vocabulary) < 2:
            raise InputError(
                f"{self.tokens:,} tokens of the larger corpus have no words to train on; "
                "add text to the smaller, or give --no-match-sizes."
            )
        return train_space(text, self.settings, derive_seed(self.seed, "run"), report)


@dataclass(frozen=True)
class Matched(Analysis):
    """It reads the text and not the runs, so it is kept when the ensemble grows."""

    kind, version, named_by = "matched", 1, ("ensemble", "tokens")

    ensemble: str
    tokens: int
    training: Row
    trainer: int | None
    stored: Ensemble = means()
    jobs: int | None = means()
    scheduler: str | None = means()

    def inputs(self) -> list[Input]:
        return [Input("ensemble", self.ensemble, "tokens")]

    def describe(self) -> str:
        return f"{self.ensemble} was trained again on random parts of {self.tokens:,} tokens."

    def is_whole(self, done: Collection[int], has_last: bool) -> bool:
        return all(run.number in done for run in self.stored.runs)

    def parts(self, database: Database, done: Collection[int]) -> Iterator[Part]:
        corpus, settings = self.stored.corpus, Settings(**self.training)
        assert corpus
        require_same_trainer(self.stored, "train it again with --replace, or give --no-match-sizes")
        corpus.folder.check(corpus.tokens_digest)
        missing = [run.number for run in self.stored.runs if run.number not in done]
        log.info(
            f"Training {self.ensemble!r} on {self.tokens:,} of its {corpus.tokens:,} tokens, to "
            f"match the smaller corpus: {len(missing)} runs, which are kept for next time."
        )
        seed = derive_seed(corpus.tokens_digest, self.training, self.tokens)
        tasks = [
            MatchedRun(corpus.folder, settings, self.tokens, derive_seed(seed, number))
            for number in missing
        ]
        with (
            database.files.scratch() as scratch,
            running("Matching sizes", tasks, scratch, self.jobs, self.scheduler) as finished,
        ):
            for count, (index, space) in enumerate(finished, 1):
                number, name, staged = missing[index], vectors_name(space), scratch / "vectors"
                write_vectors(space, staged)
                tables = {"matched_runs": table(run=[number], vectors_file=name)}
                yield Part(number, tables, count == len(missing), {name: staged})


def matched_runs(
    database: Database, ensemble: Ensemble, tokens: int, jobs: int | None, scheduler: str | None
) -> list[Path]:
    """A file of vectors for each of the ensemble's runs. Only the missing ones are trained."""
    settings = ensemble.settings
    if ensemble.recipe.changes.get("epochs") == "auto":  # as the smaller corpus was trained
        settings = replace(settings, epochs=settings.suited_epochs(tokens))
    asked = Matched(
        ensemble.name,
        tokens,
        settings.resolved(),
        ensemble.recipe.trainer_version,
        stored=ensemble,
        jobs=jobs,
        scheduler=scheduler,
    )

    def files(again: bool) -> list[Path]:
        with results.current(database, asked, again=again) as (session, _):
            rows = session.rows("claims/matched", analysis_id=results.result_id(session, asked))
        return [database.files.root / row["vectors_file"] for row in rows[: len(ensemble.runs)]]

    kept = files(again=False)
    return kept if all(map(looks_whole, kept)) else files(again=True)

"""Which features of a word explain its stability within one ensemble."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from wordstab.compute.explaining import columns, fitted, regression_sections, subjects
from wordstab.compute.explaining.columns import floats
from wordstab.compute.explaining.word_regression import Design
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Tables
from wordstab.db.ensembles import require_finished
from wordstab.db.inputs import Aspect, Input, aspects_of
from wordstab.db.records import Ensemble
from wordstab.db.reports import reported
from wordstab.errors import InputError
from wordstab.options.annotations import Positive
from wordstab.options.arguments import Names, as_names
from wordstab.showing.progress import with_progress
from wordstab.showing.reports import Report

_OF_A_RUN = ("norm", "nearest_similarity")
_FEATURES = ("pos", "senses", "log_frequency", "entropy", *_OF_A_RUN)
_WORDS_A_TERM = 3
_QUANTILES = (0.025, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.975)  # of partial effects


@dataclass(frozen=True)
class WordsAnalysis(Report):
    """The shares of variance are means over the runs; None if all words are equally stable."""

    describe = regression_sections.describe_words

    ensemble: str
    k: int
    runs: int
    words: int
    r2: float | None
    adjusted_r2: float | None
    adjusted_r2_std_dev: float | None
    held_out_r2: float | None
    # Rows of feature, r2_loss, r2_alone, vif, effect_alone and effect, the most important first.
    # The last is None where the other features decide its sign.
    features: list[Row]
    caveats: list[str]


def analyze_words(
    ensemble: str,
    *,
    k: int | None = None,
    min_count: Positive = 5,
    all_words: bool = False,
    without: Names | None = None,
    db: DatabasePath = None,
) -> WordsAnalysis:
    """Find which features of a word explain its stability.

    Args:
        ensemble: The name of an ensemble.
        k: How many neighbours to compare. By default, 25.
        min_count: Leave out the words that occur less often than this.
        all_words: Take all words, and not only content words.
        without: Features to leave out of the model.

    Example:
        >>> features = wordstab.analyze_words("speeches", without="senses").to_pandas()
    """
    with results.current(Database(db), WordRegression.of(locals())) as (session, asked):
        stored = require_finished(session, ensemble)
        report = reported(WordsAnalysis, regression_sections.WORDS, session, asked)
    used = {row["feature"] for row in report.features} | set(asked.without)
    subjects.note_missing([stored], [name for name in _FEATURES if name not in used])
    return report


@dataclass(frozen=True)
class WordRegression(subjects.OfWords):
    kind, version, named_by = "words", 2, ("ensemble",)

    all_words: bool
    without: list[str]

    def checked(self) -> Self:
        return replace(self, without=sorted(set(as_names(self.without))))

    def inputs(self) -> list[Input]:
        features: list[Aspect] = ["pos", "senses", "custom"]
        used = [each for each in features if each not in self.without]
        return aspects_of(
            "ensemble", self.ensemble, *subjects.choosing_reads(self.all_words), *used
        )

    def describe(self) -> str:
        return (
            f"The stability of the words of {self.ensemble} at k = {self.k} was regressed on "
            "their features by least squares, with a model for each run."
        )

    def compute(self, database: Database) -> Tables:
        ensemble, words = subjects.chosen_words(
            database, self.ensemble, self.k, self.min_count, self.all_words
        )
        subjects.require_words(self.ensemble, len(words), 30, "a regression")
        with threadpool_limits(1, "blas"):  # on small matrices, threads only wait for each other
            return _fit_runs(database, ensemble, words, self.without)


def _fit_runs(
    database: Database, ensemble: Ensemble, words: pa.Table, without: list[str]
) -> Tables:
    chosen = words.select(["word_id", "word"])
    with database.read() as session:
        runs = session.table(
            "explain/run_features", chosen=chosen, ensemble_id=ensemble.ensemble_id
        )
        custom = columns.custom_features(session, chosen, [ensemble.corpus_id])
    fitted.check_without(without, [*_FEATURES, *custom])
    shared = [
        columns.categorical("pos", words["pos"].to_pylist()),
        columns.numeric("senses", floats(words["senses"]), fill=1),
        columns.numeric("log_frequency", np.log10(floats(words["frequency"]))),
        columns.numeric("entropy", floats(words["entropy"])),
    ]
    # One grid for all runs, so that their partial effects can be averaged.
    values = {each.name: each.values for each in (*shared, *custom.values()) if each}
    values |= {name: floats(runs[name]) for name in _OF_A_RUN}
    grids = {it: np.unique(np.quantile(values[it], _QUANTILES, method="nearest")) for it in values}
    subject, models, predictions = ensemble.name, {}, []
    for start in with_progress("Fitting", range(0, len(runs), len(words)), unit="run"):
        of_run, run = runs.slice(start, len(words)), runs["run"][start].as_py()
        own = [columns.numeric(name, floats(of_run[name])) for name in _OF_A_RUN]
        features = [it for it in (*shared, *own, *custom.values()) if it and it.name not in without]
        if not features:
            raise InputError(f"No feature of {subject!r} is left that varies; shorten --without.")
        design = Design(features, interacting=_FEATURES)
        terms = len(design.terms)
        purpose = f"a model of {terms} terms"
        subjects.require_words(subject, len(words), _WORDS_A_TERM * terms, purpose)
        model, predicted = design.fit(floats(words["stability"]), grids)
        models[f"words:{subject}:{run}"] = model | {"run_models": [{"run": run}]}
        predictions.append(predicted)
    fits = words.select(["word_id", "stability"]).append_column(
        "predicted", [np.mean(predictions, 0)]
    )
    return {**fitted.model_tables(models), "word_fits": fits}

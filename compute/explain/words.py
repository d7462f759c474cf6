"""Which features of a word explain its stability within one ensemble."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from wordstab.arguments import Names, as_names
from wordstab.compute.explain import columns, fitted
from wordstab.compute.explain.columns import Feature, floats
from wordstab.compute.explain.linear import one_thread
from wordstab.compute.explain.subjects import Subject, append_rows, require_words
from wordstab.compute.explain.word_regression import Design, WordModel, effect_grid, fit_words
from wordstab.db import Database, DatabasePath, Row
from wordstab.errors import InputError
from wordstab.progress import with_progress
from wordstab.reports import Report

_OF_A_RUN = ("norm", "nearest_similarity")
_FEATURES = ("pos", "senses", "log_frequency", "entropy", *_OF_A_RUN)
_WORDS_A_TERM = 3


@dataclass(frozen=True)
class WordsAnalysis(Report):
    """The shares of variance are means over the runs; None if all words are equally stable."""

    ensemble: str
    k: int
    runs: int
    words: int
    r2: float | None
    adjusted_r2: float | None
    adjusted_r2_std_dev: float | None
    held_out_r2: float | None
    # Rows of feature, r2_loss, r2_alone, vif and effect, the most important first.
    features: list[Row]


def analyze_words(
    ensemble: str,
    *,
    k: int | None = None,
    min_count: int = 5,
    all_words: bool = False,
    without: Names | None = None,
    db: DatabasePath = None,
) -> WordsAnalysis:
    """Regress stability on the words' features, with a model for each run.

    It looks at nouns, names, verbs, adjectives and adverbs unless `all_words` is set.
    """
    subject = Subject.of_ensemble(Database(db), ensemble)
    k, left_out = subject.any_k(k), sorted(set(as_names(without)))
    settings = {"k": k, "min_count": min_count, "all_words": all_words, "without": left_out}
    if not subject.is_current("words", settings):
        words = subject.words(subject.first, k, min_count, all_words)
        require_words(subject, len(words), 30, "a regression")
        with one_thread():
            models = _fit_runs(subject, words, left_out)
        _store(subject, settings, words, models)
    with subject.database.read() as session:
        report = WordsAnalysis(
            **session.select("word_models", ensemble=ensemble)[0],
            features=session.rows("explain/word_importance", ensemble=ensemble),
        )
    used = {row["feature"] for row in report.features} | set(left_out)
    subject.note_missing([name for name in _FEATURES if name not in used])
    return report


def _fit_runs(subject: Subject, words: pa.Table, without: list[str]) -> dict[int, WordModel]:
    chosen = words.select(["word_id", "word"])
    with subject.database.read() as session:
        of_runs = session.table("explain/run_features", chosen=chosen, **subject.first)
        entries = session.table(
            "explain/custom_features", chosen=chosen, corpus_ids=[subject.first["corpus_id"]]
        )
    custom = columns.custom_features(entries, words["word_id"].to_pylist())
    fitted.check_without(without, [*_FEATURES, *sorted(set(entries["feature"].to_pylist()))])
    shared = [
        columns.categorical("pos", words["pos"].to_pylist()),
        columns.numeric("senses", floats(words["senses"]), fill=1),
        columns.numeric("log_frequency", np.log10(floats(words["frequency"]))),
        columns.numeric("entropy", floats(words["entropy"])),
    ]
    # One grid for all runs, so that their partial effects can be averaged.
    grids = {each.name: effect_grid(each.values) for each in (*shared, *custom) if each}
    grids |= {name: effect_grid(floats(of_runs[name])) for name in _OF_A_RUN}
    models = {}
    for start in with_progress("Fitting", range(0, len(of_runs), len(words)), unit="run"):
        of_run = of_runs.slice(start, len(words))
        own = [columns.numeric(name, floats(of_run[name])) for name in _OF_A_RUN]
        features = [each for each in (*shared, *own, *custom) if each and each.name not in without]
        design = _checked_design(subject, features)
        models[of_run["run"][0].as_py()] = fit_words(design, floats(words["stability"]), grids)
    return models


def _checked_design(subject: Subject, features: list[Feature]) -> Design:
    if not features:
        raise InputError(f"No feature of {subject.name!r} is left that varies; shorten --without.")
    design = Design(features)
    terms = len(design.terms)
    require_words(subject, len(design.values), _WORDS_A_TERM * terms, f"a model of {terms} terms")
    return design


def _store(subject: Subject, settings: Row, words: pa.Table, models: dict[int, WordModel]) -> None:
    predicted = np.mean([model.predicted for model in models.values()], axis=0)
    fits = words.select(["word_id", "stability"]).append_column("predicted", [predicted])
    with subject.storing("words", settings) as (session, analysis_id):
        session.append("store.word_fits", fits, analysis_id=analysis_id)
        for run, each in models.items():
            name = f"words:{subject.name}:{run}"
            model_id = fitted.store_model(session, analysis_id, name, each.model)
            session.insert("store.run_models", model_id=model_id, run=run)
            append_rows(session, "store.partial_effects", each.partial_effects, model_id=model_id)

"""Burdick's ridge regression: what explains a word's stability between any two ensembles."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Self

from threadpoolctl import threadpool_limits

from wordstab.compute.explaining import columns, fitted, regression_sections, subjects
from wordstab.compute.explaining.fitted import Model, Term
from wordstab.compute.explaining.linear import FOLDS, Moments
from wordstab.compute.explaining.pair_design import GROUPS, PairDesign, other_settings
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Analysis, Tables
from wordstab.db.ensembles import require_study
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.pairs import measure_pairs
from wordstab.db.reports import reported
from wordstab.errors import InputError
from wordstab.options.annotations import Range
from wordstab.options.arguments import Names, as_names
from wordstab.showing.progress import progress_bar
from wordstab.showing.reports import Report

BURDICK_K = 10

_ROWS_A_BATCH = 20_000


@dataclass(frozen=True)
class PairsAnalysis(Report):
    main_table = "weights"
    describe = regression_sections.describe_pairs

    study: str
    k: int
    ensembles: int
    rows: int
    r2: float | None
    held_out_r2: float | None
    # Rows of feature_group, r2_loss and r2_alone, the most important first.
    groups: list[Row]
    # Rows of feature, weight, std_error and standardized_weight, the largest of those first.
    weights: list[Row]
    caveats: list[str]


def analyze_pairs(
    study: str,
    *,
    k: int | None = None,
    alpha: Annotated[float, Range(0)] = 1.0,
    without: Names | None = None,
    raw_frequency: bool = False,
    db: DatabasePath = None,
) -> PairsAnalysis:
    """Weigh word, data and algorithm over pairs of ensembles.

    The model has a row for each word that the study's ensembles share, and ordered pair of them.

    Args:
        study: The name of a study.
        k: How many neighbours to compare. By default, 10.
        alpha: The ridge penalty.
        without: Features to leave out of the model.
        raw_frequency: Use frequency itself, as Burdick did, and not its logarithm. Other features
            then stand in for it.

    Example:
        >>> weights = wordstab.analyze_pairs("my-study").to_pandas()
    """
    with results.current(Database(db), PairRegression.of(locals())) as (session, asked):
        ensembles = require_study(session, study)
        report = reported(PairsAnalysis, regression_sections.PAIRS, session, asked)
    used = {row["feature"].partition("=")[0] for row in report.weights}
    wanted = {"pos": "pos", "senses": "polysemy", "syllables": "syllables"}
    missing = [
        name for name, group in wanted.items() if name not in used and group not in asked.without
    ]
    subjects.note_missing(ensembles, missing)
    return report


@dataclass(frozen=True)
class PairRegression(Analysis):
    kind, version, named_by = "pairs", 2, ("study",)

    study: str
    k: int | None
    alpha: float
    without: list[str]
    raw_frequency: bool

    def checked(self) -> Self:
        return replace(self, alpha=float(self.alpha), without=sorted(set(as_names(self.without))))

    def inputs(self) -> list[Input]:
        return aspects_of("study", self.study, "tokens", "pos", "senses", "syllables", "custom")

    def describe(self) -> str:
        return (
            f"A ridge regression explained each word's overlap at k = {self.k} between any two "
            f"ensembles of {self.study} by features of the word, the data and the algorithm, with "
            f"frequency {'as a plain count' if self.raw_frequency else 'on a logarithmic scale'}."
        )

    def settled(self, session: Session) -> Self:
        return replace(self, k=subjects.comparable(session, self.study, self.k, BURDICK_K)[1])

    def compute(self, database: Database) -> Tables:
        measure_pairs(database)
        with threadpool_limits(1, "blas"):  # on small matrices, threads only wait for each other
            moments, terms = _sum_rows(database, self)
            model = _fit(moments, terms, self.alpha, self.without)
        return fitted.model_tables({f"pairs:{self.study}": model})


def _sum_rows(database: Database, asked: PairRegression) -> tuple[Moments, list[Term]]:
    study, k = asked.study, asked.k
    with database.read() as session:
        ensembles = require_study(session, study)
        words = session.table("explain/study_words", study=study)
        if len(words) < FOLDS:
            raise InputError(
                f"The ensembles of {study!r} share {len(words)} words, and a model needs "
                f"{FOLDS}; lower their --min-count, or make a study of fewer corpora."
            )
        corpus_ids = [each.corpus_id for each in ensembles]
        custom = columns.custom_features(session, words.select(["word_id"]), corpus_ids)
        fitted.check_without(asked.without, [*GROUPS, *other_settings(ensembles), *custom])
        design = PairDesign(words, custom.values(), ensembles, asked.raw_frequency)
        moments = Moments(len(design.terms))
        total = len(words) * math.comb(len(ensembles) + 1, 2)
        with progress_bar("Fitting", total, unit="row", unit_scale=True) as bar:
            for rows in session.batches("explain/pair_rows", _ROWS_A_BATCH, study=study, k=k):
                design.add(rows, moments)
                bar.update(len(rows))
    return moments, design.terms


def _fit(moments: Moments, every: list[Term], alpha: float, without: list[str]) -> Model:
    std_devs = moments.std_devs
    varying = {column: term for column, term in enumerate(every) if std_devs[column] > 0}
    normalized = [n for n, term in varying.items() if term.groups == ("normalized_frequency",)]
    terms = {
        column: term
        for column, term in varying.items()
        if column not in normalized and term.groups[0] not in without
    }
    if not terms:
        remedy = "shorten --without" if without else "add ensembles of other corpora or settings"
        raise InputError(f"No feature differs between the pairs of ensembles; {remedy}.")
    fit = moments.fit(list(terms), alpha)
    # A word has a row for every pair, so only words are independent.
    model = fitted.model_of(moments, terms, fit, fit.jackknife_errors, alpha)
    if normalized and "frequency" not in without:
        others = [column for column, term in terms.items() if term.groups != ("frequency",)]
        model["ablations"] += [
            fitted.ablation(moments, chosen, alpha, "normalized_frequency", kind)
            for kind, chosen in (("instead", others + normalized), ("only", normalized))
        ]
    return model

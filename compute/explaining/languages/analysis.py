"""The regression of a study's languages on their typology: read, fit, check."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from wordstab.compute.explaining.languages import section
from wordstab.compute.explaining.languages.observations import observations
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Analysis, Tables
from wordstab.db.inputs import WALS, Input
from wordstab.db.reports import reported
from wordstab.errors import InputError
from wordstab.options.annotations import Count, Range
from wordstab.showing.reports import Report

MAX_BOOTSTRAPS = 100_000


@dataclass(frozen=True)
class LanguagesAnalysis(Report):
    """Rows of the views of the same names, for one study."""

    main_table = "weights"
    describe = section.describe

    study: str
    verdict: str
    regression: Row
    checks: list[Row]
    comparisons: list[Row]
    weights: list[Row]  # of the ridge on typology alone, largest first; none if it fails its test
    weights_by_area: list[Row]
    left_out: list[Row]  # the languages that WALS says too little about


def analyze_languages(
    study: str,
    *,
    k: int | None = None,
    best_translation: bool = False,
    average_with: str | None = None,
    alpha: Annotated[float, Range(1e-4)] | None = None,
    bootstraps: Annotated[int, Range(2, MAX_BOOTSTRAPS)] = 1000,
    seed: Count = 1,
    db: DatabasePath = None,
) -> LanguagesAnalysis:
    """Test whether typology predicts a language's stability.

    The features are those of WALS, and the main table has their weights.

    Args:
        study: The name of a study whose corpora are in many languages.
        k: How many neighbours to compare. By default, 10.
        best_translation: Score a language by its most stable corpus, and not by their mean.
        average_with: A second study, such as one of Wikipedias, whose scores are averaged in.
        alpha: The ridge penalty. By default, the one that best predicts a held-out language.
        bootstraps: How many resamples give the weights' errors.
        seed: The seed of the resamples and shuffles.

    Example:
        >>> names = [row["corpus"] for row in wordstab.ingest_bibles("data/bibles")]
        >>> typology = wordstab.ingest_wals("data/wals")
        >>> trained = wordstab.train(names, runs=2, study="bibles")
        >>> verdict = wordstab.analyze_languages("bibles", bootstraps=100).verdict
    """
    with results.current(Database(db), LanguageRegression.of(locals())) as (session, asked):
        typology = {"study": study, "predictor": "typology", "passes_test": True}
        weights = session.select("language_weights", "feature", **typology)
        return replace(
            reported(LanguagesAnalysis, section.SECTION, session, asked),
            weights=sorted(weights, key=lambda row: -abs(row["weight"])),
            weights_by_area=session.select(
                "language_weights_by_area", "-mean_magnitude", **typology
            ),
            left_out=session.rows("languages/left_out", study=study, studies=asked.studies),
        )


@dataclass(frozen=True)
class LanguageRegression(Analysis):
    kind, version, named_by = "languages", 2, ("study",)

    study: str
    k: int
    best_translation: bool
    average_with: str | None
    alpha: float | None
    bootstraps: int
    seed: int

    @property
    def studies(self) -> list[str]:
        return [self.study, *([self.average_with] if self.average_with else [])]

    def checked(self) -> Self:
        if self.average_with == self.study:
            raise InputError("--average-with names the study itself; give another one.")
        return replace(self, k=10) if self.k is None else self

    def inputs(self) -> list[Input]:
        return [*(Input("study", name, "compared") for name in self.studies), WALS]

    def describe(self) -> str:
        return (
            f"The stability at k = {self.k} of the languages of {self.study} was regressed on "
            f"their WALS features by ridge regression, with {self.bootstraps:,} bootstrap samples."
        )

    def compute(self, database: Database) -> Tables:
        from wordstab.compute.explaining.languages.results import result_tables  # slow to import

        with database.read() as session:
            languages, cells = observations(session, self.studies, self.k, self.best_translation)
        return result_tables(languages, cells, self.settings())

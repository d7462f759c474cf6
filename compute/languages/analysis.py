"""The regression of a study's languages on their typology: read, fit, check, store."""

import math
from dataclasses import dataclass
from typing import Any

from wordstab.db import Database, DatabasePath, Row, Session, analyses
from wordstab.db.names import require
from wordstab.errors import ChangedMeanwhileError, InputError
from wordstab.reports import Report

MAX_BOOTSTRAPS = 100_000


@dataclass(frozen=True)
class LanguagesAnalysis(Report):
    """Rows of the views of the same names, for one study."""

    study: str
    verdict: str
    regression: Row
    checks: list[Row]
    comparisons: list[Row]
    weights: list[Row]  # of the ridge on typology alone, largest first
    weights_by_area: list[Row]
    left_out: list[Row]  # the languages that WALS says too little about


def analyze_languages(
    study: str,
    *,
    k: int | None = None,
    best_translation: bool = False,
    average_with: str | None = None,
    alpha: float | None = None,
    bootstraps: int = 1000,
    seed: int = 1,
    db: DatabasePath = None,
) -> LanguagesAnalysis:
    """Test whether WALS features predict the languages' stability, and store the models.

    A language's score is the mean over its corpora, or with `best_translation` the highest.
    `average_with` names a second study, such as one of Wikipedias, whose scores are averaged in.
    """
    _check_options(study, average_with, alpha, bootstraps, seed)
    settings: dict[str, Any] = {
        "k": 10 if k is None else k,
        "best_translation": best_translation,
        "average_with": average_with,
        "alpha": alpha,
        "bootstraps": bootstraps,
        "seed": seed,
    }
    database, studies = Database(db), [study, *([average_with] if average_with else [])]
    with database.read() as session:
        for name in studies:
            require(session, "study", name)
        if analyses.is_current(session, "languages", study, settings):
            return _report(session, studies)
        if not session.select("store.wals_features"):
            raise InputError(
                "The database has no WALS; run `wordstab fetch wals`, then `wordstab ingest wals`."
            )
        inputs = _inputs(session, studies)
        from wordstab.compute.languages.observations import load_observations
        from wordstab.compute.languages.results import compute_results, store_results

        observations = load_observations(session, studies, settings["k"], best_translation)
    results = compute_results(observations, alpha, bootstraps, seed)
    with database.write() as session:
        if _inputs(session, studies) != inputs:
            raise ChangedMeanwhileError(study)
        sources = [("wals", "wals"), *(("study", name) for name in studies)]
        analysis_id = analyses.record(session, "languages", study, settings, sources)
        store_results(session, analysis_id, study, settings["k"], observations, results)
        return _report(session, studies)


def _check_options(
    study: str, average_with: str | None, alpha: float | None, bootstraps: int, seed: int
) -> None:
    if average_with == study:
        raise InputError("--average-with names the study itself; give another one.")
    if alpha is not None and not (math.isfinite(alpha) and alpha >= 1e-4):
        raise InputError(f"--alpha is {alpha}; give 0.0001 or more.")
    if not 2 <= bootstraps <= MAX_BOOTSTRAPS:
        raise InputError(f"--bootstraps is {bootstraps}; give 2 to {MAX_BOOTSTRAPS:,}.")
    if seed < 0:
        raise InputError(f"--seed is {seed}; give 0 or more.")


def _inputs(session: Session, studies: list[str]) -> list[Row]:
    return session.rows("languages/inputs", studies=studies)


def _report(session: Session, studies: list[str]) -> LanguagesAnalysis:
    study = studies[0]
    regression = session.select("language_regressions", study=study)[0]
    typology = {"study": study, "predictor": "typology"}
    weights = session.select("language_weights", "feature", **typology)
    return LanguagesAnalysis(
        study=study,
        verdict=regression.pop("verdict"),
        regression=regression,
        checks=session.select("language_checks", "-held_out", "-mean_abs_error", study=study),
        comparisons=session.select(
            "language_comparisons", "-held_out", "baseline", "-predictor", study=study
        ),
        weights=sorted(weights, key=lambda row: -abs(row["weight"])),
        weights_by_area=session.select("language_weights_by_area", "-mean_magnitude", **typology),
        left_out=session.rows("languages/left_out", study=study, studies=studies),
    )

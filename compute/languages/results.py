"""All fits and checks of one analysis, and their rows in the database."""

from dataclasses import asdict, dataclass

import numpy as np
import pyarrow as pa
from sklearn import config_context
from threadpoolctl import threadpool_limits

from wordstab.compute.languages.checks import HeldOut, hold_out, shuffled_fit, units_of
from wordstab.compute.languages.observations import Observations
from wordstab.compute.languages.ridge import (
    ALPHAS,
    BOTH,
    SIZE,
    TYPOLOGY,
    Fit,
    fit,
    predictors,
    r_squared,
)
from wordstab.compute.languages.verdict import verdict
from wordstab.db import Session

_SIZE_COLUMN = "log tokens per word"


@dataclass(frozen=True)
class Results:
    fits: dict[str, Fit]
    permuted_r2: float
    r2_p_value: float
    checks: dict[str, HeldOut]  # by what is held out


def compute_results(data: Observations, alpha: float | None, bootstraps: int, seed: int) -> Results:
    models = predictors(data.design, data.log_tokens_per_word, ALPHAS if alpha is None else [alpha])
    for_fits, for_checks = np.random.default_rng(seed).spawn(2)
    units = {"language": units_of(data.wals_codes), "family": units_of(data.families)}
    # Thousands of small fits: threads and argument checks would cost more than the arithmetic.
    with threadpool_limits(1), config_context(assume_finite=True, skip_parameter_validation=True):
        fits = {
            name: fit(models[name], data.scores, bootstraps, for_fits)
            for name in (TYPOLOGY, SIZE, BOTH)
        }
        chosen = fits[TYPOLOGY].alpha
        assert chosen is not None
        permuted_r2, r2_p_value = shuffled_fit(data.design, data.scores, chosen, for_checks)
        checks = {
            name: hold_out(models, data.scores, numbers, for_checks)
            for name, numbers in units.items()
            if numbers is not None
        }
    return Results(fits, permuted_r2, r2_p_value, checks)


def store_results(
    session: Session, analysis_id: int, study: str, k: int, data: Observations, results: Results
) -> None:
    owner = {"analysis_id": analysis_id}
    session.insert(
        "store.language_analyses",
        k=k,
        r2_std_error=results.fits[TYPOLOGY].r2_std_error,
        permuted_r2=results.permuted_r2,
        r2_p_value=results.r2_p_value,
        verdict=verdict(results.checks, data.scores),
        **owner,
    )
    scores = {
        "wals_code": data.wals_codes,
        "score": data.scores,
        "log_tokens_per_word": data.log_tokens_per_word,
    }
    session.append("store.language_scores", pa.table(scores), **owner)
    session.append("store.language_columns", pa.Table.from_pylist(data.columns), **owner)
    for name in results.fits:
        _store_model(session, analysis_id, study, name, data, results)
    for held_out, check in results.checks.items():
        for name, predicted in check.predictions.items():
            rows = pa.table({"wals_code": data.wals_codes, "predicted": predicted})
            session.append(
                "store.language_predictions", rows, held_out=held_out, predictor=name, **owner
            )
        comparisons = [asdict(each) | {"finding": each.finding} for each in check.comparisons]
        session.append(
            "store.language_comparisons",
            pa.Table.from_pylist(comparisons),
            held_out=held_out,
            **owner,
        )


def _store_model(
    session: Session, analysis_id: int, study: str, name: str, data: Observations, results: Results
) -> None:
    fitted = results.fits[name]
    features = ([] if name == SIZE else data.features) + (
        [] if name == TYPOLOGY else [_SIZE_COLUMN]
    )
    model_id = session.insert(
        "store.models",
        analysis_id=analysis_id,
        model=f"languages:{study}:{name}",
        observations=len(data.scores),
        features=len(features),
        alpha=fitted.alpha,
        r2=fitted.r2,
        held_out_r2=float(r_squared(data.scores, results.checks["language"].predictions[name])),
        intercept=fitted.intercept,
    )["model_id"]
    weights = {"feature": features, "weight": fitted.weights, "std_error": fitted.std_errors}
    session.append("store.weights", pa.table(weights), model_id=model_id)
    intervals = pa.table({"feature": features, "low": fitted.lows, "high": fitted.highs})
    session.append("store.language_intervals", intervals, model_id=model_id, predictor=name)

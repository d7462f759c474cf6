"""A fitted model with its ablations, and its rows in the database."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wordstab.arrays import Doubles
from wordstab.compute.explaining.linear import Fit, Moments
from wordstab.db import Row
from wordstab.db.analysis import Tables, from_rows
from wordstab.errors import InputError, did_you_mean

_FIT_FACTS = ("r2", "adjusted_r2", "held_out_r2", "intercept")


@dataclass(frozen=True)
class Term:
    """A column of a design matrix, and the groups whose ablation takes it away."""

    name: str
    groups: tuple[str, ...]
    center: float = 0.0  # what was subtracted from it


@dataclass(frozen=True)
class Model:
    fit: Fit
    alpha: float | None
    weights: list[Row]
    feature_scales: list[Row]
    ablations: list[Row]


def ablation(moments: Moments, columns: Sequence[int], alpha: float, group: str, kind: str) -> Row:
    fit = moments.fit(columns, alpha)
    shares = {"r2": fit.r2, "adjusted_r2": fit.adjusted_r2, "held_out_r2": fit.held_out_r2}
    return {"feature_group": group, "kind": kind, "features": len(columns), **shares}


def ablations(moments: Moments, terms: Mapping[int, Term], alpha: float) -> list[Row]:
    """For each group, the model without it and the model of it alone."""
    rows = []
    for group in dict.fromkeys(group for term in terms.values() for group in term.groups):
        others = [column for column, term in terms.items() if group not in term.groups]
        own = [column for column, term in terms.items() if term.groups == (group,)]
        rows.append(ablation(moments, others, alpha, group, "without"))
        rows.append(ablation(moments, own, alpha, group, "only"))
    return rows


def weight_rows(terms: Mapping[int, Term], fit: Fit, errors: Doubles) -> list[Row]:
    return [
        {"feature": term.name, "weight": weight, "std_error": error}
        for term, weight, error in zip(terms.values(), fit.weights, errors, strict=True)
    ]


def scale_rows(
    moments: Moments, terms: Mapping[int, Term], vifs: Mapping[int, float | None]
) -> list[Row]:
    means, std_devs = moments.means, moments.std_devs
    return [
        {
            "feature": term.name,
            "feature_group": term.groups[0] if len(term.groups) == 1 else "interaction",
            "mean": means[column] + term.center,
            "std_dev": std_devs[column],
            "vif": vifs.get(column),
        }
        for column, term in terms.items()
    ]


def model_tables(models: Mapping[str, Model]) -> Tables:
    """The models by name, and then the rows that refer to them by that name."""
    fits = [
        {"model": name, "observations": model.fit.rows, "features": len(model.fit.weights)}
        | {"alpha": model.alpha}
        | {fact: getattr(model.fit, fact) for fact in _FIT_FACTS}
        for name, model in models.items()
    ]
    return {"models": from_rows(fits)} | {
        part: from_rows(
            [row | {"model": name} for name in models for row in getattr(models[name], part)]
        )
        for part in ("weights", "feature_scales", "ablations")
    }


def check_without(without: Collection[str], known: Collection[str]) -> None:
    for name in without:
        if name not in known:
            hint = did_you_mean(name, known) or f" Choose among {', '.join(known)}."
            raise InputError(f"--without {name!r} is not a feature.{hint}")

"""What changing one setting does to the neighbours, beside what chance alone does."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from wordstab.compute.explain.columns import floats
from wordstab.compute.explain.significance import holm_adjusted, t_p_values
from wordstab.compute.explain.subjects import (
    PIERREJEAN_K,
    choosing_reads,
    chosen_words,
    comparable_ensembles,
    require_words,
    stored_k,
)
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Analysis, Tables, from_rows
from wordstab.db.ensembles import measure_pairs, require_measured, require_study
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.records import Ensemble
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.reports import Report

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SettingsAnalysis(Report):
    study: str
    k: int
    baseline: str
    # Rows of setting_effects, each with the adjusted p-value of its difference from the floor.
    variants: list[Row]
    # Rows of setting_tests.
    tests: list[Row]


def analyze_settings(
    study: str,
    *,
    baseline: str | None = None,
    k: int | None = None,
    min_count: int = 5,
    all_words: bool = False,
    db: DatabasePath = None,
) -> SettingsAnalysis:
    """Compare a baseline with each ensemble of the study that differs from it in one setting.

    Args:
        study: The name of a study.
        baseline: The ensemble to compare with. By default, the one of several runs that has the
            most such variants.
        k: How many neighbours to compare. By default, 25.
        min_count: Leave out the words that occur less often than this.
        all_words: Take all words, and not only content words.

    Example:
        >>> wordstab.analyze_settings("my-study", baseline="speeches").baseline
        'speeches'
    """
    asked = SettingEffects(study, baseline, k, min_count, all_words)
    with results.current(Database(db), asked) as (session, settled):
        ensembles = require_study(session, study)
        variants = session.rows("explain/variant_report", study=study)
        tests = session.select("setting_tests", "variant_a", "variant_b", study=study)
    _warn_of_other_defaults(str(settled.baseline), variants, ensembles)
    return SettingsAnalysis(study, settled.k or 0, str(settled.baseline), variants, tests)


@dataclass(frozen=True)
class SettingEffects(Analysis):
    kind, version, named_by = "settings", 1, ("study",)

    study: str
    baseline: str | None
    k: int | None
    min_count: int
    all_words: bool

    def inputs(self) -> list[Input]:
        return aspects_of("study", self.study, *choosing_reads(self.all_words))

    def describe(self) -> str:
        return (
            f"{self.baseline} was compared at k = {self.k} with each ensemble of {self.study} that "
            "differs from it in one setting, by paired t-tests with Holm's correction."
        )

    def settled(self, session: Session) -> Self:
        ensembles = comparable_ensembles(session, self.study)
        k = stored_k(ensembles, self.k, PIERREJEAN_K)
        baseline = require_measured(session, self._baseline_among(ensembles))
        if not _variants(baseline, ensembles):
            raise InputError(
                f"No ensemble of {self.study!r} differs from {baseline.name!r} in just one "
                "setting; train one with --study, or give another --baseline."
            )
        return replace(self, k=k, baseline=baseline.name)

    def compute(self, database: Database) -> Tables:
        measure_pairs(database)
        baseline, words = chosen_words(
            database, str(self.baseline), self.k, self.min_count, self.all_words
        )
        require_words(self.study, len(words), 3, "a test")
        with database.read() as session:
            variants = _variants(baseline, require_study(session, self.study))
            scores = session.table(
                "explain/variant_words",
                chosen=words,
                k=self.k,
                names=[row["variant"] for row in variants],
                ensemble_id=baseline.ensemble_id,
            )
            tests = session.table("explain/paired_tests", scores=scores, baseline=baseline.name)
        return {
            "differences": from_rows(variants),
            "scores": scores,
            "tests": _with_p_values(tests),
        }

    def _baseline_among(self, ensembles: list[Ensemble]) -> str:
        def unfitness(each: Ensemble) -> tuple[bool, int, int, str]:
            variants = len(_variants(each, ensembles))
            return len(each.runs) < 2, -variants, len(each.recipe.changes), each.name

        if self.baseline is None:
            return min(ensembles, key=unfitness).name
        if self.baseline not in (names := [each.name for each in ensembles]):
            hint = did_you_mean(self.baseline, names)
            raise NotFoundError(
                f"--baseline {self.baseline!r} is not in the study {self.study!r}.{hint}"
            )
        return self.baseline


def _variants(baseline: Ensemble, ensembles: list[Ensemble]) -> list[Row]:
    variants = []
    for other in ensembles:
        recipes = baseline.recipe, other.recipe
        # Changes, since an algorithm brings its own epochs and rate without anyone setting them.
        a, b = ({"corpus": each.corpus, **each.changes} for each in recipes)
        differences = [name for name in a.keys() | b.keys() if a.get(name) != b.get(name)]
        if len(differences) == 1:
            (setting,) = differences
            old, new = (str({**it.settings, "corpus": it.corpus}.get(setting)) for it in recipes)
            variants.append(
                {"variant": other.name, "setting": setting, "baseline_value": old, "value": new}
            )
    return variants


def _warn_of_other_defaults(baseline: str, variants: list[Row], ensembles: list[Ensemble]) -> None:
    epochs = {each.name: each.recipe.settings.get("epochs") for each in ensembles}
    for row in variants:
        if row["setting"] == "dim" and epochs[row["variant"]] != epochs[baseline]:
            log.warning(
                "%r also differs in epochs, since their default depends on --dim; "
                "train both with --epochs to see the dimension alone.",
                row["variant"],
            )


def _with_p_values(tests: pa.Table) -> pa.Table:
    p_values = t_p_values(floats(tests["t"]), floats(tests["words"]) - 1)
    for name, values in (("p_value", p_values), ("adjusted_p_value", holm_adjusted(p_values))):
        tests = tests.append_column(name, pa.array(values, from_pandas=True))
    return tests

"""What changing one setting does to the neighbours, beside what chance alone does."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.compute.explaining import sections, subjects
from wordstab.compute.explaining.run_test import compare_runs, freedom_of
from wordstab.db import Database, DatabasePath, Row, Session, results
from wordstab.db.analysis import Analysis, Tables, from_rows
from wordstab.db.ensembles import require_measured, require_study
from wordstab.db.inputs import Input, aspects_of
from wordstab.db.pairs import measure_pairs
from wordstab.db.records import Ensemble
from wordstab.db.reports import reported
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.options.annotations import Positive
from wordstab.showing.reports import Report


@dataclass(frozen=True)
class SettingsAnalysis(Report):
    describe = sections.describe_settings

    study: str
    k: int
    baseline: str
    # Rows of setting_effects, each with the adjusted p-value of its difference from the floor.
    variants: list[Row]
    # Rows of setting_tests.
    tests: list[Row]
    caveats: list[str]


def analyze_settings(
    study: str,
    *,
    baseline: str | None = None,
    k: int | None = None,
    min_count: Positive = 5,
    all_words: bool = False,
    db: DatabasePath = None,
) -> SettingsAnalysis:
    """Compare each changed setting with chance alone.

    It compares a baseline with each ensemble of the study that differs from it in one setting.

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
    with results.current(Database(db), SettingEffects.of(locals())) as (session, settled):
        return reported(SettingsAnalysis, sections.SETTINGS, session, settled)


@dataclass(frozen=True)
class SettingEffects(Analysis):
    kind, version, named_by = "settings", 2, ("study",)

    study: str
    baseline: str | None
    k: int | None
    min_count: int
    all_words: bool

    def inputs(self) -> list[Input]:
        return aspects_of("study", self.study, *subjects.choosing_reads(self.all_words))

    def describe(self) -> str:
        return (
            f"{self.baseline} was compared at k = {self.k} with each ensemble of {self.study} that "
            "differs from it in one setting, by t-tests over the runs with Bonferroni's correction."
        )

    def settled(self, session: Session) -> Self:
        ensembles, k = subjects.comparable(session, self.study, self.k, subjects.PIERREJEAN_K)
        baseline = require_measured(session, self._baseline_among(ensembles))
        if not _variants(baseline, ensembles):
            raise InputError(
                f"No ensemble of {self.study!r} differs from {baseline.name!r} in just one "
                "setting; train one with --study, or give another --baseline."
            )
        return replace(self, k=k, baseline=baseline.name)

    def compute(self, database: Database) -> Tables:
        measure_pairs(database)
        with database.read() as session:
            ensembles = require_study(session, self.study)
        baseline = next(each for each in ensembles if each.name == self.baseline)
        variants = _variants(baseline, ensembles)
        words = {
            each.name: subjects.chosen_words(
                database, each.name, self.k, self.min_count, self.all_words
            )[1]
            for each in (baseline, *variants)
        }
        # The whole study's, so that a pair gets one answer from any baseline.
        test_count = sum(
            bool(_changed_setting(a, b)) and freedom_of(len(a.runs), len(b.runs)) > 0
            for a, b in combinations(ensembles, 2)
        )
        scores, tests = [], []
        with database.read() as session:
            for a, b in combinations([*variants, baseline], 2):
                if not _changed_setting(a, b):
                    continue
                shared = np.intersect1d(words[a.name]["word_id"], words[b.name]["word_id"])
                subjects.require_words(self.study, len(shared), 3, "a test")
                pair = {"ensemble_id": a.ensemble_id, "other_id": b.ensemble_id, "k": self.k}
                pair["chosen"] = pa.table({"word_id": shared})
                if b is baseline:
                    scores.append(session.table("explain/variant_words", variant=a.name, **pair))
                overlaps = session.table("explain/run_overlaps", **pair)["overlap"].to_numpy()
                tests.append(_test(a, b, overlaps, test_count) | {"words": len(shared)})
        return {
            "variants": from_rows([_described(baseline, each) for each in variants]),
            "variant_words": pa.concat_tables(scores),
            "variant_tests": from_rows(tests),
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


def _variants(baseline: Ensemble, ensembles: list[Ensemble]) -> list[Ensemble]:
    found = [each for each in ensembles if _changed_setting(baseline, each)]
    return sorted(found, key=lambda each: each.name)


def _changed_setting(a: Ensemble, b: Ensemble) -> str | None:
    """The one setting in which two ensembles differ, or "corpus"; None unless there is just one."""
    one, other = a.recipe, b.recipe
    # By their changes, since an algorithm brings its own rate, and a corpus its `auto` epochs.
    differences = [
        name
        for name in one.settings.keys() & other.settings.keys()
        if one.changes.get(name) != other.changes.get(name)
    ]
    if one.corpus != other.corpus:
        differences.append("corpus")
    if differences == ["dim"] and one.settings.get("epochs") != other.settings.get("epochs"):
        return None
    return differences[0] if len(differences) == 1 else None


def _described(baseline: Ensemble, variant: Ensemble) -> Row:
    setting = str(_changed_setting(baseline, variant))
    old, new = (
        str({**each.recipe.settings, "corpus": each.recipe.corpus}[setting])
        for each in (baseline, variant)
    )
    return {"variant": variant.name, "setting": setting, "baseline_value": old, "value": new}


def _test(a: Ensemble, b: Ensemble, overlaps: np.ndarray, test_count: int) -> Row:
    runs = len(a.runs) + len(b.runs)
    test = compare_runs(overlaps.reshape(runs, runs), len(a.runs))
    adjusted = test["p_value"] and min(test["p_value"] * test_count, 1.0)
    return test | {"variant_a": a.name, "variant_b": b.name, "adjusted_p_value": adjusted}

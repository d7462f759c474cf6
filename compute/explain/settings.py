"""What changing one setting does to the neighbours, beside what chance alone does."""

import logging
from dataclasses import dataclass

import pyarrow as pa

from wordstab.compute.explain.columns import floats
from wordstab.compute.explain.significance import holm_adjusted, t_p_values
from wordstab.compute.explain.subjects import PIERREJEAN_K, Subject, append_rows, require_words
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.ensembles import measure_pairs, require_measured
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

    The default baseline is the ensemble of several runs that has the most such variants.
    """
    subject = Subject.of_study(Database(db), study)
    k, base = subject.stored_k(k, PIERREJEAN_K), _baseline(subject, baseline)
    variants = _variants(base, subject.ensembles)
    if not variants:
        raise InputError(
            f"No ensemble of {study!r} differs from {base['ensemble']!r} in just one setting; "
            "train one with --study, or give another --baseline."
        )
    _warn_of_other_defaults(base, variants, subject.ensembles)
    settings = {
        "baseline": base["ensemble"],
        "k": k,
        "min_count": min_count,
        "all_words": all_words,
    }
    if not subject.is_current("settings", settings):
        measure_pairs(subject.database)
        words = subject.words(base, k, min_count, all_words)
        require_words(subject, len(words), 3, "a test")
        with subject.database.read() as session:
            names = [row["variant"] for row in variants]
            scores = session.table("explain/variant_words", chosen=words, k=k, names=names, **base)
            tests = session.table("explain/paired_tests", scores=scores, baseline=base["ensemble"])
        with subject.storing("settings", settings) as (session, analysis_id):
            append_rows(session, "store.variants", variants, analysis_id=analysis_id)
            session.append("store.variant_words", scores, analysis_id=analysis_id)
            session.append("store.variant_tests", _with_p_values(tests), analysis_id=analysis_id)
    with subject.database.read() as session:
        return SettingsAnalysis(
            study,
            k,
            base["ensemble"],
            session.rows("explain/variant_report", study=study),
            session.select("setting_tests", "variant_a", "variant_b", study=study),
        )


def _baseline(subject: Subject, name: str | None) -> Row:
    by_name = {row["ensemble"]: row for row in subject.ensembles}
    if name is None:
        name = min(
            by_name,
            key=lambda each: (
                by_name[each]["runs"] < 2,
                -len(_variants(by_name[each], subject.ensembles)),
                len(by_name[each]["changes"]),
                each,
            ),
        )
    if name not in by_name:
        hint = did_you_mean(name, by_name)
        raise NotFoundError(f"--baseline {name!r} is not in the study {subject.name!r}.{hint}")
    with subject.database.read() as session:
        require_measured(session, name)
    return by_name[name]


def _variants(baseline: Row, ensembles: list[Row]) -> list[Row]:
    variants = []
    for other in ensembles:
        # Changes, since an algorithm brings its own epochs and rate without anyone setting them.
        a, b = ({"corpus": row["corpus"], **row["changes"]} for row in (baseline, other))
        differences = [name for name in a.keys() | b.keys() if a.get(name) != b.get(name)]
        if len(differences) == 1:
            setting = differences[0]
            old, new = (
                str({**row["settings"], "corpus": row["corpus"]}.get(setting))
                for row in (baseline, other)
            )
            variants.append(
                {
                    "variant": other["ensemble"],
                    "setting": setting,
                    "baseline_value": old,
                    "value": new,
                }
            )
    return variants


def _warn_of_other_defaults(baseline: Row, variants: list[Row], ensembles: list[Row]) -> None:
    epochs = {row["ensemble"]: row["settings"].get("epochs") for row in ensembles}
    for row in variants:
        if row["setting"] == "dim" and epochs[row["variant"]] != epochs[baseline["ensemble"]]:
            log.warning(
                "%r also differs in epochs, since GloVe's default depends on --dim; "
                "train both with --epochs to see the dimension alone.",
                row["variant"],
            )


def _with_p_values(tests: pa.Table) -> pa.Table:
    p_values = t_p_values(floats(tests["t"]), floats(tests["words"]) - 1)
    for name, values in (("p_value", p_values), ("adjusted_p_value", holm_adjusted(p_values))):
        tests = tests.append_column(name, pa.array(values, from_pandas=True))
    return tests

"""Whole-space measures for pairs of runs, stored."""

from collections.abc import Sequence
from itertools import combinations, product

import pyarrow as pa

from wordstab.compute.compare.alignment import common_words, restricted
from wordstab.compute.evidence.measures import Profile, measure_pair
from wordstab.db import Database, DatabasePath, Row, analyses
from wordstab.db.stored_ensemble import StoredEnsemble
from wordstab.depths import Depths
from wordstab.errors import InputError
from wordstab.progress import with_progress

_KIND = "spaces"
MAX_RUNS = 20  # of each ensemble: all are in memory, and pairs grow with their square


def spaces(
    ensemble: str, other: str | None = None, *, k: int = 10, db: DatabasePath = None
) -> list[Row]:
    """Measure each pair of an ensemble's runs, or each run of it against each of `other`.

    Returns their rows of `space_measures`. Only the first 20 runs of an ensemble take part.
    """
    depths, database = Depths.of(k, k), Database(db)
    other = ensemble if other is None else other
    names = list(dict.fromkeys((ensemble, other)))
    subject, settings = " ".join(names), {"ensembles": names, "k": k}
    with database.read() as session:
        sides = [StoredEnsemble.load(database, session, name) for name in names]
        is_current = analyses.is_current(session, _KIND, subject, settings)
    if not is_current:
        rows = _measure(sides, depths)
        with database.write() as session:
            for side in sides:
                side.require_unchanged(session)
            inputs = [("ensemble", name) for name in names]
            session.append(
                "store.space_pairs",
                pa.Table.from_pylist(rows),
                analysis_id=analyses.record(session, _KIND, subject, settings, inputs),
                ensemble_id=sides[0].row["ensemble_id"],
                other_ensemble_id=sides[-1].row["ensemble_id"],
            )
    with database.read() as session:
        return session.rows("compare/space_pairs", a=ensemble, b=other)


def _measure(sides: Sequence[StoredEnsemble], depths: Depths) -> list[Row]:
    runs = [(side, run) for side in sides for run in side.runs[:MAX_RUNS]]
    if len(runs) < 2:
        raise InputError(f"{sides[0].name!r} has one run; add runs, or name a second ensemble.")
    words = common_words(side.space(run) for side, run in runs)
    if len(words) < 3:
        raise InputError(f"The runs share too few words to measure ({len(words)}).")
    (k,) = depths.fitted_to(len(words), "The shared vocabulary").ks
    profiles = [
        (run["run"], Profile.of(restricted(side.space(run), words), k))
        for side, run in with_progress("Finding neighbours", runs, unit="run")
    ]
    first = len(sides[0].runs[:MAX_RUNS])
    pairs = list(
        product(profiles[:first], profiles[first:]) if sides[1:] else combinations(profiles, 2)
    )
    return [
        {"run_a": run_a, "run_b": run_b, "k": k, "words": len(words), **measure_pair(a, b)}
        for (run_a, a), (run_b, b) in with_progress("Measuring", pairs, unit="pair")
    ]

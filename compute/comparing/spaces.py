"""Whole-space measures for pairs of runs, stored."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Self

from wordstab.compute.comparing import spaces_section
from wordstab.compute.comparing.alignment import common_words, restricted
from wordstab.compute.comparing.measures import Profile, measure_pair
from wordstab.compute.training.search.crowds import as_searched
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Analysis, Tables, from_rows
from wordstab.db.ensembles import require_finished, training_caveats
from wordstab.db.inputs import Input
from wordstab.errors import InputError
from wordstab.options.depths import Depth, Depths
from wordstab.showing.progress import with_progress
from wordstab.showing.tables import Table

MAX_RUNS = 20  # of each ensemble: all are in memory, and pairs grow with their square


def spaces(
    ensemble: str, other: str | None = None, *, k: Depth = 10, db: DatabasePath = None
) -> list[Row]:
    """Measure how alike whole runs are, in six ways.

    It takes each pair of an ensemble's runs, or each run of it against each of `other`. Only the
    first 20 runs of an ensemble take part. Returns their rows of `space_measures`.

    Args:
        ensemble: The name of an ensemble.
        other: A second ensemble. By default, the first one's runs are measured against each other.
        k: How many neighbours to compare.

    Example:
        >>> len(wordstab.spaces("speeches"))  # the pairs of five runs
        10
    """
    asked = SpaceMeasures.of(locals())
    with results.current(Database(db), asked) as (session, _):
        rows = session.rows("compare/space_pairs", analysis_id=results.result_id(session, asked))
        return Table(rows, spaces_section.describe, training_caveats(session, *asked.sides))


@dataclass(frozen=True)
class SpaceMeasures(Analysis):
    kind, version, named_by = "spaces", 1, ("ensemble", "other", "k")

    ensemble: str
    other: str
    k: int

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys((self.ensemble, self.other)))

    @property
    def subject(self) -> str:
        return " ".join(self.sides)

    def checked(self) -> Self:
        return replace(self, other=self.ensemble) if self.other is None else self

    def inputs(self) -> list[Input]:
        return [Input("ensemble", name) for name in self.sides]

    def describe(self) -> str:
        return (
            f"The runs of {' and '.join(self.sides)} were compared as whole spaces, pair by pair."
        )

    def compute(self, database: Database) -> Tables:
        with database.read() as session:
            sides = [require_finished(session, name) for name in self.sides]
        ids = {"ensemble_id": sides[0].ensemble_id, "other_ensemble_id": sides[-1].ensemble_id}
        runs = [run for side in sides for run in side.runs[:MAX_RUNS]]
        if len(runs) < 2:
            raise InputError(f"{sides[0].name!r} has one run; add runs, or name a second ensemble.")
        words = common_words(map(as_searched, runs))
        if len(words) < 3:
            raise InputError(f"The runs share too few words to measure ({len(words)}).")
        (k,) = Depths.of(self.k, self.k).fitted_to(len(words), "The shared vocabulary").ks
        profiles = [
            (run.number, Profile.of(restricted(run.space(), words), k))
            for run in with_progress("Finding neighbours", runs, unit="run")
        ]
        first = len(sides[0].runs[:MAX_RUNS])
        pairs = list(
            product(profiles[:first], profiles[first:]) if sides[1:] else combinations(profiles, 2)
        )
        rows = [
            {"run_a": run_a, "run_b": run_b, "k": k, "words": len(words), **measure_pair(a, b)}
            for (run_a, a), (run_b, b) in with_progress("Measuring", pairs, unit="pair")
        ]
        return {"space_pairs": from_rows([row | ids for row in rows])}

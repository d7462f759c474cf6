"""The word embedding association test (WEAT; Caliskan, Bryson and Narayanan 2017), run by run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb, sqrt
from typing import Self

import numpy as np
import pyarrow as pa

from wordstab.arrays import Doubles
from wordstab.compute.texts.asking import Texts, Values
from wordstab.compute.texts.axes import sections
from wordstab.compute.texts.axes.caveats import Caveat
from wordstab.compute.texts.axes.claim import Claim, Sets, Terms, ask
from wordstab.compute.texts.axes.estimates import Interval
from wordstab.compute.texts.axes.in_texts import Placing
from wordstab.compute.texts.axes.series import Series
from wordstab.db import Database, DatabasePath, Row
from wordstab.errors import InputError
from wordstab.options.annotations import Positive
from wordstab.options.arguments import MinCount, Names
from wordstab.showing.messages import named
from wordstab.showing.reports import Report
from wordstab.values.word_lists import Words, as_typed

_PARTITIONS = 20_000  # all of them up to this many, which covers 8 words against 8


@dataclass(frozen=True)
class Association(Report):
    """A positive effect puts X nearer to A, and Y nearer to B. The p-values are two-sided.

    The figures are those of the first ensemble, and `rows` has a row for each ensemble.
    """

    describe = sections.describe_association

    ensemble: str
    vary: str | None
    x: list[str]
    y: list[str]
    a: list[str]
    b: list[str]
    missing: list[str]
    effect_size: Interval
    p_value: float | None  # of the words' scores averaged over the runs
    run_p_values: list[float]
    name: str | None  # None if the database could not be written
    rows: list[Row]  # of associations
    caveats: list[Row]
    by: str | None = None  # with it, a row's `side` is a group or a period


def association(
    ensemble: str,
    x: Words,
    y: Words,
    a: Words,
    b: Words,
    *,
    against: Names | None = None,
    by: str | None = None,
    groups: Values | None = None,
    breaks: Values | None = None,
    step: str | float | None = None,
    within: Names | None = None,
    cluster: str | None = None,
    where: str | None = None,
    min_count: MinCount | None = None,
    name: str | None = None,
    replace: bool = False,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    db: DatabasePath = None,
) -> Association:
    """Test whether X leans to A, and Y to B (WEAT).

    Words that some run lacks are left out of all runs, with a warning.

    Args:
        ensemble: The name of an ensemble, or with `by` that of a corpus.
        x: The first target words.
        y: The second target words.
        a: The first attribute words.
        b: The second attribute words.
        against: Other ensembles. Each gets its difference from the first, on the words that all
            have.
        by: Compare the documents of a corpus by this metadata column, as `contrast` does.
        min_count: The uses needed on each side to test a difference of texts. By default, 20.
        name: A name to store the result under. By default, one is made from what was asked.

    Example:
        >>> targets = ["army", "navy", "troops"], ["schools", "teachers", "students"]
        >>> attributes = ["war", "enemy"], ["family", "children"]
        >>> effect = wordstab.association("late", *targets, *attributes).effect_size
    """
    answer = ask(Weat.of(locals()), db)
    effects, tests = answer.figures("effect_size"), answer.figures("targets_p_value")
    sets = {role: answer.words(role) for role in "xyab"}
    limit = largest_effect(len(sets["x"]), len(sets["y"]))
    return Association(
        ensemble=ensemble,
        vary=answer.first.vary if answer.first else None,
        **sets,
        missing=answer.missing,
        effect_size=answer.interval(effects[0], limit),
        p_value=tests[0]["value"] if tests else None,
        run_p_values=tests[0]["run_values"] if tests else [],
        name=answer.name,
        rows=[
            answer.shown(it, "effect_size") | answer.beside(it, ["targets_p_value"])
            for it in effects
        ],
        caveats=answer.caveats,
        by=by,
    )


@dataclass(frozen=True, kw_only=True)
class Weat(Claim):
    kind, version = "association", 3
    poles = ("a", "b")
    roles = {role: f"the set {role.upper()}" for role in "xyab"}  # noqa: RUF012

    x: Sequence[str]
    y: Sequence[str]
    a: Sequence[str]
    b: Sequence[str]

    def checked(self) -> Self:
        x, y, a, b = map(as_typed, (self.x, self.y, self.a, self.b))
        return Claim.checked(replace(self, x=x, y=y, a=a, b=b))

    def describe(self) -> str:
        x, y, a, b = (
            f"{words[0]}, …" if len(words) > 1 else words[0] for words in self.typed().values()
        )
        return (
            f"The association of the targets ({x}) and ({y}) with the attributes ({a}) and ({b}) "
            f"was measured {self.scope}"
        )

    def require_suitable(self, sets: Sets, missing: Sets) -> None:
        self.require_apart(sets)
        if len(sets["x"]) + len(sets["y"]) < 3 and not self.by:
            absent = [*missing["x"], *missing["y"]]
            raise InputError(
                "One target word against one always gives the same effect size; add words to X or Y"
                + (f" (not in every run: {named(absent)})." if absent else ".")
            )

    def placing(self, texts: Texts, terms: Terms) -> Placing:
        targets = {1: terms["x"], -1: terms["y"]}
        return Placing(negative=terms["b"], positive=terms["a"], figure="effect_size", sets=targets)

    def measure(
        self, database: Database, series: Series, sets: Sets
    ) -> tuple[list[pa.Table], list[Caveat]]:
        size, limit = len(sets["x"]), largest_effect(len(sets["x"]), len(sets["y"]))
        scores = series.scores([*sets["x"], *sets["y"]], (sets["b"], sets["a"]))
        figures = series.figures("effect_size", scores, lambda it: _effects(it, size), limit)
        for place, each in enumerate(scores):
            runs = each.own
            of_mean, *of_runs = p_values(np.vstack([runs.mean(axis=0), runs]), size).tolist()
            figures += [
                series.rows(place, "targets_p_value", value=[of_mean], run_values=[of_runs])
            ]
        return figures, []


def _effects(scores: Doubles, size: int) -> Doubles:
    if not np.ptp(scores, axis=1).all():
        raise InputError("All the target words lean alike, so there is no effect size.")
    gaps = scores[:, :size].mean(axis=1) - scores[:, size:].mean(axis=1)
    return np.asarray(gaps / scores.std(axis=1, ddof=1))[:, None]


def largest_effect(x: int, y: int) -> float:
    """That of so many targets when those of each set all lean alike: just under 2 if x = y."""
    return sqrt((x + y) * (x + y - 1) / (x * y))


def p_values(scores: Doubles, size: int) -> Doubles:
    """For each row, the share of the targets' partitions that divide it as much as the real one."""
    count = scores.shape[1]
    if comb(count, size) <= _PARTITIONS:
        chosen = np.array(list(combinations(range(count), size)))
    else:
        random = np.random.default_rng(0)
        drawn = (random.choice(count, size, replace=False) for _ in range(_PARTITIONS - 1))
        chosen = np.array([np.arange(size), *drawn])
    centred = scores - scores.mean(axis=1, keepdims=True)
    gaps = np.abs([row[chosen].sum(axis=1) for row in centred])
    return np.asarray(np.mean(gaps >= gaps[:, :1] - 1e-12, axis=1))

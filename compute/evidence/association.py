"""The word embedding association test (WEAT; Caliskan, Bryson and Narayanan 2017), run by run."""

import logging
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from wordstab.arrays import Space
from wordstab.compute.compare.alignment import Doubles, common_words, restricted, unit
from wordstab.compute.evidence.intervals import Interval, interval
from wordstab.db import Database, DatabasePath
from wordstab.db.ensembles import require_finished
from wordstab.db.records import Ensemble
from wordstab.errors import InputError
from wordstab.messages import named
from wordstab.reports import Report
from wordstab.word_lists import Words, look_up

log = logging.getLogger(__name__)

MAX_SET_WORDS = 1000
_PARTITIONS = 20_000  # all of them up to this many, which covers 8 words against 8


@dataclass(frozen=True)
class Association(Report):
    """A positive effect puts X nearer to A, and Y nearer to B. The p-values are two-sided."""

    ensemble: str
    vary: str | None
    x: list[str]
    y: list[str]
    a: list[str]
    b: list[str]
    missing: list[str]
    effect_size: Interval
    p_value: float  # of the words' scores averaged over the runs
    run_p_values: list[float]


def association(
    ensemble: str, x: Words, y: Words, a: Words, b: Words, *, db: DatabasePath = None
) -> Association:
    """Whether the targets X lie nearer than the targets Y to the attributes A, rather than B.

    Words that some run lacks are left out of all runs, with a warning.
    """
    with Database(db).read() as session:
        stored = require_finished(session, ensemble)
    sets, missing = _known_sets(stored, {"X": x, "Y": y, "A": a, "B": b})
    scores = np.array([word_scores(space, *sets) for space in stored.spaces()])
    if not np.ptp(scores, axis=1).all():
        raise InputError("All the target words lean alike, so there is no effect size.")
    size = len(sets[0])
    effects = (scores[:, :size].mean(1) - scores[:, size:].mean(1)) / scores.std(axis=1, ddof=1)
    p_value, *run_p_values = p_values(np.vstack([scores.mean(axis=0), scores]), size).tolist()
    return Association(
        ensemble=ensemble,
        vary=stored.vary,
        **dict(zip("xyab", sets, strict=True)),
        missing=missing,
        effect_size=interval(effects.tolist()),
        p_value=p_value,
        run_p_values=run_p_values,
    )


def _known_sets(stored: Ensemble, typed: dict[str, Words]) -> tuple[list[list[str]], list[str]]:
    vocabulary = set(common_words(stored.spaces()))
    sets, missing = {}, []
    for name, words in typed.items():
        sets[name], absent = look_up(words, vocabulary)
        missing += absent
        if not sets[name]:
            lacking = f" ({named(absent)})" if absent else ""
            raise InputError(
                f"No word of the set {name} is in every run of {stored.name!r}{lacking}; "
                "give words with commas between them, or a file with one a line."
            )
        if len(sets[name]) > MAX_SET_WORDS:
            raise InputError(
                f"The set {name} has {len(sets[name]):,} words; give up to {MAX_SET_WORDS:,}."
            )
    for first, second in combinations(sets, 2):
        if both := sorted(set(sets[first]) & set(sets[second])):
            raise InputError(
                f"The sets {first} and {second} both have {named(both)}; keep each word in one."
            )
    if len(sets["X"]) + len(sets["Y"]) < 3:
        raise InputError(
            "One target word against one always gives the same effect size; add words to X or Y"
            + (f" (not in every run: {named(missing)})." if missing else ".")
        )
    if missing:
        log.warning(
            "Left out, since not every run of %r has them: %s.", stored.name, named(missing)
        )
    return list(sets.values()), missing


def word_scores(space: Space, *sets: list[str]) -> Doubles:
    """For each word of X and then Y, its mean cosine to A less that to B."""
    x, y, a, b = (unit(restricted(space, words).vectors).astype(np.float64) for words in sets)
    return np.asarray(np.vstack([x, y]) @ (a.mean(axis=0) - b.mean(axis=0)))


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

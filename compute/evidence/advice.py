"""Which words of an ensemble can be relied on, and how many runs it needs."""

from dataclasses import dataclass

import numpy as np

from wordstab.compute.compare.alignment import Doubles
from wordstab.compute.training.crowding import undertrained_cosine, warn_of_undertraining
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.ensembles import require_measured
from wordstab.db.lookup import checked_k
from wordstab.db.vector_files import looks_whole
from wordstab.errors import InputError
from wordstab.reports import Report
from wordstab.settings import MAX_RUNS

# With fewer runs, the error's two parts cannot be told apart. With more, the second hardly counts.
_RUNS_FOR_TWO_PARTS = range(4, 31)
_LEAST_BAND_WORDS = 20


@dataclass(frozen=True)
class Advice(Report):
    ensemble: str
    vary: str | None
    k: int
    runs: int
    min_stability: float
    max_error: float
    # In every band from here up, the median word reaches min_stability. None if there is no such
    # frequency, or no corpus.
    reliable_from: int | None
    reliable_share: float  # of all words
    std_error: float | None  # the root mean square over words; None under three runs
    runs_needed: int | None  # to bring that to max_error; None if unknown or over MAX_RUNS
    # Rows of min_frequency, words, median_stability, reliable_share, std_error and runs_needed.
    bands: list[Row]


def advise(
    ensemble: str,
    *,
    min_stability: float = 0.5,
    max_error: float = 0.02,
    k: int | None = None,
    db: DatabasePath = None,
) -> Advice:
    """From which frequency words reach `min_stability`, and the runs that reach `max_error`.

    Args:
        ensemble: The name of an ensemble.
        min_stability: The stability from which a word counts as reliable.
        max_error: The standard error that a word's stability should stay under.
        k: How many neighbours to compare. By default, 10.

    Example:
        >>> advice = wordstab.advise("speeches", min_stability=0.6)
        >>> by_frequency = advice.to_pandas()
    """
    for flag, share in (("--min-stability", min_stability), ("--max-error", max_error)):
        if not 0 < share <= 1:
            raise InputError(f"{flag} is {share}; give a share above 0 and up to 1.")
    with Database(db).read() as session:
        stored = require_measured(session, ensemble)
        k, runs = checked_k(stored, k), len(stored.runs)
        bands = session.rows(
            "compare/bands",
            k=k,
            runs=runs,
            with_pairs=runs in _RUNS_FOR_TWO_PARTS,
            min_stability=min_stability,
            ensemble_id=stored.ensemble_id,
            corpus_id=stored.corpus_id,
        )
    if not bands:
        raise InputError(f"No word is in every run of {ensemble!r}, so there is no advice.")
    if stored.is_trained and looks_whole(stored.runs[0].path):
        cosine = undertrained_cosine(stored.settings, stored.runs[0].space())
        warn_of_undertraining({ensemble: cosine} if cosine else {})

    def mean(values: list[float]) -> float:
        return float(np.average(values, weights=[band["words"] for band in bands]))

    def needed(error: float | None, pair_variance: float) -> int | None:
        return None if error is None else runs_needed(error, pair_variance, runs, max_error)

    spreads = [band.pop("pair_variance") for band in bands]
    error = mean([band["std_error"] ** 2 for band in bands]) ** 0.5 if runs >= 3 else None
    return Advice(
        ensemble=ensemble,
        vary=stored.vary,
        k=k,
        runs=runs,
        min_stability=min_stability,
        max_error=max_error,
        reliable_from=reliable_from(bands, min_stability),
        reliable_share=mean([band["reliable_share"] for band in bands]),
        std_error=error,
        runs_needed=needed(error, mean(spreads)),
        bands=[
            band | {"runs_needed": needed(band["std_error"], spread)}
            for band, spread in zip(bands, spreads, strict=True)
        ],
    )


def reliable_from(bands: list[Row], min_stability: float) -> int | None:
    """Bands of a handful of words, as the commonest are, do not decide."""
    least = min(_LEAST_BAND_WORDS, max(band["words"] for band in bands))
    lowest = None
    for band in reversed(bands):
        if band["min_frequency"] and band["words"] >= least:
            if band["median_stability"] < min_stability:
                break
            lowest = band["min_frequency"]
    return lowest


def runs_needed(error: float, pair_variance: float, runs: int, max_error: float) -> int | None:
    counts = np.arange(3, MAX_RUNS + 1)
    enough = counts[expected_errors(error, pair_variance, runs, counts) <= max_error]
    return int(enough[0]) if len(enough) else None


def expected_errors(error: float, pair_variance: float, runs: int, counts: np.ndarray) -> Doubles:
    """The jackknife error to expect with other numbers of runs.

    A pair's overlap varies by a part for each of its runs (variance a) and a part of its own (e).
    With n runs, the squared error is then 4a/n + 4e/(n(n - 2)), which falls faster than 1/n, and
    the pairs vary by a(2 - 4/n) + e(1 - 2/(n(n - 1))).
    """
    n, own = runs, 0.0
    if n in _RUNS_FOR_TWO_PARTS:
        system = [[4 / n, 4 / (n * (n - 2))], [2 - 4 / n, 1 - 2 / (n * (n - 1))]]
        own = np.linalg.solve(system, [error**2, pair_variance])[1]
        own = min(max(own, 0), error**2 * n * (n - 2) / 4)
    of_runs = max(error**2 * n / 4 - own / (n - 2), 0)
    return np.asarray(np.sqrt(4 * of_runs / counts + 4 * own / (counts * (counts - 2))))

"""Which words of an ensemble can be relied on, and how many runs it needs."""

from dataclasses import dataclass

from wordstab.compute.training import advice_section
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.ensembles import require_measured
from wordstab.db.lookup import checked_k
from wordstab.db.session import from_row
from wordstab.errors import InputError
from wordstab.options.settings import MAX_RUNS
from wordstab.showing.reports import Report

_LEAST_BAND_WORDS = 20


@dataclass(frozen=True)
class Advice(Report):
    describe = advice_section.describe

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
    caveat: str | None


def advise(
    ensemble: str,
    *,
    min_stability: float = 0.5,
    max_error: float = 0.02,
    k: int | None = None,
    db: DatabasePath = None,
) -> Advice:
    """Say which words are reliable, and how many runs to use.

    Args:
        ensemble: The name of an ensemble.
        min_stability: The stability from which a word counts as reliable.
        max_error: The standard error that a word's stability should stay under.
        k: How many neighbours to compare. By default, 10.

    Example:
        >>> advice = wordstab.advise("speeches", min_stability=0.6)
        >>> by_frequency = advice.to_pandas()
    """
    for name, share in (("min_stability", min_stability), ("max_error", max_error)):
        if not 0 < share <= 1:
            raise InputError(f"is {share}; give a share above 0 and up to 1.", argument=name)
    with Database(db).read() as session:
        stored = require_measured(session, ensemble)
        k, runs = checked_k(stored, k), len(stored.runs)
        asked = {"k": k, "runs": runs, "min_stability": min_stability, "max_error": max_error}
        ids = {"ensemble_id": stored.ensemble_id, "corpus_id": stored.corpus_id}
        whole, *bands = session.rows("compare/bands", max_runs=MAX_RUNS, **asked, **ids)
        [own] = session.select("ensembles", ensemble=ensemble)
    if not bands:
        raise InputError(f"No word is in every run of {ensemble!r}, so there is no advice.")
    found = {
        "vary": stored.vary,
        "bands": bands,
        "reliable_from": reliable_from(bands, min_stability),
    }
    return from_row(Advice, own | whole | asked, **found)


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

"""What the database holds, in brief."""

from dataclasses import dataclass

from wordstab.db.database import Database, DatabasePath
from wordstab.db.names import require
from wordstab.db.session import Row, Session
from wordstab.options.depths import headline_k
from wordstab.showing.reports import Report

_EXTREMES = 5


@dataclass(frozen=True)
class EnsembleSummary(Report):
    """The measures are None, and the lists empty, when there is one run or no shared word."""

    ensemble: str
    corpus: str | None
    vary: str | None
    runs: int
    k: int
    words: int | None
    mean_stability: float | None
    # Among the 1,000 most frequent content words.
    most_stable: list[str]
    least_stable: list[str]
    # The 95% interval of the mean; None under three runs.
    stability_low: float | None
    stability_high: float | None
    epochs: int | None
    caveat: str | None


def summarize(session: Session, name: str) -> EnsembleSummary:
    stored = require(session, "ensemble", name)
    k = headline_k(stored["ks"])
    ensemble = session.select("ensembles", ensemble=name)[0]
    measured = session.find("ensemble_stability", ensemble=name, k=k) or {}
    extremes = session.select("extreme_words", "place", ensemble=name, k=k)
    most, least = (
        [row["word"] for row in extremes if row["extreme"] == end][:_EXTREMES]
        for end in ("most", "least")
    )
    return EnsembleSummary(
        ensemble=name,
        corpus=ensemble["corpus"],
        vary=ensemble["vary"],
        runs=ensemble["runs"],
        k=k,
        words=measured.get("words"),
        mean_stability=measured.get("mean_stability"),
        most_stable=most,
        least_stable=least,
        stability_low=measured.get("stability_low"),
        stability_high=measured.get("stability_high"),
        epochs=ensemble["epochs"],
        caveat=ensemble["caveat"],
    )


def list_contents(*, db: DatabasePath = None) -> list[Row]:
    """A row for each thing that has a name: corpora, ensembles, studies, axes and so on.

    Example:
        >>> "speeches" in [row["name"] for row in wordstab.list_contents()]
        True
    """
    with Database(db).read() as session:
        return session.rows("report/contents")

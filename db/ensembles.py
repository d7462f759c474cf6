"""Stored ensembles, their stabilities, and the studies that they belong to."""

from collections.abc import Collection
from itertools import groupby

from wordstab.db import analyses
from wordstab.db.database import Database
from wordstab.db.names import require
from wordstab.db.session import Row, Session
from wordstab.errors import InputError

_PAIRS_A_TRANSACTION = 200


def forget_analyses(session: Session, ensemble: str) -> None:
    analyses.invalidate(session, "ensemble", ensemble)
    for membership in session.select("study_ensembles", ensemble=ensemble):
        analyses.invalidate(session, "study", membership["study"])


def forget_results(session: Session, ensemble: Row) -> None:
    """Delete all that was computed from an ensemble's runs, before they change."""
    ensemble_id = ensemble["ensemble_id"]
    forget_analyses(session, ensemble["ensemble"])
    session.delete("store.stabilities", ensemble_id=ensemble_id)
    session.delete("store.pairs", ensemble_id=ensemble_id)
    session.delete("store.pairs", other_ensemble_id=ensemble_id)
    session.update("store.ensembles", {"is_measured": False}, ensemble_id=ensemble_id)


def delete_ensemble(session: Session, ensemble: Row) -> None:
    forget_results(session, ensemble)
    session.delete("store.ensembles", ensemble_id=ensemble["ensemble_id"])


def measure(session: Session, name: str, ks: Collection[int]) -> None:
    """Store the ensemble's stabilities at these values of k and at those that it had."""
    ensemble = require(session, "ensemble", name)
    all_ks = sorted({*ks, *ensemble["ks"]})
    for k in all_ks:
        if not ensemble["is_measured"] or k not in ensemble["ks"]:
            session.run("ensembles/store_stabilities", ensemble_id=ensemble["ensemble_id"], k=k)
    session.update("store.ensembles", {"is_measured": True, "ks": all_ks}, ensemble=name)


def require_finished(session: Session, name: str) -> Row:
    ensemble = require(session, "ensemble", name)
    if not ensemble["is_measured"]:
        raise InputError(f"{name!r} is not finished; repeat its `wordstab train` command.")
    return ensemble


def require_measured(session: Session, name: str) -> Row:
    """The ensemble's stored row, or an error that says why it has no stabilities."""
    ensemble = require_finished(session, name)
    if len(session.select("store.runs", ensemble_id=ensemble["ensemble_id"])) < 2:
        raise InputError(f"{name!r} has one run, and stability needs two; add runs or files.")
    return ensemble


def join_study(
    session: Session, study: str, ensembles: Collection[str], *, exactly: bool = False
) -> None:
    """Put ensembles in a study, which is made if it is new. `exactly` takes the others out."""
    row = session.find("store.studies", study=study) or session.insert("store.studies", study=study)
    wanted = {
        each["ensemble_id"] for each in session.select("store.ensembles", ensemble=list(ensembles))
    }
    present = {
        each["ensemble_id"]
        for each in session.select("store.study_ensembles", study_id=row["study_id"])
    }
    unwanted = present - wanted if exactly else set()
    for ensemble_id in unwanted:
        session.delete("store.study_ensembles", study_id=row["study_id"], ensemble_id=ensemble_id)
    for ensemble_id in sorted(wanted - present):
        session.insert("store.study_ensembles", study_id=row["study_id"], ensemble_id=ensemble_id)
    if unwanted or wanted - present:
        analyses.invalidate(session, "study", study)


def measure_pairs(database: Database) -> None:
    """Store the stability between the ensembles of each study, for the pairs that lack it."""
    with database.read() as session:
        missing = session.rows("ensembles/unmeasured_pairs")
    for k, group in groupby(sorted(missing, key=lambda pair: pair["k"]), lambda pair: pair["k"]):
        pairs = list(group)
        for start in range(0, len(pairs), _PAIRS_A_TRANSACTION):
            batch = pairs[start : start + _PAIRS_A_TRANSACTION]
            with database.write() as session:
                session.run(
                    "ensembles/store_pairs",
                    first_ids=[pair["ensemble_id"] for pair in batch],
                    second_ids=[pair["other_ensemble_id"] for pair in batch],
                    k=k,
                )

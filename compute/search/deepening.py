"""More neighbours or more values of k for runs that are already stored."""

from wordstab.compute.training.running import search_space
from wordstab.db import Database
from wordstab.db.ensembles import forget_results, measure
from wordstab.db.names import require
from wordstab.db.runs import load_spaces, replace_neighbors
from wordstab.depths import Depths
from wordstab.progress import with_progress


def deepen(database: Database, name: str, depths: Depths) -> None:
    """Search the stored vectors again if they are too shallow, and store missing stabilities."""
    with database.read() as session:
        ensemble = require(session, "ensemble", name)
        runs = session.select("store.runs", "run", ensemble_id=ensemble["ensemble_id"])
    if depths.depth > ensemble["depth"]:
        spaces = load_spaces(database, name)
        for run in with_progress("Finding neighbours", runs, unit="run"):
            found = search_space(next(spaces), depths.depth, ensemble["is_approximate"])
            with database.write() as session:
                forget_results(session, ensemble)
                replace_neighbors(session, run["run_id"], found)
        with database.write() as session:
            session.update("store.ensembles", {"depth": depths.depth}, ensemble=name)
        ensemble["is_measured"] = False
    if not (ensemble["is_measured"] and set(depths.ks) <= set(ensemble["ks"])):
        with database.write() as session:
            measure(session, name, depths.ks)

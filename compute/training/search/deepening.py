"""More neighbours or more values of k for runs that are already stored."""

from wordstab.compute.training.running import search_space
from wordstab.compute.training.search.crowds import as_searched
from wordstab.db import Database
from wordstab.db.ensembles import find_ensemble, measure
from wordstab.db.runs import deepen_run
from wordstab.errors import ChangedMeanwhileError
from wordstab.options.depths import Depths
from wordstab.showing.progress import with_progress


def deepen(database: Database, name: str, depths: Depths) -> None:
    """Search the stored vectors again if they are too shallow, and store missing stabilities."""
    with database.read() as session:
        ensemble = find_ensemble(session, name)
    if ensemble is None:
        raise ChangedMeanwhileError(name)
    is_shallow = depths.depth > ensemble.depth
    for run in with_progress("Finding neighbours", ensemble.runs if is_shallow else (), "run"):
        found = search_space(as_searched(run), depths.depth, ensemble.recipe.is_approximate)
        with database.write() as session:
            deepen_run(session, ensemble, run, found)
    if is_shallow or not (ensemble.is_measured and set(depths.ks) <= set(ensemble.ks)):
        with database.write() as session:
            measure(session, name, depths.ks)

"""A user's own vectors as an ensemble."""

import logging
from itertools import combinations

from wordstab.arguments import PathLike, Paths, as_path, as_paths
from wordstab.compute.explain.entropy import fill_features
from wordstab.compute.search.deepening import deepen
from wordstab.compute.training.running import search_space
from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.ensembles import delete_ensemble, join_study, measure, measure_pairs
from wordstab.db.names import check_name, require
from wordstab.db.reports import EnsembleSummary, summarize
from wordstab.db.runs import add_run, read_vectors_file
from wordstab.depths import Depths, Ks
from wordstab.errors import ConflictError, InputError
from wordstab.ingest.vectors.staging import StagedVectors, stage_vectors
from wordstab.progress import with_progress
from wordstab.reading import VectorFormat

log = logging.getLogger(__name__)

_SETTINGS = {"algorithm": "imported"}


def ingest_vectors(
    name: str,
    files: Paths,
    *,
    corpus: str | None = None,
    k: Ks = None,
    depth: int | None = None,
    approximate: bool = False,
    study: str | None = None,
    format: VectorFormat | None = None,
    allow_pickle: bool = False,
    ids: PathLike | None = None,
    id_column: str | None = None,
    vector_column: str | None = None,
    encoding: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> EnsembleSummary:
    """Store vector files as an ensemble, one run a file. The same files, then more, extend it.

    `corpus` names the stored corpus that they were trained on, which gives their words
    frequencies.
    """
    check_name(name)
    if study is not None:
        check_name(study)
    paths, depths, database = as_paths(files), Depths.of(k, depth, approximate), Database(db)
    if not paths:
        raise InputError("Give at least one vectors file.")
    database.check_if_present()
    with database.files.scratch() as scratch:
        staged = stage_vectors(
            paths,
            scratch,
            format=format,
            allow_pickle=allow_pickle,
            ids=ids and as_path(ids),
            id_column=id_column,
            vector_column=vector_column,
            encoding=encoding,
        )
        for first, second in combinations(staged, 2):
            if first.name == second.name:
                log.warning("%s and %s hold the same vectors.", first.source, second.source)
        smallest = min(staged, key=lambda each: each.words)
        depths = depths.fitted_to(smallest.words, smallest.source)
        corpus_id, kept, stored_depth = None, 0, 0
        if corpus or database.exists():
            with database.read() as session:
                corpus_id = require(session, "corpus", corpus)["corpus_id"] if corpus else None
                kept, stored_depth = _kept_runs(
                    session, name, corpus_id, staged, approximate, replace
                )
        if kept and stored_depth >= smallest.words:
            raise InputError(
                f"{smallest.source} has {smallest.words} words, too few for the {stored_depth} "
                f"neighbours that {name!r} stores; give another name."
            )
        found = [
            search_space(
                read_vectors_file(each.path), stored_depth if kept else depths.depth, approximate
            )
            for each in with_progress("Finding neighbours", staged[kept:], unit="file")
        ]
        with database.write() as session:
            ensemble = _ensemble_row(session, name, corpus_id, depths, is_kept=kept > 0)
            for each in staged:
                database.files.place(each.path, each.name)
            for run, (each, neighbors) in enumerate(
                zip(staged[kept:], found, strict=True), kept + 1
            ):
                add_run(
                    session, ensemble, run, neighbors, source=each.source, vectors_file=each.name
                )
            measure(session, name, ())
            if study:
                join_study(session, study, [name])
    deepen(database, name, depths)
    fill_features(database, [corpus_id])
    measure_pairs(database)
    with database.read() as session:
        return summarize(session, name)


def _kept_runs(
    session: Session,
    name: str,
    corpus_id: int | None,
    staged: list[StagedVectors],
    approximate: bool,
    replace: bool,
) -> tuple[int, int]:
    """How many of the files are stored under this name already, and at what depth."""
    old = session.find("store.ensembles", ensemble=name)
    if old is None:
        return 0, 0
    runs = session.select("store.runs", "run", ensemble_id=old["ensemble_id"])
    changed = [
        new for run, new in zip(runs, staged, strict=False) if run["vectors_file"] != new.name
    ]
    if old["settings"] != _SETTINGS:
        difference = "it was trained"
    elif old["corpus_id"] != corpus_id:
        difference = "it has another --corpus"
    elif old["is_approximate"] != approximate:
        difference = "in --approximate"
    elif changed:
        difference = f"{changed[0].source} is not its run there; to add runs, list its files first"
    elif len(runs) > len(staged):
        difference = f"it has {len(runs)} runs"
    else:
        return len(runs), old["depth"]
    if replace:
        return 0, 0
    raise ConflictError(
        f"The ensemble {name!r} exists and differs ({difference}); give another name, or --replace."
    )


def _ensemble_row(
    session: Session, name: str, corpus_id: int | None, depths: Depths, is_kept: bool
) -> Row:
    if old := session.find("store.ensembles", ensemble=name):
        if is_kept:
            return old
        delete_ensemble(session, old)
    return session.insert(
        "store.ensembles",
        ensemble=name,
        corpus_id=corpus_id,
        settings=_SETTINGS,
        changes=_SETTINGS,
        depth=depths.depth,
        is_approximate=depths.approximate,
        ks=list(depths.ks),
    )

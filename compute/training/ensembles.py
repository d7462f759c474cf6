"""Training ensembles: plan, run what is missing, and store each run as it finishes."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordstab.arrays import Space
from wordstab.compute.explaining.entropy import measure_entropies
from wordstab.compute.training import planning
from wordstab.compute.training.planning import Plan, Request
from wordstab.compute.training.running import RunTask
from wordstab.compute.training.search.deepening import deepen
from wordstab.compute.training.seeds import ensemble_seed
from wordstab.compute.training.trainers import trainer_for
from wordstab.compute.workers.pool import running_in_batches
from wordstab.db import Database, DatabasePath
from wordstab.db.ensemble_section import describe_several
from wordstab.db.inputs import announce
from wordstab.db.names import check_name, matching
from wordstab.db.records import RunFacts
from wordstab.db.reports import EnsembleSummary, finished
from wordstab.db.runs import EnsembleWriter, NewRun, SearchedSpace
from wordstab.db.vector_files import vectors_name, write_vectors
from wordstab.errors import InputError
from wordstab.options.annotations import Positive
from wordstab.options.arguments import Names, from_keywords
from wordstab.options.depths import Depth, Depths, Ks
from wordstab.options.settings import Runs, Settings
from wordstab.showing.progress import note_progress
from wordstab.showing.tables import Table


def train(
    corpora: Names,
    *,
    name: str | None = None,
    runs: Runs | None = None,
    k: Ks = None,
    depth: Depth | None = None,
    approximate: bool = False,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    study: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
    **settings: Any,
) -> list[EnsembleSummary]:
    """Train ensembles, and measure every word's stability.

    What you do not give comes from the stored ensemble of that name, if there is one, and only its
    missing runs are trained. Returns a summary for each corpus.

    Args:
        corpora: Names of corpora, or globs such as "eng-*".
        name: A name for the ensemble. By default, the corpus's name with any settings that you
            change.
        runs: How many runs the ensemble has. By default, 5. Raise it later to add more.
        k: How many neighbours to compare: one number or several. By default, 10 and 25.
        depth: How many neighbours to store for each word and run. By default, 25.
        approximate: Search a large vocabulary faster, at the price of missing a few neighbours.
        study: Put the ensemble in this study.
        settings: The fields of `Settings`, such as `dim=300`.

    Example:
        >>> [summary] = wordstab.train("speeches", algorithm="cbow", dim=50, runs=3)
        >>> summary.ensemble
        'speeches-cbow-dim50'
    """
    settings = {key: value for key, value in settings.items() if value is not None}
    chosen = from_keywords(Settings, settings)
    given = {key: getattr(chosen, key) for key in settings}
    depths, database = Depths.if_given(k, depth, approximate), Database(db)
    if study is not None:
        check_name(study)
    with database.read() as session:
        names = matching(session, "corpus", corpora)
        if name is not None and len(names) > 1:
            raise InputError(
                f"--name names one ensemble, not {len(names)}; group them with --study."
            )
        requests = [
            planning.with_free_name(session, Request(corpus, given, runs, depths, name), replace)
            for corpus in names
        ]
    train_planned(database, planning.plan_ensembles(database, requests, replace), jobs, scheduler)
    return Table(finished(database, [each.ensemble for each in requests], study), describe_several)


def train_planned(
    database: Database, plans: list[Plan], jobs: int | None, scheduler: str | None = None
) -> None:
    """Train the missing runs of all plans in one pool, so that no core waits for an ensemble."""
    busy = [plan for plan in plans if plan.missing_runs]
    planning.check_corpora(busy)
    losses = [loss for plan in plans for loss in plan.losses]
    announce(losses)
    left = Counter({plan.name: len(plan.missing_runs) for plan in plans})
    writers = {
        plan.name: EnsembleWriter(plan.recipe, plan.depths, plan.seen, plan.kept) for plan in plans
    }

    def store(runs: Mapping[str, list[NewRun]]) -> None:
        with database.write() as session:
            session.announced = losses
            for name, new in runs.items():
                left[name] -= len(new)
                writers[name].add(session, new, is_last=not left[name])

    if cut := [plan.name for plan in plans if plan.changes_runs and not plan.missing_runs]:
        store({name: [] for name in cut})
    needs: dict[str, Any] = {
        "bytes_each": max((plan.bytes_a_run for plan in busy), default=0),
        "frees_gil": all(trainer_for(plan.settings).frees_gil for plan in busy),
    }
    unmeasured = {plan.recipe.corpus: plan.corpus for plan in plans}
    tasks = [_task(it, run, writers[it.name].depth) for it in plans for run in it.missing_runs]
    with (
        database.files.scratch() as scratch,
        running_in_batches("Training", tasks, scratch, jobs, scheduler, **needs) as batches,
    ):
        for batch in batches:
            runs = defaultdict(list)
            for index, result in batch:
                runs[tasks[index].ensemble].append(_staged(tasks[index].run, *result, scratch))
            store(runs)
            for name in (name for name in runs if len(busy) > 1 and not left[name]):
                note_progress(f"Trained {name!r}; {len(+left)} of {len(busy)} ensembles to go.")
            # Now, while other runs keep the other cores at work.
            corpora = {writers[name].recipe.corpus for name in runs}
            measure_entropies(database, [unmeasured.pop(it) for it in corpora & unmeasured.keys()])
    for plan in plans:
        if plan.kept and not plan.is_done:
            deepen(database, plan.name, plan.depths)
    measure_entropies(database, unmeasured.values())


def _task(plan: Plan, run: int, depth: int) -> RunTask:
    return RunTask(
        ensemble=plan.name,
        run=run,
        corpus=plan.corpus.folder,
        settings=plan.settings,
        ensemble_seed=ensemble_seed(plan.corpus.tokens_digest, plan.settings),
        depth=depth,
        approximate=plan.depths.approximate,
        work=plan.tokens_a_run * plan.settings.relative_cost,
    )


def _staged(run: int, space: Space, found: SearchedSpace, facts: RunFacts, scratch: Path) -> NewRun:
    path = scratch / uuid.uuid4().hex
    write_vectors(space, path)
    return NewRun(run, vectors_name(space), path, found, facts)

"""Training ensembles: plan, run what is missing, and store each run as it finishes."""

from collections import Counter
from pathlib import Path
from typing import Any

from wordstab.arguments import Names, from_keywords
from wordstab.compute.explain.entropy import fill_features
from wordstab.compute.search.deepening import deepen
from wordstab.compute.trainers import trainer_for
from wordstab.compute.training.crowding import undertrained_cosine, warn_of_undertraining
from wordstab.compute.training.planning import Plan, Request, plan_ensembles, warn_of_blocks
from wordstab.compute.training.running import FinishedRun, RunTask
from wordstab.compute.workers.pool import job_count, running
from wordstab.db import Database, DatabasePath, Row, Session
from wordstab.db.corpora import corpus_folder
from wordstab.db.ensembles import delete_ensemble, join_study, measure, measure_pairs
from wordstab.db.names import check_name, matching
from wordstab.db.reports import EnsembleSummary, summarize
from wordstab.db.runs import add_run, vectors_name, write_vectors
from wordstab.depths import Depths, Ks
from wordstab.errors import ChangedMeanwhileError, InputError
from wordstab.progress import note_progress
from wordstab.settings import Settings


def train(
    corpora: Names,
    *,
    name: str | None = None,
    runs: int = 5,
    k: Ks = None,
    depth: int | None = None,
    approximate: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    study: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
    **settings: Any,
) -> list[EnsembleSummary]:
    """Train an ensemble on each corpus, or only its missing runs, and return their summaries.

    A corpus may be a glob, such as "eng-*". `settings` are the fields of `Settings`.
    `scheduler` is the address of a Dask cluster to train on.
    """
    chosen, depths, database = (
        from_keywords(Settings, settings),
        Depths.of(k, depth, approximate),
        Database(db),
    )
    if study is not None:
        check_name(study)
    with database.read() as session:
        names = matching(session, "corpus", corpora)
    if name is not None and len(names) > 1:
        raise InputError(f"--name names one ensemble, not {len(names)}; group them with --study.")
    requests = [Request(corpus, chosen, runs, depths, name) for corpus in names]
    ensembles = [request.ensemble for request in requests]
    train_planned(database, plan_ensembles(database, requests, replace), jobs, scheduler)
    if study:
        with database.write() as session:
            join_study(session, study, ensembles)
    measure_pairs(database)
    with database.read() as session:
        return [summarize(session, ensemble) for ensemble in ensembles]


def train_planned(
    database: Database, plans: list[Plan], jobs: int | None, scheduler: str | None = None
) -> None:
    """Train the missing runs of all plans in one pool, so that no core waits for an ensemble."""
    busy = [plan for plan in plans if plan.missing_runs]
    warn_of_blocks(busy)
    for corpus in {plan.corpus["corpus_id"]: plan.corpus for plan in busy}.values():
        corpus_folder(database, corpus).check(corpus["tokens_digest"])
    if not scheduler:
        jobs = job_count(jobs, max((plan.bytes_a_run for plan in busy), default=0))
    by_name = {plan.name: plan for plan in plans}
    left = Counter({plan.name: len(plan.missing_runs) for plan in plans})
    rows = {plan.name: plan.kept for plan in plans}
    undertrained = {}
    with database.files.scratch() as scratch:
        tasks = [_task(database, plan, run, scratch) for plan in plans for run in plan.missing_runs]
        with running("Training", tasks, scratch, jobs, scheduler) as results:
            for index, result in results:
                task, file = tasks[index], vectors_name(result.space)
                name = task.ensemble
                write_vectors(result.space, scratch / "vectors")
                left[name] -= 1
                if cosine := undertrained_cosine(task.settings, result.space):
                    undertrained[name] = cosine
                with database.write() as session:
                    rows[name] = ensemble = rows[name] or _start_ensemble(session, by_name[name])
                    database.files.place(scratch / "vectors", file)
                    _store_run(session, ensemble, task, result, file)
                    if not left[name]:
                        measure(session, name, ())
                if len(busy) > 1 and not left[name]:
                    note_progress(f"Trained {name!r}; {len(+left)} of {len(busy)} ensembles to go.")
    warn_of_undertraining(dict(sorted(undertrained.items())))
    for plan in plans:
        if plan.kept and not plan.is_done:
            deepen(database, plan.name, plan.depths)
    fill_features(database, [plan.corpus["corpus_id"] for plan in plans])


def _task(database: Database, plan: Plan, run: int, scratch: Path) -> RunTask:
    settings, corpus = plan.settings, plan.corpus
    return RunTask(
        ensemble=plan.name,
        run=run,
        corpus=corpus_folder(database, corpus),
        settings=settings,
        ensemble_seed=plan.seed,
        depth=plan.kept["depth"] if plan.kept else plan.depths.depth,
        approximate=plan.depths.approximate,
        work=plan.tokens_a_run * settings.relative_cost,
        shared_work=scratch / _work_name(plan) if settings.vary in ("seed", "order") else None,
    )


def _work_name(plan: Plan) -> str:
    """The same for all runs on a whole corpus whose trainer would prepare the same."""
    settings = plan.settings.resolved()
    read = [settings[name] for name in trainer_for(plan.settings).prepared_from]
    return "-".join(
        map(
            str,
            [plan.corpus["tokens_digest"], plan.settings.algorithm, plan.settings.min_count, *read],
        )
    )


def _start_ensemble(session: Session, plan: Plan) -> Row:
    """Made with its first run, so that a failure before then loses nothing that it replaces."""
    old = session.find("store.ensembles", ensemble=plan.name)
    if (old and old["ensemble_id"]) != plan.replaced_id:
        # The same command, started twice, makes the same runs.
        if old and (old["corpus_id"], old["settings"], old["is_approximate"]) == (
            plan.corpus["corpus_id"],
            plan.settings.resolved(),
            plan.depths.approximate,
        ):
            return old
        raise ChangedMeanwhileError(plan.name)
    studies = session.select("study_ensembles", ensemble=plan.name)
    if old:
        delete_ensemble(session, old)
    ensemble = session.insert(
        "store.ensembles",
        ensemble=plan.name,
        corpus_id=plan.corpus["corpus_id"],
        settings=plan.settings.resolved(),
        changes=plan.settings.changes(),
        trainer_version=trainer_for(plan.settings).version,
        depth=plan.depths.depth,
        is_approximate=plan.depths.approximate,
        ks=list(plan.depths.ks),
    )
    for membership in studies:
        join_study(session, membership["study"], [plan.name])
    return ensemble


def _store_run(
    session: Session, ensemble: Row, task: RunTask, result: FinishedRun, file: str
) -> None:
    is_there = session.find(
        "store.ensembles", ensemble_id=ensemble["ensemble_id"], depth=task.depth
    )
    if not (is_there and session.find("store.corpora", corpus_id=ensemble["corpus_id"])):
        raise ChangedMeanwhileError(task.ensemble)
    # The run may be there already: its vectors were lost, or another command got there first.
    session.delete("store.runs", ensemble_id=ensemble["ensemble_id"], run=task.run)
    add_run(
        session,
        ensemble,
        task.run,
        result.found,
        seed=task.seed,
        tokens=result.tokens,
        train_seconds=result.train_seconds,
        vectors_file=file,
    )

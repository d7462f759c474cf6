"""Running a study file: whatever of its inputs, ensembles and analyses is not done yet."""

import json
import logging
from collections import defaultdict
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import Any, Literal

from wordstab.arguments import PathLike, as_path
from wordstab.compute.training.ensembles import train_planned
from wordstab.compute.training.planning import Request, plan_ensembles
from wordstab.db import Database, DatabasePath, Row
from wordstab.db.ensembles import join_study, measure_pairs
from wordstab.db.names import matches
from wordstab.depths import Depths
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.workflows.study_file import Analysis, Input, Study, located, read_study
from wordstab.workflows.study_inputs import corpora_made_by, read_input
from wordstab.workflows.study_steps import ANALYSES, ENSEMBLE_KEYS, call

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    kind: str
    name: str
    status: Literal["already done", "done now", "to do"]
    runs_to_train: int | None = None


def run_study(
    file: PathLike,
    *,
    data: PathLike | None = None,
    dry_run: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    replace: bool = False,
    db: DatabasePath = None,
) -> list[Step]:
    """Do what is left of a study, and return its steps. A dry run only lists them.

    The file's paths are relative to `data`, or else to the file.
    """
    path = as_path(file)
    study = read_study(path, as_path(data) if data else path.parent)
    study = changed(study, scheduler=scheduler or study.scheduler)
    with located(str(path)):
        # A dry run goes first in any case, since it finds wrong names and clashes.
        rehearsal = _Pass(Database(db), study, jobs, replace, dry_run=True)
        steps = rehearsal.steps()
        if dry_run and not rehearsal.knows_all_names:
            log.info(
                "Bibles that are not read yet count as one corpus here, so there is more to do."
            )
        return (
            steps if dry_run else _Pass(Database(db), study, jobs, replace, dry_run=False).steps()
        )


class _Pass:
    def __init__(
        self, database: Database, study: Study, jobs: int | None, replace: bool, dry_run: bool
    ) -> None:
        self.database, self.study = database, study
        self.jobs, self.replace, self.dry_run = jobs, replace, dry_run
        self.corpora = {row["corpus"] for row in self._stored("corpora")}
        self.groups: dict[str, list[str]] = defaultdict(list)
        self.members: dict[str, list[str]] = defaultdict(list)
        # What a dry run cannot know: corpora that are yet to be read, and some of their names.
        self.unread: set[str] = set()
        self.knows_all_names = True
        self.changing: set[tuple[str, str]] = set()

    def steps(self) -> list[Step]:
        steps = [self._input(each) for each in self.study.inputs] + self._ensembles()
        return steps + [step for each in self.study.analyses for step in self._analysis(each)]

    def _stored(self, relation: str, **where: Any) -> list[Row]:
        if not self.database.exists():
            return []
        with self.database.read() as session:
            return session.select(relation, **where)

    def _step(self, kind: str, name: str, was_done: bool, runs: int | None = None) -> Step:
        if was_done:
            return Step(kind, name, "already done", runs)
        return Step(kind, name, "to do" if self.dry_run else "done now", runs)

    def _input(self, source: Input) -> Step:
        label = source.arguments.get("name") or source.group or source.kind
        if (parent := source.arguments.get("corpus")) and self.knows_all_names:
            self._corpora_named(parent)
        made = None if parent in self.unread else corpora_made_by(self.database, source)
        was_done = made is not None
        if made is None and self.dry_run:
            made = [label] if source.kind in ("corpus", "subset") else []
            self.unread.update(made)
            self.knows_all_names &= source.kind != "bibles"
        elif made is None:
            log.info("Reading %s.", label)
            made = read_input(self.database, source, self.replace)
        self.corpora.update(made)
        if source.group:
            self.groups[source.group] += made
        if source.kind == "vectors":
            self.members[source.arguments["study"]].append(label)
        return self._step(source.kind, label, was_done)

    def _corpora_named(self, pattern: str) -> list[str]:
        found = self.groups.get(pattern) or sorted(matches(pattern, self.corpora))
        if not found and self.knows_all_names:
            hint = did_you_mean(pattern, [*self.corpora, *self.groups])
            raise NotFoundError(f"There is no corpus or group {pattern!r}.{hint}")
        return found

    def _requests(self) -> dict[str, Request]:
        requests: dict[str, Request] = {}
        for grid in self.study.grids:
            for template in grid.requests:
                names = self._corpora_named(template.corpus)
                if not names:
                    self.unread.add(template.corpus)
                for corpus in names or [template.corpus]:
                    request = changed(template, corpus=corpus)
                    requests[request.ensemble] = _merged(request, requests.get(request.ensemble))
                    self.members[grid.study].append(request.ensemble)
        return requests

    def _ensembles(self) -> list[Step]:
        requests = self._requests()
        ready = [request for request in requests.values() if request.corpus not in self.unread]
        plans = (
            {plan.name: plan for plan in plan_ensembles(self.database, ready, self.replace)}
            if ready
            else {}
        )
        steps = [
            self._step("ensemble", name, plans[name].is_done, len(plans[name].missing_runs))
            if name in plans
            else self._step("ensemble", name, False, request.runs)
            for name, request in requests.items()
        ]
        unfinished = {step.name for step in steps if step.status != "already done"}
        self.changing = {("ensemble", name) for name in unfinished} | {
            ("study", study) for study, names in self.members.items() if unfinished & set(names)
        }
        if not self.dry_run and self.members:
            train_planned(self.database, list(plans.values()), self.jobs, self.study.scheduler)
            with self.database.write() as session:
                for study, names in self.members.items():
                    join_study(session, study, names, exactly=True)
            measure_pairs(self.database)
        return steps

    def _analysis(self, analysis: Analysis) -> list[Step]:
        kind = ANALYSES[analysis.kind]
        steps = []
        for subject in self._subjects(analysis):
            other = analysis.arguments.get("other", subject)
            stored = {"kind": analysis.kind, "subject": " ".join(dict.fromkeys((subject, other)))}
            before = self._stored("store.analyses", **stored)
            if self.dry_run:
                asked = json.loads(json.dumps(analysis.arguments))
                if analysis.kind == "compare":
                    asked["ks"] = list(Depths.of(asked.get("k")).ks)
                was_done = any(
                    all(row["settings"].get(key, value) == value for key, value in asked.items())
                    and not self._reads_a_change(row)
                    for row in before
                )
            else:
                if not before:
                    log.info("Analysing %s: %s.", subject, analysis.kind)
                first = () if kind.keys else (subject,)
                call(
                    kind.function,
                    analysis.arguments,
                    *first,
                    jobs=self.jobs,
                    threads=self.jobs,
                    scheduler=self.study.scheduler,
                    db=self.database.path,
                )
                was_done = before == self._stored("store.analyses", **stored)
            steps.append(self._step(analysis.kind, subject, was_done))
        return steps

    def _reads_a_change(self, stored: Row) -> bool:
        inputs = self._stored("store.analysis_inputs", analysis_id=stored["analysis_id"])
        return any((each["kind"], each["name"]) in self.changing for each in inputs)

    def _require_ensemble(self, name: str) -> None:
        known = {row["ensemble"] for row in self._stored("ensembles")}.union(*self.members.values())
        if name not in known and self.knows_all_names:
            raise NotFoundError(f"There is no ensemble {name!r}.{did_you_mean(name, known)}")

    def _subjects(self, analysis: Analysis) -> list[str]:
        kind = ANALYSES[analysis.kind]
        if kind.keys:
            for key in ENSEMBLE_KEYS.intersection(kind.keys):
                self._require_ensemble(analysis.arguments[key])
            names = " ".join(analysis.arguments[key] for key in kind.keys)
            marks = [flag.replace("_", "-") for flag in kind.marks if analysis.arguments.get(flag)]
            return ["+".join([names, *marks])]
        stored = [row["ensemble"] for row in self._stored("study_ensembles", study=analysis.study)]
        members = list(dict.fromkeys(self.members.get(analysis.study) or stored))
        if not members:
            hint = did_you_mean(analysis.study, self.members)
            raise NotFoundError(f"The study {analysis.study!r} has no ensembles to analyse.{hint}")
        if kind.subject == "study":
            return [analysis.study]
        subjects = []
        for pattern in analysis.ensembles:
            found = matches(pattern, members)
            if not found and self.knows_all_names:
                raise NotFoundError(
                    f"The study has no ensemble {pattern!r}.{did_you_mean(pattern, members)}"
                )
            subjects += found
        return list(dict.fromkeys(subjects))


def _merged(request: Request, earlier: Request | None) -> Request:
    """Two tables may ask for one ensemble, which then gets the most that either asks."""
    if earlier is None:
        return request
    if (earlier.corpus, earlier.settings.resolved()) != (
        request.corpus,
        request.settings.resolved(),
    ):
        raise InputError(
            f"Two different ensembles are named {request.ensemble!r}; leave out `name`."
        )
    depths = Depths.of(
        {*earlier.depths.ks, *request.depths.ks},
        max(earlier.depths.depth, request.depths.depth),
        earlier.depths.approximate and request.depths.approximate,
    )
    return changed(request, runs=max(earlier.runs, request.runs), depths=depths)

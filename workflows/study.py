"""Running a study file: whatever of its inputs, ensembles and analyses is not done yet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from pathlib import Path
from typing import Any, Literal

from wordstab.compute.training.ensembles import train_planned
from wordstab.compute.training.planning import Request, plan_ensembles
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.analysis import Analysis
from wordstab.db.ensembles import join_study
from wordstab.db.inputs import Aspect, InputKind
from wordstab.db.names import TABLES, matches, noun
from wordstab.db.pairs import measure_pairs
from wordstab.errors import InputError, NotFoundError, did_you_mean
from wordstab.ingest.fetch.catalog import Pin
from wordstab.ingest.fetch.download import cache_folder, fetch_pins, missing_pins
from wordstab.options.annotations import Positive
from wordstab.options.arguments import PathLike, as_path
from wordstab.options.depths import Depths
from wordstab.options.settings import DEFAULT_RUNS
from wordstab.showing.messages import first_few, flag_with, log
from wordstab.workflows.study_file import Question, Source, Study, located, read_study
from wordstab.workflows.study_inputs import expected_name, names_made_by, read_input
from wordstab.workflows.study_steps import ANALYSES, INPUTS, asked_by, bound

# What only the caller decides, since the file may be a stranger's.
_GIVEN = ("jobs", "scheduler", "replace", "allow_pickle", "allow_outside_paths")


@dataclass(frozen=True)
class Step:
    kind: str
    name: str
    status: Literal["already done", "done now", "to do"]
    runs_to_train: int | None = None
    reads: list[str] = field(default_factory=list)  # files and folders, where they really are


def run_study(
    file: PathLike,
    *,
    data: PathLike | None = None,
    mirror: PathLike | None = None,
    dry_run: bool = False,
    jobs: Positive | None = None,
    scheduler: str | None = None,
    allow_pickle: bool = False,
    allow_outside_paths: bool = False,
    replace: bool = False,
    db: DatabasePath = None,
) -> list[Step]:
    """Run a whole study: inputs, ensembles and analyses.

    It does only what is left. Returns its steps.

    Args:
        file: A study file, in TOML.
        data: The folder that the file's paths start from. By default, the file's own. A folder
            there that is named as a collection is read in its place, and nothing of it is fetched.
        mirror: A folder or URL to fetch collections from, as in `fetch`.
        dry_run: Only list what is done, what is left, and the paths that would be read.
        allow_pickle: Load pickles, such as gensim's models. Loading one runs its code.
        allow_outside_paths: Read the file's paths even where they lead out of that folder.

    Example:
        >>> wordstab.run_study("novels.toml", dry_run=True)[0].status
        'to do'
    """
    path = as_path(file)
    study = read_study(path, as_path(data) if data else None)
    given = {name: value for name, value in locals().items() if name in _GIVEN}
    with located(str(path)):
        if refusals := " ".join(_not_allowed(study, given)):
            if not dry_run:
                raise InputError(refusals)
            log.warning("A run would refuse this file. %s", refusals)
        # A dry run goes first in any case, since it finds wrong names and clashes.
        trial = _Pass(Database(db), study, given, dry_run=True)
        steps = trial.steps()
        if dry_run and not trial.knows_all_names:
            log.info(
                "Bibles that are not read yet count as one corpus here, so there is more to do."
            )
        downloads = [_download(*each, mirror, dry_run) for each in study.places.downloads.items()]
        if not dry_run:
            steps = _Pass(Database(db), study, given, dry_run=False).steps()
        return downloads + steps


def _not_allowed(study: Study, given: Row) -> Iterator[str]:
    if not given["allow_pickle"] and any(it.arguments.get("allow_pickle") for it in study.inputs):
        yield "It loads pickles, which run code; if you trust them, add --allow-pickle."
    if study.scheduler and not given["scheduler"]:
        yield (
            f"It would send your texts to {study.scheduler!r}; if you trust that machine, add "
            f"{flag_with('--scheduler', study.scheduler)}, or else take the key out."
        )
    paths = [path for step in study.inputs for path in step.paths]
    paths += [path for step in study.analyses for path in step.paths]
    outside = [str(it) for it in study.places.reached(paths) if study.places.is_outside(it)]
    if outside and not given["allow_outside_paths"]:
        yield (
            f"It reads {first_few(outside)}, outside {study.places.folder.resolve()}; "
            "if you mean it to, add --allow-outside-paths."
        )


def _download(collection: str, pins: list[Pin], mirror: PathLike | None, dry_run: bool) -> Step:
    if dry_run:
        is_left = missing_pins(cache_folder() / collection, pins)
        return Step("fetch", collection, "to do" if is_left else "already done")
    fetched = fetch_pins(collection, pins, mirror)
    for credit in fetched.credits if fetched.downloaded else ():
        log.info(credit)
    return Step("fetch", collection, "done now" if fetched.downloaded else "already done")


class _Pass:
    def __init__(self, database: Database, study: Study, given: Row, dry_run: bool) -> None:
        self.database, self.study, self.given, self.dry_run = database, study, given, dry_run
        self.corpora = {row["corpus"] for row in self._stored("corpora")}
        self.groups: dict[str, list[str]] = defaultdict(list)
        self.members: dict[str, list[str]] = defaultdict(list)
        # What a dry run knows will change, by kind and name or by aspect. It cannot know the names
        # of all that is yet to be read.
        self.changing: set[tuple[str, str]] = set()
        self.changing_aspects: set[Aspect] = set()
        self.knows_all_names = True
        # Who asked for each result, and with which settings.
        self.asked: dict[tuple[str, str], tuple[int, Analysis]] = {}

    def steps(self) -> list[Step]:
        steps = [self._input(each) for each in self.study.inputs] + self._ensembles()
        for number, question in enumerate(self.study.analyses, 1):
            with located(f"[[analyses]] {number}"):
                steps += [self._analysis(number, question, it) for it in self._subjects(question)]
        return steps

    def _stored(self, relation: str, **where: Any) -> list[Row]:
        if not self.database.exists():
            return []
        with self.database.read() as session:
            return session.select(relation, **where)

    def _step(self, kind: str, name: str, was_done: bool, paths: list[Path]) -> Step:
        reads = [str(each) for each in self.study.places.reached(paths)]
        return Step(kind, name, _status(was_done, self.dry_run), reads=reads)

    def _input(self, source: Source) -> Step:
        reader, name = INPUTS[source.kind], expected_name(source)
        label = source.arguments.get("name") or source.group or source.kind
        if (parent := source.arguments.get("corpus")) and self.knows_all_names:
            self._corpora_named(parent)
        made = None if ("corpus", parent) in self.changing else names_made_by(self.database, source)
        was_done = made is not None
        if made is None and self.dry_run:
            made = [name] if name else []
            self.changing.update((reader.makes, each) for each in made)
            self.changing_aspects.update(reader.supplies)
            self.knows_all_names &= bool(name or reader.supplies)
        elif made is None:
            log.info("Reading %s.", label)
            made = read_input(self.database, source, **self.given)
        corpora = made if reader.makes == "corpus" else []
        self.corpora.update(corpora)
        if source.group:
            self.groups[source.group] += corpora
        if "study" in source.arguments:
            self.members[source.arguments["study"]] += made
        return self._step(source.kind, label, was_done, source.paths)

    def _corpora_named(self, pattern: str) -> list[str]:
        found = self.groups.get(pattern) or sorted(matches(pattern, self.corpora))
        if not found and self.knows_all_names:
            hint = did_you_mean(pattern, [*self.corpora, *self.groups])
            raise NotFoundError(f"There is no corpus or group {pattern!r}.{hint}")
        return found

    def _requests(self) -> dict[str, Request]:
        asked: list[tuple[str, Request]] = []
        for study, template in self.study.requests:
            names = self._corpora_named(template.corpus)
            if not names:
                self.changing.add(("corpus", template.corpus))
            asked += [(study, changed(template, corpus=it)) for it in names or [template.corpus]]
        kinds = defaultdict(set)
        for _, request in asked:
            kinds[request.ensemble].add(str(_as_trained(request)))
        requests: dict[str, Request] = {}
        for study, request in asked:
            if len(kinds[request.ensemble]) > 1:  # as with and without `vary = "seed"`
                request = request.named_in_full()
            requests[request.ensemble] = _merged(request, requests.get(request.ensemble))
            self.members[study].append(request.ensemble)
        return requests

    def _ensembles(self) -> list[Step]:
        requests = self._requests()
        ready = [each for each in requests.values() if ("corpus", each.corpus) not in self.changing]
        planned = plan_ensembles(self.database, ready, self.given["replace"]) if ready else []
        plans = {plan.name: plan for plan in planned}
        steps = []
        for name, request in requests.items():
            plan = plans.get(name)
            runs = len(plan.missing_runs) if plan else request.runs or DEFAULT_RUNS
            steps.append(Step("ensemble", name, _status(plan and plan.is_done, self.dry_run), runs))
        if self.dry_run:
            self.changing.update(("ensemble", it.name) for it in steps if it.status == "to do")
            self.changing.update(("study", study) for study in self._changing_studies())
        elif self.members:
            train_planned(self.database, planned, self.given["jobs"], self.given["scheduler"])
            with self.database.write() as session:
                for study, names in self.members.items():
                    join_study(session, study, names, exactly=True)
            measure_pairs(self.database)
        return steps

    def _changing_studies(self) -> list[str]:
        stored = {(row["study"], row["ensemble"]) for row in self._stored("study_ensembles")}
        future = {(study, name) for study, names in self.members.items() for name in names}
        future |= {(study, name) for study, name in stored if study not in self.members}
        retrained = {(study, name) for study, name in future if ("ensemble", name) in self.changing}
        return [study for study, _ in (stored ^ future) | retrained]

    def _analysis(self, number: int, question: Question, subject: str | None) -> Step:
        opened = {question.open_argument: subject} if question.open_argument else {}
        # To the others, `replace` would mean starting again.
        replace = self.given["replace"] and Analysis.kinds[question.kind].has_own_name()
        offered = self.given | {"threads": self.given["jobs"], "replace": replace}
        arguments = question.arguments | opened
        call = bound(ANALYSES[question.kind], arguments, db=self.database.given, **offered)
        try:
            asked = asked_by(question.kind, call)
        except InputError:
            if not self.changing or question.kind != "evaluate":
                raise
            asked = None  # it looks for something that the study has yet to make
        for analysis in asked or ():
            self._require_own_place(number, analysis)
        was_done = asked is not None and self._are_current(asked)
        name = subject or (asked[0].subject if asked else question.kind)
        if not (was_done or self.dry_run):
            log.info("Analysing %s: %s.", name, question.kind)
            call()
        return self._step(question.kind, name, was_done, question.paths)

    def _require_own_place(self, number: int, analysis: Analysis) -> None:
        first, other = self.asked.setdefault((analysis.kind, analysis.key), (number, analysis))
        if other != analysis:
            raise InputError(
                f"This and [[analyses]] {first} would overwrite each other, since one "
                f"{analysis.kind} result is stored for {analysis.subject!r}; keep one of them."
            )

    def _are_current(self, analyses: Sequence[Analysis]) -> bool:
        inputs = [each for analysis in analyses for each in analysis.inputs()]
        for kind, name in dict.fromkeys(it[:2] for it in inputs if self.knows_all_names):
            self._require_known(kind, name)
        for each in inputs:
            if (each.kind, each.name) in self.changing or each.aspect in self.changing_aspects:
                return False
        is_knowable = self.knows_all_names and self.database.exists()
        return is_knowable and results.are_current(self.database, analyses)

    def _require_known(self, kind: InputKind, name: str) -> None:
        if kind == "wals" or (kind, name) in self.changing:
            return
        known = [each for its_kind, each in self.changing if its_kind == kind]
        known += [row[kind] for row in self._stored(TABLES[kind])]
        if name not in known:
            raise NotFoundError(f"There is no {noun(kind)} {name!r}.{did_you_mean(name, known)}")

    def _subjects(self, question: Question) -> Sequence[str | None]:
        if question.open_argument is None:
            return [None]
        stored = [row["ensemble"] for row in self._stored("study_ensembles", study=question.study)]
        members = list(dict.fromkeys(self.members.get(question.study) or stored))
        if not members:
            hint = did_you_mean(question.study, self.members)
            raise NotFoundError(f"The study {question.study!r} has no ensembles to analyse.{hint}")
        if question.open_argument == "study":
            return [question.study]
        subjects = []
        for pattern in question.ensembles:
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
    if earlier.corpus != request.corpus or _as_trained(earlier) != _as_trained(request):
        raise InputError(
            f"Two different ensembles are named {request.ensemble!r}; leave out `name`."
        )
    runs, depths = request.runs, request.depths
    if earlier.runs != runs:
        runs = max(earlier.runs or DEFAULT_RUNS, runs or DEFAULT_RUNS)
    if earlier.depths != depths:
        one, other = earlier.depths or Depths.of(), depths or Depths.of()
        approximate = one.approximate and other.approximate
        depths = Depths.of({*one.ks, *other.ks}, max(one.depth, other.depth), approximate)
    return changed(request, runs=runs, depths=depths)


def _as_trained(request: Request) -> Row:
    return request.settings.with_defaults().changes()


def _status(was_done: object, dry_run: bool) -> Literal["already done", "done now", "to do"]:
    return "already done" if was_done else "to do" if dry_run else "done now"

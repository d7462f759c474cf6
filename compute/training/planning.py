"""What a request to train still needs, worked out and checked before any training starts."""

import logging
from dataclasses import dataclass, field
from dataclasses import replace as changed

from wordstab.compute.trainers import trainer_for
from wordstab.compute.training import sampling
from wordstab.compute.training.running import derive_seed
from wordstab.db import Database, Row, Session
from wordstab.db.names import check_name, require
from wordstab.db.runs import looks_whole
from wordstab.depths import Depths
from wordstab.errors import ConflictError, InputError
from wordstab.settings import MAX_RUNS, Settings, flag

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """An ensemble that should exist. With no name, it is named for its corpus and settings."""

    corpus: str
    settings: Settings
    runs: int = 5
    depths: Depths = field(default_factory=Depths.of)
    name: str | None = None

    def __post_init__(self) -> None:
        check_name(self.ensemble)
        if not 1 <= self.runs <= MAX_RUNS:
            raise InputError(f"--runs is {self.runs}; give 1 to {MAX_RUNS:,}.")
        if self.settings.algorithm == "ppmi" and self.runs > 1 and self.settings.keeps_the_text:
            raise InputError(
                "ppmi has no randomness, so runs on the same text would be 100% stable; "
                "give --vary bootstrap, or --runs 1."
            )

    @property
    def ensemble(self) -> str:
        return self.settings.name_for(self.corpus) if self.name is None else self.name


@dataclass(frozen=True)
class Plan:
    name: str
    corpus: Row
    words: int  # of the whole corpus, that are frequent enough
    settings: Settings
    depths: Depths
    kept: Row | None  # the stored ensemble that this continues
    replaced_id: int | None  # or the one that it replaces
    missing_runs: list[int]

    @property
    def seed(self) -> int:
        """Unlike ensembles share no random numbers, since those would pass for agreement."""
        identity = self.settings.changes() | {"engine": self.settings.resolved_engine}
        return derive_seed(self.corpus["tokens_digest"], identity)

    @property
    def tokens_a_run(self) -> float:
        sentences = self.corpus["sentences"]
        return float(self.corpus["tokens"] * (self.settings.sample_size or sentences) / sentences)

    @property
    def bytes_a_run(self) -> float:
        """A generous guess at a worker's memory: its imports, vectors, neighbours and counts."""
        settings = self.settings
        copies = {"glove": 8, "ppmi": 14, "fasttext": 60}.get(settings.algorithm, 5)
        a_word = 4 * settings.dim * copies + 40 * self.depths.depth
        # Distinct pairs of words grow more slowly than the text.
        pairs = (
            6 * settings.window * self.tokens_a_run**0.8 * (settings.algorithm in ("glove", "ppmi"))
        )
        return float(300e6 + self.words * a_word + 60 * pairs + 50 * self.corpus["sentences"])

    @property
    def is_done(self) -> bool:
        kept = self.kept
        if self.missing_runs or kept is None or not kept["is_measured"]:
            return False
        return bool(kept["depth"] >= self.depths.depth) and set(self.depths.ks) <= set(kept["ks"])


def plan_ensembles(database: Database, requests: list[Request], replace: bool) -> list[Plan]:
    # Importing the trainers is slow, so it comes before the database is opened.
    versions = [trainer_for(request.settings).version for request in requests]
    with database.read() as session:
        return [
            _plan(database, session, request, version, replace)
            for request, version in zip(requests, versions, strict=True)
        ]


def warn_of_blocks(plans: list[Plan]) -> None:
    resampled = {
        plan.corpus["corpus"]: plan.corpus
        for plan in plans
        if plan.settings.vary in ("order", "bootstrap")
    }
    for name, corpus in resampled.items():
        if size := sampling.block_size(corpus["documents"], corpus["sentences"]):
            log.warning(
                f"{name!r} has too few documents to resample ({corpus['documents']}), "
                f"so blocks of {size} sentences stand in for them."
            )


def _plan(
    database: Database, session: Session, request: Request, version: int, replace: bool
) -> Plan:
    corpus = require(session, "corpus", request.corpus)
    settings = _fitted_settings(request, corpus)
    words = session.value(
        "corpora/qualifying_words", corpus_id=corpus["corpus_id"], min_count=settings.min_count
    )
    depths = _fitted_depths(request, words)
    old = session.find("store.ensembles", ensemble=request.ensemble)
    runs = session.select("store.runs", ensemble_id=old["ensemble_id"]) if old else []
    whole = {run["run"] for run in runs if looks_whole(database.files.root / run["vectors_file"])}
    wanted = list(range(1, request.runs + 1))
    missing = sorted({*wanted, *(run["run"] for run in runs)} - whole)
    differences = old and _differences(old, corpus, settings, depths, version if missing else None)
    if old and replace and (differences or len(runs) > request.runs):
        return Plan(
            request.ensemble, corpus, words, settings, depths, None, old["ensemble_id"], wanted
        )
    if differences:
        raise ConflictError(
            f"The ensemble {request.ensemble!r} exists and differs ({differences}); "
            "give another --name, or --replace."
        )
    if len(runs) > request.runs:
        log.info("%r keeps its %d runs; --replace cuts them down.", request.ensemble, len(runs))
    return Plan(request.ensemble, corpus, words, settings, depths, old, None, missing)


def _fitted_settings(request: Request, corpus: Row) -> Settings:
    settings = request.settings
    if settings.contexts != "window" and not corpus["is_parsed"]:
        raise InputError(
            f"--contexts {settings.contexts} needs dependency trees, and {request.corpus!r} has "
            "none; ingest CoNLL-U files."
        )
    if settings.vary != "sample":
        return settings
    if settings.sample_size is None:
        # The largest samples that fit, with a sentence a run to spare for rounding.
        parts = settings.shared + request.runs * (1 - settings.shared)
        spare = request.runs if settings.shared else 0
        settings = changed(settings, sample_size=max(int((corpus["sentences"] - spare) / parts), 1))
    sampling.sample_parts(settings, corpus["sentences"], request.runs)
    return settings


def _fitted_depths(request: Request, words: int) -> Depths:
    min_count = request.settings.min_count
    k = request.depths.ks[0]
    if words <= k:
        raise InputError(
            f"Only {words} words of {request.corpus!r} occur {min_count} times or more, too few "
            f"for {k} neighbours; add text, or lower --min-count or --k."
        )
    return request.depths.fitted_to(words, f"The vocabulary of {request.corpus!r}")


def _differences(
    kept: Row, corpus: Row, settings: Settings, depths: Depths, version: int | None
) -> str:
    if kept["trainer_version"] is None:
        return "it holds imported vectors"
    if kept["corpus_id"] != corpus["corpus_id"]:
        return "it was trained on another corpus"
    old, new = kept["settings"], settings.resolved()
    names = ["algorithm"] if old["algorithm"] != new["algorithm"] else old.keys() & new.keys()
    found = [
        f"{flag(name)} {old[name]} there, {new[name]} here"
        for name in sorted(names)
        if old[name] != new[name]
    ]
    if kept["is_approximate"] != depths.approximate:
        found.append("--approximate " + ("here" if depths.approximate else "there") + " alone")
    if not found and version not in (None, kept["trainer_version"]):
        return "another version of the trainer made its runs"
    return "; ".join(found)

"""What a request to train still needs, worked out and checked before any training starts."""

import logging
from dataclasses import dataclass, field
from dataclasses import replace as changed

from wordstab.compute.trainers import trainer_for
from wordstab.compute.trainers.arcs import unknown_labels
from wordstab.compute.training import sampling
from wordstab.db import Database, Session
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import find_ensemble
from wordstab.db.inputs import conflict, readers_of
from wordstab.db.names import check_name
from wordstab.db.records import Corpus, Ensemble, Recipe, Run
from wordstab.db.vector_files import looks_whole
from wordstab.depths import Depths
from wordstab.errors import InputError
from wordstab.messages import named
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
        settings = self.settings
        if not settings.method.is_random and self.runs > 1 and settings.keeps_the_text:
            raise InputError(
                f"{settings.algorithm} has no randomness, so runs on the same text would be "
                "100% stable; give --vary bootstrap, or --runs 1."
            )

    @property
    def ensemble(self) -> str:
        return self.settings.name_for(self.corpus) if self.name is None else self.name


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    corpus: Corpus
    words: int  # of the whole corpus, that are frequent enough
    settings: Settings
    depths: Depths
    seen: Ensemble | None  # what has the name now
    kept: list[Run]  # those of its runs that stay
    missing_runs: list[int]
    losses: list[str]  # what goes with the first new run

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def tokens_a_run(self) -> float:
        sentences = self.corpus.sentences
        return self.corpus.tokens * (self.settings.sample_size or sentences) / sentences

    @property
    def bytes_a_run(self) -> float:
        """A generous guess at a worker's memory: its imports, vectors, neighbours and counts."""
        settings, method = self.settings, self.settings.method
        a_word = 4 * settings.dim * method.vector_copies + 40 * self.depths.depth
        # Distinct pairs of words grow more slowly than the text.
        pairs = 6 * settings.window * self.tokens_a_run**0.8 * method.counts_pairs
        return float(300e6 + self.words * a_word + 60 * pairs + 50 * self.corpus.sentences)

    @property
    def changes_runs(self) -> bool:
        return self.seen is None or bool(self.missing_runs) or len(self.kept) < len(self.seen.runs)

    @property
    def is_done(self) -> bool:
        seen = self.seen
        if self.changes_runs or seen is None or not seen.is_measured:
            return False
        return seen.depth >= self.depths.depth and set(self.depths.ks) <= set(seen.ks)


def plan_ensembles(database: Database, requests: list[Request], replace: bool) -> list[Plan]:
    # Importing the trainers is slow, so it comes before the database is opened.
    versions = [trainer_for(request.settings).version for request in requests]
    with database.read() as session:
        return [
            _plan(session, request, version, replace)
            for request, version in zip(requests, versions, strict=True)
        ]


def warn_of_blocks(plans: list[Plan]) -> None:
    resampled = {
        plan.corpus.name: plan.corpus
        for plan in plans
        if plan.settings.vary in ("order", "bootstrap")
    }
    for name, corpus in resampled.items():
        if size := sampling.block_size(corpus.documents, corpus.sentences):
            log.warning(
                f"{name!r} has too few documents to resample ({corpus.documents}), "
                f"so blocks of {size} sentences stand in for them."
            )


def warn_of_labels(plans: list[Plan]) -> None:
    selecting = {
        each.corpus.name: each.corpus for each in plans if each.settings.contexts == "deps+"
    }
    for name, corpus in selecting.items():
        parses = corpus.folder.load().parses
        if unknown := parses and unknown_labels(parses):
            log.warning(
                f"deps+ knows the labels of Universal Dependencies and of spaCy for English, "
                f"so it drops the arcs of {name!r} with {named(unknown)}; try --contexts deps."
            )


def _plan(session: Session, request: Request, version: int, replace: bool) -> Plan:
    name, corpus = request.ensemble, require_corpus(session, request.corpus)
    settings = _fitted_settings(request, corpus)
    words = session.value(
        "corpora/qualifying_words", corpus_id=corpus.corpus_id, min_count=settings.min_count
    )
    depths = _fitted_depths(request, words)
    facts = settings.resolved(), settings.changes(), version, depths.approximate
    recipe = Recipe(name, corpus.name, corpus.tokens_digest, *facts)
    seen, wanted = find_ensemble(session, name), list(range(1, request.runs + 1))
    if seen is None:
        return Plan(recipe, corpus, words, settings, depths, None, [], wanted, [])
    kept = [run for run in seen.runs if run.number <= request.runs or not replace]
    whole = {run.number for run in kept if looks_whole(run.path)}
    missing = sorted({*wanted, *(run.number for run in kept)} - whole)
    if differences := _differences(seen, recipe, needs_trainer=bool(missing)):
        kept, missing = [], wanted
    else:
        recipe = seen.recipe
    dropped = len(seen.runs) - len(kept)
    losses = [f"{dropped} of the runs of {name!r}"] * bool(dropped)
    losses += readers_of(session, name) if dropped or len(kept) < len({*wanted, *whole}) else []
    if differences and not replace:
        raise conflict(
            f"The ensemble {name!r} exists and differs ({differences}); "
            "give another --name, or --replace",
            losses,
        )
    if len(kept) > request.runs:
        log.info("%r keeps its %d runs; --replace cuts them down.", name, len(kept))
    return Plan(recipe, corpus, words, settings, depths, seen, kept, missing, losses)


def _fitted_settings(request: Request, corpus: Corpus) -> Settings:
    settings = request.settings
    if settings.contexts != "window" and not corpus.is_parsed:
        raise InputError(
            f"--contexts {settings.contexts} needs dependency trees, and {request.corpus!r} has "
            "none; ingest CoNLL-U files."
        )
    if settings.vary != "sample":
        return settings.fitted_to(corpus.tokens)
    if settings.sample_size is None:
        # The largest samples that fit, with a sentence a run to spare for rounding.
        parts = settings.shared + request.runs * (1 - settings.shared)
        spare = request.runs if settings.shared else 0
        settings = changed(settings, sample_size=max(int((corpus.sentences - spare) / parts), 1))
    sampling.sample_parts(settings, corpus.sentences, request.runs)
    return settings.fitted_to(corpus.tokens * (settings.sample_size or 1) / corpus.sentences)


def _fitted_depths(request: Request, words: int) -> Depths:
    min_count = request.settings.min_count
    k = request.depths.ks[0]
    if words <= k:
        raise InputError(
            f"Only {words} words of {request.corpus!r} occur {min_count} times or more, too few "
            f"for {k} neighbours; add text, or lower --min-count or --k."
        )
    return request.depths.fitted_to(words, f"The vocabulary of {request.corpus!r}")


def _differences(seen: Ensemble, recipe: Recipe, needs_trainer: bool) -> str:
    if not seen.is_trained:
        return "it holds imported vectors"
    if seen.recipe.corpus != recipe.corpus:
        return "it was trained on another corpus"
    old, new = seen.settings.resolved(), recipe.settings
    names = ["algorithm"] if old["algorithm"] != new["algorithm"] else old.keys() & new.keys()
    found = [
        f"{flag(name)} {old[name]} there, {new[name]} here"
        for name in sorted(names)
        if old[name] != new[name]
    ]
    if seen.recipe.is_approximate != recipe.is_approximate:
        found.append("--approximate " + ("here" if recipe.is_approximate else "there") + " alone")
    if not found and needs_trainer and seen.recipe.trainer_version != recipe.trainer_version:
        return "another version of the trainer made its runs"
    return "; ".join(found)

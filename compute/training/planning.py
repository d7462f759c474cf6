"""What a request to train still needs, worked out and checked before any training starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import Any

from wordstab.arrays import block_size
from wordstab.compute.training import sampling
from wordstab.compute.training.trainers import trainer_for
from wordstab.compute.training.trainers.arcs import unknown_labels
from wordstab.db import Database, Session
from wordstab.db.corpora import require_corpus
from wordstab.db.ensembles import find_ensemble
from wordstab.db.inputs import conflict, readers_of
from wordstab.db.names import check_name
from wordstab.db.records import Corpus, Ensemble, Recipe, Run
from wordstab.db.vector_files import looks_whole
from wordstab.errors import InputError
from wordstab.options.depths import Depths
from wordstab.options.settings import DEFAULT_RUNS, Settings, flag
from wordstab.showing.messages import log, named


@dataclass(frozen=True)
class Request:
    """An ensemble that should exist. What is not given comes from the stored one of its name."""

    corpus: str
    given: Mapping[str, Any]  # fields of Settings
    runs: int | None = None
    depths: Depths | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        check_name(self.ensemble)

    @property
    def settings(self) -> Settings:
        return Settings(**self.given)

    @property
    def ensemble(self) -> str:
        return self.settings.name_for(self.corpus) if self.name is None else self.name

    def named_in_full(self) -> "Request":
        return changed(self, name=self.name or self.settings.name_for(self.corpus, in_full=True))

    def fits(self, stored: Ensemble) -> bool:
        """Whether the stored ensemble has every setting that was given."""
        if not stored.is_trained or stored.recipe.corpus != self.corpus:
            return False
        settings, has = self.settings, stored.recipe.settings
        if settings.epochs == "auto":
            was_auto = stored.recipe.changes.get("epochs") == "auto"
            epochs = has["epochs"] if was_auto else stored.recipe.suited_epochs
            settings = changed(settings, epochs=epochs)
        asked = settings.resolved()
        return all(asked[name] == has.get(name) for name in self.given if name in asked)


@dataclass(frozen=True)
class Plan:
    recipe: Recipe
    corpus: Corpus
    words: int  # of the whole corpus, that are frequent enough
    settings: Settings
    depths: Depths
    missing_runs: list[int]
    seen: Ensemble | None = None  # what has the name now
    kept: Sequence[Run] = ()  # those of its runs that stay
    losses: Sequence[str] = ()  # what goes with the first new run

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def tokens_a_run(self) -> float:
        return _tokens_a_run(self.corpus, self.settings)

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
    for request in requests:
        trainer_for(request.settings)
    with database.read() as session:
        return [_plan(session, request, replace) for request in requests]


def check_corpora(plans: list[Plan]) -> None:
    """Refuse a text that is damaged or unfit, and say where blocks stand in for documents."""
    for name, corpus in {plan.corpus.name: plan.corpus for plan in plans}.items():
        asked = [plan.settings for plan in plans if plan.corpus.name == name]
        corpus.folder.check(corpus.tokens_digest)
        parses = any(it.contexts == "deps+" for it in asked) and corpus.folder.load().parses
        if unknown := parses and unknown_labels(parses):
            raise InputError(
                f"deps+ knows the labels of Universal Dependencies and of spaCy for English, and "
                f"would drop the arcs of {name!r} with {named(unknown)}; give --contexts deps."
            )
        size = block_size(corpus.documents, corpus.sentences)
        if size and any(it.vary in ("order", "bootstrap") for it in asked):
            log.info(
                f"{name!r} has too few documents to resample ({corpus.documents}), "
                f"so blocks of {size} sentences stand in for them."
            )


def with_free_name(session: Session, request: Request, replace: bool) -> Request:
    """`--vary seed` leaves no mark on a name, unless the plain name is another ensemble's."""
    in_full = request.named_in_full()
    plain = find_ensemble(session, request.ensemble)
    is_taken = plain and not replace and not request.fits(plain)
    return in_full if is_taken or find_ensemble(session, in_full.ensemble) else request


def _plan(session: Session, request: Request, replace: bool) -> Plan:
    name, corpus = request.ensemble, require_corpus(session, request.corpus)
    seen = find_ensemble(session, name)
    fitting = seen if seen and request.fits(seen) else None
    runs, depths = _sizes(request, fitting)
    is_cut_anew = replace and request.given.get("vary") == "sample"
    if fitting and not is_cut_anew:
        settings, changes = fitting.settings, fitting.recipe.changes
    else:
        asked = _with_sample_size(request.settings.with_defaults(), corpus, runs)
        settings, changes = asked.fitted_to(_tokens_a_run(corpus, asked)), asked.changes()
    _check_trainable(settings, corpus, runs)
    words = session.value(
        "corpora/qualifying_words", corpus_id=corpus.corpus_id, min_count=settings.min_count
    )
    if words <= depths.ks[0]:
        raise InputError(
            f"Only {words} words of {corpus.name!r} occur {settings.min_count} times or more, too "
            f"few for {depths.ks[0]} neighbours; add text, or lower --min-count or --k."
        )
    depths = depths.fitted_to(words, f"The vocabulary of {corpus.name!r}")
    recipe = Recipe(
        name=name,
        corpus=corpus.name,
        tokens_digest=corpus.tokens_digest,
        settings=settings.resolved(),
        changes=changes,
        trainer_version=trainer_for(settings).version,
        is_approximate=depths.approximate,
        suited_epochs=settings.suited_epochs(_tokens_a_run(corpus, settings)),
    )
    wanted = list(range(1, runs + 1))
    plan = Plan(recipe, corpus, words, settings, depths, missing_runs=wanted)
    if seen is None:
        return plan
    kept = [run for run in seen.runs if run.number <= runs or not replace]
    whole = {run.number for run in kept if looks_whole(run.path)}
    missing = sorted({*wanted, *(run.number for run in kept)} - whole)
    if differences := _differences(seen, recipe, needs_trainer=bool(missing)):
        kept, missing = [], wanted
    else:
        recipe = seen.recipe
    dropped = len(seen.runs) - len(kept)
    losses = [f"{dropped} of the runs of {name!r}"] if dropped else []
    if dropped or len(kept) < len({*wanted, *whole}):
        losses += readers_of(session, name)
    if differences and not replace:
        raise conflict(
            f"The ensemble {name!r} exists and differs ({differences}); "
            "give another --name, or --replace",
            losses,
        )
    if len(kept) > runs:
        log.info("%r keeps its %d runs; --replace cuts them down.", name, len(kept))
    return changed(plan, recipe=recipe, seen=seen, kept=kept, missing_runs=missing, losses=losses)


def _sizes(request: Request, stored: Ensemble | None) -> tuple[int, Depths]:
    """The runs and depths that were asked for, or else those that are stored."""
    if stored is None:
        return request.runs or DEFAULT_RUNS, request.depths or Depths.of()
    runs = len(stored.runs) if stored.is_measured else max(len(stored.runs), DEFAULT_RUNS)
    depths = request.depths or Depths(stored.ks, stored.depth)
    if stored.recipe.is_approximate:
        depths = changed(depths, approximate=True)
    return request.runs or runs, depths


def _with_sample_size(settings: Settings, corpus: Corpus, runs: int) -> Settings:
    """The largest samples that fit, with a sentence a run to spare for rounding."""
    if settings.vary != "sample" or settings.sample_size:
        return settings
    parts = settings.shared + runs * (1 - settings.shared)
    spare = runs if settings.shared else 0
    return changed(settings, sample_size=max(int((corpus.sentences - spare) / parts), 1))


def _tokens_a_run(corpus: Corpus, settings: Settings) -> float:
    return corpus.tokens * (settings.sample_size or corpus.sentences) / corpus.sentences


def _check_trainable(settings: Settings, corpus: Corpus, runs: int) -> None:
    if settings.contexts != "window" and not corpus.is_parsed:
        raise InputError(
            f"--contexts {settings.contexts} needs dependency trees, and {corpus.name!r} has "
            "none; ingest CoNLL-U files."
        )
    if not settings.method.is_random and runs > 1 and settings.keeps_the_text:
        raise InputError(
            f"{settings.algorithm} has no randomness, so runs on the same text would be "
            "100% stable; give --vary bootstrap, or --runs 1."
        )
    if settings.vary == "sample":
        sampling.sample_parts(settings, corpus.sentences, runs)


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

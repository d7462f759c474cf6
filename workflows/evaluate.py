"""Choosing benchmarks, reading those that are not stored yet, and scoring an ensemble."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

from wordstab.compute.explaining.tasks import section
from wordstab.compute.explaining.tasks.scoring import Evaluation
from wordstab.compute.workers.pool import job_count
from wordstab.compute.workers.torch_pool import require_extra
from wordstab.db import Database, DatabasePath, Row, results
from wordstab.db.ensembles import require_finished, training_caveats
from wordstab.db.names import all_matches, matching
from wordstab.errors import InputError, NotFoundError
from wordstab.ingest.benchmarks.at_hand import benchmarks_at_hand
from wordstab.ingest.benchmarks.sets import ingest_benchmark
from wordstab.options.annotations import Positive, Range
from wordstab.options.arguments import Names, as_names
from wordstab.options.depths import headline_k
from wordstab.showing.messages import log
from wordstab.showing.tables import Table

MAX_EPOCHS = 1000
_BILSTMS = ("frozen", "tuned")
_LOW_COVERAGE = 0.5


def evaluate(
    ensemble: Names,
    benchmarks: Names | None = None,
    *,
    tagger: Names | None = None,
    epochs: Annotated[int, Range(1, MAX_EPOCHS)] = 5,
    jobs: Positive | None = None,
    db: DatabasePath = None,
) -> list[Row]:
    """Score every run on similarity, classification and tagging.

    Returns rows of `quality_and_stability`.

    Args:
        ensemble: An ensemble's name, or a glob. In Python, a list of them will do too.
        benchmarks: Names of benchmarks, or globs. By default, all that suit the corpus's language.
        tagger: "linear", which is the default, "frozen" or "tuned". The last two are a BiLSTM,
            which needs the extra `neural`.
        epochs: How many passes the BiLSTM makes over the treebank.

    Example:
        >>> scores = wordstab.evaluate("speeches", "wordsim353").to_pandas()
    """
    choice, database = Choice(locals()), Database(db)
    for name, path in choice.unread.items():
        choice.tasks[name] = ingest_benchmark(name, path, language="eng", db=db)["task"]
    asked = list(choice.evaluations())
    results.run(database, asked, label="Evaluating")
    wanted = {tuple(each.names) for each in asked}
    with database.read() as session:
        rows = [
            row
            for each in choice.ensembles
            for row in session.select(
                "quality_and_stability", "task", "benchmark", "method", ensemble=each.name
            )
            if (each.name, row["benchmark"], row["method"]) in wanted
            and row["k"] in (None, headline_k(each.ks))
        ]
        caveats = training_caveats(session, *choice.benchmarks)
    _warn_of_low_coverage(rows)
    return Table(rows, section.describe, caveats)


class Choice:
    """What `evaluate` does with these arguments. Making it stores nothing."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        self.epochs, self.workers = arguments["epochs"], job_count(arguments["jobs"])
        self.taggers = list(
            dict.fromkeys(map(str.lower, as_names(arguments["tagger"]) or ["linear"]))
        )
        for tagger in self.taggers:
            if tagger in _BILSTMS:
                require_extra("The BiLSTM tagger", "torch")
            elif tagger != "linear":
                raise InputError(f"--tagger is {tagger!r}; choose linear, frozen or tuned.")
        with Database(arguments["db"]).read() as session:
            names = matching(session, "ensemble", arguments["ensemble"])
            self.ensembles = [require_finished(session, name) for name in names]
            stored = session.select("benchmarks")
        self.tasks = {row["benchmark"]: row["task"] for row in stored}
        at_hand = benchmarks_at_hand()
        languages = dict.fromkeys(at_hand, "eng")
        languages |= {row["benchmark"]: row["language"] for row in stored}
        hint = " Get more with `wordstab fetch benchmarks` or `wordstab ingest benchmark`."
        named = all_matches(as_names(arguments["benchmarks"]), languages, "benchmark", hint)
        self.benchmarks: dict[str, list[str]] = {}  # by ensemble
        self.unread: dict[str, Path] = {}  # those that must be stored first
        for each in self.ensembles:
            suited = [name for name, its in languages.items() if each.language in (None, its)]
            if chosen := named or suited:
                self.benchmarks[each.name] = chosen
                self.unread |= {name: at_hand[name] for name in chosen if name not in self.tasks}
            else:
                log.warning("No benchmark is in the language of %r (%s).", each.name, each.language)
        if not self.benchmarks:
            raise NotFoundError(
                "Nothing was scored; name a benchmark, or read one with "
                "`wordstab ingest benchmark`."
            )

    def evaluations(self) -> Iterator[Evaluation]:
        """One for each ensemble, benchmark and method."""
        methods = {"tagging": self.taggers, "classification": ["linear"]}
        for ensemble, chosen in self.benchmarks.items():
            if self.taggers != ["linear"] and "tagging" not in map(self.tasks.get, chosen):
                raise InputError(
                    "--tagger needs a treebank; read one with `wordstab ingest benchmark`."
                )
            for name in sorted(chosen):
                means: Row = {"task": self.tasks[name], "workers": self.workers}
                for method in methods.get(self.tasks[name], ["cosine"]):
                    epochs = self.epochs if method in _BILSTMS else None
                    yield Evaluation(ensemble, name, method, epochs, **means)


def _warn_of_low_coverage(rows: list[Row]) -> None:
    poor = [row for row in rows if min(row["coverage"], row["token_coverage"]) < _LOW_COVERAGE]
    for ensemble, its in groupby(poor, lambda row: row["ensemble"]):
        names = ", ".join(dict.fromkeys(row["benchmark"] for row in its))
        log.warning(
            "%r has vectors for under half of %s, so those scores say little.", ensemble, names
        )

"""The kinds of input and analysis that a study file can name."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import wordstab
from wordstab.db.analysis import Analysis
from wordstab.db.inputs import WALS, Aspect, InputKind, WordFeature
from wordstab.errors import InputError
from wordstab.options.reading import FILE_OPTIONS, ReadingOptions
from wordstab.workflows.evaluate import Choice


@dataclass(frozen=True)
class Reader:
    function: str  # its name in the Python API; the file's keys are its arguments
    makes: InputKind  # named by the key `name`, or else by each row that the function returns
    paths: tuple[str, ...] = ()  # arguments that are relative to the data folder
    options: type | None = None  # a dataclass whose fields are further arguments
    only_name: str | None = None  # of what a database has just one of
    supplies: tuple[Aspect, ...] = ()  # what it may change of every corpus


INPUTS = {
    "corpus": Reader("ingest_corpus", "corpus", ("paths", *FILE_OPTIONS), ReadingOptions),
    "subset": Reader("ingest_subset", "corpus"),
    "metadata": Reader("ingest_metadata", "corpus", ("table",)),
    "lexicon": Reader("ingest_lexicon", "lexicon", ("paths",), supplies=get_args(WordFeature)),
    "vectors": Reader("ingest_vectors", "ensemble", ("files", "ids")),
    "bibles": Reader("ingest_bibles", "corpus", ("paths", "index", "vref")),
    "wals": Reader("ingest_wals", "wals", ("path",), only_name=WALS.name),
    "benchmark": Reader("ingest_benchmark", "benchmark", ("paths",)),
    "paraphrases": Reader("ingest_paraphrases", "paraphrases", ("paths",)),
}


class _Analyses(Mapping[str, str]):
    """The function of each declared analysis that the API has, as `KIND` or `analyze_KIND`."""

    def __getitem__(self, kind: str) -> str:
        for name in (f"analyze_{kind}", kind):
            # Looking the function up imports its module, and so declares its analysis.
            if name in wordstab.__all__ and getattr(wordstab, name) and kind in Analysis.kinds:
                return name
        raise KeyError(kind)

    def __iter__(self) -> Iterator[str]:
        kinds = (name.removeprefix("analyze_") for name in wordstab.__all__)
        return (kind for kind in kinds if kind in self)

    def __len__(self) -> int:
        return len(list(iter(self)))


ANALYSES = _Analyses()


def bound(name: str, arguments: Mapping[str, object], **offered: object) -> partial[Any]:
    """A call of an API function, with those of the `offered` arguments that it takes on top."""
    function = getattr(wordstab, name)
    taken = offered.keys() & inspect.signature(function).parameters.keys()
    return partial(function, **{**arguments, **{key: offered[key] for key in taken}})


def asked_by(kind: str, call: partial[Any]) -> Sequence[Analysis] | None:
    """What the call would give the runner. None if it has something else to store first."""
    given = inspect.signature(call.func).bind(**call.keywords)
    given.apply_defaults()
    if kind == "evaluate":  # the one function that asks for several
        choice = Choice(given.arguments)
        return None if choice.unread else list(choice.evaluations())
    if labels := given.arguments.get("labels"):
        if not isinstance(labels, Mapping):  # so that no analysis reads a file, wherever it lies
            raise InputError(
                'In a study, give labels as { "u1a2b3c-57" = "a sense" }, not as a file.'
            )
        return None
    return [Analysis.kinds[kind].of(given.arguments)]

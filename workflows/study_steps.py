"""The kinds of input and analysis that a study file can name."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import wordstab
from wordstab.reading import ReadingOptions


@dataclass(frozen=True)
class InputKind:
    function: str  # its name in the Python API; the file's keys are its arguments
    paths: tuple[str, ...] = ()  # arguments that are relative to the data folder
    options: type | None = None  # a dataclass whose fields are further arguments
    # For an input that makes no corpus: the analysis inputs whose change means reading it again.
    stale_with: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class AnalysisKind:
    function: str
    # "ensemble": called for each ensemble. "study": called once, with the study's name.
    # "keys": called once, for the subject that the file's `keys` name together.
    subject: Literal["ensemble", "study", "keys"]
    keys: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # flags that make another subject, as in "a b+special-tokens"


INPUTS = {
    "corpus": InputKind("ingest_corpus", ("paths", "metadata"), ReadingOptions),
    "subset": InputKind("ingest_subset"),
    "lexicon": InputKind("ingest_lexicon", ("paths",), stale_with=(("lexicon", "removed"),)),
    "vectors": InputKind("ingest_vectors", ("files", "ids")),
    "bibles": InputKind("ingest_bibles", ("paths", "index", "vref")),
    "wals": InputKind("ingest_wals", ("path",), stale_with=(("wals", "wals"),)),
    "benchmark": InputKind("ingest_benchmark", ("paths",)),
    "paraphrases": InputKind("ingest_paraphrases", ("paths",)),
}

ENSEMBLE_KEYS = frozenset({"a", "b", "ensemble"})
ANALYSES: dict[str, AnalysisKind] = {
    "compare": AnalysisKind("compare", "keys", ("a", "b")),
    "spaces": AnalysisKind("spaces", "ensemble"),
    "languages": AnalysisKind("analyze_languages", "study"),
    "concreteness": AnalysisKind("analyze_concreteness", "ensemble"),
    "k": AnalysisKind("analyze_k", "ensemble"),
    "pairs": AnalysisKind("analyze_pairs", "study"),
    "settings": AnalysisKind("analyze_settings", "study"),
    "words": AnalysisKind("analyze_words", "ensemble"),
    "zones": AnalysisKind("analyze_zones", "ensemble"),
    "evaluate": AnalysisKind("evaluate", "ensemble"),
    "paraphrases": AnalysisKind(
        "analyze_paraphrases", "keys", ("paraphrases", "model"), ("special_tokens",)
    ),
    "baseline": AnalysisKind("analyze_baseline", "keys", ("paraphrases", "ensemble")),
}


def call(name: str, arguments: Mapping[str, object], *first: str, **offered: object) -> object:
    """Call an API function, with those of the `offered` arguments that it takes."""
    function = getattr(wordstab, name)
    taken = offered.keys() & inspect.signature(function).parameters.keys()
    return function(*first, **arguments, **{key: offered[key] for key in taken})

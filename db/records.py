"""What the database holds, as the other layers see it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from wordstab.arrays import Space
from wordstab.db.corpus_files import CorpusFolder
from wordstab.db.vector_files import read_vectors_file
from wordstab.options.settings import Settings


@dataclass(frozen=True)
class Corpus:
    corpus_id: int
    name: str
    language: str | None
    parent_corpus_id: int | None
    origin: Mapping[str, Any]  # how it was read. It is published, so it holds no local path.
    documents: int
    sentences: int
    tokens: int
    types: int
    is_parsed: bool
    tokens_digest: str  # of what training reads
    folder: CorpusFolder  # named for all of its content


@dataclass(frozen=True, kw_only=True)
class RunFacts:
    """How a run came to be."""

    seed: int | None = None
    source: str | None = None  # the name of an imported file
    tokens: int | None = None
    train_seconds: float | None = None
    versions: Mapping[str, str] | None = None  # by default, those installed
    created_at: datetime | None = None  # by default, now


@dataclass(frozen=True)
class Run:
    run_id: int
    number: int
    file: str  # its name in the side folder, which its vectors decide
    path: Path
    words: int
    dim: int
    search_seconds: float
    recall: float | None
    facts: RunFacts

    def space(self) -> Space:
        return read_vectors_file(self.path)


@dataclass(frozen=True)
class Recipe:
    """What all runs of an ensemble have in common."""

    name: str
    corpus: str | None
    tokens_digest: str | None
    settings: Mapping[str, Any]  # all that the algorithm uses
    changes: Mapping[str, Any] = field(compare=False)  # see Settings.changes
    trainer_version: int | None  # None for imported vectors
    is_approximate: bool
    suited_epochs: int | None = field(default=None, compare=False)  # what `auto` gives


@dataclass(frozen=True)
class Ensemble:
    ensemble_id: int
    recipe: Recipe
    corpus: Corpus | None
    runs: tuple[Run, ...]
    depth: int
    ks: tuple[int, ...]
    is_measured: bool  # False until its last run is stored

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def corpus_id(self) -> int | None:
        return self.corpus.corpus_id if self.corpus else None

    @property
    def language(self) -> str | None:
        return self.corpus.language if self.corpus else None

    @property
    def is_trained(self) -> bool:
        return self.recipe.trainer_version is not None

    @property
    def settings(self) -> Settings:
        """Those of a trained ensemble."""
        return Settings(**self.recipe.settings)

    @property
    def vary(self) -> str | None:
        return self.recipe.settings.get("vary")

    def spaces(self) -> Iterator[Space]:
        """The runs in order, one in memory at a time."""
        return (run.space() for run in self.runs)

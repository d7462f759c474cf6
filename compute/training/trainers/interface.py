"""What a trainer is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from wordstab.arrays import Vectors
from wordstab.compute.training.text import TrainingText
from wordstab.options.settings import Settings

Prepared = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Job:
    text: TrainingText
    settings: Settings
    seed: int  # under 2**31
    prepared: Prepared  # what the trainer's `prepare` gave; possibly read-only memory maps
    report: Callable[[float], None]  # takes the share of the work done so far


@dataclass(frozen=True)
class Trainer:
    # Raise it whenever the same job would give other vectors, so that old and new runs never mix.
    version: int
    # Gives a row for each word of the job's vocabulary, on one thread, the same every time.
    train: Callable[[Job], Vectors]
    # Work that depends on neither the seed nor the order of the sentences. Runs on the same
    # sentences share one result.
    prepare: Callable[[TrainingText, Settings], Prepared] | None = None
    prepared_from: tuple[str, ...] = ()  # the settings that `prepare` reads, besides min_count
    frees_gil: bool = False  # whether nearly all its time is in kernels, so that threads will do

"""What a check measures, and what it demands."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from wordstab.errors import InputError
from wordstab.options.annotations import Range, checked
from wordstab.options.reading import Metric

EVERY_SLICE = "*"


@dataclass(frozen=True, kw_only=True)
class Criteria:
    ks: tuple[int, ...]
    metric: Metric
    min_overlap: float
    min_coverage: float
    max_new_share: float | None
    slice_by: tuple[str, ...]
    bands: int
    min_slice_overlap: Mapping[str, float]  # by a slice's name, its column:name, or EVERY_SLICE
    min_slice_coverage: float | None
    sample: int | None
    max_sample: int | None
    seed: int
    error_rate: float
    copy_distance: float | None
    top: int

    def __post_init__(self) -> None:
        if not 0 < self.error_rate < 1:
            message = f"is {self.error_rate:g}; give a chance such as 0.001."
            raise InputError(message, argument="error_rate")
        if self.max_sample:
            if not self.sample:
                raise InputError("--max-sample limits --sample; give that too.")
            checked("max_sample", self.max_sample, Annotated[int, Range(self.sample)])

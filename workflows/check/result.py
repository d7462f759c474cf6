"""What a check found. docs/checking.md defines each field, and none is ever taken away."""

from dataclasses import dataclass

from wordstab.db import Row
from wordstab.showing.reports import Report
from wordstab.workflows.check.summary import markdown


@dataclass(frozen=True)
class CheckResult(Report):
    passed: bool
    failures: list[str]
    a: str
    b: str
    k: int  # of several, the one with the lowest overlap
    mean_overlap: float | None
    min_overlap: float
    floor: float | None
    first_words_overlap: float | None
    coverage: float
    min_coverage: float
    words: int
    shared_words: int
    scattered_words: int
    new_words: int
    missing_words: int
    missing: list[str]
    worst: list[Row]
    metric: str
    id_column_a: str | None
    id_column_b: str | None
    overlap_low: float | None
    overlap_high: float | None
    measured_words: int
    is_sampled: bool
    seed: int | None
    error_rate: float | None
    queries: int | None
    query_coverage: float | None
    new: list[str]
    new_share: float | None
    max_new_share: float | None
    dropped_share: float | None
    measures: list[Row]
    findings: list[Row]

    def __bool__(self) -> bool:
        """So that `assert wordstab.check(...)` fails when the check does."""
        return self.passed

    def to_markdown(self) -> str:
        """A summary for a pull request."""
        return markdown(self)

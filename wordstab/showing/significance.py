"""The one level at which a test counts as a finding. SQL has it as `is_significant`.

A site runs a copy of this file, so it imports nothing of ours.
"""

from typing import Any, TypeVar

_Figures = TypeVar("_Figures", bound=Any)  # a number or an array

LEVEL = 0.05
POWER = 0.8  # the chance of finding an effect that counts as detectable
# The rule of sql/internal/is_citable.sql, in words.
CITABLE = "in at least three runs in four, and used in 10 documents or more"


def is_significant(p_value: float | None) -> bool:
    """For a q-value too. What was not tested is no finding."""
    return p_value is not None and bool(p_value < LEVEL)


def normal_interval(value: _Figures, std_error: _Figures) -> tuple[_Figures, _Figures]:
    return value - 1.96 * std_error, value + 1.96 * std_error


def share_interval(
    share: float, std_error: float | None
) -> tuple[float, float] | tuple[None, None]:
    """The 95% interval of a word's stability."""
    if std_error is None:
        return None, None
    low, high = normal_interval(share, std_error)
    return max(low, 0), min(high, 1)

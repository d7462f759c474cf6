"""The one level at which a test counts as a finding. SQL has it as `is_significant`."""

LEVEL = 0.05


def is_significant(p_value: float | None) -> bool:
    """For a q-value too. What was not tested is no finding."""
    return p_value is not None and bool(p_value < LEVEL)

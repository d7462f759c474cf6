"""The one level at which a test counts as a finding. SQL has it as `is_significant`."""

LEVEL = 0.05
POWER = 0.8  # the chance of finding an effect that counts as detectable


def is_significant(p_value: float | None) -> bool:
    """For a q-value too. What was not tested is no finding."""
    return p_value is not None and bool(p_value < LEVEL)

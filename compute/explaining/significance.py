"""P-values for statistics that the database has computed. NaN stands for undefined."""

import numpy as np

from wordstab.arrays import Doubles


def correlation_p_values(correlations: Doubles, sizes: Doubles) -> Doubles:
    """Two-sided."""
    from scipy.special import stdtr

    with np.errstate(divide="ignore", invalid="ignore"):
        t = correlations * np.sqrt((sizes - 2) / (1 - correlations**2).clip(0))
    p_values: Doubles = 2 * stdtr(sizes - 2, -np.abs(t))
    return p_values

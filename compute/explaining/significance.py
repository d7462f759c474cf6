"""P-values for statistics that the database has computed. NaN stands for undefined."""

import numpy as np

from wordstab.compute.explaining.linear import Floats


def correlation_p_values(correlations: Floats, sizes: Floats) -> Floats:
    """Two-sided."""
    from scipy.special import stdtr

    with np.errstate(divide="ignore", invalid="ignore"):
        t = correlations * np.sqrt((sizes - 2) / (1 - correlations**2).clip(0))
    p_values: Floats = 2 * stdtr(sizes - 2, -np.abs(t))
    return p_values

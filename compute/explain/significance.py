"""P-values for statistics that the database has computed. NaN stands for undefined."""

import numpy as np

from wordstab.compute.explain.linear import Floats


def t_p_values(t: Floats, freedom: Floats) -> Floats:
    """Two-sided."""
    from scipy.special import stdtr

    p_values: Floats = 2 * stdtr(freedom, -np.abs(t))
    return p_values


def correlation_p_values(correlations: Floats, sizes: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        t = correlations * np.sqrt((sizes - 2) / (1 - correlations**2).clip(0))
    return t_p_values(t, sizes - 2)


def holm_adjusted(p_values: Floats) -> Floats:
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    adjusted[adjusted > 1] = 1
    return adjusted

"""The studentized range distribution, by numerical integration in floats."""

from functools import cache
from math import erf

import numpy as np

BISECTION_STEPS = 24
MAX_QUANTILE = 100  # above the 95% point for 20 means and 1 degree of freedom

_compute_normal_cdf = np.vectorize(lambda z: (1 + erf(z / 2**0.5)) / 2)


def compute_range_cdf(q: float, mean_count: int, df: int) -> float:
    """Return P(range / s <= q) for `mean_count` standard normals and an independent s on `df`."""
    # Both integrands are smooth and vanish at the ends of their grids, so plain sums converge quickly.
    z, z_step = np.linspace(-7, 7, 57, retstep=True)
    log_s = np.linspace(-20 / df - 5 / df**0.5, 5 / df**0.5, 250)
    s_weights = np.exp(df * (log_s - np.expm1(2 * log_s) / 2))
    within_range = _compute_normal_cdf(z) - _compute_normal_cdf(z - q * np.exp(log_s)[:, None])
    z_weights = z_step * np.exp(-(z**2) / 2) / (2 * np.pi) ** 0.5
    return float(np.average(mean_count * within_range ** (mean_count - 1) @ z_weights, weights=s_weights))


@cache
def compute_range_quantile(probability: float, mean_count: int, df: int) -> float:
    """Return the q below `MAX_QUANTILE` at which `compute_range_cdf` equals `probability`."""
    low, high = 0.0, float(MAX_QUANTILE)
    for _ in range(BISECTION_STEPS):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if compute_range_cdf(middle, mean_count, df) < probability else (low, middle)
        )
    return (low + high) / 2

"""Simulation, classification and correlograms of five time series patterns."""

import numpy as np

from srmgen import figures
from srmgen.kinds import Random
from srmgen.sampling.series import simulate_ar1
from srmgen.stats.detrending import remove_polynomial_trend

SLOPES = frozendict(noise=0.0, walk=1.0, trend=0.0, positive=0.6, negative=-0.6)
LAGS = np.arange(1, 11)

TREND_RISE_RANGE = (12, 18)  # in standard deviations of the noise
MIN_WALK_CORRELATION = 0.9
MIN_WALK_RESIDUAL_RATIO = 0.6  # a residual ratio is the detrended SD over the SD of the series
MAX_TREND_RESIDUAL_RATIO = 0.35
MAX_TREND_CORRELATION = 0.12
MIN_STATIONARY_RESIDUAL_RATIO = 0.97
SLOPE_TOLERANCE = 0.08
MIN_LAST_LAG_CORRELATION = 0.45  # of a nonstationary series
MAX_CORRELOGRAM_Z_SCORE = 1.8  # inside the plotted limits of 2 standard errors


def simulate_series(rng: Random, pattern: str, count: int) -> np.ndarray:
    """Return a standardized series of `count` values that follows `pattern`, drawn from `rng`."""
    y = np.array(simulate_ar1(rng, count, SLOPES[pattern]))
    if pattern == "trend":
        y += rng.sign() * rng.uniform(*TREND_RISE_RANGE) * np.linspace(0, 1, count)
    return (y - y.mean()) / y.std()


def compute_correlogram(y: np.ndarray) -> np.ndarray:
    """Return r_k = Σ d_t d_(t-k) / Σ d_t² for each k in `LAGS`, where d is `y` centered."""
    deviations = y - y.mean()
    return np.correlate(deviations, deviations, "full")[len(y) - 1 + LAGS] / (deviations @ deviations)


def remove_linear_trend(y: np.ndarray) -> np.ndarray:
    """Return the residuals of `y` from its least-squares line in time."""
    return remove_polynomial_trend(np.arange(len(y)), y, 1)


def compute_standard_deviations(y: np.ndarray) -> tuple[float, ...]:
    """Return the standard deviations of `y`, of its differences and of its detrended values."""
    return tuple(float(values.std(ddof=1)) for values in (y, np.diff(y), remove_linear_trend(y)))


def classify_pattern(spreads: tuple[float, ...]) -> str | None:
    """Return the pattern that the standard deviations `spreads` indicate, or None if it is ambiguous."""
    series, changes, residuals = spreads
    correlation = 1 - (changes / residuals) ** 2 / 2
    if correlation > MIN_WALK_CORRELATION and residuals > MIN_WALK_RESIDUAL_RATIO * series:
        return "walk"
    if residuals < MAX_TREND_RESIDUAL_RATIO * series:
        return "trend" if abs(correlation) < MAX_TREND_CORRELATION else None
    stationary = (
        ("noise", "positive", "negative") if residuals > MIN_STATIONARY_RESIDUAL_RATIO * series else ()
    )
    return next((name for name in stationary if abs(correlation - SLOPES[name]) < SLOPE_TOLERANCE), None)


def has_typical_correlogram(y: np.ndarray, pattern: str) -> bool:
    """Return whether every sample autocorrelation of `y` is consistent with `pattern`."""
    stable = np.diff(y) if pattern == "walk" else remove_linear_trend(y) if pattern == "trend" else y
    expected = (0 if pattern == "walk" else SLOPES[pattern]) ** LAGS
    decays_slowly = pattern not in ("walk", "trend") or compute_correlogram(y)[-1] > MIN_LAST_LAG_CORRELATION
    return bool(
        decays_slowly
        and abs(compute_correlogram(stable) - expected).max() < MAX_CORRELOGRAM_Z_SCORE / len(y) ** 0.5
    )


def build_correlogram_panel(y: np.ndarray, title: str) -> figures.Panel:
    """Return the correlogram of `y` as a panel with `title` and limits at ±2/√n."""
    limit = 2 / len(y) ** 0.5
    limits = [figures.line([0.4, LAGS[-1] + 0.6], [side * limit] * 2, style=1) for side in (-1, 1)]
    layers = [figures.bars(LAGS, compute_correlogram(y).round(2) + 0, width=0.4), *limits]
    ticks = [(float(lag), str(lag)) for lag in LAGS]
    return figures.Panel(layers, "Lag", "Autocorrelation", title, ticks, y_range=(-1, 1), grid=True)

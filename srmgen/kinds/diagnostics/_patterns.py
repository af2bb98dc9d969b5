"""Floating-point data for diagnostic plots, and the measures that detect a pattern in them."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from srmgen.kinds import Random
from srmgen.kinds.core.givens import GivenError
from srmgen.stats.detrending import remove_polynomial_trend

type Series = tuple[float, ...]

MIN_MISTAKE_COUNT = 2
BLOCK_SIZE = 12
NOISE_JITTER = 0.25
COORDINATE_DECIMAL_PLACES = 2
MIN_RELATIVE_VARIANCE = 1e-12  # below it, the variation about a line is rounding error


def round_coordinates(values: np.ndarray) -> Series:
    """Return `values` rounded for storage, with no negative zero."""
    return tuple((np.round(values, COORDINATE_DECIMAL_PLACES) + 0.0).tolist())


def compute_normal_scores(count: int) -> np.ndarray:
    """Return the normal quantiles at (i + 0.5) / `count`, for i from 0 to `count` - 1."""
    return np.array([NormalDist().inv_cdf((index + 0.5) / count) for index in range(count)])


def draw_jitter(rng: Random, count: int, amplitude: float) -> np.ndarray:
    """Draw `count` uniform values from -`amplitude` to `amplitude`."""
    return np.array([rng.uniform(-amplitude, amplitude) for _ in range(count)])


def draw_stratified_scatter(rng: Random, block_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw x from -1 to 1, and noise with one distribution in each of `block_count` blocks.

    Stratifying the noise prevents spurious patterns.
    """
    count, scores = block_count * BLOCK_SIZE, compute_normal_scores(BLOCK_SIZE)
    noise = np.concatenate([rng.shuffled(scores) for _ in range(block_count)])
    noise += draw_jitter(rng, count, NOISE_JITTER)
    return np.linspace(-1, 1, count) + draw_jitter(rng, count, 1 / count), noise


def measure_curvature(x: np.ndarray, y: np.ndarray) -> float:
    """Return 1 - RSS(quadratic) / RSS(line) for `y` on `x`: the partial R² of a squared term."""
    linear_variance = remove_polynomial_trend(x, y, 1).var()
    if linear_variance > MIN_RELATIVE_VARIANCE * y.var():
        return float(1 - remove_polynomial_trend(x, y, 2).var() / linear_variance)
    return 0.0


def is_present(measure: float, thresholds: tuple[float, float], given_name: str, pattern: str) -> bool:
    """Return whether `measure` shows `pattern`. Reject `given_name` if it is NaN or within `thresholds`."""
    absent_below, present_above = thresholds
    if not (measure < absent_below or measure > present_above):
        raise GivenError(
            given_name,
            f"must show {pattern} plainly or not at all: its measure must be below {absent_below}"
            f" or above {present_above}; got {measure:.3g}",
        )
    return bool(measure > present_above)


def has_distinct_mistakes(key: list[str], mistakes: Mapping[str, list[str] | None]) -> bool:
    """Return whether `mistakes` hold enough nonempty selections other than `key` to build five options."""
    return len({tuple(value) for value in mistakes.values() if value} - {tuple(key)}) >= MIN_MISTAKE_COUNT

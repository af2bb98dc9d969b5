"""Classifying the shape of a histogram whose bins are equally wide."""

import numpy as np

from srmgen.kinds import Vector

NOISE_FRACTION = 1 / 8  # a difference below this fraction of the tallest bar is sampling noise
MIN_SKEWNESS = 0.4
MIN_FLAT_FRACTION = 3 / 4  # of the tallest bar, for every bar of a flat histogram


def is_symmetric(heights: Vector) -> bool:
    """Return whether `heights` equals its reverse, up to noise."""
    counts = np.array(heights, dtype=float)
    return bool(abs(counts - counts[::-1]).max() <= NOISE_FRACTION * counts.max())


def classify_shape(heights: Vector) -> str | None:
    """Return "flat", "two-peaks", "bell", "right" or "left", or None if none clearly describes `heights`."""
    counts = np.array(heights, dtype=float)
    max_count = counts.max()
    if len(counts) < 3:
        return None
    if counts.min() > MIN_FLAT_FRACTION * max_count:
        return "flat"
    noise, depths = NOISE_FRACTION * max_count, _measure_dips(counts)
    if depths.max() > noise:
        dip = depths.argmax()
        lower_peak = counts[dip] + depths[dip]
        has_third_peak = max(_measure_dips(side).max() for side in (counts[: dip + 1], counts[dip:])) > noise
        return "two-peaks" if 2 * depths[dip] > lower_peak > max_count / 2 and not has_third_peak else None
    if is_symmetric(heights):
        return "bell" if 2 * max(counts[0], counts[-1]) <= max_count else None
    positions = np.arange(len(counts))
    deviations = positions - np.average(positions, weights=counts)
    variance = np.average(deviations**2, weights=counts) + 1 / 12  # 1/12 is the variance within a bin
    skewness = np.average(deviations**3, weights=counts) / variance**1.5
    peak_offset = counts.argmax() - positions.mean()
    if abs(skewness) > MIN_SKEWNESS and skewness * peak_offset < 0:
        return "right" if skewness > 0 else "left"
    return None


def _measure_dips(counts: np.ndarray) -> np.ndarray:
    """Return how far each bar is below the lower of the tallest bars on its two sides."""
    return np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1]) - counts

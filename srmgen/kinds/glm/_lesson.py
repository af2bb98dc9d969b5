"""The simulated data and the figures of the lesson on generalized linear models."""

import math
from statistics import linear_regression
from typing import NamedTuple

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.sampling.random import Random, require

CLAIM_COUNT = 60
MIN_AGE, MAX_AGE = 1, 15
INTERCEPT, SLOPE = 0.5, 0.14  # of the log of the mean claim size
GAMMA_SHAPE = 2
GAMMA_QUANTILES = (0.1211, 2.7858)  # at 2.5% and 97.5%, for GAMMA_SHAPE and a mean of 1
MIN_SPREAD_RATIO = 2.5  # of the raw residuals of the oldest third of the roofs to the newest third
MAX_SCALED_SPREAD_RATIO = 1.3  # the same ratio for Pearson residuals, or its reciprocal
AGE_LABEL, SIZE_LABEL = "Roof age (years)", "Claim size ($000)"
MIN_PLOTTED_RATIO, MAX_PLOTTED_RATIO = 0.5, 1.7  # of the Poisson mean to its estimate


class ClaimSample(NamedTuple):
    """Claim `sizes` at ascending roof `ages`, and the true `means`."""

    ages: list[float]
    means: list[float]
    sizes: list[float]


def _compute_spread_ratio(residuals: list[float]) -> float:
    """Return the norm of the last third of `residuals` over that of the first third."""
    count = len(residuals) // 3
    return math.hypot(*residuals[-count:]) / math.hypot(*residuals[:count])


def _compute_residuals(sample: ClaimSample) -> tuple[list[float], list[float]]:
    """Return the raw and the Pearson residuals of `sample` about its true means."""
    pairs = list(zip(sample.sizes, sample.means, strict=True))
    return [size - mean for size, mean in pairs], [size / mean - 1 for size, mean in pairs]


def _compute_normal_band(sample: ClaimSample) -> tuple[list[float], float]:
    """Return the least-squares fits of `sample`, and twice their residual standard error."""
    slope, intercept = linear_regression(sample.ages, sample.sizes)
    fits = [intercept + slope * age for age in sample.ages]
    return fits, 2 * math.dist(fits, sample.sizes) / math.sqrt(len(fits) - 2)


def draw_claim_sample(rng: Random) -> ClaimSample:
    """Draw gamma claim sizes with a log link, whose spread visibly grows with the mean."""
    ages = figures.grid(MIN_AGE, MAX_AGE, CLAIM_COUNT)
    means = [math.exp(INTERCEPT + SLOPE * age) for age in ages]
    # A gamma variable with an integer shape is a sum of exponential variables.
    sizes = [
        mean * sum(-math.log(1 - rng.uniform()) for _ in range(GAMMA_SHAPE)) / GAMMA_SHAPE for mean in means
    ]
    sample = ClaimSample(ages, means, sizes)
    raw_ratio, scaled_ratio = map(_compute_spread_ratio, _compute_residuals(sample))
    require(raw_ratio > MIN_SPREAD_RATIO)
    require(1 / MAX_SCALED_SPREAD_RATIO < scaled_ratio < MAX_SCALED_SPREAD_RATIO)
    fits, margin = _compute_normal_band(sample)
    require(fits[0] < margin / 2)
    return sample


def build_model_figure(sample: ClaimSample) -> Figure:
    """Plot `sample` with the 95% range of a normal linear model, and with that of its gamma model."""
    fits, margin = _compute_normal_band(sample)
    normal_band = [[fit + sign * margin for fit in fits] for sign in (-1, 1)]
    gamma_band = [[quantile * mean for mean in sample.means] for quantile in GAMMA_QUANTILES]
    y_range = (math.floor(min(normal_band[0])), math.ceil(max(*gamma_band[1], *sample.sizes)))
    models = {"Normal, identity link": (fits, normal_band), "Gamma, log link": (sample.means, gamma_band)}
    return Figure(
        [
            Panel(
                [
                    figures.band(sample.ages, low, high),
                    figures.line(sample.ages, means),
                    figures.points(sample.ages, sample.sizes),
                ],
                AGE_LABEL,
                SIZE_LABEL,
                title,
                y_range=y_range,
            )
            for title, (means, (low, high)) in models.items()
        ]
    )


def build_residual_figure(sample: ClaimSample) -> Figure:
    """Plot the raw and the Pearson residuals of `sample` against its means."""
    zero_line = figures.line([sample.means[0], sample.means[-1]], [0, 0], style=1)
    return Figure(
        [
            Panel([zero_line, figures.points(sample.means, residuals)], "Mean ($000)", "Residual", title)
            for title, residuals in zip(("Raw", "Pearson"), _compute_residuals(sample), strict=True)
        ]
    )


def build_likelihood_figure(estimate: int, sample_sizes: list[int]) -> Figure:
    """Plot the log-likelihood less its maximum, for Poisson samples of `sample_sizes` and mean `estimate`."""
    grid = figures.grid(MIN_PLOTTED_RATIO * estimate, MAX_PLOTTED_RATIO * estimate)
    unit_values = [estimate * math.log(mean / estimate) - (mean - estimate) for mean in grid]
    layers = [
        figures.line(grid, [size * value for value in unit_values], name=f"n = {size}", style=index)
        for index, size in enumerate(sample_sizes)
    ]
    return figures.plot(layers, "Poisson mean θ", "Log-likelihood less its maximum")

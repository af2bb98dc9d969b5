"""The simulated data and the figures of the lesson on regression diagnostics."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.kinds.diagnostics._patterns import compute_normal_scores, draw_stratified_scatter
from srmgen.kinds.diagnostics.qq_plot import Shape, draw_sample, evaluate_quartile_line
from srmgen.sampling.random import Random
from srmgen.stats.detrending import remove_polynomial_trend

BLOCK_COUNT = 4
PATTERN_CURVATURE = 6
PATTERN_SPREAD_SLOPE = 0.9
WAVE_ANGLE = 7  # radians per unit of x, which runs from -1 to 1
WAVE_AMPLITUDE = 3
FITTED_CENTER, FITTED_SCALE = 20, 10

CLUSTER_X = np.arange(1.0, 12)
CLUSTER_INTERCEPT, CLUSTER_SD = 10, 0.8
DISTANT_X = 22
OUTLIER_OFFSET = 12

QQ_SAMPLE_SIZE = 50
QQ_TITLES: frozendict[Shape, str] = frozendict(
    {"right": "Right skew", "left": "Left skew", "heavy": "Heavy tails", "light": "Light tails"}
)

SIMULATED_FIT_COUNT = 60
COLLINEAR_CORRELATION = 0.95
TRUE_SLOPE, UNINFLATED_SE = 2, 0.25
SLOPE_AXIS_RANGE = (-1, 5)


class Collinearity(NamedTuple):
    """The `figure` of slopes estimated from `sample_count` samples, with and without `correlation`."""

    correlation: float
    sample_count: int
    true_slope: int
    figure: Figure


def draw_pattern_figure(rng: Random) -> Figure:
    """Draw residual plots with no pattern, a bend, a growing spread and serial correlation."""
    x, noise = draw_stratified_scatter(rng, BLOCK_COUNT)
    fitted, time = FITTED_CENTER + FITTED_SCALE * x, np.arange(1, len(x) + 1)
    patterns = [
        ("No pattern", "Fitted value", fitted, noise),
        ("A bend", "Fitted value", fitted, noise + PATTERN_CURVATURE * x**2),
        ("A fan", "Fitted value", fitted, noise * (1 + PATTERN_SPREAD_SLOPE * x)),
        ("Long runs", "Time order", time, noise + WAVE_AMPLITUDE * np.sin(WAVE_ANGLE * x)),
    ]
    panels = []
    for title, label, positions, errors in patterns:
        residuals = remove_polynomial_trend(x, errors, 1)
        zero_line = figures.line(positions[[0, -1]], (0, 0), style=4)
        points = figures.points(positions, residuals / residuals.std())
        panels.append(Panel([zero_line, points], label, "Residual", title))
    return Figure(panels)


def draw_influence_figure(rng: Random) -> Figure:
    """Draw one sample's line with and without an outlier, a distant point, and a point that is both."""
    y = np.array([rng.normal(CLUSTER_INTERCEPT + x, CLUSTER_SD) for x in CLUSTER_X])
    line = Polynomial.fit(CLUSTER_X, y, 1)
    cases = [
        ("Outlier", CLUSTER_X.mean(), OUTLIER_OFFSET),
        ("High leverage", DISTANT_X, 0),
        ("Both", DISTANT_X, -OUTLIER_OFFSET),
    ]
    limits, panels = np.array([0, DISTANT_X + 1]), []
    for title, extra_x, offset in cases:
        extra_y = line(extra_x) + offset
        refitted_line = Polynomial.fit([*CLUSTER_X, extra_x], [*y, extra_y], 1)
        layers = [
            figures.line(limits, refitted_line(limits)),
            figures.line(limits, line(limits), style=1),
            figures.points(CLUSTER_X, y, style=1),
            figures.points([extra_x], [extra_y], style=2),
        ]
        panels.append(Panel(layers, "x", "y", title))
    return Figure(panels)


def draw_quantile_figure(rng: Random) -> Figure:
    """Draw a normal quantile plot of each shape in `QQ_TITLES`."""
    z, panels = compute_normal_scores(QQ_SAMPLE_SIZE), []
    for shape, title in QQ_TITLES.items():
        sample = draw_sample(rng, shape, QQ_SAMPLE_SIZE)
        line = figures.line(z[[0, -1]], evaluate_quartile_line(sample, z[[0, -1]]), style=1)
        panels.append(Panel([line, figures.points(z, sample)], "Normal quantile", "Residual", title))
    return Figure(panels)


def draw_collinearity(rng: Random) -> Collinearity:
    """Draw pairs of slopes from their sampling distribution, for uncorrelated and correlated predictors."""
    scores, panels = np.array([[rng.normal() for _ in range(SIMULATED_FIT_COUNT)] for _ in range(2)]), []
    for correlation in (0, COLLINEAR_CORRELATION):
        covariance = UNINFLATED_SE**2 * np.linalg.inv([[1, correlation], [correlation, 1]])
        first, second = np.clip(TRUE_SLOPE + np.linalg.cholesky(covariance) @ scores, *SLOPE_AXIS_RANGE)
        layers, title = [figures.points(first, second, style=1)], f"Correlation {correlation}"
        panels.append(Panel(layers, "b₁", "b₂", title, x_range=SLOPE_AXIS_RANGE, y_range=SLOPE_AXIS_RANGE))
    return Collinearity(COLLINEAR_CORRELATION, SIMULATED_FIT_COUNT, TRUE_SLOPE, Figure(panels))

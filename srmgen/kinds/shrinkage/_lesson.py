"""The simulations and the figures of the lesson on shrinkage and dimension reduction."""

from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.kinds.shrinkage.paths import ERRORS, GRID, X_TICKS, compute_coefficients, compute_errors
from srmgen.sampling.random import Random, require
from srmgen.stats.shrinkage import METHODS, apply_soft_threshold

# Repeated samples with two standardized predictors.
TRUE_SLOPES = (2.0, 1.0)
CORRELATION = 0.95
SAMPLE_SIZE, SAMPLE_COUNT, ERROR_SD = 30, 50, 3
RIDGE_WEIGHT = 5
SLOPE_RANGE = (-4.0, 7.0)  # of both axes
MIN_ERROR_RATIO = 2  # of least squares to ridge regression

RESPONSE_LIMIT = 5  # of the plot of estimates against responses

# The RSS contours and the constraint regions, whose budget is 1.
OLS_SLOPES = (0.55, 2.0)
CONTOUR_CORRELATION = 0.3
ANGLES = np.linspace(0, 2 * np.pi, 121)  # includes each corner of the diamond
BUDGET_X_RANGE = (-2.0, 3.0)
CONTOUR_SCALES = (0.5, 1)  # as fractions of the contour that touches the region

PATH_SLOPES = (7.0, -4.5, 2.0)
NOISE, OLS_VARIANCE, SIGNAL, MAX_WEIGHT = 10, 6, 9, 4
ERROR_LABELS = frozendict(
    test="Test error", variance="Variance", bias="Squared bias", irreducible="Irreducible"
)

CLOUD_SIZE, CLOUD_CORRELATION = 40, 0.8

NOISE_SAMPLE_SIZE = 15
MIN_OVERFITTING_RATIO, MAX_OVERFITTING_RATIO = 5, 40  # of the last test error to the error variance


class Simulation(NamedTuple):
    """The estimates of `true_slopes` in repeated samples: their mean squared errors and their `figure`."""

    ols_error: float
    ridge_error: float
    figure: Figure
    true_slopes: tuple[int, ...] = tuple(map(int, TRUE_SLOPES))
    correlation: str = str(CORRELATION)
    sample_count: int = SAMPLE_COUNT


class NoiseFit(NamedTuple):
    """The `figure` of regressions on pure noise with `sample_size` observations."""

    figure: Figure
    sample_size: int = NOISE_SAMPLE_SIZE


def _draw_normal_matrix(rng: Random, row_count: int, column_count: int) -> np.ndarray:
    return np.array([[rng.normal() for _ in range(column_count)] for _ in range(row_count)])


def _build_correlation_matrix(correlation: float) -> np.ndarray:
    return np.array([[1, correlation], [correlation, 1]])


def draw_simulation(rng: Random) -> Simulation:
    """Draw the least-squares and ridge slopes of two correlated predictors in repeated samples."""
    gram = SAMPLE_SIZE * _build_correlation_matrix(CORRELATION)
    covariance_factor = ERROR_SD * np.linalg.cholesky(np.linalg.inv(gram))
    ols = TRUE_SLOPES + _draw_normal_matrix(rng, SAMPLE_COUNT, 2) @ covariance_factor.T
    ridge = np.linalg.solve(gram + RIDGE_WEIGHT * np.eye(2), gram @ ols.T).T
    ols_error, ridge_error = (float(np.mean((slopes - TRUE_SLOPES) ** 2)) for slopes in (ols, ridge))
    require(ols_error > MIN_ERROR_RATIO * ridge_error)
    require(SLOPE_RANGE[0] < ols.min() and ols.max() < SLOPE_RANGE[1])
    panels = [
        Panel(
            [figures.points(*slopes.T, style=1), figures.points(TRUE_SLOPES[:1], TRUE_SLOPES[1:], style=2)],
            "First slope",
            "Second slope",
            title,
            x_range=SLOPE_RANGE,
            y_range=SLOPE_RANGE,
        )
        for title, slopes in (("Least squares", ols), ("Ridge regression", ridge))
    ]
    return Simulation(ols_error, ridge_error, Figure(panels))


def build_threshold_figure(weight: int) -> Figure:
    """Return the ridge and lasso estimates against the response, in the identity design with λ = `weight`."""
    y = figures.grid(-RESPONSE_LIMIT, RESPONSE_LIMIT)
    estimates: dict[str, figures.Numbers] = {
        "Ridge regression": [value / (1 + weight) for value in y],
        "Lasso": [apply_soft_threshold(value, weight / 2) for value in y],
    }
    unshrunk = figures.line(y, y, style=2)
    return Figure(
        [
            Panel([unshrunk, figures.line(y, values)], "Least-squares estimate", "Estimate", title)
            for title, values in estimates.items()
        ]
    )


def build_budget_figure() -> Figure:
    """Return each method's constraint region, with the RSS contour that touches it."""
    circle = np.array([np.cos(ANGLES), np.sin(ANGLES)])
    factor = np.linalg.cholesky(_build_correlation_matrix(CONTOUR_CORRELATION)).T
    center = np.array(OLS_SLOPES)[:, None]
    panels = []
    for method in METHODS:
        boundary = circle if method == "ridge" else circle / abs(circle).sum(axis=0)
        distances = np.linalg.norm(factor @ (boundary - center), axis=0)
        contour = distances.min() * np.linalg.solve(factor, circle)
        layers = [
            figures.line(*boundary.round(6)),
            *(figures.line(*(center + scale * contour), style=1) for scale in CONTOUR_SCALES),
            figures.points(*center, style=1),
            figures.points(*boundary[:, [distances.argmin()]].round(6)),
        ]
        title = method.capitalize()
        panels.append(
            Panel(layers, "First slope", "Second slope", title, x_range=BUDGET_X_RANGE, square=True)
        )
    return Figure(panels)


def build_path_figure() -> Figure:
    """Return the ridge and lasso paths of three uncorrelated predictors against λ."""
    panels = []
    for method in METHODS:
        rows = [compute_coefficients(f"{method}-lambda", list(PATH_SLOPES), position) for position in GRID]
        paths = [figures.line(GRID, path, style=style) for style, path in enumerate(zip(*rows, strict=True))]
        layers = [figures.line((0, 1), (0, 0), style=4), *paths]
        panels.append(Panel(layers, "λ", "Slope", method.capitalize(), x_ticks=X_TICKS))
    return Figure(panels)


def build_error_figure() -> Figure:
    """Return the test error of ridge regression and its three terms against λ."""
    rows = [compute_errors(1 / (1 + MAX_WEIGHT * position), NOISE, OLS_VARIANCE, SIGNAL) for position in GRID]
    curves = dict[str, tuple[float, ...]](zip(ERRORS, zip(*rows, strict=True), strict=True))
    layers = [
        figures.line(GRID, curves[name], name=label, style=style)
        for style, (name, label) in enumerate(ERROR_LABELS.items())
    ]
    return Figure([Panel(layers, "λ", "Mean squared error", x_ticks=X_TICKS)])


def draw_component_figure(rng: Random) -> Figure:
    """Draw two correlated standardized predictors, with an arrow along each principal component."""
    factor = np.linalg.cholesky(_build_correlation_matrix(CLOUD_CORRELATION))
    cloud = _draw_normal_matrix(rng, CLOUD_SIZE, 2) @ factor.T
    cloud = (cloud - cloud.mean(axis=0)) / cloud.std(axis=0, ddof=1)
    correlation = np.corrcoef(cloud.T)[0, 1]
    require(correlation > CLOUD_CORRELATION**2)
    # Each arrow is two standard deviations long, and the components' variances are 1 ± correlation.
    first, second = np.sqrt([2 * (1 + correlation), 2 * (1 - correlation)])
    arrows = figures.arrows((first, -second), (first, second), texts=("First", "Second"))
    layers = [figures.points(*cloud.T, style=1), arrows]
    return Figure([Panel(layers, "Standardized floor area", "Standardized insured value", square=True)])


def draw_noise_fit(rng: Random) -> NoiseFit:
    """Draw regressions of a standard normal response on a growing number of unrelated predictors."""
    data = _draw_normal_matrix(rng, NOISE_SAMPLE_SIZE, NOISE_SAMPLE_SIZE)
    y, design = data[:, 0], np.column_stack([np.ones(NOISE_SAMPLE_SIZE), data[:, 1:]])
    counts, r_squared, test_errors = range(NOISE_SAMPLE_SIZE), [], []
    for count in counts:
        coefficients = np.linalg.lstsq(design[:, : count + 1], y)[0]
        r_squared.append(round(1 - np.var(y - design[:, : count + 1] @ coefficients) / np.var(y), 6))
        # Every true coefficient is 0, so this is the exact expected error on a new observation.
        test_errors.append(1 + coefficients @ coefficients)
    require(MIN_OVERFITTING_RATIO < test_errors[-1] == max(test_errors) < MAX_OVERFITTING_RATIO)
    panels = [
        Panel([figures.line(counts, values)], "Number of predictors", label)
        for label, values in (("Training R²", r_squared), ("Test MSE", test_errors))
    ]
    return NoiseFit(Figure(panels))

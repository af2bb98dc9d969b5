"""The simulated data and the figures of the lesson on multiple regression."""

from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Layer, Panel
from srmgen.sampling.random import Random, require

FLEET_COUNT = 24
ROUTE_RANGE = (1, 9)  # hundreds of miles
TRAINING_INTERCEPT, TRAINING_PER_ROUTE, TRAINING_SD = 2, 1, 1.2  # fleets with long routes train more
LOSS_COEFFICIENTS = (40, -4, 10)  # intercept, training, route length
LOSS_SD = 4
MIN_MARGINAL_SLOPE, MAX_PARTIAL_SLOPE = 2, -3
TRAINING_LABEL, LOSS_LABEL = "Training (days)", "Loss ($000)"

NOISE_PREDICTOR_COUNT = 12
MIN_ADJUSTED_R2_DECLINE = 0.005

GROUP_X_RANGE = (0, 10)
BASELINE_LINE, INDICATOR_COEFFICIENT, INTERACTION_COEFFICIENT = (10, 1), 6, 1.5


class Fleets(NamedTuple):
    """Each fleet's `training`, `route` length and `loss`, and the slopes of `loss` on `training`."""

    training: np.ndarray
    route: np.ndarray
    loss: np.ndarray
    marginal_slope: float
    partial_slope: float  # with `route` in the model


def _fit_linear_model(y: np.ndarray, *predictors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the coefficients and the residuals of `y` on an intercept and `predictors`."""
    design = np.column_stack([np.ones(len(y)), *predictors])
    coefficients = np.linalg.lstsq(design, y)[0]
    return coefficients, y - design @ coefficients


def _draw_noise(rng: Random, sd: float) -> np.ndarray:
    return np.array([rng.normal(0, sd) for _ in range(FLEET_COUNT)])


def _build_scatter_layers(x: np.ndarray, y: np.ndarray) -> list[Layer]:
    (intercept, slope), _ = _fit_linear_model(y, x)
    endpoints = np.array([x.min(), x.max()])
    return [figures.line(endpoints, intercept + slope * endpoints), figures.points(x, y)]


def draw_fleets(rng: Random) -> Fleets:
    """Draw fleets whose loss rises with training, but falls with it at a fixed route length."""
    route = np.linspace(*ROUTE_RANGE, FLEET_COUNT)
    training = TRAINING_INTERCEPT + TRAINING_PER_ROUTE * route + _draw_noise(rng, TRAINING_SD)
    intercept, training_slope, route_slope = LOSS_COEFFICIENTS
    loss = intercept + training_slope * training + route_slope * route + _draw_noise(rng, LOSS_SD)
    marginal_slope = float(_fit_linear_model(loss, training)[0][1])
    partial_slope = float(_fit_linear_model(loss, training, route)[0][1])
    require(training.min() > 0 and marginal_slope > MIN_MARGINAL_SLOPE and partial_slope < MAX_PARTIAL_SLOPE)
    return Fleets(training, route, loss, marginal_slope, partial_slope)


def build_confounding_figure(fleets: Fleets) -> Figure:
    """Return loss against training for `fleets`, beside training against route length."""
    return Figure(
        [
            Panel(_build_scatter_layers(fleets.training, fleets.loss), TRAINING_LABEL, LOSS_LABEL),
            Panel(_build_scatter_layers(fleets.route, fleets.training), "Route (100 miles)", TRAINING_LABEL),
        ]
    )


def build_added_variable_figure(fleets: Fleets) -> Figure:
    """Return the added-variable plot of training for `fleets`, given route length."""
    x, y = (_fit_linear_model(values, fleets.route)[1] for values in (fleets.training, fleets.loss))
    return figures.plot(_build_scatter_layers(x, y), "Residual training (days)", "Residual loss ($000)")


def draw_noise_figure(rng: Random, fleets: Fleets) -> Figure:
    """Draw useless predictors, and plot R² and adjusted R² as they are added to the model of `fleets`."""
    noise = [_draw_noise(rng, 1) for _ in range(NOISE_PREDICTOR_COUNT)]
    counts = np.arange(NOISE_PREDICTOR_COUNT + 1)
    unexplained = np.array(
        [
            _fit_linear_model(fleets.loss, fleets.training, fleets.route, *noise[:count])[1].var()
            for count in counts
        ]
    ) / np.var(fleets.loss)
    adjusted = 1 - unexplained * (FLEET_COUNT - 1) / (FLEET_COUNT - len(LOSS_COEFFICIENTS) - counts)
    require(adjusted[-1] < adjusted[0] - MIN_ADJUSTED_R2_DECLINE)
    layers = [
        figures.line(counts, 1 - unexplained, name="R²"),
        figures.line(counts, adjusted, name="Adjusted R²", style=1),
    ]
    return figures.plot(layers, "Useless predictors added", "Share explained")


def build_interaction_figure() -> Figure:
    """Return the lines of two groups without an interaction, and with one."""
    x, (intercept, slope) = np.array(GROUP_X_RANGE), BASELINE_LINE
    baseline = intercept + slope * x
    return Figure(
        [
            Panel(
                [
                    figures.line(x, baseline, name="z = 0"),
                    figures.line(
                        x, baseline + INDICATOR_COEFFICIENT + extra_slope * x, name="z = 1", style=1
                    ),
                ],
                "x",
                "Mean of y",
                title,
            )
            for title, extra_slope in (("Indicator only", 0), ("With interaction", INTERACTION_COEFFICIENT))
        ]
    )

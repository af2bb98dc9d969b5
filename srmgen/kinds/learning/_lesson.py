"""The simulated data and the figures of the lesson on statistical learning."""

from math import exp, sin
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from srmgen import figures
from srmgen.figures import Figure, Layer, Panel
from srmgen.sampling.random import Random, require

AGES = tuple(range(2, 61, 3))
COST_SD = 40
DEGREES = range(1, 11)
PLOTTED_DEGREES = (1, 3, 10)  # too rigid, about right, and too flexible
TITLES = ("Rigid", "Moderate", "Very flexible")  # in the order of PLOTTED_DEGREES
TEST_SET_COUNT = 10  # each has one building of every age
REFIT_COUNT = 5
MIN_OVERFITTING_RATIO = 1.15  # of the test MSEs of the most flexible and the moderate fit
COST_RANGE = (100, 750)
AGE_LABEL, COST_LABEL = "Building age", "Claim cost ($)"


class Portfolio(NamedTuple):
    """Training `costs` at AGES, and the errors of the polynomial fit of each of DEGREES."""

    costs: list[float]
    noise_variance: int
    training_mse: dict[int, float]
    test_mse: dict[int, float]


def _compute_true_cost(age: float) -> float:
    return 560 - 340 * exp(-age / 12) + 35 * sin(age / 9)


def _draw_costs(rng: Random) -> list[float]:
    return [rng.normal(_compute_true_cost(age), COST_SD) for age in AGES]


def draw_portfolio(rng: Random) -> Portfolio:
    """Draw a portfolio whose test MSE is U-shaped in the degree and stays above the noise variance."""
    costs, test_costs = _draw_costs(rng), np.array([_draw_costs(rng) for _ in range(TEST_SET_COUNT)])
    fits = {degree: Polynomial.fit(AGES, costs, degree)(np.array(AGES)) for degree in DEGREES}
    training_mse, test_mse = (
        {degree: float(np.mean((observed - fit) ** 2)) for degree, fit in fits.items()}
        for observed in (np.array(costs), test_costs)
    )
    rigid, moderate, flexible = PLOTTED_DEGREES
    require(min(test_mse[rigid], test_mse[flexible]) > MIN_OVERFITTING_RATIO * test_mse[moderate])
    require(training_mse[flexible] < COST_SD**2 < min(test_mse.values()))
    require(test_mse[rigid] > test_mse[rigid + 1] and test_mse[flexible] > test_mse[flexible - 1])
    return Portfolio(costs, COST_SD**2, training_mse, test_mse)


def _build_true_curve(style: int) -> Layer:
    ages = figures.grid(AGES[0], AGES[-1])
    return figures.line(ages, map(_compute_true_cost, ages), name="True f", style=style)


def _build_fitted_curve(costs: list[float], degree: int, style: int = 0) -> Layer:
    ages = figures.grid(AGES[0], AGES[-1], 81)
    return figures.line(ages, Polynomial.fit(AGES, costs, degree)(np.array(ages)), style=style)


def _build_degree_panels(layers_by_degree: list[list[Layer]]) -> Figure:
    return Figure(
        [
            Panel(layers, AGE_LABEL, COST_LABEL, title=title, y_range=COST_RANGE)
            for title, layers in zip(TITLES, layers_by_degree, strict=True)
        ]
    )


def build_truth_figure(portfolio: Portfolio) -> Figure:
    """Return the costs of `portfolio` around the true curve."""
    layers = [figures.points(AGES, portfolio.costs, name="Observed"), _build_true_curve(1)]
    return figures.plot(layers, AGE_LABEL, COST_LABEL)


def build_fits_figure(portfolio: Portfolio) -> Figure:
    """Return a panel for the fit of each of PLOTTED_DEGREES to `portfolio`."""
    return _build_degree_panels(
        [
            [figures.points(AGES, portfolio.costs), _build_fitted_curve(portfolio.costs, degree)]
            for degree in PLOTTED_DEGREES
        ]
    )


def build_error_figure(portfolio: Portfolio) -> Figure:
    """Return the training and test MSE of `portfolio` against the number of coefficients."""
    counts = [degree + 1 for degree in DEGREES]
    layers = [
        figures.line(counts, portfolio.test_mse.values(), name="Test"),
        figures.line(counts, portfolio.training_mse.values(), name="Training", style=1),
        figures.line(counts, [portfolio.noise_variance] * len(counts), name="Noise variance", style=2),
    ]
    return figures.plot(layers, "Flexibility (number of coefficients)", "MSE")


def draw_refits_figure(rng: Random) -> Figure:
    """Draw REFIT_COUNT training sets, and return their fits at each of PLOTTED_DEGREES."""
    samples = [_draw_costs(rng) for _ in range(REFIT_COUNT)]
    return _build_degree_panels(
        [
            [*(_build_fitted_curve(costs, degree, 4) for costs in samples), _build_true_curve(1)]
            for degree in PLOTTED_DEGREES
        ]
    )

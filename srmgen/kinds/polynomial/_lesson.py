"""The simulated data and the figures of the lesson on polynomial regression."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, SupportsFloat

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Layer, Panel
from srmgen.sampling.random import Random, require
from srmgen.stats.basis import INTERCEPT, natural_spline, steps
from srmgen.stats.exact import Matrix, Number, Vector, vector
from srmgen.stats.polynomials import power_design

# As in a real portfolio, the youngest and oldest ages are the sparsest.
AGES = (18, 21, 25, 28, 30, 32, *range(34, 60, 2), 60, 62, 65, 68, 72, 77, 82)
AGE_CENTER, AGE_SCALE = 50, 32  # map AGES to [-1, 1], which keeps high powers well conditioned
CHEAPEST_AGE_RANGE = (50, 56)
MIN_COST_RANGE = (380, 460)
CURVATURE_RANGE = (0.3, 0.4)
COST_SD = 45
HIGH_DEGREE = 10
STEP_CUTS = (30, 45, 60, 70)
SPLINE_KNOTS = (18, 28, 33, 38, 44, 48, 52, 57, 62, 69, 82)  # as many coefficients as HIGH_DEGREE has
MIN_OVERFITTING_RATIO = 3  # of the cross-validation errors of HIGH_DEGREE and of the quadratic
MAX_SPLINE_EDGE_RATIO = 0.5  # of the errors of the spline and of HIGH_DEGREE, at EDGE_AGE
EDGE_AGE = 80  # between the two oldest ages
CURVE_POINT_COUNT = 65
AGE_LABEL, COST_LABEL = "Driver age", "Claim cost ($)"

DURATIONS = range(1, 11)
EXTRAPOLATED_DURATION = 18
LIMITING_RETENTION_RANGE = (88, 93)  # percent
RETENTION_GAP_RANGE = (24, 30)  # percentage points below the limit, at duration 0
RETENTION_DECAY = 0.7  # share of the gap that remains after each year
RETENTION_SD = 0.5
MIN_EXTRAPOLATED_RETENTION, MAX_EXTRAPOLATED_RETENTION = 105, 150  # of the cubic: impossible, but on the plot

PLOTTED_LOG_ODDS_DROP = 6  # from the peak; enough for the probability to flatten near zero

type RowBuilder = Callable[..., Sequence[SupportsFloat]]  # maps one x, an int or a float, to its design row


class FittedCurve:
    """The floating-point least-squares fit of `y` on the design rows `build_row(x)`."""

    def __init__(self, x: Sequence[float], y: Sequence[float], build_row: RowBuilder) -> None:
        self._build_row = build_row
        design = self._build_design(x)
        self._pseudoinverse = np.linalg.pinv(design)
        self._coefficients = self._pseudoinverse @ y
        residuals = np.asarray(y) - design @ self._coefficients
        leverages = np.diag(design @ self._pseudoinverse)
        self.residuals: list[float] = residuals.tolist()
        self.rss = float(residuals @ residuals)
        self.s = (self.rss / (len(x) - design.shape[1])) ** 0.5
        self.training_mse = self.rss / len(x)
        self.leave_one_out_mse = float(np.mean((residuals / (1 - leverages)) ** 2))

    def _build_design(self, x: Sequence[float]) -> np.ndarray:
        return np.array([self._build_row(value) for value in x], dtype=float)

    def predict(self, x: Sequence[float]) -> list[float]:
        """Return the fitted mean at each of `x`."""
        return (self._build_design(x) @ self._coefficients).tolist()

    def compute_standard_errors(self, x: Sequence[float]) -> list[float]:
        """Return the standard error of the fitted mean at each of `x`."""
        return (self.s * np.linalg.norm(self._build_design(x) @ self._pseudoinverse, axis=1)).tolist()


class Portfolio(NamedTuple):
    """The average claim cost at each of `ages`, and the curves that are fitted to it."""

    ages: Sequence[int]
    costs: list[float]
    polynomials: dict[int, FittedCurve]  # by degree
    step_function: FittedCurve
    spline: FittedCurve
    high_degree: int = HIGH_DEGREE
    edge_age: int = EDGE_AGE


class Extrapolation(NamedTuple):
    """The renewal rates that a quadratic and a cubic predict at `duration`, and their `figure`."""

    last_duration: int
    duration: int
    quadratic: float
    cubic: float
    figure: Figure


def _scale_age(age: float) -> float:
    return (age - AGE_CENTER) / AGE_SCALE


def _fit_polynomial(x: Sequence[float], y: Sequence[float], degree: int) -> FittedCurve:
    return FittedCurve(x, y, lambda value: [_scale_age(value) ** power for power in range(degree + 1)])


def draw_portfolio(rng: Random) -> Portfolio:
    """Draw claim costs whose true mean is quadratic in age, and which HIGH_DEGREE visibly overfits."""
    cheapest_age, min_cost = rng.uniform(*CHEAPEST_AGE_RANGE), rng.uniform(*MIN_COST_RANGE)
    curvature = rng.uniform(*CURVATURE_RANGE)
    means = {age: min_cost + curvature * (age - cheapest_age) ** 2 for age in (*AGES, EDGE_AGE)}
    costs = [rng.normal(means[age], COST_SD) for age in AGES]
    fits = {degree: _fit_polynomial(AGES, costs, degree) for degree in (1, 2, HIGH_DEGREE)}
    require(fits[HIGH_DEGREE].leave_one_out_mse > MIN_OVERFITTING_RATIO * fits[2].leave_one_out_mse)
    spline = FittedCurve(AGES, costs, (INTERCEPT + natural_spline(SPLINE_KNOTS)).row)
    spline_error, polynomial_error = (
        abs(fit.predict([EDGE_AGE])[0] - means[EDGE_AGE]) for fit in (spline, fits[HIGH_DEGREE])
    )
    require(polynomial_error > 2 * COST_SD and spline_error < MAX_SPLINE_EDGE_RATIO * polynomial_error)
    return Portfolio(AGES, costs, fits, FittedCurve(AGES, costs, steps(STEP_CUTS, first=True).row), spline)


def _build_curve_layer(fit: FittedCurve, name: str = "", style: int = 0) -> Layer:
    ages = figures.grid(AGES[0], AGES[-1], CURVE_POINT_COUNT)
    return figures.line(ages, fit.predict(ages), name=name, style=style)


def _build_cost_panel(portfolio: Portfolio, layers: list[Layer], title: str = "") -> Panel:
    data = figures.points(AGES, portfolio.costs, style=1)
    return Panel([*layers, data], AGE_LABEL, COST_LABEL, title)


def build_curvature_figure(portfolio: Portfolio) -> Figure:
    """Return the line and the quadratic through `portfolio`, beside the residuals of the line."""
    line, quadratic = portfolio.polynomials[1], portfolio.polynomials[2]
    curves = [_build_curve_layer(line, "Line", style=1), _build_curve_layer(quadratic, "Quadratic")]
    residuals = [figures.line((AGES[0], AGES[-1]), (0, 0), style=4), figures.points(AGES, line.residuals)]
    return Figure(
        [
            _build_cost_panel(portfolio, curves, "Two fits"),
            Panel(residuals, AGE_LABEL, "Residual ($)", "Residuals of the line"),
        ]
    )


def build_rank_figure(x: Vector, y: Vector, multiples: Sequence[Number]) -> Figure:
    """Return quadratics through the two points `x` and `y`, with x² coefficients `multiples`."""
    (x1, x2), (y1, y2) = map(float, x), map(float, y)
    grid = figures.grid(x1 - 1, x2 + 1)
    layers = [
        figures.line(
            grid,
            [y1 + (y2 - y1) * (t - x1) / (x2 - x1) + float(multiple) * (t - x1) * (t - x2) for t in grid],
            name=f"Multiple {float(multiple):g}",
            style=index,
        )
        for index, multiple in enumerate(multiples)
    ]
    return figures.plot([*layers, figures.points(x, y)], "x", "y")


def draw_extrapolation(rng: Random) -> Extrapolation:
    """Draw renewal rates that level off, which a quadratic extrapolates down and a cubic above 100%."""
    limit, gap = rng.uniform(*LIMITING_RETENTION_RANGE), rng.uniform(*RETENTION_GAP_RANGE)
    rates = [rng.normal(limit - gap * RETENTION_DECAY**duration, RETENTION_SD) for duration in DURATIONS]
    grid = figures.grid(DURATIONS[0], EXTRAPOLATED_DURATION)
    quadratic, cubic = (_fit_polynomial(DURATIONS, rates, degree).predict(grid) for degree in (2, 3))
    require(MIN_EXTRAPOLATED_RETENTION < cubic[-1] < MAX_EXTRAPOLATED_RETENTION and quadratic[-1] < rates[0])
    layers = [
        figures.line(grid, quadratic, name="Quadratic"),
        figures.line(grid, cubic, name="Cubic", style=1),
        figures.points(DURATIONS, rates, style=1),
    ]
    figure = figures.plot(layers, "Years insured", "Renewal rate (%)")
    return Extrapolation(DURATIONS[-1], EXTRAPOLATED_DURATION, quadratic[-1], cubic[-1], figure)


def build_band_figure(portfolio: Portfolio) -> Figure:
    """Return the quadratic through `portfolio` inside its band of two standard errors."""
    fit, ages = portfolio.polynomials[2], figures.grid(AGES[0], AGES[-1])
    means, margins = np.array(fit.predict(ages)), 2 * np.array(fit.compute_standard_errors(ages))
    band = figures.band(ages, means - margins, means + margins, name="± 2 SE")
    return Figure([_build_cost_panel(portfolio, [band, _build_curve_layer(fit, "Quadratic")])])


def build_degree_figure(portfolio: Portfolio) -> Figure:
    """Return one panel for each polynomial that is fitted to `portfolio`."""
    return Figure(
        [
            _build_cost_panel(portfolio, [_build_curve_layer(fit)], f"Degree {degree}")
            for degree, fit in portfolio.polynomials.items()
        ]
    )


def build_basis_figure(portfolio: Portfolio) -> Figure:
    """Return the step function through `portfolio`, beside its spline and its high-degree polynomial."""
    edges = (AGES[0], *STEP_CUTS, AGES[-1])
    heights = portfolio.step_function.predict(edges[:-1])
    step_layer = figures.line(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2))
    curves = [
        _build_curve_layer(portfolio.spline, "Natural spline"),
        _build_curve_layer(portfolio.polynomials[HIGH_DEGREE], f"Degree {HIGH_DEGREE}", style=1),
    ]
    return Figure(
        [
            _build_cost_panel(portfolio, [step_layer], "Step function"),
            _build_cost_panel(portfolio, curves, f"{len(SPLINE_KNOTS)} coefficients each"),
        ]
    )


def build_logistic_figure(coefficients: Vector) -> Figure:
    """Return the log-odds and the probability of a logistic quadratic with `coefficients`, about its peak."""
    b0, b1, b2 = map(float, coefficients)
    x = np.array(figures.grid(0, -b1 / (2 * b2) + (PLOTTED_LOG_ODDS_DROP / -b2) ** 0.5))
    log_odds = b0 + b1 * x + b2 * x**2
    return Figure(
        [
            Panel([figures.line(x, log_odds)], "x", "Log-odds", "A parabola"),
            Panel([figures.line(x, 1 / (1 + np.exp(-log_odds)))], "x", "Probability", "The same model"),
        ]
    )


def build_design(x: Sequence[Number], degree: int) -> Matrix:
    """Return the design matrix of a polynomial of `degree` at `x`."""
    return power_design(vector(x), degree)


def compute_square_correlation(x: Sequence[int]) -> float:
    """Return the sample correlation of `x` with its squares."""
    return float(np.corrcoef(x, np.square(x))[0, 1])

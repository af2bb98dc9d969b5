"""The simulated data and the figures of the lesson on splines and additive models."""

from collections.abc import Sequence
from functools import cache
from math import exp
from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Layer, Panel
from srmgen.kinds.polynomial._lesson import AGE_LABEL, COST_LABEL, FittedCurve
from srmgen.kinds.splines._figures import KNOT_EPSILON, build_float_spline
from srmgen.kinds.splines.gam_predict import MAX_X, MIN_X
from srmgen.sampling.random import Random, require
from srmgen.stats.basis import INTERCEPT, natural_spline, spline, steps, truncated_power
from srmgen.stats.exact import Number, Vector, exact
from srmgen.stats.splines import LocalFit, build_smoother_matrix

AGES = range(18, 83, 2)
AGE_GRID = range(AGES[0], AGES[-1] + 1)
BASE_COST_RANGE = (380, 440)
YOUNG_EXCESS_RANGE = (550, 700)  # at the youngest age
OLD_EXCESS_RANGE = (220, 300)  # at the oldest age
EXCESS_DECAY_YEARS = 8
COST_SD = 45
STEP_CUTS = (25, 35, 50, 70)
JOIN_AGE = 51
MIN_JUMP = 60  # of the unconstrained pieces, so that it is visible
SPLINE_KNOTS = (30, 42, 58, 70)
MAX_EDGE_ERROR_RATIO = 0.9  # of the natural spline's standard error to the cubic spline's
TARGET_AGE = 30
NEIGHBOR_COUNTS = (5, 9, 25)  # the middle one illustrates a single fit

POLICY_YEARS = range(1, 14)
ULTIMATE_LAPSE_RATE, INITIAL_EXCESS_LAPSE_RATE, LAPSE_DECAY = 4, 14, 0.7  # rates are in percent
LAPSE_SD = 0.8
PENALTIES = (exact(0.01), exact(3), exact(1000))
MIN_ERROR_RATIO = 1.2  # of each outer penalty's leave-one-out error to the middle one's
CURVE_POINT_COUNT = 61


class Portfolio(NamedTuple):
    """The average claim cost at each of `AGES`, and the curves that are fitted to it."""

    costs: list[int]
    joins: dict[str, FittedCurve]  # two cubics that meet at `join_age`, by the panel's title
    cubic_spline: FittedCurve
    natural_spline: FittedCurve
    ages: Sequence[int] = AGES
    join_age: int = JOIN_AGE
    knots: Sequence[int] = SPLINE_KNOTS
    target_age: int = TARGET_AGE
    neighbor_counts: Sequence[int] = NEIGHBOR_COUNTS


class SmoothingFit(NamedTuple):
    """The smoothing spline of the lapse rates at one `penalty`."""

    penalty: Number
    df: float
    training_mse: float
    leave_one_out_mse: float
    panel: Panel


def _fit_two_cubics(costs: Sequence[int], constraint_count: int) -> FittedCurve:
    # Each repeat of a knot removes one constraint.
    basis = INTERCEPT + spline([0] * (4 - constraint_count))
    return FittedCurve(AGES, costs, lambda age: basis.row(age - JOIN_AGE))


def _compute_limits_at_join(fit: FittedCurve) -> list[float]:
    return fit.predict([JOIN_AGE - KNOT_EPSILON, JOIN_AGE + KNOT_EPSILON])


def draw_portfolio(rng: Random) -> Portfolio:
    """Draw claim costs that fall steeply for young drivers, level off, and rise for old ones."""
    base, young, old = (rng.uniform(*r) for r in (BASE_COST_RANGE, YOUNG_EXCESS_RANGE, OLD_EXCESS_RANGE))
    means = (
        base
        + young * exp((AGES[0] - age) / EXCESS_DECAY_YEARS)
        + old * exp((age - AGES[-1]) / EXCESS_DECAY_YEARS)
        for age in AGES
    )
    costs = [round(rng.normal(mean, COST_SD)) for mean in means]
    joins = {"No constraint": _fit_two_cubics(costs, 0)}
    require(np.ptp(_compute_limits_at_join(joins["No constraint"])) > MIN_JUMP)
    joins |= {"Equal values": _fit_two_cubics(costs, 1), "Cubic spline": _fit_two_cubics(costs, 3)}
    cubic = FittedCurve(AGES, costs, (INTERCEPT + spline(SPLINE_KNOTS)).row)
    natural = FittedCurve(AGES, costs, (INTERCEPT + natural_spline((AGES[0], *SPLINE_KNOTS, AGES[-1]))).row)
    cubic_error, natural_error = (fit.compute_standard_errors(AGES[-1:])[0] for fit in (cubic, natural))
    require(natural_error < MAX_EDGE_ERROR_RATIO * cubic_error)
    return Portfolio(costs, joins, cubic, natural)


def _build_cost_panel(portfolio: Portfolio, layers: list[Layer], title: str = "") -> Panel:
    return Panel([*layers, figures.points(AGES, portfolio.costs, style=1)], AGE_LABEL, COST_LABEL, title)


def build_step_figure(portfolio: Portfolio) -> Figure:
    """Return the step function through `portfolio`."""
    edges = (AGES[0], *STEP_CUTS, AGES[-1])
    means = FittedCurve(AGES, portfolio.costs, steps(STEP_CUTS, first=True).row).predict(edges[:-1])
    layers = [figures.line(edges[index : index + 2], (mean, mean)) for index, mean in enumerate(means)]
    return Figure([_build_cost_panel(portfolio, layers)])


def build_join_figure(portfolio: Portfolio) -> Figure:
    """Return one panel for each way in which two cubics through `portfolio` may be joined."""
    left, right = range(AGES[0], JOIN_AGE), range(JOIN_AGE + 1, AGES[-1] + 1)
    panels = []
    for title, fit in portfolio.joins.items():
        left_limit, right_limit = _compute_limits_at_join(fit)
        pieces = [
            figures.line([*left, JOIN_AGE], [*fit.predict(left), left_limit]),
            figures.line([JOIN_AGE, *right], [right_limit, *fit.predict(right)]),
        ]
        panels.append(_build_cost_panel(portfolio, pieces, title))
    return Figure(panels)


def build_truncated_power_figure(knot: int) -> Figure:
    """Return the truncated line and the truncated cube at `knot`."""
    x = figures.grid(0, 2 * knot)
    return Figure(
        [
            Panel([figures.line(x, [truncated_power(t, knot, degree) for t in x])], "x", "Value", title)
            for degree, title in ((1, "Truncated line"), (3, "Truncated cube"))
        ]
    )


def build_boundary_figure(portfolio: Portfolio) -> Figure:
    """Return the cubic and the natural spline through `portfolio`, with bands of two standard errors."""
    panels = []
    for title, fit in (("Cubic", portfolio.cubic_spline), ("Natural cubic", portfolio.natural_spline)):
        means, errors = np.array(fit.predict(AGE_GRID)), np.array(fit.compute_standard_errors(AGE_GRID))
        band = figures.band(AGE_GRID, means - 2 * errors, means + 2 * errors)
        panels.append(_build_cost_panel(portfolio, [band, figures.line(AGE_GRID, means)], title))
    return Figure(panels)


def _fit_smoothing_spline(rates: list[float], penalty: Number) -> SmoothingFit:
    smoother = _build_smoother(penalty)
    fitted = smoother @ rates
    residuals, grid = rates - fitted, figures.grid(POLICY_YEARS[0], POLICY_YEARS[-1], CURVE_POINT_COUNT)
    # The smoothing spline is the natural spline that interpolates its own fitted values. Each is listed
    # twice, because FittedCurve needs residual degrees of freedom.
    curve = FittedCurve(
        [*POLICY_YEARS] * 2, [*fitted] * 2, (INTERCEPT + natural_spline(POLICY_YEARS)).row
    ).predict(grid)
    layers = [figures.line(grid, curve), figures.points(POLICY_YEARS, rates, style=1)]
    return SmoothingFit(
        penalty=penalty,
        df=float(smoother.trace()),
        training_mse=float(np.mean(residuals**2)),
        leave_one_out_mse=float(np.mean((residuals / (1 - smoother.diagonal())) ** 2)),
        panel=Panel(layers, "Policy year", "Lapse rate (%)", f"λ = {float(penalty):g}"),
    )


@cache
def _build_smoother(penalty: Number) -> np.ndarray:
    return np.array(build_smoother_matrix(POLICY_YEARS, penalty), dtype=float)


def draw_smoothing_fits(rng: Random) -> list[SmoothingFit]:
    """Draw lapse rates and smooth them at each of `PENALTIES`, of which the middle one predicts best."""
    rates = [
        rng.normal(ULTIMATE_LAPSE_RATE + INITIAL_EXCESS_LAPSE_RATE * LAPSE_DECAY**year, LAPSE_SD)
        for year in POLICY_YEARS
    ]
    rough, balanced, stiff = fits = [_fit_smoothing_spline(rates, penalty) for penalty in PENALTIES]
    require(
        MIN_ERROR_RATIO * balanced.leave_one_out_mse < min(rough.leave_one_out_mse, stiff.leave_one_out_mse)
    )
    return fits


def build_smoothing_figure(fits: Sequence[SmoothingFit]) -> Figure:
    """Return one panel for each of `fits`."""
    return Figure([fit.panel for fit in fits])


def _fit_local_line(portfolio: Portfolio, target: int, neighbor_count: int) -> LocalFit:
    offsets = [age - target for age in AGES]
    bandwidth = sorted(map(abs, offsets))[neighbor_count]
    return LocalFit(offsets, portfolio.costs, [max(bandwidth - abs(u), 0) for u in offsets], 1)


def build_local_figure(portfolio: Portfolio) -> Figure:
    """Return one local line through `portfolio`, beside the whole curves of a narrow and a wide span."""
    narrow, middle, wide = NEIGHBOR_COUNTS
    fit = _fit_local_line(portfolio, TARGET_AGE, middle)
    neighbors = [(u, y) for u, y, weight in zip(fit.u, fit.y, fit.weights, strict=True) if weight]
    ages = [TARGET_AGE + u for u, _ in neighbors]
    unused_points = [(age, cost) for age, cost in zip(AGES, portfolio.costs, strict=True) if age not in ages]
    single_fit = [
        figures.line(ages, [fit.value + fit.slope * u for u, _ in neighbors]),
        figures.points(ages, [y for _, y in neighbors]),
        figures.points(*zip(*unused_points, strict=True), style=1),
    ]
    curves = [
        figures.line(
            AGES,
            [_fit_local_line(portfolio, age, count).value for age in AGES],
            name=f"{count} neighbors",
            style=style,
        )
        for style, count in enumerate((narrow, wide))
    ]
    return Figure(
        [
            Panel(single_fit, AGE_LABEL, COST_LABEL, f"The fit at age {TARGET_AGE}"),
            _build_cost_panel(portfolio, curves, "Repeated at every age"),
        ]
    )


def build_component_figure(curve: Vector, hinge: Vector, knot: Number, effects: Vector) -> Figure:
    """Return an additive model's components: the polynomial `curve`, `hinge` at `knot`, and `effects`."""
    x = figures.grid(MIN_X, MAX_X, 2 * (MAX_X - MIN_X) + 1)
    first, second = build_float_spline(curve, (), len(curve) - 1), build_float_spline(hinge, [knot], 1)
    levels = range(1, len(effects) + 1)
    ticks = [(float(level), str(level)) for level in levels]
    return Figure(
        [
            Panel([figures.line(x, map(first, x))], "First predictor", "Contribution"),
            Panel([figures.line(x, map(second, x))], "Second predictor", "Contribution"),
            Panel([figures.bars(levels, effects)], "Level of the factor", "Contribution", x_ticks=ticks),
        ]
    )

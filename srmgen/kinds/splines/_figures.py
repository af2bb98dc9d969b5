"""The plot of a fitted spline or step function."""

from collections.abc import Callable, Sequence

from srmgen import figures
from srmgen.kinds import Number, Setting
from srmgen.kinds.splines._knots import build_basis

PLOT_POINT_COUNT = 31
KNOT_EPSILON = 1e-9  # the curve is evaluated on both sides of a knot, so that a jump is vertical


def build_float_spline(
    coefficients: Sequence[Number], knots: Sequence[Number], degree: int
) -> Callable[[float], float]:
    """Return the spline of `degree` with `coefficients` and `knots`, as a function of a float."""
    basis, weights = build_basis(degree, figures.floats(knots)), figures.floats(coefficients)
    return lambda x: sum(weight * float(entry) for weight, entry in zip(weights, basis.row(x), strict=True))


def plot_curve(
    setting: Setting,
    curve: Callable[[float], float],
    *,
    knots: Sequence[Number],
    x_range: tuple[Number, Number],
    points: figures.Layer,
) -> figures.Figure:
    """Return the plot of `curve` over `x_range`, with `points` and a dotted line at each of `knots`."""
    cuts = figures.floats(knots)
    near_knots = [cut + offset for cut in cuts for offset in (-KNOT_EPSILON, KNOT_EPSILON)]
    x = sorted([*figures.grid(*x_range, PLOT_POINT_COUNT), *near_knots])
    fit = figures.line(x, map(curve, x))
    y_range = min(fit.y + points.y), max(fit.y + points.y)
    knot_lines = [figures.line([cut, cut], y_range, style=2) for cut in cuts]
    return figures.plot([*knot_lines, fit, points], setting.x.axis_label, setting.y.axis_label)

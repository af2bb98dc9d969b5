"""Scenarios in which the shape of a fitted curve is plausible."""

from collections.abc import Sequence
from math import ceil, floor
from typing import SupportsFloat

import numpy as np

from srmgen import figures
from srmgen.kinds import Number, Random, Setting, Vector
from srmgen.kinds.splines._figures import build_float_spline

MAX_REVERSAL_RATIO = 0.3  # of a curve's largest move against its trend to its largest move with it


def _measure_moves(curve: Sequence[SupportsFloat]) -> tuple[float, float]:
    """Return the largest rise and the largest fall from one value of `curve` to a later one."""
    values = np.array(figures.floats(curve))
    return (values - np.minimum.accumulate(values)).max(), (np.maximum.accumulate(values) - values).max()


def has_reversal(curve: Sequence[SupportsFloat]) -> bool:
    """Return whether `curve`, which is in order of x, both rises and falls substantially."""
    smaller, larger = sorted(_measure_moves(curve))
    return bool(smaller > MAX_REVERSAL_RATIO * larger)


def draw_curve_scenario(
    rng: Random, x: Sequence[Number], y: Sequence[Number], curve: Sequence[SupportsFloat]
) -> Setting:
    """Draw a scenario that admits `x`, `y` and the shape of `curve`, which is in order of x."""
    rise, fall = _measure_moves(curve)
    return Setting.draw(rng, x=x, y=y, slopes=[1 if rise > fall else -1], has_reversal=has_reversal(curve))


def draw_spline_scenario(
    rng: Random, coefficients: Vector, knots: Vector, degree: int, max_x: Number
) -> Setting:
    """Draw a scenario for the spline with `coefficients`, `knots` and `degree`, from 0 to `max_x`."""
    x = range(int(max_x) + 1)
    curve = list(map(build_float_spline(coefficients, knots, degree), x))
    return draw_curve_scenario(rng, x, [floor(min(curve)), ceil(max(curve))], curve)

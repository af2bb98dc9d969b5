"""Drawing splines in truncated-power form for hand calculation."""

from collections.abc import Sequence

from srmgen.sampling.random import Random
from srmgen.stats.exact import Number, Vector, vector

FIRST_KNOT_RANGE = (1, 3)  # keeps the powers of x small
KNOT_GAP_RANGE = (2, 3)  # leaves an integer strictly between adjacent knots
INTERCEPT_RANGE = (12, 60)  # large enough that the curve usually stays positive
# By degree: the step of each power's coefficient, then that of the knots' coefficients.
COEFFICIENT_STEPS = frozendict({1: (0.5, 0.5), 2: (0.5, 0.1, 0.1), 3: (0.5, 0.1, 0.01, 0.05)})
MAX_POWER_STEP_COUNT = 6  # keeps each term small relative to the intercept
MAX_KNOT_STEP_COUNT = 7  # slightly larger, so that a knot can reverse the highest power


def draw_knots(rng: Random, count: int) -> Vector:
    """Draw `count` increasing integer knots. A single knot is shifted by 1 toward the center."""
    knots = [rng.integer(*FIRST_KNOT_RANGE) + (count == 1)]
    while len(knots) < count:
        knots.append(knots[-1] + rng.integer(*KNOT_GAP_RANGE))
    return vector(knots)


def draw_spline(rng: Random, degree: int, knots: Sequence[Number]) -> Vector:
    """Draw the coefficients of a spline of `degree` with `knots`.

    Signs alternate from the highest power onward, which limits the growth of the curve.
    """
    *power_steps, knot_step = COEFFICIENT_STEPS[degree]
    coefficients = [
        rng.number(*INTERCEPT_RANGE),
        *(rng.signed(step, MAX_POWER_STEP_COUNT * step, step) for step in power_steps),
    ]
    for _ in knots:
        sign = -1 if coefficients[-1] > 0 else 1
        coefficients.append(sign * rng.number(knot_step, MAX_KNOT_STEP_COUNT * knot_step, knot_step))
    return tuple(coefficients)

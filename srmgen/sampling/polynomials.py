"""Drawing polynomial coefficients, predictor values and responses for hand calculation."""

from collections.abc import Sequence

from sympy import Rational

from srmgen.sampling.random import Random, require
from srmgen.sampling.residuals import draw_response
from srmgen.stats.exact import Vector, subtracted, times, vector
from srmgen.stats.polynomials import power_design

HALF = Rational(1, 2)

MAX_POINT_COUNT = 8  # keeps the sums of powers short
MAX_ABS_X = 2  # keeps high powers of x small
EXTENDED_MAX_ABS_X = 3  # for a quadratic, or a symmetric design, whose odd sums of powers vanish
EXTENDED_RANGE_PROBABILITY = 0.4  # varies the quadratic designs
SATURATED_PROBABILITY = 0.05  # of allowing as few distinct values as coefficients

DATA_INTERCEPT_RANGE = (8, 45)  # within the response range of most scenarios
MAX_ABS_COEFFICIENTS = (0, 6, 3, 2, 1)  # by power; decreasing, so that no term dominates
RESIDUAL_UNITS = (1, 1, HALF, Rational(3, 4))  # responses have at most two decimal places
MAX_RESIDUAL_RANGE = (4, 6)  # small enough to square mentally

CURVE_INTERCEPT_RANGE = (4, 30)  # comparable to the other terms at the largest x
CURVE_INTERCEPT_STEPS = (1, HALF, 0.2)  # at most one decimal place
LEADING_DIGIT_RANGE = (1, 9)  # a coefficient has one significant digit before it is halved
SLOPE_MULTIPLIERS = (1, HALF)
HIGHER_POWER_MULTIPLIERS = (1, 1, HALF)  # halved less often, since they already have decimal places


def draw_predictor_values(
    rng: Random, degree: int, *, symmetric: bool, max_extra_points: int = 4
) -> tuple[int, ...]:
    """Draw sorted integers near zero: `degree` + 1, and up to `max_extra_points` more, with repeats.

    They are symmetric about zero if and only if `symmetric` is true.
    """
    # One extra point determines the residuals up to scale, so the maximum of three draws makes it rare.
    extra_count = max(rng.integer(1, max_extra_points) for _ in range(3))
    count = min(MAX_POINT_COUNT, degree + 1 + extra_count)
    is_extended = symmetric or (degree == 2 and rng.chance(EXTENDED_RANGE_PROBABILITY))
    max_x = EXTENDED_MAX_ABS_X if is_extended else MAX_ABS_X
    # With only degree + 1 distinct values, the curve passes through the mean response at each of them.
    distinct_count = degree + (1 if rng.chance(SATURATED_PROBABILITY) else 2)
    if symmetric:
        positive = rng.sample(range(1, max_x + 1), min(max_x, (distinct_count + 1 - count % 2) // 2))
        nonnegative = positive + [rng.integer(0, max_x) for _ in range(count // 2 - len(positive))]
        x = [*nonnegative, *(-value for value in nonnegative), *[0] * (count % 2)]
    else:
        x = rng.sample(range(-MAX_ABS_X, max_x + 1), distinct_count)
        x += [rng.integer(-MAX_ABS_X, max_x) for _ in range(count - len(x))]
        require(sorted(x) != sorted(-value for value in x))
    # If the residuals come from the repeats alone, two are required.
    require(len(set(x)) > degree + 1 or (len(set(x)) > degree and count > degree + 2))
    return tuple(sorted(x))


def draw_polynomial_response(rng: Random, x: Sequence[int], degree: int, *, integer_valued: bool) -> Vector:
    """Draw a response at `x` whose fit of `degree` has short coefficients and small residuals.

    With `integer_valued`, the coefficients and residuals are integers.
    """
    step = 1 if integer_valued else HALF
    coefficients = [
        rng.number(*DATA_INTERCEPT_RANGE, step),
        *(rng.signed(step, MAX_ABS_COEFFICIENTS[power], step) for power in range(1, degree + 1)),
    ]
    if not integer_valued and degree > 2:
        coefficients[-1] /= 2
    unit = 1 if integer_valued else rng.choice(RESIDUAL_UNITS)
    max_residual = rng.integer(*MAX_RESIDUAL_RANGE)
    design = power_design(x, degree)
    y = draw_response(rng, design, coefficients, largest=max_residual, unit=unit)
    # A real fit does not pass exactly through most of its points.
    require(2 * subtracted(y, times(design, coefficients)).count(0) < len(y))
    return y


def draw_polynomial_coefficients(rng: Random, degree: int, max_x: int) -> Vector:
    """Draw short coefficients up to `degree` whose terms have comparable magnitudes at `max_x`."""
    coefficients = [rng.number(*CURVE_INTERCEPT_RANGE, rng.choice(CURVE_INTERCEPT_STEPS))]
    for power in range(1, degree + 1):
        scale = Rational(1, 10 ** (len(str(max_x**power)) - 1))
        multipliers = SLOPE_MULTIPLIERS if power == 1 else HIGHER_POWER_MULTIPLIERS
        coefficients.append(rng.signed(*LEADING_DIGIT_RANGE) * scale * rng.choice(multipliers))
    return vector(coefficients)

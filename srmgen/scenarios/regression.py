"""Drawing a general scenario in which a line, curve or regression summary is plausible."""

from collections.abc import Sequence

from sympy import Rational

from srmgen.sampling.polynomials import HALF, draw_polynomial_response
from srmgen.sampling.random import Random, require
from srmgen.scenarios.scenario import Scenario
from srmgen.stats.coding import encode_baseline_coefficients
from srmgen.stats.exact import Number, Vector
from srmgen.stats.polynomials import evaluate
from srmgen.stats.straight_line import compute_intercept

LINE_MINIMUM_RANGE = (8, 45)  # within the response range of most scenarios
RESIDUAL_MARGIN = 5  # allows for observations on either side of a line
RESPONSE_SD_MULTIPLES = (2, 6)  # a positive response, two standard deviations either side of its mean
GRAM_PREDICTOR_RANGE = (1, 9)  # covers the predictors of draw_gram_matrix
MAX_CURVE_RATIO = 5  # a mean changes by a smaller factor over a short interval

GROUP_COUNT = 3
GROUP_MAX_X = 12  # within the range of most predictors
GROUP_INTERCEPT_RANGE = (8, 30)  # lower than LINE_MINIMUM_RANGE, since offsets are added
# These are multiples of 3 in their last digit, so that a mean over the groups is a short decimal.
GROUP_INTERCEPT_OFFSETS = tuple(Rational(3 * index, 2) for index in range(10))
GROUP_SLOPES = tuple(Rational(3 * index, 10) for index in range(1, 10))


def draw_scenario_and_intercept(
    rng: Random, slope: Number, low: Number, high: Number
) -> tuple[Scenario, Number]:
    """Draw a scenario and an intercept for which a line with `slope` is plausible from `low` to `high`."""
    minimum = rng.number(*LINE_MINIMUM_RANGE)
    intercept = Rational(int(compute_intercept(low if slope > 0 else high, minimum, slope)))
    require(intercept > 0)
    y_range = minimum - RESIDUAL_MARGIN, minimum + abs(slope) * (high - low) + RESIDUAL_MARGIN
    return Scenario.draw(rng, slopes=[slope], y=y_range, x=[low, high]), intercept


def draw_scenario_for_variance(rng: Random, variance: Number) -> Scenario:
    """Draw a scenario in which a response with `variance` is plausible."""
    sd = float(variance) ** 0.5
    return Scenario.draw(rng, y=[multiple * sd for multiple in RESPONSE_SD_MULTIPLES])


def draw_scenario_for_gram_matrix(rng: Random, slopes: Vector, y: Vector) -> Scenario:
    """Draw a scenario for the predictors of `draw_gram_matrix`, with `slopes` and responses `y`."""
    return Scenario.draw(rng, y=y, x=GRAM_PREDICTOR_RANGE, x2=GRAM_PREDICTOR_RANGE, slopes=slopes)


def draw_group_lines(rng: Random, baseline_index: int) -> tuple[Scenario, Vector, Vector]:
    """Draw a scenario, and intercepts and slopes for three levels, coded against `baseline_index`.

    Both increase along the `ascending_levels` of the scenario's second factor, so lines cross at a positive x
    only if that factor has no order.
    """
    minimum = rng.number(*GROUP_INTERCEPT_RANGE)
    intercepts = [minimum + offset for offset in rng.sample(GROUP_INTERCEPT_OFFSETS, GROUP_COUNT)]
    slopes = rng.sample(GROUP_SLOPES, GROUP_COUNT)
    maximum = max(intercepts) + GROUP_MAX_X * max(slopes)
    scenario = Scenario.draw(rng, slopes=slopes[:1], y=[minimum, maximum], x=[1, GROUP_MAX_X])
    factor = scenario.factors[1]
    return (
        scenario,
        encode_baseline_coefficients(factor.arrange_by_level(intercepts), baseline_index),
        encode_baseline_coefficients(factor.arrange_by_level(slopes), baseline_index),
    )


def draw_polynomial_data(
    rng: Random, x: Sequence[int], degree: int, *, integer_valued: bool
) -> tuple[Scenario, Vector]:
    """Draw a scenario and a response at `x` for a fit of `degree`, in integers if `integer_valued`."""
    y = draw_polynomial_response(rng, x, degree, integer_valued=integer_valued)
    return Scenario.for_points(rng, x, y), y


def draw_scenario_for_curve(rng: Random, coefficients: Sequence[Number], x: Sequence[Number]) -> Scenario:
    """Draw a scenario for the polynomial with `coefficients`, at `x` and the midpoint of its range."""
    x = (*x, (min(x) + max(x)) * HALF)
    y = [evaluate(coefficients, value) for value in x]
    require(max(y) < MAX_CURVE_RATIO * min(y))
    return Scenario.for_points(rng, x, y)

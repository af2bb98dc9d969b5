"""The value and slope of a spline, from its coefficients in the truncated-power or the natural basis."""

from collections.abc import Sequence
from typing import Self

from srmgen import figures
from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct_count, require_increasing
from srmgen.kinds.splines._figures import build_float_spline, plot_curve
from srmgen.kinds.splines._knots import sort_knots, validate_spline
from srmgen.kinds.splines._scenarios import draw_spline_scenario
from srmgen.sampling.splines import draw_knots, draw_spline
from srmgen.stats.exact import dot, multiplied, scaled, total
from srmgen.stats.polynomials import derivative, evaluate
from srmgen.stats.splines import build_spline_row, compute_truncated_cube_weights

# (degree, number of knots)
SHAPES_BY_LEVEL = frozendict({1: ((1, 2), (1, 3)), 2: ((3, 2), (3, 2), (2, 3)), 3: ((3, 3),)})
NATURAL_PROBABILITY = 0.7  # at level 3
NATURAL_CUBE_COEFFICIENT_RANGE = (0.01, 0.06, 0.01)
EXTRAPOLATION_PROBABILITY = 0.4  # that x0 may be beyond the last knot
MAX_EXTRAPOLATION = 3
MAX_NATURAL_KNOT_COUNT = 10  # the template writes a basis function's subscript as one digit


def _convert_to_truncated_powers(coefficients: Vector, knots: Vector) -> Vector:
    """Return the truncated-power form of the natural spline with `coefficients` and `knots`."""
    # Each curved basis function involves its own knot and the last two.
    weights = [
        scaled(compute_truncated_cube_weights((knot, *knots[-2:])), coefficient)
        for knot, coefficient in zip(knots[:-2], coefficients[2:], strict=True)
    ]
    first, second_last, last = zip(*weights, strict=True)
    return (*coefficients[:2], 0, 0, *first, total(second_last), total(last))


class Evaluate(Kind):
    """Variants: `coefficients` are in the truncated-power basis or, if `natural`, the natural basis."""

    setting: Setting
    degree: int = given("Degree of the spline", minimum=1, maximum=9)
    knots: Vector = given(
        "Knots; for a natural spline, including the two boundary knots", length=(1, MAX_LIST_LENGTH)
    )
    coefficients: Vector = given("Coefficients of 1, x, ..., x^degree, then of each knot's truncated power")
    x0: Number = given("Where the spline is evaluated")
    natural: bool = given(
        "Whether 'coefficients' are those of 1, x and the natural basis functions, one for each knot",
        default=False,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        degree, knot_count = rng.choice(SHAPES_BY_LEVEL[level])
        knots, natural = draw_knots(rng, knot_count), level == 3 and rng.chance(NATURAL_PROBABILITY)
        coefficients = draw_spline(rng, degree, knots)
        if natural:
            denominators = (knots[2] - knots[0]) * (knots[2] - knots[1])  # of the natural basis function
            coefficients = (*coefficients[:2], denominators * rng.signed(*NATURAL_CUBE_COEFFICIENT_RANGE))
        max_x0 = knots[-1] + (MAX_EXTRAPOLATION if rng.chance(EXTRAPOLATION_PROBABILITY) else -1)
        x0 = rng.number(knots[-2] + 1, max_x0)
        require(x0 not in knots and x0 > knots[0] + 1)
        truncated_coefficients = (
            _convert_to_truncated_powers(coefficients, knots) if natural else coefficients
        )
        setting = draw_spline_scenario(rng, truncated_coefficients, knots, degree, max(x0, knots[-1]) + 1)
        return cls(
            setting=setting, degree=degree, knots=knots, coefficients=coefficients, x0=x0, natural=natural
        )

    def validate_givens(self) -> None:
        if not self.natural:
            validate_spline(self.degree, self.knots, self.coefficients)
            return
        self.require_given("degree", self.degree == 3, f"must be 3 for a natural spline; got {self.degree}")
        require_distinct_count("knots", self.knots, 3)
        require_increasing("knots", self.knots)
        requirement = (
            f"must have at most {MAX_NATURAL_KNOT_COUNT} entries if 'natural'; got {len(self.knots)}"
        )
        self.require_given("knots", len(self.knots) <= MAX_NATURAL_KNOT_COUNT, requirement)
        self.require_equal_lengths("knots", "coefficients")

    def solve(self) -> Asks:
        if self.natural:
            self.truncated_coefficients = _convert_to_truncated_powers(self.coefficients, self.knots)
        else:
            self.knots, self.coefficients = sort_knots(self.degree, self.knots, self.coefficients)
            self.truncated_coefficients = self.coefficients
        self.power_coefficients = self.truncated_coefficients[: self.degree + 1]
        self.knot_coefficients = self.truncated_coefficients[self.degree + 1 :]
        self.active_knots = [knot for knot in self.knots if knot < self.x0]
        self.distances = [self.x0 - knot for knot in self.knots]
        self.active_distances = self.distances[: len(self.active_knots)]
        self.last_distance_only = [*[0] * (len(self.active_knots) - 1), *self.active_distances[-1:]]
        yield from self._solve_value()
        if self.level > 1 and self.degree > 1:
            yield from self._solve_slope()

    def _sum_knot_terms(self, distances: Sequence[Number], power: int) -> Number:
        """Return the sum of each knot's coefficient times its distance to `power`, for the first knots."""
        return dot(self.knot_coefficients[: len(distances)], [distance**power for distance in distances])

    def _solve_value(self) -> Asks:
        degree, x0 = self.degree, self.x0
        row = build_spline_row(x0, self.knots, degree)
        self.term_values = [term for term in multiplied(self.truncated_coefficients, row) if term != 0]
        self.fit = total(self.term_values)
        base = evaluate(self.power_coefficients, x0)
        mistakes = {
            "ignored-truncation": base + self._sum_knot_terms(self.distances, degree),
            "forgot-power": base + self._sum_knot_terms(self.active_distances, 1),
            "only-last-knot": base + self._sum_knot_terms(self.last_distance_only, degree),
            "dropped-knot-terms": base,
            "knot-not-subtracted": base + self._sum_knot_terms([x0] * len(self.active_knots), degree),
        }
        yield number("fit", self.fit, unit=self.setting.unit, intermediate=self.level == 3, mistakes=mistakes)

    def _solve_slope(self) -> Asks:
        degree = self.degree
        self.slope_power_coefficients = derivative(self.power_coefficients)
        self.slope_knot_coefficients = scaled(self.knot_coefficients, degree)
        self.slope_row = build_spline_row(self.x0, self.knots, degree - 1)
        base = evaluate(self.slope_power_coefficients, self.x0)
        self.slope = base + degree * self._sum_knot_terms(self.active_distances, degree - 1)
        mistakes = {
            "ignored-truncation": base + degree * self._sum_knot_terms(self.distances, degree - 1),
            "only-last-knot": base + degree * self._sum_knot_terms(self.last_distance_only, degree - 1),
            "dropped-knot-terms": base,
            "derivative-factor-lost": base + self._sum_knot_terms(self.active_distances, degree - 1),
            "power-not-lowered": base + degree * self._sum_knot_terms(self.active_distances, degree),
        }
        yield number("slope", self.slope, mistakes=mistakes, standalone=True)

    def curve_figure(self) -> figures.Figure:
        """Return the plot of the spline and its value at `x0`."""
        return plot_curve(
            self.setting,
            build_float_spline(self.truncated_coefficients, self.knots, self.degree),
            knots=self.knots,
            x_range=(min(0, self.x0 - 1, self.knots[0] - 1), max(self.x0, self.knots[-1]) + 1),
            points=figures.points([self.x0], [self.fit]),
        )

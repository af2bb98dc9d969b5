"""A spline in truncated-power form, as an ordinary polynomial on one region."""

from collections.abc import Iterable
from functools import reduce
from typing import Self

from srmgen.kinds import Asks, Kind, Random, Setting, Vector, given, polynomial_in_x
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.splines._knots import sort_knots, validate_spline
from srmgen.kinds.splines._scenarios import draw_spline_scenario
from srmgen.sampling.splines import draw_knots, draw_spline
from srmgen.stats.exact import added
from srmgen.stats.splines import expand_knot_term

# (degree, number of knots, number of knots to the left of the region)
SHAPES_BY_LEVEL = frozendict(
    {
        1: ((1, 2, 1), (1, 3, 2), (1, 2, 2)),
        2: ((3, 2, 1), (2, 3, 2)),
        3: ((3, 3, 2), (3, 3, 2), (3, 2, 2)),
    }
)
X_MARGIN = 2  # the curve is plausible this far beyond the last knot


class ExpandPiece(Kind):
    """Expand the truncated powers of the first `passed` knots, and collect the powers of x."""

    setting: Setting
    degree: int = given("Degree of the spline", minimum=1, maximum=9)
    knots: Vector = given("Knots", length=(1, MAX_LIST_LENGTH))
    coefficients: Vector = given("Coefficients of 1, x, ..., x^degree, then of each knot's truncated power")
    passed: int = given("Number of knots to the left of the region", minimum=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        degree, knot_count, passed = rng.choice(SHAPES_BY_LEVEL[level])
        knots = draw_knots(rng, knot_count)
        coefficients = draw_spline(rng, degree, knots)
        setting = draw_spline_scenario(rng, coefficients, knots, degree, knots[-1] + X_MARGIN)
        return cls(setting=setting, degree=degree, knots=knots, coefficients=coefficients, passed=passed)

    def validate_givens(self) -> None:
        validate_spline(self.degree, self.knots, self.coefficients)
        requirement = f"must be at most the number of 'knots' ({len(self.knots)}); got {self.passed}"
        self.require_given("passed", self.passed <= len(self.knots), requirement)

    def solve(self) -> Asks:
        degree, passed = self.degree, self.passed
        self.knots, self.coefficients = sort_knots(degree, self.knots, self.coefficients)
        self.power_coefficients = self.coefficients[: degree + 1]
        knot_terms = list(zip(self.coefficients[degree + 1 :], self.knots, strict=True))
        self.active_terms = active_terms = knot_terms[:passed]
        self.binomials = [expand_knot_term(1, knot, degree) for _, knot in active_terms]
        expansions = [expand_knot_term(coefficient, knot, degree) for coefficient, knot in knot_terms]
        self.expansions, self.later_expansions = expansions[:passed], expansions[passed:]

        def add_terms(terms: Iterable[Vector]) -> Vector:
            return reduce(added, terms, self.power_coefficients)

        self.piece = add_terms(self.expansions)
        self.prefer(self.piece[-1] != 0)
        mistakes = {
            "binomial-sign": add_terms(
                expand_knot_term(coefficient, -knot, degree) for coefficient, knot in active_terms
            ),
            "dropped-cross-terms": add_terms(
                (row[0], *[0] * (degree - 1), row[-1]) for row in self.expansions
            ),
            "included-later-knot": add_terms(expansions[: passed + 1]),
            "only-last-knot": add_terms(self.expansions[-1:]),
            "constant-unchanged": (self.power_coefficients[0], *self.piece[1:]),
        }
        yield polynomial_in_x("piece", self.piece, mistakes=mistakes)

"""Least-squares coefficients of a polynomial by hand, then the residual sum of squares."""

from typing import Self

from srmgen.kinds import Asks, Kind, Random, Setting, Vector, given, number, numbers
from srmgen.kinds.core.validation.lists import require_distinct_count
from srmgen.kinds.polynomial._limits import MAX_SINGLE_DIGIT_DEGREE
from srmgen.sampling.polynomials import draw_predictor_values
from srmgen.scenarios.regression import draw_polynomial_data
from srmgen.stats.elimination import run_gaussian_elimination
from srmgen.stats.exact import diagonal, mean, sum_of_squares, total
from srmgen.stats.least_squares import LeastSquares, residuals
from srmgen.stats.polynomials import power_design

# (degree, whether x is symmetric about zero, which splits the equations in two)
DESIGNS_BY_LEVEL = frozendict(
    {
        1: ((2, True),),
        2: ((2, False), (2, False), (3, True)),
        3: ((3, False), (4, True)),
    }
)


class Fit(Kind):
    """Solve the normal equations X'X b = X'y for a polynomial of `degree` through `x` and `y`."""

    setting: Setting
    x: Vector = given("Predictor values, in any order and with any repeats")
    y: Vector = given("Responses")
    degree: int = given("Degree of the polynomial", minimum=1, maximum=MAX_SINGLE_DIGIT_DEGREE)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        degree, is_symmetric = rng.choice(DESIGNS_BY_LEVEL[level])
        x = draw_predictor_values(rng, degree, symmetric=is_symmetric)
        setting, y = draw_polynomial_data(rng, x, degree, integer_valued=level == 1)
        return cls(setting=setting, x=x, y=y, degree=degree)

    def validate_givens(self) -> None:
        self.require_equal_lengths("x", "y")
        require_distinct_count("x", self.x, self.degree + 1)

    def solve(self) -> Asks:
        self.fit = fit = LeastSquares(power_design(self.x, self.degree), self.y)
        self.equations, self.triangle = run_gaussian_elimination(fit.gram, fit.moments)
        self.y_square_sum = sum_of_squares(self.y)
        self.line = line = LeastSquares(power_design(self.x, 1), self.y)
        yield numbers(
            "coefficients",
            fit.coefficients,
            mistakes={
                "intercept-equals-mean": (mean(self.y), *fit.coefficients[1:]),
                "fitted-each-term-alone": [
                    moment / square_sum
                    for moment, square_sum in zip(fit.moments, diagonal(fit.gram), strict=True)
                ],
                "kept-line-intercept": (*line.coefficients, *fit.coefficients[2:]),
                "reversed-order": fit.coefficients[::-1],
            },
        )
        yield number(
            "rss",
            fit.rss,
            low=0,
            follows=lambda coefficients: sum_of_squares(residuals(fit.design, self.y, coefficients)),
            mistakes={
                "divided-by-df": fit.s2 if fit.df > 0 else None,
                "residuals-not-squared": total(map(abs, fit.residuals)),
                "straight-line-rss": line.rss,
                "total-for-residual": fit.tss,
            },
        )

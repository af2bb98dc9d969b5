"""The approximate 95% band for a fitted polynomial at one point."""

from typing import Self

import sympy

from srmgen import figures
from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Setting, Vector, given, interval, number, require
from srmgen.kinds.core.rounding_error import compute_rounding_error, round_to_working_digits
from srmgen.kinds.core.validation.matrices import require_symmetric
from srmgen.kinds.polynomial._mistakes import NORMAL_QUANTILE, evaluate_without_powers
from srmgen.sampling.covariance import draw_polynomial_covariance
from srmgen.sampling.polynomials import draw_polynomial_coefficients
from srmgen.scenarios.regression import draw_scenario_for_curve
from srmgen.stats.exact import diagonal, dot, inverse, multiplied, plus_minus, quadratic_form, sqrt
from srmgen.stats.polynomials import evaluate, powers

DEGREE_BY_LEVEL = frozendict({1: 2, 2: 2, 3: 3})
# The data lie at consecutive integers. A design centered on 0 has zero covariances, so less working.
FIRST_X_VALUES_BY_LEVEL = frozendict({1: (-2, -3), 2: (0, 1), 3: (0, -2, -3)})
X_COUNT_RANGE = (5, 7)
FIT_TO_SE_RATIO_RANGE = (8, 40)  # the interval is positive, and its ends are distinguishable from its center
MIN_DIAGONAL_RATIO = 1.5  # ignoring the covariances changes the variance by at least this factor
MIN_VARIANCE_TO_ERROR_RATIO = 100  # where the error is that of working at 4 significant digits
PLOT_HALF_WIDTH = 1.7  # in standard deviations of x, which covers evenly spread data
PLOT_POINT_COUNT = 25


class PointwiseBand(Kind):
    """The interval fit ± 2 SE, where SE² = l'Cl for the design row l at `x0` and `covariance` C."""

    setting: Setting
    coefficients: Vector = given("Coefficients of the fitted curve, constant first", length=(2, 10))
    covariance: Matrix = given("Estimated covariance matrix of the coefficients")
    x0: Number = given("Where the interval is asked")

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        degree, first_x = DEGREE_BY_LEVEL[level], rng.choice(FIRST_X_VALUES_BY_LEVEL[level])
        x = range(first_x, 1 - first_x if first_x < 0 else first_x + rng.integer(*X_COUNT_RANGE))
        x0 = rng.number(2, x[-1])
        coefficients = draw_polynomial_coefficients(rng, degree, x[-1])
        fit = evaluate(coefficients, x0)
        require(fit > 0)
        target_se = float(fit) / rng.uniform(*FIT_TO_SE_RATIO_RANGE)
        covariance = draw_polynomial_covariance(rng, x, degree, x0, target_se)
        setting = draw_scenario_for_curve(rng, coefficients, x)
        return cls(setting=setting, coefficients=coefficients, covariance=covariance, x0=x0)

    def validate_givens(self) -> None:
        self.require_equal_lengths("coefficients", "covariance")
        require_symmetric("covariance", self.covariance)
        self.require_given(
            "covariance", sympy.Matrix(self.covariance).is_positive_definite, "must be positive definite"
        )

    def solve(self) -> Asks:
        self.row = row = powers(self.x0, len(self.coefficients) - 1)
        self.fit = fit = evaluate(self.coefficients, self.x0)
        self.variance = variance = quadratic_form(self.covariance, row)
        self.se = sqrt(variance)
        self.diagonal_sum = diagonal_sum = dot(diagonal(self.covariance), [entry**2 for entry in row])
        self.prefer(diagonal_sum > MIN_DIAGONAL_RATIO * variance)
        pairs = [(i, j) for j in range(len(row)) for i in range(j) if self.covariance[i][j]]
        self.cross_weights = [2 * row[i] * row[j] for i, j in pairs]
        self.covariances = [self.covariance[i][j] for i, j in pairs]
        self.off_diagonal_sum = variance - diagonal_sum
        variance_error = self._compute_variance_error()
        self.needs_all_digits = variance < MIN_VARIANCE_TO_ERROR_RATIO * variance_error
        self.prefer(not self.needs_all_digits)
        variance_tolerance = 0 if self.needs_all_digits else variance_error
        self.band = plus_minus(fit, 2 * self.se)
        unit, undoubled_variance = self.setting.unit, (diagonal_sum + variance) / 2
        yield number(
            "fit",
            fit,
            unit=unit,
            intermediate=True,
            mistakes={"x-in-square-column": evaluate_without_powers(self.coefficients, self.x0)},
        )
        yield number(
            "variance",
            variance,
            low=0,
            within=variance_tolerance,
            intermediate=True,
            mistakes={
                "diagonal-only": diagonal_sum,
                "cross-terms-not-doubled": undoubled_variance,
                "weights-not-squared": dot(diagonal(self.covariance), row),
                "se-for-variance": self.se,
            },
        )
        yield interval(
            "band",
            self.band,
            unit=unit,
            within=round_to_working_digits(2 * (self.se - sqrt(variance - variance_tolerance))),
            rivals=[plus_minus(fit, NORMAL_QUANTILE * self.se)],
            follows=lambda fit, variance: plus_minus(fit, 2 * sqrt(variance)),
            mistakes={
                "variance-for-se": plus_minus(fit, 2 * variance),
                "diagonal-only": plus_minus(fit, 2 * sqrt(diagonal_sum)),
                "one-se": plus_minus(fit, self.se),
                "cross-terms-not-doubled": plus_minus(fit, 2 * sqrt(undoubled_variance)),
            },
        )

    def _compute_variance_error(self) -> Number:
        """Return the greatest error of the variance if its terms and its two subtotals are rounded."""
        diagonal_terms = multiplied(diagonal(self.covariance), [entry**2 for entry in self.row])
        cross_terms = multiplied(self.cross_weights, self.covariances)
        return compute_rounding_error(*diagonal_terms, *cross_terms, self.diagonal_sum, self.off_diagonal_sum)

    def _estimate_data_range(self) -> tuple[float, float]:
        """Return an interval that covers `x0` and the data's x, whose moments are in the inverse of C."""
        moments = inverse(self.covariance)
        center = float(moments[0][1] / moments[0][0])
        half_width = PLOT_HALF_WIDTH * (float(moments[1][1] / moments[0][0]) - center**2) ** 0.5
        low = center - half_width
        if center > half_width / 2:  # the predictor is probably nonnegative
            low = max(low, 0)
        return min(low, float(self.x0)), max(center + half_width, float(self.x0))

    def band_figure(self) -> figures.Figure:
        """Return the plot of the fitted curve, its band and the interval at `x0`."""
        x = figures.grid(*self._estimate_data_range(), PLOT_POINT_COUNT)
        curve = figures.floats(self.coefficients)
        covariance = tuple(tuple(map(float, row)) for row in self.covariance)
        fits = [evaluate(curve, value) for value in x]
        margins = [2 * abs(quadratic_form(covariance, powers(value, len(curve) - 1))) ** 0.5 for value in x]
        low, high = zip(*map(plus_minus, fits, margins, strict=True), strict=True)
        layers = [
            figures.band(x, low, high, name="± 2 SE"),
            figures.line(x, fits, name="Fit"),
            figures.points([self.x0] * 2, self.band),
        ]
        return figures.plot(layers, self.setting.x.axis_label, self.setting.y.axis_label)

"""The gaussian family: exact least squares, reported in floats."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import hypot, sqrt
from operator import sub

from srmgen.errors import SrmgenError
from srmgen.solve.fitting.fit import (
    UPPER_QUANTILE_PROBABILITY,
    Fit,
    build_symmetric_interval,
    validate_design,
)
from srmgen.solve.fitting.results import Coefficient, GaussianSummary, Prediction
from srmgen.solve.formula.expressions import is_rounded
from srmgen.solve.formula.model import Model
from srmgen.stats import distributions
from srmgen.stats.conversions import round_to_float
from srmgen.stats.exact import Number, Vector, diagonal, sum_of_squares, vector
from srmgen.stats.least_squares import LeastSquares
from srmgen.stats.orthogonal import OrthogonalDesign


class GaussianFit(Fit):
    """The least-squares fit of `model`. Nested models use F = (reduction in RSS / df) / s^2."""

    def __init__(self, model: Model) -> None:
        if isinstance(model.y[0], str):
            raise SrmgenError(
                f"The response {model.response.source} holds text ('{model.y[0]}'), not numbers. "
                "For two categories, use --family binomial."
            )
        self.model, self.y = model, vector(model.y)
        # The offsets have a known coefficient of 1, so least squares fits what they leave.
        self._target = vector(map(sub, model.y, model.offsets, strict=True)) if model.offset_nodes else self.y
        self.least_squares = LeastSquares(model.design, self._target)
        self.orthogonal = self.least_squares.orthogonal
        validate_design(model, self.orthogonal)
        self._coordinates = self.orthogonal.compute_coordinates(
            self.orthogonal.project_response(self._target)
        )
        self.fitted = [
            round_to_float(fit) + float(offset)
            for fit, offset in zip(self.least_squares.fitted, model.offsets, strict=True)
        ]
        self.residuals = list(map(round_to_float, self.least_squares.residuals))
        self.residual_standard_error = sqrt(self.least_squares.s2) if self.df else None
        self.coefficients = self._build_coefficients()
        if not self.df:
            model.warnings.append(
                "There are as many coefficients as rows, so the fit passes through every point "
                "and has no standard errors."
            )

    def _build_coefficients(self) -> list[Coefficient]:
        coefficients = []
        names, variance_factors = self.model.basis.names, diagonal(self.least_squares.gram_inverse)
        for name, value, factor in zip(names, self.least_squares.coefficients, variance_factors, strict=True):
            standard_error = sqrt(self.least_squares.s2 * factor) if self.df else None
            t = float(value) / standard_error if standard_error else None
            p_value = None if t is None else float(2 * distributions.t_tail(abs(t), self.df))
            coefficients.append(Coefficient(name, float(value), standard_error, t, p_value))
        if self.model.has_intercept:
            gram = self.orthogonal.gram
            for index, coefficient in enumerate(coefficients[1:], 1):
                centered_sum_of_squares = gram[index][index] - gram[0][index] ** 2 / gram[0][0]
                coefficient.vif = float(variance_factors[index] * centered_sum_of_squares)
        return coefficients

    def _compute_leverages(self) -> list[float]:
        return [hypot(*row) ** 2 for row in self.orthogonal.compute_orthonormal_rows()]

    def _compute_pearson_squares(self) -> list[float | None]:
        s = self.residual_standard_error
        return [(residual / s) ** 2 if s else None for residual in self.residuals]

    def build_summary(self) -> GaussianSummary:
        intercept_count, rss = int(self.model.has_intercept), self.least_squares.rss
        (tss,) = self._compute_losses(self.orthogonal, [intercept_count])
        model_df = self.orthogonal.column_count - intercept_count
        f, p_value = self._compute_reduction_test(tss - rss, model_df) if model_df else (None, None)
        adjusted_r_squared = (
            1 - self.least_squares.s2 * (len(self.y) - intercept_count) / tss if tss and self.df else None
        )
        return GaussianSummary(
            rss=float(rss),
            tss=float(tss),
            residual_standard_error=self.residual_standard_error,
            r_squared=float(1 - rss / tss) if tss else None,
            adjusted_r_squared=None if adjusted_r_squared is None else float(adjusted_r_squared),
            f_statistic=f,
            f_df=model_df,
            f_p_value=p_value,
            is_exact=not (self.model.rounded_nodes or any(map(is_rounded, self.model.offset_nodes))),
        )

    @cached_property
    def critical_value(self) -> float:
        """The t quantile for a two-sided interval at CONFIDENCE_LEVEL."""
        return float(distributions.t_quantile(UPPER_QUANTILE_PROBABILITY, self.df))

    def predict(self, point: dict[str, str], row: Vector, offset: Fraction) -> Prediction:
        fitted_value = float(self.least_squares.predict(row)) + float(offset)
        if self.residual_standard_error is None:
            return Prediction(point, fitted_value, None, None)
        standard_error = sqrt(self.least_squares.fit_variance(row))
        return Prediction(
            point,
            fitted_value,
            standard_error,
            build_symmetric_interval(fitted_value, self.critical_value * standard_error),
            build_symmetric_interval(
                fitted_value, self.critical_value * hypot(standard_error, self.residual_standard_error)
            ),
        )

    def compute_confidence_band(self, row: Vector, offset: Fraction) -> tuple[float, float, float]:
        coordinates = self.orthogonal.compute_coordinates(self.orthogonal.project_row(row))
        fitted_value = float(offset) + sum(a * b for a, b in zip(coordinates, self._coordinates, strict=True))
        low, high = build_symmetric_interval(
            fitted_value, 2 * (self.residual_standard_error or 0) * hypot(*coordinates)
        )
        return low, fitted_value, high

    def _compute_losses(self, orthogonal: OrthogonalDesign, column_counts: Sequence[int]) -> list[Number]:
        response, total = orthogonal.project_response(self._target), sum_of_squares(self._target)
        return [total - orthogonal.compute_inverse_form(response, response, size) for size in column_counts]

    def _compute_reduction_test(self, reduction: Number, df: int) -> tuple[float | None, float | None]:
        if not self.residual_standard_error:
            return None, None
        f = float(reduction / df / self.least_squares.s2)
        return f, float(distributions.f_tail(f, df, self.df))

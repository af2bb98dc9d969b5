"""The binomial and Poisson families, iterated in floats on exactly orthogonalized columns."""

from collections.abc import Sequence
from fractions import Fraction
from math import isinf

import numpy as np
from msgspec.structs import replace

from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.solve.data import CellValue
from srmgen.solve.fitting.fit import (
    UPPER_QUANTILE_PROBABILITY,
    Fit,
    validate_design,
)
from srmgen.solve.fitting.results import Coefficient, GlmSummary, Prediction
from srmgen.solve.formula.expressions import format_cell_value
from srmgen.solve.formula.model import Model
from srmgen.solve.formula.variables import sort_levels
from srmgen.stats import distributions
from srmgen.stats.exact import Number, Vector
from srmgen.stats.glm_fitting import (
    MAX_ITERATIONS,
    BernoulliLikelihood,
    ConvergenceError,
    GlmResult,
    Likelihood,
    PoissonLikelihood,
    SeparationError,
    fit_glm,
)
from srmgen.stats.orthogonal import OrthogonalDesign, Projection

MAX_COUNT = 10**12


def _find_success_level(model: Model) -> CellValue:
    name, levels = model.response.source, sort_levels(model.y)
    if len(levels) == 1:
        raise SrmgenError(
            f"The response {name} is {format_cell_value(levels[0])} in every row, so nothing varies."
        )
    if len(levels) > 2 or not (isinstance(levels[0], str) or levels == [0, 1]):
        raise SrmgenError(
            f"A binomial response is 0 or 1, two categories, or a comparison such as I(wage > 250), "
            f"but {name} takes the values {format_truncated_list(list(map(format_cell_value, levels)), 4)}."
        )
    return levels[1]


class GlmFit(Fit):
    """A maximum-likelihood fit of `model` to the responses of `likelihood`, with a canonical link.

    Nested models use the chi-square test on the change in deviance.
    """

    success_level: str | None = None
    separation_message: str
    link_field: str  # the field of `Prediction` that holds the linear predictor

    def __init__(self, model: Model, likelihood: Likelihood) -> None:
        self.model, self._likelihood, self.y = model, likelihood, likelihood.y.tolist()
        self.orthogonal = OrthogonalDesign(model.design)
        validate_design(model, self.orthogonal)
        self._columns = np.array(self.orthogonal.compute_orthonormal_rows())
        self._offsets = np.array(model.offsets, float)
        self._fit = self._fit_columns(self._columns)
        eta = self._offsets + self._columns @ self._fit.coefficients
        self.fitted = likelihood.compute_means(eta).tolist()
        self._variances, self._raw_residuals = (
            likelihood.compute_variances(eta),
            likelihood.compute_residuals(eta),
        )
        self.residuals = np.copysign(
            np.sqrt(likelihood.compute_unit_deviances(eta)), self._raw_residuals
        ).tolist()
        self.critical_value = float(distributions.normal_quantile(UPPER_QUANTILE_PROBABILITY))
        self.coefficients = self._build_coefficients()

    def _build_coefficients(self) -> list[Coefficient]:
        coefficients = []
        for name, unit_projection in zip(
            self.model.basis.names, self.orthogonal.unit_projections, strict=True
        ):
            value, standard_error = self._estimate_linear_predictor(unit_projection)
            p_value = float(2 * distributions.normal_tail(abs(value / standard_error)))
            coefficients.append(Coefficient(name, value, standard_error, value / standard_error, p_value))
        if self.model.has_intercept:
            design = np.array(self.model.design, float)
            deviations = design - np.average(design, 0, self._variances)
            for coefficient, column in zip(coefficients[1:], deviations.T[1:], strict=True):
                coefficient.vif = float(self._variances @ (column * coefficient.standard_error) ** 2)
        return coefficients

    def _fit_columns(self, columns: np.ndarray) -> GlmResult:
        try:
            return fit_glm(columns, self._likelihood, self._offsets)
        except SeparationError as error:
            raise SrmgenError(self.separation_message.format(response=self.model.response.source)) from error
        except ConvergenceError as error:
            advice = (
                "Check that the offset is a logarithm." if self.model.offset_nodes else "Use fewer terms."
            )
            raise SrmgenError(f"The fit did not converge in {MAX_ITERATIONS} steps. {advice}") from error

    def _estimate_linear_predictor(self, projection: Projection) -> tuple[float, float]:
        coordinates = np.array(self.orthogonal.compute_coordinates(projection))
        return float(coordinates @ self._fit.coefficients), float(
            np.hypot.reduce(coordinates @ self._fit.covariance_factor, initial=0)
        )

    def _compute_leverages(self) -> list[float]:
        return list(map(float, self._variances * ((self._columns @ self._fit.covariance_factor) ** 2).sum(1)))

    def _compute_pearson_squares(self) -> list[float]:
        return list(map(float, self._raw_residuals**2 / np.maximum(self._variances, np.finfo(float).tiny)))

    def build_summary(self) -> GlmSummary:
        (null_deviance,) = self._compute_losses(self.orthogonal, [int(self.model.has_intercept)])
        log_likelihood = self._likelihood.compute_saturated_log_likelihood() - self._fit.deviance / 2
        return GlmSummary(
            deviance=self._fit.deviance,
            null_deviance=float(null_deviance),
            aic=2 * (self.orthogonal.column_count - log_likelihood),
            iteration_count=self._fit.iteration_count,
            pearson_statistic=sum(self._compute_pearson_squares()),
            success_level=self.success_level,
        )

    def _compute_interval(self, eta: float, half_width: float) -> tuple[float, float, float]:
        """Return the means at `eta` and at `half_width` on either side of it, in ascending order."""
        with np.errstate(over="ignore"):
            low, mean, high = self._likelihood.compute_means(eta + half_width * np.array([-1, 0, 1])).tolist()
        if isinf(high):
            raise OverflowError
        return low, mean, high

    def predict(self, point: dict[str, str], row: Vector, offset: Fraction) -> Prediction:
        eta, standard_error = self._estimate_linear_predictor(self.orthogonal.project_row(row))
        eta += float(offset)
        low, mean, high = self._compute_interval(eta, self.critical_value * standard_error)
        derivative = float(self._likelihood.compute_variances(np.array(eta)))
        prediction = Prediction(point, mean, derivative * standard_error, (low, high))
        return replace(
            prediction, **{self.link_field: eta, f"{self.link_field}_standard_error": standard_error}
        )

    def compute_confidence_band(self, row: Vector, offset: Fraction) -> tuple[float, float, float]:
        eta, standard_error = self._estimate_linear_predictor(self.orthogonal.project_row(row))
        return self._compute_interval(eta + float(offset), 2 * standard_error)

    def _compute_losses(self, orthogonal: OrthogonalDesign, column_counts: Sequence[int]) -> list[Number]:
        columns = (
            self._columns
            if orthogonal is self.orthogonal
            else np.array(orthogonal.compute_orthonormal_rows())
        )
        return [self._fit_columns(columns[:, :size]).deviance for size in column_counts]

    def _compute_reduction_test(self, reduction: Number, df: int) -> tuple[float | None, float | None]:
        return float(reduction), float(distributions.chi_square_tail(reduction, df))


class BinomialFit(GlmFit):
    """The logistic regression of `model`."""

    link_field = "log_odds"
    separation_message = (
        "Separation: the predictors split the outcomes of {response} "
        "perfectly, in all the rows or in some, so fitted probabilities run to 0 or 1 and no finite "
        "estimates exist. Lower the degree, or merge a category or bin that has only one outcome."
    )

    def __init__(self, model: Model) -> None:
        success_level = _find_success_level(model)
        self.success_level = format_cell_value(success_level)
        super().__init__(model, BernoulliLikelihood(np.array([int(y == success_level) for y in model.y])))


class PoissonFit(GlmFit):
    """The Poisson regression of `model`, with the log link."""

    link_field = "log_mean"
    separation_message = (
        "The predictors single out rows in which {response} is always 0, so their fitted means run to 0 and "
        "no finite estimates exist. Lower the degree, or merge a category or bin that has no count."
    )

    def __init__(self, model: Model) -> None:
        for row_number, count in zip(model.row_numbers, model.y, strict=True):
            if isinstance(count, str) or count % 1 or not 0 <= count <= MAX_COUNT:
                raise SrmgenError(
                    f"A Poisson response is a whole number from 0 to {MAX_COUNT:,}, but row {row_number} has "
                    f"{format_cell_value(count)}. For a rate, model the count with offset(log(exposure))."
                )
        super().__init__(model, PoissonLikelihood(np.array(model.y, float)))

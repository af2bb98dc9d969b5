"""The base class of every family: design validation and tests between nested models."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import hypot

from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError
from srmgen.solve.fitting.results import (
    CONFIDENCE_LEVEL,
    Coefficient,
    GaussianSummary,
    GlmSummary,
    Influence,
    Interval,
    NestedModelTest,
    Prediction,
)
from srmgen.solve.formula.model import Model
from srmgen.stats.exact import Number, Vector, exact
from srmgen.stats.influence import compute_cooks_distance
from srmgen.stats.orthogonal import OrthogonalDesign, RedundantColumnError

MAX_ELIMINATION_COST = 3 * 10**13  # columns^3 times bits^2: about fifteen seconds
COLLINEARITY_TOLERANCE = 1e-26  # a column's orthogonal component, relative to its norm
MAX_LEVERAGE = 1 - 1e-10  # A greater one is 1, up to rounding.
UPPER_QUANTILE_PROBABILITY = (1 + exact(CONFIDENCE_LEVEL)) / 2


def validate_design(model: Model, orthogonal: OrthogonalDesign) -> None:
    """Raise `SrmgenError` if the design of `model` is rank deficient or too costly to solve exactly.

    `orthogonal` is the orthogonalization of that design.
    """
    names, row_count = model.basis.names, len(model.y)
    if row_count < len(names):
        raise SrmgenError(
            f"The model has {len(names)} coefficients but only {row_count} complete rows to fit them."
        )
    if len(names) ** 3 * orthogonal.determinant_bits**2 > MAX_ELIMINATION_COST:
        raise SrmgenError(
            f"Exact arithmetic on {len(names)} columns of such long numbers would take too long. "
            "Use fewer terms, or round the predictors to fewer digits."
        )
    try:
        weights = orthogonal.weights
    except RedundantColumnError as error:
        raise _build_redundancy_error(model, error.column, error.previous_columns) from error
    # After rounding to 30 digits, columns such as log(x) and log(2 * x) are only nearly collinear.
    for column in range(len(weights)) if model.rounded_nodes else ():
        coordinates = orthogonal.compute_coordinates(
            orthogonal.project_response([row[column] for row in model.design])
        )
        if abs(coordinates[column]) < COLLINEARITY_TOLERANCE * hypot(*coordinates):
            raise SrmgenError(f"The column {names[column]} is redundant: the columns before it determine it.")


def _build_redundancy_error(model: Model, column: int, previous_columns: list[int]) -> SrmgenError:
    names = model.basis.names
    if not previous_columns:
        return SrmgenError(f"The column {names[column]} is redundant: it is zero in every row used.")
    message = (
        f"The column {names[column]} is redundant: in these data it is a linear combination of "
        f"{format_truncated_list([names[index] for index in previous_columns])}. Remove a term."
    )
    distinct_count = len({tuple(record[name] for name in model.predictors) for record in model.records})
    if distinct_count < len(names):
        message += (
            f" There are too few distinct values of {format_truncated_list(model.predictors)}: "
            f"{len(names)} coefficients need {len(names)}, and the data has {distinct_count}."
        )
    return SrmgenError(message)


def build_symmetric_interval(center: float, half_width: float) -> Interval:
    """Return the interval `center` ± `half_width`."""
    return center - half_width, center + half_width


class Fit(ABC):
    """A fitted `model`. Each family implements a subclass."""

    model: Model
    orthogonal: OrthogonalDesign
    coefficients: list[Coefficient]
    fitted: list[float]
    residuals: list[float]
    y: Sequence[Number]

    @property
    def df(self) -> int:
        """The residual degrees of freedom: rows minus coefficients."""
        return len(self.model.y) - len(self.model.basis)

    @abstractmethod
    def build_summary(self) -> GaussianSummary | GlmSummary:
        """Return the goodness-of-fit statistics."""

    @abstractmethod
    def predict(self, point: dict[str, str], row: Vector, offset: Fraction) -> Prediction:
        """Return the prediction for the design `row` and `offset`, labeled with the values `point`."""

    @abstractmethod
    def compute_confidence_band(self, row: Vector, offset: Fraction) -> tuple[float, float, float]:
        """Return (fit - 2 SE, fit, fit + 2 SE) at the design `row` and `offset`, on the response scale."""

    @abstractmethod
    def _compute_leverages(self) -> list[float]:
        """Return the diagonal of the hat matrix."""

    @abstractmethod
    def _compute_pearson_squares(self) -> Sequence[float | None]:
        """Return each squared residual over the variance of its response; None if that is not estimated."""

    @cached_property
    def influences(self) -> list[Influence]:
        """The leverage and Cook's distance of each row."""
        return [
            Influence(
                leverage,
                None
                if square is None or leverage > MAX_LEVERAGE
                else float(compute_cooks_distance(square / (1 - leverage), leverage, len(self.coefficients))),
            )
            for leverage, square in zip(
                self._compute_leverages(), self._compute_pearson_squares(), strict=True
            )
        ]

    @abstractmethod
    def _compute_losses(self, orthogonal: OrthogonalDesign, column_counts: Sequence[int]) -> list[Number]:
        """Return the RSS or deviance on the first k columns of `orthogonal`, for k in `column_counts`."""

    @abstractmethod
    def _compute_reduction_test(self, reduction: Number, df: int) -> tuple[float | None, float | None]:
        """Return the statistic and p-value for a loss `reduction` on `df` degrees of freedom."""

    def run_sequential_tests(self, groups: dict[str, Sequence[int]]) -> list[NestedModelTest]:
        """Test each of the column `groups` in turn, starting from the model with all other columns."""
        added_columns = [column for columns in groups.values() for column in columns]
        order = [
            column for column in range(self.orthogonal.column_count) if column not in added_columns
        ] + added_columns
        orthogonal = self.orthogonal
        if order != sorted(order):
            orthogonal = OrthogonalDesign([[row[column] for column in order] for row in self.model.design])
        column_counts = [len(order) - len(added_columns)]
        for columns in groups.values():
            column_counts.append(column_counts[-1] + len(columns))
        losses = pairwise(self._compute_losses(orthogonal, column_counts))
        return [
            NestedModelTest(
                name,
                len(columns),
                float(previous_loss - loss),
                float(loss),
                *self._compute_reduction_test(previous_loss - loss, len(columns)),
            )
            for (name, columns), (previous_loss, loss) in zip(groups.items(), losses, strict=True)
        ]

"""Prediction errors, polynomial predictions and nearest-neighbor predictions."""

from collections.abc import Iterable, Sequence

from srmgen.stats.exact import Number, Vector, mean, sum_of_squares
from srmgen.stats.least_squares import LeastSquares
from srmgen.stats.polynomials import evaluate, power_design


def compute_mean_squared_error(errors: Sequence[Number]) -> Number:
    """Return sum(e^2) / n over `errors`."""
    return sum_of_squares(errors) / len(errors)


def compute_mean_absolute_error(errors: Sequence[Number]) -> Number:
    """Return sum(abs(e)) / n over `errors`."""
    return mean([abs(error) for error in errors])


def fit_curve(x: Sequence[Number], y: Sequence[Number], degree: int) -> Vector:
    """Return the least-squares coefficients, constant first, of `y` on a polynomial of `degree` in `x`."""
    return LeastSquares(power_design(x, degree), y).coefficients if degree else (mean(y),)


def predict_polynomial_values(coefficients: Sequence[Number], x: Iterable[Number]) -> Vector:
    """Return sum(`coefficients`[j] * v^j) for each v in `x`."""
    return tuple(evaluate(coefficients, value) for value in x)


def is_inside_predictor_ranges(point: Sequence[Number], others: Sequence[Sequence[Number]]) -> bool:
    """Return whether `point` is strictly inside the range of `others` in every predictor."""
    columns = zip(*others, strict=True)
    return all(min(column) < value < max(column) for value, column in zip(point, columns, strict=True))


def find_nearest_indices(distances: Sequence[Number], k: int) -> list[int] | None:
    """Return the indices of the `k` smallest `distances`, nearest first; None for a tie or an invalid `k`."""
    order = sorted(range(len(distances)), key=lambda index: float(distances[index]))
    is_tied = 0 < k < len(order) and distances[order[k - 1]] == distances[order[k]]
    return None if is_tied or not 0 < k <= len(order) else order[:k]


def compute_neighbor_mean(values: Sequence[Number], distances: Sequence[Number], k: int) -> Number | None:
    """Return the mean of `values` at the `k` smallest `distances`; None for a tie or an invalid `k`."""
    indices = find_nearest_indices(distances, k)
    return None if indices is None else mean([values[index] for index in indices])

"""Validation of givens that are matrices."""

import sympy

from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.stats.exact import Matrix, diagonal, transposed


def require_row_length(kind: Kind, name: str, minimum: int, maximum: int | None = None) -> int:
    """Require the rows of the non-empty given `name` to share one length in the range, and return it.

    `maximum` defaults to `minimum`.
    """
    maximum = maximum or minimum
    lengths = sorted({len(row) for row in getattr(kind, name)})
    expected = minimum if minimum == maximum else f"from {minimum} to {maximum}"
    kind.require_given(
        name,
        len(lengths) == 1 and minimum <= lengths[0] <= maximum,
        f"must have rows of one length, {expected}; got row lengths {lengths}",
    )
    return lengths[0]


def require_symmetric(name: str, matrix: Matrix) -> None:
    """Require `matrix` to be square and equal to its transpose."""
    if any(len(row) != len(matrix) for row in matrix):
        raise GivenError(name, f"must be square; got rows of lengths {format_numbers(map(len, matrix))}")
    for index, (row, column) in enumerate(zip(matrix, transposed(matrix), strict=True), 1):
        if row != column:
            raise GivenError(name, f"must be symmetric; row {index} differs from column {index}")


def require_positive_definite(kind: Kind, name: str) -> None:
    """Require the given `name` to be a symmetric, positive definite matrix."""
    require_symmetric(name, getattr(kind, name))
    is_definite = sympy.Matrix(getattr(kind, name)).is_positive_definite
    kind.require_given(name, is_definite, "must be a positive definite matrix")


def require_covariance(kind: Kind, name: str, matrix: Matrix, size: int) -> None:
    """Reject the given `name` unless `matrix` is symmetric with `size` rows and positive variances."""
    kind.require_given(name, len(matrix) == size, f"must have {size} rows in a matrix; got {len(matrix)}")
    require_symmetric(name, matrix)
    smallest = min(diagonal(matrix))
    kind.require_given(name, smallest > 0, f"must have variances above 0; got {format_number(smallest)}")

"""Conditions on pinned loading vectors, which textbooks print rounded."""

from itertools import combinations

from srmgen.kinds import Kind, Matrix
from srmgen.kinds.core.number_text import format_number
from srmgen.stats.exact import dot, exact, sum_of_squares

ROUNDING_TOLERANCE = exact(0.1)  # of a sum of products of loadings that are rounded to one decimal


def require_unit_lengths(kind: Kind, name: str, loadings: Matrix) -> None:
    """Reject the given `name` unless each row of `loadings` has length 1, to within rounding."""
    for squared_length in map(sum_of_squares, loadings):
        requirement = f"must have squared loadings that add up to 1; got {format_number(squared_length)}"
        kind.require_given(name, abs(squared_length - 1) <= ROUNDING_TOLERANCE, requirement)


def require_orthonormal(kind: Kind, name: str, loadings: Matrix) -> None:
    """Reject the given `name` unless the rows of `loadings` are orthonormal, to within rounding."""
    require_unit_lengths(kind, name, loadings)
    for first, second in combinations(loadings, 2):
        product = dot(first, second)
        requirement = f"must have orthogonal rows; got an inner product of {format_number(product)}"
        kind.require_given(name, abs(product) <= ROUNDING_TOLERANCE, requirement)

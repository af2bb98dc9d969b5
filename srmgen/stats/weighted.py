"""Weighted least squares."""

from collections.abc import Sequence

from srmgen.stats.exact import Matrix, Number, Vector, inverse, multiplied, times, transposed


def build_weighted_normal_equations(
    design: Matrix, weights: Sequence[Number], z: Sequence[Number]
) -> tuple[Matrix, Vector]:
    """Return X'WX and X'W`z`, for X = `design` and W = diag(`weights`)."""
    weighted = tuple(multiplied(column, weights) for column in transposed(design))
    return tuple(times(weighted, column) for column in transposed(design)), times(weighted, z)


def fit_weighted_least_squares(design: Matrix, y: Sequence[Number], weights: Sequence[Number]) -> Vector:
    """Return (X'WX)^-1 X'W`y`, for X = `design` and W = diag(`weights`)."""
    gram, moments = build_weighted_normal_equations(design, weights, y)
    return times(inverse(gram), moments)

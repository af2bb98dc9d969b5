"""Exact Gram-Schmidt orthogonalization of a design matrix, in integers.

Columns are scaled to integers and X'X is eliminated without fractions (Bareiss), so nothing is reduced to
lowest terms until the end. This keeps degree 15 on thousands of rows fast.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import isqrt, lcm
from operator import mul
from typing import NamedTuple

from sympy import Rational

from srmgen.stats.conversions import create_rational
from srmgen.stats.exact import Matrix, Number, Vector


class RedundantColumnError(ZeroDivisionError):
    """The column at index `column` is a linear combination of `previous_columns` (none if it is zero)."""

    def __init__(self, column: int, previous_columns: list[int]) -> None:
        super().__init__(f"Column {column} is a linear combination of columns {previous_columns}.")
        self.column, self.previous_columns = column, previous_columns


class Projection(NamedTuple):
    """A vector's products with the orthogonal columns, as integers over a common scale."""

    products: list[int]
    scale: int


def scale_to_integers(values: Sequence[Rational]) -> tuple[list[int], int]:
    """Return the numerators of the rational `values` over their least common denominator, and that
    denominator.
    """
    scale = lcm(*{value.denominator for value in values})
    return [value.numerator * (scale // value.denominator) for value in values], scale


def _compute_dot_product(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(map(mul, left, right, strict=False))


def _build_symmetric_matrix(lower: list[list[Number]]) -> Matrix:
    return tuple(
        (*row, *(lower_row[index] for lower_row in lower[index + 1 :])) for index, row in enumerate(lower)
    )


class OrthogonalDesign:
    """The Gram-Schmidt factorization of the rational matrix X = `design`, evaluated lazily."""

    def __init__(self, design: Sequence[Sequence[Number]]) -> None:
        self.columns, self.scales = zip(*map(scale_to_integers, zip(*design, strict=True)), strict=True)
        self.column_count = len(self.columns)

    @cached_property
    def _lower_gram(self) -> list[list[int]]:
        return [
            [_compute_dot_product(a, b) for b in self.columns[: index + 1]]
            for index, a in enumerate(self.columns)
        ]

    @cached_property
    def gram(self) -> Matrix:
        """X'X."""
        rows = zip(self._lower_gram, self.scales, strict=True)
        return _build_symmetric_matrix(
            [
                [create_rational(value, a * b) for value, b in zip(row, self.scales, strict=False)]
                for row, a in rows
            ]
        )

    @property
    def determinant_bits(self) -> int:
        """A bound on the size of the numbers in the elimination, known before it starts."""
        return sum(_compute_dot_product(column, column).bit_length() for column in self.columns)

    @cached_property
    def _weights_and_minors(self) -> tuple[list[list[int]], list[int]]:
        """Weights that combine columns 0..k into orthogonal column k, and the leading minors from 1 on."""
        weights: list[list[int]] = []
        minors = [1]
        for column, products in enumerate(self._lower_gram):
            row: list[int] = []
            for previous_weights, previous_minor, minor in zip(weights, minors, minors[1:], strict=False):
                overlap = _compute_dot_product(previous_weights, products)
                row = [
                    (minor * a - overlap * b) // previous_minor
                    for a, b in zip([*row, 0], previous_weights, strict=True)
                ]
            weights.append([*row, minors[-1]])
            minors.append(_compute_dot_product(weights[-1], products))
            if not minors[-1]:
                raise RedundantColumnError(column, [index for index, weight in enumerate(row) if weight])
        return weights, minors

    @property
    def weights(self) -> list[list[int]]:
        """Row k combines the integer columns 0 to k into orthogonal column k."""
        return self._weights_and_minors[0]

    def _project_integers(self, values: Sequence[int], scale: int) -> Projection:
        return Projection([_compute_dot_product(row, values) for row in self.weights], scale)

    def project_row(self, row: Sequence[Number]) -> Projection:
        """Return the projection of the design row `row`."""
        values, scale = scale_to_integers(row)
        return self._project_integers([a * b for a, b in zip(values, self.scales, strict=True)], scale)

    def project_response(self, y: Sequence[Number]) -> Projection:
        """Return the projection of X'`y`."""
        values, scale = scale_to_integers(y)
        return self._project_integers(
            [_compute_dot_product(column, values) for column in self.columns], scale
        )

    @cached_property
    def unit_projections(self) -> list[Projection]:
        """The projections of the rows of the identity matrix."""
        return [
            Projection([row[index] * scale if index < len(row) else 0 for row in self.weights], 1)
            for index, scale in enumerate(self.scales)
        ]

    def compute_inverse_form(
        self, left: Projection, right: Projection, column_count: int | None = None
    ) -> Number:
        """Return a' (X'X)^-1 b for the projections `left` of a and `right` of b.

        X is restricted to its first `column_count` columns unless that is None.
        """
        minors, total = self._weights_and_minors[1][: None if column_count is None else column_count + 1], 0
        for a, b, previous_minor, minor in zip(
            left.products, right.products, minors, minors[1:], strict=False
        ):
            total = (total * minor + a * b) // previous_minor
        return create_rational(total, minors[-1] * left.scale * right.scale)

    @cached_property
    def gram_inverse(self) -> Matrix:
        """(X'X)^-1."""
        units = self.unit_projections
        return _build_symmetric_matrix(
            [[self.compute_inverse_form(a, b) for b in units[: index + 1]] for index, a in enumerate(units)]
        )

    def combine_columns(self, coefficients: Sequence[Number]) -> Vector:
        """Return X b for the rational b = `coefficients`."""
        values, scale = scale_to_integers(coefficients)
        common_scale = lcm(*self.scales)
        values = [
            value * (common_scale // column_scale)
            for value, column_scale in zip(values, self.scales, strict=True)
        ]
        rows = list(zip(*self.columns, strict=True))
        distinct = {
            row: create_rational(_compute_dot_product(row, values), scale * common_scale) for row in set(rows)
        }
        return tuple(distinct[row] for row in rows)

    @cached_property
    def _scaled_norms(self) -> list[int]:
        return [
            isqrt(previous_minor * minor << 128)
            for previous_minor, minor in pairwise(self._weights_and_minors[1])
        ]

    def compute_coordinates(self, projection: Projection) -> list[float]:
        """Return `projection` in the orthonormal basis, to full float precision for any X."""
        products, scale = projection
        return [
            (product << 64) / (length * scale)
            for product, length in zip(products, self._scaled_norms, strict=True)
        ]

    def compute_orthonormal_rows(self) -> list[list[float]]:
        """Return the coordinates of each row of X in the orthonormal basis. Equal rows share one list."""
        rows = list(zip(*self.columns, strict=True))
        distinct = {row: self.compute_coordinates(self._project_integers(row, 1)) for row in set(rows)}
        return [distinct[row] for row in rows]

"""Least squares in exact rationals, for any design matrix."""

from collections.abc import Sequence
from functools import cached_property

from sympy import Rational

from srmgen.stats.exact import (
    Matrix,
    Number,
    Vector,
    centred,
    diagonal,
    dot,
    quadratic_form,
    scaled,
    sqrt,
    subtracted,
    sum_of_squares,
    times,
    transposed,
)
from srmgen.stats.orthogonal import OrthogonalDesign, RedundantColumnError


class RankDeficient(ValueError):
    """The design's columns are linearly dependent, so the coefficients are not unique."""


def residuals(design: Matrix, y: Sequence[Number], coefficients: Sequence[Number]) -> Vector:
    """Return `y` - X b, for X = `design` and b = `coefficients`."""
    return subtracted(y, times(design, coefficients))


class LeastSquares:
    """The fit of `y` on `design` (X, n by p), evaluated lazily. `r2` assumes that X has an intercept."""

    def __init__(self, design: Sequence[Sequence[Number]], y: Sequence[Number]) -> None:
        self.design: Matrix = tuple(map(tuple, design))
        self.y: Vector = tuple(y)
        self.columns = transposed(self.design)
        self.df = len(self.y) - len(self.columns)

    @cached_property
    def orthogonal(self) -> OrthogonalDesign:
        """The Gram-Schmidt factorization of X."""
        return OrthogonalDesign(self.design)

    @property
    def gram(self) -> Matrix:
        """X'X."""
        return self.orthogonal.gram

    @cached_property
    def moments(self) -> Vector:
        """X'y."""
        return times(self.columns, self.y)

    @cached_property
    def gram_inverse(self) -> Matrix:
        """(X'X)^-1; raises `RankDeficient` if X'X is singular."""
        try:
            return self.orthogonal.gram_inverse
        except RedundantColumnError as error:
            raise RankDeficient("the design's columns are linearly dependent") from error

    @cached_property
    def coefficients(self) -> Vector:
        """b = (X'X)^-1 X'y."""
        return times(self.gram_inverse, self.moments)

    @cached_property
    def fitted(self) -> Vector:
        """X b."""
        if all(isinstance(value, Rational) for value in self.coefficients):
            return self.orthogonal.combine_columns(self.coefficients)
        return times(self.design, self.coefficients)

    @cached_property
    def residuals(self) -> Vector:
        """y - X b."""
        return subtracted(self.y, self.fitted)

    @cached_property
    def rss(self) -> Number:
        """The residual sum of squares, y'y - b'X'y."""
        return sum_of_squares(self.y) - dot(self.coefficients, self.moments)

    @cached_property
    def tss(self) -> Number:
        """The total sum of squares, sum((y_i - mean(y))^2)."""
        return sum_of_squares(centred(self.y))

    @property
    def r2(self) -> Number:
        """1 - RSS / TSS."""
        return 1 - self.rss / self.tss

    @property
    def s2(self) -> Number:
        """RSS / (n - p)."""
        return self.rss / self.df

    @cached_property
    def covariance(self) -> Matrix:
        """s^2 (X'X)^-1."""
        return tuple(scaled(row, self.s2) for row in self.gram_inverse)

    @cached_property
    def standard_errors(self) -> Vector:
        """The square roots of the diagonal of s^2 (X'X)^-1."""
        return tuple(map(sqrt, diagonal(self.covariance)))

    @cached_property
    def leverages(self) -> Vector:
        """The diagonal of X (X'X)^-1 X'."""
        return tuple(quadratic_form(self.gram_inverse, row) for row in self.design)

    def predict(self, row: Sequence[Number]) -> Number:
        """Return x'b for the design row x = `row`."""
        return dot(self.coefficients, row)

    def fit_variance(self, row: Sequence[Number]) -> Number:
        """Return s^2 x' (X'X)^-1 x, the variance of the fitted mean at the design row x = `row`."""
        return self.s2 * quadratic_form(self.gram_inverse, row)

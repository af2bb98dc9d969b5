"""Splines and smoothers. A spline's coefficients are those of 1, x, ..., x^degree, then one for each knot."""

from collections.abc import Sequence
from itertools import pairwise

from srmgen.stats.basis import INTERCEPT, spline
from srmgen.stats.exact import (
    Matrix,
    Number,
    Vector,
    added,
    dot,
    exact,
    inverse,
    product,
    scaled,
    subtracted,
    transposed,
)
from srmgen.stats.polynomials import derivative, evaluate, expanded


def build_spline_row(x: Number, knots: Sequence[Number], degree: int) -> Vector:
    """Return (1, `x`, ..., `x`^`degree`), then (`x` - knot)+^`degree` for each of `knots`."""
    return (INTERCEPT + spline(knots, degree)).row(x)


def expand_knot_term(coefficient: Number, knot: Number, degree: int) -> Vector:
    """Return `coefficient` * (x - `knot`)^`degree` in powers of x."""
    return expanded([*[0] * degree, coefficient], knot)


def compute_truncated_cube_weights(knots: Sequence[Number]) -> Vector:
    """Return the weights (a, -b, b - a) of the truncated cubes in a natural spline's nonlinear basis
    function.

    For the three `knots` k1 < k2 < k3, a = 1 / (k3 - k1) and b = 1 / (k3 - k2).
    """
    first, second = (1 / exact(knots[-1] - knot) for knot in knots[:2])
    return first, -second, second - first


def evaluate_derivatives(coefficients: Sequence[Number], x: Number) -> Vector:
    """Return f(`x`), f'(`x`), ... up to the degree of the polynomial f with `coefficients`."""
    return (
        (evaluate(coefficients, x), *evaluate_derivatives(derivative(coefficients), x))
        if coefficients
        else ()
    )


def square_polynomial(coefficients: Sequence[Number]) -> Vector:
    """Return sum(c_i c_j for i + j = k) for each power k: the square of the polynomial `coefficients` c."""
    terms = list(enumerate(coefficients))
    return tuple(
        sum(a * b for i, a in terms for j, b in terms if i + j == power)
        for power in range(2 * len(terms) - 1)
    )


def integrate_terms(coefficients: Sequence[Number], low: Number, high: Number) -> Vector:
    """Return c_j (`high`^(j+1) - `low`^(j+1)) / (j + 1), the integral of each term with `coefficients` c."""
    return tuple(exact(c) * (high**j - low**j) / j for j, c in enumerate(coefficients, 1))


def build_smoother_matrix(x: Sequence[Number], penalty: Number) -> Matrix:
    """Return S = I - Q (R / `penalty` + Q'Q)^-1 Q' of the cubic smoothing spline at increasing `x`."""
    spacings = [exact(right - left) for left, right in pairwise(x)]
    size = len(x)
    differences, bands = [], []
    for j, (left, right) in enumerate(pairwise(spacings)):
        differences.append((*[0] * j, 1 / left, -1 / left - 1 / right, 1 / right, *[0] * (size - 3 - j)))
        band = {j - 1: left / 6, j: (left + right) / 3, j + 1: right / 6}
        bands.append([band.get(k, 0) for k in range(size - 2)])
    q = transposed(differences)
    system_matrix = tuple(
        added(scaled(band, 1 / exact(penalty)), [dot(row, other) for other in differences])
        for band, row in zip(bands, differences, strict=True)
    )
    residual_matrix = product(product(q, inverse(system_matrix)), tuple(differences))
    return tuple(subtracted([int(i == j) for j in range(size)], row) for i, row in enumerate(residual_matrix))


class LocalFit:
    """The fit of `y` on the offsets `u` = x - x0 that minimizes sum(w (y - a - b u)^2) for `weights` w.

    `value` is a, the fit at x0, and `slope` is b, which is 0 if `degree` is 0.
    """

    def __init__(self, u: Sequence[Number], y: Sequence[Number], weights: Sequence[Number], degree: int):
        self.u, self.y, self.weights = tuple(u), tuple(y), tuple(weights)
        self.weighted_u = tuple(w * offset for w, offset in zip(weights, u, strict=True))
        self.sum_w, self.sum_wy = sum(weights), dot(weights, y)
        self.sum_wu, self.sum_wuu, self.sum_wuy = (
            dot(weights, u),
            dot(self.weighted_u, u),
            dot(self.weighted_u, y),
        )
        determinant = self.sum_w * self.sum_wuu - self.sum_wu**2
        self.slope = (
            (self.sum_w * self.sum_wuy - self.sum_wu * self.sum_wy) / determinant if degree else exact(0)
        )
        self.value = (self.sum_wy - self.slope * self.sum_wu) / self.sum_w

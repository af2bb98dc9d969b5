"""Drawing the covariance matrix s²(X'X)⁻¹ of a real polynomial design, in short decimals."""

from collections.abc import Sequence
from functools import cache
from math import isqrt, lcm

from sympy import Rational

from srmgen.sampling.random import Random, require
from srmgen.stats.exact import (
    Matrix,
    Number,
    as_fraction,
    inverse,
    product,
    quadratic_form,
    scaled,
    transposed,
)
from srmgen.stats.polynomials import power_design, powers

REPLICATE_COUNTS = (1, 1, 1, 2)  # the relative number of observations at one x
MAX_INTEGER_ENTRY = 99_999  # an entry has at most five digits
MULTIPLIER_DIGITS = range(1, 100)
MULTIPLIER_DECIMALS = range(6)
MAX_SE_RATIO = 1.5  # between the standard error and its target


@cache
def _compute_integer_gram_inverse(x: tuple[int, ...], degree: int) -> Matrix:
    """Return (X'X)⁻¹ for a fit of `degree` at `x`, times the common denominator of its entries."""
    design = power_design(x, degree)
    gram_inverse = inverse(product(transposed(design), design))
    denominator = lcm(*(as_fraction(entry).denominator for row in gram_inverse for entry in row))
    return tuple(scaled(row, denominator) for row in gram_inverse)


def draw_polynomial_covariance(
    rng: Random, x: Sequence[int], degree: int, x0: Number, target_se: float
) -> Matrix:
    """Draw s²(X'X)⁻¹ for a fit of `degree` to data at the distinct values `x`, each with replicates.

    s² is chosen so that every entry is a short decimal, as is the fit's standard error at `x0`, which is near
    `target_se`.
    """
    # Equal counts at equal distances from the center keep the inverse's common denominator small.
    counts = [rng.choice(REPLICATE_COUNTS) for _ in range((len(x) + 1) // 2)]
    replicated_x = [
        value for index, value in enumerate(x) for _ in range(counts[min(index, len(x) - 1 - index)])
    ]
    integers = _compute_integer_gram_inverse(tuple(replicated_x), degree)
    max_entry = max(int(abs(entry)) for row in integers for entry in row)
    variance = int(quadratic_form(integers, powers(x0, degree)))
    multipliers = [
        Rational(digits, 10**decimals)
        for digits in MULTIPLIER_DIGITS
        for decimals in MULTIPLIER_DECIMALS
        if digits * max_entry <= MAX_INTEGER_ENTRY
        and isqrt(square := digits * variance * 10**decimals) ** 2 == square
        and 1 / MAX_SE_RATIO < isqrt(square) / 10**decimals / target_se < MAX_SE_RATIO
    ]
    require(multipliers, "no short multiple of the matrix gives a rational standard error")
    multiplier = rng.choice(multipliers)
    return tuple(scaled(row, multiplier) for row in integers)

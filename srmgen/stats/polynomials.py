"""Polynomials as tuples of coefficients, constant first."""

from collections.abc import Iterable, Sequence
from math import comb

from srmgen.stats.exact import Matrix, Number, Vector, dot


def powers(x: Number, degree: int) -> Vector:
    """Return the design row (1, `x`, ..., `x`^`degree`)."""
    return (1, *(x**power for power in range(1, degree + 1)))


def power_design(x: Iterable[Number], degree: int) -> Matrix:
    """Return the design matrix with the row (1, v, ..., v^`degree`) for each v in `x`."""
    return tuple(powers(value, degree) for value in x)


def evaluate(coefficients: Sequence[Number], x: Number) -> Number:
    """Return sum(`coefficients`[j] * `x`^j)."""
    return dot(coefficients, powers(x, len(coefficients) - 1))


def trim_trailing_zeros(coefficients: Sequence[Number]) -> Vector:
    """Return `coefficients` up to the highest power that is not zero."""
    length = max((power + 1 for power, value in enumerate(coefficients) if value), default=0)
    return tuple(coefficients[:length])


def derivative(coefficients: Sequence[Number]) -> Vector:
    """Return the coefficients j * `coefficients`[j], for j >= 1, of the derivative."""
    return tuple(power * value for power, value in enumerate(coefficients))[1:]


def expanded(coefficients: Sequence[Number], centre: Number) -> Vector:
    """Return the coefficients in powers of x of sum(`coefficients`[j] * (x - `centre`)^j)."""
    size = len(coefficients)
    return tuple(
        dot(coefficients[low:], [comb(high, low) * (-centre) ** (high - low) for high in range(low, size)])
        for low in range(size)
    )

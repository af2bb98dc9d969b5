"""Exact arithmetic on numbers, and on vectors and matrices as tuples of them."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

import sympy
from sympy import QQ, Rational
from sympy.polys.matrices import DomainMatrix

from srmgen.stats.conversions import DIGITS as DIGITS
from srmgen.stats.conversions import as_fraction, create_rational, exact, get_integer_ratio
from srmgen.stats.number_types import Matrix, Number, Vector
from srmgen.stats.tracing import TracedExpression, trace_sum_of_products


def vector(values: Iterable[object]) -> Vector:
    """Return `values` as a tuple of exact numbers."""
    return tuple(map(exact, values))


def rounded(value: Number, places: int) -> Number:
    """Return `value` rounded to `places` decimals, with halves away from zero."""
    numerator, denominator = as_fraction(value).as_integer_ratio()
    multiplier, divisor = 10 ** max(places, 0), 10 ** max(-places, 0)
    magnitude = (2 * abs(numerator) * multiplier + denominator * divisor) // (2 * denominator * divisor)
    return create_rational((magnitude if numerator > 0 else -magnitude) * divisor, multiplier)


def has_decimals(values: Iterable[Number], places: int) -> bool:
    """Return whether all `values` can be written exactly with `places` decimals."""
    return all(isinstance(value, int | Rational) and 10**places % value.denominator == 0 for value in values)


def _apply_function(name: str, function: Callable[[Number], Number], value: Number) -> Number:
    return value.apply_function(name) if isinstance(value, TracedExpression) else function(value)


def sqrt(value: Number) -> Number:
    """Return the exact square root of `value`."""
    return _apply_function("sqrt", sympy.sqrt, value)


def exp(value: Number) -> Number:
    """Return e to the power `value`, exactly."""
    return _apply_function("exp", sympy.exp, value)


def ln(value: Number) -> Number:
    """Return the exact natural logarithm of `value`."""
    return _apply_function("ln", sympy.log, value)


def dot(left: Sequence[Number], right: Sequence[Number]) -> Number:
    """Return sum(`left`[i] * `right`[i])."""
    pairs: list[tuple[Rational, Rational]] = list(zip(left, right, strict=True))
    numerator, denominator = 0, 1
    try:
        # Reducing once, not after each step, makes this several times faster than sympy's operators.
        for a, b in pairs:
            scale = a.denominator * b.denominator
            numerator = numerator * scale + a.numerator * b.numerator * denominator
            denominator *= scale
            if denominator.bit_length() > 256:
                numerator, denominator = Fraction(numerator, denominator).as_integer_ratio()
    except AttributeError:
        # A factor is not rational. sum() would use compensated summation and change figure coordinates.
        traced = trace_sum_of_products(pairs)
        return reduce(add, (a * b for a, b in pairs)) if traced is None else traced
    return create_rational(numerator, denominator)


def total(values: Iterable[Number]) -> Number:
    """Return the exact sum of `values`."""
    terms = list(values)
    return dot(terms, [1] * len(terms))


def mean(values: Sequence[Number]) -> Number:
    """Return sum(`values`) / n."""
    return total(values) / len(values)


def sum_of_squares(values: Sequence[Number]) -> Number:
    """Return sum(v^2) over `values`."""
    return sum(value**2 for value in values) if TracedExpression in map(type, values) else dot(values, values)


def added(left: Sequence[Number], right: Sequence[Number]) -> Vector:
    """Return `left` + `right`, elementwise."""
    return tuple(a + b for a, b in zip(left, right, strict=True))


def subtracted(left: Sequence[Number], right: Sequence[Number]) -> Vector:
    """Return `left` - `right`, elementwise."""
    return tuple(a - b for a, b in zip(left, right, strict=True))


def multiplied(left: Sequence[Number], right: Sequence[Number]) -> Vector:
    """Return `left` * `right`, elementwise."""
    return tuple(a * b for a, b in zip(left, right, strict=True))


def scaled(values: Iterable[Number], factor: Number) -> Vector:
    """Return each of `values` multiplied by `factor`."""
    return tuple(factor * value for value in values)


def centred(values: Sequence[Number]) -> Vector:
    """Return each of `values` minus their mean."""
    center = mean(values)
    return tuple(value - center for value in values)


def sample_variance(values: Sequence[Number]) -> Number:
    """Return sum((v - mean)^2) / (n - 1) over `values`."""
    return sum_of_squares(centred(values)) / (len(values) - 1)


def plus_minus(centre: Number, margin: Number) -> Vector:
    """Return (`centre` - `margin`, `centre` + `margin`)."""
    return centre - margin, centre + margin


def transposed(matrix: Iterable[Sequence[Number]]) -> Matrix:
    """Return the transpose of `matrix`."""
    return tuple(zip(*matrix, strict=True))


def times(matrix: Matrix, values: Sequence[Number]) -> Vector:
    """Return the product of `matrix` and the column vector `values`."""
    return tuple(dot(row, values) for row in matrix)


def product(left: Matrix, right: Matrix) -> Matrix:
    """Return the matrix product of `left` and `right`."""
    columns = transposed(right)
    return tuple(times(columns, row) for row in left)


def quadratic_form(matrix: Matrix, values: Sequence[Number]) -> Number:
    """Return v'Av for A = `matrix` and v = `values`."""
    return dot(values, times(matrix, values))


def diagonal(matrix: Matrix) -> Vector:
    """Return the main diagonal of `matrix`."""
    return tuple(row[index] for index, row in enumerate(matrix))


def to_domain(matrix: Sequence[Sequence[Number]]) -> DomainMatrix:
    """Return the rational `matrix` as a sympy `DomainMatrix`."""
    rows = [[QQ(*get_integer_ratio(entry)) for entry in row] for row in matrix]
    return DomainMatrix(rows, (len(rows), len(rows[0])), QQ)


def from_domain(matrix: DomainMatrix) -> Matrix:
    """Return the sympy `matrix` as tuples of rationals."""
    return tuple(tuple(Rational(e.numerator, e.denominator) for e in row) for row in matrix.to_list())


def rank(matrix: Matrix) -> int:
    """Return the rank of the rational `matrix`."""
    return to_domain(matrix).rank()


def inverse(matrix: Matrix) -> Matrix:
    """Return the inverse of the rational `matrix`."""
    return from_domain(to_domain(matrix).inv())

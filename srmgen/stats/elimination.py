"""Fraction-free Gaussian elimination that records each step for a worked solution."""

from math import gcd, lcm
from typing import NamedTuple

from sympy import Rational

from srmgen.stats.conversions import get_integer_ratio
from srmgen.stats.exact import Matrix, Number, Vector, dot
from srmgen.stats.orthogonal import scale_to_integers


class Equation(NamedTuple):
    """The equation `coefficients` . b = `right_side`, labeled `number` (from 1).

    A derived equation has `combination` = (m, i, n, j) and equals (m E_i + n E_j) / `divisor`.
    """

    number: int
    coefficients: tuple[int, ...]
    right_side: Number
    combination: tuple[int, ...] = ()
    divisor: int = 1


def run_gaussian_elimination(gram: Matrix, moments: Vector) -> tuple[list[Equation], list[Equation]]:
    """Reduce `gram` b = `moments`; return every equation in order, and the final triangular system.

    No leading principal minor of `gram` may be zero.
    """
    scaled_rows = [scale_to_integers(row) for row in gram]
    scale = lcm(*(row_scale for _, row_scale in scaled_rows))
    system = [
        Equation(number, tuple(entry * scale // row_scale for entry in row), moment * scale)
        for number, ((row, row_scale), moment) in enumerate(zip(scaled_rows, moments, strict=True), 1)
    ]
    equations = list(system)
    for column in range(len(system)):
        for index in range(column + 1, len(system)):
            if system[index].coefficients[column]:
                system[index] = _eliminate_unknown(system[index], system[column], column, len(equations) + 1)
                equations.append(system[index])
    return equations, system


def _eliminate_unknown(target: Equation, pivot: Equation, column: int, number: int) -> Equation:
    """Return equation `number`: `target` and `pivot` combined to give 0 in `column`, in lowest terms."""
    common_factor = gcd(pivot.coefficients[column], target.coefficients[column])
    target_multiplier = pivot.coefficients[column] // common_factor
    pivot_multiplier = -target.coefficients[column] // common_factor
    coefficients = [
        target_multiplier * a + pivot_multiplier * b
        for a, b in zip(target.coefficients, pivot.coefficients, strict=True)
    ]
    numerator, denominator = get_integer_ratio(
        dot((target_multiplier, pivot_multiplier), (target.right_side, pivot.right_side))
    )
    divisor = gcd(*coefficients, numerator)
    return Equation(
        number=number,
        coefficients=tuple(entry // divisor for entry in coefficients),
        right_side=Rational(numerator // divisor, denominator),
        combination=(target_multiplier, target.number, pivot_multiplier, pivot.number),
        divisor=divisor,
    )

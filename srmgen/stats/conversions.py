"""Conversions between sympy numbers, `Fraction`, integer ratios and text."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from sympy import Add, Expr, Float, Integer, Mul, Pow, Rational, exp, log, sympify

from srmgen.stats.number_types import Number
from srmgen.stats.tracing import TracedExpression

DIGITS = 30  # significant digits of a value with no closed form, such as a t quantile
FLOAT_BOUND_DENOMINATOR = 10**9

_FLOAT_FUNCTIONS: Mapping[type, Callable[..., float]] = frozendict(
    {
        Add: lambda *terms: sum(terms),
        Mul: lambda *factors: math.prod(factors),
        Pow: math.pow,
        exp: math.exp,
        log: math.log,
    }
)

type SerializedValue = str | list[SerializedValue]


class UndefinedValueError(ValueError):
    """A value is undefined, infinite or complex, as when a mistake takes the root of a negative number."""


def exact(value: object) -> Number:
    """Return `value` as a sympy number, read as written: exact(0.1) and exact("1/10") are both 1/10."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, int):
        return Integer(value)
    fraction = value if isinstance(value, Fraction) else Fraction(str(value))
    return Rational.from_coprime_ints(fraction.numerator, fraction.denominator)


def create_rational(numerator: int, denominator: int) -> Rational:
    """Return `numerator` over the positive `denominator`, in a third of the time that `Rational` takes."""
    divisor = math.gcd(numerator, denominator)
    return Rational.from_coprime_ints(numerator // divisor, denominator // divisor)


def as_fraction(value: Number) -> Fraction:
    """Return `value` as a `Fraction`: exactly if it is rational, and otherwise to `DIGITS` digits."""
    if isinstance(value, int | Rational | Fraction):
        return Fraction(value.numerator, value.denominator)
    return _approximate_as_fraction(value)


@lru_cache(maxsize=1024, typed=True)  # A solution prints most values several times.
def _approximate_as_fraction(value: Number) -> Fraction:
    return Fraction(str(approximate_number(value)))


def approximate_number(value: Number, digits: int = DIGITS) -> Number:
    """Return `value` as a sympy float with `digits` significant digits."""
    return sympify(value, strict=True).evalf(digits)


def round_to_float(value: Rational) -> float:
    """Return the float nearest to the rational `value`; this is faster than sympy's `float(value)`."""
    return value.numerator / value.denominator


def is_rational(value: Number) -> bool:
    """Return whether `value` is an int or an exact fraction, as opposed to a surd, a logarithm or a float."""
    return isinstance(value, int | Rational | Fraction)


def is_integer(value: Number) -> bool:
    """Return whether `value` is an exact integer."""
    return is_rational(value) and get_denominator(value) == 1


def get_integer_ratio(value: Rational) -> tuple[int, int]:
    """Return the numerator and the positive denominator of the rational `value`, in lowest terms."""
    return value.numerator, value.denominator


def get_numerator(value: Number) -> int:
    """Return the numerator of the rational `value` in lowest terms."""
    return get_integer_ratio(value)[0]


def get_denominator(value: Number) -> int:
    """Return the positive denominator of the rational `value` in lowest terms."""
    return get_integer_ratio(value)[1]


def round_to_integer_ratio(value: Rational | float) -> tuple[int, int]:
    """Return a numerator and denominator for `value`; a float is rounded to 9 decimals and not reduced."""
    if isinstance(value, float):
        return round(value * FLOAT_BOUND_DENOMINATOR), FLOAT_BOUND_DENOMINATOR
    return value.numerator, value.denominator


def serialize_value(value: object) -> SerializedValue:
    """Return `value` as `serialize_number` does, in nested lists if it is a tuple or a list."""
    if isinstance(value, tuple | list):
        return [serialize_value(entry) for entry in value]
    return serialize_number(value)


def serialize_number(value: object) -> str:
    """Return the number `value` as text that the response parser reads.

    Raise `UndefinedValueError` if it is None or not a finite real, and TypeError if it is inexact.
    """
    if isinstance(value, Rational):
        return str(value.p) if value.q == 1 else f"{value.p}/{value.q}"
    if isinstance(value, int | TracedExpression):
        return str(value)
    if value is None:
        raise UndefinedValueError
    if _evaluates_to_finite_float(value):
        return _print_expression(value)
    if not isinstance(value, Expr) or any(atom._prec < 3 * DIGITS for atom in value.atoms(Float)):
        raise TypeError(f"{value!r} is not exact: a float, or a division of two ints, has reached an answer")
    approximation = value.evalf(DIGITS)
    if not (approximation.is_Number and approximation.is_finite):
        raise UndefinedValueError(f"{value} is not a real number")
    return _print_expression(approximation if value.has(Float) else value)


@lru_cache(maxsize=1024, typed=True)  # sympy's printer evaluates each term in order to sort the terms.
def _print_expression(value: object) -> str:
    return str(value)


def serialize_polynomial(coefficients: Iterable[object] | None) -> str:
    """Return the polynomial in x with `coefficients`, constant first, as text for the response parser."""
    if coefficients is None:
        raise UndefinedValueError
    terms = [
        f"({text})" + ("", "*x", f"*x**{power}")[min(power, 2)]
        for power, text in enumerate(map(serialize_number, coefficients))
        if text != "0"
    ]
    return " + ".join(terms) or "0"


def _evaluates_to_finite_float(value: object) -> bool:
    """Return whether `value` is exact and has a finite float value; this is much faster than `evalf`."""
    try:
        return math.isfinite(_evaluate_as_float(value))
    except KeyError, ValueError, OverflowError:
        return False


def _evaluate_as_float(value: Expr) -> float:
    if isinstance(value, Rational):
        return value.p / value.q
    return _FLOAT_FUNCTIONS[type(value)](*map(_evaluate_as_float, value.args))

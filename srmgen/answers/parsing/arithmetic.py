"""Bounded arithmetic on fractions and polynomials. An oversized result raises `AnswerParseError`."""

import math
from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from itertools import zip_longest

from srmgen.answers.bounded_math import BoundedMath, count_max_bits
from srmgen.answers.decimal_math import DecimalMath
from srmgen.answers.parsing.limits import (
    MAX_BIT_LENGTH,
    MAX_EXPONENT,
    MAX_POLYNOMIAL_DEGREE,
    AnswerParseError,
)

# A tuple is a polynomial of degree 1 or more: its coefficients, constant first.
type Quantity = Fraction | tuple[Fraction, ...]

ZERO, ONE = Fraction(0), Fraction(1)
PI = Fraction("3.14159265358979323846264338327950288419716939937510")
_OUT_OF_RANGE_MESSAGE = "A number in the answer is too large or too small to work with."
_WORKING_MATH = BoundedMath(
    Context(50),
    max_bit_length=MAX_BIT_LENGTH,
    count_bits=count_max_bits,
    rounds_on_overflow=True,
    create_overflow_error=lambda: AnswerParseError(_OUT_OF_RANGE_MESSAGE),
)
_FINAL_MATH = DecimalMath(Context(40))  # ten guard digits are dropped, so that exp(ln(3)) is exactly 3


def list_coefficients(value: Quantity) -> tuple[Fraction, ...]:
    """Return the coefficients of `value`, constant first."""
    return value if isinstance(value, tuple) else (value,)


def _build_polynomial(terms: list[Fraction]) -> Quantity:
    while len(terms) > 1 and not terms[-1]:
        terms.pop()
    if any(count_max_bits(term) > MAX_BIT_LENGTH // 2 for term in terms):
        raise AnswerParseError(_OUT_OF_RANGE_MESSAGE)
    return tuple(terms) if len(terms) > 1 else terms[0]


def drop_guard_digits(value: Quantity) -> Quantity:
    """Round `value` from the working precision to the final precision."""
    if isinstance(value, tuple):
        return tuple(map(_FINAL_MATH.round_fraction, value))
    return _FINAL_MATH.round_fraction(value)


def require_constant(value: Quantity) -> Fraction:
    """Return `value` if it is a number. Raise `AnswerParseError` if it is a polynomial."""
    if isinstance(value, tuple):
        raise AnswerParseError("That is not a polynomial: the variable may only have whole, positive powers.")
    return value


def add(left: Quantity, right: Quantity) -> Quantity:
    """Return `left` + `right`."""
    if isinstance(left, tuple) or isinstance(right, tuple):
        pairs = zip_longest(list_coefficients(left), list_coefficients(right), fillvalue=ZERO)
        return _build_polynomial([a + b for a, b in pairs])
    return _WORKING_MATH.limit_bit_length(left + right)


def negate(value: Quantity) -> Quantity:
    """Return -`value`."""
    return tuple(-term for term in value) if isinstance(value, tuple) else -value


def multiply(left: Quantity, right: Quantity) -> Quantity:
    """Return `left` * `right`."""
    if not isinstance(left, tuple) and not isinstance(right, tuple):
        return _WORKING_MATH.limit_bit_length(left * right)
    left, right = list_coefficients(left), list_coefficients(right)
    degree = len(left) + len(right) - 2
    if degree > MAX_POLYNOMIAL_DEGREE:
        raise AnswerParseError(f"The degree is above {MAX_POLYNOMIAL_DEGREE}.")
    terms = [ZERO] * (degree + 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            if a and b:
                terms[i + j] += a * b
    return _build_polynomial(terms)


def divide(left: Quantity, right: Quantity) -> Quantity:
    """Return `left` / `right`, where `right` must be a nonzero number."""
    divisor = require_constant(right)
    if not divisor:
        raise AnswerParseError("The answer divides by zero.")
    return (
        multiply(left, 1 / divisor)
        if isinstance(left, tuple)
        else _WORKING_MATH.limit_bit_length(left / divisor)
    )


def check_exponent(exponent: Fraction | int) -> None:
    """Raise `AnswerParseError` if |`exponent`| exceeds MAX_EXPONENT."""
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise AnswerParseError(f"An exponent is above {MAX_EXPONENT}.")


def raise_to_power(base: Quantity, exponent: Fraction) -> Quantity:
    """Return `base` to the power `exponent`. A polynomial requires a nonnegative integer exponent."""
    if isinstance(base, tuple):
        if exponent.denominator != 1 or exponent.numerator < 0:
            require_constant(base)
        result: Quantity = base if exponent else ONE
        for _ in range(exponent.numerator - 1):  # `multiply` enforces MAX_POLYNOMIAL_DEGREE
            result = multiply(result, base)
        return result
    if not base:
        if exponent <= 0:
            raise AnswerParseError("Zero to that power has no value.")
        return ZERO
    if (power := _WORKING_MATH.compute_exact_power(base, exponent)) is not None:
        return power
    if base.numerator < 0 and exponent.denominator % 2 == 0:
        raise AnswerParseError("A negative number has no real root of that order.")
    if exponent == Fraction(1, 2):
        return sqrt(base)
    magnitude = exp(exponent * ln(abs(base)))
    return -magnitude if base < 0 and exponent.numerator % 2 else magnitude


def sqrt(value: Fraction) -> Fraction:
    """Return the square root of `value`, exactly if it is rational."""
    if value < 0:
        raise AnswerParseError("A negative number has no square root.")
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return root if root * root == value else _WORKING_MATH.sqrt(value)


def exp(value: Fraction) -> Fraction:
    """Return e to the power `value`."""
    _WORKING_MATH.check_exponent(value)
    return _WORKING_MATH.limit_bit_length(_WORKING_MATH.exp(value))


def ln(value: Fraction) -> Fraction:
    """Return the natural logarithm of `value`."""
    if value <= 0:
        raise AnswerParseError("Only a positive number has a logarithm.")
    return _WORKING_MATH.ln(value)


def _require_bounded_integer(value: Fraction) -> int:
    if value.denominator != 1 or not 0 <= value <= MAX_EXPONENT:
        raise AnswerParseError(f"Factorials and combinations take whole numbers from 0 to {MAX_EXPONENT}.")
    return value.numerator


def factorial(value: Fraction) -> Fraction:
    """Return the factorial of `value`, an integer from 0 to MAX_EXPONENT."""
    return Fraction(math.factorial(_require_bounded_integer(value)))


def _compute_binomial(*values: Fraction) -> Fraction:
    if len(values) != 2:
        raise AnswerParseError("A combination takes two numbers.")
    return Fraction(math.comb(_require_bounded_integer(values[0]), _require_bounded_integer(values[1])))


E = exp(ONE)
CONSTANTS = frozendict({"e": E, "pi": PI})
UNARY_FUNCTIONS: frozendict[str, Callable[[Fraction], Fraction]] = frozendict(
    {
        "sqrt": sqrt,
        "cbrt": lambda value: require_constant(raise_to_power(value, Fraction(1, 3))),
        "exp": exp,
        "ln": ln,
        "log": ln,
        "abs": abs,
        "factorial": factorial,
    }
)
VARIADIC_FUNCTIONS: frozendict[str, Callable[..., Fraction]] = frozendict(
    {
        "max": lambda *values: max(values),
        "min": lambda *values: min(values),
        "binom": _compute_binomial,
        "choose": _compute_binomial,
    }
)

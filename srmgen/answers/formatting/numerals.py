"""Exact rounding and printing of rational numbers."""

from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

MAX_DECIMAL_DIGITS = 7  # significant digits; a longer terminating decimal reads better as a fraction


class Ratio(Protocol):
    """An int, a Fraction or a sympy Rational."""

    @property
    def numerator(self) -> int: ...
    @property
    def denominator(self) -> int: ...


@lru_cache(maxsize=4096)
def _count_decimal_places(denominator: int) -> int | None:
    if pow(10, denominator.bit_length(), denominator):
        return None
    return next(places for places in range(denominator.bit_length()) if 10**places % denominator == 0)


def count_decimal_places(value: Ratio) -> int | None:
    """Return the number of decimal places of `value`; None if it does not terminate."""
    return _count_decimal_places(value.denominator)


def format_fixed(value: Ratio, places: int) -> str:
    """Format `value` with `places` decimals. Ties round away from zero, and zero has no sign."""
    return format_fixed_quotient(value.numerator, value.denominator, places)


def format_fixed_quotient(numerator: int, denominator: int, places: int) -> str:
    """Format `numerator` over the positive `denominator` with `places` decimals, as `format_fixed` does."""
    scaled = (2 * abs(numerator) * 10**places + denominator) // (2 * denominator)
    digits = str(scaled).rjust(places + 1, "0")
    sign = "-" if numerator < 0 and scaled else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}" if places else sign + digits


def format_rounded(value: Ratio, max_places: int) -> str:
    """Format `value` with at most `max_places` decimals, which is positive, and no trailing zeros."""
    return format_fixed(value, max_places).rstrip("0").rstrip(".")


def format_point_value(points: Ratio) -> str:
    """Format the `points` of a part or paper as a decimal, which is exact if that is short."""
    return format_short_decimal(points) or format_rounded(points, 2)


def split_points(total: Fraction, count: int) -> list[Fraction]:
    """Return `count` nearly equal shares that add up to `total`. All but the last are multiples of 0.01."""
    bounds = [*(round(total * index / count, 2) for index in range(count)), total]
    return [upper - lower for lower, upper in pairwise(bounds)]


def format_significant(value: Ratio, digits: int = 4) -> str:
    """Format `value` to `digits` significant digits, without rounding its integer part."""
    return _format_significant(value.numerator, value.denominator, digits)


@lru_cache(maxsize=8192)
def _format_significant(numerator: int, denominator: int, digits: int) -> str:
    if not numerator:
        return "0"
    rounded = Context(digits, ROUND_HALF_UP).divide(numerator, denominator)
    return format_fixed_quotient(numerator, denominator, max(0, digits - 1 - rounded.adjusted()))


def format_short_decimal(value: Ratio) -> str | None:
    """Return `value` as an exact decimal; None if that is too long or does not terminate."""
    return _format_short_decimal(value.numerator, value.denominator)


@lru_cache(maxsize=8192)
def _format_short_decimal(numerator: int, denominator: int) -> str | None:
    places = _count_decimal_places(denominator)
    if places is None:
        return None
    text = format_fixed_quotient(numerator, denominator, places)
    return text if places <= 2 or len(text.replace(".", "").lstrip("-0")) <= MAX_DECIMAL_DIGITS else None


def format_grouped_tex(decimal: str) -> str:
    """Return `decimal` as TeX, with thousands separators if its integer part has five digits or more."""
    integer_part, point, fraction_part = decimal.partition(".")
    if len(integer_part.lstrip("-")) < 5:
        return decimal
    return f"{int(integer_part):,}".replace(",", "{,}") + point + fraction_part


def format_rational_tex(value: Ratio) -> str:
    """Return `value` as exact TeX: a decimal if that is short, otherwise a fraction."""
    return _format_rational_tex(value.numerator, value.denominator)


@lru_cache(maxsize=8192)
def _format_rational_tex(numerator: int, denominator: int) -> str:
    decimal = _format_short_decimal(numerator, denominator)
    if decimal is not None:
        return format_grouped_tex(decimal)
    return rf"{'-' if numerator < 0 else ''}\frac{{{abs(numerator)}}}{{{denominator}}}"


@lru_cache(maxsize=256)
def compute_power_of_ten(exponent: int) -> Fraction:
    """Return 10 to the power `exponent`."""
    return Fraction(10) ** exponent


def compute_magnitude(value: Fraction) -> int:
    """Return floor(log10(|value|)), the exponent of the first significant digit of `value`."""
    numerator, denominator = abs(value.numerator), value.denominator
    estimate = len(str(numerator)) - len(str(denominator))
    return estimate - (
        numerator < denominator * 10**estimate if estimate >= 0 else numerator * 10**-estimate < denominator
    )


def list_roundings(key: Fraction, digits: int) -> list[Fraction]:
    """Return `key` rounded to `digits` significant digits; both results, ascending, for a tie."""
    if not key:
        return [key]
    step = compute_power_of_ten(compute_magnitude(key) + 1 - digits)
    floor = key - key % step
    return [value for value in (floor, floor + step) if abs(value - key) * 2 <= step]


def parenthesize_tex(text: str) -> str:
    """Return the TeX `text` in parentheses, which are sized to fit if it contains a fraction."""
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"

from decimal import Context
from fractions import Fraction

import pytest

from srmgen.answers.bounded_math import BoundedMath, count_max_bits, count_product_bits

LONG_FRACTION = Fraction(10**9 + 1, 10**9)


def create_math(*, rounds_on_overflow, count_bits=count_max_bits):
    return BoundedMath(
        Context(4),
        max_bit_length=16,
        count_bits=count_bits,
        rounds_on_overflow=rounds_on_overflow,
        create_overflow_error=lambda: OverflowError("oversized"),
    )


@pytest.mark.parametrize("rounds_on_overflow", [False, True])
def test_the_bit_limit_is_inclusive(rounds_on_overflow):
    bounded_math = create_math(rounds_on_overflow=rounds_on_overflow)
    assert bounded_math.limit_bit_length(Fraction(2**16 - 1)) == 2**16 - 1
    with pytest.raises(OverflowError, match="oversized"):
        bounded_math.limit_bit_length(Fraction(2**16))


def test_a_long_fraction_is_rounded_or_rejected():
    assert create_math(rounds_on_overflow=True).limit_bit_length(LONG_FRACTION) == 1
    with pytest.raises(OverflowError):
        create_math(rounds_on_overflow=False).limit_bit_length(LONG_FRACTION)


def test_count_bits_measures_the_size():
    value = Fraction(1000, 999)
    assert create_math(rounds_on_overflow=False).limit_bit_length(value) == value
    with pytest.raises(OverflowError):
        create_math(rounds_on_overflow=False, count_bits=count_product_bits).limit_bit_length(value)


@pytest.mark.parametrize("rounds_on_overflow", [False, True])
def test_only_an_integer_power_is_exact(rounds_on_overflow):
    bounded_math = create_math(rounds_on_overflow=rounds_on_overflow)
    assert bounded_math.compute_exact_power(Fraction(2, 3), Fraction(-2)) == Fraction(9, 4)
    assert bounded_math.compute_exact_power(Fraction(4), Fraction(1, 2)) is None


@pytest.mark.parametrize("exponent", [Fraction(12), Fraction(-(10**30))])
def test_an_oversized_power_is_approximated_or_rejected(exponent):
    assert create_math(rounds_on_overflow=True).compute_exact_power(Fraction(3), exponent) is None
    with pytest.raises(OverflowError):
        create_math(rounds_on_overflow=False).compute_exact_power(Fraction(3), exponent)

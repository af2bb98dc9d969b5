from decimal import Context
from fractions import Fraction

import pytest

from srmgen.answers.decimal_math import DecimalMath


def test_results_have_the_precision_of_the_context():
    decimal_math = DecimalMath(Context(4))
    assert decimal_math.round_fraction(Fraction(2, 3)) == Fraction("0.6667")
    assert decimal_math.sqrt(Fraction(2)) == Fraction("1.414")
    assert decimal_math.exp(Fraction(1)) == Fraction("2.718")
    assert decimal_math.ln(Fraction(2)) == Fraction("0.6931")
    assert decimal_math.log10(Fraction(2)) == Fraction("0.3010")
    assert decimal_math.raise_to_power(Fraction(2), Fraction(3, 2)) == Fraction("2.828")


def test_result_above_the_exponent_limit_raises():
    with pytest.raises(ArithmeticError):
        DecimalMath(Context(4, Emax=10)).exp(Fraction(100))

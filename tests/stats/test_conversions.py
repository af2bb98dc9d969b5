from fractions import Fraction

import pytest
from sympy import Rational, sqrt

from srmgen.stats import conversions


@pytest.mark.parametrize("value", [0.1, "1/10", "0.1", Fraction(1, 10), Rational(1, 10)])
def test_value_round_trips_through_sympy_fraction_and_text(value):
    number = conversions.exact(value)
    assert conversions.as_fraction(number) == Fraction(1, 10)
    assert conversions.get_integer_ratio(number) == (1, 10)
    assert conversions.serialize_value([number, (2,)]) == ["1/10", ["2"]]


def test_irrational_value_converts_to_thirty_digits():
    assert conversions.as_fraction(sqrt(2)) == Fraction("1.41421356237309504880168872421")


@pytest.mark.parametrize(
    ("value", "is_rational", "is_integer"),
    [(3, True, True), (Rational(4, 2), True, True), (Rational(1, 2), True, False), (sqrt(2), False, False)],
)
def test_rational_and_integer_predicates(value, is_rational, is_integer):
    assert (conversions.is_rational(value), conversions.is_integer(value)) == (is_rational, is_integer)


def test_polynomial_omits_zero_terms():
    assert conversions.serialize_polynomial((1, 0, Rational(-1, 2))) == "(1) + (-1/2)*x**2"
    with pytest.raises(conversions.UndefinedValueError):
        conversions.serialize_polynomial(None)

import pytest
from sympy import Rational

from srmgen.kinds.core.givens import GivenError, get_given_spec, given


def validate_given(value, **bounds):
    get_given_spec(given("A test value.", **bounds)).validate("x", value)


def test_numeric_bounds_apply_to_nested_numbers_and_skip_text():
    validate_given([("a", 1), (None, Rational(1, 2))], above=0)
    with pytest.raises(GivenError, match="above 0; got -1"):
        validate_given([("a", 1), ("b", Rational(-1))], above=0)


def test_a_given_without_numeric_bounds_may_hold_any_type():
    validate_given([{"a": 1}], length=1)


@pytest.mark.parametrize(("value", "bounds"), [(3, {"length": 2}), ({"a": 1}, {"minimum": 0})])
def test_a_bound_that_does_not_apply_to_the_type_raises_type_error(value, bounds):
    with pytest.raises(TypeError, match="declares"):
        validate_given(value, **bounds)

import operator

import pytest
from sympy import Rational, sqrt

from srmgen.stats.exact import dot
from srmgen.stats.tracing import TracedExpression, UntraceableOperationError

TRACED = TracedExpression("a")


@pytest.mark.parametrize("other", [0, Rational(1, 2), sqrt(2), TracedExpression("b")], ids=str)
@pytest.mark.parametrize(
    "compare", [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge, max, min]
)
def test_comparison_raises_in_either_operand_order(compare, other):
    for operands in (TRACED, other), (other, TRACED):
        with pytest.raises(UntraceableOperationError, match=r"a comparison to [ab],"):
            compare(*operands)


@pytest.mark.parametrize("function", [bool, operator.not_, hash, round, lambda value: value // 2])
def test_operation_that_needs_the_value_raises(function):
    with pytest.raises(UntraceableOperationError, match="to a, whose value is unknown"):
        function(TRACED)


@pytest.mark.parametrize("convert", [float, int])
def test_numeric_conversion_raises(convert):
    with pytest.raises(TypeError):
        convert(TRACED)


def test_arithmetic_with_sympy_operands_is_recorded():
    assert str(sqrt(2) * TRACED + Rational(1, 2)) == "(((sqrt(2)) * a) + (1/2))"
    assert str(dot([TRACED, TRACED, 3], [1, 0, TRACED])) == "(a + 3*a)"

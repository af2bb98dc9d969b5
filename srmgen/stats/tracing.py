"""Arithmetic that records itself as text.

Running a calculation on traced expressions in place of numbers gives its follow-through rule, so the rule
and the key come from the same code.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Never

from sympy import Rational


class UntraceableOperationError(TypeError):
    """An operation needs the value of a traced expression, which is unknown until a response is graded."""


def _format_operand(value: object) -> str:
    if isinstance(value, TracedExpression):
        return value.text
    # sympy's printer gives the same text for a rational, ten times as slowly.
    text = f"{value.p}/{value.q}".removesuffix("/1") if isinstance(value, Rational) else str(value)
    return text if text.isdigit() else f"({text})"


def _build_operator(
    symbol: str, *, reflected: bool = False
) -> Callable[[TracedExpression, object], TracedExpression]:
    def apply_operator(self: TracedExpression, other: object) -> TracedExpression:
        left, right = (other, self) if reflected else (self, other)
        if symbol == "+" and isinstance(left, int) and left == 0:
            return self
        if symbol in "+-" and isinstance(left, TracedExpression) and left.is_sum:
            # Sums are flattened because the response parser limits the nesting depth.
            return TracedExpression(f"{left.text[:-1]} {symbol} {_format_operand(right)})", is_sum=True)
        return TracedExpression(
            f"({_format_operand(left)} {symbol} {_format_operand(right)})", is_sum=symbol in "+-"
        )

    return apply_operator


def _build_untraceable_operator(operation: str) -> Callable[..., Never]:
    def raise_error(self: TracedExpression, *operands: object) -> Never:
        raise UntraceableOperationError(
            f"a `follows` rule cannot apply {operation} to {self.text}, whose value is unknown; "
            "use only + - * / **, abs, sqrt, exp and ln"
        )

    return raise_error


class TracedExpression:
    """The expression `text` in the responses to earlier parts; `is_sum` if it is a parenthesized sum.

    Comparisons, truth tests and conversions raise `UntraceableOperationError`, since a rule that branched
    on them would record only one branch.
    """

    def __init__(self, text: str, *, is_sum: bool = False) -> None:
        self.text = text
        self.is_sum = is_sum

    def __str__(self) -> str:
        return self.text

    def apply_function(self, function_name: str) -> TracedExpression:
        """Return the call of `function_name` on this expression."""
        return TracedExpression(f"{function_name}({self.text})")

    def __neg__(self) -> TracedExpression:
        return TracedExpression(f"(-{self.text})")

    def __abs__(self) -> TracedExpression:
        return self.apply_function("abs")

    __add__, __radd__ = _build_operator("+"), _build_operator("+", reflected=True)
    __sub__, __rsub__ = _build_operator("-"), _build_operator("-", reflected=True)
    __mul__, __rmul__ = _build_operator("*"), _build_operator("*", reflected=True)
    __truediv__, __rtruediv__ = _build_operator("/"), _build_operator("/", reflected=True)
    __pow__, __rpow__ = _build_operator("^"), _build_operator("^", reflected=True)

    __bool__ = _build_untraceable_operator("a truth test")
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _build_untraceable_operator("a comparison")
    __hash__ = _build_untraceable_operator("a set or dict lookup")
    __round__ = _build_untraceable_operator("rounding")
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _build_untraceable_operator("integer division")
    if TYPE_CHECKING:
        # At run time sympy would call these on a right operand instead of deferring to its reflected
        # operator. Without them, `float()` and `int()` raise TypeError.
        def __float__(self) -> Never: ...
        def __int__(self) -> Never: ...


def trace_sum_of_products(pairs: Sequence[tuple[object, object]]) -> TracedExpression | None:
    """Return sum(a * b) over `pairs` without zero terms and factors of 1, or None if no factor is traced."""
    if not any(isinstance(factor, TracedExpression) for pair in pairs for factor in pair):
        return None
    products = [[text for text in map(_format_operand, pair) if text != "1"] or ["1"] for pair in pairs]
    terms = ["*".join(factors) for factors in products if "0" not in factors]
    return TracedExpression(f"({' + '.join(terms) or 0})", is_sum=True)

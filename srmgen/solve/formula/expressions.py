"""Evaluate an expression of a formula, such as the argument of I(), for one row of data."""

import operator
from collections.abc import Callable, Mapping, Sequence
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from math import lcm

from srmgen.answers.bounded_math import BoundedMath, count_product_bits
from srmgen.errors import SrmgenError, UsageError
from srmgen.solve.data import BOOLEAN_LITERALS, MAX_ROWS, CellValue, parse_decimal
from srmgen.solve.formula.syntax import COMPARISONS, Node

type Record = Mapping[str, CellValue]  # a row, by column name
ROUNDED_MATH = BoundedMath(
    Context(30, Emin=-200, Emax=200),  # for irrational values and long fractions
    max_bit_length=4000,
    count_bits=count_product_bits,
    rounds_on_overflow=False,
    create_overflow_error=OverflowError,
)
# A column whose common denominator is larger, such as 1/x on many rows, is rounded.
MAX_COMMON_DENOMINATOR = 10**140
_CONSTANTS = frozendict({**BOOLEAN_LITERALS, "Inf": float("inf")})
_BINARY_OPERATORS: frozendict[str, Callable[..., CellValue]] = frozendict(
    {
        **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
        **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
        **{"==": operator.eq, "!=": operator.ne},
        **{"&": lambda a, b: bool(a and b), "|": lambda a, b: bool(a or b)},
    }
)
_UNARY_OPERATORS: frozendict[str, Callable[..., CellValue]] = frozendict(
    {
        "-": operator.neg,
        "+": operator.pos,
        "!": operator.not_,
    }
)


class UndefinedValueError(SrmgenError):
    """An expression or a basis is undefined at the given predictor values."""


def _compute_power(base: Fraction, exponent: Fraction) -> Fraction:
    power = ROUNDED_MATH.compute_exact_power(base, exponent)
    return ROUNDED_MATH.raise_to_power(base, exponent) if power is None else power


def _compute_log2(value: Fraction) -> Fraction:
    if value.numerator.bit_count() == value.denominator.bit_count() == 1 and value > 0:
        return Fraction(value.numerator.bit_length() - value.denominator.bit_length())
    return ROUNDED_MATH.round_fraction(ROUNDED_MATH.ln(value) / ROUNDED_MATH.ln(Fraction(2)))


_ROUNDED_FUNCTIONS = frozendict(
    {
        "log": ROUNDED_MATH.ln,
        "log10": ROUNDED_MATH.log10,
        "log2": _compute_log2,
        "exp": ROUNDED_MATH.exp,
        "sqrt": ROUNDED_MATH.sqrt,
    }
)
_FUNCTIONS: frozendict[tuple[str, int], Callable[..., CellValue]] = frozendict(
    {
        # A column repeats its values, and hashing one is much faster than a logarithm with 30 digits.
        **{(name, 1): lru_cache(MAX_ROWS)(function) for name, function in _ROUNDED_FUNCTIONS.items()},
        ("abs", 1): abs,
        ("as.numeric", 1): Fraction,
        ("pmax", 2): max,
        ("pmin", 2): min,
    }
)


def find_column_names(node: Node) -> list[str]:
    """Return the column names in `node`, in order and with repeats."""
    flags = {value for child in node.walk() for _, value in child.keywords if value.source in ("T", "F")}
    names = (child for child in node.walk() if child.kind == "name" and child not in flags)
    return [name.value for name in names if name.value not in _CONSTANTS]


def is_rounded(node: Node) -> bool:
    """Return whether `node` can have irrational values, which are rounded by ROUNDED_MATH."""
    return any(
        (child.kind == "call" and child.value in (*_ROUNDED_FUNCTIONS, "scale", "sd"))
        or (child.kind == "^" and not child.args[1].value.isdigit())
        for child in node.walk()
    )


def has_long_denominator(values: Sequence[CellValue]) -> bool:
    """Return whether the common denominator of `values` exceeds `MAX_COMMON_DENOMINATOR`."""
    denominator = 1
    for value in values:
        if (
            isinstance(value, Fraction)
            and (denominator := lcm(denominator, value.denominator)) > MAX_COMMON_DENOMINATOR
        ):
            return True
    return False


def _resolve_function(node: Node) -> Callable[..., CellValue]:
    if node.kind == "^":
        return _compute_power
    if node.kind != "call":
        function = (_UNARY_OPERATORS if len(node.args) == 1 else _BINARY_OPERATORS).get(node.kind)
    else:
        function = None if node.keywords else _FUNCTIONS.get((node.value, len(node.args)))
    if function is None:
        raise UsageError(
            f"'{node.source}' cannot be used there. A term is a column, poly(), cut(), bs(), ns(), factor(), "
            "relevel(), offset(), or arithmetic with I(x), log(x), log2(x), log10(x), exp(x), sqrt(x), "
            "abs(x), pmax(x, k), pmin(x, k), scale(x), mean(x), median(x), sd(x), min(x) and max(x)."
        )
    return function


def evaluate_node(node: Node, record: Record) -> CellValue:
    """Return the value of `node` for the row `record`, or None if a required cell is missing."""
    match node.kind:
        case "name":
            return _CONSTANTS[node.value] if node.value in _CONSTANTS else record[node.value]
        case "text":
            return node.value
        case "constant":
            return Fraction(node.value)
        case "number":
            if (number := parse_decimal(node.value)) is None:
                raise UsageError(f"The number {node.value} is too long or too large.")
            return number
        case "call" if node.value == "I" and len(node.args) == 1:
            return evaluate_node(node.args[0], record)
    function, values = _resolve_function(node), [evaluate_node(arg, record) for arg in node.args]
    if any(value is None for value in values):
        return None
    texts = [value for value in values if isinstance(value, str)]
    if texts and not (node.kind in COMPARISONS[-2:] and len(texts) == 2):
        raise UsageError(f"'{node.source}' needs numbers, but '{texts[0]}' is text.")
    try:
        result = function(*(Fraction(value) if isinstance(value, bool) else value for value in values))
        return ROUNDED_MATH.limit_bit_length(result) if isinstance(result, Fraction) else result
    except (ArithmeticError, AttributeError) as error:  # AttributeError: Inf is a float, not a Fraction
        location = ", ".join(
            f"{name} = {format_cell_value(record[name])}" for name in dict.fromkeys(find_column_names(node))
        )
        raise UndefinedValueError(
            f"'{node.source}' is undefined or too large{location and ' at '}{location}."
        ) from error


def format_cell_value(value: CellValue) -> str:
    """Format `value` as TRUE or FALSE, as text, or as a number with 10 significant digits."""
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else f"{float(value):.10g}"

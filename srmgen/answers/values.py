"""Conversion of stored keys to exact values."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, assert_never

from srmgen.answers.formatting.numerals import count_decimal_places
from srmgen.answers.parsing.arithmetic import list_coefficients, require_constant
from srmgen.answers.parsing.grammar import VARIABLE, Parser, Symbols
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.tokenizer import parse_decimal
from srmgen.model.part import AnswerType, Exact

# The types with no numeric key.
CATEGORICAL_TYPES = (AnswerType.BOOLEAN, AnswerType.CHOICE, AnswerType.CHOICES, AnswerType.MANUAL)
# An integer, a fraction or a decimal.
_PLAIN_NUMBER = re.compile(r"(-?[0-9]{1,50})(?:/([1-9][0-9]{0,49})|(\.[0-9]{1,50}))?")


class Value(NamedTuple):
    """A numeric key or response: a shape and exact entries."""

    shape: tuple[int, ...]  # () for a number or polynomial, (n,) for a vector, (rows, columns) for a matrix
    entries: tuple[Fraction, ...]  # row by row; a polynomial's coefficients, constant first


def parse_plain_number(text: str) -> Fraction | None:
    """Parse `text` such as "16", "-3.3" or "35/2" without the grammar; None for any other form."""
    match = _PLAIN_NUMBER.fullmatch(text)
    if not match:
        return None
    return Fraction(int(match[1]), int(match[2])) if match[2] else parse_decimal(text)


@lru_cache(maxsize=65536)
def parse_stored_number(text: str) -> Fraction:
    """Return the value of the stored expression `text`."""
    value = parse_plain_number(text)
    return require_constant(Parser(text, {}, stored=True).evaluate_expression()) if value is None else value


def find_polynomial_variable(exact: Exact) -> str:
    """Return the variable of the stored polynomial `exact`; "x" if it has none."""
    letter = re.search(r"(?<![A-Za-z_])[a-df-z](?!\w)", exact) if isinstance(exact, str) else None
    return letter[0] if letter else "x"


@lru_cache(maxsize=4096)
def _parse_stored_polynomial(text: str) -> Value:
    return Value(
        (),
        list_coefficients(
            Parser(text, {find_polynomial_variable(text): VARIABLE}, stored=True).evaluate_expression()
        ),
    )


def flatten_exact(exact: Exact) -> list[str]:
    """Return the expressions in `exact`, in row-major order."""
    if isinstance(exact, str):
        return [exact]
    return [text for entry in exact for text in ([entry] if isinstance(entry, str) else flatten_exact(entry))]


def get_shape(answer_type: AnswerType, exact: Exact) -> tuple[int, ...]:
    """Return the `Value.shape` of `exact`, a stored value of `answer_type`."""
    if isinstance(exact, str) or answer_type == AnswerType.POLYNOMIAL:
        return ()
    return (len(exact), len(exact[0])) if exact and not isinstance(exact[0], str) else (len(exact),)


def _is_row(row: object) -> bool:
    return isinstance(row, list) and bool(row) and all(isinstance(entry, str) for entry in row)


def has_valid_shape(answer_type: AnswerType, exact: Exact) -> bool:
    """Return whether `exact` has the nesting and length that `answer_type` requires."""
    match answer_type:
        case AnswerType.NUMBER | AnswerType.COUNT | AnswerType.BOOLEAN | AnswerType.CHOICE:
            return isinstance(exact, str)
        case AnswerType.MATRIX:
            return bool(exact) and all(_is_row(row) and len(row) == len(exact[0]) for row in exact)
        case AnswerType.VECTOR:
            return _is_row(exact)
        case AnswerType.INTERVAL:
            return _is_row(exact) and len(exact) == 2
        case AnswerType.POLYNOMIAL | AnswerType.CHOICES:
            return isinstance(exact, str) or _is_row(exact)
        case AnswerType.MANUAL:
            return exact == ""
        case _:
            assert_never(answer_type)


def parse_stored_value(answer_type: AnswerType, exact: Exact) -> Value:
    """Return the value of `exact`, a stored value of the numeric `answer_type`."""
    if not isinstance(exact, str):
        return Value(get_shape(answer_type, exact), tuple(map(parse_stored_number, flatten_exact(exact))))
    return (
        _parse_stored_polynomial(exact)
        if answer_type == AnswerType.POLYNOMIAL
        else Value((), (parse_stored_number(exact),))
    )


def parse_stored_entries(answer_type: AnswerType, exact: Exact) -> list[Fraction]:
    """Return the `Value.entries` of `exact`; an empty list if `answer_type` is categorical."""
    return [] if answer_type in CATEGORICAL_TYPES else list(parse_stored_value(answer_type, exact).entries)


def evaluate_formulas(answer_type: AnswerType, formulas: Exact, symbols: Symbols) -> Value:
    """Evaluate `formulas`, the `follows` of a part of `answer_type`, with the values in `symbols`."""
    if answer_type == AnswerType.POLYNOMIAL and isinstance(formulas, str):
        return Value(
            (),
            list_coefficients(
                Parser(formulas, {"x": VARIABLE, **symbols}, stored=True).evaluate_expression()
            ),
        )
    values = (
        require_constant(Parser(text, symbols, stored=True).evaluate_expression())
        for text in flatten_exact(formulas)
    )
    return Value(get_shape(answer_type, formulas), tuple(values))


def normalize_categorical_key(answer_type: AnswerType, exact: Exact) -> str:
    """Return `exact`, a key of the categorical `answer_type`, as "Yes", "No", "C" or "A,C"."""
    text = "".join(flatten_exact(exact)).upper()
    if answer_type != AnswerType.BOOLEAN:
        return ",".join(sorted(set(re.findall("[A-Z]", text))))
    if text not in ("TRUE", "YES", "FALSE", "NO"):
        raise AnswerParseError(f"A yes-or-no key is True or False, not {exact!r}.")
    return "Yes" if text in ("TRUE", "YES") else "No"


def convert_to_exact(value: object) -> Exact:
    """Convert `value`, a Python or sympy value or nested sequences of them, to the stored form."""
    if type(value) is str:
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    return [convert_to_exact(entry) for entry in value] if isinstance(value, (list, tuple)) else str(value)


def is_approximation(value: Fraction) -> bool:
    """Return whether `value` is a 30- or 40-digit approximation of an irrational number."""
    return abs(value.numerator) > 10**18 and value.denominator > 1 and count_decimal_places(value) is not None


def is_terminating_decimal(value: Fraction) -> bool:
    """Return whether `value` is an integer or a terminating decimal short enough to write in full."""
    return value.denominator == 1 or (
        abs(value.numerator) < 10**12 and count_decimal_places(value) is not None
    )

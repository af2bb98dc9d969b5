"""The calculator that is available during a session."""

import re
from fractions import Fraction

from srmgen.answers.formatting.numerals import format_significant
from srmgen.answers.parsing.parser import parse_number
from srmgen.answers.values import CATEGORICAL_TYPES
from srmgen.model.part import AnswerType, Part

_MAX_EXACT_DENOMINATOR = 10**6  # exclusive; a larger one indicates an approximated irrational value
_PREVIOUS_RESULT_PATTERN = re.compile(r"(?i)(?<![a-z])ans\b")
# In a response, "ans: 5", "ans = 5" and "ans 5" are a label and a value.
_LABEL_PATTERN = re.compile(r"(?i)ans(?:\s*[:=]|\s+[\d.])")


class Calculator:
    """Evaluates arithmetic expressions, in which `ans` is the previous result."""

    def __init__(self) -> None:
        self._previous_result: Fraction | None = None

    def evaluate_expression(self, expression: str) -> Fraction:
        """Return the value of `expression`. Raise `AnswerParseError` if it is invalid."""
        self._previous_result = parse_number(self._substitute_result(expression))
        return self._previous_result

    def expand_response(self, response: str, part: Part) -> str:
        """Return `response` to `part` with the previous result in place of `ans`, if `part` is numeric."""
        if part.type in (*CATEGORICAL_TYPES, AnswerType.MANUAL) or _LABEL_PATTERN.match(response):
            return response
        return self._substitute_result(response)

    def format_previous_result(self) -> str:
        """Return the previous result as a fraction, or if inexact to 30 digits; "" if none."""
        if (previous := self._previous_result) is None:
            return ""
        return str(previous) if _is_exact(previous) else format_significant(previous, 30)

    def _substitute_result(self, text: str) -> str:
        if not (numeral := self.format_previous_result()):
            return text
        return _PREVIOUS_RESULT_PATTERN.sub(numeral if text.lower() == "ans" else f"({numeral})", text)


def format_calculator_result(value: Fraction) -> str:
    """Format `value` to 10 significant digits, after its exact fraction if the digits are rounded."""
    return " ".join(f"= {numeral}" for numeral in list_result_numerals(value))


def list_result_numerals(value: Fraction) -> list[str]:
    """Return the numerals of `format_calculator_result(value)`, the most precise first."""
    decimal = format_significant(value, 10)
    decimal = decimal.rstrip("0").rstrip(".") if "." in decimal else decimal
    shows_fraction = _is_exact(value) and Fraction(decimal) != value and value.denominator > 1
    return [str(value), decimal] if shows_fraction else [decimal]


def _is_exact(value: Fraction) -> bool:
    return value.denominator < _MAX_EXACT_DENOMINATOR

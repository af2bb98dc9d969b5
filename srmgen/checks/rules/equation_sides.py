"""Evaluate a numeric side of an equation with the response parser, and bound its rounding error."""

import re
from fractions import Fraction
from functools import lru_cache, reduce

from srmgen.answers.parsing.parser import AnswerParseError, parse_value
from srmgen.stats import exact

type Entries = tuple[Fraction, ...]  # in row-major order

MIN_ROUNDED_DIGITS = 3  # an operand with fewer digits, such as 2.5, is treated as exact
NUMBER = re.compile(r"\d+(?:\.\d+)?")
_UNIT = re.compile(r"(?<=[\d})])\s*\\text\{(?![^{}]*(?:thousand|million))[^{}]*\}$|\\\$")
_SUPPORTED_COMMAND = re.compile(
    r"\\(?:begin|end)\{[bp]matrix\}|\^\{?(?:\\top|\\mathsf\{T\}|T)\}?|(?<![a-zA-Z\\])e(?=\^)"
    r"|\\(?:[dt]?frac|binom|sqrt|times|cdot|div|pm|ln|log|exp|max|min|pi|boxed|mathbf|[lr]vert)(?![a-zA-Z])"
)
_SYMBOL = re.compile(r"[^\W\d]|\.\.")
_MATRIX = re.compile(
    r"(\\begin\{[bp]matrix\}.*?\\end\{[bp]matrix\})\s*(\^\{-1\}|\^\{?(?:\\top|\\mathsf\{T\}|T)\}?)?"
)
_OPERATION = re.compile(r"[\d)}]\s*[-+*/(]|\^|\\(?!begin|end|pm)[a-z]")
_TIMES = re.compile(r"^\s*(?:\\times|\\cdot)|(?:\\times|\\cdot)\s*$")


def extract_numeric_tex(side: str) -> str | None:
    """Return `side` without its unit, or None if it contains a symbol or no number."""
    tex = _UNIT.sub("", side.replace("{,}", "")).strip()
    return tex if NUMBER.search(tex) and not _SYMBOL.search(_SUPPORTED_COMMAND.sub("", tex)) else None


def is_calculation(tex: str) -> bool:
    """Return whether the numeric side `tex` has an operation. A fraction of two integers is a number."""
    literal_tex = re.sub(r"\\[dt]?frac\{\d+\}\{\d+\}", "1", re.sub(r"\\begin\{\w+\}", "", tex))
    return r"\pm" in tex or bool(_OPERATION.search(literal_tex))


@lru_cache(maxsize=16384)
def evaluate_side(tex: str) -> Entries | None:
    """Return the entries of `tex`, or None if it cannot be evaluated. `a ± b` yields both endpoints."""
    try:
        if r"\pm" in tex:
            return tuple(
                entry for sign in "-+" for entry in _flatten_entries(parse_value(tex.replace(r"\pm", sign)))
            )
        matrices = _MATRIX.findall(tex)
        if len(matrices) > 1 or (matrices and matrices[0][1]):
            return _evaluate_matrix_product(tex)
        return _flatten_entries(parse_value(tex))
    except AnswerParseError:
        return None


def compute_rounding_error_bounds(tex: str, *, is_operand: bool = False) -> list[Fraction]:
    """Return, per entry of `tex`, the sum of |change| from adding half a last digit to each rounded number.

    Unless `is_operand`, a side with no operation is a result, and all its numbers count as rounded.
    """
    values = evaluate_side(tex) or ()
    bounds = [Fraction(0)] * len(values)
    is_result = not is_operand and not _OPERATION.search(re.sub(r"\\begin\{\w+\}", "", tex))
    for number in NUMBER.finditer(tex):
        integer_digits, decimal_point, decimals = number[0].partition(".")
        digit_count = len((integer_digits + decimals).lstrip("0"))
        if is_result or digit_count >= MIN_ROUNDED_DIGITS + (not decimal_point):
            perturbed = evaluate_side(
                f"{tex[: number.start()]}{integer_digits}.{decimals}5{tex[number.end() :]}"
            )
            if perturbed is not None and len(perturbed) == len(values):
                bounds = [total + abs(a - b) for total, a, b in zip(bounds, perturbed, values, strict=True)]
    return bounds


def _flatten_entries(value: Fraction | list[Fraction] | list[list[Fraction]]) -> Entries:
    return (
        tuple(entry for item in value for entry in _flatten_entries(item))
        if isinstance(value, list)
        else (value,)
    )


def _evaluate_matrix_product(tex: str) -> Entries | None:
    """Evaluate `tex` as a product of scalars, matrices, inverses and transposes. Return None for a sum."""
    segments = _MATRIX.split(tex)
    factor = Fraction(1)
    matrices: list[exact.Matrix] = []
    for index, scalar_tex in enumerate(segments[::3]):
        if text := _TIMES.sub("", scalar_tex).strip():
            if re.search(r"[\d}]\s*[-+]", text) or (index and text[0] in "+-"):
                return None
            factor *= _flatten_entries(parse_value("-1" if text == "-" else text))[0]
    for body, power in zip(segments[1::3], segments[2::3], strict=True):
        cells = exact.vector(_flatten_entries(parse_value(body)))
        column_count = body.split("\\\\")[0].count("&") + 1
        matrix = tuple(cells[start : start + column_count] for start in range(0, len(cells), column_count))
        if power == "^{-1}":
            if not exact.rank(matrix) == len(matrix) == column_count:
                return None
            matrix = exact.inverse(matrix)
        elif power:
            matrix = exact.transposed(matrix)
        if matrices and len(matrices[-1][0]) != len(matrix):
            return None
        matrices.append(matrix)
    return tuple(
        factor * exact.as_fraction(entry) for row in reduce(exact.product, matrices) for entry in row
    )

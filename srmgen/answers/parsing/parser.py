"""Parsing of numeric responses into exact values. A response is parsed entirely or rejected."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple, assert_never

from srmgen.answers.parsing.arithmetic import ZERO, list_coefficients
from srmgen.answers.parsing.arrays import Grid, Shape, parse_grid
from srmgen.answers.parsing.dates import reject_date
from srmgen.answers.parsing.intervals import parse_interval
from srmgen.answers.parsing.labels import parse_equality_chain
from srmgen.answers.parsing.limits import AnswerParseError
from srmgen.answers.parsing.normalization import normalize_response
from srmgen.answers.parsing.units import parse_amount, parse_unit_scale
from srmgen.answers.parsing.words.remarks import split_remarks
from srmgen.answers.scoring.tolerances import is_low_precision_rounding
from srmgen.answers.values import Value, parse_plain_number
from srmgen.model.part import AnswerType

__all__ = ["AnswerParseError", "ParsedValue", "parse_number", "parse_numeric_response", "parse_value"]

# A bracketed list of plain numbers, which needs no grammar: "(1, -2, 1/2)".
_PLAIN_LIST = re.compile(r"[(\[]([-0-9./]+(?:, [-0-9./]+)+)[)\]]")
_TRAILING_PUNCTUATION = re.compile(r"(?<!\.)[.;,]$|!!+$| :-?\)$")
# Pasting drops the superscript of 3.2 x 10^-5, and what remains is valid arithmetic.
_LOST_SUPERSCRIPT = re.compile(
    r"(?<![0-9.+*/^])(?<![0-9)]-)(?<![-+*/] )"
    r"(?:[0-9]+(?:\.[0-9]+)? ?[x*] ?10 ?-[0-9]{1,3}|[1-9]\.[0-9]+ ?x ?10[1-9]|[1-9]\.[0-9]+ ?-0[1-9])"
    r"(?![0-9x(]|\.[0-9]| ?[-+*/^])"
)
_DECIMAL_THEN_FRACTION = re.compile(
    r"(-?[0-9]*\.[0-9]+) \((-?[0-9]+/[0-9]+)\)"
)  # a product unless they agree
# At least two assignments, as in "b0 = 3, b1 = 2".
_MULTIPLE_NAMES = re.compile(r"[=:][^=:]*[=:]")
_COEFFICIENT_NAME = re.compile(r"\b(intercept|slope) (?:is |of )?(?=-?[0-9.])")
_SPACE_BEFORE_NAME = re.compile(r"(?<=[0-9]) +(?=[^\W\d]\w* *=)")


class ParsedValue(NamedTuple):
    """One term of a response, converted to the part's unit."""

    value: Value
    # The factor for the other interpretation of the unit, such as a bare 16000 for 16 thousand.
    alternative_unit_factor: Fraction | None = None


def _build_parsed_value(grid: Grid, unit: str | None) -> ParsedValue:
    entries = tuple(
        entry for amount in grid.amounts for entry in list_coefficients(amount.convert_to_unit(unit))
    )
    scale = parse_unit_scale(unit)
    if scale == 1 or any(amount.scale for amount in grid.amounts):
        return ParsedValue(Value(grid.shape, entries))
    return ParsedValue(Value(grid.shape, entries), scale if grid.amounts[0].has_base_unit else 1 / scale)


def _parse_chain_term(
    answer_type: AnswerType, shape: Shape, unit: str | None, variable: str, text: str
) -> ParsedValue:
    match answer_type:
        case AnswerType.NUMBER | AnswerType.COUNT | AnswerType.VECTOR | AnswerType.MATRIX:
            grid = _parse_array(text, shape, unit) if shape else Grid((), [parse_amount(text, unit)])
        case AnswerType.POLYNOMIAL:
            grid = Grid((), [parse_amount(text, unit, variable)])
        case AnswerType.INTERVAL:
            grid = parse_interval(text, unit)
            if grid.shape != (2,) and len(grid.amounts) != 1:
                raise AnswerParseError("An interval has two ends, as in (1.5, 4).")
        case AnswerType.BOOLEAN | AnswerType.CHOICE | AnswerType.CHOICES | AnswerType.MANUAL:
            raise ValueError(f"answer_type must be numeric; got {answer_type!r}")
        case _:
            assert_never(answer_type)
    return _build_parsed_value(grid, unit)


def _parse_array(text: str, shape: Shape, unit: str | None) -> Grid:
    """Parse the vector or matrix `text`. A flat list is accepted if `shape` has one row or column."""
    is_one_dimensional = len(shape) == 2 and 1 in shape
    expected_shape = (shape[0] * shape[1],) if is_one_dimensional else shape
    grid = parse_grid(text, expected_shape, unit)
    # R prints residuals under the row names 1, 2, 3, ...
    length = expected_shape[0]
    header = [amount.value for amount in grid.amounts[:length]]
    if grid.shape == (2, *expected_shape) and "\n" in text and header == list(range(1, length + 1)):
        grid = Grid(expected_shape, grid.amounts[length:])
    if grid.shape == expected_shape or (expected_shape == (1,) and not grid.shape):
        return Grid(shape, grid.amounts)
    return grid


def _parse_plain_value(text: str, answer_type: AnswerType, shape: Shape) -> Value | None:
    if not shape:
        number = parse_plain_number(text)
        return None if number is None else Value((), (number,))
    if len(shape) == 1 and len(text) < 200 and (list_match := _PLAIN_LIST.fullmatch(text)):
        numbers = [
            number
            for segment in list_match[1].split(", ")
            if (number := parse_plain_number(segment)) is not None
        ]
        if len(numbers) == shape[0] == text.count(",") + 1:
            return Value(shape, tuple(numbers))
    return None


def parse_numeric_response(
    text: str,
    answer_type: AnswerType = AnswerType.NUMBER,
    shape: Shape = (),
    unit: str | None = None,
    variable: str = "x",
) -> tuple[ParsedValue, ...]:
    """Return each term of the equality chain `text`; an empty tuple if it is blank.

    `answer_type`, `shape`, `unit` and the polynomial `variable` describe the part. The key's value is never
    used.
    """
    literal_value = _parse_plain_value(text, answer_type, shape)
    if literal_value is None:
        return _parse_with_grammar(text, answer_type, shape, unit, variable)
    scale = parse_unit_scale(unit)
    return (ParsedValue(literal_value, None if scale == 1 else 1 / scale),)


@lru_cache(maxsize=4096)
def _parse_with_grammar(
    text: str, answer_type: AnswerType, shape: Shape, unit: str | None, variable: str
) -> tuple[ParsedValue, ...]:
    text = normalize_response(text)
    if not text:
        return ()
    reject_date(text)
    if match := _LOST_SUPERSCRIPT.search(text):
        raise AnswerParseError(
            f'"{match[0]}" seems to have lost a superscript. Write a power of ten as 10^-5 or e-5.'
        )
    if (pair := _DECIMAL_THEN_FRACTION.fullmatch(text)) and _is_same_value(
        *(Value((), (parse_number(number),)) for number in pair.groups())
    ):
        text = " = ".join(pair.groups())
    parse_term = partial(_parse_chain_term, answer_type, shape, unit, variable)
    try:
        return _parse_chain(text, shape, parse_term)
    except AnswerParseError:
        for answer, restatement in split_remarks(text, unit):
            with suppress(AnswerParseError):
                terms = _parse_chain(answer, shape, parse_term)
                restated = _parse_chain(restatement, shape, parse_term, "v = ") if restatement else ()
                if all(_is_same_value(term.value, terms[-1].value) for term in restated):
                    return tuple(dict.fromkeys((*restated, *terms)))
        raise


def _is_same_value(first: Value, second: Value) -> bool:
    """Return whether each pair of entries is equal, or one is a rounding of a non-integer other."""
    return len(first.entries) == len(second.entries) and all(
        a == b
        or (
            max(a.denominator, b.denominator) > 1
            and (is_low_precision_rounding(a, b, ZERO) or is_low_precision_rounding(b, a, ZERO))
        )
        for a, b in zip(first.entries, second.entries, strict=True)
    )


def _parse_chain(
    text: str, shape: Shape, parse_term: Callable[[str], ParsedValue], label: str = ""
) -> tuple[ParsedValue, ...]:
    text = _TRAILING_PUNCTUATION.sub("", text).rstrip()
    try:
        return tuple(dict.fromkeys(parse_equality_chain(label + text, parse_term)))
    except AnswerParseError:
        text = _COEFFICIENT_NAME.sub(r"\1 = ", text)
        if shape and _MULTIPLE_NAMES.search(text):  # b0 = 3, b1 = 2
            return (parse_term(_SPACE_BEFORE_NAME.sub(", ", text)),)
        raise


def parse_number(text: str) -> Fraction:
    """Return the value of the plain or TeX expression `text`, to 40 digits if it is irrational."""
    value = parse_plain_number(text)
    return (
        list_coefficients(parse_amount(normalize_response(text)).convert_to_unit(None))[0]
        if value is None
        else value
    )


def parse_value(text: str) -> Fraction | list[Fraction] | list[list[Fraction]]:
    """Parse `text` as a number, a vector or a list of rows. A single row or column is a vector."""
    try:
        return parse_number(text)
    except AnswerParseError:
        shape, entries = _build_parsed_value(parse_grid(normalize_response(text), None), None).value
    if len(shape) == 2:
        return [list(entries[start : start + shape[1]]) for start in range(0, len(entries), shape[1])]
    return list(entries) if shape else entries[0]

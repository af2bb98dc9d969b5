"""Keys as text and TeX. Every form printed here is graded as correct when given as a response."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import assert_never

from srmgen.answers.formatting.closed_form import format_closed_form_tex
from srmgen.answers.formatting.entries import (
    format_categorical_answer,
    format_entry_as_input,
    format_parsed_entry,
    join_entries,
)
from srmgen.answers.formatting.numerals import (
    compute_magnitude,
    format_grouped_tex,
    format_rational_tex,
    format_short_decimal,
    format_significant,
)
from srmgen.answers.scoring.tolerances import REQUIRED_SIGNIFICANT_DIGITS
from srmgen.answers.values import (
    CATEGORICAL_TYPES,
    Value,
    find_polynomial_variable,
    flatten_exact,
    is_approximation,
    normalize_categorical_key,
    parse_stored_value,
)
from srmgen.common.text import inflect_unit
from srmgen.model.part import AnswerType, Exact, Part

PRECISION_NOTE = (
    f"Give exact values or at least {REQUIRED_SIGNIFICANT_DIGITS} significant digits, "
    f"and carry {REQUIRED_SIGNIFICANT_DIGITS + 1} digits in your working."
)
_MAX_DENOMINATOR = 10**4  # a longer fraction is printed as a decimal
MAX_USEFUL_DENOMINATOR = 1000  # No student leaves a longer fraction as the answer.
MAX_LISTED_ENTRIES = 4  # A longer value is printed in one form, exact or decimal.
_LONG_INTEGER = re.compile(r"(?<![.\d])\d{4}|\d\{,\}\d")  # 1000 or more, in TeX


def escape_inline_markdown(text: str) -> str:
    """Escape `text` for use inside a line of Markdown."""
    return re.sub(r"[\\`*_\[\]<>$&|~]", r"\\\g<0>", text)


def get_option_letters(part: Part) -> str:
    """Return the option letters of `part`. Without options: A to E, or A to H if the key needs them."""
    if part.options:
        return "".join(option.letter for option in part.options)
    return "ABCDE" if set(normalize_categorical_key(part.type, part.exact)) <= set("ABCDE,") else "ABCDEFGH"


def choose_digit_count(answer_type: AnswerType, entries: Sequence[Fraction]) -> int:
    """Return 4, or more digits if `entries` are a narrow interval or are just below 1."""
    # These round to 1.000. Comparing integers avoids creating a Fraction for every entry.
    complements = [
        1 - entry
        for entry in entries
        if 0 < 20_000 * (entry.denominator - entry.numerator) <= entry.denominator
    ]
    digits = max([4, *(2 - compute_magnitude(complement) for complement in complements)])
    if answer_type != AnswerType.INTERVAL or len(entries) != 2 or entries[0] == entries[1]:
        return digits
    width_digits = compute_magnitude(max(map(abs, entries))) - compute_magnitude(entries[1] - entries[0]) + 3
    return max(digits, min(15, width_digits))


def _format_decimal(value: Fraction, digits: int) -> str:
    return format_short_decimal(value) or format_significant(value, digits)


def format_exact_entries_tex(
    answer_type: AnswerType, exact: Exact, value: Value, *, allow_long_fractions: bool
) -> list[str | None]:
    """Return each entry of `value` as exact TeX; None where it has no printable exact form."""
    texts = [""] * len(value.entries) if answer_type == AnswerType.POLYNOMIAL else flatten_exact(exact)
    return [
        (format_closed_form_tex(text) if text else None)
        if is_approximation(entry)
        else (
            format_rational_tex(entry)
            if allow_long_fractions or entry.denominator <= _MAX_DENOMINATOR
            else format_short_decimal(entry)
        )
        for text, entry in zip(texts, value.entries, strict=True)
    ]


def is_exact_form_useful(value: Value, exact_cells: Sequence[str | None]) -> bool:
    """Return whether `exact_cells`, the exact TeX of each entry of `value`, are short enough to print."""
    return all(
        cell
        and (
            entry.denominator <= MAX_USEFUL_DENOMINATOR
            or (is_approximation(entry) and not value.shape and not _LONG_INTEGER.search(cell))
        )
        for entry, cell in zip(value.entries, exact_cells, strict=True)
    )


def format_value_tex(answer_type: AnswerType, exact: Exact) -> str:
    """Return `exact`, of `answer_type`, as TeX without delimiters; a decimal if it has no closed form."""
    if answer_type in CATEGORICAL_TYPES:
        return rf"\text{{{format_categorical_answer(answer_type, exact)}}}"
    value = parse_stored_value(answer_type, exact)
    digits = choose_digit_count(answer_type, value.entries)
    cells = zip(
        format_exact_entries_tex(answer_type, exact, value, allow_long_fractions=True),
        value.entries,
        strict=True,
    )
    return join_entries(
        answer_type,
        exact,
        value.shape,
        [cell or format_grouped_tex(_format_decimal(entry, digits)) for cell, entry in cells],
        tex=True,
    )


def _has_zero_tolerance(part: Part) -> bool:
    return "0" in part.band


def format_answer_markdown(part: Part, *, decimals_only: bool = False) -> str:
    r"""Return the key of `part` as Markdown, such as `$\frac{2}{3} \approx 0.6667$ dollars` or `(C) text`.

    Unless the tolerance is zero, the exact form is omitted if it is not useful or with `decimals_only`.
    """
    if part.type in CATEGORICAL_TYPES:
        answer = format_categorical_answer(part.type, part.exact)
        text = next((option.text for option in part.options if option.letter == answer), None)
        if part.type != AnswerType.CHOICE or text is None:
            return answer
        return f"({answer})" if "](figure:" in text else f"({answer}) {text}".strip()
    value = parse_stored_value(part.type, part.exact)
    strict = _has_zero_tolerance(part)
    exact = format_exact_entries_tex(part.type, part.exact, value, allow_long_fractions=strict)
    digits = choose_digit_count(part.type, value.entries)
    decimals = [format_grouped_tex(_format_decimal(entry, digits)) for entry in value.entries]
    if strict:
        forms = [[cell or decimal for cell, decimal in zip(exact, decimals, strict=True)]]
    elif decimals_only or exact == decimals or not is_exact_form_useful(value, exact):
        forms = [decimals]
    else:
        forms = [[cell or "" for cell in exact], decimals]
        if (
            len(decimals) > MAX_LISTED_ENTRIES or part.type == AnswerType.POLYNOMIAL
        ):  # both forms would not fit on a line
            forms = forms[:1]
    is_percent = part.unit == "percent" and part.type == AnswerType.NUMBER
    sides = [join_entries(part.type, part.exact, value.shape, cells, tex=True) for cells in forms]
    if is_percent:
        sides = [rf"({side})\%" if re.search(" [-+] ", side) else rf"{side}\%" for side in sides]
    return "$" + r" \approx ".join(sides) + "$" + ("" if is_percent else format_unit_suffix(part, sides[-1]))


def format_unit_suffix(part: Part, value_text: str) -> str:
    """Return the Markdown that follows `value_text`: a space and the unit of `part`, or "" if it has none."""
    return escape_inline_markdown(_format_plain_unit_suffix(part, value_text))


def _format_plain_unit_suffix(part: Part, value_text: str) -> str:
    return f" {inflect_unit(part.unit, value_text)}" if part.unit and part.unit != "probability" else ""


def _format_key_text(part: Part, format_cell: Callable[[str, Fraction, int], str]) -> str:
    if part.type in CATEGORICAL_TYPES:
        return format_categorical_answer(part.type, part.exact)
    value = parse_stored_value(part.type, part.exact)
    texts = [""] * len(value.entries) if part.type == AnswerType.POLYNOMIAL else flatten_exact(part.exact)
    digits = choose_digit_count(part.type, value.entries)
    cells = [format_cell(text, entry, digits) for text, entry in zip(texts, value.entries, strict=True)]
    return join_entries(part.type, part.exact, value.shape, cells, tex=False)


def format_answer_text(part: Part) -> str:
    """Return the exact key of `part` as a plain-text response, without its unit."""
    return _format_key_text(part, format_entry_as_input)


def format_decimal_text(part: Part) -> str:
    """Return the key of `part` in decimals. A part with zero tolerance keeps its exact form."""
    return _format_key_text(
        part,
        format_entry_as_input
        if _has_zero_tolerance(part)
        else lambda _, entry, digits: _format_decimal(entry, digits),
    )


def format_input_hint(part: Part) -> str:
    """Return a sentence on the input format of `part`. It does not reveal the key or its shape."""
    match part.type:
        case AnswerType.CHOICE | AnswerType.CHOICES:
            letters = get_option_letters(part)
            expected = "one letter" if part.type == AnswerType.CHOICE else "every letter that applies"
            return f"Type {expected}, from {letters[0]} to {letters[-1]}."
        case AnswerType.MANUAL:
            return "Work this on paper. It is not scored here."
        case AnswerType.NUMBER if part.unit == "probability":
            return "Type a probability, such as 0.125, 1/8 or 12.5%."
        case AnswerType.NUMBER:
            form = "a number, such as 1.25 or 5/4"
        case AnswerType.COUNT:
            form = "a whole number"
        case AnswerType.VECTOR:
            form = "the entries in order, such as (1, -2, 0.5)"
        case AnswerType.MATRIX:
            form = "the rows with semicolons between them, such as [1 2; 3 4]"
        case AnswerType.INTERVAL:
            form = "both ends, such as (1.5, 4), or a centre and margin, such as 2.75 +- 1.25"
        case AnswerType.POLYNOMIAL:
            variable = find_polynomial_variable(part.exact)
            form = f"a polynomial, such as 1 - 2{variable} + 0.5{variable}^2"
        case AnswerType.BOOLEAN:
            form = "yes or no"
        case _:
            assert_never(part.type)
    if not part.unit or part.unit == "probability":
        return f"Type {form}."
    unit = re.sub(r"^(hundred|thousand|million|billion) (?!of )", r"\1s of ", part.unit)
    return f"Type {form}, in {unit}."


def format_parsed_value(part: Part, value: Value) -> str:
    """Return `value`, a parsed response, as plain text in the unit of `part`."""
    text = join_entries(
        part.type, part.exact, value.shape, list(map(format_parsed_entry, value.entries)), tex=False
    )
    return text + _format_plain_unit_suffix(part, text)

"""Formatting of single entries, and joining them into a vector, matrix or polynomial."""

import re
from collections.abc import Sequence
from fractions import Fraction

from srmgen.answers.formatting.closed_form import format_closed_form_tex
from srmgen.answers.formatting.numerals import (
    compute_magnitude,
    compute_power_of_ten,
    count_decimal_places,
    format_fixed,
    format_short_decimal,
    format_significant,
)
from srmgen.answers.values import (
    find_polynomial_variable,
    is_approximation,
    normalize_categorical_key,
)
from srmgen.model.part import AnswerType, Exact

MANUAL_KEY_TEXT = "Marked by hand"  # printed instead of the key of a manually graded part


def _format_polynomial(terms: Sequence[str], variable: str, *, tex: bool) -> str:
    text = ""
    for power, term in enumerate(terms):
        if term == "0":
            continue
        is_compound = re.search(r"\S [-+] ", term) is not None
        sign, unsigned_term = ("-", term[1:]) if term[0] == "-" and not is_compound else ("+", term)
        if power:
            unsigned_term = (
                ""
                if unsigned_term == "1"
                else f"({unsigned_term})"
                if is_compound or (not tex and "/" in unsigned_term)
                else unsigned_term
            )
            unsigned_term += (
                variable if power == 1 else f"{variable}^{{{power}}}" if tex else f"{variable}^{power}"
            )
        text += f" {sign} {unsigned_term}" if text else unsigned_term if sign == "+" else f"-{unsigned_term}"
    return text or "0"


def join_entries(
    answer_type: AnswerType, exact: Exact, shape: tuple[int, ...], cells: Sequence[str], *, tex: bool
) -> str:
    """Join `cells` into a value of `answer_type` and `shape`, as TeX if `tex` is true.

    The key `exact` supplies a polynomial's variable.
    """
    if answer_type == AnswerType.POLYNOMIAL:
        return _format_polynomial(cells, find_polynomial_variable(exact), tex=tex)
    if not shape:
        return cells[0]
    if len(shape) == 1:
        joined = ", ".join(cells)
        return rf"\left({joined}\right)" if tex and r"\frac" in joined else f"({joined})"
    rows = [cells[start : start + shape[1]] for start in range(0, len(cells), shape[1])]
    if tex:
        return r"\begin{bmatrix} " + r" \\ ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"
    return "[" + "; ".join(", ".join(row) for row in rows) + "]"


def format_categorical_answer(answer_type: AnswerType, exact: Exact) -> str:
    """Return `exact`, a key of the categorical `answer_type`, as "Yes", "C", "A, C" or "none"."""
    if answer_type == AnswerType.MANUAL:
        return MANUAL_KEY_TEXT
    return normalize_categorical_key(answer_type, exact).replace(",", ", ") or "none"


def format_entry_as_input(text: str, entry: Fraction, digits: int) -> str:
    """Format `entry`, stored as `text`, as a response would give it.

    An irrational entry with no closed form gets `digits` + 2 significant digits.
    """
    if not is_approximation(entry):
        return format_short_decimal(entry) or str(entry)
    if text and format_closed_form_tex(text):
        return re.sub(r"\bE\b", "e", text).replace("**", "^").replace("log", "ln").replace("Abs", "abs")
    return format_significant(entry, digits + 2)


def format_parsed_entry(entry: Fraction) -> str:
    """Format `entry`, a parsed number, as plain text. Extreme magnitudes use scientific notation."""
    if entry.denominator == 1 and abs(entry.numerator) < 10**15:
        return str(entry.numerator)
    magnitude = compute_magnitude(entry)
    if not -15 < magnitude < 15:
        return f"{format_significant(entry / compute_power_of_ten(magnitude), 6)}e{magnitude}"
    places = count_decimal_places(entry)
    if places is not None and places <= 18:
        return format_fixed(entry, places)
    return str(entry) if entry.denominator < 10**4 else format_significant(entry, 8)

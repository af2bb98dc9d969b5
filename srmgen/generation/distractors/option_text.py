"""Formatting options uniformly: as decimals, each entry with the same places in every option."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor

from srmgen.answers.formatting.numerals import (
    count_decimal_places,
    format_fixed,
    format_fixed_quotient,
    format_grouped_tex,
    format_significant,
)
from srmgen.generation.distractors.guessing_rules import Row
from srmgen.model.part import AnswerType, Exact, Part

ROUNDED_DIGITS = 3
EXACT_DIGITS = 4  # a value that terminates within this many digits is printed in full


def compute_decimal_places(value: Fraction, tolerance: Fraction | None = None) -> int:
    """Return the decimal places at which `value` is recognizable and within `tolerance` of itself."""
    exact_places = count_decimal_places(value)
    if (
        exact_places is not None
        and abs(value.numerator) * 10**exact_places < value.denominator * 10**EXACT_DIGITS
    ):
        return exact_places
    places = len(format_significant(value, ROUNDED_DIGITS).partition(".")[2])
    if tolerance == 0:
        return places + 1 if exact_places is None else exact_places
    while tolerance and abs(Fraction(format_fixed(value, places)) - value) > tolerance:
        places += 1
    return places


def scale_to_integers(values: Sequence[Fraction], places: Sequence[int]) -> Row:
    """Return each of `values` rounded to its decimal `places`, in units of the last place."""
    return tuple(
        int(format_fixed(value, n).replace(".", "")) for value, n in zip(values, places, strict=True)
    )


def format_option_tex(part: Part, row: Row, places: Sequence[int]) -> str:
    """Return `row`, scaled by the decimal `places`, as TeX in the answer type of `part`."""
    cells = [_format_decimal_tex(entry, n) for entry, n in zip(row, places, strict=True)]
    match part.type:
        case AnswerType.VECTOR | AnswerType.INTERVAL:
            return f"({', '.join(cells)})"
        case AnswerType.MATRIX:
            body = r" \\ ".join(" & ".join(line) for line in _split_matrix_rows(part, cells))
            return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
        case AnswerType.POLYNOMIAL:
            powers = ["", "x", *(f"x^{{{power}}}" for power in range(2, len(row)))]
            terms = [
                (cell[:-1] if power and cell in ("1", "-1") else cell) + power
                for entry, cell, power in zip(row, cells, powers, strict=False)
                if entry
            ]
            return " + ".join(terms).replace("+ -", "- ") or "0"
    return cells[0]


def serialize_option(part: Part, row: Row, places: Sequence[int]) -> Exact:
    """Return `row`, scaled by the decimal `places`, as a stored value of the answer type of `part`."""
    cells = [str(Fraction(entry, 10**n)) for entry, n in zip(row, places, strict=True)]
    match part.type:
        case AnswerType.VECTOR | AnswerType.INTERVAL:
            return cells
        case AnswerType.MATRIX:
            return _split_matrix_rows(part, cells)
        case AnswerType.POLYNOMIAL:
            return " + ".join(f"({cell})*x**{power}" for power, cell in enumerate(cells))
    return cells[0]


def format_range_options(edges: Sequence[Fraction]) -> list[str]:
    """Return the text of each range that the ascending `edges` delimit, including both open ends."""
    places = max(count_decimal_places(edge) or 0 for edge in edges)
    edge_texts = [f"${_format_decimal_tex(floor(edge * 10**places), places)}$" for edge in edges]
    inner = [
        f"At least {edge_texts[i]}, but less than {edge_texts[i + 1]}" for i in range(len(edge_texts) - 1)
    ]
    return [f"Less than {edge_texts[0]}", *inner, f"At least {edge_texts[-1]}"]


def _format_decimal_tex(entry: int, places: int) -> str:
    return format_grouped_tex(format_fixed_quotient(entry, 10**places, places))


def _split_matrix_rows(part: Part, cells: list[str]) -> list[list[str]]:
    width = len(part.exact[0])
    return [cells[start : start + width] for start in range(0, len(cells), width)]

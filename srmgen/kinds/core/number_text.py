"""Numbers as plain text, for error messages, figures and software output."""

from collections.abc import Iterable

from srmgen.answers.formatting.numerals import count_decimal_places, format_short_decimal
from srmgen.stats.exact import Number, as_fraction


def format_number(value: Number) -> str:
    """Return `value` as a plain decimal for an error message."""
    return f"{float(value):.12g}"


def format_numbers(values: Iterable[Number]) -> str:
    """Return `values` as a bank would list them."""
    return f"[{', '.join(map(format_number, values))}]"


def format_plain_number(value: Number) -> str:
    """Return `value` without TeX, for a figure or software output: "3.5" or "1/3"."""
    return format_short_decimal(as_fraction(value)) or str(value)


def find_common_decimal_places(values: Iterable[Number], *, minimum: int) -> int:
    """Return the decimal places that print every terminating value in `values`, and at least `minimum`."""
    return max([minimum, *(count_decimal_places(as_fraction(value)) or 0 for value in values)])

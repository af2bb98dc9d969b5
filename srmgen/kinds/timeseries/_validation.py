"""Limits and validation that the pinned givens of time series share."""

from srmgen.answers.formatting.numerals import count_decimal_places, format_fixed
from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.stats.conversions import as_fraction, is_integer
from srmgen.stats.exact import Number

MAX_LENGTH = MAX_LIST_LENGTH  # of a series that is printed in a table
MAX_TIME = 100_000
MAX_HORIZON = 1000


def require_integer_entry(kind: Kind, name: str, meaning: str, minimum: int, maximum: int = MAX_TIME) -> None:
    """Require the first entry of the given `name`, described by `meaning`, to be an integer in the range."""
    value = getattr(kind, name)[0]
    kind.require_given(
        name,
        is_integer(value) and minimum <= value <= maximum,
        f"must start with {meaning}, a whole number from {minimum} to {maximum}; got {value}",
    )


def format_exact_decimal(kind: Kind, name: str, value: Number, min_places: int) -> str:
    """Return `value`, from the given `name`, unrounded and with at least `min_places` decimals."""
    places = count_decimal_places(as_fraction(value))
    kind.require_given(name, places is not None, f"must be written as a decimal; got {value}")
    return format_fixed(as_fraction(value), max(min_places, places or 0))

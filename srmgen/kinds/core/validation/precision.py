"""Validation that a value can be computed and printed as a decimal."""

from collections.abc import Iterable

from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.number_text import format_number
from srmgen.stats.exact import Number, has_decimals

MAX_DECIMAL_PLACES = 10  # in software output
MAX_EXPONENT = 50
MIN_PROBABILITY = 1e-15


def require_decimals(kind: Kind, name: str, values: Iterable[Number]) -> None:
    """Require `values` to be printable in software output without rounding."""
    requirement = f"must have at most {MAX_DECIMAL_PLACES} decimal places"
    kind.require_given(name, has_decimals(values, MAX_DECIMAL_PLACES), requirement)


def require_exponents(kind: Kind, name: str, exponents: Iterable[Number]) -> None:
    """Reject the given `name` if it leads to a value in `exponents` that is too large to exponentiate."""
    largest = max(map(float, exponents), key=abs)
    requirement = (
        f"must, with the other givens, give an exponent from -{MAX_EXPONENT} to {MAX_EXPONENT};"
        f" got {format_number(largest)}"
    )
    kind.require_given(name, abs(largest) <= MAX_EXPONENT, requirement)


def require_probability(kind: Kind, name: str, probability: Number) -> None:
    """Reject the given `name` if it leads to a `probability` too near 0 or 1 to write as a decimal."""
    requirement = (
        f"must, with the other givens, give a probability at least {MIN_PROBABILITY} from 0 and from 1;"
        f" got {format_number(probability)}"
    )
    kind.require_given(name, MIN_PROBABILITY <= float(probability) <= 1 - MIN_PROBABILITY, requirement)

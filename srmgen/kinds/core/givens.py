"""Declaring a kind's givens: what each means, and the values that a bank may pin it to."""

import operator
from collections.abc import Iterator, Sized
from dataclasses import MISSING, Field, dataclass, field
from fractions import Fraction
from typing import Any

from sympy import Expr

from srmgen.kinds.core.number_text import format_number
from srmgen.sampling.random import SampleRejectedError
from srmgen.stats.exact import Number, exact

_METADATA_KEY = "srmgen"


class GivenError(SampleRejectedError):
    """The given `name` fails `requirement`. A draw is repeated; a pinned problem is refused."""

    def __init__(self, name: str, requirement: str) -> None:
        super().__init__(name, requirement)

    def __str__(self) -> str:
        name, requirement = self.args
        return f"the given '{name}' {requirement}"


@dataclass(frozen=True)
class GivenSpec:
    """The arguments of `given`."""

    description: str
    minimum: float | None
    maximum: float | None
    above: float | None
    below: float | None
    whole: bool
    length: int | tuple[int, int] | None

    def get_bounds(self) -> dict[str, object]:
        """Return the bounds that were declared, by their keyword in `given`."""
        bounds = {
            "length": self.length,
            "whole": self.whole or None,
            "minimum": self.minimum,
            "above": self.above,
            "maximum": self.maximum,
            "below": self.below,
        }
        return {keyword: bound for keyword, bound in bounds.items() if bound is not None}

    def validate(self, name: str, value: object) -> None:
        """Raise `GivenError` unless `value`, pinned for the given `name`, is within the bounds."""
        if self.length is not None:
            if not isinstance(value, Sized):
                raise TypeError(f"the given {name!r} declares length, so it must be a list; got {value!r}")
            shortest, longest = (self.length, self.length) if isinstance(self.length, int) else self.length
            if not shortest <= len(value) <= longest:
                expected = shortest if shortest == longest else f"{shortest} to {longest}"
                raise GivenError(name, f"must have {expected} entries; got {len(value)}")
        bounds = [
            (self.minimum, operator.ge, "at least"),
            (self.maximum, operator.le, "at most"),
            (self.above, operator.gt, "above"),
            (self.below, operator.lt, "below"),
        ]
        if not self.whole and all(bound is None for bound, _, _ in bounds):
            return
        verb = "must hold only values that are" if isinstance(value, tuple | list) else "must be"
        for entry in _flatten_numbers(value):
            if self.whole and entry % 1 != 0:
                raise GivenError(name, f"{verb} whole; got {format_number(entry)}")
            for bound, compare, relation in bounds:
                if bound is not None and not compare(entry, exact(bound)):
                    raise GivenError(name, f"{verb} {relation} {bound:,}; got {format_number(entry)}")


def given(
    description: str,
    *,
    default: object = MISSING,
    minimum: float | None = None,
    maximum: float | None = None,
    above: float | None = None,
    below: float | None = None,
    whole: bool = False,
    length: int | tuple[int, int] | None = None,
) -> Any:
    """Declare a field of a kind. The bounds apply to pinned values that differ from `default`.

    Args:
        description: What the given means, for an instructor who pins it.
        default: Its value when a bank omits it. Without one, the given is required.
        minimum, maximum: Inclusive bounds on the number, or on every number in a list.
        above, below: Exclusive bounds, applied in the same way.
        whole: Whether every number must be an integer.
        length: A list's number of entries, or the inclusive range of that number.
    """
    spec = GivenSpec(description, minimum, maximum, above, below, whole, length)
    return field(default=default, metadata={_METADATA_KEY: spec})


def get_given_spec(declared_field: Field[object]) -> GivenSpec | None:
    """Return the declaration of `declared_field`, or None if it was not declared with `given`."""
    return declared_field.metadata.get(_METADATA_KEY)


def is_default(declared_field: Field[object], value: object) -> bool:
    """Return whether `value` is the default of `declared_field`."""
    return declared_field.default is not MISSING and bool(value == declared_field.default)


def _flatten_numbers(value: object) -> Iterator[Number]:
    if isinstance(value, tuple | list):
        for entry in value:
            yield from _flatten_numbers(entry)
    elif isinstance(value, int | float | Fraction | Expr):
        yield value
    elif value is not None and not isinstance(value, str):
        raise TypeError(f"value must be a number, since its given declares numeric bounds; got {value!r}")

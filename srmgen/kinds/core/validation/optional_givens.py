"""Validation of optional givens that other givens exclude or determine."""

from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.number_text import find_common_decimal_places
from srmgen.stats.exact import Number, rounded


def require_unset(kind: Kind, *names: str, because_of: str) -> None:
    """Require each given in `names` to have its default, since the given `because_of` excludes it."""
    for name in names:
        kind.require_given(name, not kind.is_given_set(name), f"cannot be combined with '{because_of}'")


def require_consistent(kind: Kind, name: str, implied: Number) -> None:
    """Require the redundant given `name`, if set, to be `implied`, exactly or rounded to 2 or more places."""
    if kind.is_given_set(name):
        value = getattr(kind, name)
        is_consistent = value in (implied, rounded(implied, find_common_decimal_places([value], minimum=2)))
        requirement = (
            f"must agree with the other givens, which imply {float(implied):g}; got {float(value):g}"
        )
        kind.require_given(name, is_consistent, requirement)

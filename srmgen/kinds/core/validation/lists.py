"""Validation of givens that are lists."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.stats.exact import Number


def require_length(kind: Kind, name: str, expected: int, counted: str) -> None:
    """Require the list `name` to have `expected` entries, one for each `counted`."""
    actual = len(getattr(kind, name))
    kind.require_given(
        name, actual == expected, f"must have one entry for each {counted} ({expected}); got {actual}"
    )


def require_index(kind: Kind, name: str, index: int, count: int, noun: str) -> None:
    """Reject the given `name` unless `index`, from 0, selects one of `count` items, called `noun`."""
    kind.require_given(name, index < count, f"must be below the number of {noun}, {count}; got {index}")


def require_distinct(name: str, values: Sequence[Number | str]) -> None:
    """Require that no entry of `values` is repeated."""
    for value in values:
        if values.count(value) > 1:
            text = repr(value) if isinstance(value, str) else format_number(value)
            raise GivenError(name, f"must not repeat an entry; got {text} more than once")


def require_distinct_count(name: str, values: Sequence[Number], minimum: int) -> None:
    """Require at least `minimum` distinct entries in `values`."""
    if (actual := len(set(values))) < minimum:
        raise GivenError(name, f"must have at least {minimum} distinct values; got {actual}")


def require_increasing(name: str, values: Sequence[Number]) -> None:
    """Require each entry of `values` to exceed the previous one."""
    if any(left >= right for left, right in pairwise(values)):
        raise GivenError(name, f"must be strictly increasing; got {format_numbers(values)}")


def require_members(name: str, values: Iterable[str], allowed: Collection[str]) -> None:
    """Require every entry of `values` to be in `allowed`."""
    for value in values:
        if value not in allowed:
            raise GivenError(name, f"must be chosen from {', '.join(allowed)}; got {value!r}")


def require_labels(kind: Kind, name: str, labels: Sequence[str]) -> None:
    """Require `labels` to be distinct names that a table cell can hold."""
    require_distinct(name, labels)
    for label in labels:
        is_printable = label.strip() and not {"|", "`", "\n"} & set(label)
        kind.require_given(
            name, is_printable, f"needs non-blank, one-line names without | or `; got {label!r}"
        )

"""Ridge and lasso penalties, for the objective RSS + lambda * penalty."""

from collections.abc import Iterable
from typing import Literal

from srmgen.stats.exact import Number

type Method = Literal["ridge", "lasso"]
METHODS: tuple[Method, ...] = ("ridge", "lasso")


def get_other_method(method: Method) -> Method:
    """Return "lasso" if `method` is "ridge", and "ridge" otherwise."""
    return METHODS[1 - METHODS.index(method)]


def compute_penalty(method: str, slopes: Iterable[Number]) -> Number:
    """Return sum(b^2) over `slopes` if `method` is "ridge", and otherwise sum(abs(b))."""
    return sum(slope * slope if method == "ridge" else abs(slope) for slope in slopes)


def apply_soft_threshold(value: Number, threshold: Number) -> Number:
    """Return sign(`value`) max(abs(`value`) - `threshold`, 0), without a branch so that it can be traced."""
    return value + (abs(value - threshold) - abs(value + threshold)) / 2

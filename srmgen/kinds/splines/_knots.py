"""The basis, knots and coefficients of a spline in truncated-power form."""

from collections.abc import Sequence

from srmgen.kinds import Number, Vector
from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.stats.basis import INTERCEPT, Basis, spline, steps
from srmgen.stats.exact import transposed


def build_basis(degree: int, knots: Sequence[Number]) -> Basis[Number]:
    """Return the intercept and the spline basis of `degree` with `knots`. Degree 0 is a step function."""
    return INTERCEPT + (spline(knots, degree) if degree > 0 else steps(knots))


def validate_spline(degree: int, knots: Vector, coefficients: Vector) -> None:
    """Require distinct `knots`, and one of `coefficients` for each power of x and each knot."""
    require_distinct("knots", knots)
    expected = degree + 1 + len(knots)
    if len(coefficients) != expected:
        requirement = f"must have 'degree' + 1 entries and one for each knot, {expected} in all"
        raise GivenError("coefficients", f"{requirement}; got {len(coefficients)}")


def sort_knots(degree: int, knots: Vector, coefficients: Vector) -> tuple[Vector, Vector]:
    """Return `knots` in increasing order, and `coefficients` reordered to match."""
    sorted_knots, changes = transposed(sorted(zip(knots, coefficients[degree + 1 :], strict=True)))
    return sorted_knots, coefficients[: degree + 1] + changes

"""The decision that follows an F statistic."""

from srmgen.kinds import Kind, Number, boolean
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.sampling.regression import F_TEST_CONFIDENCE
from srmgen.stats.distributions import f_table
from srmgen.stats.exact import exact

CLEAR_MARGIN = exact("0.02")  # least relative distance of a drawn F from the critical value
TABLE_PRECISION = exact("0.001")


def get_critical_f(numerator_df: int, denominator_df: int) -> Number:
    """Return the 5% critical value of F(`numerator_df`, `denominator_df`), rounded as it is printed."""
    return f_table(F_TEST_CONFIDENCE, numerator_df, denominator_df)


def ask_decision(kind: Kind, given_name: str, f: Number, critical: Number) -> PartSpec:
    """Return the part that compares `f` with `critical`. Reject `given_name` if rounding would decide it."""
    kind.prefer(abs(f - critical) > CLEAR_MARGIN * critical)
    requirement = f"must not put F within 0.001 of the critical value {float(critical):g}"
    kind.require_given(given_name, abs(f - critical) > TABLE_PRECISION, requirement)
    return boolean("reject", f > critical, mistakes={"rejected-small-f": bool(f < critical)})

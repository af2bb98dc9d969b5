"""Validation of sample sizes, degrees of freedom and test statistics."""

from collections.abc import Container, Iterable

from srmgen.kinds.core.kind import Kind
from srmgen.kinds.core.number_text import format_number
from srmgen.stats.distributions import CHI_SQUARE_TABLE_DF, T_TABLE_DF
from srmgen.stats.exact import Number, rounded

MAX_PREDICTOR_COUNT = 1000
MAX_SAMPLE_SIZE = 10**7  # where a quantile or a tail area is computed from it


def require_residual_df(kind: Kind, name: str, row_count: Number, coefficient_count: int) -> None:
    """Require the sample size `row_count`, which the given `name` holds, to leave a residual df."""
    requirement = f"must give a sample size above the {coefficient_count} coefficients; got {row_count}"
    kind.require_given(name, row_count % 1 == 0 and row_count > coefficient_count, requirement)


def require_t_table_df(kind: Kind, name: str, df: int) -> None:
    """Require the printed t table to have a row for `df`, which follows from the given `name`."""
    _require_table_row(kind, name, df, T_TABLE_DF, f"t table ({', '.join(map(str, T_TABLE_DF))})")


def require_chi_square_df(kind: Kind, name: str, df: int) -> None:
    """Require the printed chi-square table to have a row for `df`, which follows from the given `name`."""
    _require_table_row(kind, name, df, CHI_SQUARE_TABLE_DF, "chi-square table (1 to 30, 40, 50 or 60)")


def _require_table_row(kind: Kind, name: str, df: int, table_dfs: Container[int], table_name: str) -> None:
    kind.require_given(name, df in table_dfs, f"must give degrees of freedom in the {table_name}; got {df}")


def require_unambiguous_decision(
    kind: Kind, name: str, statistic: Number, critical_values: Iterable[Number]
) -> None:
    """Reject the given `name` if `statistic` equals one of `critical_values` to a table's three decimals."""
    requirement = f"must not give a statistic that rounds to a critical value; got {format_number(statistic)}"
    kind.require_given(name, rounded(statistic, 3) not in critical_values, requirement)

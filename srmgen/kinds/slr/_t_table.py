"""The t quantiles that a question must state because the printed table lacks them."""

from srmgen.kinds import Number
from srmgen.stats.distributions import T_TABLE_DF, T_TABLE_P, t_table


def build_t_table_row(df: int, probability: Number) -> dict[Number, Number]:
    """Return quantiles by upper-tail area, or an empty dict if the table has `probability` at `df`."""
    if df in T_TABLE_DF and probability in T_TABLE_P:
        return {}
    return {1 - p: t_table(p, df) for p in sorted({*T_TABLE_P, probability})}

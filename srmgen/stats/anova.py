"""Sums of squares and the statistics built on them."""

from srmgen.stats.exact import Matrix, Number, Vector, centred, dot, mean, sum_of_squares, total, transposed


def compute_f_ratio(explained: Number, k: Number, residual: Number, df: Number) -> Number:
    """Return F = (`explained` / `k`) / (`residual` / `df`), for sums of squares on `k` and `df` degrees of
    freedom.
    """
    return explained / k / (residual / df)


def compute_f_from_r2(r2: Number, k: int, df: int) -> Number:
    """Return F = (`r2` / `k`) / ((1 - `r2`) / `df`), for `k` slopes and `df` residual degrees of freedom."""
    return compute_f_ratio(r2, k, 1 - r2, df)


def compute_r2_from_f(f: Number, k: int, df: int) -> Number:
    """Return R^2 = k f / (k f + df), for the statistic `f` on `k` and `df` degrees of freedom."""
    return k * f / (k * f + df)


def compute_adjusted_r2(r2: Number, n: int, k: int) -> Number:
    """Return 1 - (1 - `r2`)(n - 1) / (n - k - 1), for `n` observations and `k` slopes."""
    return 1 - (1 - r2) * (n - 1) / (n - k - 1)


def compute_between_groups_ss(center: Number, sizes: Vector, means: Vector) -> Number:
    """Return sum(n_i (m_i - `center`)^2) for group `sizes` n_i, group `means` m_i and the grand mean
    `center`.
    """
    return dot(sizes, [(value - center) ** 2 for value in means])


class TwoWayAnova:
    """The effects of a balanced two-way layout with cell `means` and `replicates` observations per cell.

    `sums_of_squares` holds, for rows, columns and interaction, the sum of the squared effect over all
    observations.
    """

    def __init__(self, means: Matrix, replicates: int) -> None:
        self.row_means = tuple(map(mean, means))
        self.column_means = tuple(map(mean, transposed(means)))
        self.grand_mean = mean(self.row_means)
        self.row_effects, self.column_effects = centred(self.row_means), centred(self.column_means)
        self.interaction_effects = transposed(map(centred, transposed(map(centred, means))))
        self.sums_of_squares = (
            replicates * len(self.column_effects) * sum_of_squares(self.row_effects),
            replicates * len(self.row_effects) * sum_of_squares(self.column_effects),
            replicates * total(map(sum_of_squares, self.interaction_effects)),
        )

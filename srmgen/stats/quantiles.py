"""Sample quantiles and box-plot fences."""

from collections.abc import Sequence

from srmgen.stats.exact import Number, Vector


def interpolate_order_statistic(ordered: Sequence[Number], position: Number) -> Number:
    """Return (1 - f) x_(j) + f x_(j+1) of the sorted values `ordered`, where `position` = j + f counts from
    1.
    """
    below = int(position)
    return ordered[below - 1] + (position - below) * (
        ordered[min(below, len(ordered) - 1)] - ordered[below - 1]
    )


def compute_fences(lower_quartile: Number, upper_quartile: Number) -> Vector:
    """Return `lower_quartile` - 1.5 IQR and `upper_quartile` + 1.5 IQR."""
    step = 3 * (upper_quartile - lower_quartile) / 2
    return lower_quartile - step, upper_quartile + step

"""Outlier and influence measures for one observation in a least-squares fit."""

from srmgen.stats.exact import Number, sqrt


def compute_scaled_residual(residual: Number, s: Number, leverage: Number) -> Number:
    """Return `residual` / (`s` sqrt(1 - `leverage`)).

    It is standardized if `s` is from the full fit, and studentized if `s` is from the fit without this point.
    """
    return residual / (s * sqrt(1 - leverage))


def compute_deleted_rss(rss: Number, residual: Number, leverage: Number) -> Number:
    """Return `rss` - `residual`^2 / (1 - `leverage`): the RSS of the fit without this point."""
    return rss - residual**2 / (1 - leverage)


def compute_cooks_distance(standardized_squared: Number, leverage: Number, coefficient_count: int) -> Number:
    """Return r^2 h / (p (1 - h)), for r^2 = `standardized_squared`, h = `leverage` and p =
    `coefficient_count`.
    """
    return standardized_squared * leverage / (coefficient_count * (1 - leverage))

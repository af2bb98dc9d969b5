"""Links, variance functions, deviances and residuals of generalized linear models."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Literal, NamedTuple, assert_never

from sympy import Integer, Rational, sign

from srmgen.stats.conversions import approximate_number, get_denominator, get_integer_ratio, is_rational
from srmgen.stats.exact import (
    Matrix,
    Number,
    Vector,
    exp,
    ln,
    mean,
    sqrt,
    total,
    transposed,
)

type PowerFamily = Literal["normal", "poisson", "tweedie", "gamma", "inverse-gaussian"]
type Family = Literal["normal", "poisson", "tweedie", "gamma", "inverse-gaussian", "bernoulli"]
type LinkName = Literal["identity", "log", "inverse", "root"]

MAX_EXACT_ROOT = 20
MAX_EXACT_DENOMINATOR = 10**24
VARIANCE_POWER: Mapping[PowerFamily, Number] = frozendict(
    {"normal": 0, "poisson": 1, "tweedie": Rational(3, 2), "gamma": 2, "inverse-gaussian": 3}
)


class Link(NamedTuple):
    """A link function g (`forward`), its `inverse`, and its `derivative` with respect to the mean."""

    forward: Callable[[Number], Number]
    inverse: Callable[[Number], Number]
    derivative: Callable[[Number], Number]


LINKS: Mapping[LinkName, Link] = frozendict(
    {
        "identity": Link(lambda mu: mu, lambda eta: eta, lambda mu: Integer(1)),
        "log": Link(ln, exp, lambda mu: 1 / mu),
        "inverse": Link(lambda mu: 1 / mu, lambda eta: 1 / eta, lambda mu: -1 / mu**2),
        "root": Link(sqrt, lambda eta: eta**2, lambda mu: 1 / (2 * sqrt(mu))),
    }
)


def raise_to_power(base: Number, exponent: Number) -> Number:
    """Return `base ** exponent`, to `DIGITS` digits if the exact form needs a high root or a high power."""
    is_short = max(map(abs, get_integer_ratio(exponent))) <= MAX_EXACT_ROOT
    return (base if is_short else approximate_number(base)) ** exponent


def approximate_long_fraction(value: Number) -> Number:
    """Return `value`, to `DIGITS` digits if it is a fraction with a denominator above the maximum."""
    is_long = is_rational(value) and get_denominator(value) > MAX_EXACT_DENOMINATOR
    return approximate_number(value) if is_long else value


def compute_unit_variance(family: Family, mu: Number) -> Number:
    """Return V(`mu`): mu (1 - mu) for the Bernoulli `family`, and otherwise mu^`VARIANCE_POWER`[family]."""
    return mu * (1 - mu) if family == "bernoulli" else mu ** VARIANCE_POWER[family]


def compute_unit_deviance(family: Family, y: Number, mu: Number) -> Number:
    """Return d(`y`, `mu`) = 2 * integral of (y - t) / V(t) from mu to y, with V the variance function of
    `family`.
    """
    match family:
        case "poisson":
            return 2 * ((y * ln(y / mu) if y else 0) - (y - mu))
        case "gamma":
            return 2 * ((y - mu) / mu - ln(y / mu))
        case "normal":
            return (y - mu) ** 2
        case "inverse-gaussian":
            return (y - mu) ** 2 / (y * mu**2)
        case "tweedie":
            return 4 * (sqrt(y) - sqrt(mu)) ** 2 / sqrt(mu)
        case "bernoulli":
            return -2 * ln(mu if y else 1 - mu)
        case _:
            assert_never(family)


def compute_deviance(family: Family, y: Sequence[Number], fits: Sequence[Number]) -> Number:
    """Return the unscaled deviance sum(d(y_i, mu_i)) of responses `y` and means `fits` in `family`."""
    if family == "gamma":  # a single logarithm gives a shorter key
        ratios = [value / fit for value, fit in zip(y, fits, strict=True)]
        return 2 * (total(ratios) - len(ratios) - ln(prod(ratios)))
    return sum(compute_unit_deviance(family, value, fit) for value, fit in zip(y, fits, strict=True))


def compute_pearson_residual(family: Family, y: Number, mu: Number) -> Number:
    """Return (`y` - `mu`) / sqrt(V(`mu`)), with V the variance function of `family`."""
    return (y - mu) / sqrt(compute_unit_variance(family, mu))


def compute_pearson_terms(family: Family, y: Sequence[Number], fits: Sequence[Number]) -> Vector:
    """Return each (y_i - mu_i)^2 / V(mu_i), for responses `y` and means `fits` in `family`."""
    return tuple((v - fit) ** 2 / compute_unit_variance(family, fit) for v, fit in zip(y, fits, strict=True))


def compute_pearson_statistic(family: Family, y: Sequence[Number], fits: Sequence[Number]) -> Number:
    """Return sum((y_i - mu_i)^2 / V(mu_i)), for responses `y` and means `fits` in `family`."""
    return total(compute_pearson_terms(family, y, fits))


def compute_deviance_residual(family: Family, y: Number, mu: Number) -> Number:
    """Return sign(`y` - `mu`) sqrt(d(`y`, `mu`)), with d the unit deviance of `family`."""
    return sign(y - mu) * sqrt(compute_unit_deviance(family, y, mu))


def fit_group_means(groups: Matrix) -> tuple[Vector, Vector]:
    """Return the responses of `groups` concatenated, and the group mean for each response."""
    group_means = [mean(group) for group in groups]
    y, fits = transposed(
        (value, fit) for group, fit in zip(groups, group_means, strict=True) for value in group
    )
    return y, fits

"""Drawing values that have a given sum or mean."""

from collections.abc import Sequence
from itertools import pairwise

from sympy import Rational

from srmgen.sampling.random import Random, require
from srmgen.stats.exact import Matrix, Number, Vector

MAX_VALUE_TO_MEAN_RATIO = 2  # makes the range of a group roughly symmetric about its mean


def draw_groups(rng: Random, means: Sequence[Number], group_size: int, *, minimum: int) -> Matrix:
    """Draw a non-constant group of `group_size` integers, at least `minimum`, for each of `means`."""
    groups = []
    for mean in means:
        values = rng.numbers(group_size - 1, minimum, MAX_VALUE_TO_MEAN_RATIO * mean)
        last_value = group_size * mean - sum(values)
        require(last_value >= minimum and len({*values, last_value}) > 1)
        groups.append(tuple(rng.shuffled((*values, last_value))))
    return tuple(groups)


def draw_proportions(rng: Random, count: int, denominator: int = 10) -> Vector:
    """Draw `count` positive multiples of 1/`denominator` that sum to 1."""
    boundaries = [0, *sorted(rng.sample(range(1, denominator), count - 1)), denominator]
    return tuple(Rational(high - low, denominator) for low, high in pairwise(boundaries))


def draw_values_with_mean(rng: Random, mean: int, count: int, max_deviation: int) -> list[int]:
    """Draw `count` positive integers with this `mean`. All but one are within `max_deviation` of it."""
    values = [mean + rng.integer(-max_deviation, max_deviation) for _ in range(count - 1)]
    values.append(count * mean - sum(values))
    require(min(values) > 0)
    return rng.shuffled(values)

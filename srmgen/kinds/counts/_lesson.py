"""The figures of the lesson on count and pure-premium models."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.stats.counts import compute_negative_binomial_probability, compute_poisson_probability
from srmgen.stats.exact import Number, exact

COUNTS = range(9)
PROBABILITY_AXIS_RATIO = 1.1  # to the largest probability
LOSS_BIN_COUNT, LOSS_BIN_WIDTH = 15, 2  # thousand dollars
MAX_CLAIM_COUNT = 20  # the terms of the compound distribution beyond this are negligible


def _build_probability_figure(distributions: Mapping[str, Sequence[Number]]) -> Figure:
    """Plot one panel for each of `distributions`, which maps a title to the probabilities of `COUNTS`."""
    y_range = (0, round(PROBABILITY_AXIS_RATIO * float(max(map(max, distributions.values()))), 2))
    return Figure(
        [
            Panel([figures.bars(COUNTS, values)], "Claims", "Probability", title, y_range=y_range)
            for title, values in distributions.items()
        ]
    )


def _list_poisson_probabilities(mean: Number) -> list[Number]:
    return [compute_poisson_probability(exact(mean), count) for count in COUNTS]


def build_dispersion_figure(mean: Number, r: Number) -> Figure:
    """Plot the Poisson distribution with `mean`, and the negative binomial with that mean and `r`."""
    p = exact(r) / (r + mean)
    mixed = [compute_negative_binomial_probability(r, p, count) for count in COUNTS]
    return _build_probability_figure(
        {"Poisson": _list_poisson_probabilities(mean), "Negative binomial": mixed}
    )


def build_zero_inflation_figure(share: Number, rate: Number) -> Figure:
    """Plot a Poisson with mean `rate` inflated by a `share` of zeros, and the Poisson with the same mean."""
    inflated = [(1 - share) * value for value in _list_poisson_probabilities(rate)]
    inflated[0] += share
    return _build_probability_figure(
        {"Poisson": _list_poisson_probabilities((1 - share) * rate), "Zero-inflated": inflated}
    )


def _compute_loss_survival(loss: float, rate: float, shape: int, scale: float) -> float:
    """Return P(S > `loss`) for a Poisson(`rate`) sum S of gamma claims with integer `shape` and `scale`."""

    def compute_probability(mean: float, count: int) -> float:
        return math.exp(-mean) * mean**count / math.factorial(count)

    # A gamma(k, scale) variable exceeds `loss` if a Poisson(loss / scale) count is below k.
    return sum(
        compute_probability(rate, claim_count) * compute_probability(loss / scale, count)
        for claim_count in range(1, MAX_CLAIM_COUNT)
        for count in range(claim_count * shape)
    )


def build_tweedie_figure(rate: Number, shape: int, scale: Number) -> Figure:
    """Plot the mass at zero and a histogram of a Poisson(`rate`) sum of gamma(`shape`, `scale`) claims."""
    edges = [index * LOSS_BIN_WIDTH for index in range(LOSS_BIN_COUNT + 1)]
    survival = [_compute_loss_survival(edge, float(rate), shape, float(scale)) for edge in edges]
    centers = [edge + LOSS_BIN_WIDTH / 2 for edge in edges[:-1]]
    masses = [high - low for high, low in pairwise(survival)]
    zero_mass = 1 - survival[0]
    layers = [
        figures.bars(centers, masses, width=LOSS_BIN_WIDTH),
        figures.line([0, 0], [0, zero_mass]),
        figures.points([0], [zero_mass], name="Exactly zero"),
    ]
    return figures.plot(layers, "Annual loss ($000)", "Probability")

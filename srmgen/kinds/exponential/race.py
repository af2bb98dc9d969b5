"""Independent exponential times that run together or in sequence."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number
from srmgen.stats.exact import mean, sqrt, sum_of_squares, total, vector
from srmgen.stats.probability.waiting_times import (
    compute_first_probabilities,
    compute_mean_first_gap,
    compute_mean_minimum,
)

type Scenario = Literal["repair", "audit", "review", "pump", "generator"]
# fmt: off
type Variant = Literal[
    "first", "minimum", "stages", "maximum", "gap", "backward", "second", "last", "compare"
]
# fmt: on

# The item, the verb for its end, and the unit of time.
WORDS_BY_SCENARIO: frozendict[Scenario, tuple[str, str, str]] = frozendict(
    {
        "repair": ("repair job", "finish", "hours"),
        "audit": ("premium audit", "finish", "days"),
        "review": ("claim review", "close", "days"),
        "pump": ("pump", "fail", "months"),
        "generator": ("generator", "fail", "months"),
    }
)
# The number of entries of `means` that each variant is drawn with.
MEAN_COUNTS_BY_LEVEL: frozendict[int, dict[Variant, int]] = frozendict(
    {
        1: {"first": 3, "minimum": 3, "stages": 3},
        2: {"maximum": 2, "gap": 2, "backward": 1, "last": 3},
        3: {"second": 3, "compare": 2},
    }
)
MEANS = (2, 4, 5, 8, 10, 20, 25)  # each has a short decimal reciprocal
PROBABILITY_RANGE = (0.2, 0.8, 0.05)
RATE_WORDING_PROBABILITY = 0.4


class Race(Kind):
    """The items are called A, B and C, in the order of `means`."""

    scenario: Scenario = given("What is timed")
    variant: Variant = given("What is asked")
    means: Vector = given("Mean time of each item", minimum=0.1, maximum=1000, length=(1, 3))
    prints_rates: bool = given("Whether the question gives rates in place of means", default=False)
    probability: Number = given(
        "For 'backward', the probability that A ends before B", default=0, minimum=0.01, maximum=0.99
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, mean_count = rng.choice(list(MEAN_COUNTS_BY_LEVEL[level].items()))
        return cls(
            scenario=rng.choice(list(WORDS_BY_SCENARIO)),
            variant=variant,
            means=vector(rng.sample(MEANS, mean_count)),
            prints_rates=variant == "stages" or rng.chance(RATE_WORDING_PROBABILITY),
            probability=rng.number(*PROBABILITY_RANGE) if variant == "backward" else 0,
        )

    def validate_givens(self) -> None:
        (expected,) = (row[self.variant] for row in MEAN_COUNTS_BY_LEVEL.values() if self.variant in row)
        requirement = f"must have length {expected} for the variant {self.variant}; got {len(self.means)}"
        self.require_given("means", len(self.means) == expected, requirement)
        if self.variant == "backward":
            self.require_variant(("probability",))

    def solve(self) -> Asks:
        self.item, self.verb, self.units = WORDS_BY_SCENARIO[self.scenario]
        self.rates = tuple(1 / value for value in self.means)
        self.total_rate = total(self.rates)
        self.total_mean = total(self.means)
        self.shares = compute_first_probabilities(self.rates)
        self.minimum = compute_mean_minimum(self.rates)
        if len(self.means) > 1:
            self.gap = compute_mean_first_gap(self.rates)
        yield from getattr(self, f"_solve_{self.variant}")()

    def _ask_time(self, key: Number, mistakes: dict[str, Number], low: Number = 0) -> Asks:
        self.key = key
        yield number(self.variant, key, unit=self.units, low=low, mistakes=mistakes)

    def _solve_first(self) -> Asks:
        a, b, c = self.rates
        mistakes = {
            "weights-by-mean": self.means[0] / self.total_mean,
            "multiplied-pairs": a / (a + b) * a / (a + c),
            "ignored-third": a / (a + b),
            "not-first": 1 - self.shares[0],
        }
        yield number("first", self.shares[0], unit="probability", mistakes=mistakes)

    def _solve_minimum(self) -> Asks:
        mistakes = {
            "least-mean": min(self.means),
            "rate-for-mean": self.total_rate,
            "averaged-rates": 3 / self.total_rate,
            "divided-least-mean": min(self.means) / 3,
        }
        yield from self._ask_time(self.minimum, mistakes)

    def _solve_stages(self) -> Asks:
        mistakes = {
            "added-rates": self.minimum,
            "greatest-mean": max(self.means),
            "gave-deviation": sqrt(sum_of_squares(self.means)),
            "slowest-for-all": 3 * max(self.means),
        }
        yield from self._ask_time(self.total_mean, mistakes)

    def _solve_maximum(self) -> Asks:
        mistakes = {
            "added-means": self.total_mean,
            "greatest-mean": max(self.means),
            "kept-finished-item-in-rate": 2 * self.minimum,
            "added-minimum": self.total_mean + self.minimum,
        }
        yield from self._ask_time(self.minimum + self.gap, mistakes, low=max(self.means))

    def _solve_gap(self) -> Asks:
        mistakes = {
            "subtracted-means": max(self.means) - min(self.means),
            "equal-weights": mean(self.means),
            "time-to-last": self.minimum + self.gap,
            "finished-item-mean": 2 * self.minimum,
        }
        yield from self._ask_time(self.gap, mistakes)

    def _solve_backward(self) -> Asks:
        known_mean, share = self.means[0], self.probability
        key = known_mean * share / (1 - share)
        mistakes = {
            "inverted-odds": known_mean * (1 - share) / share,
            "mean-of-first": known_mean * share,
            "gave-rate": 1 / key,
            "sum-of-means": known_mean / (1 - share),
        }
        yield from self._ask_time(key, mistakes)

    def _solve_second(self) -> Asks:
        mistakes = {
            "kept-finished-item-in-rate": 2 * self.minimum,
            "middle-mean": sorted(self.means)[1],
            "second-wait-only": self.gap,
            "unweighted-waits": self.minimum + mean([1 / (self.total_rate - rate) for rate in self.rates]),
        }
        yield from self._ask_time(self.minimum + self.gap, mistakes)

    def _solve_last(self) -> Asks:
        a, b, c = self.rates
        self.paths = (self.shares[1] * c / (a + c), self.shares[2] * b / (a + b))
        mistakes = {
            "multiplied-pairs": b / (a + b) * c / (a + c),
            "weights-by-mean": self.means[0] / self.total_mean,
            "one-order": self.paths[0],
            "not-first": 1 - self.shares[0],
        }
        yield number("last", total(self.paths), unit="probability", mistakes=mistakes)

    def _solve_compare(self) -> Asks:
        self.maximum = self.minimum + self.gap
        mistakes = {
            "ratio-to-greatest-mean": self.total_mean / max(self.means),
            "slower-item-survives": self.total_mean / (self.minimum + max(self.means)),
            "ratio-to-gap": self.total_mean / self.gap,
        }
        yield number("compare", self.total_mean / self.maximum, low=1, high=2, mistakes=mistakes)

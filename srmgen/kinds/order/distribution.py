"""Probabilities and percentiles of the least, the greatest or the k-th of independent values."""

from math import ceil, comb
from typing import Any, Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, count, given, number
from srmgen.kinds.core.rounding_error import round_to_working_digits
from srmgen.scenarios.quantities import WORDS_BY_QUANTITY, Quantity
from srmgen.stats.exact import exact, ln, vector
from srmgen.stats.probability.loss_families import Exponential, LossFamily, Uniform, Weibull
from srmgen.stats.probability.order_statistics import compute_count_probabilities, compute_extreme_level

type Variant = Literal["extreme", "rank", "percentile", "unlike", "size", "compare"]
type Family = Literal["uniform", "exponential", "weibull"]

VARIANTS_BY_LEVEL: frozendict[int, tuple[Variant, ...]] = frozendict(
    {1: ("extreme",), 2: ("rank", "percentile"), 3: ("unlike", "size", "compare")}
)
GIVENS_BY_VARIANT = frozendict(
    extreme=("size", "rank", "threshold"),
    rank=("size", "rank", "threshold"),
    percentile=("size", "rank", "probability"),
    unlike=("rank", "threshold"),
    size=("threshold", "probability"),
    compare=("size", "probability"),
)
WEIBULL_VARIANTS, WEIBULL_SHAPE = ("percentile", "compare"), 2
SCALE_RANGE = (10, 60, 10)
UNLIKE_SCALES = (20, 25, 40, 50, 80, 100)
UNLIKE_THRESHOLD_RANGE = (6, 18, 2)
UNLIKE_COUNT = 3
SIZE_RANGE = (3, 6)
MIN_SIZE_FOR_MIDDLE_RANK = 4
# Thresholds as fractions of the scale, chosen so that no answer is near 0 or 1.
MINIMUM_FRACTION_RANGE = (0.1, 0.4, 0.1)
MIDDLE_FRACTION_RANGE = (0.3, 0.7, 0.1)
MAXIMUM_FRACTION_RANGE = (0.6, 0.9, 0.1)
TAIL_FRACTION_RANGE = (0.8, 0.96, 0.02)
EXPONENTIAL_THRESHOLD_FACTOR = 3  # an exponential's upper tail lies beyond its scale
PROBABILITIES = (0.25, 0.5, 0.6, 0.75, 0.8, 0.9, 0.95)
CONFIDENCE_LEVELS = (0.75, 0.8, 0.9, 0.95, 0.99)
SIZE_MARGIN = 0.05  # the least distance of the unrounded size from an integer
MIN_MISTAKEN_PROBABILITY = 0.0001  # a smaller value would print as zero among the options
CDF_RANGE = (0.01, 0.995)


class Distribution(Kind):
    """Rank 1 is the least value."""

    quantity: Quantity = given("What is observed")
    variant: Variant = given("What is asked")
    family: Family = given("Distribution of each value; the Weibull has shape 2")
    scales: Vector = given(
        "Uniform upper limit, exponential mean or Weibull scale; three of them for 'unlike'",
        minimum=0.1,
        maximum=100_000,
        length=(1, UNLIKE_COUNT),
    )
    size: int = given("Sample size", default=0, minimum=2, maximum=10)
    rank: int = given("Rank asked about, counted from the least value", default=0, minimum=1)
    threshold: Number = given("Value that is compared with the statistic", default=0, above=0)
    probability: Number = given(
        "Level of the percentile, or the required probability", default=0, minimum=0.01, maximum=0.999
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant = rng.choice(VARIANTS_BY_LEVEL[level])
        is_uniform = variant == "unlike" or rng.chance()
        scale, size = rng.number(*SCALE_RANGE), rng.integer(*SIZE_RANGE)
        upper_scale = scale if is_uniform else scale * EXPONENTIAL_THRESHOLD_FACTOR
        scales: Vector = (scale,)
        rank = rng.choice((1, size))
        probability = rng.choice(CONFIDENCE_LEVELS if variant == "size" else PROBABILITIES)
        if variant == "unlike":
            scales, rank = vector(rng.sample(UNLIKE_SCALES, UNLIKE_COUNT)), 2
            threshold = rng.number(*UNLIKE_THRESHOLD_RANGE)
        elif variant == "rank":
            size = rng.integer(MIN_SIZE_FOR_MIDDLE_RANK, SIZE_RANGE[1])
            rank, threshold = rng.integer(size - 2, size - 1), scale * rng.number(*MIDDLE_FRACTION_RANGE)
        elif variant == "size":
            threshold = upper_scale * rng.number(*TAIL_FRACTION_RANGE)
        elif rank == 1:
            threshold = scale * rng.number(*MINIMUM_FRACTION_RANGE)
        else:
            threshold = upper_scale * rng.number(*MAXIMUM_FRACTION_RANGE)
        values: dict[str, Any] = {"size": size, "rank": rank, "threshold": threshold}
        values["probability"] = exact(probability)
        family: Family = "uniform" if is_uniform else "exponential"
        if variant in WEIBULL_VARIANTS and not is_uniform and rng.chance():
            family = "weibull"
        return cls(
            quantity=rng.choice(list(WORDS_BY_QUANTITY)),
            variant=variant,
            family=family,
            scales=scales,
            **{name: values[name] for name in GIVENS_BY_VARIANT[variant]},
        )

    def validate_givens(self) -> None:
        names = GIVENS_BY_VARIANT[self.variant]
        self.require_variant(names)
        is_supported = self.family != "weibull" or self.variant in WEIBULL_VARIANTS
        self.require_given("family", is_supported, f"must not be 'weibull' for {self.variant}")
        expected = UNLIKE_COUNT if self.variant == "unlike" else 1
        requirement = f"must have length {expected} for {self.variant}; got {len(self.scales)}"
        self.require_given("scales", len(self.scales) == expected, requirement)
        if "rank" in names:
            ranks = {"unlike": [2], "rank": list(range(2, self.size))}.get(self.variant, [1, self.size])
            self.require_given("rank", self.rank in ranks, f"must be one of {ranks}; got {self.rank}")
        if "threshold" in names:
            low, high = CDF_RANGE
            cdfs = [self._build_family(scale).compute_cdf(self.threshold) for scale in self.scales]
            requirement = f"must have a cumulative probability from {low} to {high}"
            self.require_given("threshold", all(low <= float(cdf) <= high for cdf in cdfs), requirement)

    def _build_family(self, scale: Number) -> LossFamily:
        if self.family == "weibull":
            return Weibull(tau=WEIBULL_SHAPE, theta=scale)
        return Uniform(0, scale) if self.family == "uniform" else Exponential(scale)

    def solve(self) -> Asks:
        self.noun, self.unit = WORDS_BY_QUANTITY[self.quantity]
        self.scale = self.scales[0]
        self.model = self._build_family(self.scale)
        self.cdfs = tuple(self._build_family(scale).compute_cdf(self.threshold) for scale in self.scales)
        self.cdf = self.cdfs[0]
        self.upper_limit = self.scale if self.family == "uniform" else None
        self.is_maximum = self.rank == self.size
        yield from getattr(self, f"_solve_{self.variant}")()

    def _solve_extreme(self) -> Asks:
        maximum_tail, minimum_tail = 1 - self.cdf**self.size, (1 - self.cdf) ** self.size
        self.key = maximum_tail if self.is_maximum else minimum_tail
        swapped = minimum_tail if self.is_maximum else maximum_tail
        mistakes = {
            "complement": 1 - self.key,
            "min-max-swapped": swapped if swapped > MIN_MISTAKEN_PROBABILITY else None,
            "single-value": 1 - self.cdf,
            "exactly-one": self.size * (1 - self.cdf) * self.cdf ** (self.size - 1)
            if self.is_maximum
            else None,
            "one-value-fewer": None if self.is_maximum else (1 - self.cdf) ** (self.size - 1),
        }
        yield number("extreme", self.key, unit="probability", mistakes=mistakes)

    def _solve_rank(self) -> Asks:
        self.coefficients = [comb(self.size, below) for below in range(self.size + 1)]
        self.counts = [
            coefficient * self.cdf**below * (1 - self.cdf) ** (self.size - below)
            for below, coefficient in enumerate(self.coefficients)
        ]
        self.key = sum(self.counts[self.rank :])
        mistakes = {
            "exactly-k-for-at-least-k": self.counts[self.rank],
            "wrong-tail": 1 - self.key,
            "more-than-k": self.key - self.counts[self.rank],
            "one-rank-lower": self.key + self.counts[self.rank - 1],
        }
        yield number("rank", self.key, unit="probability", mistakes=mistakes)

    def _solve_percentile(self) -> Asks:
        level, size = self.probability, self.size
        self.cdf = compute_extreme_level(level, size, is_maximum=self.is_maximum)
        self.key = self.model.compute_quantile(self.cdf)
        self.mistaken_levels = {
            "other-extreme": compute_extreme_level(level, size, is_maximum=not self.is_maximum),
            "power-for-root": level**size if self.is_maximum else 1 - (1 - level) ** size,
            "single-percentile": level,
            "opposite-percentile": compute_extreme_level(1 - level, size, is_maximum=self.is_maximum),
        }
        mistakes = {name: self.model.compute_quantile(cdf) for name, cdf in self.mistaken_levels.items()}
        yield number("percentile", self.key, unit=self.unit, low=0, high=self.upper_limit, mistakes=mistakes)

    def _solve_unlike(self) -> Asks:
        self.counts = list(compute_count_probabilities(self.cdfs))
        self.key = self.counts[2] + self.counts[3]
        a, b, c = self.cdfs
        mistakes = {
            "exactly-two": self.counts[2],
            "added-pairs": a * b + a * c + b * c,
            "at-least-one": 1 - self.counts[0],
            "all-three": self.counts[3],
        }
        yield number("unlike", self.key, unit="probability", mistakes=mistakes, intermediate=True)
        self.minimum_cdf = minimum_cdf = 1 - self.counts[0]
        self.conditional = self.key / minimum_cdf
        yield number(
            "conditional",
            self.conditional,
            unit="probability",
            follows=lambda unlike: unlike / minimum_cdf,
            mistakes={
                "condition-ignored": self.key,
                "exactly-two": self.counts[2] / minimum_cdf,
                "condition-as-sum": self.key / (a + b + c),
                "condition-as-exactly-one": self.key / self.counts[1] if self.key < self.counts[1] else None,
                "opposite-event": 1 - self.conditional,
            },
        )

    def _solve_size(self) -> Asks:
        self.bound = ln(1 - self.probability) / ln(self.cdf)
        bound = float(self.bound)
        is_clear = abs(bound - round(bound)) >= SIZE_MARGIN
        self.require_given(
            "probability", is_clear, f"must not put the size within {SIZE_MARGIN} of an integer"
        )
        self.key = ceil(bound)
        # A count has no tolerance, and the logarithm of a cdf near 1 magnifies its rounding error.
        rounded_cdf = round_to_working_digits(self.cdf)
        self.prefer(rounded_cdf < 1 and ceil(float(ln(1 - self.probability) / ln(rounded_cdf))) == self.key)
        self.mistaken_bounds = {
            "added-probabilities": self.probability / (1 - self.cdf),
            "log-of-target": ln(self.probability) / ln(self.cdf),
            "expected-wait": 1 / (1 - self.cdf),
            "reciprocal-of-risk": 1 / (1 - self.probability),
        }
        mistakes = {name: ceil(round(float(value), 9)) for name, value in self.mistaken_bounds.items()}
        yield count("size", self.key, low=1, mistakes={"rounded-down": self.key - 1, **mistakes})

    def _solve_compare(self) -> Asks:
        self.levels = [
            compute_extreme_level(self.probability, self.size, is_maximum=m) for m in (False, True)
        ]
        self.low, self.high = map(self.model.compute_quantile, self.levels)
        self.single = self.model.compute_quantile(self.probability)
        mistakes = {
            "maximum-only": self.high,
            "single-for-maximum": self.single - self.low,
            "single-for-minimum": self.high - self.single,
            "added-percentiles": self.high + self.low,
        }
        yield number(
            "compare", self.high - self.low, unit=self.unit, low=0, high=self.upper_limit, mistakes=mistakes
        )

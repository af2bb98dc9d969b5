"""Poisson processes that are split by type or size, and merged."""

from typing import Literal

from srmgen.kinds import Number, Random, given, require
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.kinds.poisson._base import (
    MAX_COUNT,
    MAX_RATE,
    MAX_TIME,
    PROCESSES,
    Givens,
    ProcessId,
    ProcessKind,
    Variant,
    draw_process_id,
)
from srmgen.stats.counts import (
    compute_poisson_probability,
    compute_poisson_tail,
)
from srmgen.stats.exact import exact, exp, has_decimals, ln
from srmgen.stats.probability.poisson_process import (
    compute_poisson_cdf,
)

RATE_RANGE = (2, 8)
SHARE_RANGE = (0.1, 0.7, 0.1)
PERIOD_RANGE = (1, 3)
COUNT_RANGE = (1, 3)
MERGED_COUNT_RANGE = (2, 3)
OBSERVED_COUNT_RANGE = (2, 12)
MAX_OBSERVED_COUNT = 100
ZERO_PROBABILITY_RANGE = (0.1, 0.6, 0.05)
SIZE_MEAN_RANGE = (10, 50, 10)
THRESHOLD_RATIO_RANGE = (0.5, 2, 0.5)
MAX_SIZE = 10_000
ADJUSTER_RATES = (5, 6, 10, 12, 15, 20)  # per hour
SPECIALIST_MINUTES_RANGE = (10, 25)
TRAINEE_DELAY_RANGE = (12, 40, 2)
MINUTES_PER_HOUR = 60
MAX_SERVICE_MINUTES = 600
MAX_DRAWN_MEAN = 6
SIZED_SCENARIOS: tuple[ProcessId, ...] = ("claims", "fires", "breaches")


class Thinning(ProcessKind):
    """Variants: a conditional total, counts by type or size, a share, merged sources, and two routing rules.

    The variant `routing` is about adjusters, with `rate` per hour, and does not use `scenario`.
    """

    VARIANTS = frozendict(
        {
            "total": Variant(1, ("share", "period", "observed_count")),
            "type": Variant(2, ("share", "period", "count")),
            "size": Variant(2, ("period", "count", "size_mean", "threshold")),
            "share": Variant(2, ("period", "zero_probability")),
            "merged": Variant(3, ("share", "period", "count", "other_rate", "other_share")),
            "routing": Variant(2, ("share", "specialist_minutes", "trainee_minutes")),
        }
    )

    variant: Literal["total", "type", "size", "share", "merged", "routing"] = given("What is asked")
    rate: Number = given("Events of all types per unit of time", above=0, maximum=MAX_RATE)
    share: Number = given("Probability of the first type", default=0, above=0, below=1)
    period: Number = given("Length of the period", default=0, above=0, maximum=MAX_TIME)
    count: int = given("Events asked about", default=0, minimum=1, maximum=MAX_COUNT)
    observed_count: int = given(
        "Observed events of the second type", default=0, minimum=1, maximum=MAX_OBSERVED_COUNT
    )
    zero_probability: Number = given("Probability of no event of the first type", default=0, above=0, below=1)
    size_mean: Number = given("Mean exponential loss, in thousands", default=0, minimum=1, maximum=MAX_SIZE)
    threshold: Number = given("Loss threshold, in thousands", default=0, above=0, maximum=MAX_SIZE)
    other_rate: Number = given("Rate of the second source", default=0, above=0, maximum=MAX_RATE)
    other_share: Number = given(
        "The first type's probability in the second source", default=0, above=0, below=1
    )
    specialist_minutes: Number = given(
        "A specialist's service time", default=0, above=0, maximum=MAX_SERVICE_MINUTES
    )
    trainee_minutes: Number = given(
        "A trainee's service time", default=0, above=0, maximum=MAX_SERVICE_MINUTES
    )

    @classmethod
    def _draw_givens(cls, rng: Random, variant: str) -> Givens:
        rate = exact(rng.choice(ADJUSTER_RATES)) if variant == "routing" else rng.number(*RATE_RANGE)
        share, other_share = rng.numbers(2, *SHARE_RANGE)
        period, size_mean = rng.number(*PERIOD_RANGE), rng.number(*SIZE_MEAN_RANGE)
        specialist_minutes = rng.number(*SPECIALIST_MINUTES_RANGE)
        require(2 * share != 1 and share != other_share)
        if variant == "routing":
            require(has_decimals([MINUTES_PER_HOUR / (rate * share)], 1))
        else:
            require(rate * share * period <= MAX_DRAWN_MEAN)
        scenario = rng.choice(SIZED_SCENARIOS) if variant == "size" else draw_process_id(rng)
        other_rate = rng.number(*RATE_RANGE)
        # The question prints the second source's mean interarrival time in place of `other_rate`.
        require(variant != "merged" or has_decimals([PROCESSES[scenario].subunit_count / other_rate], 1))
        return {
            "scenario": scenario,
            "rate": rate,
            "share": share,
            "period": period,
            "count": rng.integer(*(MERGED_COUNT_RANGE if variant == "merged" else COUNT_RANGE)),
            "observed_count": rng.integer(*OBSERVED_COUNT_RANGE),
            "zero_probability": rng.number(*ZERO_PROBABILITY_RANGE),
            "size_mean": size_mean,
            "threshold": size_mean * rng.number(*THRESHOLD_RATIO_RANGE),
            "other_rate": other_rate,
            "other_share": other_share,
            "specialist_minutes": specialist_minutes,
            "trainee_minutes": specialist_minutes + rng.number(*TRAINEE_DELAY_RANGE),
        }

    def _derive_values(self) -> None:
        super()._derive_values()
        self.whole_mean = self.rate * self.period
        self.type_mean = self.whole_mean * self.share

    def _ask_total(self) -> PartSpec:
        self.prefer(self.observed_count <= 2 * (self.whole_mean - self.type_mean))
        return self.ask_amount(
            self.observed_count + self.type_mean,
            {
                "thought-types-dependent": self.observed_count / (1 - self.share),
                "used-whole-rate": self.observed_count + self.whole_mean,
                "ignored-observed-count": self.whole_mean,
                "unobserved-only": self.type_mean,
            },
        )

    def _ask_type(self) -> PartSpec:
        self.require_small_mean("rate", self.type_mean)
        count = self.count
        return self.ask_probability(
            compute_poisson_probability(self.type_mean, count),
            {
                "used-whole-rate": self._compute_if_small(self.whole_mean),
                "other-type": self._compute_if_small(self.whole_mean - self.type_mean),
                "at-least": compute_poisson_tail(self.type_mean, count),
                "at-most": compute_poisson_cdf(self.type_mean, count),
            },
        )

    def _compute_if_small(self, mean: Number) -> Number | None:
        """Return P(N = `count`) for `mean`, or None if `mean` makes it too small to be a distractor."""
        return compute_poisson_probability(mean, self.count) if mean <= 2 * MAX_DRAWN_MEAN else None

    def _ask_size(self) -> PartSpec:
        self.require_small_mean("rate", self.whole_mean)
        self.size_ratio = self.threshold / self.size_mean
        self.require_given(
            "threshold",
            self.size_ratio <= MAX_COUNT,
            f"must be at most {MAX_COUNT} times 'size_mean'; got {self.threshold}",
        )
        self.type_mean = self.whole_mean * exp(-self.size_ratio)
        return self._ask_tail(
            {"other-type": compute_poisson_tail(self.whole_mean - self.type_mean, self.count)}
        )

    def _ask_merged(self) -> PartSpec:
        self.first_mean = self.type_mean
        self.type_mean += self.other_rate * self.other_share * self.period
        self.require_small_mean("rate", self.type_mean)
        self.averaged_mean = (self.rate + self.other_rate) * self.period * (self.share + self.other_share) / 2
        return self._ask_tail(
            {
                "averaged-shares": compute_poisson_tail(self.averaged_mean, self.count),
                "one-source": compute_poisson_tail(self.first_mean, self.count),
            }
        )

    def _ask_tail(self, mistakes: dict[str, Number]) -> PartSpec:
        return self.ask_probability(
            compute_poisson_tail(self.type_mean, self.count),
            mistakes
            | {
                "tail-off-by-one": compute_poisson_tail(self.type_mean, self.count + 1),
                "complement": compute_poisson_cdf(self.type_mean, self.count - 1),
            },
        )

    def _ask_share(self) -> PartSpec:
        mean = -ln(self.zero_probability)
        requirement = f"must exceed exp(-rate * period); got {self.zero_probability}"
        self.require_given("zero_probability", mean < self.whole_mean, requirement)
        return self.ask_probability(
            mean / self.whole_mean,
            {
                "other-type": 1 - mean / self.whole_mean,
                "other-event": -ln(1 - self.zero_probability) / self.whole_mean,
                "period-omitted": mean / self.rate,
                "no-logarithm": (1 - self.zero_probability) / self.whole_mean,
            },
        )

    def _ask_routing(self) -> PartSpec:
        self.require_increasing("specialist_minutes", "trainee_minutes")
        self.any_wait = MINUTES_PER_HOUR / self.rate
        self.specialist_wait = self.any_wait / self.share
        self.mean_service_time = (
            self.share * self.specialist_minutes + (1 - self.share) * self.trainee_minutes
        )
        self.first_total = self.any_wait + self.mean_service_time
        self.specialist_total = self.specialist_wait + self.specialist_minutes
        self.prefer(abs(self.first_total - self.specialist_total) >= 1)
        return self.ask_amount(
            abs(self.first_total - self.specialist_total),
            {
                "omitted-service-time": self.specialist_wait - self.any_wait,
                "used-whole-rate": self.mean_service_time - self.specialist_minutes,
                "first-adjuster-trainee": abs(self.any_wait + self.trainee_minutes - self.specialist_total),
                "first-wait-omitted": abs(self.mean_service_time - self.specialist_total),
            },
            "minutes",
        )

"""Counts and arrival times, given the count by another time."""

from typing import Literal

from srmgen.kinds import Number, Random, given, number_if_determined, require
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.kinds.poisson._base import (
    MAX_COUNT,
    MAX_RATE,
    MAX_TIME,
    Givens,
    ProcessKind,
    Variant,
    draw_process_id,
)
from srmgen.stats.counts import (
    compute_binomial_probability,
    compute_binomial_tail,
    compute_poisson_probability,
    compute_poisson_tail,
)
from srmgen.stats.exact import exact, has_decimals

RATE_RATIO_RANGE = (0.6, 1.6)  # of the rate to the observed frequency
RATE_STEP = 0.5
SEGMENT_COUNT_RANGE = (3, 5)  # the observed period is this many equal segments
SEGMENT_LENGTH_RANGE = (1, 2)
TOTAL_RANGE = (3, 6)
LARGE_TOTAL_RANGE = (4, 24)  # for the variants with no binomial probabilities
MAX_DRAWN_COUNT = 3
TYPE_SHARE_RANGE = (0.4, 0.8, 0.1)
MIN_WINDOW_PROBABILITY = 0.02
MAX_MISTAKEN_PROBABILITY = 0.99  # a larger one would be an option that prints as 1
MAX_TOTAL = 30
UNDETERMINED_PROBABILITY = 0.2
OBSERVED = ("rate", "total_count")


class Conditional(ProcessKind):
    """Variants: conditional means and probabilities, the total from a mean, and a ratio of variances.

    The variant `window` counts events of one type. It omits the rate, so it is undetermined when
    `window_end` exceeds `late_time`.
    """

    VARIANTS = frozendict(
        {
            "earlier-mean": Variant(1, (*OBSERVED, "early_time")),
            "later-mean": Variant(1, (*OBSERVED, "early_time")),
            "arrival-mean": Variant(1, (*OBSERVED, "count")),
            "earlier-count": Variant(2, (*OBSERVED, "early_time", "count")),
            "arrival-time": Variant(2, (*OBSERVED, "early_time", "count")),
            "total": Variant(2, ("rate", "count", "arrival_mean")),
            "ratio": Variant(2, (*OBSERVED, "early_time")),
            "window": Variant(3, ("total_count", "early_time", "count", "window_end", "type_share")),
        }
    )

    variant: Literal[
        "earlier-mean",
        "later-mean",
        "arrival-mean",
        "earlier-count",
        "arrival-time",
        "total",
        "ratio",
        "window",
    ] = given("What is asked")
    late_time: Number = given("The later time", above=0, maximum=MAX_TIME)
    early_time: Number = given("The earlier time", default=0, above=0, maximum=MAX_TIME)
    rate: Number = given("Events per unit of time", default=0, above=0, maximum=MAX_RATE)
    total_count: int = given("The observed count", default=0, minimum=1, maximum=MAX_TOTAL)
    count: int = given("The count or arrival asked about", default=0, minimum=1, maximum=MAX_COUNT)
    window_end: Number = given("End of the window from early_time", default=0, above=0, maximum=MAX_TIME)
    type_share: Number = given(
        "Probability that an event is of the counted type", default=0, minimum=0.05, below=1
    )
    arrival_mean: Number = given("Conditional mean time of arrival number count", default=0, above=0)

    @classmethod
    def _draw_givens(cls, rng: Random, variant: str) -> Givens:
        segment_count, length = rng.integer(*SEGMENT_COUNT_RANGE), rng.number(*SEGMENT_LENGTH_RANGE)
        has_probability = variant in ("earlier-count", "arrival-time", "window")
        total_count = rng.integer(*(TOTAL_RANGE if has_probability else LARGE_TOTAL_RANGE))
        count = rng.integer(1, min(MAX_DRAWN_COUNT, total_count - 1))
        start = rng.integer(1, segment_count - 1)
        end = rng.integer(start + 1, segment_count)
        if variant == "window" and rng.chance(UNDETERMINED_PROBABILITY):
            start, end = rng.integer(2, segment_count - 1), segment_count + 1
        arrival_mean = count * segment_count * length / (total_count + 1)
        require(variant != "total" or has_decimals([arrival_mean], 3))
        frequency = total_count / float(length * (start if variant == "later-mean" else segment_count))
        rate_step_count = max(1, round(frequency * rng.uniform(*RATE_RATIO_RANGE) / RATE_STEP))
        return {
            "scenario": draw_process_id(rng),
            "rate": rate_step_count * exact(RATE_STEP),
            "early_time": start * length,
            "late_time": segment_count * length,
            "window_end": end * length,
            "type_share": rng.number(*TYPE_SHARE_RANGE),
            "total_count": total_count,
            "count": count,
            "arrival_mean": arrival_mean,
        }

    def _derive_values(self) -> None:
        super()._derive_values()
        self.require_increasing("early_time", "late_time")
        given_names = self.VARIANTS[self.variant].given_names
        if "count" in given_names and "total_count" in given_names:
            requirement = f"must be at most 'total_count' = {self.total_count}; got {self.count}"
            self.require_given("count", self.count <= self.total_count, requirement)
        self.share = self.early_time / self.late_time
        self.early_mean = self.rate * self.early_time
        self.extra_mean = self.rate * (self.late_time - self.early_time)

    def _ask_earlier_mean(self) -> PartSpec:
        return self.ask_amount(
            self.total_count * self.share,
            {
                "used-unconditional-poisson": self.early_mean,
                "wrong-window-share": self.total_count * (1 - self.share),
                "subtracted-later-mean": self.total_count - self.extra_mean,
                "gave-variance": self.total_count * self.share * (1 - self.share),
            },
        )

    def _ask_later_mean(self) -> PartSpec:
        return self.ask_amount(
            self.total_count + self.extra_mean,
            {
                "scaled-observed-count": self.total_count / self.share,
                "ignored-observed-count": self.rate * self.late_time,
                "added-whole-period": self.total_count + self.rate * self.late_time,
                "increment-only": self.extra_mean,
            },
        )

    def _ask_arrival_mean(self) -> PartSpec:
        gap = self.late_time / (self.total_count + 1)
        return self.ask_amount(
            self.count * gap,
            {
                "used-unconditional-poisson": self.count / self.rate,
                "one-gap-too-few": self.count * self.late_time / self.total_count,
                "one-gap-only": gap,
                "counted-from-end": self.late_time - self.count * gap,
            },
            f"{self.process.unit}s",
        )

    def _ask_earlier_count(self) -> PartSpec:
        self.require_small_mean("rate", self.early_mean)
        total_count, share, count = self.total_count, self.share, self.count
        return self.ask_probability(
            compute_binomial_probability(total_count, share, count),
            {
                "used-unconditional-poisson": compute_poisson_probability(self.early_mean, count),
                "forgot-binomial-coefficient": share**count * (1 - share) ** (total_count - count),
                "wrong-window-share": compute_binomial_probability(total_count, 1 - share, count),
                "at-least": compute_binomial_tail(total_count, share, count),
            },
        )

    def _ask_arrival_time(self) -> PartSpec:
        self.require_small_mean("rate", self.early_mean)
        return self._ask_tail(
            self.share, {"used-unconditional-poisson": compute_poisson_tail(self.early_mean, self.count)}
        )

    def _list_tail_mistakes(self, share: Number) -> dict[str, Number | None]:
        total_count, count = self.total_count, self.count
        outside_tail = compute_binomial_tail(total_count, 1 - share, count)
        return {
            "exactly": compute_binomial_probability(total_count, share, count),
            "tail-off-by-one": compute_binomial_tail(total_count, share, count + 1),
            "outside-share": outside_tail if outside_tail <= MAX_MISTAKEN_PROBABILITY else None,
        }

    def _ask_tail(self, share: Number, mistakes: dict[str, Number]) -> PartSpec:
        self.window_share = share
        return self.ask_probability(
            compute_binomial_tail(self.total_count, share, self.count),
            mistakes | self._list_tail_mistakes(share),
        )

    def _ask_total(self) -> PartSpec:
        gap_count = self.count * self.late_time / self.arrival_mean
        requirement = (
            f"must equal count * late_time / (n + 1) for an integer n >= count; got {self.arrival_mean}"
        )
        self.require_given("arrival_mean", gap_count % 1 == 0 and gap_count > self.count, requirement)
        return self.ask_amount(
            gap_count - 1,
            {
                "one-gap-too-few": gap_count,
                "ignored-observed-count": self.rate * self.late_time,
                "one-gap-only": self.late_time / self.arrival_mean - 1,
                "added-a-gap": gap_count + 1,
            },
        )

    def _ask_ratio(self) -> PartSpec:
        self.variance = self.total_count * self.share * (1 - self.share)
        return self.ask_amount(
            self.variance / self.early_mean,
            {
                "poisson-variance": self.total_count * self.share / self.early_mean,
                "inverted": self.early_mean / self.variance,
                "whole-period-variance": self.variance / (self.rate * self.late_time),
            },
        )

    def _ask_window(self) -> PartSpec:
        self.require_increasing("early_time", "window_end")
        total_count, count = self.total_count, self.count
        length = self.window_end - self.early_time
        self.time_share = length / self.late_time
        self.require_given(
            "window_end", self.time_share < 1, f"must be below early_time + late_time; got {self.window_end}"
        )
        self.window_share = share = self.type_share * self.time_share
        self.is_determined = bool(self.window_end <= self.late_time)
        self.inside_share = self.type_share * min(self.time_share, 1 - self.share)
        self.extended_share = self.type_share * length / self.window_end
        self.key = compute_binomial_tail(total_count, self.inside_share, count)
        self.prefer(self.key > MIN_WINDOW_PROBABILITY)
        mistakes: dict[str, Number | None] = {
            "estimated-rate": compute_poisson_tail(total_count * share, count)
        }
        if self.is_determined:
            mistakes["type-ignored"] = compute_binomial_tail(total_count, self.time_share, count)
            mistakes |= self._list_tail_mistakes(share)
        else:
            mistakes |= {
                "window-cut-short": self.key,
                "window-moved-inside": compute_binomial_tail(total_count, share, count),
                "period-extended": compute_binomial_tail(total_count, self.extended_share, count),
            }
        value = self.key if self.is_determined else None
        return number_if_determined("window", value, unit="probability", low=0, high=1, mistakes=mistakes)

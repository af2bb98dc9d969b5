"""Probabilities of the counts in one or two windows."""

from typing import Literal

from srmgen.kinds import Number, Random, given
from srmgen.kinds.core.part_specs import PartSpec
from srmgen.kinds.poisson._base import (
    MAX_COUNT,
    MAX_RATE,
    PROCESSES,
    Givens,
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

RATE_RANGE = (2, 9)
WINDOW_TWELFTHS = (2, 3, 4, 6, 8, 9, 15, 18)  # of the scenario's unit
COUNT_RANGE = (1, 3)
GAP_COUNT_RANGE = (2, 3)
EXTRA_COUNT_RANGE = (1, 2)
ZERO_PROBABILITY_RANGE = (0.1, 0.7, 0.05)
MAX_DRAWN_MEAN = 6
MAX_WINDOW = 1000


class Counts(ProcessKind):
    """Variants: one count, a tail, the rate from P(no event), counts in nested windows, and two tails."""

    VARIANTS = frozendict(
        {
            "exact": Variant(1, ("rate", "count")),
            "tail": Variant(2, ("rate", "count")),
            "rate": Variant(2, ("zero_probability",)),
            "joint": Variant(3, ("rate", "count", "long_window", "long_count")),
            "gap": Variant(3, ("rate", "count", "long_window")),
        }
    )

    variant: Literal["exact", "tail", "rate", "joint", "gap"] = given("What is asked")
    window: Number = given("Window, in the scenario's smaller unit", minimum=1, maximum=MAX_WINDOW)
    rate: Number = given("Events per unit of time", default=0, above=0, maximum=MAX_RATE)
    count: int = given("Events in the window", default=0, minimum=1, maximum=MAX_COUNT)
    long_window: Number = given("A longer window with the same start", default=0, above=0, maximum=MAX_WINDOW)
    long_count: int = given("Events in the longer window", default=0, minimum=1, maximum=MAX_COUNT)
    zero_probability: Number = given("Probability of no event in the window", default=0, above=0, below=1)

    @classmethod
    def _draw_givens(cls, rng: Random, variant: str) -> Givens:
        scenario, rate = draw_process_id(rng), rng.number(*RATE_RANGE)
        count = rng.integer(*(GAP_COUNT_RANGE if variant == "gap" else COUNT_RANGE))
        lengths = [exact(twelfths) / 12 for twelfths in WINDOW_TWELFTHS]
        lengths = [
            length
            for length in lengths
            if rate * length <= MAX_DRAWN_MEAN and has_decimals([rate * length], 2)
        ]
        length, long_length = sorted(rng.sample(lengths, 2))
        subunit_count = PROCESSES[scenario].subunit_count
        return {
            "scenario": scenario,
            "rate": rate,
            "count": count,
            "window": length * subunit_count,
            "long_window": long_length * subunit_count,
            "long_count": count + rng.integer(*EXTRA_COUNT_RANGE),
            "zero_probability": rng.number(*ZERO_PROBABILITY_RANGE),
        }

    def _derive_values(self) -> None:
        super()._derive_values()
        self.length = self.window / self.process.subunit_count
        self.mean_count = self.rate * self.length
        self.long_mean = self.rate * self.long_window / self.process.subunit_count
        self.extra_mean = self.long_mean - self.mean_count
        self.require_small_mean("rate", max(self.mean_count, self.long_mean))

    def _ask_exact(self) -> PartSpec:
        mean, count = self.mean_count, self.count
        return self.ask_probability(
            compute_poisson_probability(mean, count),
            {
                "units-not-converted": compute_poisson_probability(self.rate, count),
                "cumulative": compute_poisson_cdf(mean, count),
                "at-least": compute_poisson_tail(mean, count),
                "no-factorial": exp(-mean) * mean**count,
            },
        )

    def _ask_tail(self) -> PartSpec:
        mean, count = self.mean_count, self.count
        return self.ask_probability(
            compute_poisson_tail(mean, count),
            {
                "tail-off-by-one": compute_poisson_tail(mean, count + 1),
                "units-not-converted": compute_poisson_tail(self.rate, count),
                "complement": compute_poisson_cdf(mean, count - 1),
            },
        )

    def _ask_rate(self) -> PartSpec:
        mean = -ln(self.zero_probability)
        return self.ask_amount(
            mean / self.length,
            {
                "mean-as-rate": mean,
                "other-event": -ln(1 - self.zero_probability) / self.length,
                "no-logarithm": (1 - self.zero_probability) / self.length,
                "multiplied-by-length": mean * self.length,
            },
        )

    def _ask_joint(self) -> PartSpec:
        self.require_increasing("window", "long_window")
        self.require_increasing("count", "long_count")
        first = compute_poisson_probability(self.mean_count, self.count)
        increment = compute_poisson_probability(self.extra_mean, self.long_count - self.count)
        whole = compute_poisson_probability(self.long_mean, self.long_count)
        return self.ask_probability(
            first * increment,
            {
                "overlap-as-independent": first * whole,
                "increment-only": increment,
                "count-not-reduced": first * compute_poisson_probability(self.extra_mean, self.long_count),
                "long-window-only": whole,
            },
        )

    def _ask_gap(self) -> PartSpec:
        self.require_increasing("window", "long_window")
        short, long, count = self.mean_count, self.long_mean, self.count
        return self.ask_difference(
            compute_poisson_tail(long, count) - compute_poisson_tail(short, count),
            {
                "tail-off-by-one": compute_poisson_cdf(short, count) - compute_poisson_cdf(long, count),
                "extra-time-alone": compute_poisson_tail(self.extra_mean, count),
                "longer-tail-only": compute_poisson_tail(long, count),
            },
        )

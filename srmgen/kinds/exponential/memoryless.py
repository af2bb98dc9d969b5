"""The future of an exponential time that has already lasted a while."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, given, number, number_if_determined
from srmgen.stats.exact import exp, ln, vector

type Scenario = Literal["pump", "claim", "policy", "call"]
# fmt: off
type Variant = Literal[
    "survival", "lifetime", "remaining", "hazard", "gap", "mixture",
    "further-survival", "total-survival", "remaining-mean", "total-mean", "total-deviation",
]
# fmt: on

# The item, its state until the time ends, and the unit of time.
WORDS_BY_SCENARIO: frozendict[Scenario, tuple[str, str, str]] = frozendict(
    {
        "pump": ("pump", "in service", "year"),
        "claim": ("claim", "open", "month"),
        "policy": ("policy", "in force", "year"),
        "call": ("support call", "in progress", "minute"),
    }
)
# The two independent events, of which the first to occur ends the time.
CAUSES_BY_SCENARIO: frozendict[Scenario, tuple[str, str]] = frozendict(
    {
        "pump": ("a seal failure", "a motor failure"),
        "claim": ("settlement", "withdrawal"),
        "policy": ("a lapse", "cancellation by the insurer"),
        "call": ("resolution", "a transfer"),
    }
)
VARIANT_WEIGHTS_BY_LEVEL: frozendict[int, dict[Variant, int]] = frozendict(
    {
        1: {"survival": 2, "lifetime": 1, "remaining": 1},
        2: {"hazard": 1, "gap": 1},
        3: {
            "mixture": 5,
            "further-survival": 4,
            "total-survival": 1,
            "remaining-mean": 2,
            "total-mean": 1,
            "total-deviation": 2,
        },
    }
)
GIVENS_BY_VARIANT = frozendict(
    survival=("mean", "age", "span"),
    lifetime=("mean", "age"),
    remaining=("mean", "age"),
    hazard=("age", "span", "probability"),
    gap=("mean", "other_mean", "age", "span"),
    mixture=("mean", "other_mean", "age", "probability"),
)
UNKNOWN_AGE_GIVENS = ("other_mean", "span", "probability")
MEANS = (4, 5, 8, 10, 12, 16, 20)
MEANS_WITH_DECIMAL_RATES = (4, 5, 8, 10, 20)
AGE_RANGE = (1, 9)
SPAN_RANGE = (2, 8)
PROBABILITY_RANGE = (0.55, 0.9, 0.05)
SHARE_RANGE = (0.2, 0.8, 0.1)
SPAN_MULTIPLES = (2, 3, 4)
SECOND_CAUSE_MEAN_MULTIPLES = (4, 5, 8)  # of the span
EQUAL_MEANS_PROBABILITY = 0.15
MAX_TIME = 1000
MAX_TIME_RATIO = 8  # keeps pinned survival probabilities printable


class Memoryless(Kind):
    """The last five variants have two competing causes and an unrecorded age.

    Of those, `total-survival` and `total-mean` need the age, so they are undetermined.
    """

    scenario: Scenario = given("What is timed")
    variant: Variant = given("What is asked")
    mean: Number = given("Mean of the time", default=0, minimum=0.1, maximum=MAX_TIME)
    other_mean: Number = given("Mean for a second type or cause", default=0, minimum=0.1, maximum=MAX_TIME)
    age: Number = given("Time already survived", default=0, minimum=0.1, maximum=MAX_TIME)
    span: Number = given("Further time to survive", default=0, minimum=0.1, maximum=MAX_TIME)
    probability: Number = given(
        "Probability of surviving 'span', or its first cause alone; for a mixture, the first type's share",
        default=0,
        minimum=0.05,
        maximum=0.99,
    )
    horizon: Number = given("Time asked about when the age is unrecorded", default=0, minimum=0.1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        weights = VARIANT_WEIGHTS_BY_LEVEL[level]
        variant = rng.weighted(list(weights), list(weights.values()))
        mean, other_mean = vector(
            rng.sample(MEANS_WITH_DECIMAL_RATES if variant == "remaining" else MEANS, 2)
        )
        if variant == "gap" and rng.chance(EQUAL_MEANS_PROBABILITY):
            other_mean = mean
        span = rng.number(*SPAN_RANGE)
        if variant not in GIVENS_BY_VARIANT:
            other_mean = span * rng.choice(SECOND_CAUSE_MEAN_MULTIPLES)
        values = {
            "mean": mean,
            "other_mean": other_mean,
            "age": rng.number(*AGE_RANGE),
            "span": span,
            "probability": rng.number(*(SHARE_RANGE if variant == "mixture" else PROBABILITY_RANGE)),
            "horizon": span * rng.choice(SPAN_MULTIPLES),
        }
        givens = {name: values[name] for name in _list_given_names(variant)}
        return cls(scenario=rng.choice(list(WORDS_BY_SCENARIO)), variant=variant, **givens)

    def validate_givens(self) -> None:
        names = _list_given_names(self.variant)
        self.require_variant(names)
        for time_name, scale_name in [
            *((time, scale) for time in ("age", "span") for scale in ("mean", "other_mean")),
            ("horizon", "span"),
        ]:
            if time_name in names and scale_name in names:
                is_in_range = getattr(self, time_name) <= MAX_TIME_RATIO * getattr(self, scale_name)
                requirement = f"must be at most {MAX_TIME_RATIO} times '{scale_name}'"
                self.require_given(time_name, is_in_range, requirement)

    def solve(self) -> Asks:
        self.item, self.state, self.unit = WORDS_BY_SCENARIO[self.scenario]
        self.units = f"{self.unit}s"
        self.is_age_unknown = self.variant not in GIVENS_BY_VARIANT
        if not self.is_age_unknown:
            yield from getattr(self, f"_solve_{self.variant}")()
            return
        self.causes = CAUSES_BY_SCENARIO[self.scenario]
        self.first_rate = -ln(self.probability) / self.span
        self.rate = self.first_rate + 1 / self.other_mean
        if self.variant.endswith("survival"):
            yield from self._solve_unknown_age_probability()
        else:
            yield from self._solve_unknown_age_time()

    def _solve_survival(self) -> Asks:
        self.key = exp(-self.span / self.mean)
        mistakes = {
            "counted-elapsed-time": exp(-(self.age + self.span) / self.mean),
            "complement": 1 - self.key,
            "elapsed-time-only": exp(-self.age / self.mean),
            "divided-twice": exp((self.age - self.span) / self.mean) if self.age < self.span else None,
        }
        yield number("survival", self.key, unit="probability", mistakes=mistakes)

    def _solve_lifetime(self) -> Asks:
        mistakes = {
            "remaining-for-total": self.mean,
            "rate-for-mean": self.age + 1 / self.mean,
            "age-added-twice": self.mean + 2 * self.age,
            "unconditioned": (self.age + self.mean) * exp(-self.age / self.mean),
        }
        yield number("lifetime", self.age + self.mean, unit=self.units, low=0, mistakes=mistakes)

    def _solve_remaining(self) -> Asks:
        mistakes = {
            "subtracted-age": self.mean - self.age if self.mean > self.age else None,
            "total-for-extra-time": self.mean + self.age,
            "discounted-mean": self.mean * exp(-self.age / self.mean),
            "median-for-mean": self.mean * ln(2),
        }
        yield number("remaining", self.mean, unit=self.units, low=0, mistakes=mistakes)

    def _solve_hazard(self) -> Asks:
        self.key = -ln(self.probability) / self.span
        mistakes = {
            "divided-by-total-time": -ln(self.probability) / (self.age + self.span),
            "log-of-complement": -ln(1 - self.probability) / self.span,
            "not-per-unit": -ln(self.probability),
            "simple-rate": (1 - self.probability) / self.span,
        }
        yield number("hazard", self.key, low=0, mistakes=mistakes)

    def _solve_gap(self) -> Asks:
        self.used, self.new = exp(-self.span / self.mean), exp(-self.span / self.other_mean)
        mistakes = {
            "aged-the-used-item": exp(-(self.age + self.span) / self.mean) - self.new,
            "compared-endings": self.new - self.used,
            "used-item-only": self.used,
            "age-for-span": exp(-self.age / self.mean) - self.new,
        }
        yield number("gap", self.used - self.new, low=-1, high=1, mistakes=mistakes)

    def _solve_mixture(self) -> Asks:
        share = self.probability
        self.first = share * exp(-self.age / self.mean)
        self.second = (1 - share) * exp(-self.age / self.other_mean)
        self.weight = self.first / (self.first + self.second)
        self.key = self.weight * self.mean + (1 - self.weight) * self.other_mean
        mistakes = {
            "original-shares": share * self.mean + (1 - share) * self.other_mean,
            "added-age": self.key + self.age,
            "unnormalized-weights": self.first * self.mean + self.second * self.other_mean,
            "swapped-weights": (1 - self.weight) * self.mean + self.weight * self.other_mean,
        }
        yield number("mixture", self.key, unit=self.units, low=0, mistakes=mistakes)

    def _solve_unknown_age_probability(self) -> Asks:
        self.key = exp(-self.rate * self.horizon)
        self.half_horizon_survival = exp(-self.rate * self.horizon / 2)
        is_determined = self.variant == "further-survival"
        mistakes = {
            "assumed-new": None if is_determined else self.key,
            "first-cause-only": exp(-self.first_rate * self.horizon),
            "span-as-age": exp(-self.rate * (self.horizon - self.span)) if self.horizon > self.span else None,
            "extra-span": exp(-self.rate * (self.horizon + self.span)),
            "ending-probability": 1 - self.key,
        }
        key = self.key if is_determined else None
        yield number_if_determined("probability", key, unit="probability", mistakes=mistakes)

    def _solve_unknown_age_time(self) -> Asks:
        self.key = 1 / self.rate
        is_determined = self.variant != "total-mean"
        mistakes = {
            "assumed-age-zero": None if is_determined else self.key,
            "first-cause-only": 1 / self.first_rate,
            "mean-from-complement": 1 / (1 / self.other_mean - ln(1 - self.probability) / self.span),
            "added-span": self.key + self.span,
            "gave-median": self.key * ln(2),
        }
        key = self.key if is_determined else None
        yield number_if_determined("time", key, unit=self.units, low=0, mistakes=mistakes)


def _list_given_names(variant: Variant) -> tuple[str, ...]:
    """Return the names of the optional givens that `variant` requires."""
    if variant in GIVENS_BY_VARIANT:
        return GIVENS_BY_VARIANT[variant]
    return (*UNKNOWN_AGE_GIVENS, "horizon") if variant.endswith("survival") else UNKNOWN_AGE_GIVENS

"""Probabilities and moments of zero-inflated, hurdle and two-class counts."""

from typing import Literal, Self

from srmgen.kinds import Asks, Number, Random, given, number, require
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.core.validation.precision import require_probability
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import draw_glm_scenario_id
from srmgen.stats.counts import compute_poisson_probability
from srmgen.stats.exact import exact, exp

type Model = Literal["inflated", "hurdle", "classes"]

MIXING_PROBABILITY_RANGE = (0.2, 0.7, 0.05)
HURDLE_CLAIMS_RANGE = (1, 3)
MIXTURE_CLAIMS = (0, 0, 1, 2)
LOW_RATE_RANGE = (0.1, 0.5, 0.1)
RATE_RANGE = (0.8, 2.4, 0.2)
MIN_WEIGHT_DISTANCE = 0.1  # from 1; otherwise the plain Poisson value is too close to the key
ROUNDED_WEIGHT_TOLERANCE = exact(0.002)
MIN_ZERO_PROBABILITY_GAP = 0.1  # between the two types, so that a rounded P(N = 0) determines the share


class ZeroModified(GlmScenarioKind):
    """A count under `model`. The level selects among the probability of `claims`, the mean and the
    variance.
    """

    model: Model = given("Zero-inflated, hurdle or two latent classes")
    share: Number = given(
        "Probability of a certain zero, of any zero, or of the low-risk class", above=0, below=1
    )
    rate: Number = given("Poisson mean, of the high-risk class if there are two", above=0, maximum=100)
    claims: int = given("Claim count whose probability is asked at levels 1 and 2", minimum=0, maximum=200)
    low_rate: Number = given("Poisson mean of the low-risk class", default=0, minimum=0)
    hides_share: bool = given(
        "Whether P(N = 0) is printed in place of 'share', at level 3 and not in a hurdle model", default=False
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        model: Model = rng.choice(("inflated", "hurdle", "classes"))
        share = rng.number(*MIXING_PROBABILITY_RANGE)
        require(2 * share != 1)
        claims = rng.integer(*HURDLE_CLAIMS_RANGE) if model == "hurdle" else rng.choice(MIXTURE_CLAIMS)
        low_rate = rng.number(*LOW_RATE_RANGE) if model == "classes" else exact(0)
        return cls(
            line=draw_glm_scenario_id(rng),
            model=model,
            share=share,
            rate=rng.number(*RATE_RANGE),
            claims=claims,
            low_rate=low_rate,
            hides_share=level == 3 and model != "hurdle",
        )

    def validate_givens(self) -> None:
        actual = format_number(self.low_rate)
        is_used = self.model == "classes" or not self.low_rate
        self.require_given("low_rate", is_used, f"must be 0 unless 'model' is 'classes'; got {actual}")
        self.require_given("low_rate", self.low_rate < self.rate, f"must be below 'rate'; got {actual}")

    def solve(self) -> Asks:
        self.is_hurdle, self.has_classes = self.model == "hurdle", self.model == "classes"
        self.positive_probability = 1 - exp(-self.rate)
        # The multiplier of the Poisson probabilities of positive counts, and therefore of the raw moments.
        self.weight = (1 - self.share) / (self.positive_probability if self.is_hurdle else 1)
        self.prefer(abs(float(self.weight) - 1) > MIN_WEIGHT_DISTANCE)
        self.mean = self._mix_components(self.low_rate, self.rate)
        if self.hides_share:
            self._compute_zero_probability()
        if self.level < 3:
            yield from (
                self._solve_hurdle_zero()
                if self.is_hurdle and self.claims == 0
                else self._solve_probability()
            )
        if self.level > 1:
            mistakes = self._compute_mixing_mistakes(self.low_rate, self.rate)
            yield number(
                "mean",
                self.mean,
                unit="claims",
                low=0,
                intermediate=self.level == 3,
                standalone=True,
                rounded=self.hides_share,
                mistakes=mistakes,
            )
        if self.level == 3:
            yield from self._solve_variance()

    def _compute_zero_probability(self) -> None:
        """Store P(N = 0), from which the student recovers `share`."""
        low, high = exp(-self.low_rate), exp(-self.rate)
        self.require_given(
            "hides_share",
            self.level == 3 and not self.is_hurdle,
            "must be false in a hurdle model or below level 3",
        )
        self.require_given(
            "hides_share",
            float(low - high) >= MIN_ZERO_PROBABILITY_GAP,
            f"must be false unless the types differ in P(N = 0) by at least {MIN_ZERO_PROBABILITY_GAP}",
        )
        self.zero_probability = self._mix_components(low, high)

    def _solve_hurdle_zero(self) -> Asks:
        mistakes = {"plain-poisson": exp(-self.rate), "shares-swapped": 1 - self.share}
        yield number("probability", self.share, unit="probability", mistakes=mistakes)

    def _solve_probability(self) -> Asks:
        k = self.claims
        low, high = (compute_poisson_probability(exact(rate), k) for rate in (self.low_rate, self.rate))
        self.poisson_probabilities = (low, high)
        self.probability = self._mix_components(low, high)
        require_probability(self, "claims", self.probability)
        mistakes = self._compute_mixing_mistakes(low, high)
        mistakes["poisson-at-the-mean"] = compute_poisson_probability(self.mean, k)
        if self.model == "inflated" and k == 0:
            del mistakes["hurdle-and-inflated-swapped"]
            mistakes = {"forgot-base-zeros": self.share, "zeros-not-weighted": self.share + high, **mistakes}
        yield number("probability", self.probability, unit="probability", mistakes=mistakes)

    def _solve_variance(self) -> Asks:
        mean = self.mean
        self.second_moment = second_moment = self._mix_components(
            self.low_rate + self.low_rate**2, self.rate + self.rate**2
        )
        self.variance = second_moment - mean**2
        mistakes = {
            "poisson-variance": mean,
            "second-moment-as-variance": second_moment,
            "mean-not-squared": second_moment - mean,
            "rate-squared-as-second-moment": second_moment - mean - mean**2,
        }
        yield number(
            "variance",
            self.variance,
            low=0,
            within=ROUNDED_WEIGHT_TOLERANCE
            if self.is_hurdle or self.hides_share
            else compute_rounding_error(second_moment, mean**2),
            follows=lambda mean: second_moment - mean**2,
            mistakes=mistakes,
        )

    def _mix_components(self, low: Number, high: Number) -> Number:
        """Return the probability or raw moment that is `low` under `low_rate` and `high` under `rate`."""
        return self.share * low + self.weight * high

    def _compute_mixing_mistakes(self, low: Number, high: Number) -> dict[str, Number | None]:
        """Return the value of each mistake in `_mix_components(low, high)`."""
        complement = 1 - self.share
        return {
            "no-renormalising": complement * high if self.is_hurdle else None,
            "hurdle-and-inflated-swapped": complement / self.positive_probability * high
            if self.model == "inflated"
            else None,
            "dropped-zero-share": high / self.positive_probability if self.is_hurdle else None,
            "shares-swapped": complement * low + self.share * high * self.weight / complement,
            "plain-poisson": high,
            "equal-classes": (low + high) / 2 if self.has_classes else None,
            "one-class-only": complement * high if self.has_classes else None,
        }

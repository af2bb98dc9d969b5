"""The bias and mean squared error of a multiple of a statistic."""

from collections import defaultdict
from itertools import product
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, given, number, require
from srmgen.kinds.core.rounding_error import compute_rounding_error, exceeds_rounding_error
from srmgen.kinds.estimation import _samples as samples
from srmgen.kinds.estimation._samples import Coverage
from srmgen.stats.exact import dot, exact, total, vector
from srmgen.stats.inference.estimation import compute_mse, compute_uniform_maximum_moments

type Variant = Literal["bias", "mse", "constant", "ratio"]
type Population = Literal["exponential", "uniform", "table", "pairs"]

DESIGNS_BY_LEVEL: tuple[tuple[tuple[Variant, Population], ...], ...] = (
    (("bias", "exponential"), ("bias", "uniform")),
    (("mse", "exponential"), ("mse", "uniform")),
    (
        ("constant", "table"),
        ("mse", "table"),
        ("mse", "pairs"),
        ("ratio", "uniform"),
        ("ratio", "exponential"),
    ),
)
SAMPLE_SIZES = frozendict(exponential=(4, 5, 8, 10, 16, 20), uniform=(3, 4, 7, 9))
THETA_RANGE = (10, 60, 5)
MULTIPLIER_RANGE = (0.6, 1.5, 0.1)
OBSERVED_SHARE_RANGE = (0.6, 0.95, 0.05)  # of theta
TABLE_VALUES = range(1, 13)
PAIR_VALUES = range(1, 8)
PAIR_MULTIPLIER = 0.5  # the divisor n = 2
TABLE_LENGTH = 3
PROBABILITY_RANGE = (0.2, 0.5, 0.1)
MAX_SAMPLE_SIZE = 200


class BiasMse(Kind):
    """The statistic is an exponential mean, a uniform maximum, the larger of two tabulated losses (`table`),
    or their sum of squared deviations (`pairs`), which estimates the variance.
    """

    coverage: Coverage = given(samples.COVERAGE_DESCRIPTION)
    variant: Variant = given("What is asked")
    population: Population = given("The distribution of a loss")
    multiplier: Number = given(
        "The estimator's multiple of the statistic", default=1, minimum=0.1, maximum=10
    )
    theta: Number = given("The true parameter", default=0, above=0, maximum=samples.MAX_LOSS)
    n: int = given("Sample size; a table's is 2", default=0, minimum=2, maximum=MAX_SAMPLE_SIZE)
    observed: Number = given("The statistic in one sample, which is not needed", default=0, above=0)
    values: Vector = given(
        "A table's losses, ascending", default=(), above=0, maximum=samples.MAX_LOSS, length=(2, 5)
    )
    probabilities: Vector = given("A table's probabilities", default=(), above=0, below=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        coverage, (variant, population) = samples.draw_coverage(rng), rng.choice(DESIGNS_BY_LEVEL[level - 1])
        if population in ("table", "pairs"):
            is_pairs = population == "pairs"
            leading = rng.numbers(TABLE_LENGTH - 1, *PROBABILITY_RANGE)
            require(total(leading) < 1)
            values = vector(sorted(rng.sample(PAIR_VALUES if is_pairs else TABLE_VALUES, TABLE_LENGTH)))
            return cls(
                coverage=coverage,
                variant=variant,
                population=population,
                multiplier=exact(PAIR_MULTIPLIER if is_pairs else 1),
                values=values,
                probabilities=(*leading, 1 - total(leading)),
            )
        theta, multiplier = rng.number(*THETA_RANGE), rng.number(*MULTIPLIER_RANGE)
        return cls(
            coverage=coverage,
            variant=variant,
            population=population,
            multiplier=multiplier,
            theta=theta,
            n=rng.choice(SAMPLE_SIZES[population]),
            observed=0 if variant == "ratio" else theta * rng.number(*OBSERVED_SHARE_RANGE),
        )

    @property
    def is_tabulated(self) -> bool:
        """Whether `values` and `probabilities` define the distribution of a loss."""
        return self.population in ("table", "pairs")

    def validate_givens(self) -> None:
        if self.is_tabulated:
            self.require_variant(("values", "probabilities"))
            self.require_equal_lengths("values", "probabilities")
            self.require_given("probabilities", total(self.probabilities) == 1, "must sum to 1")
            self.require_given(
                "values", list(self.values) == sorted(set(self.values)), "must be strictly ascending"
            )
        else:
            self.require_variant(("theta", "n"), ("theta", "n", "observed"))
            self.require_given(
                "observed",
                self.population != "uniform" or self.observed <= self.theta,
                f"must be at most 'theta' = {self.theta}",
            )

    def solve(self) -> Asks:
        self.target, self.expected, self.variance = target, expected, variance = self._compute_moments()
        multiplier, self.constant = self.multiplier, target / expected
        self.bias = bias = multiplier * expected - target
        self.prefer(bias != 0)
        self.scaled_variance = scaled_variance = multiplier**2 * variance
        self.mse = compute_mse(scaled_variance, bias)
        if self.variant == "bias":
            mistakes = {
                "one-sample-error-as-bias": multiplier * self.observed - target
                if self.observed and not self.is_tabulated
                else None,
                "sign-reversed": -bias,
                "multiplier-omitted": expected - target if self.population != "exponential" else None,
                "bias-squared": bias**2,
                "stopped-at-expectation": multiplier * expected,
            }
            tolerance = multiplier * compute_rounding_error(expected) + compute_rounding_error(bias + target)
            yield number("bias", bias, within=tolerance, mistakes=mistakes)
        elif self.variant == "constant":
            mistakes = {
                "constant-inverted": 1 / self.constant,
                "minimized-mse": target * expected / (variance + expected**2),
                "largest-value-as-mean": target / self.values[-1] if self.population == "table" else None,
                "constant-squared": self.constant**2,
            }
            yield number("constant", self.constant, low=0, mistakes=mistakes)
        else:
            self.divisor = self.constant**2 * variance if self.variant == "ratio" else exact(1)
            errors = {
                "bias-not-squared": scaled_variance + abs(bias),
                "variance-only": scaled_variance,
                "multiplier-not-squared": multiplier * variance + bias**2,
                "variance-omitted": bias**2,
                "squared-the-sum": (scaled_variance + abs(bias)) ** 2 if self.is_tabulated else None,
            }
            mistakes = {name: error / self.divisor for name, error in errors.items() if error is not None}
            if self.variant == "ratio":
                mistakes["ratio-inverted"] = self.divisor / self.mse
            error = self._compute_mse_error()
            self.prefer(exceeds_rounding_error(self.mse, error))
            key, tolerance = self.mse / self.divisor, error / self.divisor
            yield number(self.variant, key, low=0, rounded=True, within=tolerance, mistakes=mistakes)

    def _compute_mse_error(self) -> Number:
        """Return the first-order error of the mean squared error when each step is rounded."""
        multiplier, expected = self.multiplier, self.expected
        expected_error = compute_rounding_error(expected)
        bias_error = multiplier * expected_error + compute_rounding_error(multiplier * expected, self.target)
        variance_error = compute_rounding_error(self.variance)
        if self.is_tabulated:
            # The variance is E[T^2] - E[T]^2, a difference of values that can be far larger than it.
            outcomes = self.values if self.population == "table" else self.outcomes
            terms = [mass * outcome**2 for mass, outcome in zip(self.masses, outcomes, strict=True)]
            variance_error += compute_rounding_error(*terms, total(terms), expected**2)
            variance_error += 2 * expected * expected_error
        sum_error = compute_rounding_error(self.scaled_variance, self.bias**2, self.mse)
        return multiplier**2 * variance_error + 2 * abs(self.bias) * bias_error + sum_error

    def _compute_moments(self) -> Vector:
        """Return the estimated parameter, and the mean and variance of the statistic."""
        if self.population == "exponential":
            return self.theta, self.theta, self.theta**2 / self.n
        if self.population == "uniform":
            expected, variance = compute_uniform_maximum_moments(self.n)
            return self.theta, self.theta * expected, self.theta**2 * variance
        if self.population == "pairs":
            return self._compute_pair_moments()
        self.cdf = [total(self.probabilities[: index + 1]) for index in range(len(self.values))]
        self.masses = [
            cdf**2 - (cdf - mass) ** 2 for cdf, mass in zip(self.cdf, self.probabilities, strict=True)
        ]
        expected = dot(self.masses, self.values)
        return (
            dot(self.probabilities, self.values),
            expected,
            dot(self.masses, [value**2 for value in self.values]) - expected**2,
        )

    def _compute_pair_moments(self) -> Vector:
        """Return a loss's variance, and the mean and variance of (X1 - X2)^2 / 2 over all ordered pairs."""
        mass_by_outcome: defaultdict[Number, Number] = defaultdict(int)
        for (first, p), (second, q) in product(zip(self.values, self.probabilities, strict=True), repeat=2):
            mass_by_outcome[(first - second) ** 2 / 2] += p * q
        self.outcomes = sorted(mass_by_outcome, key=float)
        self.masses = [mass_by_outcome[outcome] for outcome in self.outcomes]
        self.loss_mean = dot(self.probabilities, self.values)
        self.second_moment = dot(self.probabilities, [value**2 for value in self.values])
        expected = dot(self.masses, self.outcomes)
        variance = dot(self.masses, [outcome**2 for outcome in self.outcomes]) - expected**2
        return self.second_moment - self.loss_mean**2, expected, variance

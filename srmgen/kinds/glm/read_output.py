"""Sample size, Wald tests and an interval from the summary of a Poisson GLM."""

import math
from typing import Self

from srmgen.kinds import (
    Asks,
    Number,
    Random,
    Vector,
    boolean,
    choices,
    count,
    given,
    interval,
    number,
    require,
)
from srmgen.kinds.core.number_text import format_number
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT
from srmgen.kinds.core.validation.lists import require_index
from srmgen.kinds.core.validation.precision import require_exponents
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import draw_glm_scenario_id, get_factor
from srmgen.stats.conversions import (
    approximate_number,
    is_rational,
)
from srmgen.stats.distributions import normal_quantile, z_table
from srmgen.stats.exact import exact, exp, has_decimals, ln, plus_minus, sqrt, vector

MAX_DECIMALS = 12
MAX_ESTIMATE_COUNT = MAX_OPTION_COUNT + 1  # each estimate but the intercept is a lettered option
ESTIMATE_DECIMALS = 4
DEVIANCE_DECIMALS = 2
FACTOR_LEVEL_COUNT = 4
GROUP_SIZE_RANGE = (40, 160)
BASE_RATE_RANGE = (0.8, 2.5)
EFFECT_RANGE = (0.04, 0.46, 0.02)
DEVIANCE_PER_DF_RANGE = (1.02, 1.2)
DISPERSIONS = vector((1.44, 1.69, 1.96, 2.25, 2.56))  # perfect squares, so standard errors are rational
DEVIANCE_TO_PEARSON_RANGE = (0.88, 0.98)
SIGNIFICANCE_LEVELS = vector((0.05, 0.05, 0.01, 0.1))
NULL_RELATIVITY_RANGE = (0.7, 1.4, 0.05)
MIN_ABSOLUTE_Z, MAX_ABSOLUTE_Z = 1, 4
MIN_CRITICAL_DISTANCE = 0.08


def count_decimals(values: Vector, minimum: int) -> int:
    """Return the number of decimals, at least `minimum`, that prints all `values` exactly."""
    return next(decimals for decimals in range(minimum, MAX_DECIMALS + 1) if has_decimals(values, decimals))


class ReadOutput(GlmScenarioKind):
    """Inference from `estimates` and their standard `errors`. The level selects the parts."""

    estimates: Vector = given(
        "Intercept, then the coefficient of each level but the base", length=(2, MAX_ESTIMATE_COUNT)
    )
    errors: Vector = given("Standard error of each estimate", above=0)
    deviances: Vector = given("Null and residual deviances", minimum=0, length=2)
    residual_df: int = given("Residual degrees of freedom", minimum=0)
    alpha: Number = given("Significance level, as a decimal", minimum=0.0001, below=1)
    term: int = given("Index in 'estimates' of the coefficient to test", minimum=1)
    filed: Number = given("Relativity of that level under the null hypothesis", default=1, above=0)
    pearson: Number | None = given(
        "Pearson chi-square statistic, to correct for overdispersion at level 3", default=None, above=0
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        # With one factor, a Poisson fit depends on the data only through each level's size and total.
        sizes = [rng.integer(*GROUP_SIZE_RANGE) for _ in range(FACTOR_LEVEL_COUNT)]
        base_rate = rng.uniform(*BASE_RATE_RANGE)
        line = draw_glm_scenario_id(rng)
        effects = get_factor(line).draw_effects(rng, FACTOR_LEVEL_COUNT, *EFFECT_RANGE)
        totals = [
            round(size * base_rate * math.exp(effect)) for size, effect in zip(sizes, effects, strict=True)
        ]
        log_rates = [math.log(claims / size) for claims, size in zip(totals, sizes, strict=True)]
        coefficients = [log_rates[0], *(log_rate - log_rates[0] for log_rate in log_rates[1:])]
        estimates = vector(round(value, ESTIMATE_DECIMALS) for value in coefficients)
        variances = [1 / totals[0], *(1 / totals[0] + 1 / claims for claims in totals[1:])]
        errors = vector(round(variance**0.5, ESTIMATE_DECIMALS) for variance in variances)
        null_log_rate, df = math.log(sum(totals) / sum(sizes)), sum(sizes) - FACTOR_LEVEL_COUNT
        reduction = 2 * sum(
            claims * (log_rate - null_log_rate) for claims, log_rate in zip(totals, log_rates, strict=True)
        )
        dispersion = rng.choice(DISPERSIONS) if level == 3 else 1
        ratio_range = DEVIANCE_TO_PEARSON_RANGE if level == 3 else DEVIANCE_PER_DF_RANGE
        residual = df * float(dispersion) * rng.uniform(*ratio_range)
        deviances = vector(round(value, DEVIANCE_DECIMALS) for value in (residual + reduction, residual))
        alpha, term = rng.choice(SIGNIFICANCE_LEVELS), rng.integer(1, FACTOR_LEVEL_COUNT - 1)
        filed = rng.number(*NULL_RELATIVITY_RANGE) if level == 3 else exact(1)
        require(filed != 1 or level < 3)
        z = (estimates[term] - math.log(filed)) / (errors[term] * sqrt(dispersion))
        require(MIN_ABSOLUTE_Z < abs(z) < MAX_ABSOLUTE_Z)
        return cls(
            line=line,
            estimates=estimates,
            errors=errors,
            deviances=deviances,
            residual_df=df,
            alpha=alpha,
            term=term,
            filed=filed,
            pearson=df * dispersion if level == 3 else None,
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("estimates", "errors")
        printed = {
            "estimates": self.estimates,
            "errors": self.errors,
            "deviances": self.deviances,
            "alpha": [self.alpha],
        }
        for name, values in printed.items():
            requirement = (
                f"must be written with at most {MAX_DECIMALS} decimals; got {', '.join(map(str, values))}"
            )
            self.require_given(name, has_decimals(values, MAX_DECIMALS), requirement)
        null, residual = self.deviances
        requirement = (
            f"must have null at least residual; got {format_number(null)} and {format_number(residual)}"
        )
        self.require_given("deviances", null >= residual, requirement)
        require_index(self, "term", self.term, len(self.estimates), "'estimates'")

    def solve(self) -> Asks:
        self.extend_levels(len(self.estimates))
        self.decimals = count_decimals(self.estimates + self.errors, ESTIMATE_DECIMALS)
        self.deviance_decimals = count_decimals(self.deviances, DEVIANCE_DECIMALS)
        self.z = [estimate / error for estimate, error in zip(self.estimates, self.errors, strict=True)]
        self.critical_value = z_table(1 - self.alpha / 2)
        self.n = self.residual_df + len(self.z)
        self.se, self.mistaken_errors = self.errors[self.term], dict[str, Number]()
        if self.pearson is not None:
            self._correct_for_overdispersion(self.pearson)
        yield from self._solve_sample_size() if self.level == 1 else self._solve_wald_statistic()
        yield from self._solve_significance() if self.level < 3 else self._solve_interval()

    def _correct_for_overdispersion(self, pearson: Number) -> None:
        """Scale `se` by the root of the dispersion that `pearson` gives, and store the mistaken scalings."""
        self.require_given("pearson", self.level == 3, f"needs level 3; got level {self.level}")
        self.require_given("residual_df", self.residual_df > 0, "must be above 0 with 'pearson'; got 0")
        self.dispersion = pearson / self.residual_df
        self.mistaken_errors = {
            "ignored-overdispersion": self.se,
            "dispersion-not-rooted": self.se * self.dispersion,
        }
        self.se *= sqrt(self.dispersion)

    def _solve_sample_size(self) -> Asks:
        n = self.n
        self.p_values = [math.erfc(abs(float(z)) / 2**0.5) for z in self.z]
        mistakes = {
            "null-df-as-n": n - 1,
            "residual-df-as-n": self.residual_df,
            "null-and-residual-df-swapped": n - 1 + len(self.z),
            "intercept-counted-twice": n + 1,
        }
        yield count("size", n, mistakes=mistakes)

    def _solve_wald_statistic(self) -> Asks:
        b, se = self.estimates[self.term], self.se
        self.wald_z = z = (b - ln(self.filed)) / se
        approximate_z = z if is_rational(z) else approximate_number(z)
        mistakes = {
            **{name: (approximate_z * se / error) ** 2 for name, error in self.mistaken_errors.items()},
            "z-not-squared-for-chi-square": abs(approximate_z),
            "tested-against-zero": (b / se) ** 2,
            "relativity-not-logged": ((b - self.filed) / se) ** 2 if self.filed != 1 else None,
            "se-not-squared": approximate_z**2 * se,
            "drop-in-deviance": self.deviances[0] - self.deviances[1],
        }
        yield number("wald", z**2, low=0, rounded=True, mistakes=mistakes)

    def _solve_significance(self) -> Asks:
        terms, critical_value = range(1, len(self.z)), self.critical_value
        self.prefer(all(abs(abs(self.z[term]) - critical_value) > MIN_CRITICAL_DISTANCE for term in terms))
        self.significant = [term for term in terms if abs(self.z[term]) > critical_value]
        quantile = normal_quantile(1 - self.alpha / 2)
        is_decided = all(bool(abs(self.z[term]) > quantile) == (term in self.significant) for term in terms)
        requirement = (
            f"must not give a z value that rounds to the critical value {format_number(critical_value)}"
        )
        self.require_given("estimates", is_decided, requirement)
        if self.pinned and (len(terms) == 1 or not self.significant):
            # A select-all part needs several options, and at least one that is correct.
            yield boolean("any", self.significant, standalone=True)
            return
        mistakes = {
            "ignored-negative-z": [term for term in self.significant if self.z[term] > 0],
            "one-sided-cutoff": [term for term in terms if abs(self.z[term]) > z_table(1 - self.alpha)],
            "reversed-test": [term for term in terms if term not in self.significant],
        }
        yield choices("significant", self.significant, terms, mistakes=mistakes, standalone=True)

    def _solve_interval(self) -> Asks:
        b, se, z = self.estimates[self.term], self.se, self.critical_value
        self.coefficient_interval = plus_minus(b, z * se)
        require_exponents(self, "errors" if z * se > abs(b) else "estimates", self.coefficient_interval)
        self.relativity_interval = tuple(map(exp, self.coefficient_interval))
        # Floats are much faster than symbolic exponentials, and a mistake needs no exact form.
        b, se = approximate_number(b), approximate_number(se)
        mistakes = {
            **{
                name: tuple(map(exp, plus_minus(b, z * error)))
                for name, error in self.mistaken_errors.items()
            },
            "not-exponentiated": self.coefficient_interval,
            "margin-added-after": plus_minus(exp(b), z * se),
            "exponentiated-se": plus_minus(exp(b), z * exp(se)),
            "one-se": tuple(map(exp, plus_minus(b, se))),
            "included-intercept": tuple(map(exp, plus_minus(b + self.estimates[0], z * se))),
        }
        unrounded = tuple(map(exp, plus_minus(b, normal_quantile(1 - self.alpha / 2) * se)))
        yield interval(
            "relativity", self.relativity_interval, also=[unrounded], standalone=True, mistakes=mistakes
        )

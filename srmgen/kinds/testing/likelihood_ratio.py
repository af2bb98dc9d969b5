"""The likelihood ratio, Wald and score statistics."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Vector, boolean, given, number
from srmgen.kinds.core.rounding_error import compute_rounding_error, exceeds_rounding_error
from srmgen.kinds.testing import _givens
from srmgen.kinds.testing._givens import MAX_AMOUNT, InsuranceLine
from srmgen.stats.distributions import chi_square_table
from srmgen.stats.exact import exact, exp, ln, rounded, sqrt, vector
from srmgen.stats.inference.hypothesis_tests import (
    MeanModel,
    StandardScore,
    compute_likelihood_ratio_statistic,
    compute_model_variance,
)

type Variant = Literal["maxima", "bound", "ratio", "wald", "score", "gap"]

VARIANTS_BY_LEVEL: tuple[tuple[Variant, ...], ...] = (
    ("maxima",),
    ("bound", "wald", "score", "ratio"),
    ("gap",),
)
SAMPLE_GIVENS = ("model", "n", "total", "null")
GIVENS_BY_VARIANT = frozendict(
    {
        "maxima": ("log_likelihoods", "parameter_counts"),
        "bound": ("parameter_counts",),
        "ratio": SAMPLE_GIVENS,
        "wald": SAMPLE_GIVENS,
        "score": SAMPLE_GIVENS,
        "gap": SAMPLE_GIVENS,
    }
)
MODELS: tuple[MeanModel, ...] = ("poisson", "exponential")
LEVELS = vector((0.01, 0.025, 0.05, 0.1))
NULL_COUNT_RANGE, ADDED_COUNT_RANGE = (1, 4), (1, 3)
LOG_LIKELIHOOD_RANGE, IMPROVEMENT_RANGE = (120, 480, 0.1), (1.2, 7, 0.1)
SAMPLE_SIZES, MEAN_RATIOS = (10, 20, 30, 40), vector((0.6, 0.7, 0.8, 1.3, 1.4, 1.5, 1.6))
NULL_RANGE_BY_MODEL = frozendict({"poisson": (2, 5, 1), "exponential": (40, 120, 10)})
MIN_CRITICAL_DISTANCE, MAX_STATISTIC = 0.1, 15


class LikelihoodRatio(Kind):
    """Variants: a statistic from two maxima or from a sample, the bound on the ratio, or Wald minus score."""

    scenario: InsuranceLine = given("Line of insurance")
    variant: Variant = given("The quantity that is asked")
    alpha: Number = given("Significance level", above=0, below=1)
    log_likelihoods: Vector = given(
        "Maxima, null model first", default=(), length=2, minimum=-MAX_AMOUNT, below=0
    )
    parameter_counts: tuple[int, ...] = given(
        "Free parameters, null model first", default=(), length=2, minimum=1, maximum=20
    )
    model: MeanModel | None = given("The distribution of the sample", default=None)
    n: int = given("Sample size", default=0, minimum=2, maximum=10_000)
    total: int = given("Sum of the observations", default=0, minimum=1, maximum=MAX_AMOUNT)
    null: Number = given("The mean under the null hypothesis", default=0, above=0, maximum=MAX_AMOUNT)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        variant, scenario = rng.choice(VARIANTS_BY_LEVEL[level - 1]), _givens.draw_insurance_line(rng)
        alpha = rng.choice(LEVELS)
        if variant in ("maxima", "bound"):
            null_count, maximum = rng.integer(*NULL_COUNT_RANGE), -rng.number(*LOG_LIKELIHOOD_RANGE)
            return cls(
                scenario=scenario,
                variant=variant,
                alpha=alpha,
                parameter_counts=(null_count, null_count + rng.integer(*ADDED_COUNT_RANGE)),
                log_likelihoods=(maximum - rng.number(*IMPROVEMENT_RANGE), maximum)
                if variant == "maxima"
                else (),
            )
        model, n = rng.choice(MODELS), rng.choice(SAMPLE_SIZES)
        null = rng.number(*NULL_RANGE_BY_MODEL[model])
        total = int(n * null * rng.choice(MEAN_RATIOS))
        return cls(scenario=scenario, variant=variant, alpha=alpha, model=model, n=n, total=total, null=null)

    def validate_givens(self) -> None:
        _givens.require_variant_givens(self, self.variant, GIVENS_BY_VARIANT)
        _givens.require_tabulated(self, "alpha", self.alpha, LEVELS)
        for name in ("log_likelihoods", "parameter_counts"):
            values = getattr(self, name)
            self.require_given(name, not values or values[0] < values[1], "must ascend")

    def solve(self) -> Asks:
        if self.model:
            yield from self._solve_sample(self.model)
            return
        self.df = self.parameter_counts[1] - self.parameter_counts[0]
        self.critical = chi_square_table(1 - self.alpha, self.df)
        yield from self._solve_bound() if self.variant == "bound" else self._solve_maxima()

    def _solve_maxima(self) -> Asks:
        self.improvement = improvement = self.log_likelihoods[1] - self.log_likelihoods[0]
        mistakes = {
            "dropped-minus-two": improvement,
            "ratio-inverted": -2 * improvement,
            "divided-logs": 2 * self.log_likelihoods[0] / self.log_likelihoods[1],
            "squared-difference": improvement**2,
        }
        yield number("maxima", 2 * improvement, mistakes=mistakes)

    def _solve_bound(self) -> Asks:
        self.full_critical = chi_square_table(1 - self.alpha, self.parameter_counts[1])
        mistakes = {
            "df-counts-all-parameters": exp(-self.full_critical / 2),
            "bound-without-two": exp(-self.critical),
            "reciprocal-of-critical": 1 / self.critical,
        }
        self.bound = exp(-self.critical / 2)
        tolerance = rounded(self.bound * compute_rounding_error(self.critical, self.critical / 2), 8)
        yield number("bound", self.bound, low=0, high=1, rounded=True, within=tolerance, mistakes=mistakes)

    def _compute_ratio_error(self, model: MeanModel) -> Number:
        """Return the error of the likelihood ratio statistic of `model` if its terms are rounded."""
        ratio = self.estimate / self.null
        error = compute_rounding_error(ratio, ln(ratio))
        if model == "poisson":
            error = self.estimate * error + compute_rounding_error(self.estimate * ln(ratio))
        return 2 * self.n * error

    def _solve_sample(self, model: MeanModel) -> Asks:
        self.estimate = estimate = exact(self.total) / self.n
        self.require_given("total", estimate != self.null, "must give a sample mean other than 'null'")
        self.wald_variance, self.score_variance = (
            compute_model_variance(model, mean) for mean in (estimate, self.null)
        )
        self.wald, self.score = (
            StandardScore(estimate, self.null, variance, (self.n,)).value ** 2
            for variance in (self.wald_variance, self.score_variance)
        )
        self.ratio = compute_likelihood_ratio_statistic(model, self.n, estimate, self.null)
        self.prefer(self.ratio < MAX_STATISTIC)
        if self.variant == "gap":
            gap = self.wald - self.score
            mistakes = {
                "statistics-exchanged": -gap,
                "gave-wald": self.wald,
                "gap-per-observation": gap / self.n,
            }
            yield number("gap", gap, mistakes=mistakes)
            return
        self.statistic = statistic = {"ratio": self.ratio, "wald": self.wald, "score": self.score}[
            self.variant
        ]
        if self.variant == "ratio":
            mistakes = {
                "half-statistic": statistic / 2,
                "negative-statistic": -statistic,
                "doubled-twice": 2 * statistic,
            }
        else:
            mistakes = {
                "information-at-wrong-value": self.score if self.variant == "wald" else self.wald,
                "one-observation": statistic / self.n,
                "not-squared": sqrt(statistic),
                "variance-of-total": statistic * self.n,
            }
        tolerance = self._compute_ratio_error(model) if self.variant == "ratio" else 0
        self.prefer(exceeds_rounding_error(statistic, tolerance))
        yield number(self.variant, statistic, within=tolerance, mistakes=mistakes)
        self.critical = chi_square_table(1 - self.alpha, 1)
        self.prefer(abs(statistic - self.critical) > MIN_CRITICAL_DISTANCE)
        yield boolean("reject", statistic > self.critical)

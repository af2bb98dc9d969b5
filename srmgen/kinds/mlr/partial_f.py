"""The F test between two nested models."""

from typing import Literal, Self, assert_never

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.validation.inference import MAX_PREDICTOR_COUNT, MAX_SAMPLE_SIZE, require_residual_df
from srmgen.kinds.mlr._f_test import ask_decision, get_critical_f
from srmgen.sampling.regression import TERMINATING_DF, draw_f_statistic
from srmgen.scenarios.regression import draw_scenario_for_variance
from srmgen.stats.anova import compute_f_ratio
from srmgen.stats.exact import has_decimals

type Measure = Literal["rss", "r2", "mse"]

REDUCED_COUNT_RANGE = (1, 4)
ADDED_COUNT_RANGE = (2, 4)
S2_RANGE = (4, 60)
RESIDUAL_DF_RANGE = (12, 50)
UNEXPLAINED_SHARE_RANGE = (0.2, 0.6, 0.02)
RESPONSE_VARIANCE_RATIO = 2  # of Var(y) to s², for choosing a scenario
MAX_DECIMAL_PLACES = 4


def _draw_rss_ratio(rng: Random, added_count: int, df: int) -> Number:
    """Draw the ratio of the reduced model's RSS to the full model's, which has `df` residual df."""
    return 1 + draw_f_statistic(rng, added_count, df) * added_count / df


class PartialF(Kind):
    """Variants: `measure` says whether each model's RSS, R² or mean squared error is given."""

    setting: Setting
    n: int = given("Sample size", minimum=3, maximum=MAX_SAMPLE_SIZE)
    k_reduced: int = given("Predictors in the reduced model", minimum=0)
    k_full: int = given("Predictors in the full model", minimum=1, maximum=MAX_PREDICTOR_COUNT)
    measure: Measure = given("The measure of fit that reduced and full hold")
    reduced: Number = given("The reduced model's measure of fit", minimum=0)
    full: Number = given("The full model's measure of fit", minimum=0)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        measures: tuple[Measure, ...] = ("rss", rng.choice(("rss", "r2")), "mse")
        measure = measures[level - 1]
        k, added_count = rng.integer(*REDUCED_COUNT_RANGE), rng.integer(*ADDED_COUNT_RANGE)
        s2 = rng.number(*S2_RANGE)
        match measure:
            case "rss":
                df, reduced, full = cls._draw_rss(rng, added_count, s2)
            case "r2":
                df, reduced, full = cls._draw_r2(rng, added_count)
            case "mse":
                df, reduced, full = cls._draw_mse(rng, added_count, s2)
            case _:
                assert_never(measure)
        require(reduced > 0 and has_decimals([reduced, full], MAX_DECIMAL_PLACES))
        setting = draw_scenario_for_variance(rng, RESPONSE_VARIANCE_RATIO * s2)
        return cls(
            setting=setting,
            n=df + k + added_count + 1,
            k_reduced=k,
            k_full=k + added_count,
            measure=measure,
            reduced=reduced,
            full=full,
        )

    @classmethod
    def _draw_rss(cls, rng: Random, added_count: int, s2: Number) -> tuple[int, Number, Number]:
        df = rng.integer(*RESIDUAL_DF_RANGE)
        return df, df * s2 * _draw_rss_ratio(rng, added_count, df), df * s2

    @classmethod
    def _draw_r2(cls, rng: Random, added_count: int) -> tuple[int, Number, Number]:
        df, unexplained = rng.choice(TERMINATING_DF), rng.number(*UNEXPLAINED_SHARE_RANGE)
        return df, 1 - unexplained * _draw_rss_ratio(rng, added_count, df), 1 - unexplained

    @classmethod
    def _draw_mse(cls, rng: Random, added_count: int, s2: Number) -> tuple[int, Number, Number]:
        df = rng.choice(TERMINATING_DF) - added_count
        return df, df * s2 * _draw_rss_ratio(rng, added_count, df) / (df + added_count), s2

    def validate_givens(self) -> None:
        self.require_given(
            "k_full",
            self.k_full > self.k_reduced,
            f"must exceed 'k_reduced' = {self.k_reduced}; got {self.k_full}",
        )
        require_residual_df(self, "n", self.n, self.k_full + 1)
        if self.measure == "r2" and self.k_reduced == 0:
            self.require_given(
                "reduced", self.reduced == 0, f"must be 0 for a model with no predictors; got {self.reduced}"
            )

    def solve(self) -> Asks:
        self.added_count, self.df = added_count, df = self.k_full - self.k_reduced, self.n - self.k_full - 1
        self.critical = get_critical_f(added_count, df)
        self.unexplained = reduced, full = self._derive_unexplained(df, added_count)
        requirement = f"must imply a positive RSS that is at most that of 'reduced'; got {self.full}"
        self.require_given("full", reduced >= full > 0, requirement)
        rss_reduction = reduced - full
        self.f = f = compute_f_ratio(rss_reduction, added_count, full, df)
        mistakes = {
            "reduced-mse-in-denominator": compute_f_ratio(
                rss_reduction, added_count, reduced, df + added_count
            ),
            "forgot-restriction-count": f * added_count,
            "reduced-df": compute_f_ratio(rss_reduction, added_count, full, df + added_count),
            "all-slopes-in-numerator": compute_f_ratio(rss_reduction, self.k_full, full, df),
        }
        if self.measure == "mse":
            mistakes = {"ratio-of-mean-squares": self.reduced / self.full} | mistakes
        yield number("f", f, low=0, mistakes=mistakes)
        if self.level > 1:
            yield ask_decision(self, "full", f, self.critical)

    def _derive_unexplained(self, df: int, added_count: int) -> Vector:
        """Return the RSS of the reduced and the full model, up to a common factor, which cancels in F."""
        match self.measure:
            case "rss":
                return self.reduced, self.full
            case "r2":
                return 1 - self.reduced, 1 - self.full
            case "mse":
                return self.reduced * (df + added_count), self.full * df
            case _:
                assert_never(self.measure)

"""The F test that every slope is zero."""

from typing import Literal, Self, assert_never

from srmgen.kinds import Asks, Kind, Random, Setting, Vector, given, number
from srmgen.kinds.core.validation.inference import MAX_PREDICTOR_COUNT, MAX_SAMPLE_SIZE, require_residual_df
from srmgen.kinds.mlr._f_test import ask_decision, get_critical_f
from srmgen.sampling.regression import TERMINATING_DF, draw_f_statistic
from srmgen.scenarios.regression import draw_scenario_for_variance
from srmgen.stats.anova import compute_f_ratio

type Source = Literal["parts", "total", "variances"]

NUMERIC_COUNT_RANGE = (2, 5)
LEVEL_COUNT_RANGE = (3, 5)
SAMPLE_SIZE_RANGE = (18, 60)
TOTAL_DF_CHOICES = TERMINATING_DF[1:]
S_RANGE = (2, 10)


class OverallF(Kind):
    """Variants: `source` says which two summaries `values` holds."""

    setting: Setting
    n: int = given("Sample size", minimum=3, maximum=MAX_SAMPLE_SIZE)
    numeric: int = given("Number of numeric predictors", minimum=0, maximum=MAX_PREDICTOR_COUNT)
    levels: int = given(
        "Levels of a categorical predictor; 1 if there is none", minimum=1, maximum=MAX_PREDICTOR_COUNT
    )
    source: Source = given("What values holds")
    values: Vector = given(
        "By source: regression SS and RSS (parts); total SS and RSS (total); Var(y) and s (variances)",
        minimum=0,
        length=2,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        numeric = rng.integer(*NUMERIC_COUNT_RANGE)
        levels = rng.integer(*LEVEL_COUNT_RANGE) if level == 3 else 1
        n = rng.choice(TOTAL_DF_CHOICES) + 1 if level == 3 else rng.integer(*SAMPLE_SIZE_RANGE)
        k, s = numeric + levels - 1, rng.number(*S_RANGE)
        model_ss, rss = draw_f_statistic(rng, k, n - k - 1) * k * s**2, (n - k - 1) * s**2
        variance = (model_ss + rss) / (n - 1)
        variants: dict[int, tuple[Source, Vector]] = {
            1: ("parts", (model_ss, rss)),
            2: ("total", (model_ss + rss, rss)),
            3: ("variances", (variance, s)),
        }
        setting, (source, values) = draw_scenario_for_variance(rng, variance), variants[level]
        return cls(setting=setting, n=n, numeric=numeric, levels=levels, source=source, values=values)

    def validate_givens(self) -> None:
        self.require_given(
            "numeric", self.numeric or self.levels > 1, "must be at least 1 when 'levels' is 1"
        )
        require_residual_df(self, "n", self.n, self.numeric + self.levels)

    def solve(self) -> Asks:
        n = self.n
        self.k = k = self.numeric + self.levels - 1
        self.df = df = n - k - 1
        self.critical = get_critical_f(k, df)
        self.tss, self.rss = tss, rss = self._derive_sums(df)
        self.model_ss = model_ss = tss - rss
        requirement = f"must imply 0 < RSS ≤ total sum of squares; got RSS = {rss}, total = {tss}"
        self.require_given("values", 0 < rss <= tss, requirement)
        self.f = f = compute_f_ratio(model_ss, k, rss, df)
        mistakes = {
            "numerator-df-includes-intercept": compute_f_ratio(model_ss, k + 1, rss, df),
            "error-df-without-intercept": compute_f_ratio(model_ss, k, rss, df + 1),
            "tss-in-denominator": compute_f_ratio(model_ss, k, tss, n - 1),
            "ignored-df": model_ss / rss,
            "total-in-numerator": compute_f_ratio(tss, k, rss, df),
        }
        if self.levels > 2:
            one_column_f = compute_f_ratio(model_ss, self.numeric + 1, rss, df)
            mistakes = {"factor-as-one-column": one_column_f} | mistakes
        yield number("f", f, low=0, mistakes=mistakes)
        if self.source != "parts":
            yield ask_decision(self, "values", f, self.critical)

    def _derive_sums(self, df: int) -> Vector:
        """Return the total and residual sums of squares, for `df` residual degrees of freedom."""
        match self.source:
            case "parts":
                model_ss, rss = self.values
                return model_ss + rss, rss
            case "total":
                return self.values
            case "variances":
                variance, s = self.values
                return (self.n - 1) * variance, df * s**2
            case _:
                assert_never(self.source)

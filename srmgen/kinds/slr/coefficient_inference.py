"""A t test and a confidence interval for the slope, or back from an interval to a p-value."""

from bisect import bisect
from typing import Literal, Self

from sympy import Rational

from srmgen.kinds import (
    Asks,
    Kind,
    Number,
    Random,
    Setting,
    Vector,
    boolean,
    choice,
    given,
    interval,
    number,
    require,
)
from srmgen.kinds.core.number_text import format_number, format_numbers
from srmgen.kinds.core.validation.inference import MAX_SAMPLE_SIZE
from srmgen.kinds.core.validation.lists import require_increasing
from srmgen.kinds.slr._t_table import build_t_table_row
from srmgen.scenarios.regression import draw_scenario_and_intercept
from srmgen.stats.distributions import t_quantile, t_table
from srmgen.stats.exact import mean, plus_minus, sqrt, vector

P_VALUE_BOUNDARIES = vector(("0.1", "0.05", "0.02", "0.01"))
P_VALUE_RANGES = ("over-10", "5-to-10", "2-to-5", "1-to-2", "under-1")
CLEAR_MARGIN = Rational(3, 100)  # least distance of a drawn t from a critical value
SAMPLE_SIZE_RANGE = (7, 24)
ALPHA_CHOICES = vector(("0.1", "0.05", "0.05", "0.01"))
SE_RANGE = (0.2, 0.8, 0.1)
NULL_SLOPE_RANGE = (0.5, 3, 0.5)
X_RANGE = (1, 12)
T_MAGNITUDE_LIMITS = (1, 5)  # for a t that is recovered from an interval
T_STEP = 0.05
INSIGNIFICANT_OFFSET_RANGE = (-0.9, -0.1, 0.1)  # from the critical value, truncated to one decimal
SIGNIFICANT_OFFSET_RANGE = (0.2, 1, 0.1)
MIN_DISTINCT_MISTAKES = 2
TABLE_ROUNDING_ERROR = Rational(1, 2000)
type Alternative = Literal["different", "greater", "less"]


def _list_critical_values(df: int) -> list[Number]:
    """Return the two-sided critical value at `df` for each of `P_VALUE_BOUNDARIES`."""
    return [t_table(1 - p / 2, df) for p in P_VALUE_BOUNDARIES]


class CoefficientInference(Kind):
    """Variants: the slope and its standard error are given, or are recovered from a confidence interval."""

    setting: Setting
    n: int = given("Sample size", minimum=3, maximum=MAX_SAMPLE_SIZE)
    null: Number = given("Slope under the null hypothesis")
    alpha: Number = given("Significance level", minimum=0.0001, maximum=0.5)
    alternative: Alternative = given(
        "How the slope compares with 'null' under the alternative", default="different"
    )
    estimate: Vector = given("Estimated slope and its standard error", default=(), length=2)
    bounds: Vector = given(
        "Two-sided interval for the slope, with confidence 1 − 'alpha'", default=(), length=2
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        n, alpha, se = rng.integer(*SAMPLE_SIZE_RANGE), rng.choice(ALPHA_CHOICES), rng.number(*SE_RANGE)
        null, direction = rng.number(*NULL_SLOPE_RANGE) * int(level > 1), rng.sign()
        one_sided: Alternative = "greater" if direction > 0 else "less"
        alternative: Alternative = one_sided if level == 2 and rng.chance() else "different"
        if level == 3:
            magnitude = cls._draw_t_for_p_value(rng, n - 2)
        else:
            magnitude = cls._draw_t_for_decision(
                rng, n - 2, alpha / 2 if alternative == "different" else alpha
            )
        slope = null + direction * magnitude * se
        require(slope != 0 and slope * null >= 0, "the null slope should have the sign that the data show")
        setting, _ = draw_scenario_and_intercept(rng, slope, *X_RANGE)
        if level == 3:
            bounds = plus_minus(slope, t_table(1 - alpha / 2, n - 2) * se)
            return cls(setting=setting, n=n, null=null, alpha=alpha, bounds=bounds)
        return cls(
            setting=setting, n=n, null=null, alpha=alpha, alternative=alternative, estimate=(slope, se)
        )

    @classmethod
    def _draw_t_for_p_value(cls, rng: Random, df: int) -> Number:
        """Draw |t| so that each range of p-values is equally likely."""
        limits = [T_MAGNITUDE_LIMITS[0], *_list_critical_values(df), T_MAGNITUDE_LIMITS[1]]
        index = rng.integer(0, len(P_VALUE_BOUNDARIES))
        return rng.number(limits[index] + CLEAR_MARGIN, limits[index + 1] - CLEAR_MARGIN, T_STEP)

    @classmethod
    def _draw_t_for_decision(cls, rng: Random, df: int, tail_area: Number) -> Number:
        """Draw |t| near the critical value for `tail_area`, on either side."""
        offsets = rng.number(*INSIGNIFICANT_OFFSET_RANGE), rng.number(*SIGNIFICANT_OFFSET_RANGE)
        return t_table(1 - tail_area, df) * 10 // 1 / 10 + rng.choice(offsets)

    def validate_givens(self) -> None:
        self.require_variant(("estimate",), ("bounds",))
        require_increasing("bounds", self.bounds)
        if self.estimate:
            requirement = f"must end with a positive standard error; got {format_numbers(self.estimate)}"
            self.require_given("estimate", self.estimate[1] > 0, requirement)

    def solve(self) -> Asks:
        self.has_bounds, self.is_two_sided = bool(self.bounds), self.alternative == "different"
        self.df = df = self.n - 2
        self.two_sided, self.one_sided = t_table(1 - self.alpha / 2, df), t_table(1 - self.alpha, df)
        self.quantile_at_n = t_table(1 - self.alpha / 2, self.n)
        self.table_row = build_t_table_row(df, 1 - self.alpha / 2)
        if not self.is_two_sided and (one_sided_row := build_t_table_row(df, 1 - self.alpha)):
            self.table_row = dict(sorted((self.table_row | one_sided_row).items(), reverse=True))
        yield from self._solve_from_bounds() if self.has_bounds else self._solve_from_estimate()

    def _solve_from_estimate(self) -> Asks:
        self.slope, self.se = self.estimate
        yield from self._ask_t()
        yield from self._ask_decision()
        if self.null != 0:
            yield from self._ask_interval()

    def _solve_from_bounds(self) -> Asks:
        margin = (self.bounds[1] - self.bounds[0]) / 2
        self.slope, self.se = mean(self.bounds), margin / self.two_sided
        mistakes = {
            "whole-width": 2 * self.se,
            "wrong-tail-count": margin / self.one_sided,
            "wrong-df": margin / self.quantile_at_n,
            "variance-for-se": self.se**2,
        }
        yield number("se", self.se, low=0, rounded=True, intermediate=True, mistakes=mistakes)
        yield from self._ask_t()
        yield from self._ask_p_value() if self.is_two_sided else self._ask_decision()

    def _ask_t(self) -> Asks:
        self.t = t = (self.slope - self.null) / self.se
        yield number(
            "t",
            t,
            rounded=self.has_bounds,
            intermediate=self.has_bounds,
            follows=lambda se: (self.slope - self.null) / se,
            mistakes={
                "ignored-nonzero-null": self.slope / self.se,
                "se-over-root-n": t * sqrt(self.n),
                "subtracted-backward": -t,
                "variance-for-se": t / self.se,
                "inverted-ratio": 1 / t if t != 0 else None,
            },
        )

    def _ask_p_value(self) -> Asks:
        magnitude = abs(self.t)
        self.critical_values = critical_values = _list_critical_values(self.df)
        for critical in critical_values:
            self._require_decidable(magnitude, critical)
        self.range_index = index = bisect(critical_values, magnitude)
        mistake_indexes = {
            "wrong-tail-count": bisect([t_table(1 - p, self.df) for p in P_VALUE_BOUNDARIES], magnitude),
            "ignored-nonzero-null": bisect(critical_values, abs(self.slope / self.se)),
            "whole-width": bisect(critical_values, magnitude / 2),
            "table-read-backward": len(P_VALUE_BOUNDARIES) - index,
        }
        self.prefer(len(set(mistake_indexes.values()) - {index}) >= MIN_DISTINCT_MISTAKES)
        mistakes = {name: P_VALUE_RANGES[value] for name, value in mistake_indexes.items()}
        yield choice("p_value", P_VALUE_RANGES[index], P_VALUE_RANGES[::-1], ordered=True, mistakes=mistakes)

    def _ask_decision(self) -> Asks:
        statistic = {"different": abs(self.t), "greater": self.t, "less": -self.t}[self.alternative]
        self.critical = self.two_sided if self.is_two_sided else self.one_sided
        incorrect_critical = self.one_sided if self.is_two_sided else self.two_sided
        self.prefer(abs(statistic - self.critical) > CLEAR_MARGIN)
        self._require_decidable(statistic, self.critical)
        self.reject = bool(statistic > self.critical)
        yield boolean(
            "reject", self.reject, mistakes={"wrong-tail-count": bool(statistic > incorrect_critical)}
        )

    def _ask_interval(self) -> Asks:
        slope, se, probability = self.slope, self.se, 1 - self.alpha / 2
        self.endpoints = plus_minus(slope, self.two_sided * se)
        centered_on_null = plus_minus(self.null, self.two_sided * se)
        yield interval(
            "interval",
            self.endpoints,
            standalone=True,
            rivals=[centered_on_null],  # It is no option, since a five-option question omits the hypothesis.
            also=[plus_minus(slope, t_quantile(probability, self.df) * se)],
            mistakes={
                "wrong-tail-count": plus_minus(slope, self.one_sided * se),
                "wrong-df": plus_minus(slope, self.quantile_at_n * se),
                "centered-on-null": centered_on_null,
                "variance-for-se": plus_minus(slope, self.two_sided * se**2),
            },
        )

    def _require_decidable(self, statistic: Number, critical: Number) -> None:
        self.require_given(
            "bounds" if self.has_bounds else "estimate",
            abs(statistic - critical) > TABLE_ROUNDING_ERROR,
            f"must not make t equal the critical value {format_number(critical)} to three decimals",
        )

"""R² and the correlation, from sums of squares, a t statistic or the slope."""

from typing import Literal, Self, assert_never

from sympy import nan, sign, zoo

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.number_text import format_numbers
from srmgen.sampling.regression import draw_t_and_df
from srmgen.scenarios.regression import draw_scenario_and_intercept
from srmgen.stats.conversions import is_integer
from srmgen.stats.exact import has_decimals, sqrt

type Source = Literal["sums", "variances", "t", "spread"]
VALUE_NAMES = frozendict(
    {
        "sums": ("slope", "total SS", "residual SS"),
        "variances": ("slope", "variance of x", "variance of y"),
        "t": ("t", "n"),
        "spread": ("slope", "n", "Sxx", "s"),
    }
)
CORRELATION_MAGNITUDE_RANGE = (0.3, 0.95, 0.05)
X_SD_CHOICES = (2, 3, 4, 5)
Y_SD_RANGE = (3, 12)
TSS_RANGE = (400, 4000, 100)
SQRT_SXX_CHOICES = (10, 20, 25)
S_RANGE = (2, 8)
X_RANGE = (1, 15)
MAX_SLOPE = 5
SLOPE_DECIMAL_PLACES = 3


class CorrelationR2(Kind):
    """Variants: `source` says which summary `values` holds."""

    setting: Setting
    source: Source = given("Which summary 'values' holds")
    values: Vector = given(
        "For sums: slope, total SS, residual SS. For variances: slope, variance of x, variance of y."
        " For t: t, n. For spread: slope, n, Sxx, s"
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        sources: tuple[Source, ...] = ("sums", rng.choice(("t", "variances")), "spread")
        source = sources[level - 1]
        draw_values = cls._draw_from_correlation if source in ("sums", "variances") else cls._draw_from_t
        slope, values_by_source = draw_values(rng)
        require(has_decimals([slope], SLOPE_DECIMAL_PLACES) and abs(slope) < MAX_SLOPE)
        setting, _ = draw_scenario_and_intercept(rng, slope, *X_RANGE)
        return cls(setting=setting, source=source, values=values_by_source[source])

    @classmethod
    def _draw_from_correlation(cls, rng: Random) -> tuple[Number, dict[Source, Vector]]:
        r, x_sd = rng.signed(*CORRELATION_MAGNITUDE_RANGE), rng.choice(X_SD_CHOICES)
        y_sd, tss = rng.number(*Y_SD_RANGE), rng.number(*TSS_RANGE)
        slope = r * y_sd / x_sd
        return slope, {"sums": (slope, tss, tss * (1 - r**2)), "variances": (slope, x_sd**2, y_sd**2)}

    @classmethod
    def _draw_from_t(cls, rng: Random) -> tuple[Number, dict[Source, Vector]]:
        (t, df), sqrt_sxx, s = draw_t_and_df(rng), rng.choice(SQRT_SXX_CHOICES), rng.number(*S_RANGE)
        slope = t * s / sqrt_sxx
        return slope, {"t": (t, df + 2), "spread": (slope, df + 2, sqrt_sxx**2, s)}

    def validate_givens(self) -> None:
        names = VALUE_NAMES[self.source]
        self._require_values(
            len(self.values) == len(names), f"{', '.join(names)} when 'source' is {self.source}"
        )
        if self.source == "sums":
            slope, tss, rss = self.values
            self._require_values(tss > 0 and 0 <= rss <= tss, "0 ≤ residual SS ≤ total SS, and total SS > 0")
            self._require_values((slope == 0) == (rss == tss), "slope 0 exactly when the two sums are equal")
        elif self.source == "variances":
            slope, x_variance, y_variance = self.values
            self._require_values(x_variance > 0 and y_variance > 0, "positive variances")
            self._require_values(
                slope**2 * x_variance <= y_variance, "slope² × variance of x ≤ variance of y"
            )
        else:
            n = self.values[1]
            self._require_values(is_integer(n) and n >= 3, "a whole n of at least 3")
        if self.source == "spread":
            slope, _, sxx, s = self.values
            self._require_values(sxx > 0 and s >= 0, "Sxx > 0 and s ≥ 0")
            self._require_values(slope != 0 or s != 0, "a nonzero slope or s, so that y varies")

    def _require_values(self, condition: object, requirement: str) -> None:
        self.require_given("values", condition, f"must have {requirement}; got {format_numbers(self.values)}")

    def solve(self) -> Asks:
        match self.source:
            case "sums":
                yield from self._solve_from_sums(*self.values[1:])
            case "variances":
                yield from self._solve_from_variances(*self.values)
            case "t":
                yield from self._solve_from_t(*self.values)
            case "spread":
                yield from self._solve_from_sxx(*self.values)
            case _:
                assert_never(self.source)

    def _solve_from_sums(self, tss: Number, rss: Number) -> Asks:
        yield from self._ask_r2_and_r(1 - rss / tss, {"divided-by-residual": tss / rss - 1})

    def _solve_from_variances(self, slope: Number, x_variance: Number, y_variance: Number) -> Asks:
        r2 = slope**2 * x_variance / y_variance
        mistakes = {"slope-not-squared": r2 / abs(slope), "sds-for-variances": abs(slope) * sqrt(r2)}
        yield from self._ask_r2_and_r(r2, mistakes)

    def _solve_from_t(self, t: Number, n: Number) -> Asks:
        mistakes = {"n-for-df": t**2 / (t**2 + n), "divided-by-residual": t**2 / (n - 2)}
        yield from self._ask_r2_and_r(t**2 / (t**2 + n - 2), mistakes)

    def _solve_from_sxx(self, slope: Number, n: Number, sxx: Number, s: Number) -> Asks:
        self.model_ss, self.rss = model_ss, rss = slope**2 * sxx, (n - 2) * s**2
        mistakes = {"n-for-df": model_ss / (model_ss + n * s**2), "divided-by-residual": model_ss / rss}
        yield from self._ask_r2_and_r(model_ss / (model_ss + rss), mistakes)

    def _ask_r2_and_r(self, r2: Number, r2_mistakes: dict[str, Number]) -> Asks:
        self.prefer(0 < r2 < 1)
        self.direction = direction = sign(self.values[0])
        self.r2, self.r = r2, direction * sqrt(r2)
        # sympy returns zoo or nan for a mistake that divides by zero.
        mistakes = {
            name: value for name, value in r2_mistakes.items() if value not in (zoo, nan) and value <= 1
        }
        mistakes = {"unexplained-share": 1 - r2} | mistakes
        yield number("r2", r2, low=0, high=1, mistakes={"r-for-r2": abs(self.r)} | mistakes)
        yield number(
            "r",
            self.r,
            low=-1,
            high=1,
            follows=lambda r2: direction * sqrt(r2),
            mistakes={"lost-negative-sign": abs(self.r), "r-for-r2": direction * r2}
            | {name: direction * sqrt(value) for name, value in mistakes.items()},
        )

"""The mean, variance and autocorrelations of a stationary AR(1) model, or its parameters from them."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.distributions import z_table
from srmgen.stats.exact import exact, sqrt

SLOPE_SIGNS = (1, 1, -1)
SLOPE_MAGNITUDE_RANGES = ((0.3, 0.4, 0.1), (0.6, 0.7, 0.1), (0.7, 0.7 + 0.1, 0.1))
MEAN_RANGE = (20, 70)
MEAN_STEP_BY_LEVEL = (5, 1, 1)
VARIANCE_RANGE = (5, 50, 5)
SCENARIO_MARGIN = 12
LAST_DEVIATION_RANGE = (0.8, 1.8, 0.1)  # in standard deviations of the series
LAG_RANGE = (2, 4)
UPPER_PROBABILITY = exact("0.975")  # of a 95% interval
MAX_LAG = 120  # the exact power gains digits at each lag


class Ar1Properties(Kind):
    """Variants: the moments of an AR(1) model from its `parameters`, and the parameters from `moments`."""

    setting: Setting
    parameters: Vector = given("Intercept, slope and error variance", default=(), length=3)
    lag: int = given(
        "Lag of an autocorrelation to ask for, with 'parameters'", default=0, minimum=1, maximum=MAX_LAG
    )
    moments: Vector = given(
        "In place of 'parameters': mean, variance and lag 2 autocorrelation", default=(), length=3
    )
    negative: bool = given("Whether the slope is negative, with 'moments'", default=False)
    last: Number | None = given("Latest observation, to ask for a forecast with 'moments'", default=None)
    asks_limit: bool = given("Whether to ask also for a 95% prediction limit, with 'last'", default=False)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        slope = rng.choice(SLOPE_SIGNS) * rng.choice(
            [rng.number(*bounds) for bounds in SLOPE_MAGNITUDE_RANGES]
        )
        center = rng.number(*MEAN_RANGE, MEAN_STEP_BY_LEVEL[level - 1])
        variance = rng.number(*VARIANCE_RANGE)
        setting = draw_series_scenario(rng, [center - SCENARIO_MARGIN, center + SCENARIO_MARGIN])
        if level == 3:
            last = center + round(float(rng.signed(*LAST_DEVIATION_RANGE)) * float(variance) ** 0.5)
            return cls(
                setting=setting,
                moments=(center, variance, slope**2),
                negative=bool(slope < 0),
                last=last,
                asks_limit=True,
            )
        parameters = (center * (1 - slope), slope, variance * (1 - slope**2))
        return cls._draw_from_parameters(rng, level, setting, parameters)

    @classmethod
    def _draw_from_parameters(cls, rng: Random, level: int, setting: Setting, parameters: Vector) -> Self:
        return cls(setting=setting, parameters=parameters, lag=rng.integer(*LAG_RANGE) if level == 2 else 0)

    def _solve_from_moments(self) -> Asks:
        center, variance, rho = self.moments
        self.slope = slope = -sqrt(rho) if self.negative else sqrt(rho)
        self.intercept, self.error_variance = center * (1 - slope), variance * (1 - rho)
        mistakes = {
            "intercept-as-mean": center,
            "slope-added": center * (1 + slope),
            "lag-two-as-slope": center * (1 - rho),
            "factor-inverted": center / (1 - slope),
        }
        yield number("intercept", self.intercept, intermediate=self.last is not None, mistakes=mistakes)
        mistakes = {
            "slope-not-squared": variance * (1 - slope),
            "lag-two-as-slope": variance * (1 - rho**2),
            "factor-inverted": variance / (1 - rho),
            "explained-part": variance * rho,
            "squared-the-bracket": variance * (1 - slope) ** 2,
        }
        yield number(
            "noise",
            self.error_variance,
            low=0,
            standalone=True,
            intermediate=self.last is not None,
            mistakes=mistakes,
        )
        if (last := self.last) is not None:
            self.forecast = self.intercept + slope * last
            mistakes = {
                "lag-two-as-slope": center + rho * (last - center),
                "intercept-as-mean": center + slope * last,
                "slope-sign": center - slope * (last - center),
                "dropped-intercept": slope * last,
                "latest-as-forecast": last,
            }
            yield number(
                "forecast",
                self.forecast,
                unit=self.setting.unit,
                low=find_lower_bound([self.forecast]),
                follows=lambda intercept: intercept + slope * last,
                intermediate=self.asks_limit,
                mistakes=mistakes,
            )
            if self.asks_limit:
                yield from self._ask_limit(last)

    def _ask_limit(self, last: Number) -> Asks:
        center, variance, rho = self.moments
        self.z = z = z_table(UPPER_PROBABILITY)
        margin = z * sqrt(self.error_variance)
        self.limit = self.forecast + margin
        mistakes = {
            "series-variance-for-error": self.forecast + z * sqrt(variance),
            "lag-two-as-slope": center + rho * (last - center) + z * sqrt(variance * (1 - rho**2)),
            "centered-on-mean": center + margin,
            "centered-on-latest": last + margin,
            "multiplier-left-out": self.forecast + sqrt(self.error_variance),
        }
        yield number(
            "limit",
            self.limit,
            unit=self.setting.unit,
            follows=lambda noise, forecast: forecast + z * sqrt(noise),
            rivals=[self.forecast + 2 * sqrt(self.error_variance)],
            mistakes=mistakes,
        )

    def validate_givens(self) -> None:
        self.require_variant(
            ("parameters",),
            ("parameters", "lag"),
            ("moments",),
            ("moments", "negative"),
            ("moments", "last"),
            ("moments", "negative", "last"),
        )
        self.require_given(
            "asks_limit", self.last is not None or not self.asks_limit, "needs 'last', which is missing"
        )
        if self.moments:
            _, variance, rho = self.moments
            self.require_given(
                "moments", 0 < rho < 1, f"must end with an autocorrelation between 0 and 1; got {rho}"
            )
        else:
            _, slope, variance = self.parameters
            self.require_given(
                "parameters", abs(slope) < 1, f"must have a slope between -1 and 1; got {slope}"
            )
        self.require_given(
            "moments" if self.moments else "parameters",
            variance > 0,
            f"must have a positive variance; got {variance}",
        )

    def solve(self) -> Asks:
        self.has_moments = len(self.moments) > 0
        yield from self._solve_from_moments() if self.has_moments else self._solve_from_parameters()

    def _solve_from_parameters(self) -> Asks:
        self.intercept, self.slope, self.error_variance = intercept, slope, error_variance = self.parameters
        self.mean, self.variance = intercept / (1 - slope), error_variance / (1 - slope**2)
        mistakes = {
            "intercept-as-mean": intercept,
            "slope-added": intercept / (1 + slope),
            "slope-squared-in-mean": intercept / (1 - slope**2),
            "factor-inverted": intercept * (1 - slope),
        }
        yield number(
            "mean", self.mean, unit=self.setting.unit, low=find_lower_bound([self.mean]), mistakes=mistakes
        )
        mistakes = {
            "slope-not-squared": error_variance / (1 - slope),
            "error-variance-only": error_variance,
            "factor-inverted": error_variance * (1 - slope**2),
            "squared-the-bracket": error_variance / (1 - slope) ** 2,
        }
        yield number("variance", self.variance, low=0, standalone=True, mistakes=mistakes)
        if (lag := self.lag) > 0:
            self.rho = slope**lag
            mistakes = {
                "k-times-slope": lag * slope,
                "power-one-short": slope ** (lag - 1),
                "power-doubled": slope ** (2 * lag),
                "slope-over-k": slope / lag,
                "only-lag-one-correlated": 0,
            }
            yield number("rho", self.rho, low=-1, high=1, standalone=True, mistakes=mistakes)

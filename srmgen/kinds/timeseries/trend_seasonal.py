"""A forecast from a polynomial trend with quarterly dummies or with sine and cosine waves."""

from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.kinds.timeseries._validation import MAX_TIME
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.exact import dot
from srmgen.stats.polynomials import evaluate, powers
from srmgen.stats.timeseries import compute_harmonic_terms

DUMMY_PROBABILITY = 0.6
INTERCEPT_RANGE = (20, 50)
SLOPE_RANGE_BY_PERIOD = frozendict({4: (0.4, 2, 0.1), 12: (0.4, 1.2, 0.1)})
CURVATURE_RANGE_BY_PERIOD = frozendict({4: (0.01, 0.04, 0.01), 12: (0.01, 0.02, 0.01)})
FIRST_YEAR_RANGE = (2014, 2020)
MONTH_STEP = 3  # the sines and cosines are then 0 or ±1
MONTH_MULTIPLE_RANGE = (9, 15)
QUARTERLY_TIME_RANGE = (14, 27)
SEASONAL_MAGNITUDE_RANGES = ((1, 2, 0.5), (3, 4, 0.5), (5, 6, 0.5), (7, 8, 0.5))
HARMONIC_COUNT_BY_PERIOD = frozendict({4: 1, 12: 2})
SCENARIO_MARGIN = 10
HORIZON_RANGE = (2, 5)
MIN_FORECAST = 5


class TrendSeasonal(Kind):
    """Forecast at `target`. Variants: seasonal dummy `effects`, and harmonic `amplitudes`."""

    setting: Setting
    trend: Vector = given("Coefficients of the polynomial in time, constant first", length=(1, 6))
    period: Literal[4, 12] = given("Number of seasons in a year")
    first: tuple[int, int] = given("Year and season of t = 1", minimum=0, maximum=9999)
    n: int = given("Number of observations", minimum=1, maximum=MAX_TIME)
    target: tuple[int, int] = given("Year and season of the forecast", minimum=0, maximum=9999)
    effects: Vector = given("Effect of each season; the baseline's is 0", default=())
    amplitudes: Vector = given(
        "In place of 'effects': coefficients of the sine and cosine of each harmonic", default=()
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        period: Literal[4, 12] = 12 if level == 3 else 4
        has_dummies = level == 1 or (level == 2 and rng.chance(DUMMY_PROBABILITY))
        trend: Vector = (rng.number(*INTERCEPT_RANGE), rng.number(*SLOPE_RANGE_BY_PERIOD[period]))
        if level == 3 or (level == 2 and has_dummies):
            trend += (rng.signed(*CURVATURE_RANGE_BY_PERIOD[period]),)
        year, season = rng.integer(*FIRST_YEAR_RANGE), 1 if level == 1 else rng.integer(1, period)
        time = (
            MONTH_STEP * rng.integer(*MONTH_MULTIPLE_RANGE)
            if level == 3
            else rng.integer(*QUARTERLY_TIME_RANGE)
        )
        year_count, season_index = divmod(season + time - 2, period)
        magnitudes = [rng.number(*bounds) for bounds in SEASONAL_MAGNITUDE_RANGES]
        values = tuple(rng.sign() * magnitude for magnitude in rng.sample(magnitudes, len(magnitudes)))
        effects = cls._draw_dummy_effects(rng, values) if has_dummies else ()
        amplitudes = () if has_dummies else cls._select_harmonic_amplitudes(values, period)
        span = [trend[0] - SCENARIO_MARGIN, evaluate(trend, time) + SCENARIO_MARGIN]
        setting = draw_series_scenario(rng, span, "month" if period == 12 else "quarter")
        n = time - rng.integer(*HORIZON_RANGE)
        return cls(
            setting=setting,
            trend=trend,
            period=period,
            first=(year, season),
            n=n,
            target=(year + year_count, season_index + 1),
            effects=effects,
            amplitudes=amplitudes,
        )

    @staticmethod
    def _draw_dummy_effects(rng: Random, values: Vector) -> Vector:
        """Return quarterly effects from `values`, with the first or the last quarter as the baseline."""
        return rng.choice(((0, *values[:3]), (*values[:3], 0)))

    @staticmethod
    def _select_harmonic_amplitudes(values: Vector, period: Literal[4, 12]) -> Vector:
        """Return a sine and a cosine coefficient from `values` for each harmonic of `period`."""
        return values[: 2 * HARMONIC_COUNT_BY_PERIOD[period]]

    def _compute_seasonal_effect(self, time: int, period: int) -> Number:
        if self.has_dummies:
            return self.effects[self.target[1] - 1]
        return dot(self.amplitudes, compute_harmonic_terms(time, period, len(self.amplitudes) // 2))

    def validate_givens(self) -> None:
        self.require_variant((), ("effects",), ("amplitudes",))
        period, effect_count, amplitude_count = self.period, len(self.effects), len(self.amplitudes)
        for name, (_, season) in (("first", self.first), ("target", self.target)):
            self.require_given(
                name, 1 <= season <= period, f"must end with a season from 1 to {period}; got {season}"
            )
        self.require_given(
            "effects",
            effect_count in (0, period),
            f"must have 'period' ({period}) entries; got {effect_count}",
        )
        self.require_given(
            "amplitudes",
            amplitude_count in range(0, period + 1, 2),
            f"must have an even number of entries, at most {period}; got {amplitude_count}",
        )
        expected = {"quarter": 4, "month": 12}.get(self.setting.observation_noun, period)
        self.require_given(
            "period",
            period == expected,
            f"must be {expected} for a 'setting' by {self.setting.observation_noun}; got {period}",
        )

    def solve(self) -> Asks:
        self.has_dummies = len(self.effects) > 0
        period, b = self.period, self.amplitudes
        self.time = t = period * (self.target[0] - self.first[0]) + self.target[1] - self.first[1] + 1
        self.require_given(
            "target",
            self.n < t <= MAX_TIME,
            f"must give a time after 'n' ({self.n}), at most {MAX_TIME}; got t = {t}",
        )
        self.time_powers, self.harmonic_terms = (
            powers(t, len(self.trend) - 1),
            compute_harmonic_terms(t, period, len(b) // 2),
        )
        self.compute_waves = compute_harmonic_terms  # the feedback evaluates the waves at mistaken times
        self.trend_part = trend = evaluate(self.trend, t)
        self.season_part = season = self._compute_seasonal_effect(t, period)
        self.forecast = trend + season
        self.prefer(self.forecast > MIN_FORECAST)
        mistakes = {
            name: evaluate(self.trend, time) + self._compute_seasonal_effect(time, period)
            for name, time in (("time-index-off-by-one", t - 1), ("counted-one-too-many", t + 1))
        }
        mistakes |= self._compute_dummy_mistakes() if self.has_dummies else self._compute_harmonic_mistakes()
        mistakes |= {"dropped-season": trend, "lead-as-time": evaluate(self.trend, t - self.n) + season}
        yield number(
            "forecast",
            self.forecast,
            unit=self.setting.unit,
            low=find_lower_bound([self.forecast]),
            mistakes=mistakes,
        )

    def _compute_dummy_mistakes(self) -> dict[str, Number]:
        return {"wrong-season": self.trend_part + self.effects[self.target[1] % self.period]}

    def _compute_harmonic_mistakes(self) -> dict[str, Number]:
        swapped_amplitudes = [self.amplitudes[index ^ 1] for index in range(len(self.amplitudes))]
        return {
            "wrong-frequency": self.trend_part + self._compute_seasonal_effect(self.time, 2 * self.period),
            "sine-cosine-swapped": self.trend_part + dot(swapped_amplitudes, self.harmonic_terms),
        }

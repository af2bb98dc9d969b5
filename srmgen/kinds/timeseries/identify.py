"""Which model, and which filter, a series plot, correlograms or standard deviations point to."""

from typing import Self

import numpy as np

from srmgen import figures
from srmgen.kinds import Asks, Kind, Random, Setting, Vector, choice, given, number
from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.timeseries import _patterns as patterns
from srmgen.kinds.timeseries._validation import MAX_TIME, format_exact_decimal
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.exact import exact, rounded, vector

# For each pattern, each mistake id and the pattern that the mistake selects.
MISTAKES_BY_PATTERN = frozendict(
    noise={
        "overdifferenced": "walk",
        "chance-read-as-memory": "positive",
        "jagged-read-as-negative": "negative",
    },
    walk={"walk-as-stationary": "positive", "detrended-a-walk": "trend", "differences-for-series": "noise"},
    trend={"differenced-a-trend": "walk", "trend-as-stationary": "positive"},
    positive={"stationary-as-walk": "walk", "memory-missed": "noise", "slope-sign": "negative"},
    negative={"missed-negative-slope": "noise", "slope-sign": "positive"},
)
FILTERS = frozendict({pattern: f"undo-{pattern}" for pattern in MISTAKES_BY_PATTERN})

LENGTH_BY_LEVEL = (100, 144, 144)
MEAN_RANGE = (35, 70)
SD_RANGE = (3, 8)
MIN_LAST_Z_SCORE = 1.2  # in absolute value, so that the models give different forecasts
MAX_LAST_Z_SCORE = 2.5  # in absolute value, so that the last value is not an outlier


class Identify(Kind):
    """Identify a model. Variants: from plots of `y`, and from the standard deviations `spreads`."""

    setting: Setting
    n: int = given("Number of observations", minimum=21, maximum=MAX_TIME)
    y: tuple[float, ...] = given("The series", default=())
    spreads: Vector = given(
        "In place of 'y': standard deviations of the series, its differences and its detrended values",
        default=(),
        above=0,
        length=3,
    )
    summary: Vector = given(
        "With 'spreads', for a forecast: the mean, last value, and fitted line's intercept and slope",
        default=(),
        length=4,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        return cls._draw_from_spreads(rng) if level == 3 else cls._draw_from_series(rng, level)

    @classmethod
    def _draw_from_series(cls, rng: Random, level: int) -> Self:
        pattern, n = rng.choice(list(MISTAKES_BY_PATTERN)), LENGTH_BY_LEVEL[level - 1]
        center, scale = rng.integer(*MEAN_RANGE), rng.uniform(*SD_RANGE)
        while True:  # Retrying within the pattern keeps the five patterns equally likely.
            y = (center + scale * patterns.simulate_series(rng, pattern, n)).round(1)
            is_match = patterns.classify_pattern(patterns.compute_standard_deviations(y)) == pattern
            if is_match and (
                MIN_LAST_Z_SCORE < abs(y[-1] - center) / scale < MAX_LAST_Z_SCORE
                if level == 3
                else patterns.has_typical_correlogram(y, pattern)
            ):
                break
        return cls(setting=draw_series_scenario(rng, [y.min(), y.max()], "month"), n=n, y=tuple(y.tolist()))

    @classmethod
    def _draw_from_spreads(cls, rng: Random) -> Self:
        source = cls._draw_from_series(rng, 3)
        spreads = vector(patterns.compute_standard_deviations(np.array(source.y)))
        mean = exact(round(float(np.mean(source.y)), 1))
        slope = exact(round(float(np.polyfit(range(source.n), source.y, 1)[0]), 3))
        intercept = rounded(mean - slope * (source.n + 1) / 2, 2)
        return cls(
            setting=source.setting,
            n=source.n,
            spreads=tuple(rounded(spread, 2) for spread in spreads),
            summary=vector((mean, source.y[-1], intercept, slope)),
        )

    def validate_givens(self) -> None:
        self.require_variant(("y",), ("spreads",), ("spreads", "summary"))
        if self.spreads:
            series, _, residuals = self.spreads
            self.require_given(
                "spreads", residuals <= series, f"must not rise on detrending; got {series}, then {residuals}"
            )
            return
        self.require_given("y", len(self.y) == self.n, f"must have 'n' ({self.n}) entries; got {len(self.y)}")
        self.require_given("y", np.ptp(np.diff(self.y)) > 0, "must not lie on a straight line")

    def solve(self) -> Asks:
        self.has_spreads = len(self.spreads) > 0
        self.printed_spreads = [format_exact_decimal(self, "spreads", spread, 2) for spread in self.spreads]
        self.pattern = pattern = self._classify_spreads() if self.has_spreads else self._classify_series()
        if pattern is None:
            raise GivenError(
                "spreads" if self.has_spreads else "y",
                "must clearly show white noise, a random walk, a linear trend,"
                " or AR(1) with a slope near ±0.6",
            )
        yield choice(
            "model",
            pattern,
            MISTAKES_BY_PATTERN,
            intermediate=bool(self.summary),
            mistakes=MISTAKES_BY_PATTERN[pattern],
        )
        if self.level > 1:
            mistakes = {name: FILTERS[mistaken] for name, mistaken in MISTAKES_BY_PATTERN[pattern].items()}
            yield choice(
                "filter",
                FILTERS[pattern],
                FILTERS.values(),
                intermediate=bool(self.summary),
                mistakes=mistakes,
            )
        if self.summary:
            yield from self._solve_forecast(pattern)

    def _solve_forecast(self, pattern: str) -> Asks:
        """Ask for the one-step forecast under `pattern`. Each other pattern gives a mistake."""
        mean, last, intercept, slope = self.summary
        forecasts = {
            name: mean + exact(ar_slope) * (last - mean) for name, ar_slope in patterns.SLOPES.items()
        }
        forecasts["trend"] = intercept + slope * (self.n + 1)
        self.forecast = forecasts.pop(pattern)
        mistakes = {f"forecast-as-{name}": value for name, value in forecasts.items()}
        yield number("forecast", self.forecast, mistakes=mistakes)

    def _classify_spreads(self) -> str | None:
        self.implied_correlation = 1 - (self.spreads[1] / self.spreads[2]) ** 2 / 2
        return patterns.classify_pattern(tuple(map(float, self.spreads)))

    def _classify_series(self) -> str | None:
        y = np.array(self.y)
        pattern = patterns.classify_pattern(patterns.compute_standard_deviations(y))
        return pattern if pattern is not None and patterns.has_typical_correlogram(y, pattern) else None

    def evidence_figure(self) -> figures.Figure:
        """Return the correlogram of `y`, with the series at level 1 or else the differences' correlogram."""
        y = np.array(self.y)
        series_correlogram = patterns.build_correlogram_panel(y, "Correlogram of the series")
        if self.level > 1:
            return figures.Figure(
                [
                    series_correlogram,
                    patterns.build_correlogram_panel(np.diff(y), "Correlogram of the differences"),
                ]
            )
        path = figures.line(range(1, self.n + 1), y)
        return figures.Figure(
            [figures.Panel([path], "Time", self.setting.y.axis_label, "The series"), series_correlogram]
        )

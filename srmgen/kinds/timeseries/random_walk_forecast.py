"""Forecasting a random walk with drift, or working back from a forecast and updating it."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.kinds.timeseries._validation import MAX_HORIZON, MAX_LENGTH, require_integer_entry
from srmgen.sampling.series import draw_deviations
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.exact import mean, total
from srmgen.stats.timeseries import compute_differences

START_RANGE = (35, 70)
DRIFT_RANGE = (1, 3)
HORIZON_RANGE = (3, 6)
QUOTED_SAMPLE_SIZES = (5, 8, 10)  # the updated drift terminates
QUOTED_DRIFT_RANGE = (1, 3, 0.5)
NEXT_ERROR_RANGE = (2, 5)
CHANGE_COUNT_RANGE = (4, 5)
MAX_DEVIATION = 4
FIRST_CHANGE_OFFSET_RANGE = (-1, 1)
FORECAST_ERROR_RANGE = (2, 6)
PAST_LENGTH_RANGE = (10, 24)
MIN_FORECAST = 5


class RandomWalkForecast(Kind):
    """Forecast a random walk. Variants: from `y`, `changes`, a `quoted` forecast or `later` changes."""

    setting: Setting
    y: Vector = given(
        "The series from time 1; with 'changes' or 'quoted', only its first value",
        default=(),
        length=(1, MAX_LENGTH),
    )
    horizon: int = given(
        "Number of periods ahead; always required", default=0, minimum=1, maximum=MAX_HORIZON
    )
    changes: Vector = given("The changes from time 2", default=(), length=(1, MAX_LENGTH))
    actual: Number | None = given("Value at the horizon, to ask for the forecast error", default=None)
    quoted: Vector = given(
        "Number of observations, the forecast at the horizon, and the next observation", default=(), length=3
    )
    shows_change: bool = given(
        "With 'quoted', whether the next observation is shown as a change", default=False
    )
    past: Vector = given(
        "In place of 'y': the number of observations and their mean change", default=(), length=2
    )
    later: Vector = given(
        "With 'past', the changes that follow the observations", default=(), length=(1, MAX_LENGTH)
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        first, drift = rng.number(*START_RANGE), rng.signed(*DRIFT_RANGE)
        horizon = rng.integer(*HORIZON_RANGE)
        if level == 3:
            return cls._draw_from_quoted(rng, first, horizon)
        if level == 2 and rng.chance():
            return cls._draw_from_later_changes(rng, first, drift, horizon)
        return cls._draw_from_series(rng, level, first=first, drift=drift, horizon=horizon)

    @classmethod
    def _draw_from_later_changes(cls, rng: Random, last: Number, drift: Number, horizon: int) -> Self:
        return cls(
            setting=draw_series_scenario(rng, [last]),
            horizon=horizon,
            past=(rng.number(*PAST_LENGTH_RANGE), drift),
            later=rng.numbers(horizon + 1, drift - MAX_DEVIATION, drift + MAX_DEVIATION),
        )

    @classmethod
    def _draw_from_quoted(cls, rng: Random, first: Number, horizon: int) -> Self:
        n, drift = rng.choice(QUOTED_SAMPLE_SIZES), rng.signed(*QUOTED_DRIFT_RANGE)
        forecast = first + (n - 1 + horizon) * drift
        next_value = first + n * drift + rng.signed(*NEXT_ERROR_RANGE)
        return cls(
            setting=draw_series_scenario(rng, [first, forecast]),
            y=(first,),
            horizon=horizon,
            quoted=(n, forecast, next_value),
            shows_change=True,
        )

    @classmethod
    def _draw_from_series(
        cls, rng: Random, level: int, *, first: Number, drift: Number, horizon: int
    ) -> Self:
        deviations = draw_deviations(rng, rng.integer(*CHANGE_COUNT_RANGE), MAX_DEVIATION)
        changes = [drift + deviation for deviation in deviations]
        changes[0] += rng.integer(*FIRST_CHANGE_OFFSET_RANGE)
        y = tuple(first + total(changes[:count]) for count in range(len(changes) + 1))
        actual = y[-1] + horizon * drift + rng.signed(*FORECAST_ERROR_RANGE)
        setting = draw_series_scenario(rng, [*y, actual])
        if level == 1:
            return cls(setting=setting, y=y, horizon=horizon)
        return cls(setting=setting, y=y[:1], horizon=horizon, changes=tuple(changes), actual=actual)

    def _compute_forecast_mistakes(self, last: Number, n: Number, lead: int) -> dict[str, Number]:
        total_change = last - self.y[0]
        return {
            "divided-by-level-count": last + lead * total_change / n,
            "ignored-drift": last,
            "one-step-only": last + total_change / (n - 1),
            "one-step-too-many": last + (lead + 1) * total_change / (n - 1),
            "total-change-as-drift": last + lead * total_change,
        }

    def validate_givens(self) -> None:
        self.require_variant(
            ("y",),
            ("y", "actual"),
            ("y", "changes"),
            ("y", "changes", "actual"),
            ("y", "quoted"),
            ("y", "quoted", "shows_change"),
            ("past", "later"),
        )
        self.require_given("horizon", self.is_given_set("horizon"), "is missing")
        if self.past:
            require_integer_entry(self, "past", "the number of observations", 2)
            self.require_given(
                "later",
                len(self.later) >= self.horizon,
                f"must have at least 'horizon' ({self.horizon}) entries; got {len(self.later)}",
            )
            return
        self.require_given(
            "y",
            (len(self.y) == 1) == bool(self.changes or self.quoted),
            f"must have 1 entry with 'changes' or 'quoted', and 2 or more without; got {len(self.y)}",
        )
        if self.quoted:
            require_integer_entry(self, "quoted", "the number of observations", 2)
            self.require_given("horizon", self.horizon > 1, "must be at least 2 with 'quoted'; got 1")

    def solve(self) -> Asks:
        self.has_quoted_forecast = len(self.quoted) > 0
        if self.past:
            return self._solve_from_later_changes()
        return self._solve_from_quoted() if self.has_quoted_forecast else self._solve_from_series()

    def _solve_from_later_changes(self) -> Asks:
        self.n, self.drift = self.past
        lead, actual_change = self.horizon, total(self.later[: self.horizon])
        self.error = actual_change - lead * self.drift
        self.prefer(self.error != 0)
        mistakes = {
            "one-step-only": actual_change - self.drift,
            "drift-from-later-changes": actual_change - lead * mean(self.later),
            "ignored-drift": actual_change,
            "last-change-only": self.later[lead - 1] - self.drift,
            "error-sign": -self.error,
        }
        yield number("later-error", self.error, unit=self.setting.unit, mistakes=mistakes)

    def _solve_from_quoted(self) -> Asks:
        unit, first, lead = self.setting.unit, self.y[0], self.horizon
        n, quoted, next_value = self.quoted
        self.n = n
        self.drift = (quoted - first) / (n - 1 + lead)
        self.last = quoted - lead * self.drift
        mistakes = {
            "divided-by-level-count": quoted - lead * (quoted - first) / (n + lead),
            "one-step-only": quoted - self.drift,
            "one-step-too-many": self.last - self.drift,
            "lead-left-out": quoted - lead * (quoted - first) / (n - 1),
        }
        yield number(
            "last",
            self.last,
            unit=unit,
            low=find_lower_bound([self.last]),
            free_only=self.shows_change,
            mistakes=mistakes,
        )
        self.new_drift = (next_value - first) / n
        self.updated = next_value + (lead - 1) * self.new_drift
        self.prefer(self.updated > MIN_FORECAST)
        mistakes = {
            "kept-old-drift": next_value + (lead - 1) * self.drift,
            **self._compute_forecast_mistakes(next_value, n + 1, lead - 1),
        }
        yield number(
            "updated",
            self.updated,
            unit=unit,
            low=find_lower_bound([self.updated]),
            standalone=not self.shows_change,
            mistakes=mistakes,
        )

    def _solve_from_series(self) -> Asks:
        unit, first, lead = self.setting.unit, self.y[0], self.horizon
        self.steps = steps = self.changes or compute_differences(self.y)
        self.n, self.last, self.drift = len(steps) + 1, first + total(steps), mean(steps)
        self.forecast = self.last + lead * self.drift
        self.prefer(self.forecast > MIN_FORECAST)
        mistakes = self._compute_forecast_mistakes(self.last, self.n, lead) | {
            "latest-change-as-drift": self.last + lead * steps[-1]
        }
        yield number(
            "forecast",
            self.forecast,
            unit=unit,
            low=find_lower_bound([self.forecast]),
            intermediate=self.actual is not None,
            mistakes=mistakes,
        )
        if (actual := self.actual) is not None:
            self.error = error = actual - self.forecast
            self.prefer(error != 0)
            mistakes = {"error-sign": -error} | {
                name: actual - mistaken for name, mistaken in mistakes.items()
            }
            yield number(
                "error", error, unit=unit, follows=lambda forecast: actual - forecast, mistakes=mistakes
            )

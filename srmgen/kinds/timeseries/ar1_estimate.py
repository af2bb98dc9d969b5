"""AR(1) coefficients by conditional least squares, or by its approximation."""

from itertools import accumulate
from operator import mul
from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, given, number
from srmgen.kinds.core.pinned_parts import find_lower_bound
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.kinds.timeseries._validation import MAX_LENGTH
from srmgen.sampling.series import (
    draw_series,
    has_terminating_autocorrelation,
    is_terminating_stationary_slope,
)
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.exact import centred, dot, exact, mean, sum_of_squares
from srmgen.stats.timeseries import approximate_ar1_coefficients, sum_lagged_products

SLOPE_DECIMAL_PLACES = 2
APPROXIMATE_LENGTH_BY_LEVEL = frozendict({1: 5, 2: 7})
LEAST_SQUARES_LENGTH_BY_LEVEL = frozendict({2: 5, 3: 6})
WALK_HORIZON = 2
MAX_WALK_HORIZON = 4  # the exact forecast gains digits at each step
MIN_FORECAST_DIFFERENCE = 1
MIN_SLOPE_DIFFERENCE = exact("0.02")  # between the two methods


def has_terminating_regression_slope(values: list[int]) -> bool:
    """Return whether regressing `values` on their lag gives a stationary slope with few decimals."""
    x, y = values[:-1], values[1:]
    numerator = len(x) * sum(map(mul, x, y, strict=True)) - sum(x) * sum(y)
    return values[0] != values[-1] and is_terminating_stationary_slope(
        numerator, len(x) * sum(map(mul, x, x, strict=True)) - sum(x) ** 2, SLOPE_DECIMAL_PLACES
    )


def _iterate_forecasts(fit: Vector, last: Number, horizon: int) -> Vector:
    """Return `last`, then its forecasts up to `horizon` from the intercept and slope in `fit`."""
    return tuple(accumulate(range(horizon), lambda value, _: dot(fit, (1, value)), initial=last))


class Ar1Estimate(Kind):
    """Estimate an AR(1) model from `y`. Variants: conditional least squares, and its approximation."""

    setting: Setting
    y: Vector = given("The series", length=(3, MAX_LENGTH))
    approximate: bool = given("Whether the slope is the lag 1 autocorrelation, not the least-squares slope")
    walk_horizon: int = given(
        "Number of periods ahead at which to compare the forecast with a random walk's",
        default=0,
        minimum=1,
        maximum=MAX_WALK_HORIZON,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 1 or (level == 2 and rng.chance()):
            return cls._draw_approximate(rng, level)
        return cls._draw_least_squares(rng, level)

    @classmethod
    def _draw_approximate(cls, rng: Random, level: int) -> Self:
        y = draw_series(rng, APPROXIMATE_LENGTH_BY_LEVEL[level], has_terminating_autocorrelation)
        return cls(setting=draw_series_scenario(rng, y), y=y, approximate=True)

    @classmethod
    def _draw_least_squares(cls, rng: Random, level: int) -> Self:
        y = draw_series(rng, LEAST_SQUARES_LENGTH_BY_LEVEL[level], has_terminating_regression_slope)
        return cls(
            setting=draw_series_scenario(rng, y),
            y=y,
            approximate=False,
            walk_horizon=WALK_HORIZON if level == 3 else 0,
        )

    def solve(self) -> Asks:
        y, x = self.y, self.y[:-1]
        varying = y if self.approximate else x
        self.require_given(
            "y", len(set(varying)) > 1, f"must vary; its first {len(varying)} values are {y[0]}"
        )
        self.center, self.deviations = mean(y), centred(y)
        self.x_mean, self.y_mean, self.dx, self.dy = mean(x), mean(y[1:]), centred(x), centred(y[1:])
        sxy, sxx = dot(self.dx, self.dy), sum_of_squares(self.dx)
        least_squares_fit = (self.y_mean - sxy / sxx * self.x_mean, sxy / sxx)
        if self.approximate:
            return self._solve_approximate(least_squares_fit)
        return self._solve_least_squares(least_squares_fit, sxy, sxx)

    def _solve_approximate(self, least_squares_fit: Vector) -> Asks:
        self.numerator = sum_lagged_products(self.deviations, 1)
        self.denominator = sum_of_squares(self.deviations)
        self.x_mean = self.y_mean = self.center
        return self._solve_from_fit(
            fit=approximate_ar1_coefficients(self.y),
            other_fit=least_squares_fit,
            mistake_id="shortened-denominator",
            mistaken_slope=self.numerator / sum_of_squares(self.deviations[1:]),
            uncentered_denominator=sum_of_squares(self.y),
        )

    def _solve_least_squares(self, fit: Vector, sxy: Number, sxx: Number) -> Asks:
        self.numerator, self.denominator = sxy, sxx
        return self._solve_from_fit(
            fit=fit,
            other_fit=approximate_ar1_coefficients(self.y),
            mistake_id="lag-direction-reversed",
            mistaken_slope=sxy / sum_of_squares(self.dy),
            uncentered_denominator=sum_of_squares(self.y[:-1]),
        )

    def _solve_from_fit(
        self,
        *,
        fit: Vector,
        other_fit: Vector,
        mistake_id: str,
        mistaken_slope: Number,
        uncentered_denominator: Number,
    ) -> Asks:
        """Ask for the intercept and slope in `fit`; `other_fit` holds those of the other method."""
        y, x = self.y, self.y[:-1]
        self.intercept, self.slope = intercept, slope = fit
        # The least-squares slope is undefined if the lagged values `x` are constant.
        self.prefer(len(set(x)) > 1 and abs(slope - other_fit[1]) > MIN_SLOPE_DIFFERENCE)
        x_mean, y_mean = self.x_mean, self.y_mean
        self.prefer(mistaken_slope != other_fit[1])
        mistakes = {
            "other-method": other_fit[1],
            mistake_id: mistaken_slope,
            "mean-not-subtracted": sum_lagged_products(y, 1) / uncentered_denominator,
            "averaged-top-only": slope / len(x),
        }
        yield number("slope", slope, intermediate=True, rivals=[other_fit[1]], mistakes=mistakes)
        mistakes = {
            "other-method": other_fit[0],
            "intercept-equals-mean": self.center,
            "slope-added": y_mean + slope * x_mean,
            "means-swapped": x_mean - slope * y_mean,
            "divided-by-factor": self.center / (1 - slope),
        }
        yield number(
            "intercept",
            intercept,
            follows=lambda slope: y_mean - slope * x_mean,
            intermediate=self.level == 3 or self.walk_horizon > 0,
            rivals=[other_fit[0]],
            mistakes=mistakes,
        )
        if self.level == 3:
            self.forecast = intercept + slope * y[-1]
            mistakes = {
                "other-method": dot(other_fit, (1, y[-1])),
                "intercept-equals-mean": self.center + slope * y[-1],
                "fitted-last-value": intercept + slope * y[-2],
                "forecast-equals-mean": self.center,
            }
            yield number(
                "forecast",
                self.forecast,
                unit=self.setting.unit,
                low=find_lower_bound([self.forecast]),
                follows=lambda intercept, slope: intercept + slope * y[-1],
                intermediate=self.walk_horizon > 0,
                rivals=[mistakes["other-method"]],
                mistakes=mistakes,
            )
        if self.walk_horizon:
            yield from self._ask_difference(other_fit)

    def _ask_difference(self, other_fit: Vector) -> Asks:
        """Ask for the AR(1) forecast minus a random walk's; `other_fit` holds the other method's fit."""
        y, horizon = self.y, self.walk_horizon
        self.path = _iterate_forecasts((self.intercept, self.slope), y[-1], horizon)
        self.drift = (y[-1] - y[0]) / (len(y) - 1)
        self.walk_forecast = y[-1] + horizon * self.drift
        self.difference = self.path[-1] - self.walk_forecast
        self.prefer(abs(self.difference) >= MIN_FORECAST_DIFFERENCE)
        mistakes = {
            "drift-left-out": self.path[-1] - y[-1],
            "drift-added-once": self.path[-1] - y[-1] - self.drift,
            "drift-divided-by-n": self.path[-1] - y[-1] - horizon * (y[-1] - y[0]) / len(y),
            "ar-stopped-early": self.path[-2] - self.walk_forecast,
            "order-reversed": -self.difference,
        }
        yield number(
            "difference",
            self.difference,
            unit=self.setting.unit,
            within=compute_rounding_error(*self.path[1:], self.walk_forecast),
            rivals=[_iterate_forecasts(other_fit, y[-1], horizon)[-1] - self.walk_forecast],
            mistakes=mistakes,
        )

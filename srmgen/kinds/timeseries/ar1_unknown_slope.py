"""An AR(1) forecast from one autocorrelation, which may leave the sign of the slope undetermined."""

from typing import Self

from srmgen.kinds import Asks, Kind, Number, Random, Setting, given, number_if_determined, require
from srmgen.scenarios.series import draw_series_scenario
from srmgen.stats.conversions import is_rational
from srmgen.stats.exact import exact
from srmgen.stats.timeseries import forecast_from_mean

UNDETERMINED_PROBABILITY = 0.2
# Pairs of a lag and a step count. An even lag hides the slope's sign, which an odd step count needs.
DETERMINED_PAIRS = ((2, 4), (2, 4), (4, 2), (4, 2), (3, 1), (3, 2), (3, 4))
UNDETERMINED_PAIRS = ((2, 1), (2, 3), (4, 1), (4, 3))
SLOPE_MAGNITUDE_RANGE = (0.6, 0.9, 0.1)
MEAN_RANGE = (40, 80)
DEVIATION_RANGE = (10, 20, 5)
VARIANCE_RANGE = (80, 160, 10)  # keeps the deviation within about two standard deviations
KNOWN_LEAD_RANGE = (1, 2)
MIN_KNOWN_DEVIATION = 6  # keeps the options apart
MAX_POWER = 8  # the exact power gains digits at each step


class Ar1UnknownSlope(Kind):
    """Forecast from `known_value`. Variants: the `mean` is given, or follows from a `quoted` forecast."""

    setting: Setting
    lag: int = given("Lag of the autocorrelation", minimum=2, maximum=MAX_POWER)
    autocorrelation: Number = given("Autocorrelation at 'lag'", above=-1, below=1)
    variance: Number = given("Variance of the series", above=0)
    known_value: Number = given("The latest observation; with 'known_lead', the forecast at that lead")
    horizon: int = given("Number of periods ahead", minimum=1, maximum=MAX_POWER)
    mean: Number | None = given("Mean of the series", default=None)
    known_lead: int = given("With 'mean', the lead of 'known_value'", default=0, minimum=1)
    quoted: Number | None = given("In place of 'mean': the forecast 'lag' periods ahead", default=None)
    states_error_variance: bool = given(
        "Whether to state the error variance in place of the size of 'autocorrelation'", default=False
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        is_undetermined = rng.chance(UNDETERMINED_PROBABILITY)
        lag, step_count = rng.choice(UNDETERMINED_PAIRS if is_undetermined else DETERMINED_PAIRS)
        slope, center = rng.signed(*SLOPE_MAGNITUDE_RANGE), rng.number(*MEAN_RANGE)
        deviation = rng.signed(*DEVIATION_RANGE)
        known_lead = rng.integer(*KNOWN_LEAD_RANGE) if level == 2 else 0
        require(abs(deviation * slope**known_lead) >= MIN_KNOWN_DEVIATION)
        return cls(
            setting=draw_series_scenario(rng, [center - deviation, center + deviation]),
            lag=lag,
            autocorrelation=slope**lag,
            variance=rng.number(*VARIANCE_RANGE),
            known_value=center + round(deviation * slope**known_lead),
            horizon=known_lead + step_count,
            mean=None if level == 3 else center,
            known_lead=known_lead,
            quoted=forecast_from_mean(center, center + deviation, slope, lag) if level == 3 else None,
            states_error_variance=level == 3,
        )

    def validate_givens(self) -> None:
        self.require_variant(("mean",), ("mean", "known_lead"), ("quoted",))
        self.require_given(
            "horizon",
            self.horizon > self.known_lead,
            f"must exceed 'known_lead' ({self.known_lead}); got {self.horizon}",
        )
        self.require_given(
            "horizon",
            self.horizon - self.known_lead != self.lag,
            f"must not lie exactly 'lag' ({self.lag}) periods after the known value; got {self.horizon}",
        )

    def solve(self) -> Asks:
        rho, value = self.autocorrelation, self.known_value
        magnitude = abs(exact(rho)) ** (exact(1) / self.lag)
        self.require_given(
            "autocorrelation",
            is_rational(magnitude) and (rho > 0 or (rho < 0 and self.lag % 2 == 1)),
            f"must be a nonzero rational slope to the power 'lag' ({self.lag}); got {rho}",
        )
        center = self.mean if self.quoted is None else (self.quoted - rho * value) / (1 - rho)
        assert center is not None
        self.center = center
        self.require_given("known_value", value != center, f"must differ from the mean; got {value}")
        self.step_count = step_count = self.horizon - self.known_lead
        self.slopes = [magnitude, -magnitude] if self.lag % 2 == 0 else [magnitude if rho > 0 else -magnitude]
        self.forecasts = [forecast_from_mean(center, value, slope, step_count) for slope in self.slopes]
        self.is_determined = len(set(self.forecasts)) == 1
        self.magnitude, self.error_variance = magnitude, self.variance * (1 - magnitude**2)
        power_mistake, power = (
            ("squared-slope-as-slope", magnitude**2)
            if self.states_error_variance
            else ("autocorrelation-as-slope", rho)
        )
        mistakes = {
            "assumed-positive-slope": forecast_from_mean(center, value, magnitude, step_count),
            "assumed-negative-slope": forecast_from_mean(center, value, -magnitude, step_count),
            power_mistake: forecast_from_mean(center, value, power, step_count),
            "one-step-too-few": forecast_from_mean(center, value, self.slopes[0], step_count - 1),
            "long-run-mean": center,
            "mean-not-subtracted": center + self.slopes[0] ** step_count * value,
        }
        yield number_if_determined(
            "forecast",
            self.forecasts[0] if self.is_determined else None,
            unit=self.setting.unit,
            low=None if self.pinned else 0,
            mistakes=mistakes,
        )

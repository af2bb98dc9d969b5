"""The simulated series and the figures of the lesson on time series."""

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.kinds.timeseries import _patterns as patterns
from srmgen.sampling.random import Random, require
from srmgen.sampling.series import simulate_ar1
from srmgen.stats.timeseries import apply_exponential_smoothing, compute_next_variance

BASE_LEVEL = 50
NOISE_SD = 2
QUARTERLY_EFFECTS = (6, -1, -7, 2)
QUARTERLY_SLOPE = 0.8
YEAR_COUNT = 6
MONTH_COUNT = 36
SHIFT_MONTH_COUNT = 8  # after the MONTH_COUNT months that set the control limits
SHIFT_SIZE = 3 * NOISE_SD
WALK_COUNT = 5
WALK_DRIFT = 0.5
PATTERN_LENGTH = 100
PATTERN_TITLES = frozendict(trend="Trend plus noise", walk="Random walk", positive="AR(1), slope 0.6")
MAX_LEAD = 12
RETURN_COUNT = 180
GARCH_CONSTANT, SHOCK_COEFFICIENT, VARIANCE_COEFFICIENT = 0.8, 0.25, 0.7
MIN_VOLATILITY_RATIO = 3  # of the largest and the smallest conditional standard deviation
MAX_PLOTTED_SHOCK = 30  # percent; a larger monthly shock is implausible


def _draw_noise(rng: Random, count: int) -> np.ndarray:
    return NOISE_SD * np.array(simulate_ar1(rng, count, 0))


def draw_seasonal_figure(rng: Random) -> Figure:
    """Draw a quarterly series with a linear trend and fixed seasonal effects, and plot its components."""
    times = np.arange(1, len(QUARTERLY_EFFECTS) * YEAR_COUNT + 1)
    trend = BASE_LEVEL + QUARTERLY_SLOPE * times
    means = trend + np.tile(QUARTERLY_EFFECTS, YEAR_COUNT)
    layers = [
        figures.line(times, means, name="Trend and season"),
        figures.line(times, trend, name="Trend", style=1),
        figures.points(times, means + _draw_noise(rng, len(times)), style=1),
    ]
    return figures.plot(layers, "Quarter", "Losses ($ million)")


def draw_control_chart(rng: Random) -> Figure:
    """Draw white noise within its control limits, whose mean then shifts so that a value exceeds them."""
    y = BASE_LEVEL + _draw_noise(rng, MONTH_COUNT + SHIFT_MONTH_COUNT)
    y[MONTH_COUNT:] += SHIFT_SIZE
    center, margin = y[:MONTH_COUNT].mean(), 3 * y[:MONTH_COUNT].std(ddof=1)
    require(abs(y[:MONTH_COUNT] - center).max() < margin < y.max() - center - NOISE_SD / 2)
    limits = [figures.line([1, len(y)], [center + side * margin] * 2, style=1) for side in (-1, 1)]
    layers = [
        figures.line([1, len(y)], [center] * 2, style=4),
        *limits,
        figures.line(range(1, len(y) + 1), y),
    ]
    return figures.plot(layers, "Month", "Settlement time (days)")


def draw_walks_figure(rng: Random) -> Figure:
    """Draw several random walks from one start, and plot them over their mean -/+ 2 standard deviations."""
    times = np.arange(MONTH_COUNT + 1)
    means, margins = BASE_LEVEL + WALK_DRIFT * times, 2 * NOISE_SD * np.sqrt(times)
    paths = [
        figures.line(
            times, means + np.r_[0, _draw_noise(rng, MONTH_COUNT).cumsum()], name="" if index else "Walks"
        )
        for index in range(WALK_COUNT)
    ]
    layers = [
        figures.band(times, means - margins, means + margins),
        figures.line(times, means, name="Mean", style=1),
    ]
    return figures.plot([*layers, *paths], "Time", "Value")


def build_ar1_correlogram_figure(slopes: list[float]) -> Figure:
    """Return the theoretical autocorrelations of an AR(1) model with each of `slopes`."""
    ticks = [(float(lag), str(lag)) for lag in patterns.LAGS]
    return Figure(
        [
            Panel(
                [figures.bars(patterns.LAGS, slope**patterns.LAGS, width=0.4)],
                "Lag",
                "Autocorrelation",
                f"Slope {slope}".replace("-", "−"),
                ticks,
                y_range=(-1, 1),
            )
            for slope in slopes
        ]
    )


def build_forecast_error_figure(slope: float) -> Figure:
    """Return the standard error by lead time of a walk, of AR(1) with `slope`, and of white noise."""
    leads = np.arange(1, MAX_LEAD + 1)
    slopes = {"Random walk": 1, f"AR(1), slope {slope}": slope, "White noise": 0}
    layers = [
        figures.line(leads, np.sqrt(np.cumsum(value ** (2 * (leads - 1)))), name=name, style=style)
        for style, (name, value) in enumerate(slopes.items())
    ]
    return figures.plot(layers, "Periods ahead", "Standard error / σ")


def _draw_typical_series(rng: Random, pattern: str) -> np.ndarray:
    while True:  # Retrying each pattern alone is much faster than rejecting the whole figure.
        y = patterns.simulate_series(rng, pattern, PATTERN_LENGTH)
        if patterns.has_typical_correlogram(y, pattern):
            return y


def draw_patterns_figure(rng: Random) -> Figure:
    """Draw a series for each of PATTERN_TITLES, and plot it above its correlogram."""
    series = {title: _draw_typical_series(rng, pattern) for pattern, title in PATTERN_TITLES.items()}
    times = range(1, PATTERN_LENGTH + 1)
    panels = [Panel([figures.line(times, y)], "Time", "Value", title) for title, y in series.items()]
    return Figure(panels + [patterns.build_correlogram_panel(y, title) for title, y in series.items()])


def draw_smoothing_figure(rng: Random, weights: list[float]) -> Figure:
    """Draw a series whose level jumps halfway, and plot its exponential smooth for each of `weights`."""
    times = np.arange(1, MONTH_COUNT + 1)
    y = BASE_LEVEL + 2 * SHIFT_SIZE * (times > MONTH_COUNT // 2) + _draw_noise(rng, MONTH_COUNT)
    layers = [
        figures.line(
            times,
            apply_exponential_smoothing(y.tolist(), weight, BASE_LEVEL)[1:],
            name=f"w = {weight}",
            style=style,
        )
        for style, weight in enumerate(weights)
    ]
    return figures.plot([*layers, figures.points(times, y, style=1)], "Month", "Claim cost ($)")


def draw_volatility_figure(rng: Random) -> Figure:
    """Draw GARCH(1, 1) shocks, and plot them over -/+ 2 conditional standard deviations."""
    variances, shocks = [GARCH_CONSTANT / (1 - SHOCK_COEFFICIENT - VARIANCE_COEFFICIENT)], []
    for _ in range(RETURN_COUNT):
        shocks.append(rng.normal(0, variances[-1] ** 0.5))
        variance = compute_next_variance(
            GARCH_CONSTANT, [SHOCK_COEFFICIENT], shocks[-1:], VARIANCE_COEFFICIENT, variances[-1]
        )
        variances.append(float(variance))
    times, margins = range(1, RETURN_COUNT + 1), 2 * np.sqrt(variances[:-1])
    require(margins.max() > MIN_VOLATILITY_RATIO * margins.min() and margins.max() < MAX_PLOTTED_SHOCK)
    layers = [figures.band(times, -margins, margins), figures.line(times, shocks)]
    return figures.plot(layers, "Month", "Return less its mean (%)")

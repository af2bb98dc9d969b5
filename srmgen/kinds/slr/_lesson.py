"""The simulated data and the figures of the lesson on simple linear regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Layer, Panel
from srmgen.sampling.random import Random, require

PLUMBING_AGES = tuple(range(4, 49, 4))
INTERCEPT_RANGE = (5, 7)
SLOPE_RANGE = (0.18, 0.24)
COST_SD = 1.6
R2_LIMITS = (0.65, 0.9)  # a clear trend, with visible residuals
AGE_LABEL, COST_LABEL = "Plumbing age (years)", "Cost ($000)"

REPLICATE_COUNT = 8
NARROW_AGES = tuple(range(20, 32))  # as many as PLUMBING_AGES, with a quarter of the spread
MIN_SLOPE_SD_RATIO = 2.5  # of the narrow design to the wide one; its expected value is 4

PATTERN_X = tuple(range(1, 11))
OUTLIER_X, OUTLIER_Y = 25, 20
FLAT_RESPONSES = (5, 3, 6, 4, 7, 4, 6, 3, 6, 4)


class FittedLine(NamedTuple):
    """The least-squares line through `x` and `y`."""

    x: Sequence[float]
    y: Sequence[float]
    intercept: float
    slope: float
    r2: float

    def predict(self, x: Sequence[float]) -> list[float]:
        """Return the height of the line at each of `x`."""
        return [self.intercept + self.slope * value for value in x]


def _fit_line(x: Sequence[float], y: Sequence[float]) -> FittedLine:
    slope, intercept = np.polyfit(x, y, 1)
    return FittedLine(x, y, float(intercept), float(slope), float(np.corrcoef(x, y)[0, 1] ** 2))


def _simulate_fit(rng: Random, ages: Sequence[int], intercept: float, slope: float) -> FittedLine:
    return _fit_line(ages, [rng.normal(intercept + slope * age, COST_SD) for age in ages])


def _build_line_layer(fit: FittedLine, x: Sequence[float], style: int = 0) -> Layer:
    endpoints = min(x), max(x)
    return figures.line(endpoints, fit.predict(endpoints), style=style)


def draw_districts(rng: Random) -> FittedLine:
    """Draw water-damage costs that rise with plumbing age, and fit a line to them."""
    fit = _simulate_fit(rng, PLUMBING_AGES, rng.uniform(*INTERCEPT_RANGE), rng.uniform(*SLOPE_RANGE))
    require(R2_LIMITS[0] < fit.r2 < R2_LIMITS[1])
    return fit


def _build_residual_panel(fit: FittedLine, title: str = "") -> Panel:
    segments = [
        figures.line((x, x), (y, fitted), style=4)
        for x, y, fitted in zip(fit.x, fit.y, fit.predict(fit.x), strict=True)
    ]
    layers = [*segments, _build_line_layer(fit, fit.x), figures.points(fit.x, fit.y)]
    return Panel(layers, AGE_LABEL, COST_LABEL, title)


def build_fit_figure(fit: FittedLine) -> Figure:
    """Return the points and the line of `fit`, joined by the residuals."""
    return Figure([_build_residual_panel(fit)])


def build_variation_figure(fit: FittedLine) -> Figure:
    """Return the deviations of `fit` from the mean response, beside its residuals."""
    flat_line = fit._replace(intercept=float(np.mean(fit.y)), slope=0)
    return Figure(
        [_build_residual_panel(flat_line, "About the mean"), _build_residual_panel(fit, "About the line")]
    )


def draw_sampling_figure(rng: Random) -> Figure:
    """Draw repeated samples from one true line, and plot their fits for a wide and a narrow design."""
    intercept, slope = rng.uniform(*INTERCEPT_RANGE), rng.uniform(*SLOPE_RANGE)
    wide, narrow = (
        [_simulate_fit(rng, ages, intercept, slope) for _ in range(REPLICATE_COUNT)]
        for ages in (PLUMBING_AGES, NARROW_AGES)
    )
    require(np.std([fit.slope for fit in narrow]) > MIN_SLOPE_SD_RATIO * np.std([fit.slope for fit in wide]))
    heights = [height for fit in wide + narrow for height in fit.predict(PLUMBING_AGES)]
    require(min(heights) > 0)
    # A vertical line at the mean age spans every height, which gives both panels one scale.
    panels = [
        Panel(
            [
                figures.line([np.mean(fits[0].x)] * 2, (min(heights), max(heights)), style=4),
                *(_build_line_layer(fit, PLUMBING_AGES) for fit in fits),
            ],
            AGE_LABEL,
            COST_LABEL,
            f"Ages {fits[0].x[0]} to {fits[0].x[-1]}",
        )
        for fits in (wide, narrow)
    ]
    return Figure(panels)


def build_pattern_figure() -> Figure:
    """Return three data sets whose R² misleads: a curve, a U shape and one remote point."""
    center = np.mean(PATTERN_X)
    fits = {
        "Curve": _fit_line(PATTERN_X, [x**2 for x in PATTERN_X]),
        "U shape": _fit_line(PATTERN_X, [(x - center) ** 2 for x in PATTERN_X]),
        "Remote point": _fit_line((*PATTERN_X, OUTLIER_X), (*FLAT_RESPONSES, OUTLIER_Y)),
    }
    return Figure(
        [
            Panel(
                [_build_line_layer(fit, fit.x), figures.points(fit.x, fit.y)],
                "x",
                "y",
                f"{name}: R² = {fit.r2:.2f}",
            )
            for name, fit in fits.items()
        ]
    )

"""Added-variable plots: drawing one with a chosen verdict, and reading the verdict back."""

from typing import Literal

import numpy as np

from srmgen.kinds import Kind, Random, Setting
from srmgen.kinds.core.givens import GivenError
from srmgen.kinds.diagnostics._patterns import (
    Series,
    draw_stratified_scatter,
    is_present,
    measure_curvature,
    round_coordinates,
)

type Verdict = Literal["positive", "negative", "nothing", "curved", "one-point"]

VERDICTS: tuple[Verdict, ...] = ("positive", "negative", "nothing", "curved", "one-point")
BLOCK_COUNT = 4
EFFECT_SIZE_RANGE = (3, 4.5)
CURVATURE_FACTOR = 1.6
INFLUENTIAL_X_RANGE = (3.5, 4)  # the other points are from -1 to 1
INFLUENTIAL_Y_RANGE = (9, 11)
X_SCALE_DIVISOR = 8  # of the variable's range
Y_SCALE_DIVISOR = 50

# A pattern is absent below the first threshold and present above the second.
CURVATURE_THRESHOLDS = (0.06, 0.55)
SLOPE_THRESHOLDS = (0.12, 0.75)
INFLUENCE_THRESHOLDS = (0.12, 0.4)
MAX_CORRELATION_CHANGE = 0.25  # caused by a distant point
MAX_MEAN_SCORE = 0.25  # in standard deviations
MAX_TYPICAL_SCORE = 3.5  # in standard deviations


def draw_plot(rng: Random) -> tuple[Setting, Series, Series]:
    """Draw a scenario, and the residuals u and v of a plot with a random verdict."""
    verdict = rng.choice(VERDICTS)
    setting = Setting.draw(rng, slopes=[0, {"positive": 1, "negative": -1}.get(verdict, 0)])
    x, y = draw_stratified_scatter(rng, BLOCK_COUNT)
    effect_size = rng.uniform(*EFFECT_SIZE_RANGE)
    y += effect_size * {"positive": x, "negative": -x, "curved": rng.sign() * CURVATURE_FACTOR * x**2}.get(
        verdict, 0
    )
    if verdict == "one-point":
        x[-1], y[-1] = rng.uniform(*INFLUENTIAL_X_RANGE), rng.sign() * rng.uniform(*INFLUENTIAL_Y_RANGE)
    x_range, y_range = (variable.high - variable.low for variable in (setting.predictors[1], setting.y))
    return (
        setting,
        round_coordinates((x - x.mean()) * x_range / X_SCALE_DIVISOR),
        round_coordinates((y - y.mean()) * y_range / Y_SCALE_DIVISOR),
    )


def find_distant_points(across: Series) -> np.ndarray:
    """Return a mask of the values in `across` that lie far from zero."""
    return np.abs(across) >= MAX_TYPICAL_SCORE * np.std(across)


def validate_plot(kind: Kind, across: Series, up: Series) -> None:
    """Require `across` and `up` to form one cluster about zero, with at most one distant point."""
    for name, values in (("across", across), ("up", up)):
        requirement = f"must hold varying residuals with a mean near 0; got the mean {np.mean(values):g}"
        kind.require_given(name, abs(np.mean(values)) < MAX_MEAN_SCORE * np.std(values), requirement)
    distant = find_distant_points(across)
    kind.require_given("across", distant.sum() < 2, f"must have at most 1 distant point; got {distant.sum()}")
    for name, values in (("across", across), ("up", up)):
        cluster = np.array(values)[~distant]
        has_no_outlier = abs(cluster - cluster.mean()).max() < MAX_TYPICAL_SCORE * cluster.std()
        kind.require_given(
            name, has_no_outlier, "must vary, and have no outlier, within the main cloud of points"
        )


def classify_plot(across: Series, up: Series) -> Verdict:
    """Return the verdict of the plot of `up` against `across`. Raise `GivenError` if it is ambiguous."""
    x, y = np.array(across), np.array(up)
    is_typical = ~find_distant_points(across)
    correlation, overall_correlation = (
        np.corrcoef(x[is_typical], y[is_typical])[0, 1],
        np.corrcoef(x, y)[0, 1],
    )
    is_curved = is_present(
        measure_curvature(x[is_typical], y[is_typical]), CURVATURE_THRESHOLDS, "up", "a curve"
    )
    if not is_curved and not is_present(abs(correlation), SLOPE_THRESHOLDS, "up", "a slope"):
        is_influential = is_present(
            abs(overall_correlation), INFLUENCE_THRESHOLDS, "up", "one point's effect"
        )
        return "one-point" if is_influential else "nothing"
    if abs(overall_correlation - correlation) > MAX_CORRELATION_CHANGE:
        raise GivenError("up", "must not combine a trend with a distant point that alters it")
    return "curved" if is_curved else "positive" if correlation > 0 else "negative"

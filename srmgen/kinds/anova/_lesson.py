"""The simulated data and the figures of the lesson on analysis of variance."""

from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.sampling.random import Random

TERRITORY_TICKS = [(1.0, "A"), (2.0, "B"), (3.0, "C")]
TERRITORY_AXIS_RANGE = (0.5, 3.5)
GROUP_MEANS = (27, 33, 30)
GROUP_SIZE = 8
WITHIN_GROUP_SDS = (1.5, 7.5)
MEAN_MARK_HALF_WIDTH = 0.25
CLAIM_AXIS_RANGE = (10, 50)
CLAIM_LABEL = "Claim ($000)"

PRIVATE_MEANS = (20, 26, 23)
BUSINESS_MEANS_BY_TITLE = frozendict({"No interaction": (26, 32, 29), "Interaction": (30, 22, 33)})

COVARIATE_LIMITS = np.array([0, 10])
# The intercept and slope of each group's line.
LINES_BY_TITLE = frozendict(
    {
        "One line": ((20, 2),),
        "Parallel lines": ((14, 2), (20, 2), (27, 2)),
        "Separate lines": ((14, 3.2), (20, 2), (27, 0.4)),
    }
)


class SpreadComparison(NamedTuple):
    """Two samples with the same group means: their `f_statistics` and their `figure`."""

    f_statistics: list[float]
    figure: Figure


def draw_spread_comparison(rng: Random) -> SpreadComparison:
    """Draw two samples that have `GROUP_MEANS` exactly, each with one of `WITHIN_GROUP_SDS`."""
    scores = np.array([[rng.normal() for _ in range(GROUP_SIZE)] for _ in GROUP_MEANS])
    scores = (scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, ddof=1, keepdims=True)
    f_statistics, panels = [], []
    for sd, title in zip(WITHIN_GROUP_SDS, ("Little scatter", "Much scatter"), strict=True):
        layers = []
        for (position, _), mean, row in zip(TERRITORY_TICKS, GROUP_MEANS, scores, strict=True):
            layers.append(figures.points([position] * GROUP_SIZE, mean + sd * row, style=1))
            mark = (position - MEAN_MARK_HALF_WIDTH, position + MEAN_MARK_HALF_WIDTH)
            layers.append(figures.line(mark, (mean, mean)))
        panels.append(_build_territory_panel(layers, title, CLAIM_AXIS_RANGE))
        f_statistics.append(float(GROUP_SIZE * np.var(GROUP_MEANS, ddof=1) / sd**2))
    return SpreadComparison(f_statistics, Figure(panels))


def _build_territory_panel(layers: list[figures.Layer], title: str, y_range: tuple[int, int]) -> Panel:
    return Panel(
        layers,
        "Territory",
        CLAIM_LABEL,
        title,
        TERRITORY_TICKS,
        x_range=TERRITORY_AXIS_RANGE,
        y_range=y_range,
    )


def build_profile_figure() -> Figure:
    """Return the mean claim by territory and vehicle use, without and with an interaction."""
    positions = [position for position, _ in TERRITORY_TICKS]
    private = figures.line(positions, PRIVATE_MEANS, name="Private")
    return Figure(
        [
            _build_territory_panel(
                [private, figures.line(positions, means, name="Business", style=1)], title, CLAIM_AXIS_RANGE
            )
            for title, means in BUSINESS_MEANS_BY_TITLE.items()
        ]
    )


def build_lines_figure() -> Figure:
    """Return a panel for each model of three groups and a covariate."""
    panels = []
    for title, lines in LINES_BY_TITLE.items():
        layers = [
            figures.line(COVARIATE_LIMITS, intercept + slope * COVARIATE_LIMITS, style=style)
            for style, (intercept, slope) in enumerate(lines)
        ]
        panels.append(Panel(layers, "x", "Mean of y", title, y_range=CLAIM_AXIS_RANGE))
    return Figure(panels)

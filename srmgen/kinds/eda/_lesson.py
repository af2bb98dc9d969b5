"""The simulated data and the figures of the lesson on exploratory plots."""

from math import exp
from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.kinds.eda._box_figure import plot_box
from srmgen.sampling.random import Random, require
from srmgen.stats.exact import Number, Vector

CLAIM_COUNT = 200
LOG_CLAIM_MEAN, LOG_CLAIM_SD = 1.5, 0.8  # of a claim in thousands of dollars
BIN_COUNT = 12
MIN_MEAN_TO_MEDIAN_RATIO = 1.2

CLASS_SIZE = 20
# For each class: its name, its range of vehicle ages and its mean claim.
VEHICLE_CLASSES = (("Luxury", (0, 6), 14), ("Economy", (6, 12), 6))
CLAIM_SD = 1.2


class Claims(NamedTuple):
    """The `mean` and `median` of `size` claims, and the `figure` of their histograms."""

    size: int
    mean: float
    median: float
    figure: Figure


def _build_histogram_panel(values: np.ndarray, label: str) -> Panel:
    counts, edges = np.histogram(values, BIN_COUNT)
    (width,) = figures.floats([edges[1] - edges[0]])
    return Panel([figures.bars(edges[:-1] + width / 2, counts, width=width)], label, "Count")


def draw_claims(rng: Random) -> Claims:
    """Draw lognormal claims, with histograms of the amounts and of their logarithms."""
    claims = np.array([exp(rng.normal(LOG_CLAIM_MEAN, LOG_CLAIM_SD)) for _ in range(CLAIM_COUNT)])
    mean, median = float(claims.mean()), float(np.median(claims))
    require(mean > MIN_MEAN_TO_MEDIAN_RATIO * median)
    panels = [
        _build_histogram_panel(claims, "Claim ($000)"),
        _build_histogram_panel(np.log(claims), "Logarithm of the claim"),
    ]
    return Claims(CLAIM_COUNT, mean, median, Figure(panels))


def build_box_figure(box: Vector, dots: Vector, tick: Number) -> Figure:
    """Return the box plot of claims with the five values `box`, outliers `dots` and grid spacing `tick`."""
    return plot_box(box, dots, tick, "Claim ($000)")


def draw_confounding_figure(rng: Random) -> Figure:
    """Draw claims that fall with vehicle age overall, although age has no effect within a class."""
    layers = [
        figures.points(
            [rng.uniform(*age_range) for _ in range(CLASS_SIZE)],
            [rng.normal(mean, CLAIM_SD) for _ in range(CLASS_SIZE)],
            name=name,
            style=style,
        )
        for style, (name, age_range, mean) in enumerate(VEHICLE_CLASSES)
    ]
    return figures.plot(layers, "Vehicle age (years)", "Claim ($000)")

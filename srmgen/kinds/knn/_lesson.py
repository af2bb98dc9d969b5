"""The simulated data and the figures of the lesson on nearest neighbors."""

from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.sampling.random import Random, require

CASE_COUNT = 24
MAX_COORDINATE = 10
MIN_CIRCLE_CLEARANCE = 0.4  # between the last neighbor and the next point
AGES = np.arange(18, 81)
CHEAPEST_AGE, MIN_COST, CURVATURE, COST_SD = 52, 420, 0.35, 70
PLOTTED_NEIGHBOR_COUNTS = (1, 9, 45)
MAX_NEIGHBOR_COUNT = 45
BEST_NEIGHBOR_COUNT_RANGE = (5, 15)
AGE_OFFSET = 0.1  # breaks ties between equally distant ages


class Vote(NamedTuple):
    """The number of neighbors that are referred, and the `figure` that shows them."""

    referred_count: int
    figure: Figure


class NeighborFits(NamedTuple):
    """The fits for several K, their errors for every K, and the K with the smallest test error."""

    fits_figure: Figure
    errors_figure: Figure
    best_k: int


def draw_vote(rng: Random, k: int) -> Vote:
    """Draw claims of two classes, and circle the `k` that are nearest to a new claim at the center."""
    cells = [(x, y) for x in range(MAX_COORDINATE + 1) for y in range(MAX_COORDINATE + 1)]
    center = MAX_COORDINATE / 2
    points = np.array(rng.sample([cell for cell in cells if cell != (center, center)], CASE_COUNT))
    is_referred = np.array([rng.chance(delay / MAX_COORDINATE) for delay, _ in points])
    distances = np.linalg.norm(points - center, axis=1)
    inner, outer = np.sort(distances)[k - 1 : k + 1]
    referred_count = int(is_referred[distances <= inner].sum())
    require(outer - inner > MIN_CIRCLE_CLEARANCE and 0 < referred_count < k)
    angles, radius = np.array(figures.grid(0, 2 * np.pi)), (inner + outer) / 2
    layers = [
        figures.line(center + radius * np.cos(angles), center + radius * np.sin(angles), style=1),
        figures.points(*points[is_referred].T, name="Referred"),
        figures.points(*points[~is_referred].T, name="Cleared", style=1),
        figures.points([center], [center], name="New claim", style=3),
    ]
    panel = Panel(layers, "Reporting delay (days)", "Vehicle age (years)", square=True)
    return Vote(referred_count, Figure([panel]))


def draw_neighbor_fits(rng: Random) -> NeighborFits:
    """Draw claim costs that are quadratic in age, and fit them with every K up to MAX_NEIGHBOR_COUNT."""
    means = MIN_COST + CURVATURE * (AGES - CHEAPEST_AGE) ** 2
    costs = np.array([rng.normal(mean, COST_SD) for mean in means])
    counts = np.arange(1, MAX_NEIGHBOR_COUNT + 1)
    rankings = np.argsort(abs(AGES[:, None] + AGE_OFFSET - AGES), axis=1)[:, :MAX_NEIGHBOR_COUNT]
    fits = (costs[rankings].cumsum(axis=1) / counts).T  # a row for each K
    training_errors = np.sqrt(((fits - costs) ** 2).mean(axis=1))
    test_errors = np.sqrt(((fits - means) ** 2).mean(axis=1) + COST_SD**2)
    best_k = int(counts[test_errors.argmin()])
    require(BEST_NEIGHBOR_COUNT_RANGE[0] <= best_k <= BEST_NEIGHBOR_COUNT_RANGE[1])
    step_ends = np.column_stack([AGES - 0.5, AGES + 0.5]).ravel()
    panels = [
        Panel(
            [
                figures.line(AGES, means, name="True mean", style=1),
                figures.line(step_ends, fits[k - 1].repeat(2), name="Fit"),
            ],
            "Driver age",
            "Claim cost ($)",
            f"K = {k}",
            y_range=(float(costs.min().round()) - COST_SD, float(costs.max().round()) + COST_SD),
        )
        for k in PLOTTED_NEIGHBOR_COUNTS
    ]
    error_layers = [
        figures.line(counts, test_errors, name="New data"),
        figures.line(counts, training_errors, name="Training data", style=1),
    ]
    return NeighborFits(
        Figure(panels), figures.plot(error_layers, "K", "Root mean squared error ($)"), best_k
    )

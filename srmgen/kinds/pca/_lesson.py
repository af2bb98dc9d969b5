"""The simulated data and the figures of the lesson on principal components."""

from typing import NamedTuple

import numpy as np

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.sampling.random import Random, require

FLEET_COUNT = 30
VARIABLE_NAMES = ("Premium", "Claims", "Mileage", "Tenure")
POPULATION_SDS = (300, 6, 4, 3)
# Each variable's weights on two latent factors: exposure to risk, and loyalty.
FACTOR_WEIGHTS = ((0.88, -0.25), (0.9, 0.05), (0.8, 0.4), (-0.15, 0.9))
MIN_RISK_LOADING = 0.45  # of premium, claims and mileage on the first component
MAX_TENURE_LOADING = 0.25  # on the first component
MIN_TENURE_LOADING = 0.85  # on the second component
MIN_ELBOW_RATIO = 3  # of the second variance to the third
MIN_ARROW_GAP = 0.12  # between second loadings, so that the arrows' labels do not overlap
ARROW_SCALE = 3
AXIS_LIMIT = 4


class Components(NamedTuple):
    """A principal components analysis. `loadings` and `scores` have a row for each component."""

    variances: list[float]
    loadings: list[list[float]]
    scores: list[list[float]]


class Fleets(NamedTuple):
    """Simulated fleets: a row of `standardized` values for each of `names`, and both analyses of them."""

    names: tuple[str, ...]
    sds: list[float]
    standardized: list[list[float]]
    premium_claims_correlation: float
    scaled: Components
    unscaled: Components


def _compute_components(centered: np.ndarray) -> Components:
    """Analyze `centered`, which has a row for each variable. Each component's largest loading is positive."""
    variances, vectors = np.linalg.eigh(np.cov(centered))
    loadings = np.array([row * np.sign(max(row, key=abs)) for row in vectors.T[::-1]])
    return Components(variances[::-1].tolist(), loadings.tolist(), (loadings @ centered).tolist())


def draw_fleets(rng: Random) -> Fleets:
    """Draw fleets whose first component measures risk and whose second measures tenure."""
    weights = np.array(FACTOR_WEIGHTS)
    all_weights = np.hstack([weights, np.diag(np.sqrt(1 - (weights**2).sum(axis=1)))])
    factors = np.array([[rng.normal() for _ in range(FLEET_COUNT)] for _ in all_weights.T])
    values = np.diag(POPULATION_SDS) @ all_weights @ factors
    centered, sds = values - values.mean(axis=1, keepdims=True), values.std(axis=1, ddof=1)
    standardized = centered / sds[:, None]
    scaled = _compute_components(standardized)
    (*risk_loadings, tenure_loading), second, *_ = scaled.loadings
    require(min(risk_loadings) > MIN_RISK_LOADING and abs(tenure_loading) < MAX_TENURE_LOADING)
    require(second[-1] > MIN_TENURE_LOADING and min(np.diff(sorted(second))) > MIN_ARROW_GAP)
    require(scaled.variances[1] > MIN_ELBOW_RATIO * scaled.variances[2])
    require(abs(np.array(scaled.scores)).max() < AXIS_LIMIT)
    correlation = float(np.corrcoef(values)[0, 1])
    return Fleets(
        VARIABLE_NAMES,
        sds.tolist(),
        standardized.tolist(),
        correlation,
        scaled,
        _compute_components(centered),
    )


def _build_square_figure(layers: list[figures.Layer], x_label: str, y_label: str, limit: float) -> Figure:
    axis_range = (-limit, limit)
    return Figure([Panel(layers, x_label, y_label, x_range=axis_range, y_range=axis_range, square=True)])


def build_projection_figure(fleets: Fleets) -> Figure:
    """Return the standardized premium and claims of `fleets`, projected onto their first component."""
    x, y = fleets.standardized[:2]
    limit = 1.1 * max(map(abs, x + y))
    # The first component of two standardized variables with a positive correlation is the diagonal.
    layers = [figures.line([a, (a + b) / 2], [b, (a + b) / 2], style=4) for a, b in zip(x, y, strict=True)]
    layers += [
        figures.line([-limit, limit], [-limit, limit], name="First component"),
        figures.line([-1, 1], [1, -1], name="Second component", style=1),
        figures.points(x, y),
    ]
    return _build_square_figure(layers, "Premium (standardized)", "Claims (standardized)", limit)


def build_biplot_figure(fleets: Fleets) -> Figure:
    """Return the first two scores of `fleets`, with the loadings as stretched arrows."""
    x, y = ARROW_SCALE * np.array(fleets.scaled.loadings[:2])
    layers = [figures.points(*fleets.scaled.scores[:2], style=1), figures.arrows(x, y, texts=fleets.names)]
    return _build_square_figure(layers, "PC1", "PC2", AXIS_LIMIT)


def build_scree_figure(fleets: Fleets) -> Figure:
    """Return the single and cumulative percentages of variance for the scaled analysis of `fleets`."""
    numbers = range(1, len(fleets.names) + 1)
    percents = 100 * np.array(fleets.scaled.variances) / len(numbers)
    return Figure(
        [
            Panel(
                [figures.line(numbers, heights, style=4), figures.points(numbers, heights)],
                "Principal component",
                "Variance explained (%)",
                title=title,
                x_ticks=[(number, str(number)) for number in numbers],
                y_range=(0, 105),
            )
            for title, heights in (("Each component", percents), ("Cumulative", percents.cumsum()))
        ]
    )

"""The simulated data and the figures of the lesson on resampling."""

from collections import Counter
from statistics import median, stdev
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.sampling.random import Random, require

ROW_COUNT = 60
DEGREES = range(1, 6)
TRUE_MEAN = Polynomial((0, 2, 4))  # on [-1, 1], with errors of variance 1
REPETITION_COUNT = 4
FOLD_COUNT = 10
MIN_SPREAD_RATIO = 3  # of the validation and the cross-validation estimates, at degree 2
MAX_PLOTTED_ERROR = 4
CLAIM_COUNT = 60
LOG_CLAIM_MEAN, LOG_CLAIM_SD = 2, 0.8  # in thousands of dollars
RESAMPLE_COUNT = 400
BIN_WIDTH = 0.5


class Bootstrap(NamedTuple):
    """The median of `claim_count` claims, its value in each resample, and their standard deviation."""

    claim_count: int
    estimate: float
    resampled_estimates: list[float]
    se: float


def _compute_holdout_errors(x: np.ndarray, y: np.ndarray, held_rows: list[int]) -> list[float]:
    """Return the mean squared error on `held_rows` of a fit of each of `DEGREES` to the other rows."""
    training_x, training_y = np.delete(x, held_rows), np.delete(y, held_rows)
    fits = (np.polyfit(training_x, training_y, degree) for degree in DEGREES)
    return [float(np.mean((y[held_rows] - np.polyval(fit, x[held_rows])) ** 2)) for fit in fits]


def draw_split_figure(rng: Random) -> Figure:
    """Draw error curves from repeated splits of one data set, where cross-validation varies much less."""
    x = np.linspace(-1, 1, ROW_COUNT)
    y = TRUE_MEAN(x) + np.array([rng.normal() for _ in x])
    orders = [rng.shuffled(range(ROW_COUNT)) for _ in range(REPETITION_COUNT)]
    validation = np.array([_compute_holdout_errors(x, y, order[::2]) for order in orders])
    fold_errors = [
        [_compute_holdout_errors(x, y, order[fold::FOLD_COUNT]) for fold in range(FOLD_COUNT)]
        for order in orders
    ]
    cross_validation = np.mean(fold_errors, axis=1)
    all_curves = np.vstack([validation, cross_validation])
    require(np.ptp(validation[:, 1]) > MIN_SPREAD_RATIO * np.ptp(cross_validation[:, 1]))
    require(all_curves.max() < MAX_PLOTTED_ERROR and all(all_curves[:, 0] > all_curves[:, 1]))
    return Figure(
        [
            Panel(
                [figures.line(DEGREES, curve, style=index) for index, curve in enumerate(curves)],
                "Degree",
                "Estimated test MSE",
                title,
                x_ticks=[(degree, str(degree)) for degree in DEGREES],
                y_range=(0, MAX_PLOTTED_ERROR),
            )
            for title, curves in (("Validation set", validation), (f"{FOLD_COUNT}-fold", cross_validation))
        ]
    )


def draw_leverage_figure(rng: Random) -> Figure:
    """Draw lines fitted with and without a high-leverage point that lies below the others' trend."""
    x = [1, 2, 3, 4, 5, 10]
    y = [4 + value + rng.uniform(-0.6, 0.6) for value in x[:-1]] + [rng.uniform(5, 7)]
    full_fit, refit = np.polyfit(x, y, 1), np.polyfit(x[:-1], y[:-1], 1)
    ends = (x[0], x[-1])
    layers = [
        figures.points(x, y),
        figures.line(ends, np.polyval(full_fit, ends), name="All points"),
        figures.line(ends, np.polyval(refit, ends), name="Without the last", style=1),
    ]
    return figures.plot(layers, "x", "y")


def draw_bootstrap(rng: Random) -> Bootstrap:
    """Draw lognormal claims and bootstrap their median."""
    claims = [float(np.exp(rng.normal(LOG_CLAIM_MEAN, LOG_CLAIM_SD))) for _ in range(CLAIM_COUNT)]
    medians = [median(rng.choice(claims) for _ in claims) for _ in range(RESAMPLE_COUNT)]
    return Bootstrap(CLAIM_COUNT, median(claims), medians, stdev(medians))


def build_bootstrap_figure(bootstrap: Bootstrap) -> Figure:
    """Return a histogram of the resampled estimates of `bootstrap`."""
    counts = Counter(sorted(BIN_WIDTH * round(value / BIN_WIDTH) for value in bootstrap.resampled_estimates))
    layers = [figures.bars(counts, counts.values(), width=BIN_WIDTH)]
    return figures.plot(layers, "Median of a resample ($000)", "Resamples")

"""Drawing a small data set and splitting it into training and held-out rows."""

from collections.abc import Sequence

from srmgen.sampling.random import Random
from srmgen.sampling.residuals import draw_response
from srmgen.stats.exact import Number, Vector, transposed, vector
from srmgen.stats.polynomials import evaluate, power_design

INTERCEPT_RANGE = (6, 25)  # larger than any error, so that every response is positive
SLOPE_RANGE = (1, 4)  # keeps the responses to about two digits
MAX_X_STEP = 2  # the least that gives integer fitted values when the slope is a half-integer
MAX_TRAINING_RESIDUAL = 3  # small enough to square mentally
HELD_OUT_ERROR_RANGE = (2, 5)  # usually larger than the training residuals, as in a real fit
MAX_EXTRAPOLATION = 3  # keeps a held-out x near the training range


def draw_holdout_data(
    rng: Random, training_count: int, held_out_count: int
) -> tuple[Vector, Vector, tuple[int, ...], Vector]:
    """Draw `training_count` + `held_out_count` rows, sorted by x.

    Return x, y, the 1-based numbers of the held-out rows, and the training rows' least-squares line.
    """
    intercept = rng.number(*INTERCEPT_RANGE)
    slope = rng.number(*SLOPE_RANGE, 0.5 if training_count % 2 else 1)
    line = (intercept, slope)
    start = rng.integer(1, MAX_X_STEP) * slope.denominator
    step = rng.integer(slope.denominator, MAX_X_STEP)
    training_x = [start + step * index for index in range(training_count)]
    training_y = draw_response(rng, power_design(training_x, 1), line, largest=MAX_TRAINING_RESIDUAL)
    unused_x = [x for x in range(1, training_x[-1] + MAX_EXTRAPOLATION + 1) if x not in training_x]
    held_out_x = rng.sample(unused_x, held_out_count)
    rows = [
        *zip(training_x, training_y, strict=True),
        *((x, evaluate(line, x) // 1 + rng.signed(*HELD_OUT_ERROR_RANGE)) for x in held_out_x),
    ]
    all_x, all_y = transposed(sorted(rows, key=lambda row: row[0]))
    return vector(all_x), all_y, tuple(row for row, x in enumerate(all_x, 1) if x in held_out_x), line


def split_holdout_rows(values: Sequence[Number], held_out_rows: Sequence[int]) -> tuple[Vector, Vector]:
    """Return the training entries of `values`, then those at the 1-based `held_out_rows`."""
    training = tuple(value for row, value in enumerate(values, 1) if row not in held_out_rows)
    return training, tuple(value for row, value in enumerate(values, 1) if row in held_out_rows)

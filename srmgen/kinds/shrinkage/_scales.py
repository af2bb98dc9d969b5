"""Plausible means and standard deviations for a scenario's predictors."""

from srmgen.kinds import Random, Setting, Vector
from srmgen.stats.exact import transposed, vector

STANDARD_DEVIATIONS = (2, 4, 5, 10, 20)  # dividing by each terminates
MAX_Z_SCORE = 2
MAX_WIDTH_IN_SDS = 12  # of a predictor's range
Z_SCORE_RANGE = (0.5, MAX_Z_SCORE, 0.5)


def draw_scales(rng: Random, setting: Setting, count: int) -> tuple[Vector, ...]:
    """Return the means, the SDs and a new point for the first `count` predictors of `setting`."""
    rows = []
    for x in setting.predictors[:count]:
        width = x.high - x.low
        sd = rng.choice(
            [sd for sd in STANDARD_DEVIATIONS if 2 * MAX_Z_SCORE * sd <= width <= MAX_WIDTH_IN_SDS * sd]
            or [1]
        )
        mean = rng.number(x.low + MAX_Z_SCORE * sd, x.high - MAX_Z_SCORE * sd)
        rows.append(vector((mean, sd, mean + sd * rng.signed(*Z_SCORE_RANGE))))
    return transposed(rows)

"""Measuring the pattern in a scatter plot: a polynomial trend, steps, or a growing spread."""

from collections.abc import Sequence

import numpy as np
from numpy.polynomial import Polynomial

from srmgen.stats.detrending import remove_polynomial_trend

MAX_DEGREE = 6
MIN_STEP_LENGTH = 5
RESOLUTION_DIVISOR = 1000  # scatter below this fraction of the standard deviation of y is invisible
# Residual spread of a degree, relative to that of MAX_DEGREE.
MAX_ADEQUATE_SPREAD = 1.5
MAX_CLEARLY_ADEQUATE_SPREAD = 1.25
MIN_CLEARLY_INADEQUATE_SPREAD = 1.8
MAX_STEP_SPREAD = 0.7
# Ratios between the residual spreads of the left, middle and right thirds of the plot.
MIN_FAN_RATIO = 3
MAX_FAN_MIDDLE_RATIO = 1.5
MAX_EVEN_END_RATIO = 2
MAX_EVEN_RATIO = 2.5
MIN_JUMP_TO_MEDIAN_RATIO = 10
MIN_JUMP_TO_MAX_RATIO = 1 / 4
MIN_OUTLIER_RATIO = 2.5  # of the largest residual to the third largest


class PlotPattern:
    """The pattern in the plot of `y` against `x`.

    `fitted_degree` is that of the model whose residuals `y` holds, or 0 if `y` holds responses.
    """

    def __init__(self, x: Sequence[float], y: Sequence[float], fitted_degree: int) -> None:
        order = np.argsort(x, kind="stable")
        self.x = (np.array(x)[order] - np.mean(x)) / np.std(x)
        self.y = np.array(y)[order]
        self.fitted_degree = fitted_degree
        # A floor on every spread, so that points exactly on a curve are not compared by rounding error.
        self.resolution = self.y.std() / RESOLUTION_DIVISOR
        degrees = range(max(1, fitted_degree), MAX_DEGREE + 1)
        residuals = {degree: remove_polynomial_trend(self.x, self.y, degree) for degree in degrees}
        spreads = {degree: self._measure_spread(residuals[degree]) for degree in degrees}
        self.relative_spreads = {degree: spreads[degree] / spreads[MAX_DEGREE] for degree in degrees}
        self.degree = min(degree for degree in degrees if self.relative_spreads[degree] < MAX_ADEQUATE_SPREAD)
        self.residuals = residuals[self.degree]
        self.left_spread, self.middle_spread, self.right_spread = map(
            self._measure_spread, np.array_split(self.residuals, 3)
        )
        self.step_count = 0 if fitted_degree else self._count_steps(spreads[MAX_DEGREE])
        is_fan = self.right_spread > MIN_FAN_RATIO * self.left_spread
        self.name = "steps" if self.step_count else "fan" if is_fan else str(self.degree)

    def _measure_spread(self, values: np.ndarray) -> float:
        return max(values.std(), self.resolution)

    def _count_steps(self, polynomial_spread: float) -> int:
        """Return the number of flat segments, or 0 unless they fit better than any polynomial."""
        jumps = abs(np.diff(self.y))
        min_jump = max(MIN_JUMP_TO_MEDIAN_RATIO * np.median(jumps), MIN_JUMP_TO_MAX_RATIO * jumps.max())
        segments = np.split(self.y, np.flatnonzero(jumps > min_jump) + 1)
        spread = np.concatenate([segment - segment.mean() for segment in segments]).std()
        is_step_function = (
            min(map(len, segments)) >= MIN_STEP_LENGTH and spread < MAX_STEP_SPREAD * polynomial_spread
        )
        return len(segments) if is_step_function else 0

    def count_turns(self) -> int:
        """Return how often the polynomial of `degree` changes direction within the data."""
        roots = Polynomial.fit(self.x, self.y, self.degree).deriv().roots()
        return sum(bool(root.imag == 0 and self.x[0] < root.real < self.x[-1]) for root in roots)

    def find_ambiguity(self) -> str | None:
        """Return what would stop a reader from identifying `name` in the plot, or None."""
        if self.step_count:
            return None
        magnitudes = np.sort(abs(self.residuals))
        if magnitudes[-1] > MIN_OUTLIER_RATIO * max(magnitudes[-3], self.resolution):
            return "an outlier"
        if self.name == "fan":
            is_steady = self.left_spread < self.middle_spread < MAX_FAN_MIDDLE_RATIO * self.right_spread
            return None if is_steady and self.degree == self.fitted_degree else "an uneven spread"
        spreads = self.left_spread, self.middle_spread, self.right_spread
        if self.right_spread > MAX_EVEN_END_RATIO * self.left_spread or max(spreads) > MAX_EVEN_RATIO * min(
            spreads
        ):
            return "an uneven spread"
        if (
            self.relative_spreads[self.degree] > MAX_CLEARLY_ADEQUATE_SPREAD
            or self.relative_spreads.get(self.degree - 1, np.inf) < MIN_CLEARLY_INADEQUATE_SPREAD
        ):
            return "a borderline degree"
        if self.degree > max(2, self.fitted_degree) and self.count_turns() < self.degree - 1:
            return f"a degree-{self.degree} curve with fewer than {self.degree - 1} turns"
        return None

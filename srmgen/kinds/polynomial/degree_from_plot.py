"""The simplest adequate model, read from a scatter plot or from the residuals of a lower degree."""

from typing import Self

import numpy as np
from numpy.polynomial import Legendre

from srmgen import figures
from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, choice, count, given, number
from srmgen.kinds.core.number_text import format_numbers
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct_count
from srmgen.kinds.polynomial._plot_pattern import MAX_DEGREE, PlotPattern
from srmgen.scenarios.scenario import compute_trend
from srmgen.stats.anova import compute_f_ratio
from srmgen.stats.detrending import remove_polynomial_trend
from srmgen.stats.exact import vector

POINT_COUNT = 60
PATTERNS_BY_FITTED_DEGREE = frozendict(
    {
        0: ("1", "2", "3", "4", "steps"),
        1: ("1", "2", "3", "4", "fan"),
        2: ("2", "3", "4", "5", "fan"),
    }
)
RESIDUAL_PLOT_DEGREES = (1, 2)  # the values of fitted_degree above level 1
RSS_DIGITS = 3
# A pattern is drawn on a standardized scale, where x and y are both about -1 to 1.
NOISE_SD = 0.09
STEP_HEIGHTS = (-0.9, 0.0, 0.9)
STEP_CUTS = (-0.35, 0.3)
FAN_SLOPE, FAN_INTERCEPT = 3, 3.2  # of the factor on the noise, which stays positive
AXIS_HALF_WIDTH = 1.1  # keeps the points inside the scenario's range of x
PREDICTOR_RANGE = (1, 10)
RESPONSE_SCALE_RANGE = (1.3, 2)  # times the geometric center of the scenario's range of y
RELATIVE_AMPLITUDE = 0.4
# A drawn curve must be clearer than a pinned one.
MAX_DRAWN_END_SPREAD_RATIO = 1.4
MAX_DRAWN_RELATIVE_SPREAD = 1.1


def _draw_pattern(rng: Random, pattern: str, grid: np.ndarray) -> np.ndarray:
    """Draw standardized responses on `grid` that show `pattern`: "steps", "fan" or a degree."""
    noise = np.array([rng.normal(0, NOISE_SD) for _ in grid])
    if pattern == "steps":
        return np.array(rng.shuffled(STEP_HEIGHTS))[np.searchsorted(STEP_CUTS, grid)] + noise / 2
    if pattern == "fan":
        return noise * (FAN_SLOPE * grid + FAN_INTERCEPT)
    return rng.sign() * Legendre.basis(int(pattern))(grid) + noise


def _compute_rounded_rss(x: np.ndarray, y: np.ndarray, degrees: tuple[int, int]) -> Vector:
    """Return the residual sum of squares of `y` on `x` for each of `degrees`, to RSS_DIGITS digits."""
    sums = [np.square(remove_polynomial_trend(x - x.mean(), y, degree)).sum() for degree in degrees]
    return vector(float(f"{value:.{RSS_DIGITS}g}") for value in sums)


class DegreeFromPlot(Kind):
    """Variants: a plot of the data, or a plot of the residuals from a fit of `fitted_degree`.

    With `rss`, the degree that the residuals show is tested against `fitted_degree`.
    """

    setting: Setting
    fitted_degree: int = given(
        "Degree of the model whose residuals are plotted; 0 to plot the data", minimum=0, maximum=2
    )
    x: tuple[float, ...] = given(
        "Predictor values, in any order and with any repeats", length=(12, MAX_LIST_LENGTH)
    )
    y: tuple[float, ...] = given("Responses, or residuals if 'fitted_degree' is above 0")
    rss: Vector = given(
        "Residual sums of squares of the fit of 'fitted_degree' and of the adequate one, for an F test",
        default=(),
        above=0,
        length=2,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        fitted_degree = 0 if level == 1 else rng.choice(RESIDUAL_PLOT_DEGREES)
        patterns = PATTERNS_BY_FITTED_DEGREE[fitted_degree]
        # The F test of level 3 needs a pattern that a higher degree removes.
        pattern = rng.choice(patterns[1:-1] if level == 3 else patterns)
        grid = np.linspace(-1, 1, POINT_COUNT)
        shape = _draw_pattern(rng, pattern, grid)
        slopes = [compute_trend(grid, shape)] if fitted_degree == 0 else []
        setting = Setting.draw(rng, x=PREDICTOR_RANGE, slopes=slopes)
        x = setting.x.low + (grid + AXIS_HALF_WIDTH) / (2 * AXIS_HALF_WIDTH) * (
            setting.x.high - setting.x.low
        )
        scale = (setting.y.low * setting.y.high) ** 0.5 * rng.uniform(*RESPONSE_SCALE_RANGE)
        if fitted_degree == 0:
            y = scale * (1 + RELATIVE_AMPLITUDE * shape)
        else:
            y = scale * (RELATIVE_AMPLITUDE * remove_polynomial_trend(x, shape, fitted_degree))
        rss = _compute_rounded_rss(x, y, (fitted_degree, int(pattern))) if level == 3 else ()
        return cls(
            setting=setting,
            fitted_degree=fitted_degree,
            x=tuple(x.round(2).tolist()),
            y=tuple(y.round(2).tolist()),
            rss=rss,
        )

    def validate_givens(self) -> None:
        self.require_equal_lengths("x", "y")
        require_distinct_count("x", self.x, MAX_DEGREE + 1)
        require_distinct_count("y", self.y, 2)
        x, y = np.array(self.x), np.array(self.y)
        max_spacing = np.diff(np.sort(x)).max()
        self.require_given(
            "x",
            max_spacing <= np.ptp(x) / 3,
            f"must have no gap above a third of its range; got {max_spacing:g}",
        )
        if self.fitted_degree > 0:
            fitted = y - remove_polynomial_trend(x - x.mean(), y, self.fitted_degree)
            requirement = f"must be residuals, with no trend of degree {self.fitted_degree} or lower"
            self.require_given("y", np.linalg.norm(fitted) < np.linalg.norm(y) / 4, requirement)
        if self.rss:
            self.require_given("rss", self.fitted_degree > 0, "needs a 'fitted_degree' above 0")
            requirement = f"must be decreasing; got {format_numbers(self.rss)}"
            self.require_given("rss", self.rss[0] > self.rss[1], requirement)
        ambiguity = PlotPattern(self.x, self.y, self.fitted_degree).find_ambiguity()
        self.require_given(
            "y", ambiguity is None, f"must show one clear pattern against 'x'; got {ambiguity}"
        )

    def solve(self) -> Asks:
        self.shows_residuals = self.fitted_degree > 0
        plot = PlotPattern(self.x, self.y, self.fitted_degree)
        self.degree, self.pattern, self.step_count = plot.degree, plot.name, plot.step_count
        self.turn_count = plot.count_turns()
        if self.pattern.isdigit():
            max_ratio = MAX_DRAWN_END_SPREAD_RATIO
            self.prefer(plot.left_spread / max_ratio < plot.right_spread < max_ratio * plot.left_spread)
            self.prefer(plot.relative_spreads[self.degree] < MAX_DRAWN_RELATIVE_SPREAD)
        options = PATTERNS_BY_FITTED_DEGREE[self.fitted_degree]
        requirement = f"must show one of the patterns {', '.join(options)}; got {self.pattern}"
        self.require_given("y", self.pattern in options, requirement)
        is_curved = self.pattern.isdigit() and self.degree > max(1, self.fitted_degree)
        if self.rss:
            self.require_given("rss", is_curved, "needs residuals 'y' that show a missing power of x")
            yield from self._ask_test()
            return
        yield choice(
            "model",
            self.pattern,
            options,
            ordered=True,
            mistakes={
                "turns-equal-degree": str(self.degree - 1) if is_curved else None,
                "curve-needs-a-tree": "steps" if is_curved else None,
                "curvature-read-as-spread": "fan" if is_curved else None,
                "more-terms-than-needed": str(self.degree + 1) if self.pattern.isdigit() else None,
                "spread-read-as-curvature": str(self.degree + 1) if self.pattern == "fan" else None,
                "noise-read-as-pattern": None if is_curved else "fan" if self.shows_residuals else "steps",
                "ignored-pattern": None if self.pattern.isdigit() else str(max(1, self.fitted_degree)),
                "jumps-read-as-bends": "3" if self.pattern == "steps" else None,
            },
        )

    def _ask_test(self) -> Asks:
        degree, (reduced_rss, rss), n = self.degree, self.rss, len(self.x)
        added_count, decrease = degree - self.fitted_degree, reduced_rss - rss

        def compute_f(degree: Number) -> Number:
            return compute_f_ratio(decrease, degree - self.fitted_degree, rss, n - degree - 1)

        mistakes = {"turns-equal-degree": degree - 1, "more-terms-than-needed": degree + 1}
        yield count("degree", degree, low=self.fitted_degree + 1, intermediate=True, mistakes=mistakes)
        self.f = compute_f(degree)
        yield number(
            "f",
            self.f,
            low=0,
            follows=compute_f,
            mistakes={
                "turns-equal-degree": compute_f(degree - 1) if added_count > 1 else None,
                "more-terms-than-needed": compute_f(degree + 1),
                "all-terms-in-numerator": compute_f_ratio(decrease, degree, rss, n - degree - 1),
                "smaller-model-in-denominator": compute_f_ratio(
                    decrease, added_count, reduced_rss, n - self.fitted_degree - 1
                ),
                "decrease-not-divided": compute_f_ratio(decrease, 1, rss, n - degree - 1),
            },
        )

    def data_figure(self) -> figures.Figure:
        """Return the scatter plot of the responses or residuals against x."""
        if not self.shows_residuals:
            return figures.plot(
                [figures.points(self.x, self.y)], self.setting.x.axis_label, self.setting.y.axis_label
            )
        zero_line = figures.line([min(self.x), max(self.x)], [0, 0], style=1)
        return figures.plot(
            [zero_line, figures.points(self.x, self.y)], self.setting.x.axis_label, "Residual"
        )

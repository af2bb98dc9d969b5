"""Weighted least squares for a mean, a line through the origin, and a line."""

from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Setting, Vector, given, number, require
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.optional_givens import require_unset
from srmgen.sampling.residuals import draw_residuals
from srmgen.scenarios.scenario import PROPORTIONAL_SCENARIOS
from srmgen.stats.exact import added, dot, exact, mean, multiplied, rounded, scaled, times, total, vector
from srmgen.stats.weighted import fit_weighted_least_squares

SAMPLE_SIZE = 4
X_CHOICES = (1, 2, 3, 4, 5, 6, 8, 10)
EXPOSURE_CHOICES = (1, 1, 2, 2, 3, 4, 5, 6)
POWER_RANGE = (1, 2)
MEAN_RANGE = (10, 60)
INTERCEPT_RANGE = (6, 25)
SLOPE_RANGE = (1.5, 6, 0.5)
ORIGIN_SLOPE_OFFSET = 3  # keeps the responses positive without an intercept
MAX_RESIDUAL = 6
MIN_WEIGHTING_EFFECT = exact("0.01")  # relative change from the unweighted estimate
MISTAKE_DECIMAL_PLACES = 12
MAX_POWER = 4  # the weights must fit in a float


def _build_model(x: Vector, exposures: Vector, power: int) -> tuple[Matrix, Vector]:
    """Return the design and the weights: `exposures`, or 1 / `x`^`power` if there are none."""
    if not exposures:
        return tuple((value,) for value in x), tuple(1 / value**power for value in x)
    return tuple((1, value) for value in x) or ((1,),) * len(exposures), exposures


class WeightedLs(Kind):
    """Variants: a mean or a line weighted by exposures, or a line through the origin weighted by x."""

    setting: Setting
    y: Vector = given("Responses", length=(2, MAX_LIST_LENGTH))
    x: Vector = given("Predictor values; omit them for a model with only a mean", default=())
    exposures: Vector = given(
        "The variance is σ² over these. Without them the line has no intercept", default=(), above=0
    )
    power: int = given(
        "Without exposures, the variance is σ² times this power of x",
        default=0,
        minimum=-MAX_POWER,
        maximum=MAX_POWER,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        has_x, has_exposures = level > 1, level != 2
        x = vector(sorted(rng.sample(X_CHOICES, SAMPLE_SIZE))) if has_x else ()
        exposures = vector(rng.sample(EXPOSURE_CHOICES, SAMPLE_SIZE)) if has_exposures else ()
        power = 0 if has_exposures else rng.integer(*POWER_RANGE)
        design, weights = _build_model(x, exposures, power)
        if has_x and has_exposures:
            require(dot(weights, x) % total(weights) == 0)  # the weighted mean of x is an integer
        slope = rng.number(*SLOPE_RANGE) + (0 if has_exposures else ORIGIN_SLOPE_OFFSET)
        y_mean, intercept = rng.number(*MEAN_RANGE), rng.number(*INTERCEPT_RANGE)
        coefficients = {1: [y_mean], 2: [slope], 3: [intercept, slope]}[level]
        weighted_design = [scaled(row, weight) for row, weight in zip(design, weights, strict=True)]
        y = added(times(design, coefficients), draw_residuals(rng, weighted_design, MAX_RESIDUAL))
        require(min(y) > 0)
        if has_exposures:
            setting = Setting.draw(rng, x=x, y=y, slopes=[slope] if has_x else [])
        else:
            setting = PROPORTIONAL_SCENARIOS.draw(rng)
        return cls(setting=setting, y=y, x=x, exposures=exposures, power=power)

    def validate_givens(self) -> None:
        if self.x:
            self.require_equal_lengths("y", "x")
        if self.exposures:
            self.require_equal_lengths("y", "exposures")
            require_unset(self, "power", because_of="exposures")
            self.require_given("x", len(set(self.x)) != 1, "must have at least 2 distinct values")
            return
        self.require_given("x", any(self.x), "must have a nonzero value unless 'exposures' is given")
        for value in self.x:
            requirement = f"must give a positive variance when raised to 'power' = {self.power}; got {value}"
            self.require_given("x", value ** abs(self.power) > 0, requirement)

    def solve(self) -> Asks:
        self.has_x, self.has_exposures = bool(self.x), bool(self.exposures)
        self._fit_model()
        if not self.has_x:
            yield from self._solve_mean()
        elif self.has_exposures:
            yield from self._solve_line()
        else:
            yield from self._ask_slope(self.x, self.y)  # without an intercept, sums are about the origin

    def _fit_model(self) -> None:
        design, self.weights = _build_model(self.x, self.exposures, self.power)
        w = self.weights
        scale = min(1, 100 * min(w))  # dividing by it keeps each rounded root above 0
        weight_mistakes = {
            "unweighted-means": (1,) * len(w),
            "weights-equal-variances": tuple(1 / value for value in w),
            "root-weights": vector(round(float(value / scale) ** 0.5, 6) for value in w),
            "squared-weights": multiplied(w, w),
        }
        self.mistaken_fits = {
            name: fit_weighted_least_squares(design, self.y, weights)
            for name, weights in weight_mistakes.items()
        }
        self.fit = fit_weighted_least_squares(design, self.y, w)
        unweighted = self._list_mistakes(-1)["unweighted-means"]
        self.prefer(abs(unweighted - self.fit[-1]) > MIN_WEIGHTING_EFFECT * abs(self.fit[-1]))

    def _list_mistakes(self, index: int) -> dict[str, Number]:
        """Return the coefficient at `index` of each fit with incorrect weights."""
        return {name: rounded(fit[index], MISTAKE_DECIMAL_PLACES) for name, fit in self.mistaken_fits.items()}

    def _solve_mean(self) -> Asks:
        yield number("mean", self.fit[0], unit=self.setting.unit, mistakes=self._list_mistakes(0))

    def _solve_line(self) -> Asks:
        self.x_mean = x_mean = dot(self.weights, self.x) / total(self.weights)
        self.y_mean = y_mean = dot(self.weights, self.y) / total(self.weights)
        yield from self._ask_slope(tuple(x - x_mean for x in self.x), tuple(y - y_mean for y in self.y))
        mistakes = self._list_mistakes(0)
        mistakes["plain-means-for-intercept"] = mean(self.y) - self.fit[1] * mean(self.x)
        yield number(
            "intercept", self.fit[0], follows=lambda slope: y_mean - slope * x_mean, mistakes=mistakes
        )

    def _ask_slope(self, dx: Vector, dy: Vector) -> Asks:
        self.dx, self.dy = dx, dy
        self.weighted_products = multiplied(multiplied(self.weights, dx), dy)
        self.weighted_squares = multiplied(multiplied(self.weights, dx), dx)
        yield number("slope", self.fit[-1], mistakes=self._list_mistakes(-1))

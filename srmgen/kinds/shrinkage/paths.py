"""Reading plots against a tuning parameter: coefficient paths, and the parts of the error."""

from itertools import pairwise
from math import sqrt
from typing import Literal, Self, get_args

from srmgen import figures
from srmgen.kinds import Asks, Kind, Matrix, Random, Setting, best_of, choice, given
from srmgen.kinds.core.validation.lists import require_distinct, require_length
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.shrinkage._curve_shapes import validate_coefficient_paths, validate_error_curves
from srmgen.stats.conversions import as_fraction
from srmgen.stats.exact import exact
from srmgen.stats.shrinkage import apply_soft_threshold

GRID = figures.grid(0, 1, 41)
PANELS = "PQRST"
PATHS = ("ridge-lambda", "ridge-budget", "lasso-lambda", "lasso-budget", "subset-size")
ERRORS: tuple[Literal["training", "test", "variance", "bias", "irreducible"], ...] = (
    "training",
    "test",
    "variance",
    "bias",
    "irreducible",
)
# The entries that a distractor of the matching gets wrong.
type Misreading = Literal[
    "axis", "bias", "variance", "axis-bias", "axis-variance", "bias-variance", "axis-bias-variance"
]
MISREADINGS: tuple[Misreading, ...] = get_args(Misreading.__value__)
MISTAKE_BY_ENTRY = frozendict(
    axis="budget-read-as-lambda", bias="training-error-as-bias", variance="test-error-as-variance"
)
DISTRACTOR_COUNT = 4
AXES: tuple[Literal["lambda", "budget"], ...] = ("lambda", "budget")
MAX_PATH_COUNT = 4  # a figure has one more line style, which the zero line takes
X_TICKS = [(0.0, "0"), (1.0, "large")]

MAX_PATH_PENALTY = 2
FULL_MODEL_WIDTH = 0.99  # in steps; below 1, so the last point does not start another step
MAX_THRESHOLD_RATIO = 1.1  # to the largest coefficient, so every path reaches 0
COEFFICIENT_RANGE_WIDTH = 0.8
COEFFICIENT_LOWER_BOUNDS = (2.4, 4.8, 7.2)
NOISE_RANGE = (10, 40)
OLS_VARIANCE_RANGE = (0.55, 0.65)  # as a fraction of the noise
SIGNAL_RANGE = (0.8, 1.0)
MAX_ERROR_PENALTY = 4


def compute_coefficients(path: str, full: list[float], position: float) -> list[float]:
    """Return the `full` coefficients, shrunk to `position` (0 to 1) on `path`, in an orthogonal design."""
    magnitudes = sorted(map(abs, full), reverse=True)
    if path.startswith("ridge"):
        return [
            b * (sqrt(position) if path == "ridge-budget" else 1 / (1 + MAX_PATH_PENALTY * position))
            for b in full
        ]
    if path == "subset-size":
        return [b * (magnitudes.index(abs(b)) < int(position * (len(full) + FULL_MODEL_WIDTH))) for b in full]
    if path == "lasso-lambda":
        return [float(apply_soft_threshold(b, MAX_THRESHOLD_RATIO * position * magnitudes[0])) for b in full]
    threshold = max(
        (sum(magnitudes[:count]) - position * sum(magnitudes)) / count for count in range(1, len(full) + 1)
    )
    return [float(apply_soft_threshold(b, threshold)) for b in full]


def compute_errors(shrinkage_factor: float, noise: float, ols_variance: float, signal: float) -> list[float]:
    """Return the `ERRORS` of ridge regression at `shrinkage_factor`.

    `noise` is the error variance, `ols_variance` the variance with no shrinkage, and `signal` the squared
    bias with full shrinkage.
    """
    variance, bias = (
        ols_variance * shrinkage_factor * shrinkage_factor,
        signal * (1 - shrinkage_factor) * (1 - shrinkage_factor),
    )
    return [
        noise - ols_variance + bias * (1 + ols_variance / signal),
        noise + variance + bias,
        variance,
        bias,
        noise,
    ]


class Paths(Kind):
    """Read plots of `curves`. Variants: coefficient paths, the error curve that `wanted` names, and a
    matching of the axis, squared bias and variance, with `misreadings`.
    """

    setting: Setting
    curves: Matrix = given("Heights of each curve at 41 evenly spaced points", length=(2, 5))
    wanted: Literal["", "training", "test", "variance", "bias", "irreducible"] = given(
        "The error curve to find. Without it or 'misreadings', the curves are coefficient paths", default=""
    )
    axis: Literal["", "lambda", "budget"] = given(
        "The horizontal axis of error curves, if it is stated", default=""
    )
    misreadings: tuple[Misreading, ...] = given(
        "In place of 'wanted', to match the axis, squared bias and variance: each distractor's errors",
        default=(),
        length=DISTRACTOR_COUNT,
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        return cls._draw_coefficient_paths(rng) if level == 2 else cls._draw_error_curves(rng, level)

    @classmethod
    def _draw_coefficient_paths(cls, rng: Random) -> Self:
        path, signs = rng.choice(PATHS), rng.shuffled([1, -1, rng.sign()])
        full = [
            sign * rng.uniform(low, low + COEFFICIENT_RANGE_WIDTH)
            for sign, low in zip(signs, COEFFICIENT_LOWER_BOUNDS, strict=True)
        ]
        rows = [compute_coefficients(path, full, position) for position in GRID]
        return cls(setting=Setting.draw(rng), curves=cls._draw_curve_order(rng, rows))

    @classmethod
    def _draw_error_curves(cls, rng: Random, level: int) -> Self:
        noise, axis, error = (
            rng.integer(*NOISE_RANGE),
            rng.choice(AXES),
            rng.choice(ERRORS),
        )
        ols_variance, signal = noise * rng.uniform(*OLS_VARIANCE_RANGE), noise * rng.uniform(*SIGNAL_RANGE)
        factors = [
            sqrt(position) if axis == "budget" else 1 / (1 + MAX_ERROR_PENALTY * position)
            for position in GRID
        ]
        rows = [compute_errors(factor, noise, ols_variance, signal) for factor in factors]
        return cls(
            setting=Setting.draw(rng),
            curves=cls._draw_curve_order(rng, rows),
            wanted=error if level == 1 else "",
            axis=axis if level == 1 else "",
            misreadings=tuple(rng.sample(MISREADINGS, DISTRACTOR_COUNT)) if level == 3 else (),
        )

    @staticmethod
    def _draw_curve_order(rng: Random, rows: list[list[float]]) -> Matrix:
        """Return the columns of `rows`, rounded to hundredths, in random order."""
        # Shuffling the indexes, and not the curves, gives outcomes that a version can repeat.
        order = rng.shuffled(range(len(rows[0])))
        return tuple(tuple(exact(round(100 * row[index])) / 100 for row in rows) for index in order)

    def validate_givens(self) -> None:
        require_row_length(self, "curves", len(GRID))
        require_distinct("misreadings", self.misreadings)
        self.require_given(
            "misreadings",
            not (self.misreadings and (self.wanted or self.axis)),
            "must be omitted with 'wanted' or 'axis'",
        )
        if self.wanted or self.misreadings:
            require_length(self, "curves", len(ERRORS), "type of error")
        else:
            requirement = f"must hold at most {MAX_PATH_COUNT} coefficient paths; got {len(self.curves)}"
            self.require_given("curves", len(self.curves) <= MAX_PATH_COUNT, requirement)

    def solve(self) -> Asks:
        self.shows_errors = bool(self.wanted or self.misreadings)
        self.heights = [[float(as_fraction(value)) for value in curve] for curve in self.curves]
        yield from self._solve_error_curves() if self.shows_errors else self._solve_coefficient_paths()

    def _require_axis(self, expected_axis: str) -> None:
        self.require_given(
            "axis",
            self.axis in ("", expected_axis),
            f"must be '{expected_axis}', which 'curves' shows; got '{self.axis}'",
        )

    def _solve_coefficient_paths(self) -> Asks:
        self.starts_at_zero = starts_at_zero = not any(curve[0] for curve in self.heights)
        has_selection = any(0 < column.count(0) < len(column) for column in zip(*self.heights, strict=True))
        is_discrete = all(len(set(curve)) <= 2 for curve in self.heights)
        method, other = ("lasso", "ridge") if has_selection else ("ridge", "lasso")
        axis, opposite_axis = ("budget", "lambda") if starts_at_zero else ("lambda", "budget")
        self.path = "subset-size" if is_discrete else f"{method}-{axis}"
        self._require_axis(axis)
        if self.pinned:
            validate_coefficient_paths(self, self.heights, self.path)
        mistakes = {
            "budget-read-as-lambda": f"{method}-{opposite_axis}",
            "ridge-hits-zero": f"{other}-{axis}",
            "jumps-and-shrinkage-confused": "lasso-budget" if is_discrete else "subset-size",
        }
        yield choice("path", self.path, PATHS, mistakes=mistakes)

    def _solve_error_curves(self) -> Asks:
        curves = dict(zip(PANELS, self.heights, strict=True))
        flat = best_of({name: max(curve) - min(curve) for name, curve in curves.items()})
        test = best_of({name: min(curve) for name, curve in curves.items()}, largest=True)
        rest = [name for name in curves if name not in (flat, test)]
        rising = [name for name in rest if curves[name][-1] > curves[name][0]]
        self.direction = "lambda" if len(rising) == 2 else "budget"
        together = rising if len(rising) == 2 else [name for name in rest if name not in rising]
        requirement = (
            "must include, besides a flat and a highest curve, 2 that move together and 1 against them"
        )
        self.require_given("curves", len(rest) == 3 and len(together) == 2, requirement)
        bias, training = sorted(together, key=lambda name: min(curves[name]))
        self.require_given(
            "curves",
            min(curves[bias]) < min(curves[training]),
            "must have a training error above the squared bias",
        )
        (variance,) = set(rest) - set(together)
        self.panel = panel = dict[str, str](zip(ERRORS, (training, test, variance, bias, flat), strict=True))
        if self.pinned:
            validate_error_curves(
                self, {error: curves[name] for error, name in panel.items()}, self.direction
            )
        self._require_axis(self.direction)
        opposite_axis = "budget" if self.direction == "lambda" else "lambda"
        if self.misreadings:
            yield from self._solve_matching(opposite_axis)
            return
        if not self.axis:
            yield choice("axis", self.direction, AXES, mistakes={"budget-read-as-lambda": opposite_axis})
        mistakes = {
            "budget-read-as-lambda": {"variance": bias, "bias": variance, "training": variance}.get(
                self.wanted
            ),
            "training-error-u-shaped": {"training": test, "test": training}.get(self.wanted),
            "test-error-as-variance": {"test": variance, "variance": test}.get(self.wanted),
            "training-error-as-bias": {"training": bias, "bias": training}.get(self.wanted),
            "noise-depends-on-fit": variance if self.wanted == "irreducible" else flat,
            "noise-as-test-error": test if self.wanted == "irreducible" else None,
        }
        yield choice("curve", panel[self.wanted], PANELS, ordered=True, mistakes=mistakes)

    def _solve_matching(self, opposite_axis: str) -> Asks:
        """Ask for the axis and two plots. Each of `misreadings` replaces some entries of the key."""
        key = {"axis": self.direction, "bias": self.panel["bias"], "variance": self.panel["variance"]}
        misread = {"axis": opposite_axis, "bias": self.panel["training"], "variance": self.panel["test"]}
        options = ["-".join(key.values())]
        mistakes: dict[str, str] = {}
        for entries in sorted((misreading.split("-") for misreading in self.misreadings), key=len):
            options.append("-".join((misread if entry in entries else key)[entry] for entry in key))
            unused_names = [
                MISTAKE_BY_ENTRY[entry] for entry in entries if MISTAKE_BY_ENTRY[entry] not in mistakes
            ]
            if unused_names:
                mistakes[unused_names[0]] = options[-1]
        yield choice("matching", options[0], options, mistakes=mistakes)

    def paths_figure(self) -> figures.Figure:
        """Return the plot of the coefficient paths."""
        layers = [figures.line([0, 1], [0, 0], name="Zero line", style=4)]
        for style, curve in enumerate(self.heights):
            vertices = list(zip(GRID, curve, strict=True))
            if self.path == "subset-size":
                vertices = [(x, y) for (x0, y), (x1, _) in pairwise(vertices) for x in (x0, x1)]
            layers.append(
                figures.line(*zip(*vertices, strict=True), name=f"Predictor {style + 1}", style=style)
            )
        return figures.Figure([figures.Panel(layers, "Tuning value", "Coefficient", x_ticks=X_TICKS)])

    def errors_figure(self) -> figures.Figure:
        """Return one panel for each error curve."""
        label, panels = {"lambda": "λ", "budget": "Budget s", "": "Tuning value"}[self.axis], []
        for name, curve in zip(PANELS, self.heights, strict=True):
            low, high = min(curve), max(curve)
            low, high = (0.97 * low, 1.03 * high) if name == self.panel["test"] else (0, 1.2 * high)
            layers = [figures.line(GRID, curve)]
            panels.append(
                figures.Panel(layers, label, title=f"Plot {name}", x_ticks=X_TICKS, y_range=(low, high))
            )
        return figures.Figure(panels)

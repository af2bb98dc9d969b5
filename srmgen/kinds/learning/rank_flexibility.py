"""Ordering models by flexibility, and naming the curves that flexibility moves."""

from collections.abc import Sequence
from itertools import groupby, pairwise, permutations
from typing import Literal, Self

from srmgen import figures
from srmgen.kinds import Asks, Kind, Matrix, Random, Setting, choice, given
from srmgen.kinds.core.filters import text_table
from srmgen.kinds.core.number_text import find_common_decimal_places
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.stats.exact import exact, rounded

type Method = Literal["mean", "ridge", "lasso", "pcr", "forward", "ols", "polynomial"]
type Measure = Literal["flexibility", "bias", "variance", "training", "test"]
type Axis = Literal["flexibility", "penalty"]

NAMES = "PQRSTU"
PREDICTOR_COUNT = 12  # as the template states
SUM_TOLERANCE = 0.05  # of the test MSE, by which it may differ from the sum of its three parts
VALUE_RANGES = frozendict(
    pcr=(1, PREDICTOR_COUNT), forward=(1, PREDICTOR_COUNT), polynomial=(2, MAX_LIST_LENGTH)
)
CURVE_MEASURES: tuple[Measure, ...] = ("bias", "variance", "training", "test")
# Each method's tier of flexibility, and whether a larger tuning value increases (1) or decreases (-1) it.
METHODS = frozendict(
    mean=(0, 0), ridge=(1, -1), lasso=(1, -1), pcr=(1, 1), forward=(1, 1), ols=(2, 0), polynomial=(3, 1)
)
PENALTIES = (1, 2, 5, 10, 20, 50, 100, 200)
# The mistake id for each pair of the expected curve and the selected curve.
MISTAKE_BY_CURVE_PAIR = frozendict(
    {
        ("training", "test"): "training-error-u-shaped",
        ("test", "training"): "test-error-always-falls",
        ("bias", "variance"): "bias-variance-swapped",
        ("variance", "bias"): "bias-variance-swapped",
        ("bias", "training"): "bias-for-training-error",
        ("training", "bias"): "bias-for-training-error",
        ("variance", "noise"): "noise-for-variance",
        ("test", "variance"): "variance-for-test-error",
    }
)

NOISE_RANGE = (4, 12)
MAX_BIAS_RANGE = (1.3, 1.8)  # squared, as a multiple of the noise
MAX_VARIANCE_RANGE = (0.66, 0.76)  # below 1, so the training error stays positive
VARIANCE_EXPONENT_RANGE = (2, 3)
CURVE_POINT_COUNT = 21
BIAS_EXPONENT = 3
MIN_HEIGHT = 0.02
ASKED_CURVE_COUNT = 2
TUNED_METHODS = ("ridge", "lasso", "lasso", "pcr", "forward")
TERM_COUNTS = range(1, 10)
TUNED_MODEL_COUNT_BY_LEVEL = frozendict({1: 3, 3: 2})
DEGREE_RANGE = (2, 3)
TUNING_ROW_COUNT = 4
MIN_TUNING_ERROR_RANGE = (20, 60, 0.1)
TUNING_ERROR_GROWTH_RANGE = (0.02, 0.05, 0.005)  # for each row of distance from the minimum


def rank_model(method: Method, value: int) -> tuple[int, int]:
    """Return a sort key that increases with the flexibility of `method` at the tuning `value`."""
    tier, direction = METHODS[method]
    if tier == 1 and value == (0 if direction < 0 else PREDICTOR_COUNT):
        return METHODS["ols"]  # no regularization
    return tier, direction * value


class RankFlexibility(Kind):
    """Variants: order `methods` by a measure, and identify the error `curves` in a plot."""

    setting: Setting
    methods: tuple[Method, ...] = given("Method of each model to order", default=(), length=(2, 6))
    values: tuple[int, ...] = given(
        "Each method's penalty, number of terms or degree; unused for 'mean' and 'ols'", default=(), minimum=0
    )
    asked: tuple[Measure, ...] = given(
        "The measure to order by, or the curves to identify", default=("flexibility",), length=(1, 4)
    )
    curves: tuple[tuple[float, ...], ...] = given(
        "Heights of the five error curves, in any order, in place of 'methods'",
        default=(),
        minimum=0,
        length=5,
    )
    axis: Axis = given("What increases along the curves", default="flexibility")
    tuning_errors: Matrix = given(
        "Rows of [tuning value, validation-set MSE, cross-validation MSE], to select two of 'values'",
        default=(),
        minimum=0,
        length=(2, 10),
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        setting = Setting.draw(rng)
        return cls._draw_curves(rng, setting) if level == 2 else cls._draw_ordering(rng, level, setting)

    @classmethod
    def _draw_curves(cls, rng: Random, setting: Setting) -> Self:
        noise = rng.integer(*NOISE_RANGE)
        max_bias, max_variance = rng.uniform(*MAX_BIAS_RANGE), rng.uniform(*MAX_VARIANCE_RANGE)
        axis: Axis = rng.choice(("flexibility", "penalty"))
        exponent = rng.integer(*VARIANCE_EXPONENT_RANGE)
        positions = figures.grid(0, 1, CURVE_POINT_COUNT)[:: 1 if axis == "flexibility" else -1]
        pairs = [
            (max_bias * (1 - x) ** BIAS_EXPONENT + MIN_HEIGHT, max_variance * x**exponent + MIN_HEIGHT)
            for x in positions
        ]
        rows = [(bias, variance, 1, 1 + bias + variance, 1 + bias - variance) for bias, variance in pairs]
        curves = [tuple(round(noise * height, 3) for height in curve) for curve in zip(*rows, strict=True)]
        asked = rng.sample(CURVE_MEASURES, ASKED_CURVE_COUNT)
        return cls(setting=setting, asked=tuple(asked), curves=tuple(rng.shuffled(curves)), axis=axis)

    @classmethod
    def _draw_ordering(cls, rng: Random, level: int, setting: Setting) -> Self:
        method = rng.choice(TUNED_METHODS)
        grid = rng.sample(PENALTIES if METHODS[method][1] < 0 else TERM_COUNTS, TUNING_ROW_COUNT)
        values = grid[: TUNED_MODEL_COUNT_BY_LEVEL[level]]
        models = [*((method, value) for value in values), ("ols", 0)]
        if level == 3:
            models.append(rng.choice((("mean", 0), ("polynomial", rng.integer(*DEGREE_RANGE)))))
        methods, tuning = zip(*rng.shuffled(models), strict=True)
        measure: Measure = "flexibility" if level == 1 else rng.choice(("bias", "variance", "training"))
        kind = cls(setting=setting, methods=methods, values=tuning, asked=(measure,))
        if level == 3:
            kind.tuning_errors = kind._draw_tuning_errors(rng, sorted(grid))
        return kind

    def _draw_tuning_errors(self, rng: Random, grid: list[int]) -> Matrix:
        """Draw, for each tuned model, U-shaped errors over `grid` that are least at its value."""
        minimum, columns = rng.number(*MIN_TUNING_ERROR_RANGE), []
        for index in self._list_tuned_indexes():
            best_row, growth = grid.index(self.values[index]), rng.number(*TUNING_ERROR_GROWTH_RANGE)
            minimum *= 1 + rng.signed(*TUNING_ERROR_GROWTH_RANGE)
            columns.append(
                [rounded(minimum * (1 + growth) ** abs(row - best_row), 1) for row in range(len(grid))]
            )
        return tuple(zip(map(exact, grid), *columns, strict=True))

    def _list_tuned_indexes(self) -> list[int]:
        return [index for index, method in enumerate(self.methods) if METHODS[method][0] == 1]

    def _validate_tuning_errors(self) -> None:
        require_row_length(self, "tuning_errors", 3)
        require_distinct("tuning_errors", [row[0] for row in self.tuning_errors])
        indexes = self._list_tuned_indexes()
        requirement = f"needs exactly 2 tuned models in 'methods'; got {len(indexes)}"
        self.require_given("tuning_errors", len(indexes) == 2, requirement)
        for column, index in enumerate(indexes, 1):
            minimum = min(row[column] for row in self.tuning_errors)
            best_values = [row[0] for row in self.tuning_errors if row[column] == minimum]
            requirement = (
                f"must have the one least entry of column {column} at the value {self.values[index]}"
            )
            self.require_given("tuning_errors", best_values == [self.values[index]], requirement)

    def validate_givens(self) -> None:
        self.require_variant(("methods", "values"), ("methods", "values", "tuning_errors"), ("curves",))
        require_distinct("asked", self.asked)
        actual = ", ".join(self.asked)
        if self.curves:
            requirement = f"must hold only {', '.join(CURVE_MEASURES)} with 'curves'; got {actual}"
            self.require_given("asked", "flexibility" not in self.asked, requirement)
            require_row_length(self, "curves", 3, MAX_LIST_LENGTH)
            return
        requirement = f"must be one of flexibility, bias, variance or training with 'methods'; got {actual}"
        self.require_given("asked", len(self.asked) == 1 and "test" not in self.asked, requirement)
        self.require_equal_lengths("methods", "values")
        regularized = sorted({method for method in self.methods if METHODS[method][0] == 1})
        requirement = f"must not mix methods that have no order of flexibility; got {', '.join(regularized)}"
        self.require_given("methods", len(regularized) < 2, requirement)
        for method, value in zip(self.methods, self.values, strict=True):
            low, high = VALUE_RANGES.get(method, (value, value))
            self.require_given(
                "values", low <= value <= high, f"must be {low} to {high} for {method}; got {value}"
            )
        if self.tuning_errors:
            self._validate_tuning_errors()

    def solve(self) -> Asks:
        self.has_curves = len(self.curves) > 0
        yield from self._solve_curves() if self.has_curves else self._solve_ordering()

    def _solve_ordering(self) -> Asks:
        ranks = list(map(rank_model, self.methods, self.values, strict=True))
        self.require_given(
            "values", len(set(ranks)) == len(ranks), "must not make two of 'methods' the same fit"
        )
        self.names = NAMES[: len(ranks)]
        self.tuned_indexes = self._list_tuned_indexes() if self.tuning_errors else []
        self.error_places = find_common_decimal_places(
            [error for row in self.tuning_errors for error in row[1:]], minimum=1
        )
        self.ascending_order = self._sort_names(ranks)
        self.sort_direction = sort_direction = -1 if self.asked[0] in ("bias", "training") else 1
        shrinks = any(METHODS[name][1] < 0 for name in self.methods)
        regularized_above_ols = self._sort_names([(2.5 if tier == 1 else tier, rank) for tier, rank in ranks])
        tuning_reversed = self._sort_names([(tier, -rank) for tier, rank in ranks])
        reverse = {"flexibility": "order-reversed", "training": "training-error-rises"}
        mistakes = {
            reverse.get(self.asked[0], "bias-variance-swapped"): self.ascending_order[::-sort_direction],
            "tuning-reversed": tuning_reversed[::sort_direction],
            "lasso-more-flexible-than-ols"
            if shrinks
            else "reduction-adds-flexibility": regularized_above_ols[::sort_direction],
        }
        # A distractor's reverse is offered too; otherwise the only mirrored pair would contain the key.
        offered = {
            self.ascending_order[::sort_direction],
            *mistakes.values(),
            tuning_reversed[::-sort_direction],
        }
        orders = sorted(offered) if len(offered) == 5 else map("".join, permutations(self.names))
        yield choice("order", self.ascending_order[::sort_direction], orders, mistakes=mistakes)

    @staticmethod
    def _sort_names(ranks: Sequence[tuple[float, int]]) -> str:
        return "".join(name for _, name in sorted(zip(ranks, NAMES[: len(ranks)], strict=True)))

    def _solve_curves(self) -> Asks:
        self.flexible_end_index = flexible_end_index = -1 if self.axis == "flexibility" else 0
        is_legible = len({curve[flexible_end_index] for curve in self.curves}) == 5
        self.require_given(
            "curves", is_legible, "must differ at the most flexible fit, where they are labeled"
        )
        self.curve_by_measure = self._identify_curves()
        variance = self.curves[self.curve_by_measure["variance"] - 1]
        self.starts_near_zero = min(variance) < max(variance) / 5
        for name in self.asked:
            mistakes = {
                mistake_id: self.curve_by_measure[selected]
                for (expected, selected), mistake_id in MISTAKE_BY_CURVE_PAIR.items()
                if expected == name
            }
            yield choice(
                name,
                self.curve_by_measure[name],
                range(1, 6),
                ordered=True,
                standalone=True,
                mistakes=mistakes,
            )

    def _identify_curves(self) -> dict[str, int]:
        """Return the number, from 1, of each measure's curve, as its shape shows."""
        curves = [curve if self.flexible_end_index else curve[::-1] for curve in self.curves]
        # Runs of rises (1) and falls (-1) as flexibility grows.
        shapes = [
            [sign for sign, _ in groupby(1 if b > a else -1 for a, b in pairwise(curve) if a != b)]
            for curve in curves
        ]
        order = sorted(range(5), key=lambda index: (shapes[index], curves[index][0]))
        requirement = "must be one flat, two falling, one U-shaped and one rising as flexibility grows"
        self.require_given("curves", sorted(shapes) == [[], [-1], [-1], [-1, 1], [1]], requirement)
        noise, bias, training, test, variance = (curves[index] for index in order)
        is_sum = all(
            abs(sum(parts) - height) <= SUM_TOLERANCE * height
            for height, *parts in zip(test, noise, bias, variance, strict=True)
        )
        requirement = (
            "must have a U-shaped curve that is the sum of the flat, rising and lower falling curves"
        )
        self.require_given("curves", is_sum and bias[0] < training[0], requirement)
        measures = ("noise", "bias", "training", "test", "variance")
        return {measure: index + 1 for measure, index in zip(measures, order, strict=True)}

    def curves_figure(self) -> figures.Figure:
        """Return the plot of `curves`, with a table of their heights as its text form."""
        x = figures.grid(0, 10, len(self.curves[0]))
        layers = [figures.line(x, curve, style=style) for style, curve in enumerate(self.curves)]
        ends = [curve[self.flexible_end_index] for curve in self.curves]
        layers.append(figures.labels([10.35 if self.flexible_end_index else -0.35] * 5, ends, "12345"))
        label = "Flexibility" if self.flexible_end_index else "Penalty λ"
        panel = figures.Panel(
            layers, label, "Squared error", x_ticks=[(0, "Low"), (10, "High")], x_range=(-0.8, 10.8)
        )
        stride = 4 if len(x) % 4 == 1 else 1  # the last column must be the last point
        rows = [
            [f"Curve {n}", *(f"{y:.1f}" for y in curve[::stride])] for n, curve in enumerate(self.curves, 1)
        ]
        header = [label, "Low", *["..."] * (len(rows[0]) - 3), "High"]
        return figures.Figure([panel], text_table([header, *rows]))

"""Ridge or the lasso in budget form, solved by searching a table of RSS values."""

from collections.abc import Callable
from typing import NamedTuple, Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Setting, Vector, given, number, numbers
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.kinds.core.validation.lists import require_distinct
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.stats.exact import dot, vector
from srmgen.stats.shrinkage import METHODS, Method, compute_penalty, get_other_method

GRID_SIZE_BY_LEVEL = (4, 5, 5)
MIN_OLS_SLOPE_TENTHS = 15
OLS_EDGE_MARGIN_TENTHS = 5
ROW_COUNT_RANGE = (8, 20)
CORRELATION_TENTHS_RANGE = (-5, 5)
MIN_RSS_RANGE = (40, 200)
BUDGET_RANGES = frozendict(
    {("ridge", 4): (4, 13), ("ridge", 5): (4, 17), ("lasso", 4): (2, 4), ("lasso", 5): (2, 5)}
)  # by method and grid size
X0_RANGE = (0.5, 2, 0.5)
TARGET_STEP = 5
MAX_TARGET_EXCESS_PER_ROW = 3
INTERCEPT_RANGE = (1, 2)
MAX_TARGET_CELL_COUNT = 8  # the solution lists them


class Cell(NamedTuple):
    """An entry of the table: the `rss` of one pair of `slopes`."""

    rss: Number
    slopes: Vector


class BudgetGrid(Kind):
    """Find the slopes with the least `rss` within `budget`, then predict at `x0` or meet a `target` RSS."""

    setting: Setting
    method: Method = given("The shrinkage method")
    intercept: Number = given("The intercept")
    first: Vector = given("Values of the first slope, one to a row", length=(1, MAX_LIST_LENGTH))
    second: Vector = given("Values of the second slope, one to a column", length=(1, MAX_LIST_LENGTH))
    rss: Matrix = given("RSS of each pair of slopes", minimum=0)
    budget: Number = given("Upper bound s on the penalty", minimum=0)
    x0: Vector = given("Predictor values to predict at", default=(), length=2)
    target: Number | None = given("An RSS to find the smallest budget for", default=None, minimum=0)
    other_budget: Number | None = given(
        "Budget of the other method, to compare the two predictions at 'x0'", default=None, minimum=0
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        method, size = rng.choice(METHODS), GRID_SIZE_BY_LEVEL[level - 1]
        first, second = (range(0, size * sign, sign) for sign in (rng.sign(), rng.sign()))
        # Least squares lies toward the far corner, in tenths; the predictors have unit variance.
        a, b = (
            axis.step * rng.integer(MIN_OLS_SLOPE_TENTHS, 10 * size - OLS_EDGE_MARGIN_TENTHS)
            for axis in (first, second)
        )
        row_count, correlation, min_rss = (
            rng.integer(*ROW_COUNT_RANGE),
            rng.integer(*CORRELATION_TENTHS_RANGE),
            rng.integer(*MIN_RSS_RANGE),
        )
        offsets = [[(10 * u - a, 10 * v - b) for v in second] for u in first]
        # RSS = min_rss + row_count (u² + v² + 2 r u v), with u, v and r in tenths.
        rss = [
            [min_rss + row_count * (5 * (u * u + v * v) + correlation * u * v) // 500 for u, v in row]
            for row in offsets
        ]
        budget = rng.number(*BUDGET_RANGES[method, size])
        x0 = (rng.signed(*X0_RANGE), rng.signed(*X0_RANGE)) if level > 1 else ()
        target = (
            rng.number(min_rss + TARGET_STEP, min_rss + MAX_TARGET_EXCESS_PER_ROW * row_count, TARGET_STEP)
            if level == 3
            else None
        )
        return cls(
            setting=Setting.draw(rng),
            method=method,
            intercept=rng.number(*INTERCEPT_RANGE),
            first=vector(first),
            second=vector(second),
            rss=tuple(map(vector, rss)),
            budget=budget,
            x0=x0,
            target=target,
            other_budget=rng.number(*BUDGET_RANGES[get_other_method(method), size]) if level == 3 else None,
        )

    def _find_best_feasible_slopes(self, penalty: Callable[[Vector], Number], budget: Number) -> Vector:
        return next((cell.slopes for cell in self.cells if penalty(cell.slopes) <= budget), (0, 0))

    def _list_feasible_cells(self, method: Method, name: str, budget: Number) -> list[Cell]:
        """Return the cells that `method` admits within `budget`, the given `name`, by ascending RSS."""
        penalties = [compute_penalty(method, cell.slopes) for cell in self.cells]
        cells = [cell for cell, penalty in zip(self.cells, penalties, strict=True) if penalty <= budget]
        self.require_given(
            name, cells, f"must be at least the smallest penalty, {min(penalties)}; got {budget}"
        )
        self.prefer(len(cells) > 1)
        is_unique = all(cell.rss > cells[0].rss for cell in cells[1:])
        self.require_given(
            "rss", is_unique, f"must have one least value within '{name}'; got {cells[0].rss} twice"
        )
        return cells

    def validate_givens(self) -> None:
        require_distinct("first", self.first)
        require_distinct("second", self.second)
        self.require_equal_lengths("first", "rss")
        require_row_length(self, "rss", len(self.second))
        self.require_given(
            "x0", self.x0 or self.other_budget is None, "is missing, and 'other_budget' needs it"
        )

    def solve(self) -> Asks:
        method, budget = self.method, self.budget
        table_rows = zip(self.first, self.rss, strict=True)
        cells = [Cell(rss, (u, v)) for u, row in table_rows for v, rss in zip(self.second, row, strict=True)]
        self.cells = cells = sorted(cells, key=lambda cell: float(cell.rss))
        self.penalties = penalties = {cell.slopes: compute_penalty(method, cell.slopes) for cell in cells}
        self.feasible_cells = feasible_cells = self._list_feasible_cells(method, "budget", budget)
        self.best = best = feasible_cells[0].slopes
        self.prefer(best != cells[0].slopes and cells[0].rss < cells[1].rss)
        rules: dict[str, Callable[[Vector], Number]] = {
            "wrong-norm": lambda slopes: compute_penalty(get_other_method(method), slopes),
            "intercept-in-budget": lambda slopes: (
                penalties[slopes] + compute_penalty(method, [self.intercept])
            ),
            "bounded-each-slope": lambda slopes: max(compute_penalty(method, [slope]) for slope in slopes),
        }
        slopes_by_rule = {name: self._find_best_feasible_slopes(rule, budget) for name, rule in rules.items()}
        mistaken_slopes = {
            name: slopes for name, slopes in slopes_by_rule.items() if slopes != cells[0].slopes
        }
        mistaken_slopes = {"ignored-budget": cells[0].slopes} | mistaken_slopes
        yield numbers(
            "slopes",
            best,
            intermediate=bool(self.x0) or self.target is not None,
            mistakes={**mistaken_slopes, "rows-and-columns-swapped": best[::-1]},
        )
        if self.x0:
            self.fit = self.intercept + dot(best, self.x0)
            mistakes = {
                name: self.intercept + dot(mistaken, self.x0) for name, mistaken in mistaken_slopes.items()
            }
            mistakes["dropped-intercept"] = self.fit - self.intercept
            yield number(
                "fit",
                self.fit,
                intermediate=self.other_budget is not None,
                follows=lambda slopes: self.intercept + dot(slopes, self.x0),
                mistakes=mistakes,
            )
        if self.other_budget is not None:
            yield from self._solve_gap(self.other_budget, slopes_by_rule)
        if self.target is not None:
            self.target_cells = target_cells = [cell for cell in cells if cell.rss <= self.target]
            self.require_given(
                "target", target_cells, f"must be at least the least RSS, {cells[0].rss}; got {self.target}"
            )
            self.required_budget = min(penalties[cell.slopes] for cell in target_cells)
            self.prefer(self.required_budget > budget and len(target_cells) <= MAX_TARGET_CELL_COUNT)
            mistakes = {name: min(rule(cell.slopes) for cell in target_cells) for name, rule in rules.items()}
            mistakes = {"budget-of-least-squares": penalties[cells[0].slopes]} | mistakes
            yield number(
                "needed",
                self.required_budget,
                low=0,
                standalone=True,
                intermediate=self.other_budget is not None,
                mistakes=mistakes,
            )

    def _solve_gap(self, other_budget: Number, slopes_by_rule: dict[str, Vector]) -> Asks:
        """Compare with the other method. `slopes_by_rule` holds the first method's mistaken slopes."""
        self.other_method = other_method = get_other_method(self.method)
        self.other_cell = self._list_feasible_cells(other_method, "other_budget", other_budget)[0]
        other_slopes = self.other_cell.slopes
        self.other_fit = self.intercept + dot(other_slopes, self.x0)
        self.gap = self.fit - self.other_fit
        self.prefer(self.gap != 0 and other_slopes != self.cells[0].slopes)
        swapped_slopes = self._find_best_feasible_slopes(self.penalties.__getitem__, other_budget)
        self.mistaken_pairs = {
            "penalties-swapped": (slopes_by_rule["wrong-norm"], swapped_slopes),
            "one-penalty-for-both": (self.best, swapped_slopes),
            "second-budget-ignored": (self.best, self.cells[0].slopes),
            "difference-reversed": (other_slopes, self.best),
        }
        yield number(
            "gap",
            self.gap,
            follows=lambda fit: fit - self.other_fit,
            mistakes={
                name: dot(a, self.x0) - dot(b, self.x0) for name, (a, b) in self.mistaken_pairs.items()
            },
        )

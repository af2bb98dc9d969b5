"""Fitted cells, the Pearson statistic and degrees of freedom of log-linear models for a table."""

from typing import Self

from srmgen.kinds import Asks, Matrix, Number, Random, count, given, number, require
from srmgen.kinds.core.validation.lists import require_index
from srmgen.kinds.glm._scenario_kind import GlmScenarioKind
from srmgen.scenarios.glm import draw_glm_scenario_id
from srmgen.stats.counts import fit_independence_model
from srmgen.stats.exact import (
    added,
    mean,
    scaled,
    sqrt,
    subtracted,
    sum_of_squares,
    total,
    transposed,
    vector,
)
from srmgen.stats.glm import approximate_long_fraction, compute_pearson_statistic, compute_pearson_terms

MAX_LEVELS = 10
SHAPES_BY_LEVEL = frozendict(
    {
        1: [(2, 3), (3, 3), (2, 4)],
        2: [(2, 2), (2, 3), (2, 4)],
        3: [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4)],
    }
)
ROW_EFFECTS = (5, 10, 20, 25)
COLUMN_EFFECTS = (1, 2, 4, 5)
RESIDUAL_RANGE = (-4, 4)
MIN_LARGEST_RESIDUAL = 2


def draw_table(rng: Random, row_count: int, column_count: int) -> Matrix:
    """Draw `row_count` by `column_count` counts whose fitted values under independence are integers."""
    row_effects, column_effects = rng.sample(ROW_EFFECTS, row_count), rng.sample(COLUMN_EFFECTS, column_count)
    residuals = [
        [rng.integer(*RESIDUAL_RANGE) for _ in range(column_count - 1)] for _ in range(row_count - 1)
    ]
    residuals = [[*row, -sum(row)] for row in residuals]
    residuals.append([-sum(column) for column in zip(*residuals, strict=True)])
    table = tuple(
        vector(added(scaled(column_effects, effect), row))
        for effect, row in zip(row_effects, residuals, strict=True)
    )
    require(min(map(min, table)) > 0 and max(map(max, residuals)) >= MIN_LARGEST_RESIDUAL)
    return table


class LogLinear(GlmScenarioKind):
    """The independence model for each table in `layers`. The Pearson statistic is asked only for a single
    table.
    """

    layers: tuple[Matrix, ...] = given(
        "A list of one table of counts, or of one for each level of a third factor",
        minimum=0,
        whole=True,
        length=(1, 6),
    )
    row: int = given("Row of the cell to fit, from 0; the cell is in the last table", minimum=0)
    column: int = given("Column of that cell, from 0", minimum=0)
    asks_residual: bool = given("Whether to ask for that cell's Pearson residual", default=False)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        row_count, column_count = rng.choice(SHAPES_BY_LEVEL[level])
        layers = tuple(draw_table(rng, row_count, column_count) for _ in range(2 if level == 3 else 1))
        return cls(
            line=draw_glm_scenario_id(rng),
            layers=layers,
            row=rng.integer(0, row_count - 1),
            column=rng.integer(0, column_count - 1),
            asks_residual=level == 3,
        )

    def validate_givens(self) -> None:
        row_count, column_count = len(self.layers[0]), max(map(len, self.layers[0]), default=0)
        requirement = (
            f"must have tables of 2 to {MAX_LEVELS} rows and columns; got {row_count} by {column_count}"
        )
        self.require_given(
            "layers",
            min(row_count, column_count) >= 2 and max(row_count, column_count) <= MAX_LEVELS,
            requirement,
        )
        for table in self.layers:
            lengths = [len(row) for row in table]
            requirement = (
                f"must have {row_count} rows of length {column_count} in every table; got lengths {lengths}"
            )
            self.require_given("layers", lengths == [column_count] * row_count, requirement)
            has_counts = all(map(any, table + transposed(table)))
            self.require_given("layers", has_counts, "must not have a row or column that is all 0")
        require_index(self, "row", self.row, row_count, "rows")
        require_index(self, "column", self.column, column_count, "columns")

    def solve(self) -> Asks:
        table, i, j = self.layers[-1], self.row, self.column
        layer_count, row_count, column_count = len(self.layers), len(table), len(table[0])
        self.extend_levels(column_count, row_count)
        self.fit = fit = fit_independence_model(table)
        self.prefer(fit[i][j] != table[i][j])
        self.row_totals, self.column_totals = tuple(map(total, table)), tuple(map(total, transposed(table)))
        self.grand_total = total(self.row_totals)
        pooled = tuple(tuple(map(total, transposed(rows))) for rows in zip(*self.layers, strict=True))
        pooled_fit = fit_independence_model(pooled)[i][j]
        main_effects_fit = pooled_fit * self.grand_total / total(map(total, pooled))
        mistakes: dict[str, Number | None] = {
            "saturated-fit": table[i][j],
            "wrong-margins": mean(table[i]),
            "column-effect-only": self.column_totals[j] / row_count,
            "additive-fit": mean(table[i])
            + self.column_totals[j] / row_count
            - self.grand_total / (row_count * column_count),
            "pooled-layers": pooled_fit,
            "mutual-independence": main_effects_fit,
        }
        is_intermediate = layer_count == 1 or self.asks_residual
        yield number("cell", fit[i][j], unit="claims", low=0, intermediate=is_intermediate, mistakes=mistakes)
        if self.asks_residual:
            yield from self._solve_residual(main_effects_fit)
        if self.level == 1:
            return
        if layer_count == 1:
            y, fits = sum(table, ()), sum(fit, ())
            self.observed, self.fitted, self.pearson_terms = (
                y,
                fits,
                compute_pearson_terms("poisson", y, fits),
            )
            self.pearson = approximate_long_fraction(total(self.pearson_terms))
            mistakes = {
                "observed-in-denominator": compute_pearson_statistic("poisson", fits, y) if all(y) else None,
                "squares-not-scaled": sum_of_squares(subtracted(y, fits)),
                "first-row-only": total(self.pearson_terms[:column_count]),
                "doubled-like-deviance": 2 * self.pearson,
            }
            yield number("pearson", self.pearson, low=0, mistakes=mistakes)
        self.cell_count, self.df = (
            layer_count * row_count * column_count,
            layer_count * (row_count - 1) * (column_count - 1),
        )
        df_mistakes = {
            "df-cells-minus-one": self.cell_count - 1,
            "omitted-interaction-count": self.cell_count - (layer_count + row_count + column_count - 2),
            "parameters-for-df": self.cell_count - self.df,
            "one-layer-only": self.df // layer_count,
            "counted-base-levels": self.df - layer_count,
        }
        yield count(
            "df", self.df, low=1, standalone=True, intermediate=self.asks_residual, mistakes=df_mistakes
        )

    def _solve_residual(self, main_effects_fit: Number) -> Asks:
        """Ask for the cell's Pearson residual. `main_effects_fit` is its fitted count with no interaction."""
        y, fit = self.layers[-1][self.row][self.column], self.fit[self.row][self.column]
        self.main_effects_fit, self.residual = main_effects_fit, (y - fit) / sqrt(fit)
        mistakes = {
            "residual-of-main-effects": (y - main_effects_fit) / sqrt(main_effects_fit),
            "divided-by-variance": (y - fit) / fit,
            "raw-residual": y - fit,
            "residual-sign": -self.residual,
        }
        yield number(
            "residual", self.residual, follows=lambda cell: (y - cell) / sqrt(cell), mistakes=mistakes
        )

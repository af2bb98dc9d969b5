"""Fit a formula to a data file, and collect the tests and predictions that `srmgen solve` prints."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal, assert_never

import msgspec

from srmgen.common.progress import ProgressCallback, ignore_progress
from srmgen.common.text import format_truncated_list
from srmgen.errors import UsageError, format_name_suggestion
from srmgen.solve.data import BOOLEAN_LITERALS, CellValue, Dataset, parse_decimal_or_percent
from srmgen.solve.fitting.fit import Fit
from srmgen.solve.fitting.gaussian import GaussianFit
from srmgen.solve.fitting.results import NestedModelTest, Prediction
from srmgen.solve.formula.expressions import Record, find_column_names, format_cell_value
from srmgen.solve.formula.model import Model
from srmgen.solve.formula.syntax import Node
from srmgen.solve.formula.variables import Variable, get_basis_argument
from srmgen.stats.exact import Vector
lazy from srmgen.solve.fitting.glm import BinomialFit, PoissonFit  # loads numpy

type Family = Literal["gaussian", "binomial", "poisson"]

# The approximate percentage of the time that has passed after each stage, for a large table.
PARSED_PERCENT, DESIGN_PERCENT, FITTED_PERCENT, TESTED_PERCENT = 45, 60, 80, 85


@dataclass(frozen=True)
class Solution:
    """A `fit` with its tests and predictions. `prediction_rows` has the design row of each prediction."""

    family: Family
    fit: Fit
    term_tests: list[NestedModelTest]
    degree_tests: dict[str, list[NestedModelTest]]  # by predictor
    predictions: list[Prediction]
    prediction_rows: list[Vector]

    @property
    def warnings(self) -> list[str]:
        """Messages for the user about omitted rows, unused levels and extrapolation."""
        return self.fit.model.warnings

    def encode_json(self) -> str:
        """Return the indented JSON that `srmgen solve --json` prints."""
        fit, model = self.fit, self.fit.model
        content = {
            "formula": model.formula,
            "family": self.family,
            "n": len(model.y),
            "df": fit.df,
            "coefficients": fit.coefficients,
            **msgspec.to_builtins(fit.build_summary()),
            "knots": {
                variable.node.source: list(map(float, variable.knots))
                for variable in model.variables
                if variable.knots
            },
            "term_tests": self.term_tests,
            "degree_tests": self.degree_tests,
            "predictions": self.predictions,
            "warnings": self.warnings,
            "rows": model.row_numbers,
            "fitted": fit.fitted,
            "leverage": [influence.leverage for influence in fit.influences],
            "cooks_distance": [influence.cooks_distance for influence in fit.influences],
        }
        return msgspec.json.format(msgspec.json.encode(content)).decode()


def _extract_powers(variable: Variable) -> tuple[Node, Sequence[int]]:
    """Return the base expression of `variable` and the exponent of each of its columns."""
    node = get_basis_argument(variable.node)
    if variable.form == "poly":
        return node, range(1, variable.degree + 1)
    expression = node.args[0] if (node.kind, node.value) == ("call", "I") else node
    if expression.kind == "^" and expression.args[1].kind == "number" and expression.args[1].value.isdigit():
        return expression.args[0], [int(expression.args[1].value)]
    return node, [1]


def _find_polynomial_columns(model: Model) -> dict[str, dict[str, Sequence[int]]]:
    """Return the column index by degree, for each predictor with degrees 1 to d and in no interaction."""
    columns_by_base: dict[Node, dict[int, int]] = defaultdict(dict)
    interacting_bases = set()
    for term, column_range in model.term_column_ranges.items():
        for variable in model.get_term_variables(term):
            if variable.form in ("number", "poly"):
                base, powers = _extract_powers(variable)
                if len(term) > 1:
                    interacting_bases.add(base)
                else:
                    columns_by_base[base] |= dict(zip(powers, column_range, strict=True))
    return {
        base.source: {str(power): [columns[power]] for power in sorted(columns)}
        for base, columns in columns_by_base.items()
        if len(columns) > 1
        and sorted(columns) == list(range(1, len(columns) + 1))
        and base not in interacting_bases
    }


def _parse_predictor_value(model: Model, name: str, text: str) -> CellValue:
    observed_values = [record[name] for record in model.records]
    if isinstance(observed_values[0], str):
        if text not in observed_values:
            raise UsageError(
                f"--at: {name} is never '{text}'. "
                f"Its values: {format_truncated_list(sorted(set(observed_values)))}."
            )
        return text
    is_number = isinstance(observed_values[0], Fraction)
    value = parse_decimal_or_percent(text) if is_number else BOOLEAN_LITERALS.get(text.upper())
    if value is None:
        expected = "one number (repeat --at for each point)" if is_number else "TRUE or FALSE"
        raise UsageError(f"--at: {name} needs {expected}, not '{text}'.")
    # A column that is only in an offset has no estimated effect, so any value of it is as reliable.
    is_estimated = any(name in find_column_names(node) for node in model.arguments)
    if is_number and is_estimated and not min(observed_values) <= value <= max(observed_values):
        data_range = f"{format_cell_value(min(observed_values))} to {format_cell_value(max(observed_values))}"
        model.warnings.append(f"{name} = {text} is outside the data ({data_range}): an extrapolation.")
    return value


def _parse_prediction_point(model: Model, text: str) -> Record:
    record = {}
    for pair in re.split(r",(?=[^,=]+=)", text):
        name, equals, value = (part.strip(" `'\"") for part in pair.partition("="))
        if not equals or name in record:
            raise UsageError(
                f"--at takes COLUMN=VALUE pairs joined by commas, each column once, not '{text}'."
            )
        if name not in model.predictors:
            raise UsageError(
                f"--at: '{name}' is not a predictor.{format_name_suggestion(name, model.predictors)}"
            )
        record[name] = _parse_predictor_value(model, name, value)
    if missing_names := [name for name in model.predictors if name not in record]:
        raise UsageError(
            f"--at {text} also needs {format_truncated_list(missing_names)}, "
            f"as in --at '{text},{missing_names[0]}=...'."
        )
    return record


def _fit_model(model: Model, family: Family) -> Fit:
    match family:
        case "gaussian":
            return GaussianFit(model)
        case "binomial":
            return BinomialFit(model)
        case "poisson":
            return PoissonFit(model)
        case _:
            assert_never(family)


def solve_regression(
    path: Path,
    formula: str,
    family: Family = "gaussian",
    point_texts: Sequence[str] = (),
    progress: ProgressCallback = ignore_progress,
) -> Solution:
    """Fit `formula` in `family` to the table at `path`.

    Each of `point_texts` is a point to predict at, in the form "COLUMN=VALUE,...". `progress` counts
    to 100.
    """
    model = Model(Dataset(path), formula, lambda done, total: progress(PARSED_PERCENT * done // total, 100))
    progress(DESIGN_PERCENT, 100)
    points = [_parse_prediction_point(model, text) for text in point_texts]
    rows = [model.build_design_row(point) for point in points]
    fit = _fit_model(model, family)
    progress(FITTED_PERCENT, 100)
    solution = Solution(
        family,
        fit,
        fit.run_sequential_tests(
            {
                model.format_term_name(term): column_range
                for term, column_range in model.term_column_ranges.items()
                if term
            }
        ),
        {
            name: fit.run_sequential_tests(degrees)
            for name, degrees in _find_polynomial_columns(model).items()
        },
        [
            fit.predict(
                {name: format_cell_value(value) for name, value in point.items()},
                row,
                model.compute_offset(point),
            )
            for point, row in zip(points, rows, strict=True)
        ],
        rows,
    )
    progress(TESTED_PERCENT, 100)
    _ = fit.influences  # Every output has them, and they are cached.
    progress(100, 100)
    return solution

"""Apply a formula to a dataset: select the rows, and build the response and the exact design matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from math import prod
from operator import add, mul

from srmgen.common.progress import ProgressCallback, ignore_progress, track_progress
from srmgen.common.text import format_truncated_list, pluralize
from srmgen.errors import SrmgenError, UsageError
from srmgen.solve.data import CellValue, Dataset, convert_to_r_name
from srmgen.solve.formula.aggregates import resolve_aggregates
from srmgen.solve.formula.expressions import (
    ROUNDED_MATH,
    Record,
    UndefinedValueError,
    evaluate_node,
    find_column_names,
    format_cell_value,
    has_long_denominator,
    is_rounded,
)
from srmgen.solve.formula.syntax import Node, parse_formula
from srmgen.solve.formula.terms import (
    INTERCEPT_TERM,
    MAX_COEFFICIENTS,
    Term,
    build_coefficient_limit_error,
    expand_terms,
)
from srmgen.solve.formula.variables import FACTOR_FUNCTIONS, Variable, build_variable, get_basis_argument
from srmgen.stats.basis import INTERCEPT, Basis
from srmgen.stats.exact import Vector

_ZERO = Fraction(0)
MAX_CELLS = 500_000  # rows times coefficients


class Model:
    """The response `y` and the `design` matrix of `formula` on the complete rows of `dataset`.

    `progress` counts the columns as they are parsed.
    """

    def __init__(self, dataset: Dataset, formula: str, progress: ProgressCallback = ignore_progress) -> None:
        self.formula = " ".join(formula.split())
        self.response, right = parse_formula(formula)
        response_columns = [dataset.resolve_column_name(name) for name in find_column_names(self.response)]
        explicit_columns = find_column_names(right)
        other_columns = [name for name in dataset.header if name and name not in response_columns]
        other_columns = [
            convert_to_r_name(name) if convert_to_r_name(name) in explicit_columns else name
            for name in other_columns
        ]
        self.terms, variable_nodes, self.offset_nodes = expand_terms(right, other_columns)
        for node in (*variable_nodes, *self.offset_nodes):
            for name in find_column_names(get_basis_argument(node)):
                dataset.resolve_column_name(name)  # even a subtracted column must exist
        nodes = [node for node in variable_nodes if any(node in term for term in self.terms)]
        if self.response in nodes:
            raise UsageError(f"'{self.response.source}' is on both sides of the formula.")
        self.arguments = [get_basis_argument(node) for node in nodes]
        self._expressions: dict[Node, Node] = {}  # each node, with the summaries of its columns resolved
        self.predictors = list(
            dict.fromkeys(
                name for node in (*self.arguments, *self.offset_nodes) for name in find_column_names(node)
            )
        )
        self.categorical_columns = {
            get_basis_argument(node).value
            for node in nodes
            if node.value in FACTOR_FUNCTIONS and get_basis_argument(node).kind == "name"
        }
        self.warnings = [f"The workbook's sheet '{sheet}' was not read." for sheet in dataset.other_sheets]
        self.rounded_nodes = [node for node in (self.response, *self.arguments) if is_rounded(node)]
        self._long_denominator_nodes: list[Node] = []
        self._load_rows(dataset, nodes, progress)
        self._build_design_matrix()

    def _load_rows(self, dataset: Dataset, nodes: list[Node], progress: ProgressCallback) -> None:
        names = list(dict.fromkeys(find_column_names(self.response) + self.predictors))
        columns = {
            name: dataset.parse_column(name, is_categorical=name in self.categorical_columns)
            for name in track_progress(names, progress)
        }
        records = [{name: columns[name][index] for name in names} for index in range(len(dataset.rows))]
        row_numbers = [row.number for row in dataset.rows]
        complete_indices = [
            index
            for index, record in enumerate(records)
            if all(value is not None for value in record.values())
        ]
        missing_summary = "; ".join(
            f"'{name}' in {pluralize(len(rows), 'row')} {format_truncated_list(rows)}"
            for name in names
            if (rows := [row_numbers[index] for index, value in enumerate(columns[name]) if value is None])
        )
        if not complete_indices:
            raise SrmgenError(f"Every row has a missing value: {missing_summary}.")
        if missing_summary:
            dropped = f"{len(records) - len(complete_indices):,} of {len(records):,} rows"
            self.warnings.append(f"Left out {dropped} for missing values: {missing_summary}.")
        y, *values = (self._evaluate_column(node, records) for node in (self.response, *self.arguments))
        self.variables: list[Variable] = []
        for node, column in zip(nodes, values, strict=True):
            variable = build_variable(node, [value for value in column if value is not None])
            if invalid_indices := [
                index for index in complete_indices if not variable.is_in_domain(column[index])
            ]:
                index = invalid_indices[0]
                raise SrmgenError(
                    f"Row {row_numbers[index]} has {format_cell_value(column[index])}, which is in no bin of "
                    f"'{node.source}'. Widen the breaks, as in c(-Inf, ..., Inf)."
                )
            self.variables.append(
                self._drop_unused_levels(variable, (column[index] for index in complete_indices))
            )
        self.records = [records[index] for index in complete_indices]
        self.row_numbers = [row_numbers[index] for index in complete_indices]
        self.y = [y[index] for index in complete_indices]
        self.offsets = [_ZERO] * len(complete_indices)
        for node in self.offset_nodes:
            column = self._evaluate_column(node, records)
            if isinstance(column[complete_indices[0]], str):
                raise UsageError(f"The offset '{node.source}' needs numbers, but it holds text.")
            self.offsets = [
                total + column[index] for total, index in zip(self.offsets, complete_indices, strict=True)
            ]
        self.points = [[column[index] for column in values] for index in complete_indices]

    def _evaluate_column(self, node: Node, records: Sequence[Record]) -> list[CellValue]:
        if not find_column_names(node) or any(child.value == "Inf" for child in node.walk()):
            raise UsageError(f"'{node.source}' must be a finite function of the data's columns.")
        self._expressions[node] = expression = resolve_aggregates(node, records)
        values = [evaluate_node(expression, record) for record in records]
        if not has_long_denominator(values):
            return values
        self._long_denominator_nodes.append(node)
        self.rounded_nodes.append(node)
        return [value and ROUNDED_MATH.round_fraction(value) for value in values]

    def _drop_unused_levels(self, variable: Variable, values: Iterable[CellValue]) -> Variable:
        if variable.form == "number":  # Its row is cheaper than the hash of a Fraction.
            return variable
        basis = Basis(variable.basis.names, cache(variable.basis.row))
        if variable.has_levels:
            used_indices = sorted({basis.row(value).index(1) for value in values})
            if len(used_indices) < 2:
                raise SrmgenError(
                    f"'{variable.node.source}' has only one level in the rows used; it needs two."
                )
            if unused_names := [name for index, name in enumerate(basis.names) if index not in used_indices]:
                self.warnings.append(
                    f"No rows fall in {format_truncated_list(unused_names)}, "
                    "so the model has no column there."
                )
            basis = basis.only(used_indices)
        return replace(variable, basis=basis)

    def get_term_variables(self, term: Term) -> list[Variable]:
        """Return the variables of `term`, in formula order."""
        return [variable for variable in self.variables if variable.node in term]

    def _build_design_matrix(self) -> None:
        """Choose each term's columns as R's model.matrix does."""
        has_constant = self.has_intercept
        spans_constant = has_constant or any(
            len(term) == 1 and self.get_term_variables(term)[0].has_levels for term in self.terms
        )
        self.term_column_ranges: dict[Term, range] = {}  # column indices by term
        bases, column_count = [], 0
        for index, term in enumerate(self.terms):
            factor_bases = []
            for variable in self.get_term_variables(term):
                basis, other_variables = variable.basis, term - {variable.node}
                if variable.has_levels:
                    if has_constant and (
                        not other_variables or any(other_variables <= other for other in self.terms[:index])
                    ):
                        basis = basis.only(range(1, len(basis)))
                    has_constant = True
                elif not (other_variables in self.terms if other_variables else spans_constant):
                    basis = _build_basis_without_intercept(variable)
                factor_bases.append(basis.of(self.variables.index(variable)))
            self.term_column_ranges[term] = range(
                column_count, column_count := column_count + prod(map(len, factor_bases))
            )
            if column_count > MAX_COEFFICIENTS:
                raise build_coefficient_limit_error()
            bases.append(reduce(mul, factor_bases) if factor_bases else INTERCEPT)
        self.basis = reduce(add, bases)
        if column_count * len(self.y) > MAX_CELLS:
            raise SrmgenError(
                f"{len(self.y):,} rows times {column_count} coefficients "
                f"is more than the limit of {MAX_CELLS:,}."
            )
        self.design = self.basis.design(self.points)

    @property
    def has_intercept(self) -> bool:
        """Whether the model has an intercept term."""
        return INTERCEPT_TERM in self.terms

    def format_term_name(self, term: Term) -> str:
        """Return the name of `term` in R's notation, such as "age:zone"."""
        return ":".join(variable.node.source for variable in self.get_term_variables(term))

    def _evaluate_cell(self, node: Node, record: Record) -> CellValue:
        value = evaluate_node(self._expressions[node], record)
        return ROUNDED_MATH.round_fraction(value) if node in self._long_denominator_nodes else value

    def compute_offset(self, record: Record) -> Fraction:
        """Return the sum of the offsets for the values in `record`, or raise `UndefinedValueError`."""
        return sum((self._evaluate_cell(node, record) for node in self.offset_nodes), _ZERO)

    def build_design_row(self, record: Record) -> Vector:
        """Return the design row for the predictor values in `record`, or raise `UndefinedValueError`."""
        point = []
        for node, variable in zip(self.arguments, self.variables, strict=True):
            value = self._evaluate_cell(node, record)
            if variable.has_levels and not (variable.is_in_domain(value) and any(variable.basis.row(value))):
                raise UndefinedValueError(
                    f"The data has no level of '{variable.node.source}' for '{format_cell_value(value)}'. "
                    f"Its levels: {format_truncated_list(variable.basis.names)}."
                )
            point.append(value)
        return self.basis.row(point)


def _build_basis_without_intercept(variable: Variable) -> Basis[CellValue]:
    """Shift the basis of `variable` to be zero where R's is, so that both span the same space."""
    if not variable.is_raw:
        raise UsageError(
            f"Here '{variable.node.source}' has no intercept or main effect beside it, so raw powers and R's "
            "orthogonal ones fit different curves. Add that term, or write raw=TRUE."
        )
    return variable.basis.zero_at(variable.boundary[0]) if variable.boundary else variable.basis

"""Build the basis of a variable such as ns(age, df=4), with the same knots and breaks as R."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isinf
from typing import Literal

from srmgen.common.text import format_truncated_list
from srmgen.errors import SrmgenError, UsageError
from srmgen.solve.data import CellValue
from srmgen.solve.formula.expressions import evaluate_node, find_column_names, format_cell_value
from srmgen.solve.formula.syntax import Node
from srmgen.solve.formula.terms import MAX_COEFFICIENTS, build_coefficient_limit_error
from srmgen.stats.basis import Basis, dummies, natural_spline, powers, spline, steps

MAX_DEGREE = 20
# Each function's parameters after x, in R's order. Those after "*" are keyword-only.
_PARAMETERS = frozendict(
    {
        "poly": ("degree", "*", "raw"),
        "cut": ("breaks", "*", "right", "include.lowest"),
        "bs": ("df", "knots", "degree", "*", "Boundary.knots"),
        "ns": ("df", "knots", "*", "Boundary.knots"),
        "factor": ("*",),
        "as.factor": ("*",),
        "relevel": ("ref", "*"),
    }
)
FACTOR_FUNCTIONS = ("factor", "as.factor", "relevel")


@dataclass(frozen=True)
class Variable:
    """A variable `node` of a formula, with the `basis` that maps its argument to design columns."""

    node: Node
    form: Literal["number", "factor", "poly", "cut", "bs", "ns"]
    basis: Basis[CellValue]  # of the argument; for a factor or a cut, an indicator of every level
    knots: Sequence[Fraction] = ()  # or the breaks of a cut
    boundary: Sequence[Fraction] = ()
    degree: int = 1
    is_raw: bool = True
    is_in_domain: Callable[[CellValue], bool] = lambda value: True

    @property
    def has_levels(self) -> bool:
        """Whether the basis consists of level indicators."""
        return self.form in ("factor", "cut")


def get_basis_argument(node: Node) -> Node:
    """Return the expression that the basis of `node` is applied to: age in poly(age, 4)."""
    if node.kind != "call" or node.value not in _PARAMETERS:
        return node
    if not node.args:
        raise UsageError(f"'{node.source}' needs a column as its first argument.")
    argument = node.args[0]
    return (
        get_basis_argument(argument)
        if node.value == "relevel" and argument.value in FACTOR_FUNCTIONS[:2]
        else argument
    )


class _CallArguments:
    """The arguments of the call `node`, bound to their parameter names."""

    def __init__(self, node: Node) -> None:
        self.source = node.source
        names = _PARAMETERS[node.value]
        self.nodes_by_name = dict(zip(names[: names.index("*")], node.args[1:], strict=False))
        keyword_nodes = {keyword.removesuffix("="): value for keyword, value in node.keywords}
        if len(node.args) - 1 > len(self.nodes_by_name) or keyword_nodes.keys() - (
            set(names) - self.nodes_by_name.keys()
        ):
            allowed = "".join(f", {name}=" for name in names if name != "*")
            raise UsageError(f"'{node.source}' has an argument beyond those of {node.value}(x{allowed}).")
        self.nodes_by_name |= keyword_nodes

    def build_argument_error(self, name: str, expected: str) -> UsageError:
        return UsageError(f"In '{self.source}', {name} must be {expected}.")

    def evaluate_argument(self, name: str) -> list[CellValue]:
        if (node := self.nodes_by_name.get(name)) is None:
            return []
        if find_column_names(node):
            raise self.build_argument_error(name, "written out, not taken from a column")
        return [
            evaluate_node(item, {}) for item in (node.args if node.value == "c" and node.args else [node])
        ]

    def parse_numbers(self, name: str, *, allow_infinite: bool = False) -> list[Fraction]:
        values = self.evaluate_argument(name)
        if not all(
            isinstance(value, Fraction) or (allow_infinite and isinstance(value, float)) for value in values
        ):
            raise self.build_argument_error(name, "numbers, as in c(25, 40, 60)")
        if len(values) > MAX_COEFFICIENTS:
            raise build_coefficient_limit_error()
        return sorted(values)

    def parse_integer(self, name: str, default: int, low: int, high: int = MAX_COEFFICIENTS) -> int:
        value, *extra_values = self.evaluate_argument(name) or [default]
        if extra_values or value not in range(low, high + 1):
            raise self.build_argument_error(name, f"a whole number from {low} to {high}")
        return int(value)

    def parse_boolean(self, name: str, default: bool) -> bool:
        literal = self.nodes_by_name[name].source if name in self.nodes_by_name else str(default).upper()
        if literal not in ("TRUE", "T", "FALSE", "F"):
            raise self.build_argument_error(name, "TRUE or FALSE")
        return literal[0] == "T"


def _compute_quantile(sorted_values: Sequence[Fraction], probability: Fraction) -> Fraction:
    """Return the quantile of `sorted_values` by R's type 7: interpolate at index (n - 1) * `probability`."""
    index, fraction = divmod((len(sorted_values) - 1) * probability, 1)
    return sorted_values[index] + fraction * (
        sorted_values[min(index + 1, len(sorted_values) - 1)] - sorted_values[index]
    )


def _build_spline_variable(node: Node, name: str, sorted_values: list[Fraction]) -> Variable:
    arguments, is_natural = _CallArguments(node), node.value == "ns"
    degree = arguments.parse_integer("degree", 3, 1, MAX_DEGREE)
    boundary = arguments.parse_numbers("Boundary.knots") or [sorted_values[0], sorted_values[-1]]
    interior_values = [x for x in sorted_values if boundary[0] <= x <= boundary[-1]]
    if len(boundary) != 2 or len(set(interior_values)) < 2:
        raise arguments.build_argument_error("Boundary.knots", "two numbers with data between them")
    min_df = 1 if is_natural else degree
    interval_count = arguments.parse_integer("df", min_df, min_df) - min_df + 1
    explicit_knots = arguments.parse_numbers("knots")
    knots = explicit_knots or [
        _compute_quantile(interior_values, Fraction(k, interval_count)) for k in range(1, interval_count)
    ]
    for knot in knots:
        if not boundary[0] < knot < boundary[1] or knots.count(knot) > min_df:
            if not explicit_knots:
                raise SrmgenError(
                    f"{name} has too few distinct values for '{node.source}': ties put several knots at "
                    f"{format_cell_value(knot)}. Lower df, or give knots=."
                )
            low, high = map(format_cell_value, boundary)
            raise arguments.build_argument_error("knots", f"distinct and strictly between {low} and {high}")
    if is_natural:
        return Variable(node, "ns", natural_spline([boundary[0], *knots, boundary[1]], name), knots, boundary)
    return Variable(node, "bs", spline(knots, degree, name), knots, boundary, degree)


def _build_cut_variable(node: Node, name: str, sorted_values: list[Fraction]) -> Variable:
    arguments = _CallArguments(node)
    is_right_closed, includes_lowest = (
        arguments.parse_boolean("right", True),
        arguments.parse_boolean("include.lowest", False),
    )
    breaks = arguments.parse_numbers("breaks", allow_infinite=True)
    if len(breaks) < 2:
        bin_count, low, high = arguments.parse_integer("breaks", 0, 2), sorted_values[0], sorted_values[-1]
        cuts = [low + (high - low) * k / bin_count for k in range(1, bin_count)]
        return Variable(node, "cut", steps(cuts, name, right=is_right_closed, first=True), cuts)
    low, *cuts, high = breaks
    if not cuts or len(set(breaks)) < len(breaks) or any(map(isinf, cuts)):
        raise arguments.build_argument_error("breaks", "a number of bins, or three or more distinct edges")

    def is_in_domain(x: Fraction) -> bool:
        return low <= x <= high and (includes_lowest or x != (low if is_right_closed else high))

    return Variable(
        node, "cut", steps(cuts, name, right=is_right_closed, first=True), cuts, is_in_domain=is_in_domain
    )


def sort_levels(values: Sequence[CellValue]) -> list[CellValue]:
    """Return the distinct `values` in ascending order. Text is ordered as by R in an English locale."""
    return sorted(
        set(values),
        key=lambda value: (value.casefold(), value.swapcase()) if isinstance(value, str) else value,
    )


def _build_factor_variable(node: Node, name: str, values: list[CellValue]) -> Variable:
    levels = sort_levels(values)
    if len(levels) > MAX_COEFFICIENTS:
        examples = format_truncated_list(list(map(format_cell_value, levels)), 3)
        raise SrmgenError(
            f"{name} is read as {len(levels):,} categories ({examples}), "
            f"and a model can have at most {MAX_COEFFICIENTS} coefficients."
        )
    if node.kind == "call" and node.value in FACTOR_FUNCTIONS:
        arguments = _CallArguments(node)
        for base_level in map(format_cell_value, arguments.evaluate_argument("ref")):
            if base_level not in map(format_cell_value, levels):
                raise arguments.build_argument_error(
                    "ref", f"one of {format_truncated_list(list(map(format_cell_value, levels)))}"
                )
            levels.sort(key=lambda level: format_cell_value(level) != base_level)
    names = tuple(f"{name}[{format_cell_value(level)}]" for level in levels)
    return Variable(node, "factor", Basis(names, dummies(levels).row))


def build_variable(node: Node, values: list[CellValue]) -> Variable:
    """Build the variable `node` from the `values` of its argument.

    `values` includes incomplete rows, because R computes knots before it drops them.
    """
    argument = get_basis_argument(node)
    name = argument.source if argument.kind in ("name", "call") else f"({argument.source})"
    function = node.value if argument is not node else ""
    if function in FACTOR_FUNCTIONS or (not function and isinstance(values[0], str | bool)):
        return _build_factor_variable(node, name, values)
    if not function:
        return Variable(node, "number", powers(1, name))
    if not isinstance(values[0], Fraction):
        raise SrmgenError(
            f"'{node.source}' needs numbers, but {name} holds text: '{format_cell_value(values[0])}'."
        )
    if (distinct_count := len(set(values))) < 2:
        raise SrmgenError(f"{name} has only 1 distinct value, too few for '{node.source}'.")
    if function == "cut":
        return _build_cut_variable(node, name, [min(values), max(values)])
    if function == "poly":
        arguments = _CallArguments(node)
        degree = arguments.parse_integer("degree", 1, 1, MAX_DEGREE)
        variable = Variable(
            node, "poly", powers(degree, name), degree=degree, is_raw=arguments.parse_boolean("raw", False)
        )
    else:
        variable = _build_spline_variable(node, name, sorted(values))
    if distinct_count <= len(variable.basis):
        raise SrmgenError(
            f"'{node.source}' needs at least {len(variable.basis) + 1} distinct values of {name}, "
            f"but the data has only {distinct_count}."
        )
    return variable

"""Basis functions: the columns of a linear model, from powers to splines and their sums and products.

A basis uses only the arithmetic of the numbers it is given, so rationals give exact columns.

    polynomial(2)                                  1, x, x^2
    INTERCEPT + steps([30, 50])                    1, I(30 <= x < 50), I(x >= 50)
    INTERCEPT + spline([2, 5])                     1, x, x^2, x^3, (x - 2)+^3, (x - 5)+^3
    INTERCEPT + powers(2).of(0) + dummies(["B", "C"], "zone").of(1)      additive, at points (x, zone)
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, overload

from srmgen.stats.exact import Matrix, Number, Vector, subtracted


class _Indexable[Key, Value](Protocol):
    """A point with several variables, such as a tuple or a mapping."""

    def __getitem__(self, key: Key, /) -> Value: ...


@dataclass(frozen=True)
class Basis[Point]:
    """Basis functions: the column `names`, and `row`, which evaluates every column at one point."""

    names: tuple[str, ...]  # plain text, one per column
    row: Callable[[Point], Vector]  # the columns' values at one point

    def __len__(self) -> int:
        return len(self.names)

    def design(self, points: Iterable[Point]) -> Matrix:
        """Return the design matrix with one row for each of `points`."""
        return tuple(map(self.row, points))

    def of[Key](self, key: Key) -> Basis[_Indexable[Key, Point]]:
        """Return the same functions of `point[key]`, for points that hold several variables."""
        return Basis(self.names, lambda point: self.row(point[key]))

    def zero_at(self, origin: Point) -> Basis[Point]:
        """Return the basis f(x) - f(`origin`), for each column f."""
        offsets = self.row(origin)
        names = (
            _format_shifted_name(name, offset) if offset else name
            for name, offset in zip(self.names, offsets, strict=True)
        )
        return Basis(tuple(names), lambda point: subtracted(self.row(point), offsets))

    def only(self, columns: Sequence[int]) -> Basis[Point]:
        """Return the basis of the columns at the indices `columns`."""

        def select_columns[Item](values: Sequence[Item]) -> tuple[Item, ...]:
            return tuple(values[column] for column in columns)

        return Basis(select_columns(self.names), lambda point: select_columns(self.row(point)))

    # In the first overload of each operator, `self` accepts any point, as INTERCEPT does.
    @overload
    def __add__[Shared](self: Basis[object], other: Basis[Shared]) -> Basis[Shared]: ...
    @overload
    def __add__[Shared](self: Basis[Shared], other: Basis[Shared]) -> Basis[Shared]: ...
    def __add__[Shared](self: Basis[Shared] | Basis[object], other: Basis[Shared]) -> Basis[Shared]:
        """The columns of both: an additive model."""
        return Basis(self.names + other.names, lambda point: self.row(point) + other.row(point))

    @overload
    def __mul__[Shared](self: Basis[object], other: Basis[Shared]) -> Basis[Shared]: ...
    @overload
    def __mul__[Shared](self: Basis[Shared], other: Basis[Shared]) -> Basis[Shared]: ...
    def __mul__[Shared](self: Basis[Shared] | Basis[object], other: Basis[Shared]) -> Basis[Shared]:
        """Every product of a column from each, this one's varying fastest: an interaction."""

        def evaluate_row(point: Shared) -> Vector:
            left = self.row(point)
            return tuple(a * b for b in other.row(point) for a in left)

        return Basis(tuple(f"{a}:{b}" for b in other.names for a in self.names), evaluate_row)


INTERCEPT: Basis[object] = Basis(("(Intercept)",), lambda point: (1,))


def _format_number(value: Number) -> str:
    return f"{float(value):.10g}"


def _format_shifted_name(name: str, value: Number) -> str:
    return f"({name} {'+' if value < 0 else '-'} {_format_number(abs(value))})"


def _format_power_name(base: str, power: int) -> str:
    return base if power == 1 else f"{base}^{power}"


def truncated_power(x: Number, knot: Number, power: int) -> Number:
    """Return (`x` - `knot`)^`power` if `x` > `knot`, and otherwise 0."""
    return (x - knot) ** power if x > knot else 0 * x


def powers(degree: int, name: str = "x") -> Basis[Number]:
    """Return the basis x, x^2, ..., x^`degree`, with x labeled `name`."""
    exponents = range(1, degree + 1)
    return Basis(
        tuple(_format_power_name(name, j) for j in exponents), lambda x: tuple(x**j for j in exponents)
    )


def polynomial(degree: int, name: str = "x") -> Basis[Number]:
    """Return the basis 1, x, ..., x^`degree`, with x labeled `name`."""
    return INTERCEPT + powers(degree, name)


def steps(
    cuts: Sequence[Number], name: str = "x", *, right: bool = False, first: bool = False
) -> Basis[Number]:
    """Return an indicator of `name` for each bin between the increasing `cuts`, omitting the lowest unless
    `first`.

    A value on a cut is in the bin above it, as in the textbooks; with `right`, below, as in R's `cut`.
    """
    lower_operator, upper_operator, last_operator = ("<", "<=", ">") if right else ("<=", "<", ">=")
    texts = [_format_number(cut) for cut in cuts]
    inner = (f"I({low} {lower_operator} {name} {upper_operator} {high})" for low, high in pairwise(texts))
    names = (f"I({name} {upper_operator} {texts[0]})", *inner, f"I({name} {last_operator} {texts[-1]})")
    bins = range(0 if first else 1, len(names))

    def evaluate_row(x: Number) -> Vector:
        bin_index = sum(bool(x > cut if right else x >= cut) for cut in cuts)
        return tuple(int(bin_index == index) for index in bins)

    return Basis(names[bins.start :], evaluate_row)


def truncated_powers(knots: Sequence[Number], degree: int = 3, name: str = "x") -> Basis[Number]:
    """Return the basis (x - knot)+^`degree` for each of `knots`, with x labeled `name`.

    Each repeat of a knot lowers the power by 1, which removes one continuous derivative.
    """
    terms = [(knot, degree - list(knots[:index]).count(knot)) for index, knot in enumerate(knots)]
    names = (_format_power_name(f"{_format_shifted_name(name, knot)}+", power) for knot, power in terms)
    return Basis(tuple(names), lambda x: tuple(truncated_power(x, knot, power) for knot, power in terms))


def spline(knots: Sequence[Number], degree: int = 3, name: str = "x") -> Basis[Number]:
    """Return `powers` and `truncated_powers` of `degree` at `knots`: a spline in `name` with no intercept."""
    return powers(degree, name) + truncated_powers(knots, degree, name)


def natural_spline(knots: Sequence[Number], name: str = "x") -> Basis[Number]:
    """Return a natural cubic spline in `name` with no intercept, for K increasing `knots`.

    `knots` includes both boundary knots. The columns are x and N_k = d_k - d_(K-1) for k up to K - 2, where
    d_k = ((x - knot_k)+^3 - (x - knot_K)+^3) / (knot_K - knot_k).
    """
    *leading_knots, last = knots
    spans = [(knot, last - knot) for knot in leading_knots]

    def evaluate_row(x: Number) -> Vector:
        end = truncated_power(x, last, 3)
        *differences, last_difference = ((truncated_power(x, knot, 3) - end) / span for knot, span in spans)
        return (x, *(d - last_difference for d in differences))

    return Basis((name, *(f"N{k}({name})" for k in range(1, len(leading_knots)))), evaluate_row)


def dummies(levels: Sequence[object], name: str = "") -> Basis[object]:
    """Return the indicator I(x = level) for each of `levels`, prefixed with `name`; omit the base level."""
    return Basis(
        tuple(f"{name}{level}" for level in levels), lambda x: tuple(int(x == level) for level in levels)
    )

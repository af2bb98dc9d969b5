"""Format the step-by-step working of a small least-squares fit as TeX for solve_by_hand.md.j2."""

from collections.abc import Sequence

from sympy import Rational

from srmgen.answers.formatting.numerals import count_decimal_places, format_fixed, format_rational_tex
from srmgen.solve.fitting.gaussian import GaussianFit
from srmgen.solve.reporting.decimals import format_decimal_tex
from srmgen.stats.conversions import as_fraction
from srmgen.stats.elimination import run_gaussian_elimination
from srmgen.stats.exact import Number, Vector, scaled, times

MAX_ROWS = 20
MAX_COEFFICIENTS = 6
MAX_LINE_DIGITS = 56  # digits that fit across a page, excluding signs and symbols


def is_small_fit(fit: GaussianFit) -> bool:
    """Return whether `fit` has at most MAX_ROWS rows and MAX_COEFFICIENTS coefficients."""
    return len(fit.y) <= MAX_ROWS and fit.orthogonal.column_count <= MAX_COEFFICIENTS


def _format_exact_tex(value: Rational, available_width: int) -> str | None:
    numerator, denominator = abs(value.numerator), value.denominator
    if max(numerator, denominator) >= 10**available_width:
        return None
    decimal_places = count_decimal_places(value)
    if (
        decimal_places is not None
        and decimal_places <= 6
        and len(text := format_fixed(value, decimal_places)) <= available_width
    ):
        return text
    return format_rational_tex(value)


def _format_equation_result(value: Number) -> str:
    """Format `value` after = or ≈: exactly if it fits on a line, and as a decimal unless it is one."""
    tex = _format_exact_tex(value, MAX_LINE_DIGITS - 16)
    if tex is None:
        return rf"\approx {format_decimal_tex(value)}"
    return rf"= {tex} \approx {format_decimal_tex(value)}" if "frac" in tex else f"= {tex}"


class _NumberGrid:
    """The TeX `cells` of `rows`: exact if all of them fit the page width, otherwise rounded."""

    def __init__(self, rows: Sequence[Sequence[Number]]) -> None:
        available_width = MAX_LINE_DIGITS // len(rows[0])
        exact_cells = [[_format_exact_tex(value, available_width) for value in row] for row in rows]
        self.is_rounded = any(None in row for row in exact_cells)
        self.cells = [
            [
                tex if tex and not (self.is_rounded and "frac" in tex) else format_decimal_tex(value, 6)
                for value, tex in zip(row, texts, strict=True)
            ]
            for row, texts in zip(rows, exact_cells, strict=True)
        ]
        self.relation = r"\approx" if self.is_rounded else "="

    @property
    def matrix_tex(self) -> str:
        return r"\begin{bmatrix} " + r" \\ ".join(map(" & ".join, self.cells)) + r" \end{bmatrix}"

    def format_equations(self, first_index: int) -> str:
        """Format the rows of an augmented matrix as equations in coefficients numbered from `first_index`."""
        lines = []
        for *multipliers, right_side in self.cells:
            terms = [
                rf"{tex.removesuffix('1') if tex in ('1', '-1') else tex}\hat\beta_{{{index}}}"
                for index, tex in enumerate(multipliers, first_index)
                if tex != "0"
            ]
            lines.append(f"{' + '.join(terms).replace('+ -', '- ')} &{self.relation} {right_side}")
        return r"\begin{aligned} " + r" \\ ".join(lines) + r" \end{aligned}"


def build_working_context(fit: GaussianFit, prediction_rows: Sequence[Vector]) -> dict[str, object]:
    """Return the template's `working` variable for `fit` and the design rows `prediction_rows`."""
    model, least_squares = fit.model, fit.least_squares
    rows = zip(fit.y, least_squares.fitted, least_squares.residuals, strict=True)
    _, system = run_gaussian_elimination(least_squares.gram, least_squares.moments)
    triangular = [
        scaled((*row.coefficients, row.right_side), Rational(1, row.coefficients[index]))
        for index, row in enumerate(system)
    ]
    return {
        "first_index": 0 if model.has_intercept else 1,
        "design": _NumberGrid([(*row, y) for row, y in zip(model.design, fit.y, strict=True)]),
        "normal_equations": _NumberGrid(
            [
                (*row, right_side)
                for row, right_side in zip(least_squares.gram, least_squares.moments, strict=True)
            ]
        ),
        "triangular_system": _NumberGrid(triangular),
        "coefficients": list(map(_format_equation_result, least_squares.coefficients)),
        "residuals": _NumberGrid(
            [(y, fitted, residual, residual * residual) for y, fitted, residual in rows]
        ),
        "orthogonality_check": [
            format_rational_tex(as_fraction(value))
            for value in times(least_squares.columns, least_squares.residuals)
        ],
        "rss": _format_equation_result(least_squares.rss),
        "s2": _format_equation_result(least_squares.s2) if fit.df else "",
        "gram_inverse": _NumberGrid(least_squares.gram_inverse),
        "predictions": [
            {
                "row": _NumberGrid([row]),
                "fitted_value": _format_equation_result(least_squares.predict(row)),
                "variance": _format_equation_result(least_squares.fit_variance(row)) if fit.df else "",
            }
            for row in prediction_rows
        ],
    }

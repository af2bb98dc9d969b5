"""The filters that format values in templates. Each function has the name that templates use."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from sympy import Expr, Rational

from srmgen.answers.formatting import numerals
from srmgen.common.text import format_markdown_table, inflect_unit, join_with_conjunction, pluralize
from srmgen.stats.exact import Number, as_fraction

MAX_DENOMINATOR = 999  # `eq` prints only the decimal of a fraction with a larger denominator
_RATIONAL = (int, Rational)


def tex(value: object) -> str:
    """Return `value` as `<< value >>` prints it: a rational exactly, an irrational to 4 digits."""
    if isinstance(value, str):
        return value
    if isinstance(value, _RATIONAL):
        return numerals.format_rational_tex(value)
    if isinstance(value, Expr):
        return approx(value)
    if isinstance(value, tuple | list):
        if value and isinstance(value[0], tuple | list):
            rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
            return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
        return numerals.parenthesize_tex(", ".join(map(tex, value)))
    if isinstance(value, float):
        raise TypeError(f"the float {value} would be printed: use exact numbers, or the `fixed` filter")
    return str(value)


def column(values: Iterable[Number]) -> str:
    """Return `values` as a column vector in TeX."""
    return tex([[value] for value in values])


def approx(value: Number | Sequence[Number], digits: int = 4) -> str:
    """Return `value` to `digits` significant digits, or its exact decimal if that is no longer."""
    if isinstance(value, _RATIONAL):
        fraction: numerals.Ratio = value
    elif isinstance(value, Sequence):
        return f"({', '.join(approx(entry, digits) for entry in value)})"
    else:
        fraction = as_fraction(value)
    text, exact_text = numerals.format_significant(fraction, digits), numerals.format_short_decimal(fraction)
    return numerals.format_grouped_tex(exact_text if exact_text and len(exact_text) <= len(text) else text)


def fixed(value: Number, places: int) -> str:
    """Return `value` with `places` decimal places and no TeX, so that it also suits software output."""
    return numerals.format_fixed(as_fraction(Rational(value) if isinstance(value, float) else value), places)


def eq(value: Number | Sequence[Number], digits: int = 4) -> str:
    r"""Return `= 3.5`, `= \frac{2}{3} \approx 0.6667` or `\approx 1.414` for `value`, rounded to `digits`."""
    entries = value if isinstance(value, Sequence) else [value]
    decimal = eq_decimal(value, digits)
    has_short_fractions = all(
        isinstance(entry, _RATIONAL) and entry.denominator <= MAX_DENOMINATOR for entry in entries
    )
    return f"= {tex(value)} {decimal}" if has_short_fractions and not decimal.startswith("=") else decimal


def eq_decimal(value: Number | Sequence[Number], digits: int = 4) -> str:
    r"""Return `= 3.5` or `\approx 0.6667` for `value`, rounded to `digits`: `eq` without a fraction."""
    entries = value if isinstance(value, Sequence) else [value]
    if all(isinstance(entry, _RATIONAL) and numerals.format_short_decimal(entry) for entry in entries):
        return f"= {tex(value)}"
    return rf"\approx {approx(value, digits)}"


def p(value: object) -> str:
    """Return `value` in TeX, in parentheses if it is negative or a fraction."""
    text = tex(value)
    return numerals.parenthesize_tex(text) if text[0] in "-\\" else text


def signed(value: object) -> str:
    """Return `value` with an explicit sign: `+ 3` or `- 3`."""
    text = tex(value)
    return f"- {text[1:]}" if text[0] == "-" else f"+ {text}"


def terms(values: Iterable[object]) -> str:
    """Return the sum of `values` as an expression: `3 - 4 + 2`."""
    return " + ".join(map(tex, values)).replace("+ -", "- ") or "0"


def products(left: Iterable[object], right: Iterable[object]) -> str:
    """Return the inner product of `left` and `right` as an expression: `3(1) - 4(2)`."""
    return terms(tex(a) + numerals.parenthesize_tex(tex(b)) for a, b in zip(left, right, strict=True))


def squares(values: Iterable[object]) -> str:
    """Return the sum of squares of `values` as an expression: `1^2 + (-2)^2`."""
    return " + ".join(f"{p(value)}^2" for value in values)


def entrywise(left: Sequence[object], operator: str, right: object) -> str:
    """Join each entry of `left` to that of `right`, which may be one value: `(3 - 1, 4 - 1)`."""
    operands = right if isinstance(right, Sequence) else [right] * len(left)
    return numerals.parenthesize_tex(
        ", ".join(f"{tex(a)} {operator} {p(b)}" for a, b in zip(left, operands, strict=True))
    )


def negated(values: Iterable[Number]) -> tuple[Number, ...]:
    """Return `values` with each sign reversed."""
    return tuple(-value for value in values)


def linear(coefficients: Iterable[object], symbols: Iterable[str]) -> str:
    """Return the sum of `coefficients` times `symbols`, omitting zero terms: `3 + x - 2z`."""
    pairs = zip(map(tex, coefficients), symbols, strict=True)
    return terms(
        (text[:-1] if symbol and text in ("1", "-1") else text) + symbol
        for text, symbol in pairs
        if text != "0"
    )


def power(base: str, exponent: int) -> str:
    """Return `base` to the `exponent`: an empty string for 0, `x` for 1, then `x^2`."""
    return ("", base, f"{base}^{exponent}", f"{base}^{{{exponent}}}")[min(exponent, 2) + (exponent > 9)]


def poly(coefficients: Sequence[object], variable: str = "x") -> str:
    """Return the polynomial in `variable` with `coefficients`, constant first."""
    return linear(coefficients, (power(variable, index) for index in range(len(coefficients))))


def subscripted(symbol: str, count: int, start: int = 0) -> list[str]:
    """Return `count` copies of `symbol` with subscripts from `start`: `b_0`, `b_1`, ..."""
    return [
        f"{symbol}_{index}" if index < 10 else f"{symbol}_{{{index}}}"
        for index in range(start, start + count)
    ]


def maths(value: object) -> str:
    """Return a numeric `value` as inline math, text unchanged, and None as an empty string."""
    return value if isinstance(value, str) else "" if value is None else f"${tex(value)}$"


def table(columns: Mapping[str, Iterable[object]]) -> str:
    """Return a Markdown table from `columns`, which maps each heading to its values."""
    return rows_table(list(columns), zip(*columns.values(), strict=True))


def wide_table(rows: Mapping[str, Iterable[object]]) -> str:
    """Return a Markdown table from `rows`, keyed by heading. It suits up to ten data points."""
    header, *body = ([heading, *values] for heading, values in rows.items())
    return rows_table(header, body)


def rows_table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table of `header` and `rows`, with numbers as inline math."""
    body = [[maths(cell) for cell in row] for row in rows]
    # A column is right-aligned if any of its cells is a number.
    alignments = "".join(
        "r" if any(cell.lstrip("$-")[:1].isdigit() or r"\frac" in cell for cell in cells) else "l"
        for cells in zip(*body, strict=True)
    )
    return f"\n{format_markdown_table(map(maths, header), alignments, body)}\n"


def text_table(rows: Iterable[Iterable[str]]) -> str:
    """Return `rows` as software output: the first column left-aligned, the others right-aligned."""
    cells = [list(row) for row in rows]
    first, *widths = (max(map(len, entries)) for entries in zip(*cells, strict=True))
    return "\n".join(
        " ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths, strict=False)]).rstrip()
        for row in cells
    )


def p_value(value: Number) -> str:
    """Return the p-value `value` as R prints it."""
    magnitude = float(value)
    return "<2e-16" if magnitude < 2e-16 else f"{magnitude:.2e}" if magnitude < 1e-4 else f"{magnitude:.4f}"


def amount(value: Number, unit: str | None) -> str:
    r"""Return `value` in `unit` as prose: `\$16,000`, `about 3.333 days`."""
    scale = {"dollars": 1, "thousand dollars": 1000}.get(unit or "")
    magnitude = as_fraction(value) * (scale or 1)
    prefix = "" if numerals.format_short_decimal(magnitude) else "about "
    text = numerals.format_short_decimal(magnitude) or numerals.format_significant(magnitude)
    if scale:
        whole, _, cents = text.lstrip("-").partition(".")
        return rf"{prefix}{'−' * (magnitude < 0)}\${int(whole):,}" + (f".{cents:0<2}" if cents else "")
    if unit in (None, "probability"):
        return f"{prefix}${numerals.format_grouped_tex(text)}$"
    return f"{prefix}${numerals.format_grouped_tex(text)}$ {inflect_unit(unit, text)}"


def plural(count: int, one: str, many: str | None = None) -> str:
    """Return `count` with the noun `one`, or its plural `many`: `1 knot`, `3 knots`."""
    return f"{count} {pluralize(count, one, many)}"


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """Return `items` as prose, with `conjunction` before the last: `a, b and c`."""
    return join_with_conjunction(map(maths, items), conjunction)


def roman(number: int) -> str:
    """Return `number`, from 1 to 8, as a Roman numeral."""
    return ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")[number - 1]


def degree_name(degree: int) -> str:
    """Return the adjective for a polynomial of `degree`, such as "cubic"."""
    return {1: "linear", 2: "quadratic", 3: "cubic", 4: "quartic"}.get(degree, f"degree-{degree}")


# Each is available in a template both as a filter and as a function.
TEMPLATE_FILTERS: frozendict[str, Callable[..., object]] = frozendict(
    amount=amount,
    approx=approx,
    column=column,
    degree_name=degree_name,
    entrywise=entrywise,
    eq=eq,
    eq_decimal=eq_decimal,
    fixed=fixed,
    linear=linear,
    listing=listing,
    maths=maths,
    negated=negated,
    p=p,
    p_value=p_value,
    plural=plural,
    poly=poly,
    power=power,
    products=products,
    roman=roman,
    rows_table=rows_table,
    signed=signed,
    squares=squares,
    subscripted=subscripted,
    table=table,
    terms=terms,
    tex=tex,
    text_table=text_table,
    wide_table=wide_table,
)

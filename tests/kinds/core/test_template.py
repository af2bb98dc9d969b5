import pytest
from sympy import Rational, sqrt

from srmgen.kinds.core import filters
from srmgen.kinds.core.math_layout import format_display_math
from srmgen.stats.conversions import UndefinedValueError, serialize_value


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (filters.poly([0, -1, 0, Rational(1, 2)]), "-x + 0.5x^3"),
        (filters.poly([1, 1, -3]), "1 + x - 3x^2"),
        (filters.products([3, -4], [-1, 2]), "3(-1) - 4(2)"),
        (filters.squares([-2, Rational(1, 3)]), r"\left(\frac{1}{3}\right)^2".join(["(-2)^2 + ", ""])),
        (filters.eq(Rational(2, 3)), r"= \frac{2}{3} \approx 0.6667"),
        (filters.eq(sqrt(2)), r"\approx 1.414"),
        (filters.tex(16000), "16{,}000"),
        (filters.fixed(Rational(-1, 1000), 2), "0.00"),
        (filters.fixed(Rational(107, 40), 2), "2.68"),
        (filters.amount(Rational(36, 5), "thousand dollars"), r"\$7,200"),
        (filters.amount(1, "days"), "$1$ day"),
        (filters.plural(1, "knot"), "1 knot"),
    ],
)
def test_printing(printed, expected):
    assert printed == expected


def test_chains_are_aligned_and_long_sums_wrapped():
    assert "a &= 1 \\\\\nb &= 2" in format_display_math("$$\na = 1\nb = 2\n$$")
    lines = format_display_math("$$ s = " + " + ".join(["(1 + 2)(345)"] * 12) + " = 12420 $$").splitlines()
    assert max(map(len, lines)) < 85 and all(line.count("(") == line.count(")") for line in lines)


def test_a_float_never_reaches_a_key():
    for value in (0.5, Rational(1, 3) * 0.5):
        with pytest.raises(TypeError):
            serialize_value(value)
    with pytest.raises(UndefinedValueError):
        serialize_value(sqrt(-1))


def test_a_large_number_has_a_tex_separator_only_inside_math():
    text = r"Of 20{,}000 policies at \$5, $n = 20{,}000$ and \$1{,}500."
    assert format_display_math(text) == r"Of 20,000 policies at \$5, $n = 20{,}000$ and \$1,500."


def test_a_name_inside_tex_text_is_escaped():
    assert format_display_math(r"$\bar y_{\text{R&D_1 5\%}}$") == r"$\bar y_{\text{R\&D\_1 5\%}}$"

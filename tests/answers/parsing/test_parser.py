import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

from srmgen.answers.parsing.parser import AnswerParseError, parse_number, parse_value
from srmgen.answers.scoring.judge import judge
from srmgen.answers.values import parse_stored_entries


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4.2 + 0.9(5) - 0.06(25)", "7.2"),
        ("(-2)(1) + (-1)^2", "-1"),
        (r"\left(\frac{1}{3}\right)^2", "1/9"),
        (r"\sqrt{0.04}", "0.2"),
        ("|-3|", "3"),
        (r"2\lvert -3 \rvert + |1 - 2|", "7"),
        (r"3 \times 4 + 3 \cdot 4", "24"),
        ("3!", "6"),
        (r"\binom{5}{2}", "10"),
        (r"\max(1, 2) + \min\{1,200\}", "3"),
        ("16{,}000", "16000"),
        (r"12\%", "0.12"),
        (r"\frac{1}{2}(3 + 4)", "3.5"),
        (r"2\big[3 - 1\big]", "4"),
        (r"3\frac{4}{3}", "4"),
        (r"\frac{1}{2}\cdot\frac{1}{3}", "1/6"),
        (r"\log_2 8", "3"),
        ("2^3^2", "512"),
        ("exp(ln(3))", "3"),
        ("(-8)^(1/3)", "-2"),
    ],
)
def test_arithmetic_is_exact(text, value):
    assert parse_number(text) == Fraction(value)


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        (r"\frac{e^{-3.3}}{1 + e^{-3.3}}", "1/(1 + exp(33/10))"),
        (r"2\ln(1.5)", "2*log(3/2)"),
        (r"\ln 4", "log(4)"),
        (r"0.5\ln\frac{3}{2}", "log(3/2)/2"),
        (r"\frac{1}{\sqrt{2\pi}}", "1/sqrt(2*pi)"),
        ("2**(1/3) + Abs(1 - E)", "2**(1/3) + E - 1"),
    ],
)
def test_irrational_responses_and_keys_agree_with_sympy(text, expression):
    exact = sympy.sympify(expression)
    expected = Fraction(str(exact.evalf(50)))
    assert abs(parse_number(text) / expected - 1) < 1e-38
    assert abs(parse_stored_entries("number", str(exact))[0] / expected - 1) < 1e-38


def test_parse_value_infers_the_shape():
    assert parse_value(r"\frac{1}{2}") == Fraction(1, 2)
    assert parse_value(r"\left(1, -2, \frac{1}{4}\right)") == [1, -2, Fraction(1, 4)]
    assert parse_value(r"\begin{bmatrix} 1 \\ 2 \end{bmatrix}") == [1, 2]
    assert parse_value(r"\frac{1}{2}\begin{bmatrix} 2 & 4 \\ 6 & 8 \end{bmatrix}") == [[1, 2], [3, 4]]


def test_response_limits_do_not_apply_to_stored_keys():
    assert parse_stored_entries("number", " + ".join(["1/2"] * 1000)) == [500]
    assert parse_stored_entries("number", "(" * 60 + "1.5e-7" + ")" * 60) == [Fraction(15, 10**8)]
    assert parse_stored_entries("polynomial", "3 - t**2/2") == [3, 0, Fraction(-1, 2)]


@pytest.mark.parametrize(
    ("at_limit", "over_limit"),
    [
        ("1" + " " * 1999, "1" + " " * 2000),
        ("(" * 30 + "1" + ")" * 30, "(" * 31 + "1" + ")" * 31),
        ("9" * 100, "9" * 101),
        ("1e400", "1e401"),
        ("2^400", "2^401"),
        ("10^400*10^400", "10^400*10^400*10^400"),
        ("x^20", "x^21"),
    ],
    ids=["length", "nesting", "literal", "scientific", "exponent", "size", "degree"],
)
def test_limits_match_the_documentation(at_limit, over_limit):
    assert judge(at_limit, "7*x", "polynomial").status == "incorrect"
    assert judge(over_limit, "7*x", "polynomial").status == "unreadable"


def test_parse_error_quotes_the_unparsed_text():
    with pytest.raises(AnswerParseError, match='"or 22"'):
        parse_number("16 or 22")
    assert "3/5" in judge("2027-03-05", "3/5").feedback
    assert r"\<b\>" in judge("1 <b>", "1").feedback


def test_grading_imports_no_numerical_library():
    code = "import sys, srmgen.answers.scoring.judge as j; j.judge('ln 3', 'log(3)'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sympy", "numpy", "mpmath"} & set(modules.split())

import re

import pytest

from srmgen.answers.formatting.accepted_ranges import format_accepted_ranges
from srmgen.answers.formatting.keys import (
    format_answer_markdown,
    format_answer_text,
    format_decimal_text,
    format_input_hint,
    format_value_tex,
)
from srmgen.answers.scoring.grader import grade_response
from srmgen.model.part import Option, Part


@pytest.mark.parametrize(
    ("answer_type", "exact", "tex"),
    [
        ("number", "35/2", "17.5"),
        ("number", "-sqrt(10)/5", r"-\frac{\sqrt{10}}{5}"),
        ("number", "1/(1 + exp(33/10))", r"\frac{1}{1 + e^{33/10}}"),
        ("number", "2.30600413520416590203281293841", "2.306"),
        ("vector", ["1", "1/3"], r"\left(1, \frac{1}{3}\right)"),
        ("matrix", [["1", "2"], ["3", "16000"]], r"\begin{bmatrix} 1 & 2 \\ 3 & 16{,}000 \end{bmatrix}"),
        ("polynomial", "x**3/3 - x - 6", r"-6 - x + \frac{1}{3}x^{3}"),
    ],
)
def test_value_tex(answer_type, exact, tex):
    assert format_value_tex(answer_type, exact) == tex


def test_each_form_of_one_answer():
    part = Part(id="fit", type="number", exact="2/3", unit="thousand dollars")
    assert format_answer_markdown(part) == r"$\frac{2}{3} \approx 0.6667$ thousand dollars"
    assert (format_answer_text(part), format_decimal_text(part)) == ("2/3", "0.6667")
    assert format_accepted_ranges(part) == "0.6655 to 0.6678"
    assert format_accepted_ranges(Part(id="fit", type="number", exact="16", accepted=["-16"])) == (
        "15.95 to 16.05 or -16.05 to -15.95"
    )


def test_categorical_keys_round_trip():
    options = [Option("A", "$1$"), Option("B", r"At least $\frac{1}{2}$, or \$5")]
    for part, expected in [
        (Part(id="p", type="boolean", exact="True"), "Yes"),
        (Part(id="p", type="choices", exact="C,A"), "A, C"),
        (Part(id="p", type="choice", exact="B", options=options), f"(B) {options[1].text}"),
    ]:
        assert format_answer_markdown(part) == expected
        assert (
            grade_response(expected, part).status
            == grade_response(format_answer_text(part), part).status
            == "correct"
        )


@pytest.mark.parametrize(
    ("answer_type", "exact", "unit"),
    [
        ("number", "5/4", None),
        ("number", "1/8", "probability"),
        ("vector", ["1", "-2", "1/2"], None),
        ("matrix", [["1", "2"], ["3", "4"]], None),
        ("interval", ["3/2", "4"], None),
        ("polynomial", "1 - 2*t + t**2/2", None),
    ],
)
def test_input_hint_examples_are_parsed(answer_type, exact, unit):
    part = Part(id="p", type=answer_type, exact=exact, unit=unit)
    hint = format_input_hint(part).removesuffix(".").replace(", or a centre and margin, such as", " or")
    examples = re.split(", | or " if answer_type == "number" else " or ", hint.partition("such as ")[2])
    assert {grade_response(example, part).status for example in examples} == {"correct"}


def test_product_of_exponentials_round_trips():
    part = Part(id="p", type="number", exact="E*exp(-E)")
    assert grade_response(format_answer_markdown(part), part).status == "correct"


def test_a_probability_near_1_is_not_printed_as_certain():
    part = Part(id="p", type="number", exact="1/(1 + exp(-12))", unit="probability")
    assert format_decimal_text(part) == "0.99999386"


@pytest.mark.parametrize(
    ("unit", "expected"), [("thousand dollars", "thousands of dollars"), ("days", "days")]
)
def test_input_hint_pluralizes_a_scaled_unit(unit, expected):
    part = Part(id="p", type="number", exact="2", unit=unit)
    assert format_input_hint(part).endswith(f", in {expected}.")

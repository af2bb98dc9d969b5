import re
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from srmgen.answers.formatting.accepted_ranges import format_accepted_ranges
from srmgen.answers.formatting.keys import (
    format_answer_markdown,
    format_answer_text,
    format_decimal_text,
    format_value_tex,
)
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.scoring.judge import judge
from srmgen.answers.scoring.tolerances import compute_stored_tolerances
from srmgen.model.part import Part

property_settings = settings(derandomize=True, max_examples=200, deadline=None, database=None)

rationals = st.builds(
    lambda numerator, denominator, exponent: Fraction(numerator, denominator) * Fraction(10) ** exponent,
    st.integers(-3000, 3000),
    st.sampled_from([1, 2, 3, 7, 8, 40, 625, 999]),
    st.integers(-7, 4),
)
FORMS = ["{}", "{}", "sqrt(2)*({})", "1/(1 + exp(3/10)) + ({})", "-3*log(2)/2 - ({})", "({})*2**(1/3)/pi"]
numbers = st.builds(str.format, st.sampled_from(FORMS), rationals)
keys = st.one_of(
    st.tuples(st.just("number"), numbers),
    st.tuples(st.just("count"), st.integers(0, 10**6).map(str)),
    st.tuples(st.just("vector"), st.lists(numbers, min_size=1, max_size=5)),
    st.tuples(
        st.just("matrix"),
        st.integers(1, 3).flatmap(
            lambda n: st.lists(st.lists(numbers, min_size=n, max_size=n), min_size=1, max_size=3)
        ),
    ),
    st.tuples(
        st.just("interval"),
        st.builds(lambda c, m: [c, f"{c} + {abs(m) + Fraction(1, 50)}"], numbers, rationals),
    ),
    st.tuples(
        st.just("polynomial"),
        st.lists(numbers, min_size=1, max_size=4).map(
            lambda c: " + ".join(f"({a})*x**{n}" for n, a in enumerate(c))
        ),
    ),
)
UNITS = [
    None,
    "probability",
    "percent",
    "dollars",
    "thousand dollars",
    "claims per 100 policies",
    "squared thousand dollars",
]


@property_settings
@given(keys, st.sampled_from(UNITS), st.booleans())
def test_every_formatted_key_is_a_correct_response(key, unit, strict):
    answer_type, exact = key
    part = Part(
        id="p",
        type=answer_type,
        exact=exact,
        unit=unit,
        band=compute_stored_tolerances(answer_type, exact, strict=strict),
    )
    for formatted in (
        format_answer_markdown(part),
        format_answer_text(part),
        format_decimal_text(part),
        f"${format_value_tex(answer_type, exact)}$",
    ):
        assert grade_response(formatted, part).status == "correct", formatted


@property_settings
@given(numbers, st.booleans())
def test_both_limits_of_the_printed_range_are_accepted(exact, rounded):
    part = Part(
        id="p", type="number", exact=exact, band=compute_stored_tolerances("number", exact, rounded=rounded)
    )
    assert {
        grade_response(limit, part).status for limit in re.split(" to ", format_accepted_ranges(part))
    } == {"correct"}


@property_settings
@given(rationals, st.integers(-80, 80), st.integers(-100, 100), st.sampled_from(["number", "interval"]))
def test_closer_than_a_correct_answer_is_correct(key, error, percentage, answer_type):
    def get_status(difference):
        if answer_type == "number":
            return judge(key + difference, key).status
        upper = key + abs(key) / 10 + Fraction(1, 1000)
        return judge(f"({key + difference}, {upper})", [key, upper], answer_type).status

    difference = key * error / 10_000
    assert get_status(difference) != "correct" or get_status(difference * percentage / 100) == "correct"
    assert get_status(0) == "correct"


FRAGMENTS = [
    *"0123456789.,;:()[]{}+-*/^=<>|!%$'\\&_ \nxek²½√±≈₁ᵀ\x00",
    *[
        r"400",
        r"1e400",
        r"9^9",
        r"sqrt",
        r"ln",
        r"exp",
        r"log_",
        r"max(",
        r"binom(",
        r"c(",
        r"to",
        r"and",
        r"is",
        r"\frac",
        r"\sqrt",
        r"\boxed",
        r"\\",
        r"{,}",
        r"thousand",
    ],
    *[r"\begin{bmatrix}", r"\end{bmatrix}", r"\overline", r"matrix(c(", r"b0=", r"000"],
]
KEY_BY_TYPE = {
    "number": "16",
    "count": "4",
    "vector": ["1", "3"],
    "matrix": [["1", "2"], ["3", "4"]],
    "interval": ["1", "3"],
    "polynomial": "1 + x",
    "boolean": "True",
    "choice": "C",
    "choices": "A,C",
}
texts = st.builds(
    lambda fragments, repeats: ("".join(fragments) * repeats)[:2000],
    st.lists(st.sampled_from(FRAGMENTS), max_size=10),
    st.sampled_from([1, 1, 1, 2, 400]),
)


@property_settings
@given(texts | st.text(max_size=20))
def test_no_response_raises_an_exception(text):
    for answer_type, exact in KEY_BY_TYPE.items():
        verdict = judge(text, exact, answer_type, "thousand dollars")
        assert verdict.response == text
        assert len(verdict.feedback) < 500

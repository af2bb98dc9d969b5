"""Tolerances of interval endpoints, domains and custom questions."""

import re
from fractions import Fraction

import numpy as np
import pytest

import srmgen
from srmgen.answers.formatting.accepted_ranges import format_accepted_ranges
from srmgen.answers.scoring.grader import grade_problem, grade_response
from srmgen.answers.scoring.judge import judge
from srmgen.answers.scoring.tolerances import compute_stored_tolerances
from srmgen.errors import SrmgenError
from srmgen.model.part import Part
from srmgen.render.markdown.problems import format_question_markdown


def build_part(answer_type, exact, **fields):
    return Part(
        id="p",
        type=answer_type,
        exact=exact,
        **{"band": compute_stored_tolerances(answer_type, exact)} | fields,
    )


def grade_all(part, *responses):
    return [grade_response(response, part).status for response in responses]


@pytest.fixture
def generate_problem(tmp_path):
    def generate(entry):
        path = tmp_path / "bank.toml"
        path.write_text(f'title = "Custom"\n[[entry]]\n{entry}\n')
        return srmgen.generate(path).problems[0]

    return generate


@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        (["1001", "1003"], "(1001.02, 1002.98)", "correct"),
        (["1001", "1003"], "(1001.03, 1003)", "incorrect"),
        (["1001", "1003"], "(1002, 1001)", "incorrect"),
        (["1001", "1003"], "(1000, 1000)", "imprecise"),
        (["1001", "1003"], "(1000, 1003)", "imprecise"),
        (["1001.4", "1003.4"], "(1001, 1003)", "correct"),
        (["1004", "1006"], "(1000, 1010)", "correct"),
        (["1004", "1006"], "(1002, 1008)", "incorrect"),
        (["-112.4", "-102.4"], "(-112, -102)", "correct"),
        (["-112.4", "-102.4"], "(-112.8, -102.4)", "incorrect"),
    ],
)
def test_interval_endpoint_is_within_two_percent_or_a_rounding(key, response, expected):
    assert grade_response(response, build_part("interval", key)).status == expected


def test_alternative_interval_accepts_its_roundings():
    part = build_part("interval", ["102.4", "112.4"], accepted=[["101.4", "113.4"]])
    assert grade_all(part, "(101, 113)", "(101.8, 113.4)") == ["correct", "incorrect"]


def test_stored_tolerance_applies_except_to_infeasible_responses():
    interval = build_part("interval", ["1001", "1003"], band=["1", "3"])
    assert grade_all(interval, "(1000, 1006)", "(1002, 1001)") == ["correct", "incorrect"]
    assert grade_all(build_part("number", "1251", band=["5"]), "1246", "1245") == ["correct", "incorrect"]


def test_response_outside_the_range_is_incorrect():
    correlation = build_part("number", "-0.9998", range=("-1", "1"))
    assert grade_all(correlation, "-1", "-1.0002") == ["correct", "incorrect"]
    probabilities = build_part("vector", ["0.9996", "0.0004"], unit="probability")
    assert grade_all(probabilities, "1, 0.0004", "1.0001, 0.0004") == ["imprecise", "incorrect"]
    assert grade_all(build_part("number", "1", unit="probability"), "1", "1.001") == ["correct", "incorrect"]


@pytest.mark.parametrize(
    "part",
    [
        build_part("number", "0.99996", unit="probability"),
        build_part("number", "0.9995", unit="probability"),
        build_part("number", "1", unit="probability"),
        build_part("number", "-0.9998", range=("-1", "1")),
        build_part("number", "0", band=["1/100"], range=("0", None)),
        build_part("number", "1/100", band=["1/10"]),
    ],
)
def test_printed_range_contains_only_accepted_values(part):
    low, high = map(Fraction, format_accepted_ranges(part).split(" to "))
    assert low <= Fraction(part.exact) <= high
    assert set(grade_all(part, *(str(low + (high - low) * step / 20) for step in range(21)))) == {"correct"}


def test_printed_interval_lists_roundings_separately():
    part = build_part("interval", ["102.4", "112.4"])
    assert format_accepted_ranges(part) == "(102.3 to 102.5 or 102, 112.3 to 112.5 or 112)"


@pytest.mark.parametrize(
    ("fields", "correct", "incorrect"),
    [
        ("answer = 1251", ["1250", "1251", "1252"], ["1246", "1249", "1253"]),
        ("answer = -1255", ["-1250", "-1260"], ["-1261"]),
        ("answer = 12", ["12.0", "24/2"], ["12.04"]),
        ("answer = 12.5", ["12.54"], ["12.56"]),
        ("answer = [1251, 7]", ["1250, 7"], ["1246, 7"]),
        ("answer = 1251\ntolerance = 10", ["1241", "1261"], ["1240"]),
        ("answer = 1251\ntolerance = 0", ["1251"], ["1252"]),
        ('answer = -200\ntolerance = "1%"', ["-198", "-202"], ["-197.9"]),
        ("answer = 2.5\ntolerance = 0.001", ["2.501"], ["2.502"]),
    ],
)
def test_custom_question_tolerance(generate_problem, fields, correct, incorrect):
    (part,) = generate_problem(f'question = "Find it."\n{fields}').parts
    assert set(grade_all(part, *correct)) == {"correct"}
    assert set(grade_all(part, *incorrect)) == {"incorrect"}


def test_part_tolerance_overrides_question_tolerance(generate_problem):
    parts = "[{ answer = 100 }, { answer = 100, tolerance = 1 }, { answer = true }]"
    problem = generate_problem(f'question = "Find them."\ntolerance = 5\npart = {parts}')
    verdicts = grade_problem(["104", "104", "yes"], problem.parts)
    assert [verdict.status for verdict in verdicts] == ["correct", "incorrect", "correct"]


@pytest.mark.parametrize(
    "entry",
    [
        *(
            f'question = "Q"\nanswer = 1\ntolerance = {value}'
            for value in ("-1", '"wide"', "true", "[1]", "nan")
        ),
        'question = "Q"\nanswer = true\ntolerance = 1',
        'kind = "polynomial.fit"\ntolerance = 1',
    ],
)
def test_invalid_tolerance_is_rejected(generate_problem, entry):
    with pytest.raises(SrmgenError, match=r"entry 1.*'tolerance'"):
        generate_problem(entry)


@pytest.mark.parametrize(
    ("entry", "instruction"),
    [
        ('question = "Do you reject?"\nanswer = false', "Answer yes or no."),
        ('question = "Do you reject? Answer yes or no."\nanswer = false', "Answer yes or no."),
        ('question = "Lasso selects variables."\nanswer = true', "Answer true or false."),
        ('question = "Which?"\noptions = ["1", "2", "4"]\nanswer = ["B", "C"]', "Select all that apply."),
        (
            'question = "Q"\npart = [{ prompt = "Which?", options = ["1", "2"], answer = ["B"] }]',
            "Select all that apply.",
        ),
    ],
)
def test_paper_states_the_answer_form_once(generate_problem, entry, instruction):
    markdown = format_question_markdown(generate_problem(entry))
    assert re.findall(r"(?:Answer|Select) [a-z ]+\.", markdown) == [instruction]


def test_polarity_comes_from_the_question_when_the_prompt_is_empty(generate_problem):
    problem = generate_problem('question = "F is 2.1. Do you reject $H_0$?"\nanswer = false')
    verdicts = [
        grade_response(text, problem.parts[0], question=problem.question)
        for text in ("fail to reject", "reject")
    ]
    assert [verdict.status for verdict in verdicts] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("answer_type", "exact"),
    [
        ("number", "2*E - 5"),
        ("count", "4"),
        ("vector", ["1/3", "sqrt(2)", "-300"]),
        ("vector", ["1", "300"]),
        ("vector", ["5"]),
        ("matrix", [["1", "2"], ["3", "exp(1/2)"]]),
        ("matrix", [["1"], ["2"]]),
        ("interval", ["-1/2", "3"]),
        ("polynomial", "3 + x**2/2"),
        ("polynomial", ["3", "0", "-1/2"]),
        ("boolean", "True"),
        ("choice", "G"),
        ("choices", "A,C"),
        ("choices", ["A", "C"]),
        ("matrix", np.array([[1.5, 2e-7], [3, 4]])),
    ],
)
def test_key_is_a_correct_response(answer_type, exact):
    assert judge(exact, exact, answer_type).status == "correct"

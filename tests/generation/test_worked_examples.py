"""The bundled examples against the values published with them."""

from fractions import Fraction

import pytest

import srmgen
from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.values import parse_stored_entries

FIT = {"coefficients": [3, 2, 0.5], "rss": [10]}
EXPECTED = [
    FIT,
    {"residuals": [1, -2, 2, -1], "sums": [0, 0, 0], "rss": [10], "is_fit": "True"},
    {"coefficients": [4, -1, 0.5, 0.25], "rss": [17.5]},
    {"residuals": [0.5, -2, 3, -2, 0.5], "sums": [0, 0, 0, 0], "rss": [17.5], "is_fit": "True"},
    {"fit": [16]},
    {"fit": [7.2], "variance": [0.04], "band": [6.8, 7.6]},
    {},
    {"linear": "A,B"},
    {"row": [1, 3, 9], "size": [3]},
    {"row": [1, -1, 1, -1]},
    {"fit": [1]},
    {"distinct": [3], "full": "True"},
    {"distinct": [3], "full": "True"},
]


@pytest.fixture(scope="module")
def example_parts():
    problems = srmgen.generate("worked-examples").problems
    return [{part.id: part for part in problem.parts} for problem in problems]


def test_every_pinned_answer(example_parts):
    for parts, expected in zip(example_parts, EXPECTED, strict=True):
        for name, value in expected.items():
            part = parts[name]
            if isinstance(value, str):
                assert part.exact == value
            else:
                assert parse_stored_entries(part.type, part.exact) == [
                    Fraction(str(entry)) for entry in value
                ]


def test_logistic_probabilities(example_parts):
    probabilities = [
        float(parse_stored_entries("number", example_parts[6][name].exact)[0]) for name in ("first", "second")
    ]
    assert [round(probability, 4) for probability in probabilities] == [0.0356, 0.0759]


def test_prediction_in_dollars_and_its_named_mistake(example_parts):
    part = example_parts[4]["fit"]
    assert grade_response("$16,000", part).status == "correct"
    assert grade_response("22", part).mistake == "x-in-square-column"


def test_follow_through_on_an_incorrect_variance(example_parts):
    parts = example_parts[5]
    previous_verdicts = {
        "fit": grade_response("7.2", parts["fit"]),
        "variance": grade_response("0.49", parts["variance"]),
    }
    verdict = grade_response("(5.8, 8.6)", parts["band"], previous_verdicts)
    assert previous_verdicts["variance"].mistake == "diagonal-only"
    assert (verdict.credit, verdict.follow_through) == (1, True)

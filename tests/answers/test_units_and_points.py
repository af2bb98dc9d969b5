from fractions import Fraction

import pytest

from srmgen.answers.formatting.keys import format_answer_markdown
from srmgen.answers.formatting.marking import list_marking_keys
from srmgen.answers.scoring.grader import grade_response
from srmgen.generation.composer import compose_set
from srmgen.kinds.core.filters import amount
from srmgen.model.part import Part
from srmgen.render.markdown.problems import format_points


@pytest.mark.parametrize(
    ("unit", "singular"),
    [
        ("dollars", "dollar"),
        ("inches", "inch"),
        ("policies", "policy"),
        ("losses", "loss"),
        ("square feet", "square foot"),
        ("claims per year", "claim per year"),
        ("degrees of freedom", "degree of freedom"),
        ("vehicle-years", "vehicle-year"),
        ("million dollars", "million dollars"),
        ("thousand policies", "thousand policies"),
        ("ms", "ms"),
    ],
)
def test_a_unit_is_singular_only_after_one(unit, singular):
    one, two = (Part(id="a", type="number", exact=key, unit=unit) for key in "12")
    assert (format_answer_markdown(one), format_answer_markdown(two)) == (f"$1$ {singular}", f"$2$ {unit}")
    assert list_marking_keys(one)[0].value == f"$1$ {singular}"
    verdict = grade_response(f"1 {singular}", one)
    assert (verdict.status, verdict.parsed_text) == ("correct", f"1 {singular}")
    assert amount(1, unit) == (r"\$1" if unit == "dollars" else f"$1$ {singular}")


@pytest.mark.parametrize(
    ("points", "expected"),
    [("10/3", "3.33 points"), ("1", "1 point"), ("1/8", "0.125 points"), ("20", "20 points")],
)
def test_points_are_printed_as_decimals(points, expected):
    assert format_points(Fraction(points)) == expected


def test_a_total_is_shared_so_that_the_printed_points_add_up(tmp_path):
    parts = "".join(f'[[entry.part]]\nprompt = "Find {name}."\nanswer = 1\n' for name in "xyz")
    (tmp_path / "bank.toml").write_text(f'title = "T"\n[[entry]]\nquestion = "Solve."\npoints = 10\n{parts}')
    (problem,) = compose_set([str(tmp_path / "bank.toml")], seed="1").problems
    points = [format_points(Fraction(part.points)) for part in problem.parts]
    assert (points, problem.total_points) == (["3.33 points", "3.34 points", "3.33 points"], 10)

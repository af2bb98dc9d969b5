from fractions import Fraction

import pytest

from srmgen.checks.results import CheckReport
from srmgen.checks.rules.guessing import GuessingTally
from srmgen.checks.rules.options import find_option_violations
from srmgen.generation.distractors.option_text import format_range_options
from srmgen.model.part import Mistake, Option, Part
from srmgen.model.problems import Problem


def build_range_part(letter):
    texts = format_range_options([Fraction(edge) for edge in (12, 17, 22, 27)])
    options = [Option(*pair) for pair in zip("ABCDE", texts, strict=True)]
    return Part(id="p", type="choice", exact=letter, options=options)


@pytest.mark.parametrize(
    ("letter", "key", "mistake", "expected"),
    [
        ("A", "10", "-500", "holds the mistake 'm'"),
        ("E", "30", "500", "holds the mistake 'm'"),
        ("B", "14", "16", "holds the mistake 'm'"),
        ("B", "14", "22", "'m' is on the edge"),
        ("B", "14", "26.99", "'m' is on the edge"),
        ("B", "12", "30", "on its edge"),
        ("B", "14", "30", None),
    ],
)
def test_a_mistake_in_the_keys_range_or_a_value_on_an_edge_fails(letter, key, mistake, expected):
    source = Part(id="p", type="number", exact=key, mistakes=[Mistake("m", mistake, "Why.")])
    violations = find_option_violations(build_range_part(letter), source, requires_named_mistakes=True)
    assert [expected in violation.message for violation in violations] == ([True] if expected else [])


@pytest.mark.parametrize(
    ("letters", "expected"), [("BCD", set()), ("BBBCD", {"letter"}), ("CCCCCBD", {"letter", "roundest"})]
)
def test_a_guessable_range_fails(letters, expected):
    tally, report = GuessingTally(), CheckReport("demo")
    for letter in letters * 100:
        tally.add_problem(
            Problem(kind="a.b", question="Q", method="S", parts=[build_range_part(letter)]), "range"
        )
    tally.record_rates(report)
    assert {
        rate.rule.removeprefix("guessing.") for rate in report.rates if rate.is_significantly_high(1)
    } == expected

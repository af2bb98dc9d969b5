"""Exam wording, rival conventions, the end of a chain, "cannot be determined" and scenario statements."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from srmgen.answers.scoring.grader import grade_response
from srmgen.catalog.registry import KindRegistry
from srmgen.checks.rules.options import has_range_options, parse_range_edges
from srmgen.generation.composer import compose_set
from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec

SOURCE = """
from srmgen.kinds import Kind, Number, number, number_if_determined

class Area(Kind):
    side: Number

    @classmethod
    def draw(cls, rng, level):
        return cls(rng.number(40, 90))

    def solve(self):
        side = self.side
        mistakes = {"half": side / 2, "triple": 3 * side, "third": side / 3, "rival": side + 9}
        if self.level == 3:
            yield number_if_determined("end", None if side % 2 else side, mistakes=mistakes)
            return
        yield number("step", side, mistakes=mistakes, intermediate=True)
        yield number("end", side, mistakes=mistakes, rivals=[side + 9, side - 5, None])
"""
TEMPLATE = """+++
title = "Side"
exams = ["SRM"]
+++
<% set has_setup = "step" in asked %>
== question
The side is << side >>.<< " FORMULA" if guided else "" >><< " SETUP" if has_setup else "" >>
== hint
Read it.
== part step end
Give the << part >>.
== solution step end
It is $<< side >>$.
""" + "".join(f"== mistake {name}\nThat is {name}.\n" for name in ("half", "triple", "third", "rival"))


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kinds")
    (directory / "shapes").mkdir()
    (directory / "shapes/area.py").write_text(SOURCE)
    (directory / "shapes/area.md.j2").write_text(TEMPLATE)
    return KindRegistry(kinds_directory=directory)


def draw_areas(registry, level, style, count=40):
    return [draw_problem(ProblemSpec("shapes.area", level, style, seed), registry) for seed in range(count)]


@pytest.mark.parametrize("style", ["free", "choice", "range"])
def test_the_wordings_differ_only_in_their_words_and_their_code(registry, style):
    spec = ProblemSpec("shapes.area", 1, style, 7)
    guided, exam = draw_problem(spec, registry), draw_problem(replace(spec, wording="exam"), registry)
    assert guided.question.replace(" FORMULA", "") == exam.question != guided.question
    assert (guided.given, guided.parts) == (exam.given, exam.parts)
    assert (guided.wording, exam.wording) == ("guided", "exam")
    assert draw_problem(ProblemSpec.parse(exam.code.lower()), registry) == exam


def test_a_five_option_question_asks_the_end_of_the_chain_without_the_other_set_up(registry):
    assert all("SETUP" in problem.question for problem in draw_areas(registry, 1, "free", 2))
    for problem in draw_areas(registry, 1, "choice"):
        assert problem.parts[0].id == "end" and "SETUP" not in problem.question


@pytest.mark.parametrize("style", ["choice", "range"])
def test_no_distractor_is_the_value_under_a_rival_convention(registry, style):
    for problem in draw_areas(registry, 1, style):
        part, side = problem.parts[0], int(problem.given["side"])
        if has_range_options(part):
            letters = {
                "ABCDE"[sum(edge <= value for edge in parse_range_edges(part))]
                for value in (side - 5, side + 9)
            }
            assert letters == {part.exact}
        else:
            assert not {side - 5, side + 9} & {Fraction(option.exact) for option in part.options}


def test_a_rival_value_is_still_diagnosed_in_free_response(registry):
    (problem,) = draw_areas(registry, 1, "free", 1)
    assert grade_response(str(int(problem.given["side"]) + 9), problem.parts[1]).mistake == "rival"


@pytest.mark.parametrize("style", ["free", "range"])
def test_cannot_be_determined_is_the_key_exactly_when_the_kind_has_no_value(registry, style):
    key_letters = Counter()
    for problem in draw_areas(registry, 3, style, 60):
        part, side = problem.parts[0], int(problem.given["side"])
        values = {option.letter: Fraction(option.exact) for option in part.options[:4]}
        assert list(values) == list("ABCD") and list(values.values()) == sorted(set(values.values()))
        assert "cannot be determined" in part.options[4].text
        assert part.exact == "E" if side % 2 else values[part.exact] == side
        if side % 2:
            letter = next(letter for letter, value in values.items() if value == Fraction(side, 2))
            assert grade_response(letter, part).mistake == "half"
        key_letters[part.exact] += 1
    assert set(key_letters) == set("ABCDE")


@pytest.mark.parametrize("style", ["free", "choice"])
def test_versions_of_a_scenario_share_the_form_and_the_ideas_but_not_the_key(style):
    problem_set = compose_set(["polynomial.model-statements"], count=1, versions=6, style=style)
    problems = [paper.problems[0] for paper in problem_set.papers]
    parts = [problem.parts[0] for problem in problems]
    assert len({(part.prompt[-20:], frozenset(claim.idea for claim in part.claims)) for part in parts}) == 1
    assert len({tuple(part.claims) for part in parts}) > 1
    for problem in problems:
        assert draw_problem(ProblemSpec.parse(problem.code)).parts[0].claims == problem.parts[0].claims

"""A question that asks one part does not use the set-up of another."""

from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec


def list_texts_asking(kind, part_id):
    """Return the whole text of each drawn five-option problem of `kind` that asks `part_id`."""
    problems = (draw_problem(ProblemSpec(kind, 3, "choice", seed)) for seed in range(30))
    texts = [repr(problem) for problem in problems if problem.parts[0].id == part_id]
    assert texts
    return texts


def test_a_break_even_question_has_only_two_plans():
    for text in list_texts_asking("slr.compare-decisions", "break_even"):
        assert "Plan B is to buy" in text
        assert "Plan C" not in text
        assert "text{saving}" not in text


def test_an_interval_question_has_no_hypothesis_and_no_distractor_that_uses_one():
    specs = (ProblemSpec("slr.coefficient-inference", 2, "choice", seed) for seed in range(10))
    problems = [problem for problem in map(draw_problem, specs) if problem.parts[0].id == "interval"]
    assert problems
    for problem in problems:
        assert "H_0" not in problem.question
        assert "centered-on-null" not in [option.mistake for option in problem.parts[0].options]


def test_a_spline_f_test_solution_omits_the_equivalent_knot_count():
    for text in list_texts_asking("splines.degrees-of-freedom", "f"):
        assert "equally many coefficients" not in text

import pytest
from sympy import log

from srmgen.errors import SrmgenError
from srmgen.generation.problems import build_pinned_problem, draw_problem
from srmgen.kinds import best, best_of
from srmgen.model.problem_spec import ProblemSpec
from srmgen.sampling.random import TieError


def test_the_key_comes_from_the_scores():
    scores = {"a": 2, "b": 1, "c": 3, "d": 2}
    assert best("pick", scores).value == "b"
    assert best("pick", scores, largest=True).value == "c"
    assert best("pick", scores).options == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("scores", "keywords"),
    [
        ({"a": 1, "b": 1, "c": 2}, {}),
        ({"a": 2, "b": 2, "c": 1}, {"largest": True}),
        ({"a": log(6), "b": log(2) + log(3)}, {}),
        ({"a": 0.1 + 0.2 - 0.3, "b": 0}, {}),
        ({"a": 1, "b": 1.25}, {"margin": 0.25}),
    ],
)
def test_a_tie_is_drawn_again(scores, keywords):
    with pytest.raises(TieError, match="'a' and 'b' tie"):
        best_of(scores, **keywords)


def test_pinned_givens_that_tie_are_refused():
    recipe = ProblemSpec("polynomial.choose-degree", 1, "free", 0)
    given = {name: value for name, value in draw_problem(recipe).given.items() if value is not None}
    with pytest.raises(SrmgenError, match="'2' and '4' tie for the least score, 5"):
        build_pinned_problem(recipe, given | {"cv": [9, 5, 6, 5, 7]})

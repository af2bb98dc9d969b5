"""Invariants of the data that the polynomial kinds draw."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy

from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("kind", ["polynomial.fit", "polynomial.verify-fit"])
def test_data_are_small_terminating_and_varied(kind, level):
    problems = [draw_problem(ProblemSpec(kind, level, "free", stream_seed)) for stream_seed in range(200)]
    for problem in problems:
        x, y = ([Fraction(value) for value in problem.given[name]] for name in "xy")
        coefficients = [
            Fraction(value) for value in problem.given.get("coefficients", problem.parts[0].exact)
        ]
        assert all(value.denominator == 1 and abs(value) <= 3 for value in x) and 4 <= len(x) <= 8
        assert all(100 % value.denominator == 0 for value in y + coefficients) and min(y) > 0
        assert level > 1 or all(value.denominator == 1 for value in y)
        residuals = np.array(y, float) - np.polyval(np.array(coefficients[::-1], float), np.array(x, float))
        assert 0.1 < abs(residuals).max() <= 9
    assert len({problem.question for problem in problems}) >= 190
    sums = Counter(part.exact for problem in problems for part in problem.parts if part.id == "rss")
    assert max(sums.values()) <= 20


@pytest.mark.parametrize("kind", ["polynomial.fit", "polynomial.verify-fit"])
def test_level_3_rarely_has_only_as_many_distinct_x_as_coefficients(kind):
    problems = [draw_problem(ProblemSpec(kind, 3, "free", stream_seed)) for stream_seed in range(100)]
    saturated_count = sum(
        len(set(problem.given["x"])) == len(problem.given.get("coefficients", problem.parts[0].exact))
        for problem in problems
    )
    assert saturated_count <= 15


@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_band_covariance_is_that_of_a_real_design(level):
    for stream_seed in range(20):
        given = draw_problem(ProblemSpec("polynomial.pointwise-band", level, "free", stream_seed)).given
        covariance = sympy.Matrix([list(map(sympy.Rational, row)) for row in given["covariance"]])
        moments, size = covariance.inv(), covariance.rows
        # X'X of a polynomial design is a positive definite Hankel matrix, and every such matrix is one.
        assert covariance.is_positive_definite
        assert all(moments[i + 1, j] == moments[i, j + 1] for i in range(size - 1) for j in range(size - 1))
        row = sympy.Matrix([sympy.Rational(given["x0"]) ** power for power in range(size)])
        assert row.dot(sympy.diag(*covariance.diagonal()) * row) > 1.5 * row.dot(covariance * row)


def test_higher_degrees_leave_a_positive_rss():
    for stream_seed in range(200):
        problem = draw_problem(ProblemSpec("polynomial.choose-degree", 2, "free", stream_seed))
        assert min(map(Fraction, problem.given["rss"])) > 0


def test_a_proposed_curve_is_the_fit_about_half_of_the_time():
    problems = [
        draw_problem(ProblemSpec("polynomial.verify-fit", 1, "free", stream_seed))
        for stream_seed in range(200)
    ]
    assert 75 <= sum(problem.parts[-1].exact == "True" for problem in problems) <= 125

"""The formula harness evaluates TeX correctly, and rejects a misprint."""

import math

import numpy as np
import pytest

from tests.lessons.printed_formula import PrintedFormula
from tests.lessons.tex_evaluator import evaluate_sides


@pytest.mark.parametrize(
    ("tex", "symbols", "expected"),
    [
        (r"-x^2 + \frac{1}{2} x", {"x": 3}, -7.5),
        (r"a / bc", {"a": 12, "b": 2, "c": 3}, 2),
        (r"\sum_{t=2}^{n} y_t y_{t-1}", {"y": [1, 2, 3], "n": 3}, 8),
        (r"\frac{1}{n} \sum_{i=1}^n (y_i - \bar{y})^2", {"y_i": [1, 2, 6], r"\bar y": 3, "n": 3}, 14 / 3),
        (r"\sum_j |b_j| + 1", {"b_j": [-2, 3]}, 6),
        (r"\sum_{i=1}^{2} \sum_{j=1}^{2} a_{i,j}^2", {"a": [[1, 2], [3, 4]]}, 30),
        (r"\prod_k p_k", {"p_k": [2, 5]}, 10),
        (r"(x - 2)_+^3", {"x": [1, 4]}, [0, 8]),
        (r"\binom{n}{2} \, 3!", {"n": 4}, 36),
        (r"e^{-x} \ln 2", {"x": 1}, math.log(2) / math.e),
        (r"\sqrt{s^2} \pm 1", {"s": -3}, [2, 4]),
        (r"v^\top A^{-1} v", {"v": [2, 4], "A": [[2, 0], [0, 4]]}, 6),
    ],
)
def test_value(tex, symbols, expected):
    np.testing.assert_allclose(evaluate_sides(tex, symbols)[0][0], expected)


@pytest.mark.parametrize("tex", [r"v = \frac{s}{n}", r"v = \frac{s}{n - 1} = s", "v > s", r"\frac{s}{n - 1}"])
def test_a_false_or_one_sided_line_fails(tex):
    with pytest.raises(AssertionError):
        PrintedFormula([tex]).assert_holds({"v": 2, "s": 8, "n": 5})


def test_a_symbol_without_a_value_is_an_error():
    with pytest.raises(ValueError, match="no value for 'k'"):
        evaluate_sides("n - k", {"n": 5})

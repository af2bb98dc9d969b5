"""Pinned givens of the glm, counts, categorical, learning and pca kinds, beyond those that are drawn."""

from math import exp, log, sqrt

import numpy as np
import pytest
from scipy import stats

from srmgen.checks.problem import find_problem_violations
from srmgen.checks.results import CheckReport
from srmgen.errors import SrmgenError
from srmgen.generation.problems import build_pinned_problem, draw_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import assert_matches_oracle, assert_part_matches, parse_given

CORRECTNESS_RULES = ("arithmetic.link", "arithmetic.key", "grader.key", "clean.leftover", "clean.maths")
RATING_TABLE = {"intercept": 1, "effects": [0, 0.1, 0.2, 0.3, 0.4], "slope": 0.1, "group": 4, "x": 6}
SUMMARY = {"deviances": [120, 100], "residual_df": 90, "alpha": 0.05, "term": 1}
ORDINAL = {"model": "cumulative", "slope": 0.5, "sign": 1, "x0": 2, "target": 5, "cuts": [-3, -2, -1, 0]}
LOADINGS = [[0.6, 0.8, 0], [0.48, -0.36, 0.8]]
# Noise, variance, test MSE, bias and training MSE. The variance ends above the noise.
CURVES = [[2, 2, 2], [0, 1, 5], [8, 5, 7.5], [6, 2, 0.5], [7, 3, 1]]

# fmt: off
SOLVED_CASES = [  # kind, level, givens, expected keys, text that the problem must show
    ("glm.choose-family-link", 3, {"means": [2, 3], "variances": [8, 18]}, {"pattern": "gamma"}, "Two large"),
    ("glm.deviance", 2, {"family": "poisson", "groups": [[0, 2], [1, 2, 3], [4]]},
     {"deviance": 2 * (2 * log(2) + log(1 / 2) + 3 * log(3 / 2))}, "annual claim counts"),
    ("glm.deviance", 2, {"family": "normal", "dispersion": 2, "y": [3, 5], "fits": [4, 2]},
     {"deviance": 10, "scaled": 5}, r"$\phi = 2$"),
    ("glm.exponential-family", 1, {"family": "negative-binomial", "known": 12, "parameter": 0.4},
     {"natural": log(0.6)}, "q^{12}"),
    # At the start (0, 0), every weight is 1 and z = y - 1, so the step is ordinary least squares.
    ("glm.irls-step", 3,
     {"family": "poisson", "link": "log", "x": [0, 1, 2], "y": [1, 2, 5], "start": [0, 0]},
     {"estimates": [-1 / 3, 2]}, ""),
    ("glm.irls-step", 3, {"family": "poisson", "link": "log", "x": [1, 2], "y": [2, 3], "start": [0.5]},
     {"estimate": 0.5 + (8 - exp(0.5) - 2 * exp(1)) / (exp(0.5) + 4 * exp(1))}, ""),
    ("glm.mean-variance", 2, {"family": "poisson", "theta": 1, "dispersion": 1, "averaged": 4},
     {"expected": exp(1), "variance": exp(1) / 4}, "annual claim counts"),
    ("glm.offset", 2, {"exposure": 12000, "exposures": [100] * 5, "claims": [1, 2, 3, 4, 5]},
     {"rate": 0.03, "expected": 360}, "Level 5"),
    ("glm.predict", 3, {"family": "tweedie", "link": "root", "dispersion": 3, **RATING_TABLE},
     {"mean": 4, "variance": 24}, "annual loss"),
    ("glm.pseudo-r2", 3, {"measure": "mcfadden", "outcomes": [50, 50], "statistic": 20},
     {"r2": 10 / (100 * log(2))}, "McFadden"),
    ("glm.read-output", 2, {"estimates": [1, 0.00012], "errors": [0.1, 0.00008], **SUMMARY},
     {"wald": 2.25, "any": False}, "0.00012"),
    ("glm.residuals", 1, {"family": "inverse-gaussian", "fit": 4, "pearson": 0.625},
     {"deviance": 5 / 12}, ""),
    ("glm.score-information", 1, {"theta": 2, "y": [1, 3]}, {"score": 0}, "exactly $2$"),
    ("counts.log-linear", 3,
     {"layers": [[[1, 2], [3, 4]]] * 2 + [[[10, 20], [30, 40]]], "row": 0, "column": 1},
     {"cell": 18, "df": 3}, "Special"),
    ("counts.negative-binomial", 2, {"mean": 2.5, "dispersion": 0.4, "claims": 2},
     {"variance": 5, "probability": 2.5 * 3.5 / 2 * 0.5**4.5}, ""),
    ("counts.overdispersion", 3, {"groups": [[1, 3], [4, 4, 4], [4, 6]], "se": 0.5},
     {"pearson": 1.4, "dispersion": 0.35, "se": 0.5 * sqrt(0.35)}, "less certain"),
    ("counts.poisson-probability", 2, {"intercept": 3, "slope": 0, "x": 0, "claims": 30, "at_least": True},
     {"probability": stats.poisson.sf(29, exp(3))}, ""),
    ("counts.tweedie", 3, {"tweedie": [10, 1.67, 4]},
     {"variance": 4 * 10**1.67, "zero": exp(-(10**0.33) / 1.32)}, ""),
    ("counts.zero-modified", 2, {"model": "hurdle", "share": 0.3, "rate": 2, "claims": 0},
     {"probability": 0.3}, ""),
    ("categorical.compare-links", 2, {"links": ["probit"], "line": [0.1, 0.101, 0.05], "x0": 2},
     {"probit": 0.6915}, r"\Phi(0.5)"),
    ("categorical.compare-links", 3, {"links": ["logit"], "source": "probit", "known": 0.3},
     {"eta": -0.52}, "nearest"),
    ("categorical.confusion-matrix", 2,
     {"asked": ["sensitivity"], "scores": [0.5, 0.7, 0.2], "outcomes": [1, 1, 0], "threshold": 0.5},
     {"sensitivity": 0.5}, ""),
    ("categorical.goodness-of-fit", 3,
     {"sizes": [20, 10, 10], "events": [10, 0, 2], "chances": [0.5, 0.1, 0.3], "groups": 2},
     {"statistic": 4 / 4 + 4 / 16}, "Fitted probability"),
    ("categorical.naive-bayes", 2,
     {"weights": [0.5, 0.5], "having": [[0.5, 0.5, 1, 0.9], [0.5, 0.5, 1, 0.1]], "present": [1] * 4},
     {"posterior": 0.9}, "Feature 4"),
    ("categorical.nominal", 1, {"lines": [[0], [0], [0], [1]], "reference": 0, "target": 4},
     {"chance": exp(1) / (4 + exp(1))}, "Level 5"),
    ("categorical.odds", 3, {"slopes": [0.5], "known": 0.2, "step": -2},
     {"versus": exp(-1), "second": 1 / (1 + 4 * exp(1))}, "lower than A's by $2$"),
    ("categorical.ordinal", 1, ORDINAL, {"chance": 1 / (1 + exp(1))}, "Level 5"),
    ("learning.bias-variance", 3, {"truth": -1, "moments": [1, 2], "reported": 9, "factor": 2},
     {"noise": 3, "shrunk": 20}, "Here the total rises."),
    ("learning.error-measures", 3,
     {"sample": "training", "test_rows": [1], "x": [1, 2, 3], "line": [0, 1], "y": [9, 3], "reported": 5},
     {"missing": 6}, "The training mean squared error"),
    ("learning.rank-flexibility", 2, {"curves": CURVES, "asked": ["variance", "training"]},
     {"variance": 2, "training": 5}, ""),
    ("learning.rank-flexibility", 1, {"methods": ["polynomial", "mean", "ols"], "values": [4, 0, 0]},
     {"order": "QRP"}, "powers up to degree 4"),
    ("pca.loadings", 2, {"first": [0.71, 0.71], "partial": [0.71]}, {"missing": -0.71}, "from rounding"),
    ("pca.read-loadings", 3,
     {"first": LOADINGS, "second": [[-0.48, 0.36, -0.8], LOADINGS[0]], "sds": [3, 2, 1]},
     {"reason": "order"}, "three variables"),
    ("pca.score", 3, {"loadings": LOADINGS, "means": [5, 6, 7], "sds": [], "target": 2, "scores": [-2]},
     {"rebuilt": 4.4}, "first component,"),
    ("pca.scree", 1, {"shown": "cumulative", "heights": [50, 75, 88], "target": 85},
     {"components": 3}, "the first 3"),
    ("pca.scree", 2, {"shown": "single", "heights": [50, 30, 20], "target": 80}, {"components": 2}, "all 3"),
    ("pca.variance-explained", 2, {"component": 2, "scores": [[3, -3, 0], [1, 1, -2]]},
     {"single": 0.25, "cumulative": 1}, "two centered measurements on three"),
]
REFUSED_CASES = [  # kind, givens, the given that the error must name
    ("glm.pseudo-r2", {"measure": "max-scaled", "null": -200, "saturated": -100, "fitted": -150}, "measure"),
    ("glm.irls-step", {"family": "gamma", "link": "root", "x": [1], "y": [2], "start": [-3, 1]}, "start"),
    ("glm.score-information", {"theta": 2, "family": "normal", "y": [1, 4]}, "family"),
    ("glm.lrt", {"sizes": [34, 2], "values": [90, 50, 40], "are_deviances": True, "reduced": 0, "full": 1},
     "sizes"),
    ("glm.offset", {"line": "unknown", "exposure": 5, "coefficients": [-2, 0.1]}, "line"),
    ("counts.zero-modified", {"model": "inflated", "share": 0.3, "rate": 2, "claims": 0, "low_rate": 0.5},
     "low_rate"),
    ("categorical.ordinal", {**ORDINAL, "sign": 2}, "sign"),
    ("categorical.naive-bayes", {"weights": [0.5, 0.6], "having": [[0.1], [0.2]], "present": [1]}, "weights"),
    ("learning.error-measures", {"test_rows": [1], "y": [3, 4], "predicted": [2, 4, 5], "reported": 5},
     "test_rows"),
    ("learning.rank-flexibility", {"methods": ["mean", "ols"], "values": [0, 0], "asked": ["test"]}, "asked"),
    ("pca.loadings", {"covariance": [[4, 1], [2, 3]]}, "covariance"),
    ("pca.read-loadings", {"first": LOADINGS, "second": LOADINGS, "sds": [3, 2, 1]}, "second"),
    ("pca.scree", {"shown": "variance", "heights": [1, 2, 7], "target": 60}, "heights"),
    ("pca.variance-explained", {"component": 1, "variances": [6, 3, 1], "size": 3}, "size"),
]
# fmt: on


def build_problem(kind, level, givens):
    line = {"line": "fleet"} if kind.startswith(("glm.", "counts.")) else {}
    return build_pinned_problem(ProblemSpec(kind, level, "free", 0), line | givens)


def draw_givens(kind, level):
    for seed in range(4):
        problem = draw_problem(ProblemSpec(kind, level, "free", seed))
        yield {name: parse_given(value) for name, value in problem.given.items()}


@pytest.mark.parametrize(
    ("kind", "level", "givens", "expected", "text"), SOLVED_CASES, ids=[case[0] for case in SOLVED_CASES]
)
def test_general_case_has_the_expected_keys_and_text(kind, level, givens, expected, text):
    problem = build_problem(kind, level, givens)
    parts = {part.id: part for part in problem.parts}
    for part_id, key in expected.items():
        assert_part_matches(parts[part_id], key, kind)
    assert_matches_oracle(problem, kind)
    assert text in " ".join([problem.question, problem.solution, *(part.prompt for part in problem.parts)])
    assert not [
        violation
        for violation in find_problem_violations(problem, CheckReport(kind))
        if violation.rule in CORRECTNESS_RULES
    ]


@pytest.mark.parametrize(("kind", "givens", "name"), REFUSED_CASES, ids=[case[0] for case in REFUSED_CASES])
def test_unsolvable_givens_are_refused_by_name(kind, givens, name):
    with pytest.raises(SrmgenError, match=f"the given '{name}'"):
        build_problem(kind, 2, givens)


def test_untidy_probabilities_give_a_readable_key():
    probabilities = [f"0.{2113 + 31 * row}" for row in range(32)]
    givens = {"sizes": list(range(37, 69)), "events": [11] * 32, "chances": probabilities}
    problem = build_problem("categorical.goodness-of-fit", 2, givens)
    assert_matches_oracle(problem, problem.kind)
    assert len(problem.parts[0].exact) < 40


def test_drawn_standard_error_matches_the_counts():
    for givens in draw_givens("counts.overdispersion", 3):
        assert givens["se"] == pytest.approx(sqrt(sum(1 / givens["groups"].sum(axis=1))), abs=0.00051)


def test_drawn_probit_probability_is_a_table_entry():
    known = [g["known"] for g in draw_givens("categorical.compare-links", 3) if g["source"] == "probit"]
    assert known
    assert list(stats.norm.cdf(stats.norm.ppf(known).round(2)).round(4)) == known


def test_drawn_components_are_orthonormal():
    for givens in draw_givens("pca.score", 2):
        loadings = givens["loadings"]
        assert loadings @ loadings.T == pytest.approx(
            np.eye(len(loadings)), abs=0.02
        )  # rounded to hundredths
    for givens in draw_givens("pca.loadings", 2):
        first, partial = givens["first"], givens["partial"]
        assert partial @ partial + (first[:-1] @ partial / first[-1]) ** 2 == pytest.approx(1)
    for givens in draw_givens("pca.variance-explained", 3):
        columns = np.vstack([np.ones(5), givens["scores"]])
        assert not np.triu(columns @ columns.T, 1).any()

"""Pinned givens of the mlr, diagnostics, selection, shrinkage and resampling kinds.

Each expected key is worked from the textbook formula, apart from srmgen.
"""

from math import exp, log, sin, sqrt

import pytest

from srmgen.checks.problem import find_problem_violations
from srmgen.checks.results import CheckReport
from srmgen.errors import SrmgenError
from srmgen.generation.problems import build_pinned_problem, draw_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import assert_matches_oracle, assert_part_matches

RULES = (
    "arithmetic",
    "grader.key",
    "grader.range",
    "grader.follows",
    "clean.leftover",
    "clean.maths",
    "clean.signs",
)
DIAGONAL = [[0.1, 0, 0, 0], [0, 0.5, 0, 0], [0, 0, 0.25, 0], [0, 0, 0, 0.2]]
THREE_PREDICTOR_RSS = [100, 60, 70, 75, 55, 50, 30, 28]
OUTPUT = {"df": 33, "estimates": [10, 0.00036, -1], "errors": [2, 0.00012, 2]}
LOOCV_TABLES = [[[3, 0], [0, 5]], [[2, 0], [0, 4]], [[1, 0], [0, 3]]]

# Kind, level, givens, every part's key, and a passage of the question, a prompt or the solution.
SOLVED_CASES = [
    ("resampling.kfold", 1, {"roots": [1, 2, 2]}, {"cv": 3, "fits": 12}, "nearly the same size"),
    (
        "mlr.adjusted-r2",
        1,
        {"n": 21, "k": 2, "r2": 0.5, "added": 2, "cut": 0.2},
        {"adjusted": 1 - 0.4 * 20 / 16},
        "adds 2 more",
    ),
    (
        "mlr.adjusted-r2",
        1,
        {"n": 20001, "k": 4, "r2": 0.5},
        {"adjusted": 1 - 0.5 * 20000 / 19996},
        "using $20{,}001$",
    ),
    (
        "mlr.anova-table",
        1,
        {"k": 2, "regression_ss": 200, "total_ss": 300, "r2": 0.67, "total_df": 27},
        {"error_ss": 100, "s": 2},
        "300 - 200",
    ),
    (
        "mlr.anova-table",
        1,
        {"k": 2, "total_ss": 400, "r2": 0.75, "total_df": 27},
        {"error_ss": 100, "s": 2},
        "0.75(400)",
    ),
    (
        "mlr.anova-table",
        1,
        {"k": 2, "total_ss": 400, "error_ms": 4, "total_df": 27},
        {"error_ss": 100, "s": 2},
        "(27 - 2)(4)",
    ),
    (
        "mlr.coefficient-covariance",
        3,
        {"inverted": DIAGONAL, "weights": [1, 2, -1], "n_and_rss": [10, 12], "slopes": [1, 2, 3]},
        {"variance": 3.4, "t": 2 / sqrt(3.4)},
        "Four coefficients",
    ),
    (
        "mlr.coefficient-covariance",
        1,
        {"inverted": DIAGONAL, "weights": [0, 3, 0], "s2": 2},
        {"variance": 4.5},
        "square of the weight",
    ),
    (
        "mlr.dummy-interaction",
        2,
        {
            "levels": ["A", "B"],
            "base": 0,
            "group": 1,
            "other": 0,
            "intercepts": [5, 2],
            "slopes": [1, -0.5],
            "x0": 0,
            "crossing": True,
        },
        {"line": [7, 0.5], "difference": 2, "crossing": 4},
        "indicator is 1, which",
    ),
    (
        "mlr.matrix-estimate",
        3,
        {"gram": [[4, 10], [10, 30]], "moments": [20, 60], "x0": [5], "y_squares": 126},
        {"coefficients": [0, 2], "prediction": 10, "s2": 3},
        "two coefficients",
    ),
    (
        "mlr.overall-f",
        2,
        {"n": 23, "numeric": 2, "levels": 1, "source": "total", "values": [135, 100]},
        {"f": 3.5, "reject": True},
        "3.493",
    ),
    (
        "mlr.partial-f",
        1,
        {"n": 23, "k_reduced": 1, "k_full": 2, "measure": "rss", "reduced": 40, "full": 40},
        {"f": 0},
        "1 coefficient,",
    ),
    ("mlr.read-output", 2, OUTPUT | {"x0": [1000, 2]}, {"significant": {1}, "prediction": 8.36}, "0.00012"),
    (
        "mlr.read-output",
        3,
        OUTPUT | {"x0": [0, 2], "row": 2, "row_t": -0.5},
        {"significant": {1}, "prediction": 8},
        "critical value is $2.035$",
    ),
    (
        "mlr.read-output",
        1,
        {"df": 20, "estimates": [9, 1, 1], "errors": [1, 2, 4], "row": 1},
        {"t": 0.5, "significant": {"none"}},
        "two predictors",
    ),
    (
        "mlr.recode-baseline",
        3,
        {"levels": ["A", "R&D", "C", "D"], "base": 0, "intercepts": [10, 2, 4, 6]},
        {"intercepts": [13, -3, -1, 1]},
        "$0$ for A and C",
    ),
    (
        "diagnostics.vif",
        2,
        {"k": 2, "auxiliary_sums": [800, 200]},
        {"vif": 5, "severe": False},
        "error sum of squares of $200$",
    ),
    ("diagnostics.vif", 2, {"k": 2, "correlation": 0}, {"vif": 1, "severe": False}, "$x_2$ is $0$"),
    ("diagnostics.vif", 1, {"k": 12, "auxiliary_r2": 0.75, "n": 50}, {"vif": 4}, "12 predictors"),
    ("diagnostics.added-variable", 1, {"sums": [4, 0, 9, 6, 3]}, {"slope": 0}, "unchanged"),
    (
        "diagnostics.breusch-pagan",
        1,
        {"n": 23, "k": 2, "suspects": 1, "alpha": 0.05, "error_ss": 90, "regression_ss": 40, "rss": 40},
        {"statistic": 5, "reject": True},
        "regression sum of squares of $40$",
    ),
    (
        "diagnostics.cooks-distance",
        1,
        {"k": 1, "leverages": [0.5], "standardized": 2, "cutoff": 1},
        {"distance": 2, "flagged": 1},
        "only distance",
    ),
    ("diagnostics.leverage", 1, {"n": 10, "x0": -2, "x_mean": -2, "sxx": 5}, {"leverage": 0.1}, "-2 + 2"),
    (
        "diagnostics.leverage",
        2,
        {"n": 20, "k": 1, "largest": [0.25, 0.2]},
        {"cutoff": 0.3, "flagged": 0},
        "No listed",
    ),
    (
        "diagnostics.transform",
        3,
        {"coefficients": [1, -0.1, 1], "growth": 50, "target": 20},
        {"change": 150 * exp(-0.1) - 100, "needed": -10 * log(1.2)},
        "prediction rises",
    ),
    (
        "diagnostics.transform",
        2,
        {"means": [20, 40, 10], "deviations": [4, 8, 2]},
        {"transform": "log"},
        "lowest mean",
    ),
    ("diagnostics.weighted-ls", 2, {"x": [1, 2], "y": [3, 4], "power": -1}, {"slope": 19 / 9}, "x_i^{-1}"),
    (
        "diagnostics.marginal-model-plot",
        1,
        {"data": [[0, 1, 2]] * 5, "model": [[0, 1, 2]] * 3 + [[2, 1, 0]] * 2},
        {"several": {4, 5}},
        "clear gap",
    ),
    (
        "selection.aic-bic-likelihood",
        1,
        {"sizes": [2], "n": 6, "log_likelihoods": [-12.34567]},
        {"aic": 28.69134, "bic": 24.69134 + 2 * log(6)},
        "less than AIC's",
    ),
    (
        "selection.count-models",
        2,
        {"predictors": 6, "limit": 3, "forced": 1},
        {"best": 1 + 5 + 10, "stepwise": 1 + 6 + 5 + 4},
        "no predictor is required",
    ),
    (
        "selection.cp-aic-bic-rss",
        3,
        {"n": 20, "form": "cp", "sizes": [3, 1, 2], "rss": [32, 60, 35]},
        {"size": 2, "score": 2.15},
        "3 predictors in all",
    ),
    (
        "selection.cp-aic-bic-rss",
        3,
        {"n": 20, "form": "cp", "sizes": [1, 2], "rss": [60, 35], "variance": 2},
        {"size": 2, "score": 2.15},
        "| RSS | $60$ | $35$ |",
    ),
    (
        "selection.one-se-rule",
        2,
        {"tuning": "degree", "errors": [9, 6, 5], "standard_errors": [1, 1, 1]},
        {"limit": 6, "chosen": 2},
        "$2$ or $3$",
    ),
    (
        "selection.stepwise-step",
        2,
        {"n": 30, "names": ["age"], "included": [False], "widths": [1], "current_rss": 1.4, "rss": [1.25]},
        {"move": "age"},
        "1.25",
    ),
    (
        "selection.subset-paths",
        2,
        {"n": 20, "rss": THREE_PREDICTOR_RSS},
        {"forward": "x1x3", "backward": "x2x3"},
        "all three pairs",
    ),
    (
        "selection.subset-paths",
        3,
        {"n": 20, "rss": THREE_PREDICTOR_RSS, "search": "best", "variance": 2},
        {"cp": 1.9},
        "Best-subset selection is run",
    ),
    (
        "shrinkage.budget-grid",
        1,
        {
            "method": "lasso",
            "intercept": 1,
            "first": [0, 1],
            "second": [0, 1],
            "rss": [[9, 7], [6, 5]],
            "budget": 0,
        },
        {"slopes": [0, 0]},
        "$s = 0$",
    ),
    (
        "shrinkage.objective",
        2,
        {
            "method": "ridge",
            "candidates": [[1, b] for b in range(5)],
            "rss": [90, 70, 50, 30, 10],
            "weight": 1,
        },
        {"best": 5, "loss": 26},
        "1 standardized predictor ",
    ),
    (
        "shrinkage.pcr-coefficients",
        3,
        {
            "loadings": [[0.6], [0.8]],
            "intercept": 10,
            "slopes": [5],
            "kept": 1,
            "means": [-2, 4],
            "sds": [3, 2],
            "x0": [],
        },
        {"original": [1, 2], "constant": 4},
        "their first principal component,",
    ),
    (
        "shrinkage.pls-direction",
        3,
        {
            "covariance": [[2, 0, 0, 1], [0, 2, 0, 2], [0, 0, 2, 2], [1, 2, 2, 9]],
            "means": [0, 0, 0, 5],
            "x0": [2, 2, 2],
        },
        {"weights": [1 / 3, 2 / 3, 2 / 3], "score": 5 * sqrt(2) / 3, "fit": 10},
        "correlations are",
    ),
    (
        "shrinkage.pls-direction",
        1,
        {"covariance": [[4, 0, 6], [0, 1, 4], [6, 4, 36]]},
        {"weights": [0.6, 0.8]},
        "covariance matrix is",
    ),
    (
        "shrinkage.ridge-estimate",
        2,
        {"x": [1, 2, 3], "y": [2, 4, 6], "weight": 0, "x0": -1},
        {"slope": 2, "fit": -2},
        "no penalty",
    ),
    ("resampling.bootstrap-inclusion", 1, {"size": 10000}, {"chance": 1 - 0.9999**10000}, "for $10{,}000$"),
    (
        "resampling.bootstrap-se",
        3,
        {"given_estimates": [1, 3, 5], "sample": [-1.5, 5.5], "with_interval": True},
        {"se": 2, "interval": [-2, 6]},
        "$-1.5$",
    ),
    (
        "resampling.kfold",
        2,
        {"folds": [1, 1, 2], "y": [1, 3, 5]},
        {"errors": [10, 9], "cv": 9.5},
        "unweighted average",
    ),
    (
        "resampling.kfold",
        3,
        {"folds": [1, 2, 3], "x": [0, 1, 2], "y": [0, 2, 2], "degree": 1},
        {"errors": [4, 1, 4], "cv": 3},
        "3-fold",
    ),
    (
        "resampling.loocv-leverage",
        2,
        {"residuals": [1, -1, -1, 1], "leverages": [0.75] * 4},
        {"error": 16},
        "on 2 predictors",
    ),
    (
        "resampling.loocv-table",
        3,
        {"y": [1, 3], "omitted": [1, 2], "tables": LOOCV_TABLES},
        {"first": 4, "second": 1, "third": 0, "better": "C"},
        "three models",
    ),
    (
        "resampling.validation-set",
        2,
        {"x": [1, 1, 2, 3], "y": [9, 7, 6, 5], "held": [4]},
        {"line": [10, -2], "error": 1},
        "(-2)(",
    ),
]

# Kind, givens, and the given that the refusal names.
REFUSED_CASES = [
    ("mlr.adjusted-r2", {"n": 21, "k": 2, "r2": 0.9, "sums": [100, 50]}, "r2"),
    ("mlr.anova-table", {"k": 2, "regression_ss": 200, "total_ss": 300, "r2": 0.5, "total_df": 27}, "r2"),
    ("mlr.coefficient-covariance", {"inverted": [[1, 2], [2, 1]], "weights": [1], "s2": 1}, "inverted"),
    ("mlr.hat-matrix", {"y": [1, 2, 3], "row": 1, "weights": [0.1, 0.8, 0.1]}, "weights"),
    ("mlr.partial-correlation", {"k": 3, "correlations": [0.5, 0.6, 0.28]}, "k"),
    ("diagnostics.vif", {"k": 2, "response_r2": 0.8}, "auxiliary_r2"),
    ("diagnostics.vif", {"k": 2, "auxiliary_sums": [800, 200], "auxiliary_r2": 0.5}, "auxiliary_r2"),
    ("diagnostics.vif", {"k": 3, "correlation": 0.5}, "k"),
    ("diagnostics.leverage", {"n": 10, "x": [1, 2, 6], "x0": 6}, "n"),
    ("diagnostics.transform", {"means": [10, 20, 40], "deviations": [2, 30, 8]}, "deviations"),
    ("diagnostics.weighted-ls", {"x": [1, 2], "y": [3, 4], "exposures": [1, 2], "power": 2}, "power"),
    ("selection.count-models", {"predictors": 8, "limit": 2, "direction": "backward"}, "direction"),
    ("selection.one-se-rule", {"tuning": "degree", "errors": [9, 5], "folds": [1, 2, 3]}, "folds"),
    ("resampling.bootstrap-inclusion", {"size": 5, "event": "absent"}, "event"),
    ("resampling.bootstrap-se", {"sample": [1, 2], "picks": [[0, 1], [1, 1]]}, "picks"),
    ("resampling.validation-set", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 5], "held": [4, 9]}, "held"),
]


def pin_givens(kind, level, givens):
    return build_pinned_problem(ProblemSpec(kind, level, "free", 1), givens)


def draw_givens(kind, level, seed=0):
    return draw_problem(ProblemSpec(kind, level, "free", seed)).given


@pytest.mark.parametrize(("kind", "level", "givens", "expected_keys", "expected_text"), SOLVED_CASES)
def test_general_case_has_the_expected_keys_and_text(kind, level, givens, expected_keys, expected_text):
    problem = pin_givens(kind, level, givens)
    assert [part.id for part in problem.parts] == list(expected_keys)
    for part in problem.parts:
        assert_part_matches(part, expected_keys[part.id], kind)
    assert_matches_oracle(problem, kind)
    assert expected_text in "\n".join(
        [problem.question, *(p.prompt for p in problem.parts), problem.solution]
    )
    assert not [
        violation
        for violation in find_problem_violations(problem, CheckReport(kind))
        if violation.rule.startswith(RULES)
    ]


@pytest.mark.parametrize(("kind", "givens", "name"), REFUSED_CASES)
def test_invalid_givens_are_refused_by_name(kind, givens, name):
    with pytest.raises(SrmgenError, match=f"the given '{name}'"):
        pin_givens(kind, 2, givens)


def test_alternating_residuals_are_described_as_negatively_correlated():
    fitted = [10 + (7 * index) % 48 for index in range(48)]
    residuals = [round((-1) ** index * (1 + 0.2 * sin(index)), 2) for index in range(48)]
    problem = pin_givens("diagnostics.residual-plot", 2, {"fitted": fitted, "residuals": residuals})
    assert_part_matches(problem.parts[0], "serial", problem.kind)
    assert "negatively correlated" in problem.solution
    assert "positively" not in problem.solution.lower()


def test_unsorted_sample_gives_the_same_quantile_plot():
    (sample,) = draw_givens("diagnostics.qq-plot", 1)["samples"]
    ascending, descending = (
        pin_givens("diagnostics.qq-plot", 1, {"samples": [s]}) for s in (sample, sample[::-1])
    )
    assert (descending.solution, descending.figures) == (ascending.solution, ascending.figures)


def test_stated_axis_must_agree_with_the_error_curves():
    givens = draw_givens("shrinkage.paths", 1)
    with pytest.raises(SrmgenError, match="the given 'axis'"):
        pin_givens("shrinkage.paths", 1, givens | {"curves": [curve[::-1] for curve in givens["curves"]]})

"""Mistakes whose feedback starts from a stored intermediate result, against independent calculations."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import recall_score

from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import parse_given, parse_number


def compute_line_error(given, fitted_rows, scored_rows):
    x, y = given["x"], given["y"]
    line = np.polyfit(x[fitted_rows], y[fitted_rows], 1)
    return np.mean((y[scored_rows] - np.polyval(line, x[scored_rows])) ** 2)


def compute_training_error(given):
    return compute_line_error(given, slice(None), slice(None))


def compute_own_fold_error(given):
    return np.mean([compute_line_error(given, *[given["folds"] == fold] * 2) for fold in (1, 2)])


def compute_default_threshold_sensitivity(given):
    return recall_score(given["outcomes"], given["scores"] > 0.5)


def compute_pooled_log_odds(given):
    priors = np.array([given["prior"], 1 - given["prior"]])
    pooled = np.average(given["covariances"], axis=0, weights=priors)
    densities = [stats.multivariate_normal(mean, pooled).pdf(given["at"]) for mean in given["means"]]
    return np.log(np.divide(*(priors * densities)))


@pytest.mark.parametrize(
    ("kind", "level", "part_id", "mistake_id", "compute_expected"),
    [
        ("resampling.kfold", 3, "cv", "fitted-on-all-rows", compute_training_error),
        ("resampling.kfold", 3, "cv", "fitted-on-own-fold", compute_own_fold_error),
        (
            "categorical.confusion-matrix",
            2,
            "sensitivity",
            "default-threshold",
            compute_default_threshold_sensitivity,
        ),
        ("categorical.qda", 3, "logit", "pooled-variance", compute_pooled_log_odds),
    ],
)
def test_mistake_value_matches_its_description(kind, level, part_id, mistake_id, compute_expected):
    problems = (draw_problem(ProblemSpec(kind, level, "free", stream_seed)) for stream_seed in range(50))
    problem, mistake = next(
        (problem, mistake)
        for problem in problems
        for part in problem.parts
        for mistake in part.mistakes
        if (part.id, mistake.id) == (part_id, mistake_id)
    )
    assert parse_number(mistake.exact) == pytest.approx(compute_expected(parse_given(problem.given)))

"""Invariants of the data that the learning, clustering and PCA kinds draw."""

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.distance import pdist

from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import parse_given, parse_number

DRAW_COUNT = 12


def draw_cases(kind_id, level):
    problems = [draw_problem(ProblemSpec(kind_id, level, "free", seed)) for seed in range(DRAW_COUNT)]
    return [(problem, parse_given(problem.given)) for problem in problems]


def test_training_and_test_sets_share_an_event_rate():
    cases = draw_cases("learning.error-measures", 2)
    tables = [givens["counts"].reshape(2, 4) for _, givens in cases if len(givens["counts"])]
    assert tables
    for table in tables:
        training_rate, test_rate = table[:, :2].sum(axis=1) / table.sum(axis=1)
        assert test_rate == pytest.approx(training_rate, abs=0.02)
        assert all(table[:, 0] > table[:, 1])


@pytest.mark.parametrize("level", [1, 2, 3])
def test_linked_clusters_are_farther_apart_than_their_members(level):
    for problem, givens in draw_cases("clustering.linkage", level):
        diameter = max(pdist(givens["points"][givens["labels"] == label]).max() for label in (1, 2))
        assert diameter < parse_number(problem.parts[0].exact)


@pytest.mark.parametrize("level", [2, 3])
def test_standardized_loadings_have_distinct_eigenvalues_that_give_unit_variances(level):
    for _, givens in draw_cases("pca.score", level):
        weights = givens["loadings"].T ** 2
        size = len(weights)
        gaps = np.diff(np.eye(size), axis=0)
        limits = [*[1.03] * size, *[-0.97] * size, *[-0.1] * (size - 1)]
        # Maximize the first eigenvalue, keeping each variable's variance at 1 to within rounding.
        result = linprog(-np.eye(size)[0], np.vstack([weights, -weights, gaps]), limits)
        assert result.success and result.x[0] > 1.2


def test_every_unscaled_variable_loads_on_every_component():
    for problem, givens in draw_cases("pca.score", 1):
        assert abs(givens["loadings"]).min() > 0, problem.code
        assert givens["loadings"] @ givens["loadings"].T == pytest.approx(
            np.eye(len(givens["means"])), abs=0.02
        )


@pytest.mark.parametrize("level", [1, 2])
def test_premium_and_claims_arrows_are_not_opposed(level):
    for _, givens in draw_cases("pca.read-loadings", level):
        if len(givens["second"]):  # two reports are compared in a table, with no arrows
            continue
        premium, claims = givens["first"].T[:2]
        assert premium[0] * claims[0] > 0 or premium @ claims > 0


def test_omitted_components_have_plausible_variances():
    for _, givens in draw_cases("pca.variance-explained", 2):
        variances, size = givens["sds"] ** 2, givens["size"]
        assert 0.0999 < (size - variances.sum()) / (size - len(variances)) < variances[-1]

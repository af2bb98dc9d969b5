"""Invariants of the data that the diagnostics and ANOVA kinds draw."""

from contextlib import suppress
from itertools import product
from math import exp, log

import numpy as np
import pytest

from srmgen.generation.problems import draw_problem
from srmgen.kinds.anova.multiple_comparisons import MultipleComparisons
from srmgen.kinds.anova.one_way import OneWay
from srmgen.kinds.anova.two_way import TwoWay
from srmgen.kinds.diagnostics.transform import Transform
from srmgen.kinds.diagnostics.weighted_ls import WeightedLs
from srmgen.model.problem_spec import ProblemSpec
from srmgen.sampling.random import Random, SampleRejectedError
from srmgen.scenarios.scenario import PROPORTIONAL_SCENARIOS


def draw_givens(kind_class, level, count=20):
    rng, draws = Random(level), []
    while len(draws) < count:
        with suppress(SampleRejectedError):
            draws.append(kind_class.draw(rng, level))
    return draws


def assert_ordered_by_level(factor, means):
    mean_by_level = dict(zip(factor.levels, means, strict=False))
    ordered_means = [mean_by_level[level] for level in factor.ascending_levels if level in mean_by_level]
    assert ordered_means == sorted(ordered_means)


@pytest.mark.parametrize("level", [1, 3])
def test_log_model_predicts_plausible_responses_over_the_predictors_ranges(level):
    for givens in draw_givens(Transform, level):
        y, (x1, x2) = givens.setting.y, givens.setting.predictors[:2]
        for x1_value, x2_value in product((x1.low, x1.high), (x2.low, x2.high)):
            row = [1, x1_value, log(x2_value)] if level == 3 else [1, x1_value]
            assert y.low <= exp(np.array(givens.coefficients, float) @ row) <= y.high


def test_weighted_line_through_the_origin_has_a_proportional_scenario():
    for givens in draw_givens(WeightedLs, 2):
        assert givens.setting in PROPORTIONAL_SCENARIOS.scenarios
        assert givens.setting.y.low < min(givens.y) and max(givens.y) <= givens.setting.y.high


def test_drawn_collinear_predictors_are_unnamed():
    for stream_seed in range(5):
        assert (
            "related predictors"
            in draw_problem(ProblemSpec("diagnostics.vif", 2, "free", stream_seed)).question
        )


@pytest.mark.parametrize("kind_class", [OneWay, MultipleComparisons])
def test_group_means_follow_the_order_of_the_factor(kind_class):
    for givens in draw_givens(kind_class, 2):
        factor = next(factor for factor in givens.setting.factors if factor.name == givens.factor)
        assert_ordered_by_level(factor, givens.means)


def test_marginal_means_follow_the_order_of_both_factors():
    for givens in draw_givens(TwoWay, 2):
        row_factor, column_factor = givens.setting.factors
        means = np.array(givens.means, float)
        assert_ordered_by_level(row_factor, means.mean(axis=1))
        assert_ordered_by_level(column_factor, means.mean(axis=0))

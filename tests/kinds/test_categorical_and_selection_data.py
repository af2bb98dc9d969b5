"""Drawn givens of the categorical and selection kinds are plausible in their scenarios."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS, GENERAL_SCENARIOS
from srmgen.scenarios.variables import is_slope_allowed
from tests.kinds.oracle_comparison import parse_given, parse_number

DRAW_COUNT = 10


def draw_problems(kind, level):
    for stream_seed in range(DRAW_COUNT):
        problem = draw_problem(ProblemSpec(kind, level, "free", stream_seed))
        yield problem, parse_given(problem.given)


@pytest.mark.parametrize(
    ("kind", "level", "compute_group_rate"),
    [
        ("odds", 2, lambda given: expit(given["intercept"] + given["slopes"] @ given["at"])),
        ("two-by-two", 1, lambda given: max(given["events"] / given["totals"])),
        ("goodness-of-fit", 2, lambda given: max(given["chances"])),
        ("confusion-matrix", 1, lambda given: 2 * given["counts"][:2].sum() / given["counts"].sum()),
        ("naive-bayes", 1, lambda given: 2 * given["weights"][0]),
        ("qda", 2, lambda given: 2 * given["prior"]),
    ],
)
def test_event_rate_is_within_the_scenario_limit(kind, level, compute_group_rate):
    for _, given in draw_problems(f"categorical.{kind}", level):
        assert (
            100 * compute_group_rate(given) <= CATEGORICAL_SCENARIOS.get(given["scenario"]).max_event_percent
        )


def test_every_naive_bayes_feature_follows_its_direction():
    for _, given in draw_problems("categorical.naive-bayes", 2):
        indicators = CATEGORICAL_SCENARIOS.get(given["scenario"]).indicators
        for indicator, difference in zip(indicators, np.subtract(*given["having"]), strict=True):
            assert is_slope_allowed(indicator.direction, difference)


def test_probit_mistake_is_the_normal_quantile():
    pairs = [
        (parse_number(mistake.exact), round(stats.norm.ppf(given["known"]), 2))
        for problem, given in draw_problems("categorical.compare-links", 3)
        for mistake in problem.parts[0].mistakes
        if mistake.id == "used-probit"
    ]
    assert pairs
    np.testing.assert_allclose(*zip(*pairs, strict=True))


def test_stepwise_table_predicts_a_plausible_response_at_typical_predictors():
    for problem, given in draw_problems("selection.stepwise-step", 1):
        (scenario,) = (s for s in GENERAL_SCENARIOS.scenarios if f"for {s.y.name} from" in problem.question)
        midpoint_by_column = {x.column: (x.low + x.high) / 2 for x in scenario.predictors}
        prediction = given["estimates"] @ [1, *map(midpoint_by_column.get, given["names"])]
        assert scenario.y.low < prediction < scenario.y.high


def test_level_3_model_comparison_depends_on_the_terms():
    for _, given in draw_problems("selection.choose-comparison", 3):
        assert given["first_family"] == given["second_family"]
        assert not given.get("missing_count")
        models = (given["first_terms"], given["second_terms"])
        assert sum("x1+x2" in terms for terms in models) == 1
        assert all(variable in " ".join(terms) for terms in models for variable in ("x1", "x2"))


def test_break_even_aics_have_at_most_one_decimal_place():
    for _, given in draw_problems("selection.aic-bic-likelihood", 3):
        np.testing.assert_allclose(given["aics"], np.round(given["aics"], 1))

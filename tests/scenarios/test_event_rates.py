"""Each printed event is plausible at its printed rate, and is named."""

import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.generation.problems import draw_solved_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.scenarios.scenario import GENERAL_SCENARIOS, TREE_SCENARIOS


def draw_samples(kind_id, level, count=25):
    specs = (ProblemSpec(kind_id, level, "free", seed) for seed in range(count))
    return [draw_solved_problem(spec, BUNDLED_REGISTRY) for spec in specs]


@pytest.mark.parametrize(
    ("kind_id", "level", "compute_rate"),
    [
        ("polynomial.logistic", 3, lambda kind: kind.probabilities["highest"]),
        ("knn.bayes-error", 1, lambda kind: max(row[0] for row in kind.chances)),
        ("knn.classify", 1, lambda kind: sum(kind.events) / len(kind.events)),
    ],
)
def test_event_rate_is_within_the_scenario_limit(kind_id, level, compute_rate):
    for kind, _ in draw_samples(kind_id, level):
        scenario = getattr(kind, "scenario_record", None) or kind.setting
        assert 100 * compute_rate(kind) <= scenario.max_event_percent


def test_general_events_have_a_limit_and_tree_events_allow_a_pure_node():
    assert all(scenario.max_event_percent < 100 for scenario in GENERAL_SCENARIOS.scenarios)
    assert all(scenario.is_event_plausible(1) for scenario in TREE_SCENARIOS.scenarios)


@pytest.mark.parametrize(
    ("kind_id", "level"), [("knn.bayes-error", 1), ("knn.classify", 1), ("learning.error-measures", 2)]
)
def test_question_with_failed_homes_mentions_the_inspection(kind_id, level):
    questions = [
        problem.question for _, problem in draw_samples(kind_id, level) if "Failed" in problem.question
    ]
    assert questions
    assert all("inspection" in question for question in questions)

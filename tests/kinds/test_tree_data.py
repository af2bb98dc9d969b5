"""Invariants of the data that the trees and ensembles kinds draw."""

import numpy as np
import pytest
from scipy import stats

from srmgen.generation.problems import draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.scenarios.scenario import TREE_SCENARIOS
from tests.kinds.oracle_comparison import parse_given
from tests.kinds.oracles.ensembles import out_of_bag
from tests.kinds.oracles.trees import traverse_tree

DRAW_COUNT = 15
ALLOWED_SIGNS = {"rises": {1}, "falls": {-1}, "either": {-1, 1}}


def draw_givens(kind, level):
    for stream_seed in range(DRAW_COUNT):
        yield parse_given(dict(draw_problem(ProblemSpec(kind, level, "free", stream_seed)).given))


def assert_effect_has_scenario_sign(given, column, change):
    predictor = TREE_SCENARIOS.get(given["portfolio"]).predictors[int(column)]
    assert np.sign(change) in ALLOWED_SIGNS[predictor.direction]


def compute_deviance(counts):
    return 2 * counts.sum() * stats.entropy(counts)


@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_printed_split_gains_and_follows_its_predictor(level):
    for given in draw_givens("trees.read-output", level):
        leaves = [node for node, _, is_leaf in traverse_tree(given["splits"], np.zeros((1, 5))) if is_leaf]
        counts, gains = dict(zip(leaves, given["counts"], strict=True)), []
        for node, column, _ in given["splits"][::-1]:
            left, right = counts[2 * node], counts[2 * node + 1]
            counts[node] = left + right
            gains.append(compute_deviance(left + right) - compute_deviance(left) - compute_deviance(right))
            assert_effect_has_scenario_sign(given, column, right[1] / right.sum() - left[1] / left.sum())
        assert min(gains) > 0.01 * compute_deviance(counts[1])
        assert gains[-1] == pytest.approx(max(gains))
        assert counts[1][1] / counts[1].sum() < 0.36
        assert 0.5 < max(events / (others + events) for others, events in counts.values()) <= 0.8


@pytest.mark.parametrize("level", [2, 3])
def test_training_responses_follow_each_split(level):
    for given in draw_givens("trees.leaf-values", level):
        means = {
            node: given["y"][mask].mean() for node, mask, _ in traverse_tree(given["splits"], given["cases"])
        }
        for node, column, _ in given["splits"]:
            assert_effect_has_scenario_sign(given, column, means[2 * node + 1] - means[2 * node])
        assert given["task"] != "classes" or means[1] < 0.5


def test_best_regression_split_follows_its_predictor():
    for given in draw_givens("trees.rss-split", 3):
        correlations = {
            (column, cut): np.corrcoef(given["cases"][:, int(column)] >= cut, given["y"])[0, 1]
            for column, cut in given["cuts"]
        }
        best_cut = max(correlations, key=lambda cut: abs(correlations[cut]))
        assert_effect_has_scenario_sign(given, best_cut[0], correlations[best_cut])


@pytest.mark.parametrize(
    ("kind", "level", "name"),
    [
        ("trees.node-impurity", 1, "counts"),
        ("trees.gini-split", 2, "rivals"),
        ("trees.gini-split", 3, "rivals"),
    ],
)
def test_no_node_has_an_implausible_event_share(kind, level, name):
    for given in draw_givens(kind, level):
        assert np.max(given[name][..., 1] / given[name].sum(axis=-1)) <= 0.8


def test_event_is_the_minority_at_the_root_of_a_drawn_tree():
    assert {given["values"][0] for given in draw_givens("trees.predict", 2) if given["classify"]} == {0}


def test_boosting_fits_the_largest_effect_first():
    for given in draw_givens("ensembles.boosting-step", 1):
        assert np.all(np.diff(np.ptp(given["leaves"], axis=1)) <= 0)


def test_out_of_bag_vote_is_no_worse_than_guessing():
    for given in draw_givens("ensembles.out-of-bag", 3):
        assert out_of_bag(given["bags"], given["predictions"], given["y"], row=0)["error"] <= 0.5


def test_bootstrap_samples_have_similar_total_variation():
    for given in draw_givens("ensembles.importance", 3):
        assert given["node_rss"][:, 0].max() <= 1.25 * given["node_rss"][:, 0].min()

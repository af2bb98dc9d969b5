"""Pinned givens of clustering, nearest neighbors, trees, ensembles and time series."""

import tomllib
from pathlib import Path

import pytest
from sklearn.ensemble import GradientBoostingRegressor

from srmgen.errors import SrmgenError
from srmgen.generation.problems import build_pinned_problem, draw_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import assert_matches_oracle, parse_given

CASES = tomllib.loads(Path(__file__).with_name("learners_and_series.toml").read_text(encoding="utf-8"))
LEFT_HALF, RIGHT_HALF = [0, 0, 5, 0, 5, 10, 0, 10], [5, 0, 10, 0, 10, 10, 5, 10]
TRIANGLES = [[0, 0, 10, 0, 10, 10], [0, 0, 0, 10, 10, 10]]


def build_problem(kind, givens, level=2):
    if kind.startswith(("trees.", "ensembles.")):
        givens = {"portfolio": "auto"} | givens
    return build_pinned_problem(ProblemSpec(kind, level, "free", 1), givens)


@pytest.mark.parametrize("name", CASES)
def test_general_case_has_the_expected_key_and_text(name):
    case = CASES[name]
    problem = build_problem(case["kind"], case["given"], case["level"])
    keys = {part.id: part.exact for part in problem.parts}
    assert {part_id: keys[part_id] for part_id in case["expected"]} == case["expected"]
    text = "\n".join([problem.question, *(part.prompt for part in problem.parts), problem.solution])
    assert [phrase for phrase in case["phrases"] if phrase not in text] == []
    assert_matches_oracle(problem, name)


@pytest.mark.parametrize(
    ("kind", "givens", "name"),
    [
        ("clustering.kmeans-step", {"points": [[0], [1], [5]], "labels": [1, 1, 3]}, "labels"),
        ("clustering.kmeans-step", {"points": [[0], [1], [9], [10]], "labels": [2, 1, 1, 3]}, "labels"),
        (
            "clustering.agglomerate",
            {"distances": [[0, 1, 2], [9, 0, 3], [2, 3, 0]], "method": "single"},
            "distances",
        ),
        (
            "clustering.agglomerate",
            {"distances": [[0, 1, 1], [1, 0, 3], [1, 3, 0]], "method": "complete"},
            "distances",
        ),
        (
            "clustering.dendrogram",
            {"leaves": [1, 2, 3], "joins": [4, 4], "clusters": 2, "leaf": 1},
            "clusters",
        ),
        ("knn.bayes-error", {"weights": [0.5, 0.6], "chances": [[0.1, 0.9], [0.8, 0.2]]}, "weights"),
        ("trees.predict", {"splits": [[1, 0, 30], [2, 0, 40]], "values": [1] * 5, "cases": [[20]]}, "splits"),
        ("trees.cost-complexity", {"sizes": [1, 2, 3], "rss": [100, 90, 40], "chosen": 2}, "chosen"),
        ("trees.partition", {"task": "possible", "offered": [[LEFT_HALF, LEFT_HALF], TRIANGLES]}, "offered"),
        ("trees.partition", {"task": "rebuild", "splits": [[1, 0, 5], [2, 0, 2]]}, "splits"),
        ("ensembles.aggregate", {"outputs": [0.2, 1.4, 0.7], "classify": True}, "outputs"),
        ("timeseries.white-noise-interval", {"y": [1, 2, 6], "summary": [9, 50, 4]}, "summary"),
        ("timeseries.white-noise-interval", {"y": [1, 2, 6], "horizon": 1, "confidence": 93}, "confidence"),
        ("timeseries.autocorrelation", {"y": [10, 10], "sums": [25, 250, 2600, 2900]}, "sums"),
        (
            "timeseries.garch",
            {"arch": [0.2], "returns": [2], "time": 5, "constant": 1, "garch": 0.5},
            "variance",
        ),
    ],
)
def test_inconsistent_givens_are_refused_by_name(kind, givens, name):
    with pytest.raises(SrmgenError, match=f"the given '{name}'"):
        build_problem(kind, givens)


def test_possible_partition_accepts_corners_in_either_direction():
    problem = build_problem(
        "trees.partition", {"task": "possible", "offered": [TRIANGLES, [LEFT_HALF, RIGHT_HALF]]}
    )
    assert problem.parts[0].exact == "B"


def test_figures_show_decimal_cuts_and_heights():
    tree = build_problem("trees.predict", CASES["tree-decimal-cut"]["given"]).figures["tree"]
    assert "Age < 3.5?" in tree.text
    dendrogram = build_problem("clustering.dendrogram", {"leaves": [1, 2, 3], "joins": [2.5, 30], "cut": 3.5})
    (panel,) = dendrogram.figures["tree"].panels
    assert panel.y_range[1] > 30
    assert [text for layer in panel.layers for text in layer.texts] == ["2.5", "30"]


@pytest.mark.parametrize("level", [2, 3])
def test_drawn_boosting_splits_are_those_that_the_library_finds(level):
    for stream_seed in range(6):
        problem = draw_problem(ProblemSpec("ensembles.boosting-step", level, "free", stream_seed))
        givens = parse_given(problem.given)
        model = GradientBoostingRegressor(
            init="zero", learning_rate=givens["shrinkage"], n_estimators=len(givens["cuts"]), max_depth=1
        )
        fits = model.fit(givens["cases"], givens["y"]).predict(givens["cases"])
        assert parse_given(problem.parts[0].exact) == pytest.approx(fits[givens["row"] - 1])

"""Pinned lists of the tree, ensemble, clustering, knn, pca and resampling kinds may be long."""

import pytest

from srmgen.generation.problems import build_pinned_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import assert_matches_oracle

LENGTH = 100
ROWS = list(range(1, LENGTH + 1))
COLUMN = [[row] for row in ROWS]
RESPONSES = [row + row % 7 for row in ROWS]
LABELS = [1 + row % 2 for row in ROWS]
GIVENS_BY_KIND = frozendict(
    {
        "trees.choose-size": {"training": ROWS[::-1], "cv": [200 + abs(row - 40) for row in ROWS]},
        "trees.cost-complexity": {
            "sizes": ROWS[:25],
            "rss": [(30 - row) ** 2 for row in ROWS[:25]],
            "alpha": 20,
        },
        "trees.leaf-values": {"splits": [[1, 0, 40]], "cases": COLUMN, "y": RESPONSES, "task": "rss"},
        "trees.rss-split": {"cuts": [[0, 40]], "cases": COLUMN, "y": RESPONSES},
        "ensembles.aggregate": {"outputs": RESPONSES},
        "ensembles.boosting-step": {"shrinkage": 0.1, "cuts": [[0, 40]], "cases": COLUMN, "y": RESPONSES},
        "ensembles.forest-candidates": {"offered": 3, "predictors": 500, "strong": LENGTH},
        "ensembles.importance": {"used": [[0]] * LENGTH, "drops": COLUMN, "asked": 0},
        "ensembles.out-of-bag": {"bags": [[1, 1], [2, 2]] * (LENGTH // 2), "predictions": COLUMN, "row": 1},
        "clustering.dissimilarity": {"profiles": [ROWS, RESPONSES, LABELS]},
        "clustering.linkage": {"points": COLUMN, "labels": LABELS, "method": "complete"},
        "clustering.within-variation": {"points": COLUMN, "labels": LABELS},
        "knn.classify": {"points": COLUMN, "events": [row % 2 for row in ROWS], "query": [10], "k": 3},
        "knn.regress": {"points": COLUMN, "y": RESPONSES, "query": [10], "k": 3},
        "pca.loadings": {"partial": [0.06] * LENGTH},
        "pca.scree": {"shown": "variance", "heights": ROWS[24::-1], "target": 80},
        "pca.variance-explained": {"component": 2, "variances": ROWS[::-1]},
        "resampling.bootstrap-se": {"given_estimates": RESPONSES},
        "resampling.kfold": {"folds": LABELS, "y": RESPONSES},
        "resampling.loocv-leverage": {"residuals": [1, -1, -1, 1] * 10, "x": ROWS[:40]},
        "resampling.loocv-table": {"y": RESPONSES[:30], "omitted": ROWS[:30], "tables": [[ROWS[:30]] * 30]},
        "resampling.validation-set": {"x": ROWS, "y": RESPONSES, "held": ROWS[::2]},
    }
)


@pytest.mark.parametrize("kind", GIVENS_BY_KIND)
def test_long_list_gives_the_oracle_key(kind):
    givens = GIVENS_BY_KIND[kind]
    if kind.startswith(("trees.", "ensembles.")):
        givens = {"portfolio": "auto"} | givens
    assert_matches_oracle(build_pinned_problem(ProblemSpec(kind, 2, "free", 1), givens), kind)

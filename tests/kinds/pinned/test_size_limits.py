"""Pinned givens of the time series, selection, shrinkage and learning kinds at their size limits."""

import pytest

from srmgen.generation.problems import build_pinned_problem
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.model.problem_spec import ProblemSpec
from srmgen.scenarios.scenario import LEARNING_SCENARIOS
from tests.kinds.oracle_comparison import assert_matches_oracle

SERIES = [20 + index * index % 17 for index in range(MAX_LIST_LENGTH)]
INDEXES = list(range(MAX_LIST_LENGTH))
CASES = frozendict(
    {
        "timeseries.ar1-estimate": {"y": SERIES, "approximate": False},
        "timeseries.ar1-forecast": {"coefficients": [4, 0.9], "recent": SERIES, "n": 100_000, "horizon": 120},
        "timeseries.ar1-mse": {"y": SERIES},
        "timeseries.autocorrelation": {"y": SERIES},
        "timeseries.exponential-smoothing": {"y": SERIES, "start": 20, "weight": 0.8, "horizon": 1},
        "timeseries.garch": {
            "arch": [0.2],
            "returns": SERIES,
            "time": 500,
            "constant": 1,
            "garch": 0.5,
            "variance": 4,
        },
        "timeseries.moving-average": {"y": SERIES, "length": 4},
        "selection.count-models": {"predictors": 49},
        "selection.cp-aic-bic-rss": {
            "n": 500,
            "form": "cp",
            "sizes": INDEXES,
            "rss": [900 - index for index in INDEXES],
        },
        "selection.one-se-rule": {
            "tuning": "degree",
            "errors": [900 - index for index in INDEXES],
            "standard_errors": SERIES,
        },
        "shrinkage.lasso-threshold": {"y": SERIES, "weight": 50},
        "shrinkage.objective": {"method": "ridge", "candidates": [SERIES], "rss": [90], "weight": 2},
        "shrinkage.ridge-estimate": {"y": SERIES, "x": INDEXES, "weight": 50},
        "learning.classify-problem": {
            "subjects": [LEARNING_SCENARIOS.ids[0]] * 12,
            "tasks": ["amount", "label"] * 6,
            "goals": ["prediction"] * 12,
        },
    }
)


@pytest.mark.parametrize("kind", CASES)
def test_large_givens_give_the_oracle_key(kind):
    assert_matches_oracle(build_pinned_problem(ProblemSpec(kind, 2, "free", 1), CASES[kind]), kind)

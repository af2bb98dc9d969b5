"""The regression kinds accept pinned lists of the maximum length, and large sample sizes."""

import pytest

from srmgen.generation.problems import build_pinned_problem
from srmgen.kinds.core.pinning import MAX_LIST_LENGTH
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import assert_matches_oracle

X = list(range(1, MAX_LIST_LENGTH + 1))
Y = [3 * x + x % 7 for x in X]
FACTOR = {"levels": [f"L{x}" for x in X], "base": 0, "intercepts": X, "slopes": Y}
GIVENS_BY_KIND = {
    "mlr.dummy-interaction": FACTOR | {"group": 1, "other": 2},
    "mlr.recode-baseline": FACTOR | {"new_base": 1},
    "mlr.hat-matrix": {"y": Y, "row": 1, "weights": [f"1/{len(Y)}"] * len(Y)},
    "slr.correlation-r2": {"source": "t", "values": [1000, 10**8]},
    "slr.standard-errors": {"n": 10**8, "rss": 4 * 10**8, "sxx": 100},
    "diagnostics.added-variable": {"x1": X, "x2": [x % 5 for x in X], "y": Y},
    "diagnostics.transform": {"means": X, "deviations": X},
    "diagnostics.weighted-ls": {"y": Y, "x": X, "power": 1},
}


@pytest.mark.parametrize("kind", GIVENS_BY_KIND)
def test_large_givens_give_the_oracle_key(kind):
    problem = build_pinned_problem(ProblemSpec(kind, 2, "free", 0), GIVENS_BY_KIND[kind])
    assert_matches_oracle(problem, kind)

"""The glm, counts and categorical kinds solve pinned givens that are much larger than drawn ones."""

import pytest

from srmgen.generation.problems import build_pinned_problem
from srmgen.model.problem_spec import ProblemSpec
from tests.kinds.oracle_comparison import assert_matches_oracle

ROW_COUNT = 200
X = list(range(1, ROW_COUNT + 1))
COUNTS = [1 + index % 7 for index in range(ROW_COUNT)]
EFFECTS = [index / 200 for index in range(ROW_COUNT)]
RATING_TABLE = {"family": "gamma", "intercept": 1, "effects": EFFECTS, "slope": 0.1}

# fmt: off
GIVENS_BY_KIND = frozendict({
    "glm.deviance": {"family": "poisson", "y": COUNTS, "fits": [4] * ROW_COUNT},
    "glm.exponential-family": {"family": "poisson", "known": 20_000, "parameter": 0.001},
    "glm.irls-step": {"family": "poisson", "link": "identity", "x": X, "y": COUNTS, "start": [3, 0.01]},
    "glm.offset": {"exposure": 20, "exposures": X, "claims": COUNTS},
    "glm.predict": {"link": "log", "group": 150, "x": 2, **RATING_TABLE},
    "glm.relativity": {"groups": [3, 150], "x": [2, 5], **RATING_TABLE},
    "glm.read-output": {"estimates": EFFECTS[:26], "errors": [0.031] * 26, "deviances": [900, 500],
                        "residual_df": 450, "alpha": 0.05, "term": 20},
    "counts.negative-binomial": {"mean": 60, "dispersion": 0.25, "claims": 70},
    "counts.overdispersion": {"groups": [[count, count + 4] for count in COUNTS]},
    "counts.poisson-probability": {"intercept": 4, "slope": 0, "x": 0, "claims": 60, "at_least": True},
    "counts.zero-modified": {"model": "inflated", "share": 0.3, "rate": 60, "claims": 65},
    "categorical.compare-links": {"links": ["logit"], "line": [0.1] * 6, "x0": 1},
    "categorical.goodness-of-fit": {"sizes": [20] * ROW_COUNT, "events": COUNTS,
                                    "chances": [0.2] * ROW_COUNT},
    "categorical.naive-bayes": {"weights": [0.5, 0.5], "having": [[0.5] * 12, [0.6] * 12],
                                "present": [1] * 12},
    "categorical.nominal": {"lines": [[effect] for effect in EFFECTS[:20]], "reference": 0, "target": 15},
    "categorical.qda": {"shape": [20_000, 3]},
})
# fmt: on


@pytest.mark.parametrize("kind", GIVENS_BY_KIND)
def test_large_givens_give_the_oracle_key(kind):
    scenario = {} if kind.startswith("categorical.") else {"line": "fleet"}
    problem = build_pinned_problem(ProblemSpec(kind, 2, "free", 0), scenario | GIVENS_BY_KIND[kind])
    assert_matches_oracle(problem, kind)

"""Working at 4 significant digits is graded correct where a result magnifies rounding."""

from fractions import Fraction
from math import ceil, floor

import numpy as np
import pytest
from scipy.stats import beta, norm

from srmgen.answers.scoring.grader import grade_response
from srmgen.answers.values import parse_stored_value
from srmgen.generation.problems import build_pinned_problem, draw_problem
from srmgen.kinds.core.rounding_error import compute_rounding_error
from srmgen.model.problem_spec import ProblemSpec
from srmgen.stats.exact import exact, vector


@pytest.mark.parametrize(
    ("kind", "givens", "response"),
    [
        (
            "simulation.inversion",
            {"quantity": "loss", "variant": "compare", "uniforms": [0.37], "scale": 80, "shape": 5},
            80 * (1.097 - 1) - 20 * 0.4620,
        ),
        ("life.annuity", {"variant": "compare", "age": 64, "dollars": 100_000, "term": 10}, 9033 - 8636),
        (
            "life.recursion",
            {
                "variant": "rate",
                "contract": "insurance",
                "age": 81,
                "interest": 0.08,
                "younger": 0.6331,
                "older": 0.66,
            },
            (0.6837 - 0.66) / (1 - 0.66),
        ),
    ],
)
def test_rounded_difference_is_within_tolerance(kind, givens, response):
    (part,) = build_pinned_problem(ProblemSpec(kind, 3, "free", 0), givens).parts
    (key,) = parse_stored_value(part.type, part.exact).entries
    assert abs(response - key) <= Fraction(part.band[0])


def test_rounded_rejection_constant_gives_the_same_count():
    problems = [draw_problem(ProblemSpec("simulation.rejection", 2, "free", seed)) for seed in range(40)]
    budget_problems = [problem for problem in problems if problem.given["variant"] == "budget"]
    assert budget_problems
    grid = np.linspace(0, 1, 10_001)[1:]
    for problem in budget_problems:
        power, tail_power, proposal_power, size = (
            int(problem.given[name]) for name in ("power", "tail_power", "proposal_power", "size")
        )
        ratios = beta.pdf(grid, power + 1, tail_power + 1) / beta.pdf(grid, proposal_power + 1, 1)
        assert floor(size / Fraction(f"{ratios.max():.4g}")) == int(problem.parts[0].exact), problem.given


@pytest.mark.parametrize(
    ("terms", "expected_error"), [([0, 12.5, -1234], 0), ([12.345], 0.005), ([-136.82, "1/3"], 0.05005)]
)
def test_rounding_error_sums_half_units_of_inexact_terms(terms, expected_error):
    assert compute_rounding_error(*vector(terms)) == exact(expected_error)


ROUNDED_WORKING_CASES = [
    (
        "estimation.kernel",
        "empirical",
        0.7419 - 0.75,
        {
            "coverage": "pet",
            "variant": "empirical",
            "kernel": "triangular",
            "losses": ["44", "223/5", "229/5", "231/5", "232/5", "233/5", "249/5", "259/5"],
            "bandwidth": "2",
            "x": "48",
        },
    ),
    (
        "estimation.mle",
        "gap",
        80 / (150.4 - 80 * 1.609) - 3.353,
        {"variant": "gap", "n": 80, "minimum": 5, "loss_sum": 570, "log_sum": 150.4, "coverage": "auto"},
    ),
    (
        "estimation.mle",
        "tail",
        0.4 ** (90 / (242.3 - 90 * 2.303)),
        {
            "variant": "tail",
            "n": 90,
            "minimum": 10,
            "loss_sum": 1619,
            "log_sum": 242.3,
            "threshold": 25,
            "coverage": "auto",
        },
    ),
    (
        "estimation.bias-mse",
        "mse",
        53.23 - 52.85 + 0.1369,
        {
            "variant": "mse",
            "population": "table",
            "values": [6, 7, 8],
            "probabilities": [0.3, 0.5, 0.2],
            "coverage": "auto",
        },
    ),
    (
        "severity.tail",
        "gap",
        20.43 - 15.98,
        {
            "variant": "compare",
            "family": "pareto",
            "alpha": 5,
            "theta": 16,
            "probability": 0.95,
            "coverage": "medical",
        },
    ),
    (
        "estimation.bias-mse",
        "bias",
        1.3 * 39.38 - 45,
        {
            "variant": "bias",
            "population": "uniform",
            "multiplier": 1.3,
            "theta": 45,
            "n": 7,
            "observed": 38.25,
            "coverage": "auto",
        },
    ),
    (
        "estimation.bias-mse",
        "mse",
        41.59 + 38.37,
        {
            "variant": "mse",
            "population": "uniform",
            "multiplier": 1.3,
            "theta": 45,
            "n": 7,
            "observed": 38.25,
            "coverage": "auto",
        },
    ),
    (
        "order.expectation",
        "median",
        22.79 - 20.79,
        {"variant": "median", "scale": 30, "size": 7, "quantity": "delay"},
    ),
    (
        "reliability.bounds",
        "width",
        0.9576 - 0.8844,
        {
            "variant": "width",
            "set_type": "cuts",
            "reliabilities": [0.8, 0.6, 0.9, 0.8, 0.7],
            "structure": "series(parallel(series(1, 2), 3), parallel(4, 5))",
        },
    ),
    (
        "reliability.lifetime",
        "difference",
        (2.222 + 1.333 + 1.429 - 2.105) - (2.222 + 1.333 - 1.053),
        {
            "variant": "compare",
            "family": "exponential",
            "parameters": [4, 5, 2],
            "structure": "two_of(1, 2, 3)",
            "other_structure": "series(1, parallel(2, 3))",
        },
    ),
    (
        "survival.conditional",
        "difference",
        0.7433 - 0.6553,
        {"variant": "compare", "family": "pareto", "parameters": [2, 14], "age": 3, "durations": [8, 4]},
    ),
    (
        "testing.likelihood-ratio",
        "ratio",
        40 * (0.8 - 1 + 0.2231),
        {
            "variant": "ratio",
            "alpha": 0.1,
            "model": "exponential",
            "n": 20,
            "total": 1440,
            "null": 90,
            "scenario": "travel",
        },
    ),
    (
        "testing.variances",
        "gap",
        110 * 10.20 / 23 - 41.46,
        {
            "variant": "gap",
            "null": 110,
            "sizes": [18, 24],
            "alpha": 0.01,
            "is_upper": False,
            "scenario": "travel",
        },
    ),
    (
        "ensembles.compare-methods",
        "difference",
        18.55 - 17.78,
        {
            "groups": [1, 0, 1, 0, 1, 0],
            "y": [30, 22, 28, 13, 32, 22],
            "shrinkage": 0.6,
            "round_count": 3,
            "bags": [[3, 4, 4, 5, 6, 6], [1, 2, 4, 4, 6, 6], [1, 2, 4, 5, 6, 6]],
            "group": 0,
            "portfolio": "injury",
        },
    ),
    (
        "glm.link-interaction",
        "interaction",
        2.646 - 3.162 - 2.236 + 2.828,
        {"means": [8, 5, 10], "link": "root", "additive_link": "identity", "line": "fleet"},
    ),
    (
        "glm.likelihood-curves",
        "statistic",
        144 * (0.1823 - 0.1667),
        {
            "family": "gamma",
            "n": 72,
            "start": 4,
            "step": 1,
            "estimate_index": 1,
            "null_index": 2,
            "curves": ["score", "information"],
            "question": "statistic",
            "line": "clinic",
        },
    ),
    (
        "categorical.lrt-from-counts",
        "statistic",
        2 * (141.6 - 136.8),
        {"totals": [60, 100, 100], "events": [6, 30, 25]},
    ),
    (
        "life.joint",
        "value",
        300_000 / 11.53 - 300_000 / 14.69,
        {"variant": "table-compare", "dollars": 300_000, "age": 55, "other_age": 55},
    ),
    ("diagnostics.transform", "change", 100 * (1.083 - 1), {"coefficients": [3.5, 0.08], "step": 1}),
    (
        "counts.zero-modified",
        "variance",
        1.150 - 0.3540,
        {"model": "classes", "share": 0.45, "rate": 1, "claims": 0, "low_rate": 0.1, "line": "marina"},
    ),
    (
        "shrinkage.pcr-coefficients",
        "constant",
        34 - (15.48 + 11.87 + 6.32),
        {
            "loadings": [[0.61, 0.39, 0.69], [0.62, 0.29, -0.72], [0.49, -0.87, 0.07]],
            "intercept": 34,
            "kept": 2,
            "slopes": [5, 1, 2],
            "means": [45, 7, 8],
            "sds": [10, 2, 2],
            "x0": [40, 6, 4],
            "wanted": 2,
        },
    ),
]


@pytest.mark.parametrize(("kind", "part_id", "response", "givens"), ROUNDED_WORKING_CASES)
def test_rounded_working_is_graded_correct(kind, part_id, response, givens):
    problem = build_pinned_problem(ProblemSpec(kind, 3, "free", 0), givens)
    (part,) = (part for part in problem.parts if part.id == part_id)
    assert grade_response(f"{response:.4g}", part).status == "correct"


def test_rounded_square_root_gives_the_same_sample_size():
    # The first draw of seed 20 has (4.652 * 14 / 4)^2 = 265.1, but 16.28^2 is 265.0 at 4 significant digits.
    problems = [draw_problem(ProblemSpec("testing.design", 2, "free", seed)) for seed in range(15, 25)]
    size_problems = [problem for problem in problems if problem.given["variant"] == "sample-size"]
    assert size_problems
    for problem in size_problems:
        given = problem.given
        alpha, power, sd, null, alternative = (
            float(Fraction(value))
            for value in (given["alpha"], *given["powers"], given["sd"], given["null"], given["alternative"])
        )
        z_sum = round(norm.ppf(1 - alpha), 3) + round(norm.ppf(power), 3)
        root = float(f"{z_sum * sd / (alternative - null):.4g}")
        assert ceil(float(f"{root**2:.4g}")) == int(problem.parts[0].exact), given


@pytest.mark.parametrize("level", [2, 3])
def test_pointwise_band_from_rounded_terms_is_graded_correct(level):
    for seed in range(8):
        problem = draw_problem(ProblemSpec("polynomial.pointwise-band", level, "free", seed))
        covariance = np.array([list(map(Fraction, row)) for row in problem.given["covariance"]], dtype=float)
        row = float(Fraction(problem.given["x0"])) ** np.arange(len(covariance))
        terms = np.outer(row, row) * (np.triu(covariance) + np.triu(covariance, 1))
        variance = sum(float(f"{term:.4g}") for term in terms.flat)
        fit_part, variance_part, band_part = problem.parts
        fit, margin = float(Fraction(fit_part.exact)), 2 * variance**0.5
        assert "digits" not in variance_part.prompt
        assert grade_response(f"{variance:.4g}", variance_part).status == "correct"
        assert grade_response(f"({fit - margin:.4g}, {fit + margin:.4g})", band_part).status == "correct"

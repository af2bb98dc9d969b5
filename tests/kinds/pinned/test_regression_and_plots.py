"""Pinned givens unlike any draw, in simple, polynomial and spline regression, ANOVA and plots."""

import random
from typing import NamedTuple

import pytest
from scipy import stats

from srmgen.checks.problem import find_problem_violations
from srmgen.checks.results import CheckReport
from srmgen.errors import SrmgenError
from srmgen.generation.problems import build_pinned_problem, draw_problem
from srmgen.model.problem_spec import ProblemSpec
from srmgen.stats.studentized_range import compute_range_quantile
from tests.kinds.oracle_comparison import assert_part_matches

CORRECTNESS_RULES = ("arithmetic", "grader.key", "clean.signs", "clean.leftover", "clean.maths")


class Case(NamedTuple):
    kind: str
    level: int
    givens: dict
    expected_keys: dict  # by part id; None for a part that must not be asked
    expected_text: str = ""


def generate_scatter(compute_mean):
    """Return unsorted points about `compute_mean`, with each x three times."""
    points = [(x, compute_mean(x) + error) for x in range(1, 13) for error in (-0.5, 0, 0.5)]
    random.Random(0).shuffle(points)
    return {"fitted_degree": 0, "x": [x for x, _ in points], "y": [y for _, y in points]}


REPEATED = {"x": [1, 1, 2, 3, 3], "y": [4, 6, 7, 8, 10]}  # group means 5, 7, 9, on the line 3 + 2x
SHUFFLED = {"x": [3, 1, 2, 3, 1], "y": [10, 4, 7, 8, 6]}
CURVED = {"x": [2, 0, 1, 0, 2], "y": [4, 0, 2, 2, 6]}  # group means 1, 2, 5, on 1 + x²
SLOPE_TEST = {"n": 12, "null": 0, "alpha": 0.05}  # t(10): 1.812 one-sided, 2.228 two-sided
LINE = {"n": 10, "s": 2, "x0": 8, "new": False, "confidence": 0.95}
ORTHONORMAL = {"n": 16, "estimates": [20, 6, 3], "errors": [0.5, 2, 2], "x0": 4}
THIRTY_RSS = [*range(320, 20, -10)]
SMOOTHER = [[0.875, 0.25, -0.125], [0.25, 0.5, 0.25], [-0.125, 0.25, 0.875]]
LOCAL = {"x": [1, 1, 2, 4, 4], "y": [3, 5, 10, 0, 0], "x0": 1, "degree": 0, "span": 0.6, "new_span": 0.8}
GROUPS = {"groups": ["A", "B", "C"], "sizes": [3, 6, 4], "means": [10, 6, 2], "mse": 4}
CELLS = {"rows": ["A", "B"], "columns": ["P", "Q", "R"], "effect": "rows"}
ANCOVA = {
    "groups": ["A", "B"],
    "n": 14,
    "test": "slopes",
    "mean_only": 400,
    "groups_only": 300,
    "common": 200,
}

SOLVED_CASES = {
    "repeated x": Case(
        "slr.fit-from-data", 2, REPEATED | {"x0": 4}, {"slope": 2, "intercept": 3, "prediction": 11}
    ),
    "x0 at a repeated x": Case(
        "slr.fit-from-data", 2, SHUFFLED | {"x0": 3}, {"prediction": 9, "residual": None}
    ),
    "zero slope": Case(
        "slr.fit-from-data",
        1,
        {"x": [1, 2, 3], "y": [4, 7, 4]},
        {"slope": 0, "intercept": 5},
        "same at every",
    ),
    "lost response at a repeated x": Case(
        "slr.fit-from-data", 3, {"x": REPEATED["x"], "y": [4, 6, 7, 8], "known_slope": 2}, {"missing": 10}
    ),
    "origin with repeated and zero x": Case(
        "slr.through-origin",
        3,
        {"x": [0, 1, 1], "y": [1, 1, 3], "x0": -2},
        {"slope": 2, "s2": 1.5, "variance": 3},
    ),
    "perfect fit": Case(
        "slr.correlation-r2", 1, {"source": "sums", "values": [-2, 50, 0]}, {"r2": 1, "r": -1}
    ),
    "no correlation": Case(
        "slr.correlation-r2",
        1,
        {"source": "variances", "values": [0, 4, 9]},
        {"r2": 0, "r": 0},
        "which is zero",
    ),
    "df beyond the table": Case(
        "slr.coefficient-inference",
        1,
        SLOPE_TEST | {"n": 40, "estimate": [2.03, 1]},
        {"reject": True},
        "2.024",
    ),
    "one-sided test from an interval": Case(
        "slr.coefficient-inference",
        3,
        SLOPE_TEST | {"alternative": "greater", "bounds": [-0.228, 4.228]},
        {"se": 1, "t": 2, "reject": True},
    ),
    "negative mean of x": Case(
        "slr.standard-errors",
        2,
        {"n": 5, "rss": 6, "x_moments": [-2, 5]},
        {"intercept_se": 0.8**0.5},
        "(-2)^2",
    ),
    "extrapolated mean": Case("slr.intervals", 2, LINE | {"summary": [1, 2, -2, 25]}, {"se": 2 * 4.1**0.5}),
    "negative shift": Case(
        "slr.rescale",
        2,
        {"coefficients": [10, 2], "se": 0.5, "r2": 0.5, "x_factor": "1/12", "y_factor": 1, "shift": -3},
        {"slope": 24, "intercept": 4},
        "(x + 3)",
    ),
    "polynomial with repeated x": Case(
        "polynomial.fit", 2, CURVED | {"degree": 2}, {"coefficients": [1, 0, 1], "rss": 4}
    ),
    "proposed line with repeated x": Case(
        "polynomial.verify-fit", 2, SHUFFLED | {"coefficients": [3, 2]}, {"rss": 4, "is_fit": True}
    ),
    "normal equations of a line": Case(
        "polynomial.normal-equations",
        2,
        SHUFFLED | {"candidate": [3, 1]},
        {"xtx": [[5, 10], [10, 24]], "q": 28},
    ),
    "backward search from the top degree": Case(
        # Degree 4 has variance 40 / 10, so F4 = 2.5 and F3 = 12.5. With degree 2's variance, F3 would be 6.
        "polynomial.choose-degree",
        3,
        {"n": 15, "rss": [400, 100, 50, 40], "compared": [1, 2], "critical": 7},
        {"f": 36, "by_f": 3},
        "below the critical value",
    ),
    "F test among thirty degrees": Case(
        "polynomial.choose-degree", 2, {"n": 34, "rss": THIRTY_RSS, "compared": [2, 3]}, {"f": 1}
    ),
    "six degrees": Case(
        "polynomial.choose-degree",
        1,
        {"n": 30, "rss": [9, 8, 7, 6, 5, 4], "cv": [9, 8, 7, 6, 5, 4]},
        {"by_cv": 6},
        "degree 1 to 6",
    ),
    "monotone quadratic": Case(
        "polynomial.degree-from-plot", 1, generate_scatter(lambda x: x**2 / 4), {"model": 2}, "bends one way"
    ),
    "two steps": Case(
        "polynomial.degree-from-plot",
        1,
        generate_scatter(lambda x: 20 * (x > 6)),
        {"model": "steps"},
        "two flat",
    ),
    "entry without repeats": Case(
        "polynomial.design-matrix",
        2,
        {"degree": 5, "x0": 1, "x": [1, 2, 2], "entry": [6, 6]},
        {"entry": 2049},
        "x^{10}",
    ),
    "cubic without a maximum": Case(
        "polynomial.effect-and-vertex",
        3,
        {"coefficients": [1, 1, 0, 1], "x0": 1},
        {"change": 8, "turn": None},
    ),
    "logistic cubic": Case(
        "polynomial.logistic", 1, {"coefficients": [-1, 0, 0, 1], "x": [1, 0]}, {"first": 0.5}
    ),
    "four missing residuals": Case(
        "polynomial.missing-residual",
        3,
        {"degree": 3, "x": [0], "residuals": [1], "lost_x": [1, 2, 3, 4]},
        {"lost": [-4, 6, -4, 1], "rss": 70},
    ),
    "uncorrelated estimates": Case(
        "polynomial.pointwise-band",
        1,
        {"coefficients": [9, 1], "covariance": [[5, 0], [0, 1]], "x0": -2},
        {"band": [1, 13]},
        "uncorrelated",
    ),
    "prediction at degree 10": Case(
        "polynomial.predict", 2, {"coefficients": [1] * 11, "x0": 2}, {"fit": 2047}
    ),
    "slope at degree 19": Case(
        "polynomial.effect-and-vertex", 1, {"coefficients": [1] * 20, "x0": 1}, {"slope": 190}
    ),
    "missing cubic coefficient": Case(
        "polynomial.predict", 3, {"coefficients": [1, 1, 1], "known": [2, 23], "x0": 3}, {"fit": 67}
    ),
    "even powers at level 1": Case(
        "polynomial.rank",
        1,
        {"x": [-1, 1, 2], "degree": 4, "even": True},
        {"distinct": 2, "full": False},
        "does $x^2$ take",
    ),
    "orthonormal terms at level 1": Case(
        "polynomial.read-output", 1, ORTHONORMAL, {"t": 1.5, "average": 20, "fit": None}
    ),
    "estimates with six decimals": Case(
        "polynomial.read-output",
        1,
        ORTHONORMAL | {"estimates": [20, 6, 0.000012], "x0": 1000, "sums": [90, 10]},
        {"fit": 6032},
        "0.000012",
    ),
    "offset about zero": Case(
        "polynomial.recentre",
        2,
        {
            "coefficients": [5, 3, 1],
            "centre": 0,
            "offset": 2,
            "quantities": ["rss", "intercept", "linear-coefficient"],
        },
        {"raw": [3, 3, 1], "same": {"rss", "linear-coefficient"}},
    ),
    "spline with unsorted and repeated x": Case(
        "splines.fit", 2, CURVED | {"degree": 1, "knots": [1]}, {"coefficients": [1, 1, 2], "rss": 4}
    ),
    "steps with repeated x": Case(
        "splines.step-function",
        3,
        SHUFFLED | {"cuts": [1.5], "x0": 2},
        {"coefficients": [5, 10 / 3], "rss": 20 / 3},
    ),
    "interpolation with repeated x": Case(
        "splines.smoothing-penalty",
        2,
        CURVED | {"curve": [1, 0, 1], "penalty": 1, "x0": 2, "growing": False},
        {"loss": 12, "limit": 5},
    ),
    "neighbors tied at the boundary": Case(
        "splines.local-regression", 3, LOCAL, {"fit": 5.5, "refit": 5.5}, "weight zero"
    ),
    "backfitting with repeated x": Case(
        "splines.backfitting",
        3,
        {"x": [-3, -3, -1, -1], "signs": [1, -1, 1, -1], "y": [3, 1, 7, 5], "slope": 0, "effect": 2},
        {"slope": 2, "effect": 1},
    ),
    "unsorted knots": Case(
        "splines.evaluate",
        1,
        {"degree": 1, "knots": [5, 2], "coefficients": [1, 1, 10, 3], "x0": 4},
        {"fit": 11},
    ),
    "point before every knot": Case(
        "splines.evaluate",
        2,
        {"degree": 2, "knots": [5], "coefficients": [1, 1, 1, 3], "x0": -2},
        {"fit": 3, "slope": -3},
    ),
    # At x = 3: d1 = 27/4, d2 = 8/3 and d3 = 1/2.
    "natural spline with four knots": Case(
        "splines.evaluate",
        3,
        {"degree": 3, "knots": [0, 1, 2, 4], "coefficients": [1, 1, 4, 6], "x0": 3, "natural": True},
        {"fit": 42},
    ),
    "piece after unsorted knots": Case(
        "splines.expand-piece",
        1,
        {"degree": 1, "knots": [5, -2], "coefficients": [1, 1, 10, 3], "passed": 1},
        {"piece": [7, 4]},
    ),
    "join of two quadratics": Case(
        "splines.continuity", 2, {"knot": -1, "left": [0, 0, 1], "right": [1, -2, 3]}, {"smoothness": "first"}
    ),
    "sixty knots": Case(
        "splines.degrees-of-freedom", 1, {"degree": 3, "knots": [*range(60)], "matched": 3}, {"df": 64}
    ),
    "one knot": Case(
        "splines.degrees-of-freedom",
        3,
        {"degree": 5, "knots": [3], "matched": 5},
        {"df": 7, "knots": 5},
        "a knot at",
    ),
    "smoother with three decimals": Case(
        "splines.effective-df", 1, {"smoother": SMOOTHER}, {"df": 2.25}, "0.875 & 0.25"
    ),
    "components with constants": Case(
        "splines.gam-predict",
        1,
        {
            "curve": [2, 0, 0, 1],
            "hinge": [1, 1, 2],
            "knot": -1,
            "effects": [0, 5],
            "first": [2, 3, 1],
            "second": [1, 1, 0],
            "intercept": 0,
        },
        {"fit": 27},
    ),
    "Tukey with unequal sizes": Case(
        "anova.multiple-comparisons",
        1,
        GROUPS | {"weights": [1, -1, 0], "method": "tukey", "q": 3.88},
        {"interval": [0.12, 7.88]},
        "Tukey–Kramer",
    ),
    "general contrast": Case(
        "anova.multiple-comparisons",
        3,
        GROUPS | {"weights": [1, -3, 2], "method": "scheffe"},
        {"se": (34 / 3) ** 0.5},
    ),
    "group of one": Case(
        "anova.one-way", 3, {"groups": ["A", "B"], "data": [[-5], [-2, 0, -1]]}, {"between": 12, "f": 12}
    ),
    "no replication": Case(
        "anova.two-way", 2, CELLS | {"replicates": 1, "means": [[1, 2, 3], [4, 4, 4]]}, {"ss": 6, "f": 12}
    ),
    "sums with a total": Case(
        "anova.two-way", 1, CELLS | {"replicates": 2, "sums": [8, 6, 4], "total_ss": 30}, {"f": 4}
    ),
    "equal nested sums": Case(
        "anova.ancova", 2, ANCOVA | {"parallel": 100, "separate": [100]}, {"f": 0, "reject": False}
    ),
    "cutoff inside a bar": Case(
        "eda.histogram-scatter",
        1,
        {"edges": [0, 10, 20, 30, 40], "heights": [2, 8, 8, 2], "cutoff": 25},
        {"share": 0.3, "shape": "bell"},
        "spread evenly",
    ),
    "histogram with three peaks": Case(
        "eda.histogram-scatter",
        1,
        {"edges": [0, 1, 2, 3, 4, 5], "heights": [9, 1, 9, 1, 5], "cutoff": 4},
        {"share": 0.2, "shape": None},
    ),
    "densities in equal bins": Case(
        "eda.histogram-scatter",
        3,
        {"edges": [0, 10, 20], "heights": [0.08, 0.02], "cutoff": 10},
        {"share": 0.2, "median": 6.25},
    ),
    "skew in the whisker only": Case(
        "eda.box-plot",
        2,
        {"box": [1030, 1040, 1050, 1060, 1090], "tick": 10},
        {"fence": 1090, "skew": "right"},
        "The longer whisker is on",
    ),
    "conflicting skew": Case("eda.box-plot", 2, {"box": [0, 5, 6, 9, 10]}, {"iqr": 4, "skew": None}),
    "negative observations": Case("eda.box-plot", 1, {"data": [-1, -7, -3, -5]}, {"median": -4, "iqr": 5}),
}

REFUSED_CASES = [
    ("slr.fit-from-data", {"x": [2, 2, 2], "y": [1, 2, 3]}, "x"),
    ("slr.fit-from-sums", {"moments": [1, 1, 1, 1, 1.2]}, "moments"),
    ("slr.coefficient-inference", SLOPE_TEST | {"bounds": [0, 4]}, "bounds"),
    ("slr.intervals", LINE | {"new": True, "mean_interval": [10, 10.1]}, "mean_interval"),
    (
        "polynomial.missing-residual",
        {"degree": 1, "x": [0, 1], "residuals": [1, 1], "lost_x": [2]},
        "residuals",
    ),
    (
        "polynomial.pointwise-band",
        {"coefficients": [1, 1], "covariance": [[1, 2], [2, 1]], "x0": 1},
        "covariance",
    ),
    ("polynomial.predict", {"coefficients": [1] * 10, "known": [1, 11], "x0": 2}, "coefficients"),
    ("polynomial.read-output", ORTHONORMAL | {"errors": [0.5, 2, 3]}, "errors"),
    ("polynomial.degree-from-plot", generate_scatter(lambda x: x) | {"fitted_degree": 1}, "y"),
    ("polynomial.choose-degree", {"n": 34, "rss": THIRTY_RSS, "cv": THIRTY_RSS}, "rss"),
    (
        "splines.evaluate",
        {"degree": 3, "knots": [*range(11)], "coefficients": [1] * 11, "x0": 1, "natural": True},
        "knots",
    ),
    ("splines.local-regression", LOCAL | {"degree": 2}, "degree"),
    ("splines.local-regression", LOCAL | {"degree": 1, "span": 0.4}, "span"),
    ("splines.degrees-of-freedom", {"degree": 3, "knots": [2, 2], "matched": 3}, "knots"),
    ("splines.step-function", REPEATED | {"cuts": [2.5, 1.5], "x0": 1}, "cuts"),
    ("anova.multiple-comparisons", GROUPS | {"weights": [1, -1, 0], "method": "tukey", "q": 4.2}, "q"),
    ("anova.multiple-comparisons", GROUPS | {"weights": [0.5, 0.5, -1], "method": "bonferroni"}, "weights"),
    ("anova.ancova", ANCOVA | {"parallel": 149.65, "separate": [100]}, "separate"),
    ("eda.box-plot", {"box": [10, 20, 30, 40, 55]}, "tick"),
    (
        "eda.histogram-scatter",
        {"predictor": "distance", "x": [*range(10)], "y": [*range(1200, 2200, 100)]},
        "y",
    ),
]


@pytest.mark.parametrize("case", SOLVED_CASES.values(), ids=SOLVED_CASES)
def test_general_case_has_the_expected_key_and_text(case):
    problem = build_pinned_problem(ProblemSpec(case.kind, case.level, "free", 0), case.givens)
    parts = {part.id: part for part in problem.parts}
    for part_id, expected in case.expected_keys.items():
        if expected is None:
            assert part_id not in parts
        else:
            assert_part_matches(parts[part_id], expected, case.kind)
    text = " ".join([problem.question, problem.solution, *(part.prompt for part in problem.parts)])
    assert case.expected_text in text
    violations = find_problem_violations(problem, CheckReport(case.kind))
    assert not [violation for violation in violations if violation.rule.startswith(CORRECTNESS_RULES)]


@pytest.mark.parametrize(("kind", "givens", "name"), REFUSED_CASES)
def test_refusal_names_the_invalid_given(kind, givens, name):
    with pytest.raises(SrmgenError, match=f"the given '{name}'"):
        build_pinned_problem(ProblemSpec(kind, 2, "free", 0), givens)


def test_drawn_critical_value_is_the_five_percent_point():
    for stream_seed in range(5):
        problem = draw_problem(ProblemSpec("polynomial.choose-degree", 3, "free", stream_seed))
        critical = stats.f.isf(0.05, 1, int(problem.given["n"]) - 6)
        assert f"5% critical value of ${round(critical, 2):g}$" in problem.parts[-1].prompt


@pytest.mark.parametrize(("mean_count", "df"), [(2, 1), (20, 1), (3, 10), (20, 5000)])
def test_studentized_range_matches_scipy(mean_count, df):
    q = compute_range_quantile(0.95, mean_count, df)
    below, above = stats.studentized_range.cdf([q - 1e-4, q + 1e-4], mean_count, df)
    assert below < 0.95 < above

"""The exploratory plots lesson's formulas, as printed, against numpy, scipy and matplotlib."""

import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats
from scipy import stats

VALUES = np.array([2.0, 3, 5, 6, 8, 9, 11, 14, 18, 23, 31, 58])
EDGES = np.array([0.0, 4, 7, 15, 60])
COUNTS = np.histogram(VALUES, EDGES)[0]
DENSITIES = np.histogram(VALUES, EDGES, density=True)[0]


def test_formula_density(formula):
    formula.assert_holds({"f_j": DENSITIES, "n_j": COUNTS, "n": len(VALUES), "w_j": np.diff(EDGES)})


def test_formula_grouped_median(formula):
    histogram = stats.rv_histogram((DENSITIES, EDGES), density=True)
    formula.assert_holds({"m": histogram.median(), "a": 7, "A": histogram.cdf(7), "f": DENSITIES[2]})


@pytest.mark.parametrize(("p", "j", "f"), [(0.25, 3, 0.25), (0.75, 9, 0.75)])
def test_formula_quantile(formula, p, j, f):
    symbols = {"n": len(VALUES), "p": p, "j": j, "f": f, "x_{(j)}": VALUES[j - 1], "x_{(j+1)}": VALUES[j]}
    formula.assert_holds({**symbols, "Q": np.quantile(VALUES, p, method="weibull")})


def test_formula_fences(formula):
    lower_quartile, upper_quartile = stats.norm.ppf([0.25, 0.75])
    fence = 2.697959  # of a standard normal distribution, as the lesson's "about 2.7"
    symbols = {"Q_1": lower_quartile, "Q_3": upper_quartile, r"\text{IQR}": 2 * upper_quartile}
    formula.assert_holds({**symbols, r"\text{lower fence}": -fence, r"\text{upper fence}": fence}, rel=1e-6)
    assert 2 * stats.norm.sf(fence) == pytest.approx(0.007, abs=5e-5)
    sample = stats.norm.ppf(np.linspace(0, 1, 100_001)[1:-1])
    assert boxplot_stats(sample)[0]["whishi"] == pytest.approx(fence, abs=0.002)

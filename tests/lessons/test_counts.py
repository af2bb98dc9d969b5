"""The counts lesson's formulas, as printed, against statsmodels and scipy."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.distributions.discrete import truncatedpoisson, zipoisson

from srmgen.kinds.counts._lesson import build_tweedie_figure

X_VALUES = np.array([1.0, 2, 3, 4, 5, 6, 7, 8])
COUNTS = np.array([0.0, 5, 1, 9, 2, 14, 3, 12])
EXPOSURES = np.array([2.0, 5, 3, 4, 6, 8, 3, 7])
DESIGN = np.c_[np.ones(8), X_VALUES, X_VALUES % 3]
MODEL = sm.GLM(COUNTS, DESIGN, family=sm.families.Poisson(), exposure=EXPOSURES)
FIT, QUASI_FIT = MODEL.fit(tol=1e-12), MODEL.fit(tol=1e-12, scale="X2")
SUPPORT = np.arange(60)
RATE, SHAPE, SCALE = 0.8, 3, 2


def describe_count(probabilities):
    """Return the symbols of a count with `probabilities` on SUPPORT, with k = 2."""
    distribution = stats.rv_discrete(values=(SUPPORT, probabilities))
    return {
        "P(N = 0)": probabilities[0],
        "P(N = k)": probabilities[2],
        "E[N]": distribution.mean(),
        r"\text{Var}(N)": distribution.var(),
        "k": 2,
    }


def compute_compound_moments():
    """Return the mean and variance of the total loss, by conditioning on the number of claims."""
    weights, totals = stats.poisson.pmf(SUPPORT[1:], RATE), stats.gamma(SHAPE * SUPPORT[1:], scale=SCALE)
    mean = weights @ totals.mean()
    return mean, weights @ (totals.var() + totals.mean() ** 2) - mean**2


def test_formula_poisson(formula):
    formula.assert_holds({**describe_count(stats.poisson.pmf(SUPPORT, 1.7)), r"\mu": 1.7})


def test_formula_regression(formula):
    predictors = {"x_1": DESIGN[:, 1], "x_m": DESIGN[:, 2], "m": 2, r"\cdots": 0}
    formula.assert_holds(
        {**predictors, r"\mu": FIT.mu, "E": EXPOSURES, r"\beta": dict(enumerate(FIT.params))}
    )


def test_formula_dispersion(formula):
    symbols = {"X^2": FIT.pearson_chi2, r"\hat\phi": QUASI_FIT.scale, "y_i": COUNTS, r"\hat\mu_i": FIT.mu}
    formula.assert_holds({**symbols, "n": 8, "k": 2})


def test_formula_corrected_se(formula):
    errors = {r"\text{SE}_{\text{quasi}}": QUASI_FIT.bse, r"\text{SE}_{\text{Poisson}}": FIT.bse}
    formula.assert_holds({**errors, r"\hat\phi": QUASI_FIT.scale}, rel=1e-6)
    assert QUASI_FIT.params == pytest.approx(FIT.params)


def test_formula_negative_binomial(formula):
    distribution = stats.nbinom(3, 0.6)
    formula.assert_holds(
        {"P(N = k)": distribution.pmf(2), "k": 2, "r": 3, "p": 0.6, r"\mu": distribution.mean()}
    )


def test_formula_negative_binomial_variance(formula):
    mean, variance = stats.nbinom.stats(3, 0.6)
    formula.assert_holds({r"\text{Var}(N)": variance, r"\mu": mean, "r": 3, "p": 0.6})


def test_formula_zero_inflated(formula):
    symbols = {r"\pi": 0.3, r"\lambda": 1.8, "f": stats.poisson(1.8).pmf}
    formula.assert_holds({**symbols, **describe_count(zipoisson.pmf(SUPPORT, 1.8, 0.3))})


def test_formula_hurdle(formula):
    probabilities = np.r_[0.4, 0.6 * truncatedpoisson.pmf(SUPPORT[1:], 1.8, 0)]
    poisson = stats.poisson(1.8)
    symbols = {r"\pi": 0.4, r"\lambda": 1.8, "f": poisson.pmf, "c": probabilities[5] / poisson.pmf(5)}
    formula.assert_holds({**symbols, **describe_count(probabilities)})


def test_formula_latent_class(formula):
    low, high = stats.poisson(0.4), stats.poisson(2.2)
    symbols = {r"\pi": 0.7, r"\lambda_1": 0.4, r"\lambda_2": 2.2, "f_1": low.pmf, "f_2": high.pmf}
    probabilities = np.average([low.pmf(SUPPORT), high.pmf(SUPPORT)], axis=0, weights=[7, 3])
    formula.assert_holds({**symbols, **describe_count(probabilities)})


def test_formula_compound(formula):
    mean, variance = compute_compound_moments()
    results = {"E[S]": mean, r"\text{Var}(S)": variance, "P(S = 0)": stats.poisson.pmf(0, RATE)}
    formula.assert_holds({**results, r"\lambda": RATE, r"\alpha": SHAPE, r"\theta": SCALE})


def test_formula_tweedie(formula):
    (mean, variance), power = compute_compound_moments(), 1.25
    family = sm.families.Tweedie(var_power=power)
    phi = variance / family.variance(mean)
    symbols = {r"\text{Var}(S)": variance, r"\phi": phi, r"\mu": mean, "p": power}
    formula.assert_holds({**symbols, r"\alpha": SHAPE, r"\lambda": RATE})
    density = stats.poisson.pmf(SUPPORT[1:], RATE) @ stats.gamma.pdf(5, SHAPE * SUPPORT[1:], scale=SCALE)
    assert family.loglike(np.array([5.0]), np.array([mean]), scale=phi) == pytest.approx(np.log(density))


def test_formula_independence(formula):
    table = np.array([[12, 30, 8], [20, 25, 15]])
    result = stats.chi2_contingency(table, correction=False)
    formula.assert_holds(
        {
            r"\hat\mu_{ij}": result.expected_freq.ravel(),
            "y_{ij}": table.ravel(),
            "R_i": np.repeat(table.sum(axis=1), 3),
            "C_j": np.tile(table.sum(axis=0), 2),
            "n": table.sum(),
            "X^2": result.statistic,
            r"\text{df}": result.dof,
            "r": 2,
            "c": 3,
        }
    )


def test_the_tweedie_histogram_has_the_compound_probabilities():
    bars = build_tweedie_figure(RATE, SHAPE, SCALE).panels[0].layers[0]
    totals = stats.gamma(SHAPE * SUPPORT[1:], scale=SCALE)
    weights = stats.poisson.pmf(SUPPORT[1:], RATE)
    expected = [weights @ (totals.cdf(center + 1) - totals.cdf(center - 1)) for center in bars.x]
    assert bars.y == pytest.approx(expected, rel=1e-5)

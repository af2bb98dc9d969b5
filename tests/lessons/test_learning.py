"""The learning lesson's formulas, as printed, against scikit-learn, statsmodels and enumeration."""

import numpy as np
import statsmodels.api as sm
from sklearn.metrics import confusion_matrix, mean_squared_error, zero_one_loss

from srmgen.kinds.learning._lesson import AGES, draw_portfolio
from srmgen.sampling.random import Random, SampleRejectedError

TRUTH = 20.0
NOISE = np.array([-3.0, 1, 2])  # equally likely, with mean 0
FITS = np.array([18.0, 21, 23, 26])  # equally likely
# Every combination of a new response and a prediction.
RESPONSES, PREDICTIONS = (grid.ravel() for grid in np.meshgrid(TRUTH + NOISE, FITS))
VARIANCES = {r"\text{Var}(\varepsilon)": NOISE.var(), r"\text{Var}[\hat f(x_0)]": FITS.var()}
Y_VALUES = np.array([3.0, 7, 4, 9, 12])
FIT = sm.OLS(Y_VALUES, sm.add_constant(np.arange(5.0))).fit()


def test_formula_model(formula):
    formula.assert_holds({"Y": Y_VALUES, "f(X)": FIT.fittedvalues, r"\varepsilon": FIT.resid})


def test_formula_reducible_error(formula):
    formula.assert_holds(
        {**VARIANCES, "E": np.mean, "Y": TRUTH + NOISE, r"\hat Y": 23, "f(X)": TRUTH, r"\hat f(X)": 23}
    )


def test_formula_mse(formula):
    mse = mean_squared_error(Y_VALUES, FIT.fittedvalues)
    formula.assert_holds(
        {r"\text{SSE}": FIT.ssr, r"\text{MSE}": mse, "n": 5, "y": Y_VALUES, r"\hat y": FIT.fittedvalues}
    )


def test_formula_error_rate(formula):
    observed, predicted = [1, 1, 1, 0, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 0]
    _, false_positives, false_negatives, _ = confusion_matrix(observed, predicted).ravel()
    counts = {r"\text{FP}": false_positives, r"\text{FN}": false_negatives, "n": 8}
    formula.assert_holds({**counts, r"\text{error rate}": zero_one_loss(observed, predicted)})


def test_formula_bias_and_variance(formula):
    formula.assert_holds(
        {**VARIANCES, "E": np.mean, r"\text{Bias}": 2, r"\hat f(x_0)": FITS, "f(x_0)": TRUTH}
    )


def test_formula_decomposition(formula):
    formula.assert_holds(
        {**VARIANCES, "E": np.mean, "y_0": RESPONSES, r"\hat f(x_0)": PREDICTIONS, r"\text{Bias}": 2}
    )


def test_formula_scaled_prediction(formula):
    mse = mean_squared_error(RESPONSES, 0.8 * PREDICTIONS)
    formula.assert_holds({**VARIANCES, r"\text{MSE}": mse, "c": 0.8, r"\mu": FITS.mean(), "f(x_0)": TRUTH})


def test_portfolio_training_errors_match_statsmodels():
    rng, portfolio = Random(1), None
    while portfolio is None:
        try:
            portfolio = draw_portfolio(rng)
        except SampleRejectedError:
            continue
    for degree, mse in portfolio.training_mse.items():
        fit = sm.OLS(portfolio.costs, np.vander(np.array(AGES) / 30 - 1, degree + 1)).fit()
        np.testing.assert_allclose(mse, fit.ssr / len(AGES))

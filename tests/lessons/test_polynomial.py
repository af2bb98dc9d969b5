"""The polynomial lesson's formulas, as printed, against statsmodels, scipy and numpy."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.polynomial import Polynomial
from scipy import optimize, special, stats
from scipy.differentiate import jacobian

from srmgen.kinds.polynomial._lesson import FittedCurve

X_VALUES = np.array([1.0, 2, 2, 3, 5, 6, 7, 9, 10, 12])
Y_VALUES = np.array([9.1, 7.4, 6.2, 5.5, 4.9, 3.1, 4.8, 6.6, 9.7, 13.0])
DESIGN = np.vander(X_VALUES, 3, increasing=True)
FIT = sm.OLS(Y_VALUES, DESIGN).fit()
TRIAL = np.array([8.0, -1.5, 0.2])
ROW = np.array([1.0, 4, 16])  # at x = 4
SYMBOLS = {"X": DESIGN, "y": Y_VALUES, "b": FIT.params, "n": len(X_VALUES), "d": 2, r"\ell": ROW}
COEFFICIENTS = {f"b_{power}": value for power, value in enumerate(FIT.params)}


def compute_sum_of_squares(coefficients):
    return np.sum((Y_VALUES - Polynomial(coefficients)(X_VALUES)) ** 2)


def fit_logistic_quadratic():
    return sm.Logit([0, 0, 1, 0, 1, 1, 0, 1, 0, 0], DESIGN).fit(disp=False)


def test_formula_model(formula):
    cubic = sm.OLS(Y_VALUES, np.vander(X_VALUES, 4, increasing=True)).fit()
    formula.assert_holds(
        {
            "y_i": Y_VALUES,
            "x_i": X_VALUES,
            r"\beta": dict(enumerate(cubic.params)),
            "d": 3,
            r"\cdots": 0,
            r"\varepsilon_i": cubic.resid,
        }
    )


def test_formula_matrix_model(formula):
    formula.assert_holds({**SYMBOLS, r"\beta": FIT.params, r"\varepsilon": FIT.resid})


@pytest.mark.parametrize("x", [[1, 1, 4, 4, 4], [0, 1, 2, 2], [-2, -1, 0, 1, 2, 3]])
def test_formula_rank(formula, x):
    rank = np.linalg.matrix_rank
    formula.assert_holds({r"\operatorname{rank}": rank, "X": np.vander(x, 4), "m": len(set(x)), "d": 3})


def test_formula_objective(formula):
    formula.assert_holds({**SYMBOLS, "b": TRIAL, "Q": compute_sum_of_squares})


def test_formula_gradient(formula):
    gradient = jacobian(lambda points: np.apply_along_axis(compute_sum_of_squares, 0, points), TRIAL).df
    formula.assert_holds({**SYMBOLS, "b": TRIAL, r"\nabla Q(b)": gradient})


def test_formula_normal_equations(formula):
    formula.assert_holds(SYMBOLS)


def test_formula_quadratic_equations(formula):
    formula.assert_holds({**COEFFICIENTS, "n": len(X_VALUES), "x": X_VALUES, "y": Y_VALUES})


def test_formula_orthogonality(formula):
    formula.assert_holds({"X": DESIGN, "e": FIT.resid})


def test_formula_error_variance(formula):
    formula.assert_holds({**SYMBOLS, "s^2": FIT.scale, r"\text{RSS}": FIT.ssr})


def test_formula_covariance(formula):
    formula.assert_holds({**SYMBOLS, r"\hat C": FIT.cov_params(), "s^2": FIT.scale})


def test_formula_top_term_t(formula):
    formula.assert_holds({"t": FIT.tvalues[2], "b_d": FIT.params[2], r"\text{SE}(b_d)": FIT.bse[2]})
    assert 2 * stats.t.sf(abs(FIT.tvalues[2]), len(X_VALUES) - 2 - 1) == pytest.approx(FIT.pvalues[2])


def test_formula_r_squared(formula):
    formula.assert_holds({"R^2": FIT.rsquared, r"\text{RSS}": FIT.ssr, r"\text{TSS}": FIT.centered_tss})


def test_formula_prediction(formula):
    formula.assert_holds({**SYMBOLS, r"\hat f(x_0)": np.polyval(np.polyfit(X_VALUES, Y_VALUES, 2), 4)})


def test_formula_slope(formula):
    curve = Polynomial(FIT.params)
    minimum = optimize.minimize_scalar(curve).x
    formula.assert_holds({**COEFFICIENTS, r"\hat f'": curve.deriv(), "x": 4, "x^*": minimum}, rel=1e-6)


def test_formula_fit_variance(formula):
    variance = FIT.get_prediction(ROW).var_pred_mean
    formula.assert_holds({**SYMBOLS, r"\text{Var}[\hat f(x_0)]": variance, r"\hat C": FIT.cov_params()})


def test_formula_band(formula):
    # The t quantile on 60 degrees of freedom is 2.0003.
    x = np.linspace(0, 10, 63)
    prediction = sm.OLS(np.sin(x), np.vander(x, 3, increasing=True)).fit().get_prediction(ROW)
    symbols = {r"\hat f(x_0)": prediction.predicted_mean, r"\text{SE}": prediction.se_mean}
    formula.assert_holds(symbols, expected=prediction.conf_int(), rel=1e-3)


def test_formula_nested_f(formula):
    quartic = sm.OLS(Y_VALUES, np.vander(X_VALUES, 5)).fit()
    f, _, q = quartic.compare_f_test(FIT)
    sums = {r"\text{RSS}_0": FIT.ssr, r"\text{RSS}_1": quartic.ssr}
    formula.assert_holds({**SYMBOLS, **sums, "F": f, "q": q, "d": 4})


def test_formula_centering(formula):
    centered = np.polyfit(X_VALUES - 5, Y_VALUES, 2)[::-1]
    formula.assert_holds({**COEFFICIENTS, "a": dict(enumerate(centered)), "c": 5})


def test_formula_logistic(formula):
    fit = fit_logistic_quadratic()
    p = fit.predict(ROW)
    symbols = {"b": dict(enumerate(fit.params)), "x": 4, "d": 2, r"\cdots": 0}
    formula.assert_holds({**symbols, "p": p, r"\eta": special.logit(p)})


def test_formula_odds_ratio(formula):
    fit = fit_logistic_quadratic()
    first, second = fit.predict(DESIGN[:2])
    odds_ratio = sm.stats.Table2x2([[second, 1 - second], [first, 1 - first]]).oddsratio
    formula.assert_holds({r"\text{OR}": odds_ratio, r"\eta": fit.predict(DESIGN[:2], which="linear")})


def test_formula_basis(formula):
    symbols = {r"\beta": dict(enumerate(FIT.params)), "h_j(x)": ROW[1:], "K": 2}
    formula.assert_holds({**symbols, "f(x)": FIT.predict(ROW)})


def test_figure_statistics_match_statsmodels():
    curve = FittedCurve(X_VALUES, Y_VALUES, lambda x: [1, x, x**2])
    prediction = FIT.get_prediction(ROW)
    assert curve.predict([4]) == pytest.approx(prediction.predicted_mean)
    assert curve.compute_standard_errors([4]) == pytest.approx(prediction.se_mean)
    assert curve.training_mse == pytest.approx(np.mean(FIT.resid**2))
    assert curve.leave_one_out_mse == pytest.approx(np.mean(FIT.get_influence().resid_press ** 2))

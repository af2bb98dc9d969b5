"""The diagnostics lesson's formulas, as printed, against statsmodels and scipy."""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor

X1 = np.array([1.0, 2, 2, 3, 5, 6, 7, 9, 10, 16])
X2 = np.array([3.0, 2, 5, 4, 8, 5, 9, 7, 12, 11])
Y_VALUES = np.array([4.1, 5.4, 8.2, 6.5, 12.9, 9.1, 16.8, 13.6, 23.7, 20.0])
DESIGN = sm.add_constant(np.column_stack([X1, X2]))
FIT, LINE_FIT = sm.OLS(Y_VALUES, DESIGN).fit(), sm.OLS(Y_VALUES, DESIGN[:, :2]).fit()
INFLUENCE = FIT.get_influence()
WEIGHTS = 1 / X2
SYMBOLS = {
    "n": 10,
    "k": 2,
    "s": FIT.scale**0.5,
    "e_i": FIT.resid,
    "h_i": INFLUENCE.hat_matrix_diag,
    "r_i": INFLUENCE.resid_studentized_internal,
}
# Column j holds the fitted values of the j-th unit response.
HAT_MATRIX = np.column_stack([sm.OLS(unit, DESIGN).fit().fittedvalues for unit in np.eye(10)])


def test_formula_residual(formula):
    formula.assert_holds({**SYMBOLS, "y_i": Y_VALUES, r"\hat y_i": FIT.fittedvalues})


def test_formula_hat_matrix(formula):
    formula.assert_holds({"H": HAT_MATRIX, "X": DESIGN, "y": Y_VALUES, r"\hat y": FIT.fittedvalues})


def test_formula_leverage(formula):
    leverages = LINE_FIT.get_influence().hat_matrix_diag
    formula.assert_holds(
        {"h_i": leverages, "n": 10, "x_i": X1, r"\bar x": X1.mean(), "S_{xx}": 10 * X1.var()}
    )


def test_formula_leverage_total(formula):
    formula.assert_holds(SYMBOLS)


def test_formula_residual_variance(formula):
    residual_operator = np.eye(10) - HAT_MATRIX
    variances = np.diag(residual_operator @ (9 * np.eye(10)) @ residual_operator.T)
    formula.assert_holds({**SYMBOLS, r"\text{Var}(e_i)": variances, r"\sigma": 3})


def test_formula_scaled_residuals(formula):
    deleted = {"t_i": INFLUENCE.resid_studentized_external, "s_{(i)}": INFLUENCE.sigma2_not_obsi**0.5}
    formula.assert_holds(SYMBOLS | deleted)


def test_formula_deleted_variance(formula):
    formula.assert_holds({**SYMBOLS, "s_{(i)}^2": INFLUENCE.sigma2_not_obsi, r"\text{RSS}": FIT.ssr})


def test_formula_cooks_distance(formula):
    distances = INFLUENCE.cooks_distance[0]
    refitted = sm.OLS(Y_VALUES[:-1], DESIGN[:-1]).fit().predict(DESIGN)
    fitted_values = {r"\hat y_j": FIT.fittedvalues, r"\hat y_{j(i)}": refitted}
    formula.assert_holds({**SYMBOLS, **fitted_values, "D_i": distances[-1]}, line=0)
    formula.assert_holds({**SYMBOLS, "D_i": distances}, line=1)


def test_formula_normal_quantile(formula):
    quantiles = sm.ProbPlot(FIT.resid, a=0.5).theoretical_quantiles
    formula.assert_holds({r"\Phi": stats.norm.cdf, "z_i": quantiles, "i": np.arange(1, 11), "n": 10})


def test_formula_vif(formula):
    symbols = {
        r"\text{VIF}_j": variance_inflation_factor(DESIGN, 1),
        "R_j^2": stats.pearsonr(X1, X2).statistic ** 2,
        "se(b_j)": FIT.bse[1],
        "s_{x_j}": X1.std(ddof=1),
    }
    formula.assert_holds(SYMBOLS | symbols)


def test_formula_breusch_pagan(formula):
    # statsmodels scales by RSS / n, and Frees by RSS / (n - k - 1).
    statistic = het_breuschpagan(FIT.resid, DESIGN, robust=False)[0] * (FIT.df_resid / 10) ** 2
    regression_ss = sm.OLS(FIT.resid**2 / FIT.scale, DESIGN).fit().ess
    formula.assert_holds({"LM": statistic, r"\text{Regression SS}": regression_ss})


def test_formula_robust_covariance(formula):
    covariance = sm.OLS(Y_VALUES, DESIGN).fit(cov_type="HC0").cov_params()
    formula.assert_holds({r"\hat C": covariance, "X": DESIGN, "E": np.diag(FIT.resid**2)})


def test_formula_weighted(formula):
    coefficients = sm.WLS(Y_VALUES, DESIGN, WEIGHTS).fit().params
    formula.assert_holds({"b": coefficients, "X": DESIGN, "W": np.diag(WEIGHTS), "y": Y_VALUES})


def test_formula_weighted_line(formula):
    intercept, slope = sm.WLS(Y_VALUES, DESIGN[:, :2], WEIGHTS).fit().params
    x_mean, y_mean = np.average([X1, Y_VALUES], axis=1, weights=WEIGHTS)
    data = {"w_i": WEIGHTS, "x_i": X1, "y_i": Y_VALUES}
    formula.assert_holds({**data, r"\bar x_w": x_mean, r"\bar y_w": y_mean, "b_0": intercept, "b_1": slope})


def test_formula_weighted_origin(formula):
    slope = sm.WLS(Y_VALUES, X1, WEIGHTS).fit().params[0]
    formula.assert_holds({"b_1": slope, "w_i": WEIGHTS, "x_i": X1, "y_i": Y_VALUES})


def test_formula_delta(formula):
    response, reciprocal = stats.gamma(1000), stats.invgamma(1000)
    symbols = {r"\text{SD}[g(y)]": reciprocal.std(), r"\text{SD}[y]": response.std()}
    formula.assert_holds({**symbols, r"g'(\mu)": -1 / response.mean() ** 2}, rel=0.01)


def test_formula_log_effects(formula):
    fit = sm.OLS(np.log(Y_VALUES), sm.add_constant(np.column_stack([X1, np.log(X2)]))).fit()
    old, new = np.exp(fit.predict([[1, 4, np.log(6)], [1, 7, np.log(9)]]))
    predictions = {r"\hat y_{\text{new}}": new, r"\hat y_{\text{old}}": old}
    formula.assert_holds({**predictions, "b_1": fit.params[1], "b_2": fit.params[2], "d": 3, "c": 1.5})


def test_formula_lognormal_mean(formula):
    formula.assert_holds({r"\text{E}[y]": stats.lognorm(0.8, scale=np.exp(2)).mean(), "m": 2, r"\sigma": 0.8})


def test_formula_partial(formula):
    u = sm.OLS(X2, DESIGN[:, :2]).fit().resid
    correlation = FIT.tvalues[2] / np.sqrt(FIT.tvalues[2] ** 2 + FIT.df_resid)
    formula.assert_holds({"b_2": FIT.params[2], "r": correlation, "u_i": u, "v_i": LINE_FIT.resid})


def test_formula_omitted_variable(formula):
    slopes = {"a_1": LINE_FIT.params[1], "c_1": stats.linregress(X1, X2).slope}
    formula.assert_holds({**slopes, "b_1": FIT.params[1], "b_2": FIT.params[2]})

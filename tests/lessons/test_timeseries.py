"""The time series lesson's formulas, as printed, against statsmodels, pandas, scipy and enumeration."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import signal, stats
from sklearn import metrics
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.arima_process import arma_acovf
from statsmodels.tsa.holtwinters import ExponentialSmoothing, Holt, SimpleExpSmoothing
from statsmodels.tsa.stattools import acf, adfuller

# Raised inside statsmodels' state space models.
pytestmark = pytest.mark.filterwarnings("ignore:Passing several requirements:DeprecationWarning")

Y = np.array([41.0, 45, 47, 44, 40, 43, 49, 52, 50, 46, 48, 53, 55, 51, 47, 50])
T = len(Y)
TIMES = np.arange(1, T + 1)
SERIES = {"y": Y, "T": T, r"\bar y": Y.mean()}
FORECASTS = np.linspace(43, 52, T)
AR_FIT = AutoReg(Y, 1).fit()
AR_ESTIMATES = {"b_0": AR_FIT.params[0], "b_1": AR_FIT.params[1]}
AUTOCOVARIANCES = arma_acovf([1, 0.6], [1], 4, sigma2=9)  # of AR(1) with slope -0.6
SHOCKS = np.array([2.0, -5, 1, 3, -4])
LONG_LENGTH = 3000  # after which a stationary recursion has converged


def smooth(values, weight):
    return pd.Series(values).ewm(alpha=1 - weight, adjust=False).mean().to_numpy()


def fit_simple_smoothing():
    model = SimpleExpSmoothing(Y, initialization_method="known", initial_level=42)
    return model.fit(0.3, optimized=False)


def test_formula_trend(formula):
    dummies = np.eye(4)[(TIMES - 1) % 4, 1:]
    fit = sm.OLS(Y, np.c_[np.vander(TIMES, 3, increasing=True), dummies]).fit()
    coefficients = {"b": dict(enumerate(fit.params)), "d_j": fit.params[3:]}
    formula.assert_holds({**coefficients, r"\hat y_t": fit.fittedvalues[6], "t": 7, "z_j": dummies[6]})


def test_formula_waves(formula):
    spectrum = np.array([0, 3 - 2j, 1 + 4j, 0, 0, 0, 0])
    symbols = {"a": -spectrum[1:].imag, "c": spectrum[1:].real, r"\sin": np.sin, r"\cos": np.cos}
    formula.assert_holds({**symbols, "S_t": 6 * np.fft.irfft(spectrum)[5], "t": 17, "g": 12, "m": 2})


def test_formula_control_limits(formula):
    expected = stats.norm(Y.mean(), stats.tstd(Y)).interval(0.9973)
    formula.assert_holds({**SERIES, "s": Y.std(ddof=1)}, expected=expected, rel=1e-4)


def test_formula_white_noise_interval(formula):
    expected = sm.OLS(Y, np.ones(T)).fit().get_prediction([1]).conf_int(obs=True)
    formula.assert_holds({**SERIES, "s": Y.std(ddof=1), "t^*": stats.t.ppf(0.975, T - 1)}, expected=expected)


def test_formula_walk(formula):
    formula.assert_holds({"y": dict(enumerate(Y)), "c": np.diff(Y), "t": 7})


def test_formula_walk_moments(formula):
    changes = np.array([-2, 1, 7])
    ends = 30 + np.array(list(product(changes, repeat=4))).sum(axis=1)
    moments = {"E[y_t]": ends.mean(), r"\text{Var}[y_t]": ends.var()}
    formula.assert_holds({**moments, "y_0": 30, "t": 4, r"\mu_c": changes.mean(), r"\sigma_c": changes.std()})


def forecast_walk(lead):
    changes = np.diff(Y)
    model = sm.tsa.SARIMAX(Y, order=(0, 1, 0), trend="c")
    return model.filter([changes.mean(), changes.var(ddof=1)]).get_forecast(lead)


def test_formula_walk_forecast(formula):
    forecast = forecast_walk(3).predicted_mean[-1]
    formula.assert_holds({**SERIES, r"\bar c": np.diff(Y).mean(), "l": 3, r"\hat y_{T+l}": forecast})


def test_formula_walk_interval(formula):
    expected = forecast_walk(3).conf_int(alpha=2 * stats.norm.sf(2))[-1]
    changes = {r"\bar c": np.diff(Y).mean(), "s_c": np.diff(Y).std(ddof=1)}
    formula.assert_holds({**SERIES, **changes, "l": 3}, expected=expected)


def test_formula_error_measures(formula):
    measures = {
        r"\text{ME}": Y.mean() - FORECASTS.mean(),
        r"\text{MAE}": metrics.mean_absolute_error(Y, FORECASTS),
        r"\text{MSE}": metrics.mean_squared_error(Y, FORECASTS),
    }
    formula.assert_holds({**measures, "e_t": Y - FORECASTS, "m": T})


def test_formula_percentage_errors(formula):
    measures = {
        r"\text{MPE}": 100 - 100 * np.mean(FORECASTS / Y),
        r"\text{MAPE}": 100 * metrics.mean_absolute_percentage_error(Y, FORECASTS),
    }
    formula.assert_holds({**measures, "e_t": Y - FORECASTS, "y_t": Y, "m": T})


def test_formula_autocorrelation(formula):
    formula.assert_holds({**SERIES, "r": acf(Y)[1:], "k": 2})


def test_formula_autocorrelation_sums(formula):
    formula.assert_holds({**SERIES, "r_1": acf(Y)[1], "P": Y[1:] @ Y[:-1], "Q": Y @ Y})


def test_formula_autocorrelation_se(formula):
    correlations = acf(np.random.default_rng(0).normal(size=40_000), nlags=1000)[1:]
    formula.assert_holds({r"\text{SE}(r_k)": correlations.std(), "T": 40_000}, rel=0.07)


def test_formula_ar1(formula):
    symbols = {"y_t": Y[1:], "y_{t-1}": Y[:-1], r"\varepsilon_t": AR_FIT.resid}
    formula.assert_holds({**symbols, r"\beta": dict(enumerate(AR_FIT.params))})


def test_formula_ar1_moments(formula):
    moments = {
        r"\mu": signal.lfilter([1], [1, 0.6], np.full(LONG_LENGTH, 20))[-1],
        r"\sigma_y^2": AUTOCOVARIANCES[0],
        r"\rho_k": AUTOCOVARIANCES[3] / AUTOCOVARIANCES[0],
    }
    formula.assert_holds({**moments, r"\beta_0": 20, r"\beta_1": -0.6, r"\sigma": 3, "k": 3})


def test_formula_conditional_least_squares(formula):
    means = {r"\bar y_{-}": Y[:-1].mean(), r"\bar y_{+}": Y[1:].mean()}
    formula.assert_holds({**SERIES, **AR_ESTIMATES, **means})


def test_formula_ar1_approximation(formula):
    y = 50 + signal.lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=LONG_LENGTH))
    estimates = dict(enumerate(AutoReg(y, 1).fit().params))
    formula.assert_holds({"b": estimates, "r_1": acf(y)[1], r"\bar y": y.mean()}, rel=0.005)


def test_formula_ar1_error_variance(formula):
    fit = sm.OLS(Y[1:], sm.add_constant(Y[:-1])).fit()
    residuals = dict(enumerate(fit.resid + 0.4, 2))  # as from an inexact intercept
    formula.assert_holds({"s^2": fit.scale, "T": T, "e": residuals, r"\bar e": 0.4})


def test_formula_chain_rule(formula):
    forecasts = AR_FIT.forecast(200)
    symbols = {r"\hat y": dict(enumerate(forecasts, T + 1)), r"\hat\mu": forecasts[-1], "l": 3}
    formula.assert_holds({**SERIES, **AR_ESTIMATES, **symbols})


def test_formula_ar1_interval(formula):
    prediction, quantile = AR_FIT.get_prediction(T, T + 2), stats.t.ppf(0.975, T - 3)
    forecast = prediction.predicted_mean[-1]
    formula.assert_holds(
        {**AR_ESTIMATES, r"\hat y_{T+l}": forecast, "t^*": quantile, "s": AR_FIT.sigma2**0.5, "l": 3},
        expected=stats.t.interval(0.95, T - 3, forecast, prediction.se_mean[-1]),
    )


def test_formula_seasonal_ar(formula):
    fit = AutoReg(Y, [4, 8]).fit()
    symbols = {"b": dict(enumerate(fit.params)), r"\hat y_t": fit.forecast(3)[-1]}
    formula.assert_holds({**symbols, "y": Y, "t": T + 3, "g": 4, "P": 2})


def test_formula_difference_variance(formula):
    variance = arma_acovf([1, 0.6], [1, -1], 3, sigma2=9)[0]
    moments = {r"\sigma_y^2": AUTOCOVARIANCES[0], r"\rho_1": AUTOCOVARIANCES[1] / AUTOCOVARIANCES[0]}
    formula.assert_holds({**moments, r"\text{Var}[y_t - y_{t-1}]": variance})


def test_formula_log_differences(formula):
    formula.assert_holds({"y_t": 202, "y_{t-1}": 200}, rel=0.01)


def test_formula_dickey_fuller(formula):
    fit = sm.OLS(Y[1:], np.c_[np.ones(T - 1), TIMES[1:], Y[:-1]]).fit()
    formula.assert_holds(
        {
            "y_t": Y[1:],
            "y_{t-1}": Y[:-1],
            "t": TIMES[1:],
            r"\beta": dict(enumerate(fit.params)),
            r"\phi": fit.params[2],
            r"\hat\phi": fit.params[2],
            r"\varepsilon_t": fit.resid,
            r"\text{SE}(\hat\phi)": fit.bse[2],
            "t_{DF}": adfuller(Y, maxlag=0, regression="ct", autolag=None, result_object=False)[0],
        }
    )


def test_formula_moving_average(formula):
    formula.assert_holds({"y": Y, r"\hat s": pd.Series(Y).rolling(4).mean().to_numpy(), "k": 4, "t": 9})


def test_formula_double_moving_average(formula):
    line = pd.Series(30 + 1.5 * TIMES)
    single = line.rolling(4).mean().to_numpy()
    double = pd.Series(single).rolling(4).mean().to_numpy()
    symbols = {
        r"\hat s_T^{(1)}": single[9],
        r"\hat s_T^{(2)}": double[9],
        r"\hat s_{T-j}^{(1)}": single[6:10],
    }
    # On a line, Frees's rule forecasts the single average, which keeps its lag.
    formula.assert_holds({**symbols, "k": 4, "b_1": 1.5, "l": 3, r"\hat y_{T+l}": single[12]})


def test_formula_exponential_smoothing(formula):
    formula.assert_holds({"y": Y, r"\hat s": fit_simple_smoothing().level, "w": 0.7, "t": 9})


def test_formula_one_step_errors(formula):
    fit = fit_simple_smoothing()
    formula.assert_holds({**SERIES, "SS(w)": fit.sse, r"\hat s": dict(enumerate([42, *fit.level]))})


def test_formula_double_exponential(formula):
    # Double smoothing with weight w is Holt's method with the gains 1 - w^2 and (1 - w) / (1 + w).
    weight = 0.7
    model = Holt(Y, initialization_method="known", initial_level=Y[0], initial_trend=0)
    fit = model.fit(1 - weight**2, (1 - weight) / (1 + weight), optimized=False)
    single = smooth(Y, weight)
    double = smooth(single, weight)
    formula.assert_holds(
        {
            r"\hat s_t^{(1)}": single[1:],
            r"\hat s_t^{(2)}": double[1:],
            r"\hat s_{t-1}^{(2)}": double[:-1],
            r"\hat s_T^{(1)}": single[-1],
            r"\hat s_T^{(2)}": double[-1],
            "w": weight,
            "b_0": fit.level[-1],
            "b_1": fit.trend[-1],
            "l": 3,
            r"\hat y_{T+l}": fit.forecast(3)[-1],
        }
    )


def test_formula_holt_winters(formula):
    start = {"initial_level": 42, "initial_trend": 0.5, "initial_seasonal": [-3, 1, 2, 0]}
    model = ExponentialSmoothing(
        Y, trend="add", seasonal="add", seasonal_periods=4, initialization_method="known", **start
    )
    # statsmodels updates the season from the old level, so its gain is (1 - w_3) w_1.
    fit = model.fit(0.3, 0.2, 0.4 * 0.7, optimized=False)
    states = {(row, t): values[t - 1] for row, values in enumerate([fit.level, fit.trend]) for t in TIMES}
    symbols = {"b": states, "S": fit.season, "w": [0.7, 0.8, 0.6], r"\hat y_{t+l}": fit.forecast(3)[-1]}
    formula.assert_holds({**symbols, "y": Y, "t": T, "g": 4, "l": 3})


def test_formula_arch(formula):
    variance = 2 + signal.lfilter([0, 0.4, 0.1], [1], SHOCKS**2)[-1]
    symbols = {r"\gamma": [0.4, 0.1], r"\varepsilon": SHOCKS, "w": 2, "p": 2, "t": len(SHOCKS)}
    formula.assert_holds({**symbols, r"\sigma_t^2": variance})


def test_formula_garch(formula):
    variances = 2 / 0.3 + signal.lfilter([0, 0.2], [1, -0.7], SHOCKS**2)
    symbols = {r"\sigma": variances**0.5, r"\varepsilon": SHOCKS, "t": len(SHOCKS)}
    formula.assert_holds({**symbols, "w": 2, r"\gamma": 0.2, r"\delta": 0.7})


def test_formula_long_run_variance(formula):
    # The expected squared shock follows an autoregression whose coefficients are gamma_j + delta_j.
    limit = signal.lfilter([1], [1, -0.2 - 0.5, -0.1], np.full(LONG_LENGTH, 2))[-1]
    formula.assert_holds({r"\sigma^2": limit, "w": 2, r"\gamma_j": [0.2, 0.1], r"\delta_j": [0.5]})

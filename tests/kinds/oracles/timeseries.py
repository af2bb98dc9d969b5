import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, signal, stats
from sklearn import metrics
from statsmodels.tsa.adfvalues import mackinnoncrit, mackinnonp
from statsmodels.tsa.arima_process import arma2ma, arma_acovf
from statsmodels.tsa.stattools import acf

from tests.kinds.oracles._claims import build_claim_truths

BURN_IN_STEPS = 3000  # steps after which a stationary recursion has converged
DICKEY_FULLER_TABLE = {  # sizes of the critical values at 1%, 2.5%, 5% and 10%
    (50, "c"): (3.58, 3.22, 2.93, 2.60),
    (100, "c"): (3.51, 3.17, 2.89, 2.58),
    (250, "c"): (3.46, 3.14, 2.88, 2.57),
    (50, "ct"): (4.15, 3.80, 3.50, 3.18),
    (100, "ct"): (4.04, 3.73, 3.45, 3.15),
    (250, "ct"): (3.99, 3.69, 3.43, 3.13),
}


def compute_table_t(p, df):
    return round(stats.t.ppf(p, df), 3)


def build_interval(center, margin):
    return [center - margin, center + margin]


def smooth_exponentially(y, weight, start):
    return pd.Series([start, *y]).ewm(alpha=1 - weight, adjust=False).mean().to_numpy()


def trend_seasonal(trend, period, first, target, effects, amplitudes):
    t = len(range(int(first @ [period, 1]), int(target @ [period, 1]) + 1))
    season = effects[int(target[1]) - 1] if len(effects) else 0
    for harmonic, (sine, cosine) in enumerate(amplitudes.reshape(-1, 2), 1):
        season += ((cosine - 1j * sine) * np.exp(2j * np.pi * harmonic * t / period)).real
    return {"forecast": np.polyval(trend[::-1], t) + season}


def white_noise_interval(y, summary, confidence):
    if not len(y):
        n, center, variance = summary
        y = center + variance**0.5 * stats.zscore(np.arange(n), ddof=1)
    model = sm.OLS(y, np.ones(len(y))).fit()
    se = model.get_prediction([1]).se_obs[0]
    return {
        "limits": build_interval(y.mean(), 3 * y.std(ddof=1)),
        "se": se,
        "band": build_interval(y.mean(), compute_table_t(0.5 + confidence / 200, model.df_resid) * se),
    }


def random_walk_moments(start, time, step, moments, seen, threshold):
    drift, variance = step if len(step) else (moments[1:] - [start, 0]) / moments[0]
    times = np.arange(time + 1)
    means, covariance = start + drift * times, variance * np.minimum.outer(times, times)
    mean, spread = means[-1], covariance[-1, -1]
    if len(seen):  # the conditional distribution of a multivariate normal
        index = int(seen[0])
        slope = covariance[-1, index] / covariance[index, index]
        mean, spread = mean + slope * (seen[1] - means[index]), spread - slope * covariance[-1, index]
    table_z = round(((threshold or 0) - mean) / spread**0.5 * (1 + 1e-9), 2)  # a tie rounds away from zero
    probability = round(stats.norm.sf(table_z), 4)
    return {"mean": mean, "variance": spread, "sd": spread**0.5, "probability": probability}


def forecast_walk(y, lead):
    return y[-1] + lead * np.diff(y).mean()


def random_walk_forecast(y, horizon, changes, actual, quoted, past, later):
    if len(past):  # any level gives the same error
        history = 17 + past[1] * np.arange(past[0])
        return {"later-error": np.cumsum([history[-1], *later])[horizon] - forecast_walk(history, horizon)}
    if len(quoted):
        n, forecast, new = quoted
        last = optimize.brentq(
            lambda end: forecast_walk(np.linspace(y[0], end, int(n)), horizon) - forecast, -1e12, 1e12
        )
        return {"last": last, "updated": forecast_walk([*np.linspace(y[0], last, int(n)), new], horizon - 1)}
    forecast = forecast_walk(np.cumsum([*y, *changes]) if len(changes) else y, horizon)
    return {"forecast": forecast, "error": (actual or 0) - forecast}


def random_walk_interval(y, horizon, step, quoted):
    if len(quoted):
        lead, low, high = quoted
        step = np.linalg.solve([[lead, -2 * lead**0.5], [lead, 2 * lead**0.5]], [low - y[-1], high - y[-1]])
    drift, sd = step if len(step) else (np.diff(y).mean(), np.diff(y).std(ddof=1))
    se = sd * np.linalg.norm(arma2ma([1, -1], [1], horizon))
    return {"se": se, "band": build_interval(y[-1] + horizon * drift, 2 * se)}


def forecast_accuracy(actual, forecasts, walk, rolling, trend, n, measures):
    if len(walk):
        forecasts, origin = [], walk[0]
        for value in actual:
            forecasts.append(origin + walk[1])
            origin = value if rolling else forecasts[-1]
    scores = score_forecasts(actual, forecasts)
    if len(trend):
        trend_scores = score_forecasts(actual, np.polyval(trend[::-1], np.arange(len(actual)) + n + 1))
        scores["difference"] = scores[measures[-1]] - trend_scores[measures[-1]]
    return scores


def score_forecasts(actual, forecasts):
    return {
        "me": actual.mean() - np.mean(forecasts),
        "mae": metrics.mean_absolute_error(actual, forecasts),
        "mse": metrics.mean_squared_error(actual, forecasts),
        "mpe": 100 * np.mean(1 - forecasts / actual),
        "mape": 100 * metrics.mean_absolute_percentage_error(actual, forecasts),
    }


def autocorrelation(y, lag, sums):
    if len(sums):
        # Any series with these ends and sums has the same autocorrelation, so find one.
        def build_series(inner):
            return np.r_[y[0], inner, y[-1]]

        def compute_newton_step(inner):
            values = build_series(inner)
            summary = np.array([values.sum(), values @ values, values[1:] @ values[:-1]])
            slopes = np.array([np.ones(len(inner)), 2 * inner, values[:-2] + values[2:]])
            return np.linalg.lstsq(slopes, summary - sums[1:])[0]

        inner = sums[1] / sums[0] + 2 * np.random.default_rng(0).normal(size=int(sums[0]) - 2)
        for _ in range(30):
            inner -= compute_newton_step(inner)
        y = build_series(inner)
    r = acf(y, nlags=lag, fft=False)[lag]
    return {"r": r, "z": r * len(y) ** 0.5, "significant": abs(r) > 2 / len(y) ** 0.5}


def identify(n, y, spreads, summary):
    slopes = {"noise": 0, "positive": 0.6, "negative": -0.6, "walk": 1}
    if len(y):  # the filter with the least residual variance, with a penalty for fitting a line
        losses = {name: np.var(y[1:] - slope * y[:-1]) for name, slope in slopes.items()}
        losses["trend"] = 1.2 * signal.detrend(y).var()
    else:  # the nearest ratios to those that each model implies
        implied = {name: ((2 - 2 * slope) ** 0.5, 1) for name, slope in slopes.items()}
        implied |= {"walk": ((6 / n) ** 0.5, 0.8), "trend": (0.25 * 2**0.5, 0.25)}
        losses = {name: np.linalg.norm(spreads[1:] / spreads[0] - ratios) for name, ratios in implied.items()}
    best = min(losses, key=losses.get)
    # Each mistake is a misreading of the lag 1 dependence, or a confusion of the two nonstationary models.
    names = {slope: name for name, slope in slopes.items()}
    slope = slopes.get(best)
    misreadings = {
        "overdifferenced": names[1],
        "stationary-as-walk": names[1],
        "differenced-a-trend": names[1],
        "detrended-a-walk": "trend",
        "chance-read-as-memory": names[0.6],
        "walk-as-stationary": names[0.6],
        "trend-as-stationary": names[0.6],
        "jagged-read-as-negative": names[-0.6],
        "differences-for-series": names[0],
        "memory-missed": names[0],
        "missed-negative-slope": names[0],
        "slope-sign": slope and names.get(-slope),
    }
    keys = {"model": best, "filter": f"undo-{best}"}
    if len(summary):
        mean, last, *line = summary
        keys["forecast"] = np.dot(line, [1, n + 1]) if best == "trend" else (1 - slope) * mean + slope * last
    for mistake, model in misreadings.items():
        keys |= {f"model:{mistake}": model, f"filter:{mistake}": f"undo-{model}"}
    return keys


def ar1_properties(parameters, lag, moments, negative, last):
    if len(moments):
        bracket = (-0.9999, 0) if negative else (0, 0.9999)
        slope = optimize.brentq(
            lambda b: np.divide(*arma_acovf([1, -b], [1], 3)[::-2]) - moments[2], *bracket
        )
        parameters = (1, slope, 1)
    intercept, slope, noise = parameters
    mean = signal.lfilter([1], [1, -slope], np.full(BURN_IN_STEPS, intercept))[-1]
    covariances = arma_acovf([1, -slope], [1], max(lag, 1) + 1, noise)
    if len(moments):
        forecast = moments[0] + covariances[1] / covariances[0] * ((last or 0) - moments[0])
        conditional_variance = moments[1] * (1 - (covariances[1] / covariances[0]) ** 2)
        return {
            "intercept": moments[0] / mean,
            "noise": moments[1] / covariances[0],
            "forecast": forecast,
            "limit": forecast + round(stats.norm.ppf(0.975), 3) * conditional_variance**0.5,
        }
    return {"mean": mean, "variance": covariances[0], "rho": covariances[lag] / covariances[0]}


def ar1_estimate(y, approximate, walk_horizon):
    if approximate:
        slope = acf(y, nlags=1, fft=False)[1]
        intercept = y.mean() * (1 - slope)
    else:
        slope, intercept = np.polyfit(y[:-1], y[1:], 1)
    return {
        "slope": slope,
        "intercept": intercept,
        "forecast": intercept + slope * y[-1],
        "difference": iterate_ar1(intercept, slope, y[-1], walk_horizon) - forecast_walk(y, walk_horizon),
    }


def ar1_mse(y, coefficients, residuals):
    if len(y):
        slope = coefficients[1] if len(coefficients) else ar1_estimate(y, True, 0)["slope"]
        residuals = y[1:] - slope * y[:-1]  # centering removes the intercept
    return {"s2": residuals.var(ddof=2)}


def ar1_forecast(coefficients, recent, n, horizon, season, variance):
    ar = np.zeros(season * (len(coefficients) - 1) + 1)
    ar[::season] = [1, *-coefficients[1:]]
    state = signal.lfiltic([1], ar, recent[::-1])
    forecast = signal.lfilter([1], ar, np.full(horizon, coefficients[0]), zi=state)[0][-1]
    se = (variance or 0) ** 0.5 * np.linalg.norm(arma2ma(ar, [1], horizon))
    return {
        "forecast": forecast,
        "se": se,
        "band": build_interval(forecast, compute_table_t(0.975, n - 3) * se),
    }


def moving_average(y, length, time, horizon):
    def compute_moving_averages(values):
        single_smoothed = pd.Series(values).rolling(length).mean()
        return single_smoothed.iloc[time - 1], single_smoothed.rolling(length).mean().iloc[-1]

    single, double = compute_moving_averages(y)
    if time:
        return {"smooth": single}
    trend = (single - double) / np.subtract(
        *compute_moving_averages(np.arange(len(y)))
    )  # against a line of slope 1
    return {"double": double, "trend": trend, "forecast": single + horizon * trend}


def exponential_smoothing(y, start, weight, first):
    weight = weight or optimize.brentq(
        lambda w: smooth_exponentially(y, w, start)[1] - first, 1e-12, 1 - 1e-12
    )
    path = smooth_exponentially(y, weight, start)
    return {"w": weight, "smoothed": path[-1], "forecast": path[-1], "ss": np.sum((y - path[:-1]) ** 2)}


def double_smoothing(weights, state, horizon, y, seasonals):
    if len(seasonals):  # the error-correction form
        alpha, beta, gamma = 1 - weights
        error = y - state.sum() - seasonals[0]
        level, trend = state.sum() + alpha * error, state[1] + alpha * beta * error
        future_effects = [*seasonals[1:], seasonals[0] + gamma * (1 - alpha) * error] * horizon
        return {
            "level": level,
            "trend": trend,
            "forecast": level + horizon * trend + future_effects[horizon - 1],
        }
    (weight,), (single, double) = weights, state
    if y is not None:
        single = smooth_exponentially([y], weight, single)[-1]
        double = smooth_exponentially([single], weight, double)[-1]
    # Find the straight line whose two smooths end at these values.
    single_smoothed = smooth_exponentially(np.arange(-BURN_IN_STEPS, 1), weight, 0)
    level, trend = np.linalg.solve(
        [[1, single_smoothed[-1]], [1, smooth_exponentially(single_smoothed, weight, 0)[-1]]],
        [single, double],
    )
    return {"level": level, "trend": trend, "forecast": level + horizon * trend}


def unit_root(n, differenced, trend, estimate, error):
    t = (estimate + differenced - 1) / error
    terms = "ct" if trend else "c"
    # The key follows the printed table, which is checked against MacKinnon's values.
    # His finite-sample values lack 2.5%, so it is interpolated.
    known, limits = (mackinnoncrit(1, terms, size) for size in (n, np.inf))
    limit = optimize.brentq(lambda value: mackinnonp(value, terms) - 0.025, -5, -2)
    critical = -np.array(DICKEY_FULLER_TABLE[n, terms])
    assert np.allclose(critical, np.insert(known, 1, np.interp(limit, limits, known)), atol=0.03)
    results = ["p1", "p2", "p5", "p10", "none"]

    def select_result(is_rejected):  # the strictest level at which the test rejects
        return results[[*is_rejected, True].index(True)]

    rejection_count = sum(t < critical)
    other_critical = -np.array(DICKEY_FULLER_TABLE[n, "c" if trend else "ct"])
    return {
        "statistic": t,
        "result": select_result(t < critical),
        "walk": t > critical[2],
        "result:wrong-critical-row": select_result(t < other_critical),
        "result:wrong-tail": select_result(t > critical),
        "result:evidence-overstated": select_result(np.arange(4, 0, -1) <= rejection_count + 1),
        "result:evidence-understated": select_result(np.arange(4, 0, -1) <= rejection_count - 1),
    }


def garch(arch, returns, constant, long_run, garch, variance, mean):
    feedback = np.r_[1, -arch[0] - garch, -arch[1:]]
    multiple = signal.lfilter([1], feedback, np.ones(BURN_IN_STEPS))[-1]
    constant = constant or long_run / multiple
    for shock_term in np.convolve((returns - mean) ** 2, arch, "valid"):
        variance = constant + shock_term + garch * variance
    return {"constant": constant, "next": variance, "limit": constant * multiple}


def compare_smoothers(y, start, weight, horizon):
    singles = smooth_exponentially(y[1:], weight, start[0])
    doubles = smooth_exponentially(singles[1:], weight, start[1])
    double_forecast = double_smoothing([weight], [singles[-1], doubles[-1]], horizon, None, [])["forecast"]
    return {"single": singles[-1], "gap": double_forecast - singles[-1]}


def iterate_ar1(intercept, slope, value, step_count):
    for _ in range(step_count):
        value = intercept + slope * value
    return value


def ar1_unknown_slope(lag, autocorrelation, known_value, horizon, mean, known_lead, quoted):
    slopes = [
        root.real for root in np.roots([1, *[0] * (lag - 1), -autocorrelation]) if abs(root.imag) < 1e-9
    ]
    if mean is None:
        mean = optimize.brentq(
            lambda center: iterate_ar1(center * (1 - slopes[0]), slopes[0], known_value, lag) - quoted,
            -1e15,
            1e15,
        )

    def compute_forecast(slope, step_count=horizon - known_lead):
        return iterate_ar1(mean * (1 - slope), slope, known_value, step_count)

    forecasts = [compute_forecast(slope) for slope in slopes]
    return {
        "forecast": forecasts[0] if np.allclose(forecasts, forecasts[0], rtol=1e-12) else None,
        "forecast:assumed-positive-slope": compute_forecast(abs(slopes[0])),
        "forecast:assumed-negative-slope": compute_forecast(-abs(slopes[0])),
        "forecast:autocorrelation-as-slope": compute_forecast(autocorrelation),
        "forecast:squared-slope-as-slope": compute_forecast(slopes[0] ** 2),
        "forecast:one-step-too-few": compute_forecast(max(slopes), horizon - known_lead - 1),
        "forecast:long-run-mean": mean,
        "forecast:mean-not-subtracted": mean + iterate_ar1(0, max(slopes), known_value, horizon - known_lead),
    }


def ar1_statements(
    n,
    intercept,
    slope,
    error_variance,
    last,
    residual_correlation,
    lag,
    mean_threshold,
    variance_threshold,
    correlation_threshold,
    forecast_threshold,
    se_threshold,
):
    covariances = arma_acovf([1, -slope], [1], lag + 1, error_variance)
    forecasts = [iterate_ar1(intercept, slope, last, lead) for lead in range(5)]
    differences = {
        "mean": iterate_ar1(intercept, slope, 0, BURN_IN_STEPS) - mean_threshold,
        "variance": covariances[0] - variance_threshold,
        "correlation": covariances[lag] / covariances[0] - correlation_threshold,
        "forecast": forecasts[2] - forecast_threshold,
        "direction": forecasts[4] - forecasts[3],
        "se": error_variance**0.5 * np.linalg.norm(arma2ma([1, -slope], [1], 2)) - se_threshold,
        "residuals": 0.05 - 2 * stats.norm.sf(abs(residual_correlation), scale=n**-0.5),
        "differences": arma_acovf([1, -slope], [1, -1], 1, error_variance)[0] - covariances[0],
    }
    return {"statements": build_claim_truths(differences)}


def trend_walk_statements(
    is_walk_first,
    intercept,
    slope,
    trend_variance,
    start,
    drift,
    step_variance,
    time,
    n,
    last,
    horizon,
    se_threshold,
    change_threshold,
):
    # Each model is a multivariate normal, whose index is the time.
    times = np.arange(max(n, time, 3) + horizon + 1)
    walk = start + drift * times, step_variance * np.minimum.outer(times, times)
    trend = intercept + slope * times, trend_variance * np.eye(len(times))

    def summarize_model(means, covariance):
        gain = covariance[n + horizon, n] / covariance[n, n]
        change_covariance = np.diff(np.diff(covariance[:4, :4], axis=0), axis=1)
        return {
            "mean": means[n],
            "variance": covariance[time, time],
            "forecast": means[n + horizon] + gain * (last - means[n]),
            "se": (covariance[n + horizon, n + horizon] - gain * covariance[n + horizon, n]) ** 0.5,
            "changes": change_covariance[1, 1],
            "filter": np.isclose(change_covariance[1, 2], 0, atol=1e-6),
            "memory": covariance[time, time + horizon] == 0,
        }

    walk, trend = summarize_model(*walk), summarize_model(*trend)
    first, second = (walk, trend) if is_walk_first else (trend, walk)
    differences = {idea: first[idea] - second[idea] for idea in ("mean", "variance", "forecast")}
    differences |= {"se": walk["se"] - se_threshold, "changes": trend["changes"] - change_threshold}
    truths = {
        f"{idea}:{name}": model[idea]
        for idea in ("filter", "memory")
        for name, model in (("M", first), ("N", second))
    }
    return {"statements": truths | build_claim_truths(differences)}


def smoothing_statements(
    y, start, weight, other_weight, length, forecast_threshold, ss_threshold, share_threshold
):
    path, line = smooth_exponentially(y, weight, start), np.arange(BURN_IN_STEPS)
    differences = {
        "forecast": path[-1] - forecast_threshold,
        "methods": pd.Series(y).rolling(length).mean().iloc[-1] - path[-1],
        "error": y[2] - path[2],
        "ss": len(y) * metrics.mean_squared_error(y, path[:-1]) - ss_threshold,
        "share": smooth_exponentially([1, 0, 0], weight, 0)[-1] - share_threshold,
        "reaction": smooth_exponentially([1, 1], other_weight, 0)[-1]
        - smooth_exponentially([1, 1], weight, 0)[-1],
        "lag": line[-length:].mean() - smooth_exponentially(line, weight, 0)[-1],
    }
    return {"statements": build_claim_truths(differences)}

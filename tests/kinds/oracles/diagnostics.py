"""Oracles of the diagnostics kinds."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special, stats

from tests.kinds.oracles._claims import build_claim_truths


def name_mistakes(mistakes, *part_ids):
    return {f"{part_id}:{name}": option for part_id in part_ids for name, option in mistakes.items()}


def leverage(n, x0, x, x_mean, sxx, known, largest, k, multiple):
    if len(largest):
        design = sm.add_constant(np.random.default_rng(0).normal(size=(k + 5, k)))
        cutoff = multiple * np.trace(design @ np.linalg.pinv(design)) / n
        return {"cutoff": cutoff, "flagged": (largest > cutoff + 1e-12).sum()}
    if len(x):
        return {"leverage": np.sum(([1, x0] @ np.linalg.pinv(sm.add_constant(x))) ** 2)}

    def compute_leverage(offset, sum_of_squares):
        return [1, offset] @ np.linalg.solve(np.diag([n, sum_of_squares]), [1, offset])

    if not known:
        return {"leverage": compute_leverage(x0 - x_mean, sxx)}
    sxx = np.exp(
        optimize.brentq(lambda log_sxx: compute_leverage(x0 - x_mean, np.exp(log_sxx)) - known, -60, 60)
    )
    offset = optimize.brentq(lambda offset: compute_leverage(offset, sxx) - multiple * 2 / n, 0, 9 * sxx**0.5)
    return {"sxx": sxx, "edge": x_mean + offset}


def scaled_residuals(k, residual, leverage, s, deleted_s, rss, n):
    r = residual / np.sqrt((rss / (n - k - 1) if rss else s**2) * (1 - leverage))
    if rss:
        return {"standardized": r, "studentized": r * np.sqrt((n - k - 2) / (n - k - 1 - r**2))}
    return {"standardized": r, "studentized": deleted_s and r * s / deleted_s}


def cooks_distance(k, residuals, leverages, s2, standardized, distance, cutoff, n):
    def compute_distance(e, h, variance):
        """The squared change in the fitted values is h times the squared leave-one-out residual."""
        return h * (e / (1 - h)) ** 2 / ((k + 1) * variance)

    if distance:

        def compute_variance(h):
            return (residuals[0] / standardized) ** 2 / (1 - h)

        h = optimize.brentq(
            lambda h: compute_distance(residuals[0], h, compute_variance(h)) - distance,
            0,
            1 - 1e-15,
            xtol=1e-18,
        )
        # The squared standardized residual over the degrees of freedom is the observation's share of the RSS.
        rss = n and residuals[0] ** 2 / (1 - h) / (standardized**2 / (n - k - 1))
        return {"leverage": h, "variance": compute_variance(h), "rss": rss}
    distances = (
        compute_distance(residuals, leverages, s2)
        if s2
        else compute_distance(standardized * np.sqrt(1 - leverages), leverages, 1)
    )
    return {"distance": distances[0], "flagged": cutoff and (distances > cutoff + 1e-12).sum()}


def vif(auxiliary_r2, auxiliary_sums, correlation, se, s, sd, n, simple_se):
    if simple_se:
        r = optimize.brentq(
            lambda r: np.linalg.inv([[1, r], [r, 1]])[0, 0] * simple_se**2 - se**2, 0, 1 - 1e-15, xtol=1e-18
        )
        return {"vif": 1 / (1 - r**2), "r2": r**2}
    if se:
        unexplained, total = (s / se) ** 2, (n - 1) * sd**2
        return {"vif": total / unexplained, "r2": 1 - unexplained / total}
    if len(auxiliary_sums):
        factor = auxiliary_sums.sum() / auxiliary_sums[1]
    else:
        r = np.sqrt(auxiliary_r2) if correlation is None else correlation
        factor = np.linalg.inv([[1, r], [r, 1]])[0, 0]
    return {"vif": factor, "severe": factor > 10}


def breusch_pagan(n, k, suspects, alpha, error_ss, regression_ss, total_ss, rss):
    statistic = (
        (total_ss - error_ss if total_ss else regression_ss) / 2 / ((rss / (n - k - 1)) ** 2 if rss else 1)
    )
    return {
        "statistic": statistic,
        "critical": round(stats.chi2.isf(alpha, suspects), 3),
        "reject": stats.chi2.sf(statistic, suspects) < alpha,
    }


def weighted_ls(y, x, exposures, power):
    if not len(exposures):
        return {"slope": sm.WLS(y, x, x**-power).fit().params[0]}
    fit = sm.WLS(y, sm.add_constant(x) if len(x) else np.ones(len(y)), exposures).fit().params
    return {"mean": fit[0], "intercept": fit[0], "slope": fit[-1]}


def select_transformations(response_range, spread):
    y = np.linspace(*response_range, 200)
    functions = {
        "log": np.log,
        "shifted-log": np.log1p,
        "root": np.sqrt,
        "square": np.square,
        "logit": special.logit,
    }

    def is_helpful(name):
        with np.errstate(all="ignore"):
            values = functions[name](y)
        if not np.isfinite(values).all():
            return False
        slope_changes = np.diff(values, 2) * (1 if spread == "falls" else -1)
        return (np.diff(values) > 0).all() and (slope_changes > 0).all()

    helpful = set(filter(is_helpful, functions))
    mistakes = {
        "log-of-zero": helpful | {"log"},
        "logit-outside-unit-interval": helpful | {"logit"},
        "root-of-negative": helpful | {"root"},
        "only-one-can-work": lambda options: len(options) == 1 and options < helpful,
        "curvature-reversed": lambda options: not options & helpful,
    }
    return {"helpful": helpful} | name_mistakes(mistakes, "helpful")


def transform(coefficients, step, growth, target, means, deviations, has_zeros, response_range, spread):
    if len(response_range):
        return select_transformations(response_range, spread)
    if len(means):
        candidates = {"none": np.positive, "root": np.sqrt, "square": np.square}
        candidates |= {"shifted-log": np.log1p} if has_zeros else {"log": np.log, "reciprocal": np.reciprocal}

        def measure_sd_variation(name):
            slopes = (candidates[name](means + 1e-4) - candidates[name](means)) / 1e-4
            return stats.variation(abs(slopes) * deviations)

        best = min(candidates, key=measure_sd_variation)
        # Reading the SD as the variance halves its power of the mean; the reverse doubles it.
        power = np.polyfit(np.log(means), np.log(deviations), 1)[0]
        confused = "root" if abs(power - 1) < 0.25 else "log"
        mistakes = {
            "log-of-zero": "log",
            "convex-transform": "square",
            "needless-transform": "root",
            "left-unchanged": "none",
            "concave-for-shrinking-spread": "log",
            "variance-and-sd-confused": confused,
        }
        return {"transform": best} | name_mistakes(mistakes, "transform")

    def predict_response(x1, x2):
        return np.exp(coefficients @ [1, x1, np.log(x2)][: len(coefficients)])

    change = 100 * (predict_response(step, 7 * (1 + growth / 100)) / predict_response(0, 7) - 1)
    required_step = target and optimize.brentq(
        lambda d: predict_response(d, 7) / predict_response(0, 7) - 1 - target / 100,
        *np.array([-50, 50]) / coefficients[1],
    )
    return {"change": change, "needed": required_step}


def is_curved(x, y):
    return sm.OLS(y, np.vander(stats.zscore(x), 3)).fit().pvalues[0] < 1e-4


def residual_plot(fitted, residuals, in_time_order):
    leverages = sm.OLS(residuals, sm.add_constant(fitted)).fit().get_influence().hat_matrix_diag
    is_typical = (abs(residuals) < 3) & (leverages < 5 * leverages.mean())
    x, r = fitted[is_typical], residuals[is_typical]
    detrended = sm.OLS(r, np.vander(stats.zscore(x), 3)).fit().resid
    detected = {
        "outlier": abs(residuals).max() > 3,
        "leverage": leverages.max() > 5 * leverages.mean(),
        "curved": is_curved(x, r),
        "spread": stats.pearsonr(x, abs(detrended)).pvalue < 0.01,
        "serial": in_time_order and abs(sm.stats.durbin_watson(r) - 2) > 1,
    }
    violations = {name for name, present in detected.items() if present}
    pattern = "+".join(violations) or "none"

    def exchange(first, second):
        return {{first: second, second: first}.get(name, name) for name in violations}

    selections = {
        "curvature-and-spread-confused": exchange("curved", "spread"),
        "outlier-as-leverage": exchange("outlier", "leverage"),
        "outlier-as-spread": violations - {"outlier"} | {"spread"},
        "ignored-time-plot": violations - {"serial"},
    }
    single_options = {name: "+".join(names) or "none" for name, names in selections.items()}
    single_options |= {
        "pattern-in-noise": "outlier",
        "bend-in-noise": "curved",
        "curve-as-correlation": "serial",
    }
    return (
        {"faults": violations, "pattern": pattern, "remedy": pattern}
        | name_mistakes(selections | {"curve-as-correlation": violations | {"serial"}}, "faults")
        | name_mistakes(single_options, "pattern", "remedy")
    )


def judge_qq_claims(claims, samples):
    """Return the true `claims`, from the moments and extremes of `samples`."""
    true_claims = set()
    for claim, sample in zip(claims, samples, strict=False):
        z, skew, excess = stats.zscore(sample), stats.skew(sample), stats.kurtosis(sample)
        normal_extreme = stats.norm.isf(0.5 / len(z))
        truths = {
            "mean-above-median": np.median(z) < 0,
            "mean-below-median": np.median(z) > 0,
            "high-kurtosis": excess > 0,
            "low-kurtosis": excess < 0,
            "logarithm": skew > 1,
            "t-errors": excess > 0.7,
            "upper-tail": z.max() > normal_extreme,
            "lower-tail": z.min() < -normal_extreme,
            "normality": -0.8 < excess < 0.7,
        }
        if truths[claim]:
            true_claims.add(claim)
    return true_claims


def qq_plot(samples, wanted, claims):
    def classify_shape(sample):
        if abs(stats.skew(sample)) > 1:
            return "right" if stats.skew(sample) > 0 else "left"
        excess = stats.kurtosis(sample)
        return "heavy" if excess > 0.7 else "light" if excess < -0.8 else "normal"

    shapes = [classify_shape(sample) for sample in samples]
    # The side of the reference line on which the lowest and the highest residuals lie.
    sides = {"normal": (0, 0), "right": (1, 1), "left": (-1, -1), "heavy": (-1, 1), "light": (1, -1)}
    key_sides = np.array(sides[wanted or shapes[0]])

    def is_reversed(shape):
        return all(sides[shape] == -key_sides)

    predicates = {
        "heavy-light-reversed": lambda shape: is_reversed(shape) and shape in ("heavy", "light"),
        "skew-reversed": lambda shape: is_reversed(shape) and shape in ("left", "right"),
        "axes-swapped": is_reversed,
        "missed-one-end": lambda shape: sum(sides[shape] == key_sides) == 1,
        "pattern-in-noise": lambda shape: shape == "heavy",
        "close-means-light": lambda shape: shape == "light",
        "light-as-normal": lambda shape: shape == "normal",
    }
    plot_predicates = {
        name: lambda plot, predicate=predicate: predicate(shapes[int(plot) - 1])
        for name, predicate in predicates.items()
    }

    def judge_exchanged(*pairs):
        """Judge the claims with the samples of each pair of shapes exchanged, if both are present."""
        sample_by_shape = dict(zip(shapes, samples, strict=True))
        opposites = dict(pairs) | {second: first for first, second in pairs}
        exchanged = [sample_by_shape.get(opposites.get(shape, shape)) for shape in shapes]
        return None if any(sample is None for sample in exchanged) else judge_qq_claims(claims, exchanged)

    conclusions = {
        "conclusions": judge_qq_claims(claims, samples),
        "conclusions:skew-reversed": judge_exchanged(("left", "right")),
        "conclusions:heavy-light-reversed": judge_exchanged(("heavy", "light")),
        "conclusions:axes-swapped": judge_exchanged(("left", "right"), ("heavy", "light")),
    }
    return (
        {"shape": shapes[0], "plot": wanted and shapes.index(wanted) + 1}
        | conclusions
        | name_mistakes(predicates, "shape")
        | name_mistakes(plot_predicates, "plot")
    )


def classify_added_variable_plot(across, up):
    fit = sm.OLS(up, sm.add_constant(across)).fit()
    if fit.get_influence().cooks_distance[0].max() > 1:
        return "one-point"
    if fit.pvalues[1] < 1e-4:
        return "positive" if fit.params[1] > 0 else "negative"
    return "curved" if is_curved(across, up) else "nothing"


def added_variable(x1, x2, y, sums, across, up, correlation):
    if len(across):
        mistakes = {
            "used-marginal-slope": "positive" if correlation and correlation > 0 else "negative",
            "flat-line-means-useless": "nothing",
            "bend-in-noise": "curved",
            "blamed-one-point": "one-point",
        }
        return {"verdict": classify_added_variable_plot(across, up)} | name_mistakes(mistakes, "verdict")
    if len(sums):
        return {"slope": optimize.brentq(lambda b: sums[1] - b * sums[0], -1e15, 1e15, maxiter=500)}
    fit = sm.OLS(y, sm.add_constant(np.column_stack([x1, x2]))).fit()
    residuals = [sm.OLS(column, sm.add_constant(x1)).fit().resid for column in (x2, y)]
    return {"slope": fit.params[2], "first": fit.params[1], "partial": np.corrcoef(residuals)[0, 1]}


def judge_marginal_claims(claims, data, model):
    """Return the true `claims`, from quadratic fits to the smooths and to their differences."""
    x, margin, true_claims = np.linspace(-1, 1, data.shape[1]), 0.06 * np.ptp(data), set()
    for claim, observed, fitted in zip(claims, data, model, strict=False):
        residuals = observed - fitted
        curvature, is_adequate = np.polyfit(x, residuals, 2)[0], abs(residuals).max() < margin
        truths = {
            "adequate": is_adequate,
            "captured-curvature": is_adequate and abs(np.polyfit(x, observed, 2)[0]) > margin,
            "overpredicts-middle": np.interp(0, x, residuals) < -margin,
            "overpredicts-ends": residuals[-1] < -margin,
            "positive-square": curvature > 2 * margin,
            "residual-arch": curvature < -2 * margin,
        }
        if truths[claim]:
            true_claims.add(claim)
    return true_claims


def marginal_model_plot(data, model, claims):
    misfit_plots = {
        j
        for j, difference in enumerate(data - model, 1)
        if np.sqrt(np.mean(difference**2)) > 0.05 * np.ptp(data)
    }
    x = np.linspace(-1, 1, data.shape[1])
    fits = {j: np.polyfit(x, smooth, 2) for j, smooth in enumerate(model, 1) if j not in misfit_plots}
    curved = {j for j, fit in fits.items() if abs(fit[0]) > 0.1 * np.ptp(data)}
    slopes = {j: abs(fit[1]) for j, fit in fits.items() if j not in curved}
    # Slopes within `margin` look alike in the figure.
    margin = 0.03 * np.ptp(data)
    blamed_plots = {
        "curved-means-bad": curved,
        "read-as-residual-plot": {j for j in slopes if slopes[j] >= max(slopes.values()) - margin},
        "blamed-wrong-predictor": {j for j in slopes if slopes[j] <= min(slopes.values()) + margin},
    }
    expected = {"several": misfit_plots, "predictor": sum(misfit_plots), "predictor:missed-the-gap": 0}
    expected |= {
        "conclusions": judge_marginal_claims(claims, data, model),
        "conclusions:curves-exchanged": judge_marginal_claims(claims, data, 2 * data - model),
        "conclusions:gap-ignored": judge_marginal_claims(claims, data, data),
        "conclusions:curved-means-bad": judge_marginal_claims(claims, data, model)
        - {claim for j, claim in enumerate(claims, 1) if j in curved},
    }
    for name, plots in blamed_plots.items():
        expected[f"predictor:{name}"] = lambda option, plots=plots: int(option) in plots
        expected[f"several:{name}"] = lambda options, plots=plots: (
            misfit_plots < set(map(int, options)) <= misfit_plots | plots
        )
    return expected


def influence_statements(
    n,
    k,
    s,
    residuals,
    leverages,
    auxiliary_r2,
    standardized_threshold,
    distance_threshold,
    holdout_threshold,
    inflation_threshold,
):
    holdout_errors, df = residuals / (1 - leverages), n - k - 1
    distances = leverages * holdout_errors**2 / ((k + 1) * s**2)
    r = np.sqrt(auxiliary_r2)
    differences = {
        "leverage": n * leverages[0] - 3 * (k + 1),
        "standardized": np.sqrt(residuals[1] * holdout_errors[1]) / s - standardized_threshold,
        "distance": distances[2] - distance_threshold,
        "influence": distances[0] - distances[1],
        "deletion": (df * s**2 - residuals[3] * holdout_errors[3]) / (df - 1) - s**2,
        "holdout": abs(holdout_errors[0]) - holdout_threshold,
        "variance": (1 - leverages[2]) - (1 - leverages[3]),
        "inflation": np.linalg.inv([[1, r], [r, 1]])[0, 0] - inflation_threshold**2,
    }
    return {"statements": build_claim_truths(differences)}


def incomplete_report(k, n, s, residuals, leverages, reported):
    """The distance is determined if its gradient lies in the span of the reported items' gradients."""
    p = k + 1
    gradients = {  # of each item's logarithm, by the logarithms of p, n and s²
        "distance": [-1, 0, -1],
        "standardized": [0, 0, -0.5],
        "k": [1, 0, 0],
        "n": [0, 1, 0],
        "average": [1, -1, 0],
        "rss": [-p / (n - p), n / (n - p), 1],
    }
    rows = [gradients[item] for item in reported]
    is_determined = np.linalg.matrix_rank(rows) == np.linalg.matrix_rank([*rows, gradients["distance"]])
    first_change, change = leverages * (residuals / (1 - leverages)) ** 2
    distance = change / (p * s**2)
    mistakes = {
        "assumed-one-predictor": distance * p / 2,
        "no-divisor": distance * p,
        "variance-from-listed-residuals": change / (p * np.mean(residuals**2)),
        "first-residual-as-s": change / (p * residuals[0] ** 2),
        "ratio-for-distance": change / first_change,
        "wrong-power-of-one-minus-h": distance * (1 - leverages[1]),
        "complement-of-leverage": distance * ((1 - leverages[1]) / leverages[1]) ** 3,
        "residual-not-squared": distance / abs(residuals[1]),
    }
    return {"distance": distance if is_determined else None} | name_mistakes(mistakes, "distance")


def refit_without_point(x, y, x0):
    design = np.vander(x, 2)
    influence = sm.OLS(y, design).fit().get_influence()
    index = influence.cooks_distance[0].argmax()
    refit = sm.OLS(np.delete(y, index), np.delete(design, index, axis=0)).fit()
    return {
        "point": index + 1,
        "point:largest-residual": abs(influence.resid).argmax() + 1,
        "point:highest-leverage": influence.hat_matrix_diag.argmax() + 1,
        "slope": refit.params[0],
        "fit": refit.params @ [x0, 1],
    }

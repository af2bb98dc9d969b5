from itertools import product

import numpy as np
from scipy.linalg import helmert
from scipy.optimize import brentq
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline

from tests.kinds.oracles._claims import build_claim_truths


def compute_penalty(method, slopes):
    order = {"lasso": 1, "ridge": 2}[method]
    return np.round(np.linalg.norm(slopes, order, axis=-1) ** order, 9)


def build_sample(covariance):
    """Return rows whose mean is zero and whose sample covariance is exactly `covariance`."""
    count = len(covariance)
    values, vectors = np.linalg.eigh(covariance)
    return count**0.5 * helmert(count + 1).T @ (vectors * values.clip(0) ** 0.5).T


def objective(method, candidates, rss, weight):
    def compute_losses(penalty_weight):
        return rss + penalty_weight * compute_penalty(method, candidates[:, 1:])

    if weight is None:
        tie = np.roots(np.diff([compute_losses(1) - compute_losses(0), compute_losses(0)]).ravel())[0]
        other_penalties = compute_penalty("lasso" if method == "ridge" else "ridge", candidates[:, 1:])
        return {"tie": tie, "other": np.min(rss + tie * other_penalties)}
    slopes = candidates[:, 1:]
    mistaken_penalties = {
        "penalised-intercept": compute_penalty(method, candidates),
        "norms-swapped": compute_penalty("lasso" if method == "ridge" else "ridge", slopes),
        "signs-kept": slopes.sum(axis=1) ** 2 if method == "ridge" else slopes.sum(axis=1),
        "root-of-ridge-penalty": np.linalg.norm(slopes, axis=1),
        "ignored-penalty": 0,
    }
    return {"best": 1 + compute_losses(weight).argmin(), "loss": compute_losses(weight).min()} | {
        f"best:{name}": 1 + np.round(rss + weight * penalties, 9).argmin()
        for name, penalties in mistaken_penalties.items()
    }


def budget_grid(method, intercept, first, second, rss, budget, x0, target, other_budget):
    pairs = np.array(list(product(first, second)))

    def find_best_index(limit, penalty_method=method):
        return np.where(compute_penalty(penalty_method, pairs) <= limit, rss.ravel(), np.inf).argmin()

    slopes = pairs[find_best_index(budget)]
    return {
        "slopes": slopes,
        "gap": other_budget is not None
        and (slopes - pairs[find_best_index(other_budget, "lasso" if method == "ridge" else "ridge")]) @ x0,
        "fit": intercept + slopes @ x0 if len(x0) else None,
        "needed": target is not None
        and min(s for s in compute_penalty(method, pairs) if rss.ravel()[find_best_index(s)] <= target),
    }


def ridge_estimate(y, x, weight, slope, x0):
    if not len(x):
        return {"estimates": Ridge(weight, fit_intercept=False).fit(np.eye(len(y)), y).coef_}

    def fit_ridge(alpha):
        return Ridge(alpha).fit(x[:, None], y)

    if weight is None:
        weight = brentq(lambda alpha: 1 / fit_ridge(alpha).coef_[0] - 1 / slope, 0, 1e18, maxiter=500)
    model = fit_ridge(weight)
    return {"slope": model.coef_[0], "weight": weight, "fit": model.predict([[x0]])[0]}


def lasso_threshold(y, weight, budget):
    def fit_lasso(penalty_weight):
        if penalty_weight == 0:
            return y
        # scikit-learn divides the RSS by 2n.
        return (
            Lasso(penalty_weight / (2 * len(y)), fit_intercept=False, tol=1e-15).fit(np.eye(len(y)), y).coef_
        )

    if weight is None:
        weight = brentq(
            lambda penalty_weight: np.abs(fit_lasso(penalty_weight)).sum() - budget + 1e-11,
            0,
            2 * np.abs(y).max(),
        )
    fit = fit_lasso(weight)
    ridge = Ridge(weight, fit_intercept=False).fit(np.eye(len(y)), y).coef_
    return {
        "ridge": np.abs(ridge).sum(),
        "weight": weight,
        "estimates": fit,
        "zeros": np.sum(abs(fit) < 1e-12),
        "norm": np.abs(fit).sum(),
    }


def paths(curves, wanted, axis, misreadings):
    if not wanted and not len(misreadings):
        totals = np.abs(curves).sum(axis=0)
        full = curves[:, [totals.argmax()]]
        is_subset = np.isin(curves / full, (0, 1)).all()
        method = "lasso" if len(np.unique(curves == 0, axis=0)) > 1 else "ridge"
        trend = np.polyfit(np.arange(len(totals)), totals, 1)[0]
        direction, reversed_direction = ("budget", "lambda") if trend > 0 else ("lambda", "budget")
        return {
            "path": "subset-size" if is_subset else f"{method}-{direction}",
            "path:budget-read-as-lambda": f"{method}-{reversed_direction}",
            "path:ridge-hits-zero": f"{'ridge' if method == 'lasso' else 'lasso'}-{direction}",
            "path:jumps-and-shrinkage-confused": "lasso-budget" if is_subset else "subset-size",
        }
    test, noise = curves.mean(axis=1).argmax(), curves.std(axis=1).argmin()
    assert 0 < curves[test].argmin() < curves.shape[1] - 1
    # The training error is the curve that the decomposition of the test error leaves out.
    training = min(
        set(range(5)) - {test, noise},
        key=lambda row: np.abs(curves.sum(axis=0) - curves[row] - 2 * curves[test]).max(),
    )
    least_squares = curves[training].argmin()
    bias, variance = sorted(
        set(range(5)) - {test, noise, training}, key=lambda row: curves[row, least_squares]
    )
    rows = {"training": training, "test": test, "variance": variance, "bias": bias, "irreducible": noise}
    direction = "lambda" if least_squares < 20 else "budget"
    assert axis in ("", direction)
    if len(misreadings):
        return {
            "matching": f"{direction}-{'PQRST'[bias]}-{'PQRST'[variance]}",
            "matching:budget-read-as-lambda": lambda option: not option.startswith(direction),
            "matching:training-error-as-bias": lambda option: option.split("-")[1] == "PQRST"[training],
            "matching:test-error-as-variance": lambda option: option.split("-")[2] == "PQRST"[test],
        }
    # The curve that each mistake takes for the requested one.
    substitutions = {
        "budget-read-as-lambda": {"variance": bias, "bias": variance, "training": variance},
        "training-error-u-shaped": {"training": test, "test": training},
        "test-error-as-variance": {"test": variance, "variance": test},
        "training-error-as-bias": {"training": bias, "bias": training},
        "noise-depends-on-fit": dict.fromkeys(rows, noise) | {"irreducible": variance},
        "noise-as-test-error": {"irreducible": test},
    }
    return {
        "axis": direction,
        "axis:budget-read-as-lambda": "budget" if direction == "lambda" else "lambda",
        "curve": "PQRST"[rows[wanted]],
    } | {f"curve:{name}": "PQRST"[row[wanted]] for name, row in substitutions.items() if wanted in row}


def pcr_coefficients(loadings, intercept, slopes, kept, means, sds, x0, wanted):
    count = len(loadings)
    if loadings.shape == (count, count) and np.allclose(
        loadings @ loadings.T, np.eye(count), rtol=0, atol=1e-12
    ):
        data = build_sample(loadings @ np.diag(np.arange(count, 0, -1)) @ loadings.T)
        model = make_pipeline(PCA(kept), LinearRegression()).fit(data, data @ loadings @ slopes)
        standard = model.predict(np.eye(count))
    else:  # rounded or incomplete loadings belong to no data set
        standard = loadings[:, :kept] @ slopes[:kept]
    answers = {"one": standard[wanted], "standard": standard}
    if len(means) == len(sds) == count:
        answers |= {"original": standard / sds, "constant": intercept - standard @ (means / sds)}
        answers["fit"] = len(x0) == count and intercept + standard @ ((x0 - means) / sds)
    return answers


def pls_direction(covariance, means, x0):
    data = build_sample(covariance) + (means if len(means) else 0)
    model = PLSRegression(1).fit(data[:, :-1], data[:, -1])
    sign = np.sign(model.y_loadings_[0, 0])
    answers = {"weights": sign * model.x_weights_[:, 0]}
    if len(x0):
        answers |= {"score": sign * model.transform([x0])[0, 0], "fit": model.predict([x0]).item()}
    return answers


def pc_directions(rows, labels, loading, component, row):
    model = PCA().fit(rows)
    if loading is None:
        # test_shrinkage_data.py verifies that the plot's arrows follow the order of `labels`.
        major, diagonal, minor, other_diagonal = labels
        return {
            "axes": major + minor,
            "axes:order-swapped": minor + major,
            "axes:axes-not-perpendicular": major + diagonal,
            "axes:any-perpendicular-pair": diagonal + other_diagonal,
            "axes:adjacent-pair": diagonal + major,
        }
    components = model.components_ * np.sign(model.components_[:, :1])
    if abs(components[0, 0] - loading) > 1e-9:  # a rounded loading replaces the exact one
        sine = np.sin(np.arccos(loading))
        components = np.copysign([[loading, sine], [sine, loading]], components)
    loadings = components[component - 1]
    return {"loadings": loadings, "score": (rows[row - 1] - model.mean_) @ loadings}


def fit_statements(
    y,
    weight,
    other_weight,
    index,
    zero_count,
    budget,
    ridge_rss_threshold,
    lasso_rss_threshold,
    weight_threshold,
):
    def fit_ridge(penalty_weight, responses):
        return Ridge(penalty_weight, fit_intercept=False).fit(np.eye(len(y)), responses).coef_

    def compute_rss(estimates):
        return np.sum((y - estimates) ** 2)

    lasso, ridge = lasso_threshold(y, weight, None), fit_ridge(weight, y)
    constrained = lasso_threshold(y, None, budget)["estimates"] if budget < abs(y).sum() else y
    is_null = lasso_threshold(y, weight_threshold, None)["zeros"] == len(y)
    # The estimates are linear in y, so their variance follows from the fit to a unit response.
    other_gain, gain = (fit_ridge(value, np.ones(len(y)))[0] for value in (other_weight, weight))
    truths = build_claim_truths(
        {
            "sizes": abs(lasso["estimates"][index]) - abs(ridge[index]),
            "budget": compute_rss(constrained) - compute_rss(lasso["estimates"]),
            "ridge-rss": compute_rss(ridge) - ridge_rss_threshold,
            "lasso-rss": compute_rss(lasso["estimates"]) - lasso_rss_threshold,
            "variance": other_gain / gain - 1,
        }
    )
    truths |= {"zeros:at-least": lasso["zeros"] >= zero_count, "zeros:fewer": lasso["zeros"] < zero_count}
    return {"statements": truths | {"null:all": is_null, "null:some": not is_null}}


def tune_then_predict(method, weights, errors, x_mean, y_mean, sxx, sxy, x0):
    index = errors.sum(axis=1).argmin()
    offsets = np.array([-1, 1]) * (sxx / 2) ** 0.5  # two observations with the given means and sums
    # scikit-learn's lasso divides the RSS by twice the number of observations.
    model = Ridge(weights[index]) if method == "ridge" else Lasso(weights[index] / 4, tol=1e-12)
    model.fit(x_mean + offsets[:, None], y_mean + offsets * sxy / sxx)
    return {
        "weight": index,
        "weight:least-single-fold": np.unravel_index(errors.argmin(), errors.shape)[0],
        "weight:largest-mean-error": errors.sum(axis=1).argmax(),
        "fit": model.predict([[x0]])[0],
    }

import numpy as np
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import mean_squared_error, zero_one_loss
from sklearn.tree import DecisionTreeRegressor

from tests.kinds.oracles._claims import build_claim_truths

RESPONSES = {"regression": {"amount", "amount-rounded"}, "classification": {"label", "code", "flag"}}
MISREADINGS = {
    "numeric-code-means-regression": ({"code"}, "regression"),
    "logistic-is-regression": ({"flag"}, "regression"),
    "clustering-is-classification": ({"groups", "classes"}, "classification"),
    "whole-numbers-are-classes": ({"amount-rounded"}, "classification"),
}


def classify_problem(tasks, goals, wanted, target_goal):
    families = [
        next((name for name in RESPONSES if task in RESPONSES[name]), "unsupervised") for task in tasks
    ]
    of_type = {index for index, family in enumerate(families) if family == wanted}
    other_goal = {
        index
        for index, goal in enumerate(goals)
        if target_goal and goal != target_goal and families[index] != "unsupervised"
    }
    expected = {
        "type": {"groups": "clustering", "classes": "clustering", "components": "reduction"}.get(
            tasks[0], f"{families[0]}-{goals[0]}"
        ),
        "projects": of_type - other_goal,
        "projects:goal-ignored": of_type,
        "projects:goal-swapped": of_type & other_goal,
        "type:goal-swapped": f"{families[0]}-{'inference' if goals[0] == 'prediction' else 'prediction'}",
        "type:response-type-swapped": f"{next(name for name in RESPONSES if name != families[0])}-{goals[0]}",
        "type:response-overlooked": lambda option: option in ("clustering", "reduction"),
        "type:rows-for-columns": "clustering" if tasks[0] == "components" else "reduction",
        "type:response-imagined": "regression-prediction",
        "type:exploration-is-inference": lambda option: option.endswith("inference"),
    }
    for mistake, (misread_tasks, mistaken_family) in MISREADINGS.items():
        expected[f"type:{mistake}"] = f"{mistaken_family}-{goals[0]}"
        expected[f"projects:{mistake}"] = {
            index
            for index, task in enumerate(tasks)
            if (mistaken_family if task in misread_tasks else families[index]) == wanted
        } - other_goal
    return expected


def error_measures(sample, test_rows, y, predicted, x, line, reported, counts):
    if len(counts):
        weights = counts[4:] if sample == "test" else counts[:4]
        return {"rate": zero_one_loss([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=weights)}
    fits = predicted if len(predicted) else np.polyval(line[::-1], x)
    rows = np.isin(np.arange(1, len(fits) + 1), test_rows) == (sample == "test")
    if reported is not None:
        unknown = np.polynomial.Polynomial([-fits[-1], 1]) ** 2
        known = np.sum((y - fits[:-1])[rows[:-1]] ** 2)
        return {"missing": ((unknown + known) / rows.sum() - reported).roots().max()}
    mse = mean_squared_error(y[rows], fits[rows])
    return {"mse": mse, "sse": mse * rows.sum()}


def bias_variance(truth, fits, moments, noise, reported, factor):
    if len(moments):
        fits = moments[0] + np.sqrt(moments[1]) * np.array([-1, 1])
    if noise is None:
        noise = reported - np.mean((fits - truth) ** 2)
    responses = truth + np.sqrt(noise) * np.array([[-1], [1]])
    return {
        "bias": (fits.mean() - truth) ** 2,
        "variance": fits.var(),
        "noise": noise,
        "mse": np.mean((responses - fits) ** 2),
        "shrunk": np.mean((responses - factor * fits) ** 2),
    }


def compute_training_error(method, value):
    """Return the training MSE of `method` at the tuning `value`, on one simulated data set."""
    random = np.random.default_rng(1)
    x = random.normal(size=(200, 12))
    y = x @ np.linspace(1, 3, 12) + random.normal(size=200)

    def compute_ols_mse(columns):
        design = np.column_stack([np.ones(200), columns])
        return np.linalg.lstsq(design, y, rcond=None)[1][0] / 200

    if method in ("ridge", "lasso") and value:
        model = Ridge(value) if method == "ridge" else Lasso(np.log1p(value) / 40, tol=1e-10)
        return mean_squared_error(y, model.fit(x, y).predict(x))
    if method == "forward":
        chosen = []
        for _ in range(value):
            chosen.append(
                min(set(range(12)) - set(chosen), key=lambda j: compute_ols_mse(x[:, [*chosen, j]]))
            )
        return compute_ols_mse(x[:, chosen])
    if method == "pcr":
        return compute_ols_mse(PCA(value).fit_transform(x))
    degree = {"mean": 0, "polynomial": value}.get(method, 1)
    return compute_ols_mse(np.hstack([x[:, :0], *(x**power for power in range(1, degree + 1))]))


def list_mistaken_orders(order, method_by_name):
    """Return each mistake's order, given the true `order` from most to least flexible."""

    def select_names(*methods):
        return "".join(name for name in order if method_by_name[name] in methods)

    polynomial, ols, intercept = map(select_names, ("polynomial", "ols", "mean"))
    tuned = select_names("ridge", "lasso", "pcr", "forward")
    return {
        **dict.fromkeys(("order-reversed", "training-error-rises", "bias-variance-swapped"), order[::-1]),
        **dict.fromkeys(
            ("lasso-more-flexible-than-ols", "reduction-adds-flexibility"),
            polynomial + tuned + ols + intercept,
        ),
        "tuning-reversed": polynomial + ols + tuned[::-1] + intercept,
    }


def rank_flexibility(methods, values, asked, curves, axis, tuning_errors):
    if len(tuning_errors):
        values = np.array(values)
        values[np.isin(methods, ("ridge", "lasso", "pcr", "forward"))] = tuning_errors[
            tuning_errors[:, 1:].argmin(axis=0), 0
        ]
    if not len(curves):
        errors = [
            compute_training_error(method, int(value)) for method, value in zip(methods, values, strict=True)
        ]
        order = "".join("PQRSTU"[index] for index in np.argsort(errors))
        step = 1 if asked[0] in ("training", "bias") else -1
        mistakes = list_mistaken_orders(order, dict(zip("PQRSTU", methods, strict=False)))
        return {"order": order[::step]} | {f"order:{name}": names[::step] for name, names in mistakes.items()}
    curves = curves if axis == "flexibility" else curves[:, ::-1]
    steps = np.diff(curves)
    falls, rises = (steps < 0).any(axis=1), (steps > 0).any(axis=1)
    (test,), (variance,), (noise,) = map(np.flatnonzero, (falls & rises, rises & ~falls, ~falls & ~rises))
    bias = abs(curves + curves[variance] + curves[noise] - curves[test]).max(axis=1).argmin()
    (training,) = set(np.flatnonzero(falls & ~rises)) - {bias}
    indexes = {
        "test": test,
        "test:test-error-always-falls": training,
        "test:variance-for-test-error": variance,
        "variance": variance,
        "variance:bias-variance-swapped": bias,
        "variance:noise-for-variance": noise,
        "bias": bias,
        "bias:bias-variance-swapped": variance,
        "bias:bias-for-training-error": training,
        "training": training,
        "training:training-error-u-shaped": test,
        "training:bias-for-training-error": bias,
    }
    return {name: index + 1 for name, index in indexes.items()}


def enumerate_test_mse(truth, mean, variance, noise):
    """Return the mean squared error over two equally likely predictions and two equally likely responses."""
    signs = np.array([-1, 1])
    return np.mean((truth + np.sqrt(noise) * signs[:, None] - mean - np.sqrt(variance) * signs) ** 2)


def compare_methods(means, variances, mse, training_mse, truth, noise, direction):
    if truth is not None:
        truths = [truth]
    elif noise is not None:
        truths = np.roots([1, -2 * means[0], means[0] ** 2 + variances[0] + noise - mse]).real
    else:
        truths = means[0] + np.sqrt(mse - variances[0]) * np.linspace(-0.9, 0.9, 6)
    answers = [
        enumerate_test_mse(
            value, means[1], variances[1], max(0, mse - enumerate_test_mse(value, means[0], variances[0], 0))
        )
        for value in truths
        if direction == "unknown" or (means[0] > value) == (direction == "high")
    ]
    unbiased_noise = mse - variances[0]
    return {
        "mse": np.mean(answers) if np.ptp(answers) < 1e-5 * max(answers) else None,
        "mse:same-bias": enumerate_test_mse(means[0], means[0], variances[1], unbiased_noise),
        "mse:first-unbiased": enumerate_test_mse(means[0], means[1], variances[1], unbiased_noise),
        "mse:proportional-to-variance": mse / variances[0] * variances[1],
        "mse:training-for-test": training_mse,
        "mse:both-variances": np.mean(answers) + variances[0],
    }


def tradeoff_statements(
    truth, means, variances, mse, adjustment, floor_threshold, mse_threshold, gain_threshold
):
    noise = mse - enumerate_test_mse(truth, means[0], variances[0], 0)

    def compute_mse(index, shift=0, variance_factor=1):
        return enumerate_test_mse(truth, means[index] + shift, variances[index] * variance_factor, noise)

    errors = means - truth
    variance_order = np.sign(variances[0] - variances[2])
    differences = {
        "floor": enumerate_test_mse(truth, truth, 0, noise) - floor_threshold,
        "comparison": compute_mse(1) - compute_mse(2),
        "mse": compute_mse(3) - mse_threshold,
        "dominant": compute_mse(3, variance_factor=0) - compute_mse(3, shift=-errors[3]),
        "averaging": compute_mse(2) - compute_mse(2, variance_factor=0.25) - gain_threshold,
        "shift": compute_mse(1, shift=-adjustment if errors[1] > 0 else adjustment) - compute_mse(1),
        "flexibility": variance_order * (variance_order == np.sign(abs(errors[2]) - abs(errors[0]))),
    }
    return {"statements": build_claim_truths(differences)}


def select_method_by_bic(responses):
    x, y = np.repeat(np.arange(len(responses)), responses.shape[1]), responses.ravel()
    gamma = sm.GLM(y, np.vander(x, 2), sm.families.Gamma(sm.families.links.Log())).fit()
    scores = {
        "linear": sm.OLS(y, np.vander(x, 2)).fit().bic,
        "quadratic": sm.OLS(y, np.vander(x, 3)).fit().bic,
        "glm": gamma.bic_llf,
    }
    leaves = DecisionTreeRegressor(max_leaf_nodes=3).fit(x[:, None], y).apply(x[:, None])
    scores["tree"] = sm.OLS(y, 1.0 * (leaves[:, None] == np.unique(leaves))).fit().bic
    return min(scores, key=scores.get)


def choose_method(goal, responses):
    by_goal = {"effects": "linear", "factors": "glm", "rules": "tree", "accuracy": "ensemble"}
    method = select_method_by_bic(responses) if len(responses) else by_goal[goal]

    def is_other_method(option):
        return option != method and "unsound" not in option

    return {
        "method": method,
        "method:least-squares-fits-any-shape": "linear-unsound",
        "method:training-error-as-evidence": "quadratic-unsound",
        "method:positive-needs-a-glm": "glm-unsound",
        "method:curve-needs-a-tree": "tree-unsound",
        "method:flexible-is-always-better": "ensemble-unsound",
        "method:spread-misread": lambda option: (option == "glm") != (method == "glm"),
        "method:mean-misread": is_other_method,
        "method:goal-misread": is_other_method,
    }

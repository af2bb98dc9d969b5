"""Independent keys for the categorical kinds. Each oracle has the name of its kind."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from scipy.special import expit, logit, softmax
from sklearn.metrics import precision_score, recall_score, zero_one_loss

from tests.kinds.oracles._claims import build_claim_truths
from tests.kinds.oracles.glm import fit_model

LINKS = {
    "logit": sm.families.links.Logit(),
    "probit": sm.families.links.Probit(),
    "cloglog": sm.families.links.CLogLog(),
}


def odds(slopes, intercept, at, step, known):
    first = intercept + slopes @ at if known is None else logit(known)
    second = first + slopes @ [step, known is not None][: len(slopes)]
    ratio = np.exp(second) / np.exp(first)
    return {
        "odds": np.exp(first),
        "chance": expit(first),
        "ratio": ratio,
        "versus": ratio,
        "second": expit(second),
    }


def compare_links(links, line, x0, source, known, change):
    eta = float(LINKS[source](known)) if source else np.polyval(line[::-1], x0)
    z = round(eta + np.copysign(1e-9, eta), 2)  # the table's row, with halves away from zero
    eta = z if source == "probit" else eta
    probabilities = {name: float(link.inverse(eta)) for name, link in LINKS.items()}
    if len(change):
        probabilities["second"] = float(LINKS[links[0]].inverse(eta + change.prod()))
    return probabilities | {"eta": eta, "probit": round(stats.norm.cdf(z), 4)}


def two_by_two(totals, events, reported):
    def fit_coefficients(counts, z):
        cells = np.column_stack([counts, totals - counts])
        return fit_model(sm.GLM(cells, sm.add_constant(z), family=sm.families.Binomial())).params

    if reported is not None:
        expected = reported * events[0] / (totals[0] - events[0])
        count = optimize.brentq(lambda count: count - expected * (totals[1] - count), 0, totals[1])
        events = np.array([events[0], round(count)])
        return {"missing": events[1], "recoded": fit_coefficients(events, [1, 0])[0]}
    intercept, slope = fit_coefficients(events, [0, 1])
    return {"intercept": intercept, "slope": slope, "ratio": np.exp(slope)}


def nominal(lines, reference, target, x0, rival, step, at_crossing):
    if at_crossing:
        padded = np.insert(lines, reference, 0, axis=0)
        x0 = np.polynomial.Polynomial(padded[target] - padded[rival]).roots()[0]
    initial, shifted = (
        softmax(np.insert(lines @ [1, x][: lines.shape[1]], reference, 0)) for x in (x0, x0 + step)
    )
    return {
        "crossing": x0,
        "chance": initial[target],
        "ratio": shifted[target] / shifted[rival] / (initial[target] / initial[rival]),
    }


def ordinal(model, cuts, slope, sign, x0, target, scores):
    """Each printed equation is linear in the probabilities, which also add up to 1."""
    size = len(cuts) + 1
    current_category, next_category, ones = (
        np.eye(size - 1, size),
        np.eye(size - 1, size, 1),
        np.ones((size - 1, size)),
    )
    numerator, denominator = {
        "cumulative": (np.tril(ones), np.triu(ones, 1)),
        "adjacent": (current_category, next_category),
        "continuation": (current_category, np.triu(ones, 1)),
    }[model]
    equations = np.vstack(
        [numerator - np.exp(cuts + sign * slope * x0)[:, None] * denominator, np.ones(size)]
    )
    probabilities = np.linalg.solve(equations, np.eye(size)[-1])
    return {"chance": probabilities[target - 1], "score": scores @ probabilities if len(scores) else None}


def goodness_of_fit(sizes, events, chances, coefficients, groups):
    cells = np.column_stack([events, sizes - events, sizes * chances, sizes * (1 - chances)])
    if groups:
        order = np.argsort(chances)
        labels = (sizes[order].cumsum() - 1) * groups // sizes.sum()
        cells = np.array([cells[order][labels == group].sum(axis=0) for group in range(groups)])
    statistic = stats.chisquare(cells[:, :2].ravel(), cells[:, 2:].ravel()).statistic
    df = groups - 2 if groups else len(sizes) - coefficients
    return {
        "statistic": statistic,
        "df": df,
        "reject": stats.chi2.sf(statistic, df) < 0.05,
        "reject:wrong-df": stats.chi2.sf(statistic, len(cells) - 1) < 0.05,
    }


def confusion_matrix(counts, scores, outcomes, threshold, summary):
    if len(summary):
        size, positives, sensitivity, error = summary
        equations = [[1, 1, 1, 1], [1, 1, 0, 0], [1 - sensitivity, -sensitivity, 0, 0], [0, 1, 1, 0]]
        counts = np.linalg.solve(equations, [size, positives, 0, error * size])
    pair = ([1, 1, 0, 0], [1, 0, 1, 0]) if len(counts) else (outcomes, (scores > threshold).astype(int))
    weights = counts if len(counts) else None
    return {
        "sensitivity": recall_score(*pair, zero_division=np.nan, sample_weight=weights),
        "specificity": recall_score(*pair, zero_division=np.nan, pos_label=0, sample_weight=weights),
        "precision": precision_score(*pair, zero_division=np.nan, sample_weight=weights),
        "error": zero_one_loss(*pair, sample_weight=weights),
    }


def naive_bayes(weights, having, present, target, counted):
    probabilities = having / weights[:, None] if counted else having
    joint = weights * stats.bernoulli.pmf(present, probabilities).prod(axis=1)
    posterior = joint / joint.sum()
    factors = stats.bernoulli.pmf(present, probabilities)
    return {
        "posterior": posterior[target],
        "class": posterior.argmax(),
        "class:dropped-prior": factors.prod(axis=1).argmax(),
        "class:added-likelihoods": (weights * factors.sum(axis=1)).argmax(),
        "class:absent-as-present": (weights * probabilities.prod(axis=1)).argmax(),
        "class:absent-ignored": (weights * (probabilities**present).prod(axis=1)).argmax(),
    }


def qda(shape, prior, means, covariances, at):
    if len(shape):
        classes, size = shape.astype(int)
        return {"parameters": classes * (size + int(np.arange(1, size + 1).sum()))}
    log_densities = [
        stats.multivariate_normal(*parameters).logpdf(at)
        for parameters in zip(means, covariances, strict=True)
    ]
    scores = np.log([prior, 1 - prior]) + log_densities
    pooled = np.average(covariances, axis=0, weights=[prior, 1 - prior])
    pooled_log_densities = [stats.multivariate_normal(mean, pooled).logpdf(at) for mean in means]
    return {
        "logit": scores[0] - scores[1],
        "posterior": softmax(scores)[0],
        "class": scores.argmax(),
        "class:dropped-prior": np.argmax(log_densities),
        "class:dropped-log-variance": (scores + np.log(np.linalg.det(covariances)) / 2).argmax(),
        "class:pooled-variance": (np.log([prior, 1 - prior]) + pooled_log_densities).argmax(),
    }


def score_cases(link, intercept, edges, effects, slope, slope_unit, indicator_effect, cases, cutoff):
    bands = np.eye(len(edges) + 1)[np.digitize(cases[:, 0], edges), 1:]
    design = np.column_stack([np.ones(len(cases)), bands, cases[:, 1] / slope_unit, cases[:, 2]])
    eta = design @ [intercept, *effects, slope, indicator_effect]
    probabilities = LINKS[link].inverse(eta)
    if cutoff is not None:
        return {"flagged": (probabilities > cutoff).sum()}
    if link == "probit":  # as read from the table, with halves away from zero
        probabilities = stats.norm.cdf((eta + np.copysign(1e-9, eta)).round(2)).round(4)
    return {"probability": probabilities[0], "gap": probabilities[0] - probabilities[-1]}


def recover_coefficients(inputs, probabilities, x0, target):
    intercept, slope = np.linalg.solve(np.vander(inputs, increasing=True), logit(probabilities))
    return {
        "slope": slope,
        "intercept": intercept,
        "probability": expit(intercept + slope * (x0 or 0)),
        "input": np.roots([slope, intercept - logit(target or 0.5)])[0],
    }


def lrt_from_counts(totals, events):
    def compute_log_likelihood(probabilities):
        return events @ stats.bernoulli.logpmf(1, probabilities + 0 * events) + (
            totals - events
        ) @ stats.bernoulli.logpmf(0, probabilities + 0 * events)

    def count_rejections(value, extra_df=0):
        return sum(value > stats.chi2.isf([0.05, 0.025, 0.01, 0.005], len(totals) - 1 + extra_df).round(3))

    table = np.column_stack([events, totals - events])
    test = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
    null, full = (compute_log_likelihood(cells[:, 0] / totals) for cells in (test.expected_freq, table))
    mistaken_statistics = {
        "forgot-to-double": full - null,
        "doubled-twice": 4 * (full - null),
        "successes-only": 2 * events @ np.log(events / test.expected_freq[:, 0]),
        "null-not-pooled": 2 * (full - compute_log_likelihood(np.mean(events / totals))),
        "null-at-one-half": 2 * (full - compute_log_likelihood(0.5)),
    }
    return {
        "null": null,
        "full": full,
        "statistic": test.statistic,
        "conclusion": count_rejections(test.statistic),
        "conclusion:groups-for-df": count_rejections(test.statistic, extra_df=1),
        **{f"conclusion:{name}": count_rejections(value) for name, value in mistaken_statistics.items()},
    }


def missing_coefficients(slope, cases, probabilities, target):
    design, target_row = sm.add_constant(cases[:, 1:], has_constant="add"), np.r_[1, target[1:]]
    is_determined = np.linalg.matrix_rank(np.vstack([design, target_row])) == np.linalg.matrix_rank(design)
    offsets = logit(probabilities) - slope * cases[:, 0]
    nearest = np.abs(design - target_row).sum(axis=1).argmin()
    if is_determined:
        eta = target_row @ np.linalg.lstsq(design, offsets)[0] + slope * target[0]
        base_x = target_row @ np.linalg.lstsq(design, cases[:, 0])[0]
    else:
        eta, base_x = offsets[nearest] + slope * target[0], cases[nearest, 0]
    shift = slope * (target[0] - base_x)
    return {
        "probability": expit(eta) if is_determined else None,
        "probability:ignored-indicators": expit(offsets[nearest] + slope * target[0]),
        "probability:odds-ratio-as-risk-ratio": expit(eta - shift) * np.exp(shift),
        "probability:missing-as-zero": expit(slope * target[0]),
        "probability:shift-subtracted": expit(eta - 2 * shift),
    }


def output_statements(
    estimates,
    errors,
    deviances,
    x0,
    step,
    probability_threshold,
    ratio_threshold,
    aic_threshold,
    intercept_threshold,
):
    def compute_odds(x, z):
        return np.exp(estimates @ [1, x, z])

    truths = build_claim_truths(
        {
            "wald": 0.05 - stats.chi2.sf((estimates[1] / errors[1]) ** 2, 1),
            "probability": expit(estimates @ [1, x0, 1]) - probability_threshold,
            "ratio": compute_odds(step, 0) / compute_odds(0, 0) - ratio_threshold,
            "deviance": 0.01 - stats.chi2.sf(deviances[0] - deviances[1], 2),
            "aic": sm.tools.eval_measures.aic(-deviances[1] / 2, None, 3) - aic_threshold,
            "recoded": np.log(compute_odds(0, 1)) - intercept_threshold,
            "risk": expit(estimates[2]) / expit(0) - np.exp(estimates[2]),
        }
    )
    return {"statements": truths}


def classify_then_score(coefficients, groups, cutoff, costs):
    predictions = expit(np.c_[np.ones(len(groups)), groups[:, :2]] @ coefficients) > cutoff
    predicted, observed = np.repeat(predictions, 2), np.tile([True, False], len(groups))
    weights = groups[:, 2:].ravel()
    return {
        "positives": weights @ predicted,
        "sensitivity": recall_score(observed, predicted, sample_weight=weights),
        "specificity": recall_score(~observed, ~predicted, sample_weight=weights),
        "cost": zero_one_loss(
            observed, predicted, normalize=False, sample_weight=weights * np.where(observed, *costs)
        ),
    }

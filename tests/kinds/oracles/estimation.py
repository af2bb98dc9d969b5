"""Independent keys for the estimation kinds, from numerical optimization, quadrature and enumeration."""

from itertools import product

import numpy as np
from scipy import optimize, special, stats

NODES, WEIGHTS = special.roots_legendre(120)
SCORE_STEP = 1e-5


def find_root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-14, rtol=1e-13)


def find_positive_root(function, low=1e-6, high=1e9):
    return np.exp(find_root(lambda log_value: function(np.exp(log_value)), np.log(low), np.log(high)))


def maximize_likelihood(loglikelihood, low=1e-4, high=1e9):
    def compute_score(value):
        return loglikelihood(value * (1 + SCORE_STEP)) - loglikelihood(value * (1 - SCORE_STEP))

    return find_positive_root(compute_score, low, high)


def integrate(function, low, high):
    return (high - low) / 2 * WEIGHTS @ function(low + (high - low) * (NODES + 1) / 2)


def integrate_maximum(function, n):
    """Return the mean of `function` of the maximum of `n` standard uniform values."""
    return integrate(lambda x: function(x) * stats.beta.pdf(x, n, 1), 0, 1)


def moments(variant, losses, shape, estimate, counts, width, n, loss_sum, square_sum, threshold):
    if variant == "scale":
        return {variant: losses.mean() / stats.lomax.mean(shape)}
    if variant == "missing":
        expected = stats.lomax.mean(shape, scale=estimate)
        return {variant: find_positive_root(lambda loss: np.mean([*losses, loss]) - expected)}
    if variant == "shape":
        return {
            variant: find_positive_root(lambda a: stats.gamma.std(a) / a - stats.variation(losses), high=1e14)
        }
    if variant == "grouped":
        histogram = stats.rv_histogram((counts, width * np.arange(len(counts) + 1.0)), density=False)
        return {variant: stats.expon.sf(threshold, scale=histogram.mean())}
    average = loss_sum / n

    def compute_moment_error(alpha):
        first, second = (alpha * special.beta(order + 1, alpha - order) for order in (1, 2))
        return second / first**2 - square_sum / n / average**2

    alpha = find_root(compute_moment_error, 2 + 1e-9, 100)
    tail = stats.lomax.sf(threshold, alpha, scale=average / stats.lomax.mean(alpha))
    return {"tail": tail, "ratio": tail / stats.expon.sf(threshold, scale=average)}


def percentile_matching(variant, losses, percents):
    levels = percents / 100
    percentiles = np.quantile(losses, levels, method="weibull")
    if variant == "missing":
        return {variant: losses[losses > percentiles[0]].min()}
    if len(levels) == 1:
        theta = percentiles[0] / stats.expon.ppf(levels[0])
        return {"mean": theta, "ratio": theta / losses.mean()}
    family = stats.weibull_min if variant == "weibull" else stats.fisk
    shape = find_positive_root(
        lambda c: np.ptp(np.log(family.ppf(levels, c))) - np.ptp(np.log(percentiles)), 0.01, 1e6
    )
    return {"weibull": shape, "loglogistic": shape, "scale": percentiles[0] / family.ppf(levels[0], shape)}


def mle(variant, losses, n, minimum, loss_sum, log_sum, threshold):
    if variant == "weibull":
        return {
            variant: maximize_likelihood(lambda scale: stats.weibull_min.logpdf(losses, 2, scale=scale).sum())
        }
    if variant == "uniform":
        return {variant: stats.uniform.mean(*stats.uniform.fit(losses, floc=0))}
    if variant == "shifted":
        return {variant: stats.expon.fit(losses)[1]}
    if variant == "missing":
        return {
            variant: find_positive_root(lambda y: max(*losses, y) - 2 * np.mean([*losses, y]), losses.max())
        }
    # A sample whose losses all equal the geometric mean has the same likelihood.
    shape = maximize_likelihood(
        lambda b: np.log(stats.pareto.pdf(np.exp(log_sum / n), b, scale=minimum)), 0.01, 40
    )
    moment_shape = (
        find_root(lambda b: stats.pareto.mean(b, scale=minimum) - loss_sum / n, 1 + 1e-13, 100)
        if variant == "gap"
        else 0
    )
    return {
        "shape": shape,
        "tail": stats.pareto.sf(threshold, shape, scale=minimum),
        "gap": shape - moment_shape,
    }


def mle_incomplete(variant, payments, censored_count, max_payment, deductible, counts, width):
    if variant == "grouped":
        edges = np.array([0, width, 2 * width, np.inf])
        return {
            variant: maximize_likelihood(
                lambda mean: counts @ np.log(-np.diff(np.exp(-edges / mean))), width / 20, width * 1e5
            )
        }
    losses, limit = payments + deductible, max_payment + deductible
    n = len(losses) + censored_count

    def compute_loglikelihood(log_density, log_survival):
        return log_density(losses).sum() + censored_count * log_survival(limit) - n * log_survival(deductible)

    if variant == "pareto":
        return {
            variant: maximize_likelihood(
                lambda a: compute_loglikelihood(
                    lambda x: np.log(a) - (a + 1) * np.log(x), lambda x: -a * np.log(x)
                )
            )
        }
    mean = maximize_likelihood(
        lambda m: compute_loglikelihood(lambda x: stats.expon.logpdf(x, scale=m), lambda x: -x / m)
    )

    def identify_likelihood(exact_losses, capped_count, truncation):
        """Return the option "k-T" of the likelihood exp(-T / theta) / theta^k, from two of its values."""
        first, second = (
            stats.expon.logpdf(exact_losses, scale=scale).sum()
            + capped_count * stats.expon.logsf(limit, scale=scale)
            - (len(exact_losses) + capped_count) * stats.expon.logsf(truncation, scale=scale)
            for scale in (1, 2)
        )
        return f"{round((first / 2 - second) / np.log(2))}-{-first:.4f}"

    recorded = [*losses, *[limit] * censored_count]
    if variant == "likelihood":
        return {
            "likelihood": identify_likelihood(losses, censored_count, deductible),
            "likelihood:counted-censored-in-divisor": identify_likelihood(recorded, 0, deductible),
            "likelihood:dropped-censored-rows": identify_likelihood(losses, 0, deductible),
            "likelihood:ignored-truncation": identify_likelihood(losses, censored_count, 0),
            "likelihood:ignored-both": identify_likelihood(recorded, 0, 0),
        }
    return {
        "mean": mean,
        "gap": mean - np.mean(recorded),
        "limit": (mean * len(losses) - payments.sum()) / censored_count + deductible,
    }


def bias_mse(population, multiplier, theta, n, values, probabilities):
    if population == "table":
        theta = values @ probabilities
        outcomes, weights = np.maximum.outer(values, values), np.outer(probabilities, probabilities)
    elif population == "pairs":
        theta = float(np.cov(values, aweights=probabilities, ddof=0))
        outcomes = np.var(np.meshgrid(values, values), axis=0, ddof=1)
        weights = np.outer(probabilities, probabilities)
    elif population == "uniform":
        outcomes, weights = theta * (NODES + 1) / 2, WEIGHTS * stats.beta.pdf((NODES + 1) / 2, n, 1)
    else:
        nodes, weights = special.roots_genlaguerre(3, n - 1)
        outcomes = theta * nodes / n
    constant = theta / np.average(outcomes, weights=weights)
    mse, unbiased_mse = (
        np.average((c * outcomes - theta) ** 2, weights=weights) for c in (multiplier, constant)
    )
    bias = np.average(multiplier * outcomes - theta, weights=weights)
    return {"bias": bias, "mse": mse, "constant": constant, "ratio": mse / unbiased_mse}


def combine(first_variance, second_variance, bias, covariance):
    errors = np.array([[first_variance, covariance], [covariance, second_variance]]) + np.outer(
        [0, bias], [0, bias]
    )
    solution = np.linalg.solve(errors, np.ones(2))
    weights = solution / solution.sum()
    mse = weights @ errors @ weights
    return {"weight": weights[0], "variance": second_variance, "mse": mse, "efficiency": mse / first_variance}


def consistency(variant, statistics, multipliers, offsets, offset, tolerance, n):
    if variant == "size":
        sizes = np.arange(1, offset / tolerance + 2)
        biases = (sizes + offset) / sizes * stats.beta.mean(sizes, 1) - 1
        return {variant: sizes[biases < tolerance - 1e-12][0]}
    if variant == "ratio":
        return {variant: stats.uniform.var(scale=2) / n / stats.beta.var(n, 1, scale=(n + 1) / n)}
    sizes = np.array([3, 7, 1e9])
    unbiased, asymptotic, converging = set(), set(), set()
    for name, statistic, multiplier, shift in zip("abc", statistics, multipliers, offsets, strict=True):
        means, variances = stats.beta.stats(sizes if statistic == "maximum" else np.ones(3), 1)
        errors = np.abs(multiplier * (sizes + shift) / sizes * means - 1)
        variance = variances[-1] / (sizes[-1] if statistic == "mean" else 1)
        for group, value in ((unbiased, errors.max()), (asymptotic, errors[-1]), (converging, variance)):
            if value < 1e-5:
                group.add(name)
    return {
        "unbiased": unbiased,
        "unbiased:limit-for-every-n": asymptotic,
        "unbiased:consistent-means-unbiased": asymptotic & converging,
        "asymptotic": asymptotic,
        "asymptotic:required-every-n": unbiased,
        "asymptotic:required-convergence": asymptotic & converging,
        "consistent": asymptotic & converging,
        "consistent:unbiased-means-consistent": unbiased,
        "consistent:biased-means-inconsistent": unbiased & converging,
        "consistent:ignored-variance-limit": asymptotic,
        "consistent:ignored-bias-limit": converging,
    }


def information(variant, family, theta, constant, n, variance, target):
    # The score is linear in a sufficient statistic, so two points with its mean and variance give Var(score).
    statistic, log_density, function = {
        "normal": (
            lambda: stats.norm.stats(theta, constant),
            lambda x, t: -((x - t) ** 2) / (2 * constant**2),
            np.exp,
        ),
        "bernoulli": (
            lambda: stats.bernoulli.stats(theta),
            lambda x, t: x * np.log(t) + (1 - x) * np.log(1 - t),
            lambda t: t / (1 - t),
        ),
        "poisson": (lambda: stats.poisson.stats(theta), lambda x, t: x * np.log(t) - t, lambda t: np.exp(-t)),
        "gamma": (
            lambda: stats.gamma.stats(constant, scale=theta),
            lambda x, t: -constant * np.log(t) - x / t,
            lambda t: constant * t**2,
        ),
        "power": (
            lambda: stats.expon.stats(scale=1 / theta),
            lambda x, t: np.log(t) - (t - 1) * x,
            lambda t: t / (t + 1),
        ),
    }[family]
    center, spread = statistic()
    step = 1e-20  # of a complex-step derivative
    scores = log_density(center + np.sqrt(spread) * np.array([-1, 1]), theta + step * 1j).imag / step
    unit_information = np.mean(scores**2)
    if variant == "size":
        return {variant: np.ceil(1 / (unit_information * target**2) * (1 - 1e-12))}
    bound = 1 / (n * unit_information)
    return {
        "information": n * unit_information,
        "bound": bound,
        "efficiency": bound / (variance or 1),
        "function": (function(theta + step * 1j).imag / step) ** 2 * bound,
    }


def estimate_from_extreme(family, k, losses):
    """Return the theta at which the sufficient extreme's mean, by quadrature, equals its observed value."""
    is_maximum = family == "bounded"

    def compute_mean(theta):
        model, parameters = {
            "bounded": (stats.powerlaw, (k + 1, 0, theta)),
            "shifted": (stats.expon, (theta, k)),
            "threshold": (stats.pareto, (k, 0, theta)),
        }[family]
        # The extreme's quantile at level u, with u = v^4 to smooth the singularity at 0.
        nodes = (NODES + 1) / 2
        quantiles = (model.ppf if is_maximum else model.isf)(nodes ** (4 / len(losses)), *parameters)
        return WEIGHTS @ (2 * nodes**3 * quantiles)

    return find_positive_root(lambda theta: compute_mean(theta) - (max if is_maximum else min)(losses))


def sufficiency(variant, family, constant, claims, losses, other_losses):
    k = constant
    if variant == "unbiased":
        return {variant: estimate_from_extreme(family, k, losses)}
    compute_log_density = {
        "gamma": lambda x, t: stats.gamma.logpdf(x, k + 1, scale=t),
        "weibull": lambda x, t: stats.weibull_min.logpdf(x, 2, scale=np.sqrt(t / k)),
        "pareto": lambda x, t: stats.pareto.logpdf(x, t / 20, scale=k),
        "inverse": lambda x, t: stats.invgamma.logpdf(x, 1, scale=k * t),
        "bounded": lambda x, t: stats.powerlaw.logpdf(x, k + 1, scale=t),
        "shifted": lambda x, t: stats.expon.logpdf(x, t, k),
        "threshold": lambda x, t: stats.pareto.logpdf(x, k, scale=t),
    }[family]
    thetas = np.arange(20.5, 70)[:, None]

    def compute_loglikelihoods(sample):
        return compute_log_density(np.array(sample), thetas).sum(axis=1)

    if variant == "match":
        first = compute_loglikelihoods(losses)
        low = k * (1 + 1e-9) if family == "pareto" else 1e-3
        return {
            variant: find_positive_root(
                lambda y: np.diff((compute_loglikelihoods([*other_losses, y]) - first)[[0, -1]])[0], low
            )
        }
    sample = [30, 40, 60]
    reference = compute_loglikelihoods(sample)
    # Each sample shares only the named statistic with `sample`.
    samples = {
        "sum": [35, 45, 50],
        "squares": [35, 45, np.sqrt(2850)],
        "product": [36, 40, 50],
        "reciprocals": [36, 45, 40],
        "maximum": [35, 45, 60],
        "minimum": [30, 45, 50],
        "median": [35, 40, 50],
        "ordered": [60, 30, 40],
    }

    def is_sufficient(name):
        other, is_possible = compute_loglikelihoods(samples[name]), np.isfinite(reference)
        return (
            np.array_equal(np.isfinite(other), is_possible)
            and np.ptp(other[is_possible] - reference[is_possible]) < 1e-8
        )

    sufficient = list(filter(is_sufficient, samples))
    key = sufficient[0]
    truths = {name: name in sufficient for name in ("median", "ordered")} | {
        "mean": key == "sum",
        "moments": key == "sum",
        "extreme": key == "minimum",
        "transformed": True,
        "mle": True,
    }
    true_claims = {claim for claim in claims if truths[claim]}
    return {
        "statistic": key,
        "statistic:always-the-sum": "sum",
        "statistic:ignored-support": "product",
        "statistic:used-parameter-free-factor": "product",
        "statistic:extreme-with-fixed-support": "maximum",
        "statistic:wrong-extreme": "minimum" if key == "maximum" else "maximum",
        "claims": true_claims,
        "claims:always-the-sum": (true_claims | {"mean", "moments"}) & set(claims) - {"extreme"},
        "claims:moment-estimator-as-mle": (true_claims | {"moments"}) & set(claims),
        "claims:only-one-sufficient-statistic": true_claims - {"transformed", "ordered"},
    }


def mvue(variant, values, known_mean):
    n, value_sum = len(values), values.sum()
    if variant == "zero":
        return {
            variant: stats.poisson.pmf(0, 1)
            * stats.poisson.pmf(value_sum, n - 1)
            / stats.poisson.pmf(value_sum, n)
        }
    # A U-statistic that is a function of the sufficient statistic is the best unbiased estimator.
    pairs = np.array([(values[i], values[j]) for i, j in product(range(n), repeat=2) if i != j])
    return {
        "variance": np.mean(np.diff(pairs) ** 2) / 2,
        "square": pairs.prod(axis=1).mean(),
        "known": stats.norm.fit(values, floc=known_mean)[1] ** 2,
        "bound": values.max() / integrate_maximum(lambda x: x, n),
        "missing": values.max(),
        "rate": 1 / value_sum / stats.invgamma.mean(n),
        "gap": stats.expon.var(scale=values.mean()) - value_sum**2 / stats.gamma.moment(2, n),
    }


def kernel(kernel, losses, bandwidth, x):
    support = {"loc": losses - bandwidth, "scale": 2 * bandwidth}
    family, shapes = (stats.uniform, ()) if kernel == "uniform" else (stats.triang, (0.5,))
    density, cdf = family.pdf(x, *shapes, **support).mean(), family.cdf(x, *shapes, **support).mean()
    return {
        "density": density,
        "cdf": cdf,
        "kernels": density - stats.uniform.pdf(x, **support).mean(),
        "empirical": cdf - np.mean(losses <= x),
        "missing": next(loss for loss in losses if abs(loss - x) < bandwidth),
    }

"""Severity keys from scipy's distributions, quadrature, root finding and enumeration."""

from functools import cache
from itertools import pairwise

import mpmath
import numpy as np
from scipy import optimize, special, stats

NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(200)
UNIT_NODES, UNIT_WEIGHTS = (NODES + 1) / 2, NODE_WEIGHTS / 2


@cache
def _build_model(family, alpha, theta):
    if family in ("exponential", "uniform"):
        return {"exponential": stats.expon, "uniform": stats.uniform}[family](scale=theta)
    return {"pareto": stats.lomax, "single-pareto": stats.pareto}[family](alpha, scale=theta)


def _compute_expectation(model, function, kinks=()):
    """Integrate `function` of the quantile at tail probability t^4 over t, between the `kinks`."""
    edges = sorted({0, 1, *(model.sf(kink) ** 0.25 for kink in kinks)})
    result = 0
    for low, high in pairwise(edges):
        t = low + (high - low) * UNIT_NODES
        result += (high - low) * UNIT_WEIGHTS @ (function(model.isf(t**4)) * 4 * t**3)
    return result


def _find_root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-12)


def _read_normal_tail(z):
    return 1 - round(special.ndtr(np.sign(z) * np.floor(abs(z) * 100 + 0.5 + 1e-9) / 100), 4)


def distribution(variant, alpha, theta, loss_mean, median, variance, threshold, probability):
    match variant:
        case "quantile":
            return {"quantile": stats.lomax.ppf(probability, alpha, scale=theta)}
        case "density":
            z, weights = special.roots_laguerre(20)
            x, weights = theta * z, weights * z ** (alpha - 1)
            return {"variance": np.cov(x, aweights=weights, ddof=0)}
        case "gamma-moments":
            shape = _find_root(lambda a: a * (loss_mean / a) ** 2 - variance, 0.5, 50)
            return {"tail": stats.gamma.sf(threshold, shape, scale=loss_mean / shape)}
        case "sum":
            return {"tail": stats.chi2.sf(2 * threshold / theta, 2 * alpha)}
        case "deductible":
            log_scale = _find_root(lambda t: np.log(stats.expon.var(scale=np.exp(t)) / variance), -30, 30)
            return {"deductible": stats.expon.ppf(probability, scale=np.exp(log_scale))}
        case "pareto-moments":
            shape = _find_root(
                lambda a: stats.lomax.mean(a) ** 2 / stats.lomax.var(a) - loss_mean**2 / variance, 2.01, 20
            )
            quantile = stats.lomax.ppf(probability, shape) * loss_mean / stats.lomax.mean(shape)
            exponential_quantile = stats.expon.ppf(probability, scale=loss_mean)
            return {"quantile": quantile, "quantile-ratio": quantile / exponential_quantile}
        case "lognormal":
            sigma = _find_root(lambda s: stats.lognorm.mean(s, scale=median) - loss_mean, 1e-3, 6)
            return {
                "lognormal": _read_normal_tail(
                    special.ndtri(stats.lognorm.cdf(threshold, sigma, scale=median))
                )
            }
    pareto_tail = stats.lomax.sf(threshold, alpha, scale=loss_mean / stats.lomax.mean(alpha))
    return {"ratio": pareto_tail / stats.expon.sf(threshold, scale=loss_mean)}


def _identify_family(function, theta):
    """Return the family whose quantiles are proportional to those of `function` of an exponential."""
    levels = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    quantiles = np.sort(function(stats.expon.ppf(levels, scale=theta)))
    candidates = {
        "weibull": stats.weibull_min.ppf(levels, 0.5),
        "single-pareto": stats.pareto.ppf(levels, 10 / theta),
        "pareto": stats.lomax.ppf(levels, 10 / theta),
        "inverse-exponential": stats.invgamma.ppf(levels, 1),
        "uniform": levels,
    }
    (family,) = (name for name, values in candidates.items() if np.ptp(np.log(quantiles / values)) < 1e-8)
    return family


def _identify_families(function, theta):
    functions = {
        "power": lambda x: x**2,
        "exponential": lambda x: np.exp(x / 10),
        "shifted-exponential": lambda x: np.expm1(x / 10),
        "reciprocal": lambda x: 1 / x,
        "decay": lambda x: np.exp(-x / theta),
    }
    is_power, is_rising = function in ("power", "reciprocal"), function not in ("reciprocal", "decay")
    names = {(1, 1): "power", (1, 0): "reciprocal", (0, 1): "exponential", (0, 0): "decay"}
    substitutes = {
        "family": function,
        "family:shift-misread": "shifted-exponential" if function == "exponential" else "exponential",
        "family:sign-of-exponent": names[is_power, not is_rising],
        "family:power-and-exponential-confused": names[not is_power, is_rising],
    }
    return {part: _identify_family(functions[name], theta) for part, name in substitutes.items()}


def transform(variant, alpha, theta, multiplier, function, inflation, years, threshold, probability):
    def compute_tail(factor):
        return stats.lomax.sf(threshold / factor, alpha, scale=theta)

    match variant:
        case "scale":
            return {"tail": compute_tail(1 + inflation)}
        case "family":
            return _identify_families(function, min(theta, 100))
        case "power":
            return {"mean": stats.weibull_min.mean(1 / alpha, scale=multiplier * theta**alpha)}
        case "density":
            ends = threshold * np.array([1 - 1e-6, 1 + 1e-6])
            return {"density": np.diff(stats.expon.cdf(np.log(ends / multiplier) * alpha))[0] / np.ptp(ends)}
        case "growth":
            return {"expectation": stats.pareto.mean(alpha, scale=multiplier)}
        case "reciprocal":
            return {"cdf": stats.invgamma.cdf(threshold, 1, scale=multiplier / theta)}
        case "factor":
            force = _find_root(lambda t: compute_tail(np.exp(t * years)) - probability, -10, 10)
            return {"factor": np.exp(force * years), "rate": np.expm1(force)}
    return {"ratio": compute_tail((1 + inflation) ** years) / compute_tail(1)}


def mixture(variant, weights, means, loss_mean, threshold, probability, alpha, theta):
    if variant == "point-mass":
        mean, variance = stats.gamma.stats(alpha, scale=theta)
        return {"zero-variance": probability * variance + stats.bernoulli.var(probability) * mean**2}
    if variant == "weight":
        weights = np.linalg.solve([[1, 1], means], [1, loss_mean])
    joint, variances = weights * stats.expon.sf(threshold, scale=means), stats.expon.var(scale=means)
    variance = weights @ variances + np.cov(means, aweights=weights, ddof=0)
    excesses = [
        _compute_expectation(stats.expon(scale=mean), lambda x: np.maximum(x - threshold, 0), (threshold,))
        for mean in means
    ]
    return {
        "excess": weights @ excesses / joint.sum(),
        "tail": joint.sum(),
        "posterior": joint[1] / joint.sum(),
        "mean": np.average(means, weights=weights),
        "variance": variance,
        "ratio": variance / stats.expon.var(scale=weights * means).sum(),
    }


def limited_mean(variant, family, alpha, theta, values, probabilities, limit, upper_limit, share):
    if variant == "implied-layer":
        # An exponential's loss elimination ratio equals its distribution function.
        theta = limit / stats.expon.ppf(share)

    def compute_layer(low, high):
        if family == "table":
            return probabilities @ (np.clip(values, low, high) - low)
        model = _build_model(family, alpha, theta)
        return _compute_expectation(model, lambda x: np.clip(x, low, high) - low, (low, high))

    mean = compute_layer(0, np.inf)
    if variant == "cap":
        cap = theta * np.exp(_find_root(lambda t: compute_layer(0, theta * np.exp(t)) - share * mean, -9, 6))
        return {"cap": cap, "increase": compute_layer(cap, 2 * cap)}
    lower = compute_layer(0, limit)
    if not upper_limit:
        return {"limited": lower, "elimination": 1 - compute_layer(limit, np.inf) / mean}
    layer = compute_layer(limit, upper_limit)
    return {"layer": layer, "ratio": 1 + layer / lower}


def payment(
    variant, family, alpha, theta, mu, sigma, deductible, coinsurance, maximum_payment, inflation, target
):
    if variant == "lognormal":
        # The size-biased lognormal gives the share of the expected dollars above the deductible.
        count_z, dollar_z = (np.log(deductible) - np.array([mu, mu + sigma**2])) / sigma
        mean = stats.lognorm.mean(sigma, scale=np.exp(mu))
        return {"lognormal": mean * _read_normal_tail(dollar_z) - deductible * _read_normal_tail(count_z)}
    model, maximum = _build_model(family, alpha, theta), maximum_payment or np.inf

    def compute_moment(order=1, d=deductible, growth=1 + inflation):
        kinks = (d / growth, (d + maximum / coinsurance) / growth)
        return _compute_expectation(
            model, lambda x: np.clip(coinsurance * (growth * x - d), 0, maximum) ** order, kinks
        )

    match variant:
        case "per-loss":
            return {"mean": compute_moment()}
        case "per-payment":
            return {"mean": compute_moment() / model.sf(deductible / (1 + inflation))}
        case "sd":
            return {"sd": np.sqrt(compute_moment(2) - compute_moment() ** 2)}
        case "deductible":
            return {"deductible": _find_root(lambda d: np.log(compute_moment(d=d) / target), 0, 15 * theta)}
    return {"growth": compute_moment() / compute_moment(growth=1)}


def _rank_models(variant, models, shapes, scales):
    """Compare the logarithms of the densities at a point so remote that only the tails matter."""
    with mpmath.workdps(150):
        scores = []
        for model, shape, scale in zip(models, shapes, scales, strict=True):
            z = mpmath.mpf(10) ** 100 / scale
            kernels = {
                "pareto": -(shape + 1) * mpmath.log(1 + z),
                "weibull": (shape - 1) * mpmath.log(z) - z**shape,
                "gamma": (shape - 1) * mpmath.log(z) - z,
            }
            scores.append(kernels[model])
    select, select_opposite = (np.argmax, np.argmin) if variant == "heaviest" else (np.argmin, np.argmax)
    indexes = {
        "model": select(scores),
        "model:hazard-direction-reversed": select_opposite(scores),
        "model:scale-only": select(scales),
        "model:shape-only": select_opposite(shapes),
    }
    return {part: f"model-{index + 1}" for part, index in indexes.items()}


def tail(
    variant, family, alpha, theta, threshold, probability, loss_mean, mean_excess, models, shapes, scales
):
    def compute_mean_above(model, x):
        return _compute_expectation(model, lambda loss: loss * (loss > x), [x]) / model.sf(x)

    if len(models):
        return _rank_models(variant, models, shapes, scales)
    if variant == "fit":
        candidates = (
            _build_model("pareto", shape, loss_mean / stats.lomax.mean(shape)) for shape in range(2, 11)
        )
        model = next(
            m for m in candidates if np.isclose(compute_mean_above(m, threshold), threshold + mean_excess)
        )
    else:
        model = _build_model(family, alpha, theta)
    if variant == "excess":
        return {"excess": compute_mean_above(model, threshold) - threshold}
    tail_mean, exponential = (
        compute_mean_above(model, model.ppf(probability)),
        _build_model("exponential", 0, model.mean()),
    )
    return {
        "quantile": model.ppf(probability),
        "tail-mean": tail_mean,
        "gap": tail_mean - compute_mean_above(exponential, exponential.ppf(probability)),
    }


def aggregate(count_family, sizes, count_parameters, means, sds, threshold, probability):
    def compute_moments(family, *parameters):
        """Enumerate the count, and mix the first two raw moments of a sum of that many claims."""
        total_mean = total_variance = 0
        for mean, sd, *arguments in zip(means, sds, *parameters, strict=True):
            center, variance = family.stats(*arguments)
            spread = 40 * np.sqrt(variance) + 40
            n = np.arange(max(0, int(center - spread)), center + spread)
            masses = family.pmf(n, *arguments)
            group_mean = masses @ (n * mean)
            total_mean += group_mean
            total_variance += masses @ (n * sd**2 + (n * mean - group_mean) ** 2)
        return total_mean, total_variance

    if count_family == "negative-binomial":
        mean, variance = compute_moments(stats.nbinom, sizes, 1 / (1 + count_parameters))
    else:
        mean, variance = compute_moments(stats.binom, sizes, count_parameters)
    return {
        "mean": mean,
        "variance": variance,
        "tail": _read_normal_tail((threshold - mean) / np.sqrt(variance)),
        "margin": round(special.ndtri(probability or 0.5), 3) * np.sqrt(variance),
        "ratio": np.sqrt(variance / compute_moments(stats.poisson, sizes * count_parameters)[1]),
    }

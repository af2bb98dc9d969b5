"""Independent keys for the order-statistic kinds, from beta distributions, enumeration and quadrature."""

from itertools import count, product
from math import comb, exp, inf, prod

import numpy as np
from scipy import special, stats
from scipy.integrate import quad


def distribution(variant, family, scales, size, rank, threshold, probability):
    """The cdf of the value at rank k of n, applied to that value, is beta with parameters k and n - k + 1."""
    model = {"uniform": stats.uniform, "exponential": stats.expon, "weibull": stats.rayleigh}[family]
    if family == "weibull":  # a Weibull with shape 2 is a Rayleigh with its scale over sqrt(2)
        scales = scales / np.sqrt(2)
    cdfs = model.cdf(threshold, scale=scales)

    def compute_percentile(rank):
        return model.ppf(special.betaincinv(rank, size - rank + 1, probability), scale=scales[0])

    match variant:
        case "extreme":
            answer = special.betaincc(rank, size - rank + 1, cdfs[0])
        case "rank":
            answer = special.betainc(rank, size - rank + 1, cdfs[0])
        case "percentile":
            answer = compute_percentile(rank)
        case "compare":
            answer = compute_percentile(size) - compute_percentile(1)
        case "size":
            answer = next(n for n in count(1) if special.betaincc(n, 1, cdfs[0]) >= probability)
        case _:
            outcomes = np.array(list(product((False, True), repeat=len(cdfs))))
            weights = np.array([prod(np.where(flags, cdfs, 1 - cdfs)) for flags in outcomes])
            is_event = outcomes.sum(axis=1) >= rank
            conditional = np.average(is_event, weights=weights * outcomes.any(axis=1))
            return {variant: weights @ is_event, "conditional": conditional}
    return {variant: answer}


def expectation(variant, scale, size, rank, lower_limit, tolerance):
    def integrate_exponential(rank):
        def compute_integrand(x):
            return x * rank * comb(size, rank) * (1 - exp(-x)) ** (rank - 1) * exp(-x * (size - rank + 1))

        return scale * quad(compute_integrand, 0, inf, epsabs=1e-12)[0]

    def compute_uniform(rank, low, width):
        return stats.beta.mean(rank, size - rank + 1, loc=low, scale=width)

    match variant:
        case "uniform":
            answer = compute_uniform(rank, lower_limit, scale)
        case "uniform-range":
            answer = compute_uniform(size, lower_limit, scale) - compute_uniform(1, lower_limit, scale)
        case "exponential":
            answer = integrate_exponential(rank)
        case "exponential-range":
            answer = integrate_exponential(size) - integrate_exponential(1)
        case "trimmed":
            answer = np.mean([integrate_exponential(rank) for rank in range(2, size)]) - scale
        case "median":
            answer = integrate_exponential(size // 2 + 1) - stats.expon.median(scale=scale)
        case "compare":
            answer = integrate_exponential(rank) - compute_uniform(rank, 0, 2 * scale)
        case _:
            sizes = np.arange(1, 10_002)
            answer = sizes[scale - stats.beta.mean(sizes, 1, scale=scale) < tolerance][0]
    return {variant: answer}

"""Independent keys for the Poisson process kinds. Each oracle answers the part named by `variant`."""

from functools import cache

import numpy as np
from scipy import integrate, optimize, stats

SUBUNIT_COUNTS = {"calls": 60, "tows": 60, "claims": 24, "fires": 12, "storms": 12, "breaches": 12}
TOLERANCE = {"xtol": 1e-13}


def find_positive_root(function):
    return np.exp(optimize.brentq(lambda logarithm: function(np.exp(logarithm)), -25, 25, **TOLERANCE))


def compute_arrival_cdf(time, order, rate):
    return stats.gamma.cdf(time, order, scale=1 / rate)


def condition_on_total(window_mean, whole_mean, total_count):
    """Return the window's pmf on 0..`total_count`, by normalizing the joint pmf of two increments."""
    support = np.arange(total_count + 1)
    logarithms = stats.poisson.logpmf(support, window_mean) + stats.poisson.logpmf(
        support[::-1], whole_mean - window_mean
    )
    weights = np.exp(logarithms - logarithms.max())
    return weights / weights.sum()


def counts(variant, scenario, window, rate, count, long_window, long_count, zero_probability):
    short, long = window / SUBUNIT_COUNTS[scenario], long_window / SUBUNIT_COUNTS[scenario]
    answers = {
        "exact": lambda: (
            compute_arrival_cdf(short, count, rate) - compute_arrival_cdf(short, count + 1, rate)
        ),
        "tail": lambda: compute_arrival_cdf(short, count, rate),
        "rate": lambda: find_positive_root(
            lambda value: stats.poisson.pmf(0, value * short) - zero_probability
        ),
        "joint": lambda: (
            stats.poisson.pmf(long_count, rate * long) * stats.binom.pmf(count, long_count, short / long)
        ),
        "gap": lambda: compute_arrival_cdf(long, count, rate) - compute_arrival_cdf(short, count, rate),
    }
    return {variant: answers[variant]()}


def compute_window_answers(early_time, late_time, total_count, count, window_end, type_share):
    """Return the part `window`: None if two rates give different probabilities."""
    inside, outside = min(window_end, late_time) - early_time, max(window_end - late_time, 0)
    support = np.arange(total_count + 1)
    low, high = (
        condition_on_total(type_share * rate * inside, rate * late_time, total_count)
        @ stats.poisson.sf(count - 1 - support, type_share * rate * outside)
        for rate in (0.01, 10)
    )
    share = type_share * (window_end - early_time) / late_time

    def compute_tail(probability, minimum=count):
        return stats.binom.sf(minimum - 1, total_count, probability)

    return {
        "window": low if abs(low - high) < 1e-12 else None,
        "window:estimated-rate": stats.poisson.sf(count - 1, total_count * share),
        "window:type-ignored": compute_tail((window_end - early_time) / late_time),
        "window:exactly": stats.binom.pmf(count, total_count, share),
        "window:tail-off-by-one": compute_tail(share, count + 1),
        "window:outside-share": compute_tail(1 - share),
        "window:window-cut-short": compute_tail(type_share * inside / late_time),
        "window:window-moved-inside": compute_tail(share),
        "window:period-extended": compute_tail(type_share * (window_end - early_time) / window_end),
    }


def conditional(
    variant, late_time, early_time, rate, total_count, count, window_end, type_share, arrival_mean
):
    if variant == "window":
        return compute_window_answers(early_time, late_time, total_count, count, window_end, type_share)
    support = np.arange(total_count + 1)

    def compute_pmf():
        return condition_on_total(rate * early_time, rate * late_time, total_count)

    def compute_arrival_mean(size):
        return stats.beta.mean(count, size - count + 1, scale=late_time)

    answers = {
        "earlier-mean": lambda: compute_pmf() @ support,
        "later-mean": lambda: stats.poisson.mean(rate * (late_time - early_time), loc=total_count),
        "arrival-mean": lambda: compute_arrival_mean(total_count),
        "earlier-count": lambda: compute_pmf()[count],
        "arrival-time": lambda: stats.beta.cdf(early_time / late_time, count, total_count - count + 1),
        "total": lambda: optimize.brentq(
            lambda size: compute_arrival_mean(size) - arrival_mean, count - 0.5, 1e9, **TOLERANCE
        ),
        "ratio": lambda: (
            np.cov(support, aweights=compute_pmf(), ddof=0) / stats.poisson.var(rate * early_time)
        ),
    }
    return {variant: answers[variant]()}


def moments(variant, second_start, first_end, second_end, rate, weight, sum_variance):
    lengths = np.diff([0, second_start, first_end, second_end])
    first, second = np.array([1, 1, 0]), np.array([0, 1, 1])

    def compute_variance(loadings, value=rate):
        return loadings**2 @ stats.poisson.var(value * lengths)

    def compute_second_moment(loadings):
        return compute_variance(loadings) + (loadings @ lengths * rate) ** 2

    answers = {
        "covariance": lambda: (compute_variance(first + second) - compute_variance(first - second)) / 4,
        "product": lambda: (
            (compute_second_moment(first + second) - compute_second_moment(first - second)) / 4
        ),
        "rate": lambda: sum_variance / compute_variance(first + second, 1),
        "combination": lambda: compute_variance(weight * first - second),
        "ratio": lambda: compute_variance(first + second) / compute_variance(first - second),
    }
    return {variant: answers[variant]()}


def waiting_time(variant, scenario, order, rate, time, known_order, moment):
    if variant == "from-variance":
        scale = np.sqrt(moment) / stats.gamma.std(known_order)
    elif variant == "from-second-moment":
        scale = np.sqrt(moment / stats.gamma.moment(2, known_order))
    else:
        scale = SUBUNIT_COUNTS[scenario] / rate
    mean, variance = stats.gamma.stats(order, scale=scale)
    tail, known_tail = stats.gamma.sf(time, [order, known_order], scale=scale)
    return {
        "mean": mean,
        "from-variance": mean,
        "variance": variance,
        "tail": tail,
        "from-second-moment": tail,
        "gap": tail - known_tail,
    }


def race(variant, rate, count, other_rate, other_count, new_rate, run_probability):
    @cache
    def compute_win_probability(first_rate, second_rate, remaining, other_remaining):
        if not (remaining and other_remaining):
            return float(not remaining)
        outcomes = [
            compute_win_probability(first_rate, second_rate, remaining - 1, other_remaining),
            compute_win_probability(first_rate, second_rate, remaining, other_remaining - 1),
        ]
        return (first_rate * outcomes[0] + second_rate * outcomes[1]) / (first_rate + second_rate)

    answers = {
        "run": lambda: compute_win_probability(rate, other_rate, count, 1),
        "race": lambda: compute_win_probability(rate, other_rate, count, other_count),
        "rate": lambda: find_positive_root(
            lambda value: compute_win_probability(rate, value, count, 1) - run_probability
        ),
        "gap": lambda: (
            compute_win_probability(new_rate, other_rate, count, other_count)
            - compute_win_probability(rate, other_rate, count, other_count)
        ),
    }
    return {variant: answers[variant]()}


def list_support(mean):
    return np.arange(int(mean + 12 * mean**0.5 + 150))


def compute_thinned_pmf(count, mean, share):
    """Return P(`count` events are kept), by averaging a binomial over the whole count."""
    support = list_support(mean)
    return stats.binom.pmf(np.asarray(count)[..., None], support, share) @ stats.poisson.pmf(support, mean)


def thinning(
    variant,
    rate,
    share,
    period,
    count,
    observed_count,
    zero_probability,
    size_mean,
    threshold,
    other_rate,
    other_share,
    specialist_minutes,
    trainee_minutes,
):
    mean, lower_counts = rate * period, np.arange(count)

    def compute_total():
        support = list_support(mean) + observed_count
        logarithms = stats.poisson.logpmf(support, mean) + stats.binom.logpmf(
            observed_count, support, 1 - share
        )
        return np.average(support, weights=np.exp(logarithms - logarithms.max()))

    def compute_merged_tail():
        first = compute_thinned_pmf(lower_counts, mean, share)
        second = compute_thinned_pmf(lower_counts, other_rate * period, other_share)
        return 1 - np.convolve(first, second)[:count].sum()

    def compare_routing_rules():
        first_total = 60 / rate + np.average(
            [specialist_minutes, trainee_minutes], weights=[share, 1 - share]
        )
        return abs(first_total - stats.geom.mean(share) * 60 / rate - specialist_minutes)

    answers = {
        "total": compute_total,
        "type": lambda: compute_thinned_pmf(count, mean, share),
        "size": lambda: (
            1 - compute_thinned_pmf(lower_counts, mean, stats.expon.sf(threshold, scale=size_mean)).sum()
        ),
        "share": lambda: optimize.brentq(
            lambda value: compute_thinned_pmf(0, mean, value) - zero_probability, 0, 1, **TOLERANCE
        ),
        "merged": compute_merged_tail,
        "routing": compare_routing_rules,
    }
    return {variant: answers[variant]()}


def nonhomogeneous(variant, initial_rate, slope, break_time, later_rate, start, end, count, target_mean):
    def integrate_rate(low, high):
        return integrate.quad(
            lambda t: initial_rate + slope * t if t <= break_time else later_rate,
            low,
            high,
            points=[break_time],
        )[0]

    answers = {
        "mean": lambda: integrate_rate(start, end),
        "exact": lambda: stats.poisson.pmf(count, integrate_rate(start, end)),
        "arrival": lambda: stats.gamma.sf(integrate_rate(start, end), count),
        "end": lambda: (
            break_time
            + find_positive_root(lambda length: integrate_rate(start, break_time + length) - target_mean)
        ),
        "ratio": lambda: integrate_rate(break_time, end) / integrate_rate(start, break_time),
    }
    return {variant: answers[variant]()}


def compound(
    variant,
    month_count,
    rate,
    amounts,
    probabilities,
    size_mean,
    size_sd,
    deductible,
    total_variance,
    threshold,
    multiplier,
    expense,
):
    if deductible:
        nodes, weights = np.polynomial.laguerre.laggauss(3)
        paid_share = stats.expon.sf(deductible, scale=size_mean)
        amounts, probabilities = np.r_[0, size_mean * nodes], np.r_[1 - paid_share, paid_share * weights]
    elif size_sd:
        amounts, probabilities = np.array([size_mean - size_sd, size_mean + size_sd]), np.array([0.5, 0.5])

    def compute_moments(payments, value=rate):
        """Return the mean and variance of the total, as a sum of one Poisson count for each payment."""
        means, variances = stats.poisson.stats(value * month_count * probabilities)
        return payments @ means, payments**2 @ variances

    if variant == "rate":
        return {"rate": total_variance / compute_moments(amounts, 1)[1]}
    mean, variance = compute_moments(amounts)
    z = np.floor(100 * (threshold - mean) / variance**0.5 + 0.5 + 1e-9) / 100
    return {
        "mean": mean,
        "variance": variance,
        "sd": variance**0.5,
        "tail": round(stats.norm.sf(z), 4),
        "ratio": compute_moments(multiplier * amounts + expense)[1] / variance,
    }


def mixed(
    variant, year_count, low_rate, high_rate, high_share, shape, scale, count, count_mean, count_variance
):
    if variant == "shape":
        return {"shape": count_mean / stats.nbinom.mean(1, count_mean / count_variance)}
    if variant == "gamma-variance":
        return {variant: stats.nbinom.var(shape, 1 / (1 + scale * year_count))}
    if variant == "gamma-count":
        rates = np.linspace(0, stats.gamma.isf(1e-14, shape, scale=scale), 20_001)
        densities = stats.poisson.pmf(count, rates * year_count) * stats.gamma.pdf(rates, shape, scale=scale)
        return {variant: integrate.simpson(densities, x=rates)}
    support = list_support(high_rate * year_count)
    high = high_share * stats.poisson.pmf(support, high_rate * year_count)
    pmf = high + (1 - high_share) * stats.poisson.pmf(support, low_rate * year_count)
    return {
        "class-variance": np.cov(support, aweights=pmf, ddof=0),
        "class-count": pmf[count],
        "posterior": high[count] / pmf[count],
        "gap": pmf[0] - stats.poisson.pmf(0, pmf @ support),
    }

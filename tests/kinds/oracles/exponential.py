"""Independent keys for the exponential kinds, by quadrature and root finding."""

from math import exp, inf, prod, sqrt

from scipy import stats
from scipy.integrate import quad
from scipy.optimize import brentq


def integrate_tail(function, scale, start=0):
    """Return the integral of `function` from `start` to infinity, with time in units of `scale`."""
    return scale * quad(lambda t: function(start + scale * t), 0, inf, epsabs=1e-12, epsrel=1e-10)[0]


def compute_conditional_moment(function, age, means, weights=(1,)):
    """Return E[function(T) | T > age] for a mixture of exponentials with `means` and `weights`."""

    def compute_density(t):
        return sum(weight * exp(-t / mean) / mean for weight, mean in zip(weights, means, strict=True))

    numerator = integrate_tail(lambda t: function(t) * compute_density(t), max(means), age)
    return numerator / integrate_tail(compute_density, max(means), age)


def compute_conditional_survival(mean, age, end):
    tails = [integrate_tail(lambda t: exp((age - t) / mean), mean, start) for start in (max(age, end), age)]
    return tails[0] / tails[1]


def memoryless(variant, mean, other_mean, age, span, probability, horizon):
    if variant == "survival":
        return {variant: compute_conditional_survival(mean, age, age + span)}
    if variant in ("lifetime", "remaining"):
        lifetime = compute_conditional_moment(float, age, [mean])
        return {"lifetime": lifetime, "remaining": lifetime - age}
    if variant == "gap":
        used = compute_conditional_survival(mean, age, age + span)
        return {variant: used - compute_conditional_survival(other_mean, 0, span)}
    if variant == "mixture":
        weights = [probability, 1 - probability]
        return {variant: compute_conditional_moment(float, age, [mean, other_mean], weights) - age}
    mean = brentq(lambda scale: exp(-span / scale) - probability, span / 10, span * 1000)
    if variant == "hazard":
        return {variant: 1 / compute_conditional_moment(float, 0, [mean])}

    def compute_first_end_mean(first_mean):
        return compute_mean_end_time([first_mean, other_mean], 1)

    first_mean, mean = mean, compute_first_end_mean(mean)

    def compute_answer(age):
        if variant.endswith("survival"):
            return compute_conditional_survival(mean, age, horizon + age * (variant == "further-survival"))
        lifetime = compute_conditional_moment(float, age, [mean])
        if variant == "total-deviation":
            return sqrt(compute_conditional_moment(lambda t: (t - lifetime) ** 2, age, [mean]))
        return lifetime - age * (variant == "remaining-mean")

    # The answer is determined if two different unrecorded ages give the same value.
    first, second = compute_answer(0), compute_answer(span)
    answer = first if abs(first - second) < 1e-6 * first else None
    if variant.endswith("survival"):
        survival = stats.expon(scale=mean).sf
        return {
            "probability": answer,
            "probability:assumed-new": survival(horizon),
            "probability:span-as-age": survival(horizon) / survival(span),
            "probability:extra-span": survival(horizon + span),
            "probability:first-cause-only": stats.expon.sf(horizon, scale=first_mean),
            "probability:ending-probability": stats.expon.cdf(horizon, scale=mean),
        }
    return {
        "time": answer,
        "time:assumed-age-zero": mean,
        "time:added-span": compute_conditional_moment(float, span, [mean]),
        "time:mean-from-complement": compute_first_end_mean(span / stats.expon.ppf(probability)),
        "time:gave-median": stats.expon.median(scale=mean),
        "time:first-cause-only": first_mean,
    }


def compute_rank_probability(means, is_first):
    """Return the probability that the time with mean `means[0]` is the least, or else the greatest."""

    def compute_density(t):
        others = (exp(-t / mean) if is_first else 1 - exp(-t / mean) for mean in means[1:])
        return exp(-t / means[0]) / means[0] * prod(others)

    return integrate_tail(compute_density, min(means) if is_first else means[0])


def compute_mean_end_time(means, rank):
    """Return the mean time of end number `rank`, as the integral of P(fewer than `rank` have ended)."""

    def compute_survival(t):
        counts = [1.0]
        for mean in means:
            running = exp(-t / mean)
            counts = [
                a * running + b * (1 - running) for a, b in zip([*counts, 0], [0, *counts], strict=True)
            ]
        return sum(counts[:rank])

    return integrate_tail(compute_survival, sorted(means)[rank - 1])


def race(variant, means, probability):
    if variant in ("first", "last"):
        return {variant: compute_rank_probability(means, variant == "first")}
    if variant == "backward":
        ratio = brentq(lambda ratio: compute_rank_probability([1, ratio], True) - probability, 0.005, 200)
        return {variant: ratio * means[0]}
    ends = [compute_mean_end_time(means, rank) for rank in range(1, len(means) + 1)]
    return {
        "minimum": ends[0],
        "second": ends[1],
        "maximum": ends[-1],
        "gap": ends[1] - ends[0],
        "stages": sum(ends),
        "compare": sum(ends) / ends[-1],
    }

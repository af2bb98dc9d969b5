"""Independent keys for the counts kinds. Each oracle has the name of its kind."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats

from tests.kinds.oracles._claims import build_claim_truths
from tests.kinds.oracles.glm import fit_by_group, fit_model

COUNTS = np.arange(400)


def poisson_probability(slope, x, claims, at_least, exposure, intercept, reference):
    if len(reference):
        reference_mean = optimize.brentq(
            lambda mean: stats.poisson.pmf(0, mean) - reference[2], 0, 50, xtol=1e-15
        )
        intercept = np.log(reference_mean / reference[1]) - slope * reference[0]
    mean = np.exp(intercept + slope * x + np.log(exposure))
    probability = stats.poisson.sf(claims - 1, mean) if at_least else stats.poisson.pmf(claims, mean)
    return {"mean": mean, "probability": probability}


def overdispersion(summary, groups, se):
    if len(summary):
        pearson, _, row_count, predictors = summary
        df = row_count - predictors - 1
    else:
        fit = fit_by_group(groups, sm.families.Poisson())
        pearson, df = fit.pearson_chi2, fit.df_resid
    return {"pearson": pearson, "dispersion": pearson / df, "se": np.sqrt((se or 0) ** 2 * pearson / df)}


def negative_binomial(parameters, mean, dispersion, reference, claims):
    if len(parameters):
        return {
            "variance": stats.nbinom.var(*parameters),
            "probability": stats.nbinom.pmf(claims, *parameters),
            "ratio": stats.nbinom.pmf(claims, *parameters)
            / stats.poisson.pmf(claims, stats.nbinom.mean(*parameters)),
        }
    if len(reference):
        family = sm.families.NegativeBinomial
        dispersion = optimize.brentq(
            lambda a: family(alpha=a).variance(reference[0]) - reference[1],
            1e-18,
            1e18,
            xtol=1e-24,
            maxiter=500,
        )
    distribution = stats.nbinom(1 / dispersion, 1 / (1 + dispersion * mean))
    assert np.isclose(distribution.mean(), mean)
    return {
        "variance": distribution.var(),
        "probability": distribution.pmf(claims),
        "ratio": distribution.pmf(claims) / stats.poisson.pmf(claims, mean),
    }


def zero_modified(model, share, rate, claims, low_rate):
    base = stats.poisson.pmf(COUNTS, rate)
    if model == "hurdle":
        base[0] = 0
    probabilities = share * stats.poisson.pmf(COUNTS, low_rate) + (1 - share) * base / base.sum()
    mean = probabilities @ COUNTS
    return {
        "probability": probabilities[claims],
        "mean": mean,
        "variance": probabilities @ (COUNTS - mean) ** 2,
    }


def log_linear(layers, row, column):
    layer_count, row_count, column_count = layers.shape
    layer, i, j = (index.ravel() for index in np.indices(layers.shape))
    design = np.c_[
        np.eye(layer_count * row_count)[layer * row_count + i],
        np.eye(layer_count * column_count)[layer * column_count + j][
            :, np.arange(layer_count * column_count) % column_count > 0
        ],
    ]
    fit = fit_model(sm.GLM(layers.ravel(), design, family=sm.families.Poisson()))
    return {
        "cell": fit.mu.reshape(layers.shape)[-1, row, column],
        "pearson": fit.pearson_chi2,
        "residual": fit.resid_pearson.reshape(layers.shape)[-1, row, column],
        "df": fit.df_resid,
    }


def tweedie(compound, tweedie):
    if len(tweedie):
        mean, power, phi = tweedie
        family = sm.families.Tweedie(var_power=power)
        # The saturated model puts all its probability on a zero response, so the deviance gives the mass.
        zero = np.exp(-family.deviance(np.zeros(1), np.array([mean])) / (2 * phi))
        return {"variance": phi * family.variance(mean), "zero": zero}
    rate, shape, scale = compound
    frequency, severity = stats.poisson(rate), stats.gamma(shape, scale=scale)
    return {
        "mean": frequency.mean() * severity.mean(),
        "variance": frequency.mean() * severity.var() + frequency.var() * severity.mean() ** 2,
        "zero": frequency.pmf(0),
    }


def output_statements(
    n,
    estimates,
    errors,
    pearson,
    x0,
    exposure,
    mean_threshold,
    claim_threshold,
    percent_threshold,
    dispersion_threshold,
    intercept_threshold,
):
    base, other = (stats.poisson(np.exp(estimates @ [1, x0, z] + np.log(exposure))) for z in (0, 1))
    wald_statistics = (estimates / errors) ** 2
    truths = build_claim_truths(
        {
            "mean": other.mean() - mean_threshold,
            "claim": base.sf(0) - claim_threshold,
            "percent": 100 * abs(other.mean() / base.mean() - 1) - percent_threshold,
            "wald": 0.05 - stats.chi2.sf(wald_statistics[1], 1),
            "quasi": 0.05 - stats.chi2.sf(wald_statistics[2] * (n - 3) / pearson, 1),
            "dispersion": pearson - dispersion_threshold * (n - 3),
            "months": np.log(base.mean() / (12 * exposure)) - estimates[1] * x0 - intercept_threshold,
        }
    )
    return {"statements": truths}


def compare_fits(counts, row, column):
    rows, columns = np.indices(counts.shape).reshape(2, -1)
    design = np.c_[np.eye(counts.shape[0])[rows], np.eye(counts.shape[1])[columns, 1:]]
    additive, poisson = (
        fit_model(sm.GLM(counts.ravel(), design, family=family)).mu.reshape(counts.shape)[row, column]
        for family in (sm.families.Gaussian(), sm.families.Poisson())
    )
    return {"additive": additive, "poisson": poisson, "gap": poisson - additive}

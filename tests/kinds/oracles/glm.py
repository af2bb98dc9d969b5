"""Independent keys for the glm kinds. Each oracle has the name of its kind."""

import warnings
from functools import cache
from math import lgamma

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special, stats
from statsmodels.tools import eval_measures
from statsmodels.tools.sm_exceptions import DomainWarning

links = sm.families.links
LINKS = {"identity": links.Identity, "log": links.Log, "inverse": links.InversePower, "root": links.Sqrt}
ALL_LINKS = LINKS | {"logit": links.Logit, "probit": links.Probit}
FAMILIES = {
    "normal": sm.families.Gaussian(),
    "poisson": sm.families.Poisson(),
    "tweedie": sm.families.Tweedie(var_power=1.5),
    "gamma": sm.families.Gamma(),
    "inverse-gaussian": sm.families.InverseGaussian(),
    "bernoulli": sm.families.Binomial(),
}
# Values that each described response can take.
RESPONSES_BY_SUPPORT = {
    (-1.5, 0, 1.5): ["reserve-change", "profit", "premium-change"],
    (0, 1, 2): ["claims", "calls", "endorsements"],
    (0.5, 1.5): ["severity", "delay", "legal-cost"],
    (0, 1): ["renewal", "fraud", "lawsuit"],
    (0, 0.5, 1.5): ["annual-loss", "pure-premium", "loss-ratio"],
}
SUPPORTS = {  # narrowest first
    "bernoulli": lambda y: stats.bernoulli.pmf(y, 0.5) > 0,
    "poisson": lambda y: stats.poisson.pmf(y, 1) > 0,
    "gamma": lambda y: stats.gamma.pdf(y, 2) > 0,
    "tweedie": lambda y: y >= 0,
    "normal": np.isfinite,
}
EFFECT_SCALES = {  # the function of the mean that each effect changes by a constant
    "adds": lambda mu: mu,
    "multiplies": np.log,
    "adds-to-reciprocal": np.reciprocal,
    "multiplies-odds": lambda mu: np.log(np.abs(mu / (1 - mu))),
    "shifts-normal-score": stats.norm.ppf,
}
FUNCTIONS = {
    "log": np.log,
    "root": np.sqrt,
    "square": np.square,
    "cube-root": np.cbrt,
    "reciprocal": np.reciprocal,
    "inverse-square": lambda mu: mu**-2,
    "decay": lambda mu: np.exp(-mu),
    "parabola": lambda mu: (mu - 5) ** 2,
    "sine": np.sin,
    "plus-reciprocal": lambda mu: mu + 9 / mu,
    "distance": lambda mu: abs(mu - 4),
}
DENSITIES = {
    "exponential": lambda y, a: stats.expon.logpdf(y, scale=1 / a),
    "geometric": lambda y, a: stats.geom.logpmf(np.arange(len(y)) + 1, a),
    "bernoulli": lambda y, a: stats.bernoulli.logpmf([0, 1], a),
    "normal": stats.norm.logpdf,
    "shape-two": lambda y, a: stats.gamma.logpdf(y, 2, scale=1 / a),
    "uniform": lambda y, a: stats.uniform.logpdf(y, scale=a),
    "shifted-exponential": stats.expon.logpdf,
    "pareto-threshold": lambda y, a: stats.pareto.logpdf(y, 2, scale=a),
    "cauchy": stats.cauchy.logpdf,
    "laplace": stats.laplace.logpdf,
}


def compute_derivative(function, point, step):
    return (
        8 * (function(point + step) - function(point - step))
        - function(point + 2 * step)
        + function(point - 2 * step)
    ) / (12 * step)


def compute_second_derivative(function, point, step):
    return compute_derivative(lambda value: compute_derivative(function, value, step), point, step)


def build_model(y, design, family, link):
    # Links such as the identity can leave the family's range, though not on these data.
    with warnings.catch_warnings(action="ignore", category=DomainWarning):
        options = {"var_power": 1.5} if family == "tweedie" else {}
        return sm.GLM(y, design, family=type(FAMILIES[family])(LINKS[link](), check_link=False, **options))


def fit_model(model):
    with warnings.catch_warnings(action="ignore"):  # statsmodels warns of a perfect fit, which is valid here
        return model.fit(scale=1.0, tol=1e-12)


def fit_by_group(groups, family):
    design = np.repeat(np.eye(len(groups)), list(map(len, groups)), axis=0)
    return fit_model(sm.GLM(np.concatenate(list(groups)), design, family=family))


def choose_family_link(response, effect, means, variances, functions):
    if len(means):
        matching_families = [
            n
            for n, f in FAMILIES.items()
            if n != "bernoulli" and np.ptp(variances / f.variance(means)) < 1e-9
        ]
        grid = np.linspace(0.1, 12, 200)
        slopes = {name: np.diff(FUNCTIONS[name](grid)) for name in functions}

        def is_proportional(values, family):
            return np.ptp(values / FAMILIES[family].variance(means)) < 1e-9

        def is_smooth(name):  # at a corner, the slope jumps however small the step is
            values = FUNCTIONS[name](np.arange(1, 12, 1e-3))
            return np.abs(np.diff(values, 2)).max() < 1e-4

        def is_canonical(link, variance_values):
            function = {"inverse-root": links.Power(-0.5), "inverse-square": links.InverseSquared()}.get(link)
            products = (function or LINKS[link]()).deriv(means) * variance_values
            return np.allclose(products, products[0], rtol=1e-9, atol=0)

        link_names = ("identity", "log", "inverse-root", "inverse", "inverse-square")
        return {
            "canonical": next(link for link in link_names if is_canonical(link, variances)),
            "canonical:log-is-always-canonical": "log",
            "canonical:reciprocal-of-variance": lambda link: is_canonical(link, variances * means),
            "canonical:sd-for-variance": lambda link: is_canonical(link, np.sqrt(variances)),
            "canonical:costs-must-be-gamma": "inverse",
            "canonical:normal-by-default": "identity",
            "pattern": matching_families[0],
            "pattern:sd-for-variance": lambda family: is_proportional(np.sqrt(variances), family),
            "pattern:normal-by-default": "normal",
            "pattern:rising-means-poisson": "poisson",
            "pattern:costs-must-be-gamma": "gamma",
            "valid": {name for name in functions if len(set(np.sign(slopes[name]))) == 1},
            "valid:non-monotone-link": lambda names: names == set(filter(is_smooth, functions)),
            "valid:link-must-increase": {name for name in functions if (slopes[name] > 0).all()},
        }
    values = np.array(next(values for values, names in RESPONSES_BY_SUPPORT.items() if response in names))
    keys = {"family": next(name for name, is_supported in SUPPORTS.items() if is_supported(values).all())}
    keys |= {
        "family:gamma-with-zeros": lambda family: family == "gamma" and values.min() == 0,
        "family:gamma-with-negatives": lambda family: family == "gamma" and values.min() < 0,
        "family:normal-by-default": "normal",
        "family:poisson-for-any-response": "poisson",
        "family:tweedie-without-zeros": lambda family: family == "tweedie" and values.min() > 0,
        "link:log-by-habit": "log",
        "link:no-link": "identity",
        "link:probability-link-for-amount": lambda link: link == "logit" and keys["family"] != "bernoulli",
        # The default link of a statsmodels family is the canonical one.
        "link:link-must-be-canonical": lambda link: type(FAMILIES[keys["family"]].link) is ALL_LINKS[link],
    }
    if effect:
        mu = np.linspace(0.1, 0.9, 9)
        keys["link"] = next(
            name for name, link in ALL_LINKS.items() if np.allclose(link()(mu), EFFECT_SCALES[effect](mu))
        )
    return keys


def compute_variance_at_theta(family, k, theta):
    """Return the variance of the scipy distribution whose natural parameter is `theta`."""
    return {
        "poisson": lambda: stats.poisson(k * np.exp(theta)),
        "binomial": lambda: stats.binom(k, special.expit(theta)),
        "negative-binomial": lambda: stats.nbinom(k, -np.expm1(theta)),
        "gamma": lambda: stats.gamma(k, scale=-1 / theta / k),
        "inverse-gaussian": lambda: stats.invgauss((-2 * theta) ** -0.5 / k, scale=k),
    }[family]().var()


def exponential_family(family, known, parameter, densities, theta_value):
    k, a, y = known, parameter, np.array([0.0, 1.0] if family == "binomial" else [1.0, 2.0])
    log_density, phi, s = {
        "poisson": lambda: (stats.poisson.logpmf(y, k * a), 1, y * np.log(k) - np.log([1, 2])),
        "binomial": lambda: (stats.binom.logpmf(y, k, a), 1, np.log(special.comb(k, y))),
        "negative-binomial": lambda: (stats.nbinom.logpmf(y, k, a), 1, np.log(special.comb(y + k - 1, y))),
        "gamma": lambda: (
            stats.gamma.logpdf(y, k, scale=a / k),
            1 / k,
            k * np.log(k * y) - np.log(y) - lgamma(k),
        ),
        "inverse-gaussian": lambda: (
            stats.invgauss.logpdf(y, a / k, scale=k),
            1 / k,
            np.log(k / (2 * np.pi * y**3)) / 2 - k / (2 * y),
        ),
    }[family]()
    theta, minus_b = np.polyfit(y, phi * (log_density - s), 1)
    with np.errstate(invalid="ignore"):
        cumulants = {
            "poisson": k * np.exp(theta),
            "binomial": k * np.log1p(np.exp(theta)),
            "negative-binomial": -k * np.log1p(-np.exp(theta)),
            "gamma": -np.log(-theta),
            "inverse-gaussian": -np.sqrt(-2 * theta),
        }

    def compute_log_densities(name):
        return np.array([DENSITIES[name](np.linspace(0.05, 1, 20), alpha) for alpha in (0.25, 0.65)])

    def is_linear_on_support(name):
        values = compute_log_densities(name)
        first, second = values[:, np.isfinite(values).all(axis=0)]
        return np.allclose(np.diff(first - second, 2), 0)

    fixed_support = {name for name in densities if np.isfinite(compute_log_densities(name)).all()}
    linear = set(filter(is_linear_on_support, densities))

    cumulant = next(name for name, value in cumulants.items() if np.isclose(value, -minus_b))
    return {
        "natural": theta,
        "variance": None if theta_value is None else compute_variance_at_theta(family, k, theta_value),
        "cumulant": cumulant,
        "cumulant:cumulant-sign": f"minus-{cumulant}",
        "cumulant:other-family": lambda name: name in cumulants and name != cumulant,
        "members": fixed_support & linear,
        "members:support-depends-on-parameter": linear,
        "members:fixed-support-is-enough": fixed_support,
    }


def mean_variance(family, mean, theta, dispersion, reference, averaged):
    if theta is not None:
        b = {
            "gamma": lambda t: -np.log(-t),
            "inverse-gaussian": lambda t: -np.sqrt(-2 * t),
            "tweedie": lambda t: -4 / t,
            "normal": lambda t: t**2 / 2,
            "poisson": np.exp,
        }
        step = {"normal": max(1, abs(theta)), "poisson": 0.01}.get(family, theta / 1000)
        return {
            "expected": compute_derivative(b[family], theta, step),
            "variance": dispersion * compute_second_derivative(b[family], theta, step) / averaged,
        }
    variance = FAMILIES[family].variance
    phi = reference[1] / variance(reference[0]) if len(reference) else dispersion
    return {"phi": phi, "variance": phi * variance(mean) / averaged}


def predict(family, link, intercept, effects, slope, group, x, size_slope, size, interaction, dispersion):
    row = [1, *np.eye(len(effects))[group], x, size * 1000 / 100_000, x * (group == len(effects) - 1)]
    mean = LINKS[link]().inverse(np.dot(row, [intercept, *effects, slope, size_slope, interaction]))
    return {"mean": mean, "variance": (dispersion or 1) * FAMILIES[family].variance(mean)}


def solve_for_input(link, coefficients, target, logged_size):
    def compute_residual(x):
        return np.dot([1, x, 1, x][: len(coefficients)], coefficients) - LINKS[link]()(float(target))

    x = optimize.brentq(compute_residual, -1e15, 1e15, maxiter=500)
    return {"input": 100 * np.exp(x) if logged_size else x}


def relativity(family, intercept, effects, slope, groups, x, elasticity, sizes):
    logs = np.log(sizes / 100) if len(sizes) else 0
    etas = intercept + effects[groups.astype(int)] + slope * x + elasticity * logs
    a, b = np.exp(etas - etas.mean())
    variances = FAMILIES[family].variance(np.array([a, b]))
    return {"ratio": b / a, "change": 100 * (b - a) / a, "variances": variances[1] / variances[0]}


def coefficients_from_cells(cells, exposures, standard_error):
    # Each cell is entered as two rows about its mean, so that the fit is not a perfect one.
    size = len(cells)
    design = np.tile(np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]])[:size, :size], (2, 1))
    y = np.concatenate([0.9 * cells, 1.1 * cells])
    if len(exposures):
        model = sm.GLM(y, design, family=sm.families.Poisson(), exposure=np.tile(exposures, 2))
    else:
        model = sm.GLM(y, design, family=sm.families.Gamma(links.Log()))
    estimates = model.fit(tol=1e-12).params
    limit = standard_error and stats.lognorm.ppf(
        stats.norm.cdf(1.96), standard_error, scale=np.exp(estimates[-1])
    )
    return {"main": estimates[1], "interaction": estimates[-1], "limit": limit}


def offset(exposure, coefficients, x, exposures, claims, relativities):
    if len(coefficients):
        return {"expected": np.exp(coefficients @ [1, x] + np.log(exposure))}
    factors = relativities if len(relativities) else np.ones(len(claims))
    model = sm.GLM(
        claims, np.ones(len(claims)), family=sm.families.Poisson(), offset=np.log(exposures * factors)
    )
    fit = fit_model(model)
    return {
        "rate": np.exp(fit.params[0]),
        "expected": fit.predict([1], offset=np.log([exposure * factors[-1]]))[0],
    }


def score_information(theta, family, y, heights, step, confidence):
    if len(heights):
        curve = np.polyfit([-step, 0, step], heights, 2)
        keys = {"score": curve[1], "information": -2 * curve[0], "se": (-2 * curve[0]) ** -0.5}
        if confidence:
            # On a parabola, the Wald limits are where the log-likelihood is z^2 / 2 below its maximum.
            z = round(stats.norm.interval(confidence)[1], 3)
            maximum = np.polyval(curve, np.roots(np.polyder(curve))[0])
            keys["limit"] = theta + np.roots(curve - [0, 0, maximum - z**2 / 2]).max()
        return keys
    model = build_model(y, np.ones(len(y)), family, "identity")
    point = np.array([float(theta)])
    return {
        "score": model.score(point, scale=1.0)[0],
        "information": -model.hessian(point, scale=1.0, observed=False)[0, 0],
        "se": fit_model(model).bse[0],
    }


def irls_step(family, link, x, y, start):
    design = np.column_stack([np.ones(len(x)), x])[:, -len(start) :]
    model = build_model(y, design, family, link)
    glm_family = model.family
    mu = glm_family.fitted(design @ start)
    weights = glm_family.weights(mu)
    if len(x) == 1:
        return {"weight": weights[0], "response": (design @ start + (y - mu) * glm_family.link.deriv(mu))[0]}
    step = np.linalg.solve(-model.hessian(start, scale=1.0, observed=False), model.score(start, scale=1.0))
    return {"weights": weights, "estimates": start + step, "estimate": (start + step)[0]}


def deviance(family, dispersion, likelihoods, y, fits, groups):
    if len(likelihoods):
        return {"deviance": -2 * dispersion * (likelihoods[1] - likelihoods.max())}
    if len(groups):
        value = fit_by_group(
            groups, sm.families.Gamma(links.Log()) if family == "gamma" else FAMILIES[family]
        ).deviance
    else:
        value = FAMILIES[family].deviance(y, fits)
    return {"deviance": value, "scaled": value / dispersion}


def residuals(family, fit, y, pearson, predictor):
    if len(predictor):
        link = sm.families.links.Sqrt() if family == "poisson" else sm.families.links.InversePower()
        fit = link.inverse(predictor[0] + predictor[1] * predictor[2])
    glm_family, mu = FAMILIES[family], np.array([float(fit)])
    standard_deviation = np.sqrt(glm_family.variance(mu))
    observed = mu + pearson * standard_deviation if y is None else np.array([float(y)])
    return {
        "pearson": ((observed - mu) / standard_deviation)[0],
        "deviance": glm_family.resid_dev(observed, mu)[0],
        "anscombe": glm_family.resid_anscombe(observed, mu)[0],
    }


def build_term_blocks(sizes):
    """Return indicator columns for an intercept and slope, each factor, and their interaction."""
    a, b = sizes.astype(int)
    first, second = np.divmod(np.arange(2 * a * b) // 2, b)
    blocks = [np.c_[np.ones(2 * a * b), np.arange(2 * a * b) % 2], np.eye(a)[first], np.eye(b)[second]]
    return [*blocks, np.eye(a * b)[first * b + second]]


def lrt(sizes, values, are_deviances, reduced, full):
    blocks = build_term_blocks(sizes)
    df = np.subtract(*(np.linalg.matrix_rank(np.hstack(blocks[: model + 1])) for model in (full, reduced)))
    deviances = values if are_deviances else -2 * values
    statistic = deviances[reduced] - deviances[full]
    column_counts = [block.shape[1] for block in blocks[reduced + 1 : full + 1]]

    def count_rejections(value, value_df):
        return sum(stats.chi2.sf(value, value_df) < level for level in (0.05, 0.025, 0.01, 0.005))

    return {
        "statistic": statistic,
        "df": df,
        "verdict": count_rejections(statistic, df),
        "verdict:kept-aic-penalty": count_rejections(statistic - 2 * df, df),
        "verdict:forgot-to-double": count_rejections(statistic / 2, df),
        "verdict:doubled-deviances": count_rejections(2 * statistic, df),
        "verdict:variables-for-parameters": count_rejections(statistic, len(column_counts)),
        "verdict:counted-base-levels": count_rejections(statistic, sum(column_counts)),
        # The reversed rule gives the opposite decision at 5%, and no option rejects only at lower levels.
        "verdict:reversed-rule": 4 if statistic < stats.chi2.isf(0.05, df) else 0,
    }


def pseudo_r2(measure, null, saturated, fitted, aic, outcomes, statistic):
    if len(outcomes):
        n = outcomes.sum()
        null = outcomes @ stats.bernoulli.logpmf([1, 0], outcomes[0] / n)
        if len(aic):
            statistic = -2 * null - (aic[0] - 2 * aic[1])
        if measure != "max-scaled":
            return {"null": null, "r2": 1 - (null + statistic / 2) / null}
        null_likelihood, fitted_likelihood = np.exp(np.array([null, null + statistic / 2]) / n)
        return {
            "null": null,
            "r2": (1 - (null_likelihood / fitted_likelihood) ** 2) / (1 - null_likelihood**2),
        }
    if len(aic):
        fitted = -(aic[0] - 2 * aic[1]) / 2
    max_likelihood = 0 if measure == "mcfadden" else saturated
    return {"r2": 1 - (max_likelihood - fitted) / (max_likelihood - null)}


def read_output(estimates, errors, residual_df, alpha, term, filed, pearson):
    if pearson is not None:
        errors = np.sqrt(errors**2 * pearson / residual_df)
    p = stats.chi2.sf((estimates / errors) ** 2, 1)
    margin = round(stats.norm.isf(alpha / 2), 3) * errors[term]
    return {
        "size": residual_df + len(estimates),
        "wald": (estimates[term] - np.log(filed)) ** 2 / errors[term] ** 2,
        "significant": {index for index in range(1, len(p)) if p[index] < alpha},
        "significant:ignored-negative-z": {i for i in range(1, len(p)) if p[i] < alpha and estimates[i] > 0},
        "significant:one-sided-cutoff": {index for index in range(1, len(p)) if p[index] / 2 < alpha},
        "significant:reversed-test": {index for index in range(1, len(p)) if p[index] >= alpha},
        "any": (p[1:] < alpha).any(),
        "relativity": np.exp(estimates[term] + np.array([-margin, margin])),
    }


def is_positive_link(link):
    return (ALL_LINKS[link]().inverse(np.array([-2.0, 2.0])) > 0).all()


@cache
def is_balanced(family, link):
    y = np.array([2.0, 7, 3, 9, 6, 14])
    return np.isclose(
        fit_model(build_model(y, sm.add_constant(np.arange(6.0)), family, link)).mu.sum(), y.sum()
    )


def list_unmet_requirements(model, requirements):
    family, _, link = model.rpartition("-")
    checks = {"positive": lambda: is_positive_link(link), "balanced": lambda: is_balanced(family, link)}
    return [name for name in requirements if not (checks[name]() if name in checks else name == family)]


def canonical_links(families, eta, x, means, requirements, models):
    if len(requirements):
        unmet = {model: list_unmet_requirements(model, requirements) for model in models}
        return {
            "model": next(model for model in models if not unmet[model]),
            "model:any-log-link-balances": lambda name: unmet[name] == ["balanced"] and name.endswith("log"),
            "model:any-link-balances": lambda name: unmet[name] == ["balanced"],
            "model:negative-mean-possible": lambda name: unmet[name] == ["positive"],
            "model:link-sets-variance": lambda name: set(unmet[name]) <= set(FAMILIES),
        }
    default_links = [FAMILIES[family].link for family in families]
    if len(means):
        link = default_links[0]
        return {"third": link.inverse(np.polyval(np.polyfit(x[:2], link(means), 1), x[2]))}
    eta = float(eta)
    fits = np.array([link.inverse(eta) for link in default_links])

    def rank_models(values):
        return "".join(map(str, np.argsort(values)))

    return {
        "mean": fits[0],
        "order": rank_models(fits),
        "order:log-for-gamma": rank_models(np.where(np.array(families) == "gamma", np.exp(eta), fits)),
        "order:applied-link-again": rank_models([link(eta) for link in default_links]),
        "order:reversed-order": rank_models(fits)[::-1],
    }


def link_interaction(means, link, additive_link, standard_error):
    design = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]])
    if additive_link:
        function = LINKS[additive_link]()
        coefficients = np.linalg.solve(design[:3, :3], function(means))
        means = np.append(means, function.inverse(design[3, :3] @ coefficients))
    interactions = {name: np.linalg.solve(design, function()(means))[3] for name, function in LINKS.items()}
    return {
        "cell": means[3],
        "interaction": interactions.get(link),
        "wald": standard_error and interactions[link] / standard_error,
        "link": next((name for name, value in interactions.items() if abs(value) < 1e-12), "none"),
        "link:same-under-every-link": "none",
        "link:log-by-habit": "log",
        "link:identity-by-habit": "identity",
    }


def likelihood_curves(family, n, start, step, estimate_index, curves, null_index):
    ticks = start + step * np.arange(5.0)

    def evaluate_curves(sample_mean):
        # Two observations with this mean stand for the sample, so every function is scaled by n / 2.
        y = sample_mean * np.array([0.5, 1.5])
        model = build_model(y, np.ones(2), family, "identity")
        information = np.array([-model.hessian([tick], scale=1.0, observed=False)[0, 0] for tick in ticks])
        return {
            "likelihood": np.array([model.loglike([tick], scale=1.0) for tick in ticks]),
            "score": np.array([model.score([tick], scale=1.0)[0] for tick in ticks]),
            "deviance": np.array([model.family.deviance(y, np.full(2, tick)) for tick in ticks]),
            "information": information,
            "error": information**-0.5,
        }

    values, other_values = evaluate_curves(ticks[estimate_index]), evaluate_curves(ticks[0])
    revealing = {name for name in curves if not np.allclose(values[name], other_values[name], atol=0)}
    return {
        "estimate": values["likelihood"].argmax(),
        "estimate:score-peak": values["score"].argmax(),
        "estimate:deviance-maximum": values["deviance"].argmax(),
        "estimate:information-extreme": lambda index: (
            int(index) in (values["information"].argmax(), values["information"].argmin())
        ),
        "plots": revealing,
        "plots:information-extreme": set(curves),
        "plots:score-peak": revealing - {"score"},
        "plots:deviance-maximum": revealing - {"deviance"},
        "statistic": n * (values["likelihood"].max() - values["likelihood"][null_index]),
    }


def deviance_f(n, sizes, drops, deviance, known_count, tested_count):
    blocks = build_term_blocks(sizes)
    dfs = [n - np.linalg.matrix_rank(np.hstack(blocks[:count])) for count in (4 - tested_count, 4)]
    deviances = -np.cumsum([0, *drops])
    deviances += deviance - deviances[known_count]
    # The F statistic is a function of the partial R^2.
    partial_r2 = 1 - deviances[4] / deviances[4 - tested_count]
    return {"df": dfs[1], "f": partial_r2 / (1 - partial_r2) * dfs[1] / (dfs[0] - dfs[1])}


def compare_with_zero(differences):
    # Rounding makes an exact tie a tie in floats too.
    signs = {idea: np.sign(round(float(difference), 11)) for idea, difference in differences.items()}
    return {f"{idea}:above": sign > 0 for idea, sign in signs.items()} | {
        f"{idea}:below": sign < 0 for idea, sign in signs.items()
    }


def output_statements(estimates, errors, deviances, residual_df, aic, x, dispersion, thresholds):
    def predict_mean(level, years):
        return links.Log().inverse(estimates @ [1, level == 1, level == 2, years])

    n, likelihood = residual_df + len(estimates), len(estimates) - aic / 2
    values = {
        "relativity": predict_mean(2, 0) / predict_mean(1, 0),
        "fit": predict_mean(2, x),
        "limit": stats.lognorm.ppf(0.975, errors[2], scale=np.exp(estimates[2])),
        "rebase": np.log(predict_mean(1, 0)),
        "quasi": np.sqrt(dispersion * errors[3] ** 2),
        "size": n,
        "null-aic": eval_measures.aic(likelihood - (deviances[0] - deviances[1]) / 2, n, 1),
        "bic": eval_measures.bic(likelihood, n, len(estimates)),
    }
    differences = {
        idea: value - bound for (idea, value), bound in zip(values.items(), thresholds, strict=True)
    }
    differences["significance"] = 0.05 - stats.chi2.sf((estimates[1] / errors[1]) ** 2, 1)
    return {"statements": compare_with_zero(differences)}


def rating_statements(family, link, coefficients, dispersion, x, mean_threshold, variance_threshold, y):
    glm_family = FAMILIES[family]

    def predict_mean(years, indicator):
        return LINKS[link]().inverse(coefficients @ [1, years, indicator, indicator * years])

    differences = {
        "mean": predict_mean(x[0], 1) - mean_threshold,
        "variance": dispersion * glm_family.variance(predict_mean(x[1], 0)) - variance_threshold,
        "direction": predict_mean(x[0] + 0.01, 1) / predict_mean(x[0], 1) - 1,
        "levels": predict_mean(x[2], 1) / predict_mean(x[2], 0) - 1,
        "residual": glm_family.resid_dev(np.array([float(y)]), np.array([predict_mean(x[3], 0)]))[0],
    }
    means = LINKS[link]().inverse(np.array([1.0, 2, 3]))
    properties = {
        "balance": is_balanced(family, link),
        "percent": np.isclose(means[1] / means[0], means[2] / means[1]),
        "variation": np.ptp(np.sqrt(glm_family.variance(means)) / means) < 1e-9,
    }
    truths = compare_with_zero(differences)
    for idea, holds in properties.items():
        truths |= {f"{idea}:holds": holds, f"{idea}:fails": not holds}
    return {"statements": truths}


def missing_coefficients(link, coefficients, missing, first_levels, second_levels, x, reference_mean):
    function, reference = LINKS[link](), float(reference_mean or 1)
    design = np.c_[np.ones(2), np.eye(3)[first_levels.astype(int), 1:], second_levels, x]
    printed = np.insert(np.insert(coefficients, missing, 0), 0, 0)
    # B's linear predictor is estimable if its row is in the span of A's row and the printed coefficients.
    constraints = np.vstack([design[0], np.delete(np.eye(5), [0, missing + 1], axis=0)])
    is_estimable = np.linalg.matrix_rank(np.vstack([constraints, design[1]])) == len(constraints)
    solution = np.linalg.lstsq(constraints, [function(reference), *coefficients])[0]
    changes = printed * (design[1] - design[0])

    def shift_reference(change):
        return function.inverse(function(reference) + change)

    with np.errstate(divide="ignore"):
        return {
            "mean": function.inverse(design[1] @ solution) if is_estimable else None,
            "mean:missing-term-ignored": shift_reference(changes.sum()),
            "mean:change-reversed": shift_reference(-changes.sum()),
            "mean:assumed-log-link": reference * np.exp(changes).prod(),
            "mean:change-added-to-mean": reference + changes.sum(),
            "mean:priced-from-known-terms": function.inverse(design[1] @ printed),
            "mean:one-difference-only": shift_reference(changes[changes != 0][0]),
        }


def test_then_predict(reduced, full, effects, measure, values, alpha, x, effect_index, exposure):
    sizes = np.array([2, 2 + len(effects)])
    log_likelihoods = {"log-likelihood": values, "deviance": -values / 2, "aic": sizes - values / 2}[measure]
    statistic = 2 * np.ptp(log_likelihoods)

    def select_model(statistic, df):
        return 2 if stats.chi2.sf(statistic, df) < alpha else 1

    model = select_model(statistic, len(effects))
    coefficients = np.r_[full, effects] if model == 2 else np.pad(reduced, (0, len(effects)))
    row = np.r_[1, x, np.eye(len(effects))[effect_index]]
    return {
        "model": model,
        "model:used-raw-difference": select_model(np.ptp(values), len(effects)),
        "model:used-one-df": select_model(statistic, 1),
        "model:reversed-rule": 3 - model,
        "claims": links.Log().inverse(coefficients @ row + np.log(exposure)),
    }


def compare_tests(counts, exposures):
    full, reduced = (
        fit_model(sm.GLM(counts, design, family=sm.families.Poisson(), exposure=exposures))
        for design in (np.tril(np.ones((2, 2))), np.ones((2, 1)))
    )
    # The observed information at the final estimates, not at the previous iteration's weights.
    variance = np.linalg.inv(-full.model.hessian(full.params, scale=1.0))[1, 1]
    wald, lrt = full.params[1] ** 2 / variance, 2 * (full.llf - reduced.llf)
    return {"wald": wald, "lrt": lrt, "gap": lrt - wald}

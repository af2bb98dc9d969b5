"""Independent keys for the polynomial kinds."""

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from numpy.polynomial import Polynomial
from numpy.polynomial.polynomial import polyvander
from scipy import stats
from scipy.special import expit
from sklearn.tree import DecisionTreeRegressor

from tests.kinds.oracles._claims import build_claim_truths

MAX_SIMULATED_SIZE = 1_000_000  # a larger sample uses the closed form, to limit memory
MEAN_FUNCTIONS = {
    "line": "a + b*x",
    "quadratic": "a + b*x + c*x**2",
    "cubic-gap": "a + b*x + c*x**3",
    "cubic": "a + b*x**2 + c*x**3",
    "log-x": "a + b*log(x)",
    "root-x": "a + b*sqrt(x) + c*x",
    "reciprocal-x": "a + b/x",
    "exp-x": "a + b*exp(-x)",
    "shifted-square": "a + b*(x - 5)**2",
    "sine-x": "a + b*sin(x) + c*cos(x)",
    "x-log-x": "a + b*x + c*x*log(x)",
    "exp-coefficient": "a + exp(b*x)",
    "power-coefficient": "a + b*x**c",
    "decay": "a + b*exp(-c*x)",
    "logistic": "a/(1 + exp(-b*x))",
    "squared-coefficient": "a + b**2*x",
    "ratio": "a*x/(b + x)",
    "tied-square": "a + b*x + b**2*x**2",
    "unknown-shift-cube": "a + (x - b)**3",
}

# The property that is claimed of each form, and the form.
CLAIMED_FUNCTIONS = {
    "known-base": ("written", lambda x, a, b: a + b * 2**x),
    "known-ratio": ("written", lambda x, a, b: a + b * x / (1 + x)),
    "unknown-base": ("written", lambda x, a, b: a + b**x),
    "unknown-log-shift": ("written", lambda x, a, b: a + np.log(b + x)),
    "power-law": ("logarithm", lambda x, a, b: a * x**b),
    "power-decay": ("logarithm", lambda x, a, b, c: a * x**b * np.exp(-c * x)),
    "growth": ("logarithm", lambda x, a, b: a * b**x),
    "offset-power": ("logarithm", lambda x, a, b: a + x**b),
    "offset-growth": ("logarithm", lambda x, a, b, c: a + b * np.exp(c * x)),
    "saturation": ("reciprocal", lambda x, a, b: a * x / (b + x)),
    "inverse-quadratic": ("reciprocal", lambda x, a, b: x / (a + b * x**2)),
    "offset-hyperbola": ("reciprocal", lambda x, a, b: a + b / x),
    "sigmoid": ("reciprocal", lambda x, a, b: a / (1 + np.exp(-b * x))),
    "log-square": ("unique", lambda x, a, b, c: a + b * np.log(x) + c * np.log(x) ** 2),
    "two-rates": ("unique", lambda x, a, b, c: a + b * np.exp(-x) + c * np.exp(-2 * x)),
    "log-of-square": ("unique", lambda x, a, b, c: a + b * np.log(x) + c * np.log(x**2)),
    "shifted-exponential": ("unique", lambda x, a, b, c: a + b * np.exp(-x) + c * np.exp(1 - x)),
}


def judge_fitting_claims(claims):
    """A claim holds if the transformed curves span as many dimensions as there are coefficients."""

    def is_true(form):
        name, function = CLAIMED_FUNCTIONS[form]
        transform = {"logarithm": np.log, "reciprocal": np.reciprocal}.get(name, np.positive)
        coefficient_count = function.__code__.co_argcount - 1
        coefficients = np.random.default_rng(0).uniform(0.5, 2, (coefficient_count, 12, 1))
        curves = transform(function(np.linspace(0.5, 4, 12), *coefficients))
        return np.linalg.matrix_rank(curves, tol=1e-8) == coefficient_count

    true_claims = set(filter(is_true, claims))
    mistakes = {
        "misread-coefficient-position": "written",
        "misapplied-logarithm": "logarithm",
        "misapplied-reciprocal": "reciprocal",
        "misjudged-dependence": "unique",
    }
    return {"fitting": true_claims} | {
        f"fitting:{mistake}": true_claims ^ {form for form in claims if CLAIMED_FUNCTIONS[form][0] == name}
        for mistake, name in mistakes.items()
    }


def linear_in_coefficients(forms, claims):
    unknowns = set(sympy.symbols("a b c"))

    def is_linear(form):
        mean = sympy.sympify(MEAN_FUNCTIONS[form])
        return not any(mean.diff(unknown).free_symbols & unknowns for unknown in unknowns)

    def select_forms(candidates, predicate):
        return {form for form in candidates if predicate(sympy.sympify(MEAN_FUNCTIONS[form]))}

    def has_unknown_exponent(mean):
        return any(power.exp.free_symbols & unknowns for power in mean.atoms(sympy.Pow, sympy.exp))

    linear, x = set(filter(is_linear, forms)), sympy.Symbol("x")
    in_exponent = select_forms(forms, has_unknown_exponent)
    return judge_fitting_claims(claims) | {
        "linear": linear,
        "linear:curved-means-nonlinear": select_forms(linear, lambda mean: mean.diff(x, 2) == 0),
        "linear:only-powers-count": select_forms(linear, lambda mean: mean.is_polynomial(x)),
        "linear:missed-coefficient-in-exponent": linear | in_exponent,
        "linear:missed-squared-coefficient": set(forms) - in_exponent,
    }


def convert_to_rationals(values):
    """Return the decimal `values` as exact rationals."""
    return [sympy.Rational(str(value)) for value in values]


def build_exact_design(x, degree):
    """Return the exact powers of `x` up to `degree`, which can be too ill-conditioned for floats."""
    return sympy.Matrix([[value**power for power in range(degree + 1)] for value in convert_to_rationals(x)])


def solve_least_squares(design, y):
    """Return the estimates and the residual sum of squares for a sympy matrix `design`."""
    response = sympy.Matrix(convert_to_rationals(y))
    estimates = design.solve_least_squares(response, method="LDL")
    residuals = response - design * estimates
    return list(estimates), residuals.dot(residuals)


def fit(x, y, degree):
    estimates, rss = solve_least_squares(build_exact_design(x, degree), y)
    return {"coefficients": estimates, "rss": rss}


def predict(coefficients, x0, known, turn):
    if turn is not None:
        conditions = [[1, 0, 0], polyvander(known[0], 2)[0], [0, 1, 2 * turn]]
        coefficients = np.linalg.solve(conditions, [coefficients[0], known[1], 0])
    elif len(known):
        last_term = (known[1] - Polynomial(coefficients)(known[0])) / known[0] ** len(coefficients)
        coefficients = [*coefficients, last_term]
    return {"fit": Polynomial(coefficients)(x0)}


def pointwise_band(coefficients, covariance, x0):
    assert np.linalg.eigvalsh(covariance).min() > 0
    row = polyvander(x0, len(coefficients) - 1)[0]
    mean, variance = row @ coefficients, row @ covariance @ row
    return {"fit": mean, "variance": variance, "band": mean + np.array([-2, 2]) * variance**0.5}


def design_matrix(degree, x0, x, repeats, entry, centered):
    keys = {"row": polyvander(x0, degree)[0], "size": degree + 1}
    if len(entry):
        center = np.average(x, weights=repeats if len(repeats) else None) if centered else 0
        design = polyvander(x - center, degree)
        weights = np.diag(repeats) if len(repeats) else np.eye(len(x))
        keys["entry"] = (design.T @ weights @ design)[int(entry[0]) - 1, int(entry[1]) - 1]
    return keys


def rank(x, degree, even, rss):
    step = 2 if even else 1

    def measure_rank_and_width(max_power):
        design = build_exact_design(x, max_power)[:, ::step]
        return design.to_DM().rank(), design.cols

    actual_rank, width = measure_rank_and_width(degree)
    max_powers = range(0, step * len(x), step)
    highest = max(power for power in max_powers if len(set(measure_rank_and_width(power))) == 1)
    distinct = len(np.unique(x**step))
    # The residuals lie in the null space of the transposed design.
    residual_df = rss and build_exact_design(x, degree)[:, ::step].T.to_DM().to_field().nullspace().shape[0]
    return {
        "distinct": distinct,
        "full": actual_rank == width,
        "rank": actual_rank,
        "highest": highest,
        "variance": rss and rss / residual_df,
    }


def verify_fit(x, y, coefficients):
    design = polyvander(x, len(coefficients) - 1)
    e = y - design @ coefficients
    best = fit(x, y, len(coefficients) - 1)["coefficients"]
    return {
        "fitted": y - e,
        "residuals": e,
        "sums": design.T @ e,
        "rss": e @ e,
        "is_fit": best == convert_to_rationals(coefficients),
    }


def normal_equations(x, y, candidate):
    design = build_exact_design(x, len(candidate) - 1 if len(candidate) else 2)
    response = sympy.Matrix(convert_to_rationals(y))
    keys = {"xtx": (design.T * design).tolist(), "xty": list(design.T * response)}
    if len(candidate):
        unknowns = sympy.symbols(f"b:{len(candidate)}")
        residuals = response - design * sympy.Matrix(unknowns)
        q, point = residuals.dot(residuals), dict(zip(unknowns, convert_to_rationals(candidate), strict=True))
        keys |= {"q": q.xreplace(point), "gradient": [q.diff(b).xreplace(point) for b in unknowns]}
    return keys


def missing_residual(degree, x, residuals, lost_x):
    targets = -build_exact_design(x, degree).T * sympy.Matrix(convert_to_rationals(residuals))
    # This raises unless the normal equations are consistent.
    missing, free_parameters = build_exact_design(lost_x, degree).T.gauss_jordan_solve(targets)
    assert not free_parameters
    return {
        "residual": missing[0],
        "lost": list(missing),
        "rss": residuals @ residuals + missing.dot(missing),
    }


def find_degree_by_reversed_test(n, rss, critical):
    """Return the degree kept when top terms are dropped for as long as their F is above `critical`."""
    statistics = -np.diff(rss) * (n - len(rss) - 1) / rss[-1]
    return max(np.flatnonzero(statistics < critical) + 2, default=1)


def choose_degree(n, rss, cv, compared, critical):
    if len(cv):
        return {
            "by_cv": cv.argmin() + 1,
            "by_cv:lowest-training-rss": len(rss),
            "by_cv:highest-error": cv.argmax() + 1,
            "by_cv:near-miss": cv.argsort(kind="stable")[1] + 1,
        }
    reduced, full = compared.astype(int)
    s2 = rss[full - 1] / (n - full - 1)
    retained_degree = len(rss)
    while (
        critical
        and retained_degree > 1
        and (rss[retained_degree - 2] - rss[retained_degree - 1]) * (n - len(rss) - 1) < critical * rss[-1]
    ):
        retained_degree -= 1
    return {
        "f": (rss[reduced - 1] - rss[full - 1]) / (full - reduced) / s2,
        "by_f": retained_degree,
        "by_f:lowest-training-rss": len(rss),
        "by_f:kept-failed-term": retained_degree + 1,
        "by_f:dropped-significant-term": retained_degree - 1,
        "by_f:test-reversed": find_degree_by_reversed_test(n, rss, critical) if critical else None,
    }


def effect_and_vertex(coefficients, x0):
    curve = Polynomial(coefficients)
    turn = min(curve.deriv().trim().roots().real, key=curve.deriv(2), default=None)
    return {"slope": curve.deriv()(x0), "change": curve(x0 + 1) - curve(x0), "turn": turn}


def recentre(coefficients, centre, offset, quantities, known_x):
    # Which quantities change depends only on whether each shift is zero, so use well-conditioned shifts.
    shift, degree = 3 * np.sign(centre), min(len(coefficients) - 1, 4)
    x = shift + np.linspace(-2, 2, 12)
    terms, raw = polyvander(x - shift, degree), polyvander(x, degree)
    terms[:, 2] -= np.sign(offset)
    y = np.random.default_rng(0).normal(size=len(x))

    def summarize_fit(design):
        model = sm.OLS(y, design).fit()
        return {
            "fitted-values": model.fittedvalues,
            "rss": model.ssr,
            "r2": model.rsquared,
            "intervals": model.get_prediction().conf_int(obs=True),
            "top-coefficient": model.params[-1],
            "top-t": model.tvalues[-1],
            "intercept": model.params[0],
            "linear-coefficient": model.params[1],
            "linear-t": model.tvalues[1],
            "correlation": np.corrcoef(design[:, 1], design[:, 2])[0, 1],
        }

    before, after = summarize_fit(terms), summarize_fit(raw)
    same = {name for name in quantities if np.allclose(before[name], after[name])}
    curve = Polynomial(coefficients)(Polynomial([-centre, 1])) - offset * coefficients[2]
    about_top_term = same & {"top-coefficient", "top-t"}
    mistakes = {}
    if known_x is not None:
        chord_slope = (curve(known_x) - curve(centre)) / (known_x - centre)
        slope_error = chord_slope - curve.deriv()(centre)
        mistakes["raw:chord-as-slope"] = (curve + slope_error * Polynomial([-centre, 1])).coef
    return mistakes | {
        "slope": curve.deriv()(0),
        "raw": curve.coef,
        "same": same,
        "same:thought-fits-change": about_top_term,
        "same:every-coefficient-changes": same - about_top_term,
        "same:nothing-changes": set(quantities),
    }


def logistic(coefficients, x, se, line, deviances, x_range):
    is_linear = len(line) and stats.chi2.sf(deviances[0] - deviances[1], 1) > 0.05
    log_odds = Polynomial(line if is_linear else coefficients)
    if not len(x):
        peak = max([*log_odds.trim().deriv().roots(), *x_range], key=log_odds)
        return {
            "peak": peak,
            "highest": expit(log_odds(peak)),
            "upper": stats.logistic.cdf(2 * (se or 0), -log_odds(peak)),
        }
    first, second = expit(log_odds(x))
    odds = expit(log_odds(x)) / expit(-log_odds(x))
    return {"first": first, "second": second, "ratio": odds[1] / odds[0]}


def read_output(n, estimates, errors, x0, sums):
    df = n - len(estimates)
    if len(sums):
        keys = {"t": estimates[-1] / errors[-1], "fit": Polynomial(estimates)(x0)}
        return keys | {"s": (sums[1] / df) ** 0.5, "r2": 1 - sums[1] / sums.sum()}
    if n > MAX_SIMULATED_SIZE:
        model_ss = estimates[1:] @ estimates[1:]
        r2 = model_ss / (model_ss + errors[1] ** 2 * df)
        return {"t": estimates[-1] / errors[-1], "average": estimates[0], "r2": r2}
    # Build data that give this output, and read the keys from its fit.
    basis = np.linalg.qr(polyvander(np.linspace(-1, 1, n), len(estimates)))[0]
    design = sm.add_constant(basis[:, 1:-1])
    model = sm.OLS(design @ estimates + basis[:, -1] * errors[1] * df**0.5, design).fit()
    assert model.bse == pytest.approx(errors)
    return {"t": model.tvalues[-1], "average": model.fittedvalues.mean(), "r2": model.rsquared}


def degree_from_plot(fitted_degree, x, y, rss):
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    standardized_x = (x - x.mean()) / x.std()
    models = {
        str(degree): sm.OLS(y, polyvander(standardized_x, degree)).fit()
        for degree in range(max(1, fitted_degree), 6)
    }
    name = next(name for name, model in models.items() if model.ssr < 3 * models["5"].ssr)
    if len(rss):
        reduced_df, df = models[str(fitted_degree)].df_resid, models[name].df_resid
        return {"degree": int(name), "f": (rss[0] / rss[1] - 1) * df / (reduced_df - df)}
    tree = DecisionTreeRegressor(max_leaf_nodes=3).fit(x[:, None], y)
    if not fitted_degree and ((y - tree.predict(x[:, None])) ** 2).sum() < models["5"].ssr / 2:
        return {"model": "steps", "model:ignored-pattern": "1", "model:jumps-read-as-bends": "3"}
    first, _, last = np.array_split(models[name].resid, 3)
    return {
        "model": "fan" if last.var() > 4 * first.var() else name,
        "model:turns-equal-degree": int(name) - 1,
        "model:curve-needs-a-tree": "steps",
        "model:curvature-read-as-spread": "fan",
        "model:more-terms-than-needed": int(name) + 1,
        "model:spread-read-as-curvature": fitted_degree + 1,
        "model:noise-read-as-pattern": "fan" if fitted_degree else "steps",
        "model:ignored-pattern": fitted_degree,
    }


def model_statements(n, estimates, errors, s, max_x, x0, fit_threshold, rss_threshold, upper_threshold):
    curve, df = Polynomial(estimates), n - 3
    f_ratio = (estimates[2] / errors[2]) ** 2
    line_rss = s**2 * df * (1 + f_ratio / df)
    differences = {
        "significance": 0.05 - stats.f.sf(f_ratio, 1, df),
        "adjusted": line_rss / (df + 1) - s**2,
        "fit": curve(x0) - fit_threshold,
        "slope": curve(x0 + 1) - curve(x0 - 1),
        "line": line_rss - rss_threshold,
        "limit": stats.t.interval(0.95, df, estimates[0], errors[0])[1] - upper_threshold,
        "increments": (curve(1) + curve(3)) / 2 - curve(2),
    }
    is_inside = curve.deriv()(1) * curve.deriv()(max_x) < -1e-12
    truths = {"vertex:inside": is_inside, "vertex:outside": not is_inside}
    return {"statements": truths | build_claim_truths(differences)}

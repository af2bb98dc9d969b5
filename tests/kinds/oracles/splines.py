"""Independent keys for the spline kinds."""

import numpy as np
import statsmodels.api as sm
import sympy
from numpy.polynomial import Polynomial
from scipy.integrate import quad
from scipy.interpolate import CubicSpline, make_smoothing_spline
from scipy.linalg import null_space

from tests.kinds.oracles._claims import build_claim_truths
from tests.kinds.oracles.polynomial import convert_to_rationals, solve_least_squares

X = sympy.Symbol("x")
DEGREE_AND_CONSTRAINTS_BY_FIT = {
    "steps": (0, 0),
    "piecewise-linear": (1, 0),
    "piecewise-quadratic": (2, 0),
    "piecewise-cubic": (3, 0),
    "continuous-quadratic": (2, 1),
    "linear-spline": (1, 1),
    "quadratic-spline": (2, 2),
    "cubic-spline": (3, 3),
    "natural-spline": (3, 3),
}
CONFUSED_METHODS = {
    "wild-edges-as-natural-spline": ("polynomial", "natural"),
    "global-and-local-swapped": ("polynomial", "steps"),
    "spline-jumps-at-knots": ("natural", "steps"),
}


def build_truncated_design(x, degree, knots):
    x = np.atleast_1d(x).astype(float)
    return np.column_stack([np.vander(x, degree + 1, True), *(np.maximum(x - k, 0) ** degree for k in knots)])


def build_step_design(x, cuts, right=False, base=0):
    indicators = np.eye(len(cuts) + 1)[np.digitize(np.atleast_1d(x), cuts, right=right)]
    return np.column_stack([np.ones(len(indicators)), np.delete(indicators, base, axis=1)])


def build_derivative_row(degree, x, order):
    return np.array([Polynomial.basis(power).deriv(order)(x) for power in range(degree + 1)])


def step_function(x, y, cuts, x0, right, base):
    model = sm.OLS(y, build_step_design(x, cuts, right, base)).fit()
    value = model.predict(build_step_design(x0, cuts, right, base))[0]
    return {
        "coefficients": model.params,
        "rss": model.ssr,
        "fit": value,
        "f": model.df_resid and model.ssr and model.fvalue,
    }


def build_spline_piece(degree, knots, coefficients, natural, point):
    """Return the sympy polynomial in X that equals the spline just to the right of `point`."""
    knots, coefficients = convert_to_rationals(knots), convert_to_rationals(coefficients)
    truncated = [(X - knot) ** degree if float(knot) <= point else 0 for knot in knots]
    if natural:
        d = [(truncated[k] - truncated[-1]) / (knots[-1] - knots[k]) for k in range(len(knots) - 1)]
        basis = [1, X, *(term - d[-1] for term in d[:-1])]
    else:
        basis = [*(X**power for power in range(degree + 1)), *truncated]
    return sympy.Poly(sum(b * term for b, term in zip(coefficients, basis, strict=True)), X)


def evaluate(degree, knots, coefficients, x0, natural):
    piece = build_spline_piece(degree, knots, coefficients, natural, x0)
    (point,) = convert_to_rationals([x0])
    return {"fit": piece(point), "slope": piece.diff()(point)}


def fit(x, y, degree, knots, reported):
    design = build_truncated_design(x, degree, knots) if degree else build_step_design(x, knots)
    exact_design = sympy.Matrix(
        [
            [
                *(value**j for j in range(degree + 1)),
                *(max(value - k, 0) ** degree for k in convert_to_rationals(knots)),
            ]
            for value in convert_to_rationals(x)
        ]
        if degree
        else design.astype(int)
    )
    estimates, rss = solve_least_squares(exact_design, y)
    unknown_count = len(estimates) - len(reported)
    assert np.allclose(np.array(estimates[unknown_count:], dtype=float), reported)
    return {"design": design, "coefficients": estimates[:unknown_count], "rss": rss}


def boundary_behaviour(df, curves, claims):
    grid = np.linspace(0, 30, 61)
    cardinal, inside = (
        CubicSpline(np.linspace(3, 27, df), np.eye(df), bc_type="natural"),
        np.clip(grid, 3, 27),
    )
    spaces = {
        "polynomial": np.vander(grid / 15 - 1, df),
        "natural": cardinal(inside) + (grid - inside)[:, None] * cardinal(inside, 1),
    }
    methods = []
    for curve in curves:
        matching = [
            name for name, space in spaces.items() if abs(sm.OLS(curve, space).fit().resid).max() < 0.012
        ]
        (method,) = matching + ["steps"] * (len(set(curve)) <= df)
        methods.append(method)

    def is_claim_true(claim):
        panel = "PQR".index(claim[0])
        return {
            "smooth": methods[panel] != "steps",
            "straight-tails": np.abs(np.diff(curves[panel][grid >= 27], 2)).max() < 0.03,
            "one-formula": methods[panel] == "polynomial",
            "local": methods[panel] == "steps",
            "more-df": False,
        }[claim[2:]]

    keys = {"match": "-".join(methods), "claims": set(filter(is_claim_true, claims))}
    keys["claims:more-df-always-better"] = keys["claims"] | {c for c in claims if c.endswith("more-df")}
    for name, pair in CONFUSED_METHODS.items():
        order = np.arange(3)
        indices = [methods.index(method) for method in pair]
        order[indices] = indices[::-1]
        keys[f"match:{name}"] = "-".join(methods[index] for index in order)
        keys[f"claims:{name}"] = {
            claim for claim in claims if is_claim_true("PQR"[order["PQR".index(claim[0])]] + claim[1:])
        }
    return keys


def compute_dimension(degree, knots, matched, natural):
    """Return the dimension of the piecewise polynomials of `degree` that meet every constraint."""
    segments = np.eye(len(knots) + 1)
    rows = [np.zeros(len(segments) * (degree + 1))]
    for index, knot in enumerate(np.linspace(-1, 1, len(knots))):
        jump = segments[index] - segments[index + 1]
        rows += [np.kron(jump, build_derivative_row(degree, knot, order)) for order in range(matched)]
    if natural:
        rows += [np.kron(segments[end], np.eye(4)[power]) for end in (0, -1) for power in (2, 3)]
    return null_space(np.array(rows)).shape[1]


def choose_fit(fits, knot_counts, shape, most):
    knot_count_by_fit = dict(zip(fits, map(int, knot_counts), strict=True))

    def measure_fits(*, as_splines=False, has_linear_tails=True, checks_shape=True):
        dimensions = {}
        for name, knot_count in knot_count_by_fit.items():
            degree, matched = DEGREE_AND_CONSTRAINTS_BY_FIT[name]
            matched, natural = degree if as_splines else matched, name == "natural-spline"
            knots = range(knot_count + 2 * natural)
            dimension = compute_dimension(degree, knots, matched, natural)
            # A fit has a property if imposing it removes no dimension.
            shapes = {
                label: compute_dimension(degree, knots, max(matched, order), natural) == dimension
                for label, order in (("continuous", 1), ("smooth", 2))
            }
            shapes |= {"jumps": not shapes["continuous"], "straight-tails": natural or degree < 2}
            if shapes[shape] or not checks_shape:
                dimensions[name] = compute_dimension(degree, knots, matched, natural and has_linear_tails)
        return dimensions

    def select_fit(counts, is_maximum=most):
        return (max if is_maximum else min)(counts, key=counts.get, default=None)

    eligible = measure_fits()
    return {
        "fit": select_fit(eligible),
        "fit:piecewise-means-spline": select_fit(measure_fits(as_splines=True)),
        "fit:knots-as-df": select_fit({name: knot_count_by_fit[name] for name in eligible}),
        "fit:natural-adds-df": select_fit(measure_fits(has_linear_tails=False)),
        "fit:ignored-shape": select_fit(measure_fits(checks_shape=False)),
        "fit:opposite-extreme": select_fit(eligible, not most),
    }


def degrees_of_freedom(degree, knots, matched, natural, fits, knot_counts, shape, most, n, rss):
    if len(fits):
        return choose_fit(fits, knot_counts, shape, most)
    df = compute_dimension(degree, knots, matched, natural)
    boundary = 0 if natural else 2
    one_knot = compute_dimension(3, range(1 + boundary), 3, not natural)
    knot_count = 1 + df - one_knot
    assert knot_count < 1 or compute_dimension(3, range(knot_count + boundary), 3, not natural) == df
    f = n and (rss[0] / rss[1] - 1) * (n - df) / (df - compute_dimension(1, [0], 2, False))
    return {"df": df, "knots": knot_count, "f": f}


def continuity(knot, left, right):
    missing = len(left) - len(right)
    if not missing:
        piece_difference = Polynomial(left) - Polynomial(right)(Polynomial([-knot, 1]))
        jumps = [abs(piece_difference.deriv(order)(knot)) > 1e-9 for order in range(4)]
        classes, matched_count = ["none", "value", "first", "second", "third"], [*jumps, True].index(True)
        jumps_without_factors = [
            abs(Polynomial(left).deriv(order)(knot) - coefficient) > 1e-9
            for order, coefficient in enumerate(np.pad(right, (0, 4 - len(right))))
        ]
        return {
            "smoothness": classes[matched_count],
            "smoothness:compared-coefficients": "none",
            "smoothness:matched-values-only": "second",
            "smoothness:third-derivative-continuous": "third",
            "smoothness:derivative-factor-lost": classes[[*jumps_without_factors, True].index(True)],
            "smoothness:counted-first-failure": classes[min(matched_count + 1, 4)],
        }
    rows = np.array([build_derivative_row(len(left) - 1, knot, order) for order in range(missing)])
    missing_coefficients = np.linalg.solve(rows[:, :missing], rows @ left - rows[:, missing:] @ right)
    return {"missing": missing_coefficients if missing > 1 else missing_coefficients[0]}


def expand_piece(degree, knots, coefficients, passed):
    piece = build_spline_piece(degree, knots, coefficients, False, np.sort(knots)[passed - 1])
    return {"piece": [float(value) for value in reversed(piece.all_coeffs())]}


def smoothing_penalty(x, y, curve, penalty, x0, growing):
    g = Polynomial(curve)
    roughness = quad(lambda t: g.deriv(2)(t) ** 2, x.min(), x.max())[0]
    rss, line = np.sum((y - g(x)) ** 2), sm.OLS(y, sm.add_constant(x)).fit()
    knots, counts = np.unique(x, return_counts=True)
    means = np.array([y[x == knot].mean() for knot in knots])
    limit = line.predict([1, x0])[0] if growing else CubicSpline(knots, means, bc_type="natural")(x0)
    # scipy's smoother needs five knots, and these two values of lam are extreme only for gaps near 1.
    if len(knots) > 4 and x0 in knots and np.allclose(np.diff(knots), 1):
        spline = make_smoothing_spline(knots, means, counts, lam=1e6 if growing else 1e-8)
        assert abs(spline(x0) - limit) < 1e-3 * max(1, np.ptp(y) / 50)
    return {
        "term": penalty * roughness,
        "loss": rss + penalty * roughness,
        "limit": limit,
        "tie": (line.ssr - rss) / roughness,
    }


def effective_df(smoother, y, residuals, row):
    keys = {"df": np.linalg.eigvalsh(smoother).sum()}
    if len(y):
        # Refitting with the left-out prediction in place of its response reproduces that prediction.
        prediction = np.delete(y, row) @ np.delete(smoother[row], row) / (1 - smoother[row, row])
        other_weights = smoother - np.diag(np.diag(smoother))
        loocv = np.mean((y - other_weights @ y / (1 - np.diag(smoother))) ** 2)
        return {"residuals": y - smoother @ y, "prediction": prediction, "loocv": loocv}
    if len(residuals):
        keys["loocv"] = np.mean((residuals / (1 - np.diag(smoother))) ** 2)
    return keys


def local_regression(x, y, x0, degree, span, new_span, effect):
    def compute_equivalent_kernel(span_value):
        distances = np.abs(x - x0)
        weights = np.maximum(
            1 - distances / np.sort(distances)[min(round(span_value * len(x)), len(x) - 1)], 0
        )
        design = np.vander(x - x0, degree + 1, True)
        return np.linalg.pinv(design * weights[:, None] ** 0.5)[0] * weights**0.5

    is_more_flexible = new_span < span
    return {
        "fit": compute_equivalent_kernel(span) @ y,
        "refit": compute_equivalent_kernel(new_span) @ y,
        "effect": is_more_flexible if effect in ("rougher", "variance") else not is_more_flexible,
    }


def gam_predict(curve, hinge, knot, effects, first, second, intercept, known, knot_counts):
    def sum_components(risk):
        return (
            Polynomial(curve)(risk[0])
            + (build_truncated_design(risk[1], 1, [knot]) @ hinge)[0]
            + effects[int(risk[2])]
        )

    difference = sum_components(second) - sum_components(first)
    cubic, natural = map(int, knot_counts)
    sizes = [
        compute_dimension(3, range(cubic), 3, False),
        compute_dimension(3, range(natural + 2), 3, True),
        len(effects),
    ]
    return {
        "fit": intercept + sum_components(first) if known is None else known - difference,
        "difference": difference,
        "df": sum(sizes) - 2,
    }


def backfitting(x, signs, y, effect):
    partial = y - y.mean() - effect * signs
    line = sm.OLS(partial, sm.add_constant(x)).fit()
    remainder = y - y.mean() - line.fittedvalues
    return {"partial": partial, "slope": line.params[1], "effect": remainder[signs == 1].mean()}


def fit_statements(
    degree,
    knots,
    coefficients,
    n,
    rss,
    knotless_rss,
    x0,
    fit_threshold,
    f_threshold,
    order,
    natural_knot_count,
    other_knots,
):
    def build_piece(point):
        return build_spline_piece(degree, knots, coefficients, False, point)

    values = evaluate(degree, knots, coefficients, x0, False)
    dimension = compute_dimension(degree, knots, degree, False)
    r_squared = 1 - rss / knotless_rss
    differences = {
        "fit": values["fit"] - fit_threshold,
        "slope": values["slope"],
        "test": r_squared / (1 - r_squared) * (n - dimension) / (dimension - degree - 1) - f_threshold,
        "tail": build_piece(knots[-1])(10**12),
        "natural": compute_dimension(3, range(natural_knot_count + 2), 3, True) - dimension,
    }
    change = (build_piece(knots[0]) - build_piece(knots[0] - 1)).as_expr().diff(X, order)
    is_continuous = change.subs(X, *convert_to_rationals(knots[:1])) == 0
    # The curve is in the other space if it is one polynomial across each knot that the space lacks.
    is_nested = all(
        build_piece(knot) == build_piece(knot - 1e-6) for knot in np.setdiff1d(knots, other_knots)
    )
    truths = {"continuity:continuous": is_continuous, "continuity:jumps": not is_continuous}
    truths |= {"nesting:nested": is_nested, "nesting:distinct": not is_nested}
    return {"statements": truths | build_claim_truths(differences)}


def compare_fits(x, y, cuts, x0):
    def evaluate_model(build_row):
        fit = sm.OLS(y, np.array([build_row(value) for value in x], dtype=float)).fit()
        return fit.ssr if x0 is None else fit.params @ build_row(x0)

    step = evaluate_model(lambda value: [1, *(value >= cuts)])
    line = evaluate_model(lambda value: [1, value])
    return {"step": step, "line": line, "gap": step - line}

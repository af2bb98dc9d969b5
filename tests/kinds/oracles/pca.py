import numpy as np
from scipy.optimize import linprog

from tests.kinds.oracles._claims import build_claim_truths

VARIABLE_NAMES = ["Premium", "Claims", "Tenure", "Mileage", "Vehicles", "Drivers", "Depots", "Payroll"]
UNSCALED_REASONS = ("first-unscaled", "second-unscaled")


def score(loadings, means, sds, target, row, scores, retained):
    scale = sds if len(sds) else 1
    if retained:
        projection = loadings[:retained].T @ loadings[:retained]
        return {"rebuilt": (means + scale * (projection @ ((row - means) / scale)))[target - 1]}
    if len(scores):
        return {"rebuilt": (means + scale * (scores @ loadings[: len(scores)]))[target - 1]}
    return {"score": (loadings @ ((row - means) / scale))[target - 1]}


def loadings(partial, first, negative, covariance):
    if len(covariance):
        values, vectors = np.linalg.eigh(covariance)
        return {"variance": values[1], "direction": vectors[:, 1] * np.sign(vectors[0, 1])}
    if len(first):
        return {"missing": np.polynomial.Polynomial([first[:-1] @ partial, first[-1]]).roots()[0]}
    size = (1 - partial @ partial) ** 0.5
    return {"missing": -size if negative else size}


def variance_explained(component, variances, sds, size, scores):
    if len(scores):
        shares = np.mean(scores**2, axis=1) / np.mean(scores**2, axis=1).sum()
    else:
        shares = sds**2 / size if size else variances / variances.sum()
    return {"single": shares[component - 1], "cumulative": shares[:component].sum()}


def scree(shown, heights, target, size):
    if shown == "sd":
        return scree("single", 100 * heights**2 / size, target, 0) | {
            "components:total-of-shown-only": scree("variance", heights**2, target, 0)["components"],
            "components:sd-not-squared": scree("variance", heights, target, 0)["components"],
        }
    cumulative = heights if shown == "cumulative" else heights.cumsum()
    percents = 100 * cumulative / cumulative[-1] if shown == "variance" else cumulative
    component_count = np.searchsorted(percents, target - 1e-9) + 1
    shares = np.diff(percents, prepend=0)
    return {
        "components": component_count,
        "components:single-read-as-cumulative": np.argmax(shares <= 100 - target + 1e-9) + 1,
        "components:off-by-one": component_count - 1,
        "components:one-more-than-needed": component_count + 1,
        "components:kept-all": len(heights),
    }


def read_biplot(first, component, point):
    values = point @ first if len(point) else abs(first[component - 1])
    lengths = np.linalg.norm(first, axis=0)

    def build_rank_predicate(scores, rank):
        return lambda name: np.isclose(scores[VARIABLE_NAMES.index(name)], np.sort(scores)[rank])

    return {
        "variable": VARIABLE_NAMES[values.argmax()],
        "variable:opposite-direction": lambda name: values[VARIABLE_NAMES.index(name)] < 0,
        "variable:small-loading-means-useless": build_rank_predicate(values, 0),
        "variable:runner-up": build_rank_predicate(values, -2),
        "variable:longest-arrow": build_rank_predicate(lengths, -1),
        "variable:nearest-arrow": build_rank_predicate(values / np.maximum(lengths, 1e-9), -1),
    }


def locate_case(first, standardized, reflected, points):
    signs = np.where([reflected == 1, reflected == 2], -1, 1)
    plotted_loadings = signs[:, None] * first
    loadings_by_key = {
        "location": plotted_loadings,
        "location:ignored-reflection": first,
        "location:reflected-other-component": -plotted_loadings,
        "location:reflected-both-components": -first,
        "location:axes-swapped": plotted_loadings[::-1],
    }
    return {
        key: "PQRST"[np.linalg.norm(points - rows @ standardized, axis=1).argmin()]
        for key, rows in loadings_by_key.items()
    }


def read_loadings(first, component, point, second, sds, case, means, reflected, points):
    if len(case):
        return locate_case(first, (case - means) / sds, reflected, points)
    if not len(second):
        return read_biplot(first, component, point)
    weights = [abs(loadings[0, sds.argmax()]) for loadings in (first, second)]
    return {
        "reason": explain_difference(first, second, weights),
        "reason:flipped-one-sign": "signs",
        "reason:sign-flip-as-error": "miscopied",
        "reason:scaled-one-dominates": UNSCALED_REASONS[np.argmin(weights)],
        "reason:scaling-irrelevant": "order",
        "reason:blamed-scaling": lambda reason: reason in UNSCALED_REASONS and max(weights) < 0.95,
    }


def explain_difference(first, second, weights):
    signs = [np.array([[a], [b]]) for a in (1, -1) for b in (1, -1)]
    for reason, rows in (("signs", first), ("order", first[::-1])):
        if any(np.allclose(sign * rows, second) for sign in signs):
            return reason
    if np.allclose(abs(first), abs(second)):
        return "miscopied"
    return UNSCALED_REASONS[np.argmax(weights)]


def output_statements(
    standardized,
    means,
    sds,
    loadings,
    component_sds,
    row,
    share_threshold,
    retained_threshold,
    score_threshold,
    variables,
    flipped_count,
):
    def prepare_row(values, units=1):
        return (values - means) * units / (sds * units if standardized else 1)

    total_variance = np.sum(prepare_row(means + sds) ** 2)
    percentages = 100 * component_sds**2 / total_variance
    first, second = np.eye(4)[variables.astype(int) - 1]
    flipped = np.where(np.arange(4) < flipped_count, -1, 1) * loadings[1]
    is_valid = np.allclose(np.outer(flipped, flipped), np.outer(loadings[1], loadings[1]))
    is_unchanged = np.allclose(prepare_row(means + sds, 1 + 99 * first), prepare_row(means + sds))
    differences = {
        "share": percentages[2] - share_threshold,
        "retained": percentages.cumsum()[1] - retained_threshold,
        "score": (loadings @ prepare_row(row))[0] - score_threshold,
        "weight": (loadings[2] @ first) ** 2 - (loadings[2] @ second) ** 2,
        "effect": loadings[0] @ (prepare_row(row) - prepare_row(row - second)),
    }
    truths = {"signs:valid": is_valid, "signs:invalid": not is_valid}
    truths |= {"units:unchanged": is_unchanged, "units:changed": not is_unchanged}
    return {"statements": truths | build_claim_truths(differences)}


def biplot_statements(loadings, percentages, points, variables, variance_threshold):
    loadings = loadings[:, variables.astype(int) - 1]
    estimates, mirrored_scores = points @ loadings, points * [-1, 1]
    angles = np.angle(loadings[0] + 1j * loadings[1])
    differences = {
        "weight": loadings[0, 0] ** 2 - loadings[0, 1] ** 2,
        "contrast": np.prod(np.sin(angles[2:4])),
        "correlation": np.cos(angles[0] - angles[3]),
        "average": estimates[0, 4],
        "comparison": estimates[1, 1] - estimates[2, 1],
        "reflection": mirrored_scores[0, 0] - mirrored_scores[2, 0],
        "variance": percentages[1] / 100 * len(variables) - variance_threshold,
    }
    return {"statements": build_claim_truths(differences)}


def partial_output(n, size, sds, standardized, first_share, variances):
    """Find the least and the greatest total variance that the facts allow, by linear programming."""
    bounds = [(sd**2, sd**2) for sd in sds]
    bounds += [(0, sds[-1] ** 2 if index < n - 1 else 0) for index in range(3, size)]
    ones, equations = np.ones(size), [(np.zeros(size), 0)]
    if standardized or len(variances):
        equations.append((ones, size if standardized else variances.sum()))
    if first_share:
        equations.append((first_share * ones - 100 * np.eye(size)[0], 0))
    rows, right_sides = zip(*equations, strict=True)
    least, greatest = (
        sign * linprog(sign * ones, A_eq=rows, b_eq=right_sides, bounds=bounds).fun for sign in (1, -1)
    )
    is_determined = np.isclose(least, greatest)
    explained = {"single": sds[1] ** 2, "cumulative": sds[:2] @ sds[:2]}
    keys = {}
    for part, variance in explained.items():
        keys[part] = variance / least if is_determined else None
        keys[f"{part}:total-of-shown-only"] = variance / (sds @ sds)
        keys[f"{part}:assumed-standardized"] = variance / size
        keys[f"{part}:assumed-equal-tail"] = variance / np.sum(np.pad(sds, (0, size - 3), "edge") ** 2)
        keys[f"{part}:unexplained-share"] = 1 - variance / least
    keys["single:included-extra-component"] = explained["cumulative"] / least
    keys["cumulative:included-extra-component"] = sds @ sds / least
    keys |= {"single:sd-not-squared": sds[1] / least, "cumulative:sd-not-squared": sds[:2].sum() / least}
    return keys | {"single:assumed-equal-shares": 1 / size, "cumulative:assumed-equal-shares": 2 / size}

from fractions import Fraction
from itertools import combinations

import numpy as np
from matplotlib.path import Path
from scipy import optimize, stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.kinds.oracles._claims import build_claim_truths

FACTOR_COLUMN = 2  # of every scenario


def traverse_tree(splits, cases):
    """Return (node, mask of the `cases` that reach it, is_leaf) for each node of `splits`, in preorder."""
    rules = {int(node): (int(column), cut) for node, column, cut in splits}
    stack, nodes = [(1, np.ones(len(cases), dtype=bool))], []
    while stack:
        node, mask = stack.pop()
        nodes.append((node, mask, node not in rules))
        if node in rules:
            below = cases[:, rules[node][0]] < rules[node][1]
            stack += [(2 * node + 1, mask & ~below), (2 * node, mask & below)]
    return nodes


def compute_leaf_masks(splits, cases):
    return [mask for _, mask, is_leaf in traverse_tree(splits, cases) if is_leaf]


def find_flagged(classes):
    return set(np.flatnonzero(np.equal(classes, 1)) + 1)


def format_order(fits):
    return "-".join(map(str, np.argsort(fits) + 1))


def descend_tree(splits, case, is_yes, node=1):
    rules = {int(number): (int(column), cut) for number, column, cut in splits}
    while node in rules:
        column, cut = rules[node]
        node = 2 * node + (not is_yes(column, case[column], cut))
    return node


def is_below(column, value, cut):
    return value < cut


def is_at_or_below(column, value, cut):
    return value < cut if column == FACTOR_COLUMN else value <= cut


def predict(splits, values, cases, observed):
    nodes = traverse_tree(splits, cases)
    fits = sum(value * mask for value, (_, mask, is_leaf) in zip(values, nodes, strict=True) if is_leaf)
    answers = {
        "prediction": Fraction(fits[0]).limit_denominator(10**6),
        "predictions": fits,
        "flagged": find_flagged(fits) or {"none"},
        "error": len(observed) and np.mean(observed != fits),
        "order": format_order(fits),
        "order:highest-first": format_order(-fits),
        "mse": len(observed) and mean_squared_error(observed, fits),
    }
    node_values = {node: value for (node, *_), value in zip(nodes, values, strict=True)}
    for mistake, find_node in {
        "branches-reversed": lambda case: descend_tree(splits, case, lambda *test: not is_below(*test)),
        "boundary-on-wrong-side": lambda case: descend_tree(splits, case, is_at_or_below),
        "last-branch-reversed": lambda case: descend_tree(
            splits, case, is_below, descend_tree(splits, case, is_below) ^ 1
        ),
        "stopped-at-inner-node": lambda case: descend_tree(splits, case, is_below) // 2,
    }.items():
        mistaken_fits = [node_values[find_node(case)] for case in cases]
        answers[f"prediction:{mistake}"] = Fraction(mistaken_fits[0]).limit_denominator(10**6)
        answers[f"flagged:{mistake}"] = find_flagged(mistaken_fits)
        answers[f"order:{mistake}"] = format_order(mistaken_fits)
    return answers


def build_grid(edges):
    """Return a point inside each cell between consecutive `edges`, off every diagonal."""
    x, y = (edges[:-1] + fraction * np.diff(edges) for fraction in (0.47, 0.52))
    return np.array([(a, b) for a in x for b in y])


def label_cells(masks):
    labels = sum(number * mask for number, mask in enumerate(masks, 1))
    return labels.reshape(-1, round(len(labels) ** 0.5))


def find_full_cuts(cell_labels):
    return [
        (axis, position)
        for axis in (0, 1)
        for position in range(1, cell_labels.shape[axis])
        if not set.intersection(*(set(half.flat) for half in np.split(cell_labels, [position], axis)))
    ]


def is_tree(cell_labels):
    if len(set(cell_labels.flat)) == 1:
        return True
    return any(
        all(map(is_tree, np.split(cell_labels, [position], axis)))
        for axis, position in find_full_cuts(cell_labels)[:1]
    )


def list_diagram_faults(diagram, cell_labels):
    """Return, by mistake id, whether `diagram` has the fault that the mistake overlooks."""
    polygons = [np.reshape(polygon, (-1, 2)) for polygon in diagram]
    is_slanted = any((polygon != np.roll(polygon, 1, axis=0)).all(axis=1).any() for polygon in polygons)
    has_notch = any(len(polygon) > 4 for polygon in polygons)
    return {
        "allowed-diagonal-cut": is_slanted,
        "allowed-l-shape": has_notch,
        "allowed-no-first-cut": not (is_slanted or has_notch or find_full_cuts(cell_labels)),
    }


def label_mistaken_cells(task, splits, grid, region, mistakes):
    """Return the labels of the cells of `grid` for a student who makes all of `mistakes`."""
    grid = grid[:, ::-1] if "axes-swapped" in mistakes else grid
    if task == "region":
        masks = {node: mask for node, mask, _ in traverse_tree(splits, grid)}
        rules = {int(node): grid[:, int(column)] < cut for node, column, cut in splits}
        leaf = [node for node in masks if node not in rules][region - 1]
        ancestor = leaf // (4 if "lost-ancestor-condition" in mistakes else 2)
        is_yes = (leaf % 2 == 0) != ("branches-reversed" in mistakes)
        return label_cells([masks[max(ancestor, 1)] & (rules[leaf // 2] == is_yes)])
    if "cut-on-wrong-side" in mistakes:
        splits = [({2: 3, 3: 2}.get(node, node), column, cut) for node, column, cut in splits]
    masks = {node: mask for node, mask, is_leaf in traverse_tree(splits, grid) if is_leaf}
    last_split = max(masks) // 2 if "branches-reversed" in mistakes else None
    return label_cells(masks[node ^ (node // 2 == last_split)] for node in masks)


def find_mistaken_options(task, splits, grid, region, options):
    """Return a predicate for each mistake: it accepts an option that the mistake gives, alone or not."""
    own_mistake = "lost-ancestor-condition" if task == "region" else "cut-on-wrong-side"
    names = ("axes-swapped", "branches-reversed", own_mistake)
    subsets = [subset for size in (1, 2, 3) for subset in combinations(names, size)]
    return {
        f"{task}:{name}": lambda option, name=name: any(
            np.array_equal(options[int(option) - 1], label_mistaken_cells(task, splits, grid, region, subset))
            for subset in subsets
            if name in subset
        )
        for name in names
    }


def partition(task, splits, offered, region, sizes, means):
    corners = [value for diagram in offered for polygon in diagram for value in polygon]
    edges = np.unique([*range(11), *corners, *(split[2] for split in splits)])
    grid = build_grid(edges)
    options = [
        label_cells(Path(np.reshape(polygon, (-1, 2))).contains_points(grid) for polygon in diagram)
        for diagram in offered
    ]
    if task == "possible":
        (number,) = [number for number, option in enumerate(options, 1) if is_tree(option)]
        faults = list(map(list_diagram_faults, offered, options, strict=True))
        return {task: number} | {
            f"{task}:{name}": lambda option, name=name: faults[int(option) - 1][name] for name in faults[0]
        }
    cell_labels = label_cells(compute_leaf_masks(splits, grid))
    if task != "rebuild":
        expected = cell_labels if task == "diagram" else cell_labels == region
        (number,) = [number for number, option in enumerate(options, 1) if np.array_equal(option, expected)]
        return {task: number} | find_mistaken_options(task, splits, grid, region, options)
    cuts = []
    while np.ptp(cell_labels):
        ((axis, index),) = find_full_cuts(cell_labels)
        cuts.append((axis, index))
        (cell_labels,) = [half for half in np.split(cell_labels, [index], axis) if region in half]
    axis, index = cuts[0]
    nodes = {f"x{column + 1:g}<{cut:g}": node for node, column, cut in splits}
    leaves = [node for node, _, is_leaf in traverse_tree(splits, grid) if is_leaf]
    branches = np.array([f"{leaf:b}"[:3] for leaf in leaves])
    return {
        "prediction": len(sizes) and np.average(means, weights=sizes * (branches == branches[region - 1])),
        "root": f"x{axis + 1}<{edges[index]:g}",
        "root:cut-stops-short": lambda option: nodes[option] in (2, 3),
        "root:started-from-last-cut": max(nodes, key=nodes.get),
        "depth": len(cuts),
    }


def leaf_values(splits, cases, y, task, region):
    indicators = np.transpose(compute_leaf_masks(splits, cases))
    model = (DecisionTreeClassifier if task == "classes" else DecisionTreeRegressor)().fit(indicators, y)
    values, fits = model.predict(np.eye(indicators.shape[1])), model.predict(indicators)
    rules = {int(node): cases[:, int(column)] < cut for node, column, cut in splits}
    leaves = [node for node, _, is_leaf in traverse_tree(splits, cases) if is_leaf]
    boundary_leaves = np.array([descend_tree(splits, case, is_at_or_below) for case in cases])

    def find_majorities(masks):
        return find_flagged([2 * y[mask].sum() > mask.sum() for mask in masks])

    return {
        "flagged:ignored-parent-split": find_majorities(rules[k // 2] == (k % 2 == 0) for k in leaves),
        "flagged:boundary-on-wrong-side": find_majorities(boundary_leaves == leaf for leaf in leaves),
        "mean": values[region - 1],
        "means": values,
        "rss": np.sum((y - fits) ** 2),
        "flagged": find_flagged(values) or {"none"},
        "error": np.mean(y != fits),
    }


def rss_split(cases, y, cuts):
    sides = [cases[:, [int(column)]] < cut for column, cut in cuts]
    rss = [np.sum((y - DecisionTreeRegressor().fit(side, y).predict(side)) ** 2) for side in sides]
    return {
        "best:chose-largest": np.argmax(rss) + 1,
        "best:chose-balanced-cut": lambda option: sides[int(option) - 1].mean() == 0.5,
        "best": np.argmin(rss) + 1,
        "rss": min(rss),
        "drop": len(y) * np.var(y) - min(rss),
    }


def node_impurity(size, counts, stated_gini, stated_error):
    if stated_error is not None:
        error_count = round(size * stated_error)
        candidates = [np.array([k, error_count - k, size - error_count]) for k in range(error_count + 1)]
        counts = min(candidates, key=lambda row: abs(1 - row @ row / size**2 - stated_gini))
    elif not len(counts):
        counts = size * np.sort(np.roots([2, -2, stated_gini]))
    shares = counts / size
    return {
        "minority": min(counts),
        "error": 1 - max(shares),
        "gini": 1 - shares @ shares,
        "entropy": stats.entropy(shares),
    }


def gini_split(rivals, measure):
    scores, unweighted_scores, errors = [], [], []
    for children in rivals:
        side, outcome = np.indices(children.shape).reshape(2, -1)
        side, weights = side[:, None], children.ravel()
        model = DecisionTreeClassifier(criterion=measure).fit(side, outcome, weights)
        nodes = model.apply(side)
        scores.append(np.average(model.tree_.impurity[nodes], weights=weights))
        unweighted_scores.append(model.tree_.impurity[nodes].mean())
        errors.append(1 - model.score(side, outcome, weights))
    unit = np.log(2) if measure == "entropy" else 1
    by_error = "tie" if np.isclose(errors, min(errors), rtol=1e-12).sum() > 1 else np.argmin(errors) + 1
    return {
        "best": np.argmin(scores) + 1,
        "impurity": min(scores) * unit,
        "error": errors[np.argmin(scores)],
        "by_error": by_error,
        "gap": (scores[np.argmin(errors)] - min(scores)) * unit,
        "best:unweighted-children": lambda option: np.isclose(
            unweighted_scores[int(option) - 1], min(unweighted_scores)
        ),
        "best:chose-largest": lambda option: np.isclose(scores[int(option) - 1], max(scores)),
        "by_error:criteria-always-agree": np.argmin(scores) + 1,
    }


def cost_complexity(rss, sizes, alpha, splits, chosen, alphas, fold_rss):
    if len(alphas):
        errors = fold_rss.mean(axis=1)
        return cost_complexity(rss, sizes, alphas[errors.argmin()], splits, chosen, (), ()) | {
            "tuning": errors.argmin() + 1,
            "tuning:best-single-fold": lambda option: fold_rss.min() in fold_rss[int(option) - 1],
            "tuning:highest-cv-error": lambda option: np.isclose(errors[int(option) - 1], errors.max()),
        }
    if len(splits):
        return {"cost": sum(rss + alpha)}
    if alpha is not None:
        size = int(sizes[np.argmin(rss + alpha * sizes)])
        return {
            "best": size,
            "best:lowest-rss": int(sizes[np.argmin(rss)]),
            "best:lowest-penalty": int(min(sizes)),
            "best:counted-all-nodes": int(sizes[np.argmin(rss + alpha * (2 * sizes - 1))]),
            "best:pruned-too-far": int(max(sizes[sizes < size], default=0)),
            "best:pruned-too-little": int(min(sizes[sizes > size], default=0)),
            "cost": min(rss + alpha * sizes),
        }
    # Minimize and maximize alpha, subject to no subtree costing less than the chosen one.
    constraints = (chosen - sizes)[:, None], rss - rss[sizes == chosen]
    return {"range": [optimize.linprog([sign], *constraints).x[0] for sign in (1, -1)]}


def choose_size(cv, se):
    return {"size": np.argmax(cv <= cv.min() + se) + 1}


def read_output(splits, counts, node):
    leaves = [number for number, _, is_leaf in traverse_tree(splits, np.zeros((1, 5))) if is_leaf]
    groups = {}
    for leaf, class_counts in zip(leaves, counts, strict=True):
        retained_node = node if node and f"{leaf:b}".startswith(f"{node:b}") else leaf
        groups[retained_node] = groups.get(retained_node, 0) + class_counts
    deviances = [
        round(
            2
            * log_loss(
                range(len(class_counts)),
                [class_counts / class_counts.sum()] * len(class_counts),
                sample_weight=class_counts,
                normalize=False,
            ),
            1,
        )
        for class_counts in groups.values()
    ]
    return {
        "leaves": len(leaves),
        "missed": node and np.sort(groups[node])[:-1].sum(),
        "mean_deviance": sum(deviances) / (counts.sum() - len(groups)),
        "error": sum(np.sort(class_counts)[:-1].sum() for class_counts in groups.values()) / counts.sum(),
    }


def build_opposite_truths(idea, claim, opposite_claim, is_true):
    return {f"{idea}:{claim}": is_true, f"{idea}:{opposite_claim}": not is_true}


def fit_statements(
    splits, sizes, means, rss, case, changed_value, region, alpha, r_squared_threshold, deviance_threshold
):
    # Two weighted responses in each leaf reproduce its size, mean and RSS.
    leaves = np.array([node for node, _, is_leaf in traverse_tree(splits, case[None]) if is_leaf])
    spread, weights, nodes = np.sqrt(rss / sizes), np.tile(sizes / 2, 2), np.tile(leaves, 2)
    y = np.concatenate([means - spread, means + spread])

    def fit_tree(labels, response=y):
        model = DecisionTreeRegressor().fit(labels[:, None], response, weights)
        return lambda node: model.predict([[node]])[0], weights @ (
            response - model.predict(labels[:, None])
        ) ** 2

    (predict_leaf, tree_rss), (predict_root, total_ss) = fit_tree(nodes), fit_tree(0 * nodes)
    last_node, branch = int(splits[:, 0].max()), 3 if 2 in leaves else 2
    _, pruned_rss = fit_tree(np.where(nodes // 2 == last_node, last_node, nodes))
    predict_branch, _ = fit_tree(np.array([int(f"{node:b}"[:2], 2) for node in nodes]))
    branch_means = means[[f"{leaf:b}".startswith(f"{branch:b}") for leaf in leaves]]
    predict_corrected, _ = fit_tree(nodes, y + (np.arange(len(y)) == region - 1))
    leaf, changed_leaf = (descend_tree(splits, row, is_below) for row in (case, (case[0], changed_value)))
    fit = predict_leaf(leaf)
    truths = build_claim_truths(
        {
            "prediction": fit - predict_root(0),
            "explained": 1 - tree_rss / total_ss - r_squared_threshold,
            "deviance": tree_rss / (sizes.sum() - len(leaves)) - deviance_threshold,
            "pruning": pruned_rss - tree_rss - alpha,
            "stump": predict_branch(branch) - np.floor(branch_means.mean() + 0.5),
        }
    )
    for idea, other_fit in (("predictor", predict_leaf(changed_leaf)), ("response", predict_corrected(leaf))):
        truths |= build_opposite_truths(idea, "changed", "unchanged", abs(other_fit - fit) > 1e-9)
    return {"statements": truths}


def split_statements(parent, first, second, entropy_threshold, decrease_threshold, deviance_threshold):
    children = [np.array([left, parent - left]) for left in (first, second)]
    scores = [gini_split([pair], "gini") for pair in children]
    parent_gini = node_impurity(parent.sum(), parent, None, None)["gini"]
    truths = build_claim_truths(
        {
            "gini": scores[0]["impurity"] - scores[1]["impurity"],
            "error": scores[0]["error"] - scores[1]["error"],
            "entropy": gini_split(children[:1], "entropy")["impurity"] - entropy_threshold,
            "decrease": parent_gini - scores[1]["impurity"] - decrease_threshold,
            "deviance": 2 * parent.sum() * stats.entropy(parent) - deviance_threshold,
            "child": stats.entropy(second) - stats.entropy(parent),
        }
    )
    is_same = np.ptp(children[0].argmax(axis=1)) == 0
    return {"statements": truths | build_opposite_truths("classes", "same", "different", is_same)}


def pruning_statements(
    sizes, rss, cv, se, alpha, compared_size, root_alpha, full_alpha, cost_threshold, r_squared_threshold
):
    root_costs, full_costs = rss + root_alpha * sizes, rss + full_alpha * sizes
    truths = build_claim_truths(
        {
            "root": root_costs[1:].min() - root_costs[0],
            "full": full_costs[-1] - full_costs[:-1].min(),
            "cost": (rss + alpha * sizes)[-1] - cost_threshold,
            "explained": (rss[0] - rss[cv.argmin()]) / rss[0] - r_squared_threshold,
            "variance": sizes[cv.argmin()] - compared_size,
        }
    )
    truths |= build_opposite_truths(
        "selected", "at-least", "fewer", sizes[np.argmin(rss + alpha * sizes)] >= compared_size
    )
    truths |= build_opposite_truths("rule", "smaller", "same", any(cv[: cv.argmin()] <= cv.min() + se))
    return {"statements": truths}


def missing_summaries(sizes, means, rss, shown):
    """The decrease is determined if its gradient is a combination of the gradients of the shown summaries."""

    def summarize(left_size, right_size, left_mean, right_mean):
        size, response_sum = left_size + right_size, left_size * left_mean + right_size * right_mean
        values = {
            "size": size,
            "left_size": left_size,
            "right_size": right_size,
            "mean": response_sum / size,
            "left_mean": left_mean,
            "right_mean": right_mean,
            "gap": right_mean - left_mean,
        }
        decrease = left_size * left_mean**2 + right_size * right_mean**2 - response_sum**2 / size
        return np.array([*(values[name] for name in shown), decrease])

    # Equal sizes are a stationary point of the decrease, so the rank is taken at a generic point.
    gradients = np.array(
        [summarize(*(np.array([7, 12, 3, 8]) + 1e-20j * step)).imag * 1e20 for step in np.eye(4)]
    )
    is_determined = np.linalg.matrix_rank(gradients, 1e-8) == np.linalg.matrix_rank(gradients[:, :-1], 1e-8)
    decrease = summarize(*sizes, *means)[-1]
    return {
        "decrease": decrease if is_determined else None,
        "decrease:equal-sizes": summarize(*[sizes.mean()] * 2, *means)[-1],
        "decrease:equal-variances": decrease + rss[1] - sizes[1] * rss[0] / sizes[0],
        "decrease:omitted-child": decrease + rss[1],
        "decrease:equal-rss": decrease + rss[1] - rss[0],
        "decrease:squared-gap": np.ptp(means) ** 2,
        "right_rss": rss[1] if is_determined else None,
        "right_rss:equal-sizes": rss[1] + decrease - summarize(*[sizes.mean()] * 2, *means)[-1],
        "right_rss:equal-variances": sizes[1] * rss[0] / sizes[0],
        "right_rss:equal-rss": rss[0],
        "right_rss:squared-gap": rss[1] + decrease - np.ptp(means) ** 2,
        "right_rss:ignored-decrease": rss[1] + decrease,
        "right_rss:gave-decrease": decrease,
    }


def compare_linear(x, y, cut, new_x, new_y):
    points, targets = (new_x, new_y) if len(new_x) else (x, y)
    fits = {
        "tree": DecisionTreeRegressor().fit(x[:, None] < cut, y).predict(points[:, None] < cut),
        "line": LinearRegression().fit(x[:, None], y).predict(points[:, None]),
    }
    scores = {
        name: mean_squared_error(targets, values) * (1 if len(new_y) else len(y))
        if len(targets)
        else values[0]
        for name, values in fits.items()
    }
    return scores | {"difference": scores["tree"] - scores["line"]}

from collections import Counter

import numpy as np
from scipy import stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from tests.kinds.oracles._claims import build_claim_truths
from tests.kinds.oracles.trees import build_opposite_truths


def compute_stump_outputs(cuts, leaves, case):
    return np.array(
        [yes if case[int(x)] < cut else no for (x, cut), (yes, no) in zip(cuts, leaves, strict=True)]
    )


def aggregate(outputs, cuts, leaves, case):
    if len(cuts):
        outputs = compute_stump_outputs(cuts, leaves, case)
    by_vote, by_average = int(stats.mode(outputs.round()).mode), round(outputs.mean())
    return {
        "prediction": outputs.mean(),
        "reduction": outputs.var(),
        "probability": outputs.mean(),
        "classes": f"{by_vote}-{by_average}",
        "classes:vote-and-average-swapped": f"{by_average}-{by_vote}",
        "classes:rules-always-agree": f"{by_vote}-{by_vote}",
    }


def out_of_bag(bags, predictions, y, row):
    rows = [row] if row else range(1, len(y) + 1)
    out_of_bag_predictions = np.where(
        [[row_number in bag for row_number in rows] for bag in bags], np.nan, predictions
    )
    fits, votes = (
        np.nanmean(out_of_bag_predictions, axis=0),
        stats.mode(out_of_bag_predictions, nan_policy="omit").mode,
    )
    if row:
        return {"prediction": fits[0], "class": int(votes[0])}
    is_in_bag = np.isnan(out_of_bag_predictions)
    return {
        "flagged:used-in-bag-trees": set(
            np.flatnonzero(np.sum(is_in_bag * (2 * predictions - 1), axis=0) > 0) + 1
        ),
        "flagged:used-all-trees": set(np.flatnonzero(predictions.mean(axis=0) > 0.5) + 1),
        "predictions": fits,
        "mse": np.mean((y - fits) ** 2),
        "flagged": set(np.flatnonzero(votes == 1) + 1) or {"none"},
        "error": np.mean(votes != y),
    }


def forest_candidates(predictors, offered, strong, missed, splits):
    if missed is not None:
        sizes = np.arange(offered, 1001)
        (size,) = sizes[np.isclose(stats.hypergeom.pmf(0, sizes, 1, offered), missed, rtol=1e-9)]
        return {
            "p": size,
            "any_strong": stats.hypergeom.sf(0, size, strong, offered),
            "ever": stats.binom.sf(0, splits, offered / size),
            "every": stats.binom.pmf(0, splits, stats.hypergeom.pmf(0, size, strong, offered)),
        }
    all_missed = stats.hypergeom.pmf(0, predictors, strong, offered)
    return {
        "left_out": all_missed,
        "any_strong": 1 - all_missed,
        "ever": stats.binom.sf(0, splits, offered / predictors),
    }


def boosting_step(shrinkage, cuts, cases, y, leaves, row):
    if not len(y):
        return {"prediction": shrinkage * compute_stump_outputs(cuts, leaves, cases[row - 1]).sum()}
    residuals = y
    for column, cut in cuts:
        side = cases[:, [int(column)]] < cut
        residuals = residuals - shrinkage * DecisionTreeRegressor().fit(side, residuals).predict(side)
    fit = (y - residuals)[row - 1]
    return {"fit": fit, "residual": y[row - 1] - fit}


def importance(used, asked, drops, node_rss, place):
    if len(node_rss):
        drops = [rss[: len(rss) // 2] - rss[1::2] - rss[2::2] for rss in node_rss]
    scores = Counter(dict.fromkeys(range(5), 0))
    for predictor, drop in zip(np.concatenate(used), np.concatenate(drops), strict=True):
        scores[int(predictor)] += drop / len(used)
    split_counts = np.bincount(np.concatenate(used).astype(int), minlength=5)
    root_scores = np.bincount([int(tree[0]) for tree in used], [row[0] for row in drops], minlength=5)
    return {
        "rank:counted-splits": np.argsort(split_counts)[-place],
        "rank:root-only": np.argsort(root_scores)[-place],
        "rank:smallest-is-best": scores.most_common()[-place][0],
        "rank": scores.most_common()[place - 1][0],
        "importance": scores[asked],
        "relative": 100 * scores[asked] / max(scores.values()),
    }


def forest_statements(
    n,
    tree_count,
    predictors,
    offered,
    other_offered,
    mse,
    explained,
    permutation,
    purity,
    candidate_threshold,
    count_threshold,
    variance_threshold,
    relative_threshold,
):
    truths = build_claim_truths(
        {
            "candidate": stats.hypergeom.sf(0, predictors, 1, offered) - candidate_threshold,
            "default": offered - np.floor(predictors / 3),
            "correlation": other_offered - offered,
            "count": tree_count * stats.binom.pmf(0, n, 1 / n) - count_threshold,
            "variance": explained - 100 * (1 - mse / variance_threshold),
            "permutation": permutation[1] - permutation[2],
            "relative": purity[3] - relative_threshold / 100 * purity.max(),
        }
    )
    return {"statements": truths}


def boosting_statements(
    shrinkage,
    cuts,
    leaves,
    case,
    observed,
    other_shrinkage,
    depth,
    order,
    fit_threshold,
    target_threshold,
    effect_threshold,
    maximum_threshold,
):
    def predict_case(first, second, tree_count=None):
        return shrinkage * compute_stump_outputs(cuts, leaves, (first, second))[:tree_count].sum()

    grid = [-np.inf, *cuts[:, 1]]
    truths = build_claim_truths(
        {
            "fit": predict_case(*case) - fit_threshold,
            "target": observed - predict_case(*case, 1) - target_threshold,
            "effect": abs(predict_case(np.inf, case[1]) - predict_case(-np.inf, case[1])) - effect_threshold,
            "maximum": max(predict_case(a, b) for a in grid for b in grid) - maximum_threshold,
            "shrinkage": (1 - shrinkage) ** 5 - (1 - other_shrinkage) ** 5,
        }
    )
    is_changed = abs(predict_case(case[0], np.inf) - predict_case(*case)) > 1e-9
    truths |= build_opposite_truths("extrapolation", "changed", "unchanged", is_changed)
    return {"statements": truths | build_opposite_truths("depth", "possible", "impossible", order <= depth)}


def vote_statements(n, draw_counts, probabilities, observed, tree, added_count, out_of_bag_threshold):
    votes, is_out_of_bag = probabilities.round(), draw_counts == 0
    truths = build_claim_truths(
        {
            "vote": np.median(votes) - 0.5,
            "average": probabilities.mean() - 0.5,
            "probability": probabilities[is_out_of_bag].mean() - out_of_bag_threshold,
            "count": is_out_of_bag.sum() - len(votes) * stats.binom.pmf(0, n, 1 / n),
        }
    )
    minority_class = 1 - np.median(votes)
    is_reversible = np.median([*votes, *[minority_class] * added_count]) == minority_class
    truths |= build_opposite_truths(
        "error", "correct", "incorrect", np.median(votes[is_out_of_bag]) == observed
    )
    truths |= build_opposite_truths("reversal", "possible", "impossible", is_reversible)
    truths |= build_opposite_truths("influence", "possible", "impossible", not is_out_of_bag[tree - 1])
    return {"statements": truths}


def compare_methods(groups, y, bags, shrinkage, round_count, group):
    cases = groups[:, None]
    bagged = np.mean(
        [
            DecisionTreeRegressor().fit(cases[rows], y[rows]).predict([[group]])
            for rows in bags.astype(int) - 1
        ]
    )
    model = GradientBoostingRegressor(init="zero", learning_rate=shrinkage, n_estimators=round_count).fit(
        cases, y
    )
    (boosted,) = model.predict([[group]])
    return {"bagged": bagged, "boosted": boosted, "difference": bagged - boosted}

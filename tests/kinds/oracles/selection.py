from bisect import bisect
from itertools import combinations, count

import numpy as np
from scipy import stats
from statsmodels.tools import eval_measures

from tests.kinds.oracles._claims import build_claim_truths


def count_models(predictors, limit, stepwise_total, forced):
    def count_stepwise_models(p, steps):
        current, seen = frozenset(), {frozenset()}
        for _ in range(steps):
            candidates = [current | {j} for j in range(p) if j not in current]
            current = candidates[0]
            seen.update(candidates)
        return len(seen)

    p = predictors or next(p for p in count(1) if count_stepwise_models(p, p) == stepwise_total)
    by_size = np.ones(1)  # the generating polynomial of subset sizes; a forced predictor has one choice
    for index in range(p):
        by_size = np.convolve(by_size, [int(index >= forced), 1])
    best = by_size[: (limit or p) + 1].sum()
    return {"predictors": p, "best": best, "stepwise": count_stepwise_models(p, limit or p)}


def trace_searches(rss):
    """Return the RSS by model, and the models that forward and backward selection visit in turn."""
    p = round(np.log2(len(rss)))
    models = [frozenset(model) for size in range(p + 1) for model in combinations("12345"[:p], size)]
    table = dict(zip(models, rss, strict=True))
    assert all(table[a] >= table[b] for a in models for b in models if a < b)
    forward, backward = [models[0]], [models[-1]]
    for _ in range(p):
        forward.append(min((forward[-1] | {j} for j in models[-1] - forward[-1]), key=table.get))
        backward.append(min((backward[-1] - {j} for j in backward[-1]), key=table.get))
    return table, forward, backward


def subset_paths(n, rss, search, variance):
    table, forward, backward = trace_searches(rss)
    models = list(table)
    if variance:
        path = {"forward": forward, "backward": backward, "best": models}[search]
        return {"cp": min(table[model] + 2 * len(model) * variance for model in path) / n}
    pairs = {
        "best": min((m for m in models if len(m) == 2), key=table.get),
        "forward": forward[2],
        "backward": backward[-3],
    }
    singles = sorted((m for m in models if len(m) == 1), key=table.get)
    mistaken_pairs = {
        "best:greedy-for-best": pairs["forward"],
        "forward:forward-ignores-nesting": pairs["best"],
        "forward:backward-mirrors-forward": pairs["backward"],
        "backward:backward-ignores-nesting": pairs["best"],
        "backward:backward-mirrors-forward": pairs["forward"],
    }
    for name, pair in pairs.items():
        mistaken_pairs |= {
            f"{name}:two-best-singles": singles[0] | singles[1],
            f"{name}:kept-the-other-pair": models[-1] - pair,
            f"{name}:chose-largest": max((m for m in models if len(m) == 2), key=table.get),
        }
    return {name: "".join(f"x{j}" for j in sorted(pair)) for name, pair in (pairs | mistaken_pairs).items()}


def stepwise_step(n, names, included, estimates, errors, widths, current_rss, rss, kept, residual_se):
    shared_mistakes = {"move:stopped-early": "none", "move:moved-several-at-once": "several"}
    if len(estimates):
        p = stats.f.sf((estimates / errors)[1:] ** 2, 1, n - len(estimates))
        return shared_mistakes | {
            "move": names[p.argmax()] if p.max() > 0.05 else "none",
            "move:dropped-smallest-p": names[p.argmin()],
            "move:dropped-smallest-estimate": names[abs(estimates[1:]).argmin()],
            "move:forced-a-move": names[p.argmax()],
        }
    assert np.where(included, rss >= current_rss, rss <= current_rss).all()
    if residual_se is not None:
        assert np.isclose(
            np.sqrt(current_rss / (n - 1 - len(kept) - widths @ np.array(included))), residual_se
        )
    changes = n * np.log(rss / current_rss) + 2 * np.where(included, -widths, widths)
    return shared_mistakes | {
        "move": names[changes.argmin()] if changes.min() < 0 else "none",
        "move:chose-largest": names[changes.argmax()],
        "move:forward-by-wrong-criterion": names[rss.argmin()],
        "move:forced-a-move": names[changes.argmin()],
    }


def cp_aic_bic_rss(n, form, sizes, rss, variance):
    compares_models = len(rss) > 2 or variance is not None
    variance = variance or rss[sizes.argmax()] / (n - sizes.max() - 1)
    if form == "mallows":
        scores = sizes + 1 + (n - sizes - 1) * (rss / (n - sizes - 1) / variance - 1)
    else:
        criterion = eval_measures.bic if form == "bic" else eval_measures.aic
        scores = criterion(-rss / (2 * variance), n, sizes) * variance / n
    best_index = scores.argmin() if compares_models else sizes.argmin()
    return {"variance": variance, "size": sizes[best_index], "score": scores[best_index]}


def aic_bic_likelihood(sizes, n, log_likelihoods, likelihood, aics):
    if len(aics):
        fits = (eval_measures.aic(0, 1, sizes) - aics) / 2
        size = bisect(range(10**9), 0, lo=1, key=lambda n: np.diff(eval_measures.bic(fits, n, sizes))[0])
        return {"gain": fits[1] - fits[0], "size": size}
    fits = np.log([[likelihood[0], 10]]) @ [1, likelihood[1]] if len(likelihood) else log_likelihoods
    aic, bic = eval_measures.aic(fits, n, sizes), eval_measures.bic(fits, n, sizes)
    scores = {
        "aic_choice": aic,
        "bic_choice": bic,
        "aic_choice:penalties-swapped": bic,
        "bic_choice:penalties-swapped": aic,
        "bic_choice:log-base-ten": sizes * np.log10(n) - 2 * fits,
    }
    for part, criterion in (("aic_choice", aic), ("bic_choice", bic)):
        scores |= {
            f"{part}:chose-largest": -criterion,
            f"{part}:ignored-penalty": -fits,
            f"{part}:likelihood-not-doubled": criterion + fits,
            f"{part}:fewest-parameters": sizes,
        }
    choices = {name: values.argmin() + 1 for name, values in scores.items()}
    # Mistaken scores can tie, and any of the tied models is then a valid result.
    choices |= {
        name: lambda option, values=values: np.isclose(values[int(option) - 1], values.min())
        for name, values in scores.items()
        if ":" in name
    }
    return {"aic": aic[0], "bic": bic[0]} | choices


def one_se_rule(tuning, errors, standard_errors, folds):
    limit = folds.mean() + stats.sem(folds) if len(folds) else (errors + standard_errors)[errors.argmin()]
    within = np.flatnonzero(errors <= limit + 1e-12) + 1
    return {"limit": limit, "chosen": within.max() if tuning == "penalty" else within.min()}


def compute_printed_log_likelihood(rss, n):
    # Residuals of equal size have the same likelihood as any others with this sum of squares.
    return np.round(n * stats.norm.logpdf(np.sqrt(rss / n), scale=np.sqrt(rss / n)), 2)


def compare_searches(n, rss, comparison):
    table, forward, backward = trace_searches(rss)
    aics = {
        search: min(eval_measures.aic(compute_printed_log_likelihood(table[m], n), n, len(m)) for m in models)
        for search, models in {"best": table, "forward": forward, "backward": backward}.items()
    }
    if comparison != "lowest":
        first, second = comparison.split("-")
        return {"gap": aics[first] - aics[second]}
    winners = [search for search in ("forward", "backward") if abs(aics[search] - aics["best"]) < 1e-6]
    key = "all" if len(winners) == 2 else "".join(winners) or "best"
    return {
        "lowest": key,
        "lowest:all-searches-agree": "all",
        "lowest:directions-swapped": {"forward": "backward", "backward": "forward"}.get(key),
        "lowest:stepwise-always-loses": "best",
        "lowest:best-subset-loses": "stepwise",
    }


def subset_statements(n, rss, forward_predictor, backward_predictor, pair, cp_threshold, r2_threshold):
    table, forward, backward = trace_searches(rss)
    best = [min((m for m in table if len(m) == size), key=table.get) for size in range(4)]
    first, second = (str(int(index)) for index in pair)
    variance = rss[-1] / (n - 5)

    def compute_criterion(criterion, model):
        return criterion(-table[model] / (2 * variance), n, len(model)) * variance / n

    def compute_adjusted_r2(model):
        return 1 - table[model] / rss[0] * (n - 1) / (n - len(model) - 1)

    truths = build_claim_truths(
        {
            "cp": compute_criterion(eval_measures.aic, frozenset(first + second)) - cp_threshold,
            "r2": (rss[0] - table[best[2]]) / rss[0] - r2_threshold,
            "bic": compute_criterion(eval_measures.bic, best[1])
            - compute_criterion(eval_measures.bic, best[2]),
            "adjusted": compute_adjusted_r2(frozenset(first + second))
            - compute_adjusted_r2(frozenset(first)),
        }
    )
    for idea, holds in {
        "forward": str(forward_predictor) in forward[2] - forward[1],
        "backward": str(backward_predictor) not in backward[1],
        "nesting": best[2] < best[3],
    }.items():
        truths |= {f"{idea}:affirmed": holds, f"{idea}:denied": not holds}
    return {"statements": truths}


def select_then_predict(n, criterion, small, large, rss, x0, small_folds, large_folds, mean_errors):
    sizes = np.array([len(small), len(large)])
    if criterion == "cv":
        scores = np.sum([small_folds, large_folds], axis=1)
    elif criterion == "adjusted":
        scores = -(1 - rss / (2 * rss[0]) * (n - 1) / (n - sizes))  # any common total gives one ranking
    else:
        scores = getattr(eval_measures, criterion)(compute_printed_log_likelihood(rss, n), n, sizes)
    coefficients = np.pad(small, (0, 2)) if scores.argmin() == 0 else large
    index, fit = scores.argmin(), coefficients @ [1, *x0[:2], x0[:2].prod(), *x0[2:]]
    residual_errors = np.sqrt(rss / (n - sizes))
    return {
        "limit": fit + 1.96 * np.hypot(residual_errors, mean_errors)[index] if len(mean_errors) else None,
        "model": "AB"[scores.argmin()],
        "model:chose-by-training-fit": "AB"[rss.argmin()],
        "model:chose-smaller-model": "AB"[sizes.argmin()],
        "model:counted-folds-won": "A" if np.sign(large_folds - small_folds).sum() > 0 else "B",
        "fit": fit,
    }


def choose_comparison(first_terms, second_terms, first_family, second_family, missing_count):
    x1, x2, x3, x4 = np.random.default_rng(0).normal(size=(4, 20))
    columns = {"x1": x1, "x2": x2, "x3": x3, "x4": x4, "x1^2": x1**2, "x1:x2": x1 * x2, "x1+x2": x1 + x2}
    first, second = (
        np.column_stack([columns[term] for term in terms]) for terms in (first_terms, second_terms)
    )

    def is_nested(inner, outer):
        return first_family == second_family and np.allclose(outer @ np.linalg.lstsq(outer, inner)[0], inner)

    if missing_count or (first_family == "log-response") != (second_family == "log-response"):
        key = "neither"
    else:
        key = "a-null" if is_nested(first, second) else "b-null" if is_nested(second, first) else "aic-only"
    smaller, larger = ("a-null", "b-null") if first.size < second.size else ("b-null", "a-null")
    return {
        "method": key,
        "method:null-reversed": larger,
        "method:smaller-means-nested": smaller,
        "method:missed-nesting": "aic-only",
        "method:aic-across-responses": "aic-only",
        "method:aic-needs-nesting": "neither",
        "method:raw-deviance": "deviance",
    }

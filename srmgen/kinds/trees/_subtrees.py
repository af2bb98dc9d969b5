"""Drawing the nested subtrees of cost-complexity pruning, and their cross-validation errors."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from srmgen.kinds import Number, Random, Vector

SIZE_INCREMENT_RANGE = (1, 3)
SUBTREE_COUNT = 5
SMALLEST_SIZE_RANGE = (1, 2)
BREAK_EVEN_ALPHAS = range(20, 220, 10)
MINIMUM_RSS_RANGE = (400, 1500, 10)
ROOT_ALPHA_WIDTH = 50  # of the alphas drawn above the largest break-even value
ALPHA_STEP = 5
FOLD_COUNT = 5
FOLD_DEVIATION_RANGE = (-30, 30)
CV_NOISE_RANGE = (0, 4)  # below the least margin between subtrees, which is half a step of BREAK_EVEN_ALPHAS


def draw_subtrees(rng: Random) -> tuple[tuple[int, ...], Vector, list[int]]:
    """Draw nested subtrees. Return their sizes, their RSS and the decrease in RSS per added leaf."""
    increments = (rng.integer(*SIZE_INCREMENT_RANGE) for _ in range(SUBTREE_COUNT - 1))
    sizes = tuple(accumulate(increments, initial=rng.integer(*SMALLEST_SIZE_RANGE)))
    rates = sorted(rng.sample(BREAK_EVEN_ALPHAS, SUBTREE_COUNT - 1), reverse=True)
    decreases = [rate * (large - small) for rate, (small, large) in zip(rates, pairwise(sizes), strict=True)]
    minimum_rss = rng.number(*MINIMUM_RSS_RANGE)
    return sizes, tuple(minimum_rss + sum(decreases[index:]) for index in range(SUBTREE_COUNT)), rates


def draw_cv_rss(
    rng: Random, sizes: Sequence[int], rss: Vector, rates: Sequence[int], best_index: int
) -> Vector:
    """Draw a cross-validation RSS above each `rss`, least at the inner subtree `best_index`.

    `sizes`, `rss` and `rates` are as `draw_subtrees` returns them.
    """
    optimism_per_leaf = (rates[best_index - 1] + rates[best_index]) // 2
    return tuple(
        value + optimism_per_leaf * size + rng.integer(*CV_NOISE_RANGE)
        for size, value in zip(sizes, rss, strict=True)
    )


def draw_alpha(rng: Random, break_evens: Sequence[int], index: int) -> Number:
    """Draw an alpha that selects the subtree at `index`, given the decreasing `break_evens` of all."""
    high, low = [break_evens[0] + ROOT_ALPHA_WIDTH, *break_evens, 0][index : index + 2]
    return rng.number(low + ALPHA_STEP, high - ALPHA_STEP, ALPHA_STEP)


def draw_fold_rss(rng: Random, cv_rss: Number) -> Vector:
    """Draw the RSS of each held-out fold, as integers that add up to `cv_rss`."""
    leading = [cv_rss // FOLD_COUNT + rng.integer(*FOLD_DEVIATION_RANGE) for _ in range(FOLD_COUNT - 1)]
    return tuple(rng.shuffled([*leading, cv_rss - sum(leading)]))


def compute_break_even(sizes: Sequence[int], rss: Vector, first_index: int, second_index: int) -> Number:
    """Return the alpha at which the subtrees at two indices of `sizes` and `rss` have equal criteria."""
    return (rss[first_index] - rss[second_index]) / (sizes[second_index] - sizes[first_index])

"""Drawing trees and cases within the ranges of a scenario's predictors."""

from collections.abc import Sequence

from srmgen.sampling.random import Random, require
from srmgen.scenarios.variables import Variable, draw_sign, is_slope_allowed
from srmgen.stats.exact import Number, Vector, exact, vector
from srmgen.stats.trees import (
    Condition,
    NodeClassCounts,
    Splits,
    Tree,
    compute_class_proportions,
    compute_node_class_counts,
    compute_node_deviance,
    compute_predictor_bounds,
)

MIN_STEPS_PER_SIDE = 2  # leaves interior values on both sides of a cutpoint
ROOT_MEAN_RANGE = (33, 45)  # keeps the leaf means within the plausible range, 1 to 90
# The minimum change in the mean at a split decreases with depth, as in a greedy fit.
ROOT_MEAN_CHANGE, MEAN_CHANGE_DECREMENT, MIN_MEAN_CHANGE = 6, 2, 2
MAX_NODE_EVENT_SHARE = 0.8  # even in the riskiest node
ROOT_SIZE_RANGE = (200, 400, 10)
ROOT_EVENT_SHARE_RANGE = (0.2, 0.35)
NODE_SIZE_STEP = 5
MIN_CASES_PER_LEAF = 20
# R's tree() keeps a split that removes 1% of the root's deviance, which is at most 5.2 here.
MIN_DEVIANCE_DECREASE = 6
ROOT_DEVIANCE_DECREASE_RANGE = (25, 70)


def draw_cutpoint(rng: Random, x: Variable, low: Number, high: Number) -> int:
    """Draw a cutpoint of `x` that is at least MIN_STEPS_PER_SIDE steps from `low` and `high`."""
    margin = MIN_STEPS_PER_SIDE * x.step
    return 1 if x.levels else int(rng.number(low + margin, high - margin, x.step))


def draw_splits(
    rng: Random, predictors: Sequence[Variable], leaf_count: int, *, max_depth: int = 3, start: Splits = ()
) -> Splits:
    """Extend the splits in `start` to a tree on `predictors` with `leaf_count` leaves, within `max_depth`.

    Every leaf is reachable, and no node splits on its parent's predictor.
    """
    splits = list(start)
    while len(splits) < leaf_count - 1:
        tree = Tree(tuple(splits))
        candidates = [
            (node, index, low, high)
            for node in tree.leaves
            if len(path := tree.find_path(node)) < max_depth
            for index, x in enumerate(predictors)
            if not path or path[-1].predictor != index
            for low, high in [compute_predictor_bounds(path, index, x.low, x.high)]
            if high - low >= (2 if x.levels else 2 * MIN_STEPS_PER_SIDE * x.step)
        ]
        require(candidates)
        node, index, low, high = rng.choice(candidates)
        splits.append((node, index, draw_cutpoint(rng, predictors[index], low, high)))
    return tuple(sorted(splits))


def draw_effect_signs(rng: Random, predictors: Sequence[Variable]) -> list[int]:
    """Draw the sign of the effect of each of `predictors`, in agreement with its direction."""
    return [draw_sign(rng, x.direction) for x in predictors]


def draw_node_means(rng: Random, predictors: Sequence[Variable], tree: Tree) -> dict[int, int]:
    """Draw a mean for each node of `tree`, in agreement with the directions of `predictors`."""
    signs, means = draw_effect_signs(rng, predictors), {1: rng.integer(*ROOT_MEAN_RANGE)}
    for node, (index, _) in sorted(tree.splits.items()):
        min_change = max(MIN_MEAN_CHANGE, ROOT_MEAN_CHANGE - MEAN_CHANGE_DECREMENT * (node.bit_length() - 1))
        for child, side in ((2 * node, -1), (2 * node + 1, 1)):
            means[child] = means[node] + side * signs[index] * rng.integer(min_change, 2 * min_change + 1)
    return means


def draw_leaf_counts(
    rng: Random, predictors: Sequence[Variable], tree: Tree, counts: NodeClassCounts
) -> NodeClassCounts:
    """Assign `counts` to the leaves of `tree`, so that the second class's share follows `predictors`.

    The sample is rejected unless every split changes that share, in the direction of its predictor.
    """
    sorted_leaves = sorted(tree.leaves, key=draw_node_means(rng, predictors, tree).__getitem__)
    sorted_counts = sorted(counts, key=lambda pair: pair[1] / sum(pair))
    leaf_counts = tuple(sorted_counts[sorted_leaves.index(leaf)] for leaf in tree.leaves)
    node_counts = compute_node_class_counts(tree, leaf_counts)
    for node, (index, _) in tree.splits.items():
        left, right = (compute_class_proportions(node_counts[2 * node + side])[1] for side in (0, 1))
        require(left != right and is_slope_allowed(predictors[index].direction, right - left))
    return leaf_counts


def _list_divisions(counts: Sequence[int], left_size: int, sign: int) -> list[NodeClassCounts]:
    """Return the pairs of impure children of `counts` whose left child has `left_size` cases.

    The event share changes from left to right with `sign`, and is at most MAX_NODE_EVENT_SHARE.
    """
    events, right_size = counts[1], sum(counts) - left_size
    return [
        ((left_size - left, left), (right_size - right, right))
        for left, right in zip(range(1, events), range(events - 1, 0, -1), strict=True)
        if max(left / left_size, right / right_size) <= MAX_NODE_EVENT_SHARE
        and sign * (right * left_size - left * right_size) > 0
    ]


def draw_fitted_counts(rng: Random, predictors: Sequence[Variable], tree: Tree) -> NodeClassCounts:
    """Draw the class counts of the leaves of `tree`, from the root down, as a greedy fit could give them.

    Each split follows the direction of its entry in `predictors`. It lowers the deviance by at least
    MIN_DEVIANCE_DECREASE, and by no more than the root's split does.
    """
    size, signs = int(rng.number(*ROOT_SIZE_RANGE)), draw_effect_signs(rng, predictors)
    events = round(size * rng.uniform(*ROOT_EVENT_SHARE_RANGE))
    counts: dict[int, tuple[int, ...]] = {1: (size - events, events)}
    low: float
    high: float
    low, high = ROOT_DEVIANCE_DECREASE_RANGE
    for node, (index, _) in sorted(tree.splits.items()):
        min_left, min_right = (
            MIN_CASES_PER_LEAF * sum(k in tree.leaves for k in tree.iterate_subtree(2 * node + side))
            for side in (0, 1)
        )
        left_size = rng.choice(range(min_left, sum(counts[node]) - min_right + 1, NODE_SIZE_STEP))
        deviance = compute_node_deviance(counts[node])
        decreases = {
            children: decrease
            for children in _list_divisions(counts[node], left_size, signs[index])
            if low <= (decrease := deviance - sum(map(compute_node_deviance, children))) <= high
        }
        require(decreases)
        children = rng.choice(list(decreases))
        counts[2 * node], counts[2 * node + 1] = children
        if node == 1:
            low, high = MIN_DEVIANCE_DECREASE, decreases[children]
    return tuple(counts[leaf] for leaf in tree.leaves)


def draw_case(
    rng: Random, predictors: Sequence[Variable], path: Sequence[Condition] = (), *, on_cutpoint: bool = False
) -> Vector:
    """Draw values of `predictors` that satisfy `path`; with `on_cutpoint`, on a cutpoint if possible."""
    ranges = [compute_predictor_bounds(path, index, x.low, x.high) for index, x in enumerate(predictors)]
    case: list[Number] = [
        rng.integer(int(low) + (not x.levels), int(high) - 1)
        for x, (low, high) in zip(predictors, ranges, strict=True)
    ]
    bounded_indices = [
        index for index, x in enumerate(predictors) if ranges[index][0] > x.low and not x.levels
    ]
    if on_cutpoint and bounded_indices:
        index = rng.choice(bounded_indices)
        case[index] = ranges[index][0]
    return vector(case)


def draw_stumps(
    rng: Random, predictors: Sequence[Variable], case: Vector, stump_count: int
) -> tuple[tuple[int, int], ...]:
    """Draw `stump_count` distinct splits that cycle through `predictors` and send `case` both ways."""
    first_index = rng.integer(0, len(predictors) - 1)
    indices = [(first_index + offset) % len(predictors) for offset in range(stump_count)]
    cuts = [(i, draw_cutpoint(rng, predictors[i], predictors[i].low, predictors[i].high)) for i in indices]
    require(len(set(cuts)) == stump_count and len({bool(case[index] < cut) for index, cut in cuts}) == 2)
    return tuple(cuts)


def shift_below_cutpoints(predictors: Sequence[Variable], case: Vector) -> Vector:
    """Return `case` with its numeric `predictors` lowered, so that a value on a cutpoint is below it."""
    epsilon = exact("1e-30")
    return tuple(value if x.levels else value - epsilon for value, x in zip(case, predictors, strict=False))

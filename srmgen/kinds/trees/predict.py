"""Predictions for new cases from the figure of a regression or classification tree."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from operator import ge
from typing import Self

from srmgen.figures import Figure
from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Vector, choice, given, number, numbers, require
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT, build_select_all, find_lower_bound
from srmgen.kinds.core.validation.trees import (
    MAX_SPLIT_COUNT,
    count_classes,
    require_class_codes,
    validate_cases,
    validate_splits,
)
from srmgen.kinds.trees._tree_figure import build_tree_figure
from srmgen.scenarios.scenario import TREE_SCENARIOS, Scenario, Variable
from srmgen.scenarios.trees import draw_case, draw_node_means, draw_splits, shift_below_cutpoints
from srmgen.stats.exact import exact, mean, subtracted, vector
from srmgen.stats.prediction import compute_mean_squared_error
from srmgen.stats.trees import Splits, Tree

CLASSIFICATION_LEVEL = 2
CLASSIFICATION_PROBABILITY = 0.4
PREDICTOR_COUNT_BY_LEVEL = frozendict({1: 2, 2: 4, 3: 4})
LEAF_COUNT_RANGE = (5, 6)
CLASSIFICATION_CASE_COUNT = 4
CASE_COUNT_BY_LEVEL = frozendict({1: 1, 2: 3, 3: 4})
ERROR_MAGNITUDE_RANGE = (1, 5)
YES_LEFT_PROBABILITY = 0.7
MIN_DISTRACTOR_COUNT = 2  # distinct options that named mistakes lead to


def _format_order(values: Vector) -> str | None:
    """Return the case numbers in increasing order of `values`, or None if two values tie."""
    ranked = sorted(range(len(values)), key=values.__getitem__)
    return "-".join(str(row + 1) for row in ranked) if len(set(values)) == len(values) else None


class Predict(Kind):
    """Predict each of `cases`. Variants: a classification tree, and a regression tree."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    splits: Splits = given(
        "Node (the root is 1), predictor (from 0) and cut of each split", length=(1, MAX_SPLIT_COUNT)
    )
    values: Vector = given(
        "Mean, or class counted from 0, of every node: a parent, its Yes subtree, then its No subtree"
    )
    cases: Matrix = given("Predictor values, a row for each new case", length=(1, MAX_OPTION_COUNT))
    observed: Vector = given("Observed response or class of each case", default=())
    classify: bool = given("Whether it is a classification tree", default=False)
    yes_left: bool = given("Whether Yes branches are drawn on the left", default=True)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        scenario, classify = (
            TREE_SCENARIOS.draw(rng),
            level == CLASSIFICATION_LEVEL and rng.chance(CLASSIFICATION_PROBABILITY),
        )
        predictors = scenario.predictors[: PREDICTOR_COUNT_BY_LEVEL[level]]
        splits = draw_splits(
            rng, predictors, LEAF_COUNT_RANGE[0] if level == 1 else rng.integer(*LEAF_COUNT_RANGE)
        )
        tree = Tree(splits)
        value = draw_node_means(rng, predictors, tree)
        require(len(set(value.values())) == len(value))
        differences = {node: abs(value[2 * node] - value[2 * node + 1]) for node in tree.splits}
        require(differences[1] == max(differences.values()))
        if classify:
            return cls._draw_classification(rng, scenario, splits, value)
        return cls._draw_regression(rng, level, scenario=scenario, splits=splits, means=value)

    @classmethod
    def _draw_classification(
        cls, rng: Random, scenario: Scenario, splits: Splits, means: Mapping[int, Number]
    ) -> Self:
        tree = Tree(splits)
        leaves = rng.sample(tree.leaves, CLASSIFICATION_CASE_COUNT)
        cases = cls._draw_cases(
            rng, scenario.predictors[: PREDICTOR_COUNT_BY_LEVEL[CLASSIFICATION_LEVEL]], tree, leaves
        )
        # This threshold makes the last split separate the classes.
        threshold = means[max(tree.splits)] + rng.sign() / 2
        classes = {node: int(node_mean > threshold) for node, node_mean in means.items()}
        require(classes[2] != classes[3] and classes[1] == 0)  # the event is the minority overall
        return cls(
            portfolio=scenario.id,
            splits=splits,
            values=vector(classes[node] for node in tree.nodes),
            cases=cases,
            classify=True,
            yes_left=rng.chance(YES_LEFT_PROBABILITY),
        )

    @classmethod
    def _draw_regression(
        cls, rng: Random, level: int, *, scenario: Scenario, splits: Splits, means: Mapping[int, Number]
    ) -> Self:
        tree = Tree(splits)
        leaves = rng.sample(tree.leaves, CASE_COUNT_BY_LEVEL[level])
        cases = cls._draw_cases(rng, scenario.predictors[: PREDICTOR_COUNT_BY_LEVEL[level]], tree, leaves)
        observed = (
            tuple(means[leaf] + rng.signed(*ERROR_MAGNITUDE_RANGE) for leaf in leaves) if level == 3 else ()
        )
        return cls(
            portfolio=scenario.id,
            splits=splits,
            values=vector(means[node] for node in tree.nodes),
            cases=cases,
            observed=observed,
            yes_left=level == 1 or rng.chance(YES_LEFT_PROBABILITY),
        )

    @staticmethod
    def _draw_cases(rng: Random, predictors: Sequence[Variable], tree: Tree, leaves: Sequence[int]) -> Matrix:
        """Return one case that reaches each of `leaves`."""
        return tuple(
            draw_case(rng, predictors, tree.find_path(leaf), on_cutpoint=rng.chance()) for leaf in leaves
        )

    def validate_givens(self) -> None:
        predictors = TREE_SCENARIOS.get(self.portfolio).predictors
        tree = validate_splits(self, self.splits, validate_cases(self, "cases", self.cases, predictors))
        node_count = len(tree.nodes)
        self.require_given(
            "values",
            len(self.values) == node_count,
            f"must have an entry for each of the {node_count} nodes; got {len(self.values)}",
        )
        if self.observed:
            self.require_equal_lengths("cases", "observed")
        if self.classify:
            require_class_codes(self, "values", self.values)
            require_class_codes(self, "observed", self.observed)
        value = dict(zip(tree.nodes, self.values, strict=True))
        for node in tree.splits:
            low, high = sorted((value[2 * node], value[2 * node + 1]))
            self.require_given(
                "values",
                low <= value[node] <= high or (self.classify and low < high),
                f"must be consistent; node {node} has {value[node]}, and its children {low} and {high}",
            )

    def solve(self) -> Asks:
        self.scenario, self.tree = TREE_SCENARIOS.get(self.portfolio), Tree(self.splits)
        self.class_names = (
            self.scenario.get_ordinal_class_names(count_classes(self.values + self.observed))
            if self.classify
            else ()
        )
        self.node_values = value = dict(zip(self.tree.nodes, self.values, strict=True))
        self.case_leaves = [self.tree.find_leaf(case) for case in self.cases]
        self.fits = tuple(value[leaf] for leaf in self.case_leaves)
        self.mistaken_nodes = {
            "boundary-on-wrong-side": [
                self.tree.find_leaf(shift_below_cutpoints(self.scenario.predictors, case))
                for case in self.cases
            ],
            "branches-reversed": [self.tree.find_leaf(case, ge) for case in self.cases],
            "last-branch-reversed": list(map(self._find_leaf_with_last_branch_reversed, self.cases)),
            "stopped-at-inner-node": [leaf // 2 for leaf in self.case_leaves],
        }
        mistakes = {name: tuple(value[node] for node in nodes) for name, nodes in self.mistaken_nodes.items()}
        if self.classify:
            yield from self._solve_classification(mistakes)
        else:
            yield from self._solve_regression(mistakes)

    def _solve_classification(self, mistakes: dict[str, Vector]) -> Asks:
        fits = self.fits
        rows = range(1, len(fits) + 1)
        self.prefer(not all(fits))
        flagged = {
            name: [row for row in rows if mistaken_fits[row - 1] == 1]
            for name, mistaken_fits in mistakes.items()
        }
        yield build_select_all(self, "flagged", [row for row in rows if fits[row - 1] == 1], rows, flagged)
        if self.observed:
            yield from self._ask_error_rate()

    def _solve_regression(self, mistakes: dict[str, Vector]) -> Asks:
        fits, value = self.fits, self.node_values
        if len(fits) == 1:
            prediction_mistakes = {name: mistaken_fits[0] for name, mistaken_fits in mistakes.items()}
            leaves = sorted({value[leaf] for leaf in self.tree.leaves})
            self.prefer(len({*prediction_mistakes.values()} & {*leaves} - {fits[0]}) >= MIN_DISTRACTOR_COUNT)
            yield choice("prediction", fits[0], leaves, ordered=True, mistakes=prediction_mistakes)
        else:
            yield numbers(
                "predictions",
                fits,
                unit=self.scenario.y.unit,
                low=find_lower_bound(self.values),
                free_only=True,
                mistakes=mistakes,
            )
        if self.observed:
            yield from self._ask_mse(mistakes)
        elif len(fits) == 3 and (order := _format_order(fits)) is not None:
            yield from self._ask_order(order, mistakes)

    def _ask_error_rate(self) -> Asks:
        fits = self.fits
        self.miss_count = sum(y != fit for y, fit in zip(self.observed, fits, strict=True))
        self.error = exact(self.miss_count) / len(fits)
        yield number("error", self.error, unit="probability")

    def _ask_mse(self, mistakes: dict[str, Vector]) -> Asks:
        fits = self.fits
        self.errors = subtracted(self.observed, fits)
        self.mse = compute_mean_squared_error(self.errors)
        yield number(
            "mse",
            self.mse,
            low=0,
            follows=(lambda predictions: compute_mean_squared_error(subtracted(self.observed, predictions)))
            if len(fits) > 1
            else None,
            mistakes={
                "sum-for-mean": self.mse * len(fits),
                "divided-by-n-minus-1": self.mse * len(fits) / max(len(fits) - 1, 1),
                "errors-not-squared": mean([abs(error) for error in self.errors]),
                "squared-the-mean-error": mean(self.errors) ** 2,
                "stopped-at-inner-node": compute_mean_squared_error(
                    subtracted(self.observed, mistakes["stopped-at-inner-node"])
                ),
            },
        )

    def _ask_order(self, order: str, mistakes: dict[str, Vector]) -> Asks:
        orders = map("-".join, permutations("123"))
        order_mistakes = {name: _format_order(mistaken_fits) for name, mistaken_fits in mistakes.items()} | {
            "highest-first": order[::-1]
        }
        self.prefer(len({*order_mistakes.values()} - {order, None}) >= MIN_DISTRACTOR_COUNT)
        yield choice("order", order, orders, mistakes=order_mistakes)

    def _find_leaf_with_last_branch_reversed(self, case: Vector) -> int:
        """Return the leaf that `case` reaches by taking the other branch at its last split."""
        node = self.tree.find_leaf(case) ^ 1
        while node in self.tree.splits:
            index, cut = self.tree.splits[node]
            node = 2 * node + bool(case[index] >= cut)
        return node

    def tree_figure(self) -> Figure:
        """Return the tree, with each node's mean or class."""
        notes = {
            node: self.class_names[int(v)] if self.classify else f"mean {format_plain_number(v)}"
            for node, v in self.node_values.items()
        }
        return build_tree_figure(self.tree, self.scenario.predictors, notes, yes_left=self.yes_left)

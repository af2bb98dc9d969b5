"""Reading R's printed classification tree: leaves, residual mean deviance and error rate."""

from typing import Self

from srmgen.kinds import Asks, Kind, Random, count, given, number, require
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.core.validation.trees import (
    MAX_SPLIT_COUNT,
    validate_splits,
)
from srmgen.scenarios.scenario import MAX_CLASS_COUNT, TREE_SCENARIOS
from srmgen.scenarios.trees import draw_fitted_counts, draw_splits
from srmgen.stats.exact import exact, mean, total
from srmgen.stats.trees import (
    NodeClassCounts,
    Splits,
    Tree,
    compute_class_proportions,
    compute_error_rate,
    compute_node_class_counts,
    compute_node_deviance,
    count_misclassified,
    find_majority,
    has_tied_majority,
)

MAX_CASE_COUNT = 99_999  # above this, shares with five decimals do not determine the counts
LEAF_COUNT_RANGE_BY_LEVEL = frozendict({1: (3, 7), 2: (4, 6), 3: (5, 7)})
MAX_PRUNED_NODE_COUNT = 5


class ReadOutput(Kind):
    """Read R's printed output. Variants: one leaf, and the fit of the full or the pruned tree."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    splits: Splits = given(
        "Node (the root is 1), predictor (from 0) and cut of each split", length=(1, MAX_SPLIT_COUNT)
    )
    counts: NodeClassCounts = given(
        "Number of cases in each class, a row for each leaf", minimum=0, length=(2, MAX_SPLIT_COUNT + 1)
    )
    node: int = given("A leaf to ask about, or an inner node to prune back to", default=0, minimum=1)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        scenario = TREE_SCENARIOS.draw(rng)
        splits = draw_splits(rng, scenario.predictors, rng.integer(*LEAF_COUNT_RANGE_BY_LEVEL[level]))
        tree = Tree(splits)
        counts = draw_fitted_counts(rng, scenario.predictors, tree)
        require(any(map(find_majority, counts)), "no leaf predicts the event")
        node = (
            cls._draw_leaf(rng, tree) if level == 1 else cls._draw_pruned_node(rng, tree) if level == 3 else 0
        )
        return cls(portfolio=scenario.id, splits=splits, counts=counts, node=node)

    @staticmethod
    def _draw_leaf(rng: Random, tree: Tree) -> int:
        return rng.choice(tree.leaves)

    @staticmethod
    def _draw_pruned_node(rng: Random, tree: Tree) -> int:
        """Return an inner node of `tree`, other than the root, to prune back to."""
        return rng.choice(
            [
                node
                for node in tree.splits
                if node > 1 and len(list(tree.iterate_subtree(node))) <= MAX_PRUNED_NODE_COUNT
            ]
        )

    def validate_givens(self) -> None:
        tree = validate_splits(self, self.splits, TREE_SCENARIOS.get(self.portfolio).predictors)
        require_row_length(self, "counts", 2, MAX_CLASS_COUNT)
        leaf_count, case_count = len(tree.leaves), sum(map(sum, self.counts))
        self.require_given(
            "counts",
            len(self.counts) == leaf_count,
            f"must have a row for each of the {leaf_count} leaves; got {len(self.counts)}",
        )
        self.require_given(
            "counts", all(map(any, self.counts)), "must have a case in each leaf; got only zeros"
        )
        self.require_given(
            "counts",
            leaf_count < case_count <= MAX_CASE_COUNT,
            f"must total from {leaf_count + 1} to {MAX_CASE_COUNT:,}; got {case_count}",
        )
        self.require_given(
            "node", self.node in (0, *tree.nodes), f"must be one of {sorted(tree.nodes)}; got {self.node}"
        )

    def solve(self) -> Asks:
        self.scenario, self.tree = TREE_SCENARIOS.get(self.portfolio), Tree(self.splits)
        tree = self.tree
        self.class_counts = class_counts = compute_node_class_counts(tree, self.counts)
        self.prefer(not any(map(has_tied_majority, class_counts.values())))
        self.class_names = self.scenario.get_ordinal_class_names(len(class_counts[1]))
        self.is_binary = len(class_counts[1]) == 2
        # For whole-number data, R prints the midpoint between the values on either side of a cut.
        self.thresholds = {
            node: format_plain_number(cut if cut % 1 else cut - exact(0.5))
            for node, (_, cut) in tree.splits.items()
        }
        self.shares = {
            node: compute_class_proportions(node_counts) for node, node_counts in class_counts.items()
        }
        self.deviance = {
            node: exact(f"{compute_node_deviance(node_counts):.1f}")
            for node, node_counts in class_counts.items()
        }
        self.n = sum(class_counts[1])
        self.leaves, self.is_pruned = tree.leaves, self.node in tree.splits
        self.asks_about_leaf = self.node in tree.leaves
        if self.asks_about_leaf:
            yield from self._solve_leaf()
        elif self.is_pruned:
            yield from self._solve_pruned_tree()
        else:
            yield from self._solve_tree_fit()

    def _solve_leaf(self) -> Asks:
        tree, class_counts = self.tree, self.class_counts
        mistakes = {"counted-all-nodes": len(tree.nodes), "counted-splits": len(tree.splits)}
        yield count("leaves", len(tree.leaves), low=1, mistakes=mistakes)
        node_counts, parent = class_counts[self.node], class_counts[self.node // 2]
        mistakes = {
            "wrong-class-share": max(node_counts),
            "read-sibling-row": count_misclassified(class_counts[self.node ^ 1]),
            "share-as-count": round(100 * compute_error_rate(node_counts)),
            "read-parent-row": count_misclassified(parent),
        }
        yield count("missed", count_misclassified(node_counts), standalone=True, mistakes=mistakes)

    def _solve_pruned_tree(self) -> Asks:
        self.leaves = sorted({*self.tree.leaves} - {*self.tree.iterate_subtree(self.node)} | {self.node})
        yield from self._solve_tree_fit()

    def _solve_tree_fit(self) -> Asks:
        """Ask for the mean deviance and the error rate of the tree whose leaves are `self.leaves`."""
        tree, class_counts, n = self.tree, self.class_counts, self.n
        size, self.total_deviance = len(self.leaves), total(self.deviance[leaf] for leaf in self.leaves)
        unpruned = total(self.deviance[leaf] for leaf in tree.leaves) / (n - len(tree.leaves))
        yield number(
            "mean_deviance",
            self.total_deviance / (n - size),
            low=0,
            rounded=True,
            mistakes={
                "did-not-prune": unpruned,
                "divided-by-n": self.total_deviance / n,
                "counted-all-nodes": self.total_deviance / (n - 2 * size + 1),
                "root-deviance": self.deviance[1] / (n - size),
            },
        )
        self.error_counts = [count_misclassified(class_counts[leaf]) for leaf in self.leaves]
        self.error_rate = total(self.error_counts) / n
        yield number(
            "error",
            self.error_rate,
            unit="probability",
            standalone=True,
            mistakes={
                "did-not-prune": total(map(count_misclassified, self.counts)) / n,
                "wrong-class-share": self.shares[1][1] if self.is_binary else None,
                "unweighted-leaves": mean([compute_error_rate(class_counts[leaf]) for leaf in self.leaves]),
                "reported-accuracy": 1 - self.error_rate,
                "missed-events-only": total(
                    b for a, b in map(class_counts.__getitem__, self.leaves) if a >= b
                )
                / n
                if self.is_binary
                else None,
            },
        )

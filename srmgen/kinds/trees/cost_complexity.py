"""Pruning: a tree's cost, the best subtree at a given or tuned alpha, or the alphas that select a subtree."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Self

from srmgen.figures import Figure
from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Vector, best, given, interval, number
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT
from srmgen.kinds.core.validation.matrices import require_row_length
from srmgen.kinds.core.validation.trees import (
    MAX_SPLIT_COUNT,
    validate_splits,
)
from srmgen.kinds.trees._subtrees import (
    compute_break_even,
    draw_alpha,
    draw_cv_rss,
    draw_fold_rss,
    draw_subtrees,
)
from srmgen.kinds.trees._tree_figure import build_tree_figure
from srmgen.scenarios.scenario import TREE_SCENARIOS, Scenario
from srmgen.scenarios.trees import draw_splits
from srmgen.stats.exact import exact, total
from srmgen.stats.trees import Splits, Tree

LEAF_COUNT_RANGE = (3, 6)
LEAF_RSS_RANGE = (40, 300, 5)
ALPHA_RANGE = (20, 90, 5)
RANGE_PROBABILITY = 0.35
CANDIDATE_COUNT = 3
MAX_FOLD_COUNT = 10


class CostComplexity(Kind):
    """Apply the pruning criterion RSS + alpha * (number of leaves)."""

    portfolio: str = given("Id of a scenario in settings/trees.toml")
    rss: Vector = given("RSS of each subtree; or, with 'splits', of each leaf of one tree", minimum=0)
    sizes: tuple[int, ...] = given(
        "Number of leaves of each subtree", default=(), minimum=1, length=(2, MAX_OPTION_COUNT)
    )
    alpha: Number | None = given("Tuning parameter: the penalty for each leaf", default=None, minimum=0)
    splits: Splits = given(
        "Node (the root is 1), predictor (from 0) and cut of each split",
        default=(),
        length=(1, MAX_SPLIT_COUNT),
    )
    chosen: int = given(
        "Without 'alpha': size of the subtree whose range of alpha is asked for", default=0, minimum=1
    )
    cv: Vector = given(
        "Cross-validation RSS of each subtree, least at 'chosen', which is then not named",
        default=(),
        minimum=0,
    )
    alphas: Vector = given(
        "In place of 'alpha': candidates for it", default=(), minimum=0, length=(2, MAX_OPTION_COUNT)
    )
    fold_rss: Matrix = given("RSS on each held-out fold, for each of 'alphas'", default=(), minimum=0)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        scenario = TREE_SCENARIOS.draw(rng)
        if level == 1:
            return cls._draw_single_tree(rng, scenario)
        if level == 3:
            return cls._draw_cross_validation(rng, scenario)
        if rng.chance(RANGE_PROBABILITY):
            return cls._draw_alpha_range(rng, scenario)
        return cls._draw_best_subtree(rng, scenario)

    @classmethod
    def _draw_single_tree(cls, rng: Random, scenario: Scenario) -> Self:
        splits = draw_splits(rng, scenario.predictors, rng.integer(*LEAF_COUNT_RANGE))
        rss = rng.numbers(len(splits) + 1, *LEAF_RSS_RANGE)
        return cls(portfolio=scenario.id, rss=rss, alpha=rng.number(*ALPHA_RANGE), splits=splits)

    @classmethod
    def _draw_best_subtree(cls, rng: Random, scenario: Scenario) -> Self:
        sizes, rss, break_evens = draw_subtrees(rng)
        alpha = draw_alpha(rng, break_evens, rng.integer(0, len(sizes) - 1))
        return cls(portfolio=scenario.id, rss=rss, sizes=sizes, alpha=alpha)

    @classmethod
    def _draw_cross_validation(cls, rng: Random, scenario: Scenario) -> Self:
        sizes, rss, break_evens = draw_subtrees(rng)
        indexes = sorted(rng.sample(range(len(sizes)), CANDIDATE_COUNT), reverse=True)
        best_index = rng.choice([index for index in indexes if 0 < index < len(sizes) - 1])
        cv = draw_cv_rss(rng, sizes, rss, break_evens, best_index)
        return cls(
            portfolio=scenario.id,
            rss=rss,
            sizes=sizes,
            alphas=tuple(draw_alpha(rng, break_evens, index) for index in indexes),
            fold_rss=tuple(draw_fold_rss(rng, cv[index]) for index in indexes),
        )

    @classmethod
    def _draw_alpha_range(cls, rng: Random, scenario: Scenario) -> Self:
        sizes, rss, rates = draw_subtrees(rng)
        chosen = rng.choice(sizes[1:-1])
        cv = draw_cv_rss(rng, sizes, rss, rates, sizes.index(chosen))
        return cls(portfolio=scenario.id, rss=rss, sizes=sizes, chosen=chosen, cv=cv)

    def validate_givens(self) -> None:
        self.require_variant(
            ("splits", "alpha"),
            ("sizes", "alpha"),
            ("sizes", "chosen"),
            ("sizes", "chosen", "cv"),
            ("sizes", "alphas", "fold_rss"),
        )
        if self.splits:
            leaf_count = len(
                validate_splits(self, self.splits, TREE_SCENARIOS.get(self.portfolio).predictors).leaves
            )
            self.require_given(
                "rss",
                len(self.rss) == leaf_count,
                f"must have an entry for each of the {leaf_count} leaves; got {len(self.rss)}",
            )
            return
        self.require_equal_lengths("sizes", "rss")
        for (small, before), (large, after) in pairwise(sorted(zip(self.sizes, self.rss, strict=True))):
            self.require_given("sizes", small < large, f"must all differ; {small} is repeated")
            self.require_given(
                "rss", after <= before, f"must not rise with 'sizes'; got {before}, then {after}"
            )
        if self.alphas:
            self.require_equal_lengths("alphas", "fold_rss")
            require_row_length(self, "fold_rss", 2, MAX_FOLD_COUNT)
            for lower, higher in pairwise(self.alphas):
                self.require_given("alphas", lower < higher, f"must increase; got {lower}, then {higher}")
        if self.chosen:
            self.require_given(
                "chosen",
                self.chosen in sorted(self.sizes)[1:],
                f"must be one of 'sizes' but the smallest, whose range has no upper end; got {self.chosen}",
            )
        if self.cv:
            self.require_equal_lengths("sizes", "cv")
            best_sizes = [
                size for size, error in zip(self.sizes, self.cv, strict=True) if error == min(self.cv)
            ]
            self.require_given(
                "cv",
                best_sizes == [self.chosen],
                f"must be least only at 'chosen' ({self.chosen}); it is least at sizes {best_sizes}",
            )

    def solve(self) -> Asks:
        self.is_single_tree = self.is_given_set("splits")
        self.scenario = TREE_SCENARIOS.get(self.portfolio)
        if self.alphas:
            yield from self._solve_cross_validation()
        elif self.alpha is None:
            yield from self._solve_alpha_range()
        elif self.is_single_tree:
            yield from self._solve_single_tree(self.alpha)
        else:
            yield from self._solve_best_subtree(self.alpha)

    def _sort_subtrees(self) -> None:
        self.cv = tuple(error for _, error in sorted(zip(self.sizes, self.cv, strict=False)))
        self.sizes, self.rss = zip(*sorted(zip(self.sizes, self.rss, strict=True)), strict=True)

    def _solve_single_tree(self, alpha: Number) -> Asks:
        self.selected_rss, self.leaf_count = total(self.rss), len(self.splits) + 1
        yield from self._ask_cost(alpha, {})

    def _solve_cross_validation(self) -> Asks:
        self.cv_totals = totals = list(map(total, self.fold_rss))
        self.require_given(
            "fold_rss",
            totals.count(min(totals)) == 1,
            f"must have one least total; {min(totals)} is repeated",
        )
        minimums = list(map(min, self.fold_rss))
        indexes = {
            "best-single-fold": minimums.index(min(minimums)),
            "highest-cv-error": totals.index(max(totals)),
        }
        self.mistaken_alphas = {name: self.alphas[index] for name, index in indexes.items()}
        mistakes = {name: index + 1 for name, index in indexes.items()}
        yield best("tuning", dict(enumerate(totals, 1)), ordered=True, mistakes=mistakes)
        yield from self._solve_best_subtree(self.alphas[totals.index(min(totals))], self.mistaken_alphas)

    def _solve_best_subtree(
        self, alpha: Number, mistaken_alphas: Mapping[str, Number] = frozendict()
    ) -> Asks:
        """Ask which subtree `alpha` selects, and its cost; `mistaken_alphas` is keyed by mistake id."""
        self._sort_subtrees()
        self.costs = costs = [rss + alpha * size for rss, size in zip(self.rss, self.sizes, strict=True)]
        self.selected_rss, self.leaf_count = (
            self.rss[costs.index(min(costs))],
            self.sizes[costs.index(min(costs))],
        )
        costs_by_node_count = [cost + alpha * size for cost, size in zip(costs, self.sizes, strict=True)]
        mistakes = {
            "lowest-rss": self.sizes[-1],
            "counted-all-nodes": self.sizes[costs_by_node_count.index(min(costs_by_node_count))],
        }
        smaller = [size for size in self.sizes if size < self.leaf_count]
        larger = [size for size in self.sizes if size > self.leaf_count]
        mistakes["lowest-penalty"] = self.sizes[0]
        mistakes["pruned-too-far"] = max(smaller[1:], default=self.leaf_count)
        mistakes["pruned-too-little"] = min(larger[:-1], default=self.leaf_count)
        yield best(
            "best",
            dict(zip(self.sizes, costs, strict=True)),
            ordered=True,
            intermediate=bool(self.alphas),
            mistakes=mistakes,
        )
        # The least cost, with the RSS and size of its subtree, at each mistaken alpha.
        self.mistaken_selections = {
            name: min((rss + value * size, rss, size) for rss, size in zip(self.rss, self.sizes, strict=True))
            for name, value in mistaken_alphas.items()
        }
        mistaken_costs = {name: cost for name, (cost, *_) in self.mistaken_selections.items()}
        yield from self._ask_cost(alpha, mistaken_costs | {"lowest-rss": costs[-1]})

    def _ask_cost(self, alpha: Number, variant_mistakes: dict[str, Number]) -> Asks:
        self.selected_alpha = alpha
        cost = self.selected_rss + alpha * self.leaf_count
        mistakes = variant_mistakes | {
            "counted-splits": cost - alpha,
            "counted-all-nodes": cost + alpha * (self.leaf_count - 1),
            "counted-root-as-leaf": cost + alpha if self.is_single_tree else None,
            "subtracted-penalty": self.selected_rss - alpha * self.leaf_count,
        }
        yield number("cost", cost, low=0, mistakes=mistakes)

    def _solve_alpha_range(self) -> Asks:
        self._sort_subtrees()
        self.chosen_index = chosen_index = self.sizes.index(self.chosen)
        rss, sizes = self.rss, self.sizes

        compute_tie_alpha = partial(compute_break_even, sizes, rss)

        self.adjacent_break_evens = [compute_tie_alpha(index, index + 1) for index in range(len(sizes) - 1)]
        self.prefer(all(a > b > 0 for a, b in pairwise(self.adjacent_break_evens)))
        # Where the break-even values decrease, the adjacent subtrees determine the interval.
        self.adjacent_suffice = chosen_index < len(self.adjacent_break_evens) and all(
            a > b for a, b in pairwise(self.adjacent_break_evens)
        )
        self.break_evens = [
            (*sorted((chosen_index, k)), compute_tie_alpha(chosen_index, k))
            for k in range(len(sizes))
            if k != chosen_index
        ]
        values = [value for *_, value in self.break_evens]
        self.alpha_interval = low, high = (
            max(values[chosen_index:], default=exact(0)),
            min(values[:chosen_index]),
        )
        self.require_given(
            "chosen",
            low < high,
            f"must be selected at some alpha; size {self.chosen} needs {low} < alpha < {high}",
        )
        mistakes: dict[str, Sequence[Number]] = {
            "counted-all-nodes": (self.alpha_interval[0] / 2, self.alpha_interval[1] / 2)
        }
        if self.adjacent_suffice:
            adjacent = (
                self.adjacent_break_evens[chosen_index - 2 : chosen_index]
                if chosen_index > 1
                else self.adjacent_break_evens[1:3]
            )
            mistakes = {
                "not-per-leaf": sorted(
                    (rss[chosen_index] - rss[chosen_index + 1], rss[chosen_index - 1] - rss[chosen_index])
                ),
                "compared-with-extremes": (
                    compute_tie_alpha(chosen_index, -1),
                    compute_tie_alpha(0, chosen_index),
                ),
                **mistakes,
                "next-subtree": (adjacent[-1], adjacent[0]),
            }
        yield interval(
            "range", self.alpha_interval, low=0, mistakes={k: v for k, v in mistakes.items() if v[0] < v[1]}
        )

    def tree_figure(self) -> Figure:
        """Return the tree, with each leaf's RSS."""
        tree = Tree(self.splits)
        notes = {
            leaf: f"RSS {format_plain_number(rss)}" for leaf, rss in zip(tree.leaves, self.rss, strict=True)
        }
        return build_tree_figure(tree, self.scenario.predictors, notes)

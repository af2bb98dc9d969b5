"""Clusters and closest pairs, read from a dendrogram."""

from dataclasses import replace
from itertools import combinations
from typing import Self

from srmgen import figures
from srmgen.kinds import Asks, Kind, Number, Random, Setting, Vector, best, count, given, number
from srmgen.kinds.clustering._cuts import cut_tree, draw_unstable_cut, group_by_label, reassign_scores
from srmgen.kinds.core.number_text import format_plain_number
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT, build_select_all
from srmgen.stats.exact import mean

DEFAULT_TICKS = range(0, 21, 2)
LEAF_COUNT = 8
MEMBERSHIP_LEAF_COUNT = 7
MEMBERSHIP_PROBABILITY = 0.4
JOIN_HEIGHTS = DEFAULT_TICKS[1:]
MAX_PAIR_SEPARATION = 4  # in leaf positions
EXCLUDED_LOW_JOIN_COUNT = 3  # so that adjacent leaves in a pair merge late
DISTANT_PAIR_COUNT = 3
ADJACENT_PAIR_COUNT = 2
CLUSTER_COUNT_RANGE = (2, 4)
AXIS_PADDING_FACTOR = 1.08


class Dendrogram(Kind):
    """Count the clusters at a cut, find the first pair to merge, list a cluster, or start K-means."""

    setting: Setting
    leaves: tuple[int, ...] = given(
        "Point numbers, from left to right", minimum=1, length=(2, MAX_OPTION_COUNT)
    )
    joins: Vector = given("Height at which each leaf first shares a cluster with the next", minimum=0)
    cut: Number = given("Height of a cut whose clusters are counted", default=0, above=0)
    pairs: tuple[tuple[int, int], ...] = given(
        "Pairs of points, of which the first to merge is asked for", default=(), length=(2, MAX_OPTION_COUNT)
    )
    clusters: int = given("Number of clusters that the tree is cut into", default=0, minimum=2)
    leaf: int = given("Point whose cluster is asked for, with 'clusters'", default=0, minimum=1)
    scores: Vector = given("Score of each of 'leaves', to start K-means from 'clusters'", default=())

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        asks_members = level == 3 or (level == 2 and rng.chance(MEMBERSHIP_PROBABILITY))
        leaves = tuple(rng.shuffled(range(1, (MEMBERSHIP_LEAF_COUNT if asks_members else LEAF_COUNT) + 1)))
        setting = Setting.draw(rng)
        if level == 3:
            return cls._draw_kmeans_start(rng, setting, leaves)
        joins = tuple(rng.sample(JOIN_HEIGHTS, len(leaves) - 1))
        if level == 1:
            return cls._draw_cut(rng, setting, leaves, joins)
        if asks_members:
            return cls._draw_membership(rng, setting, leaves, joins)
        return cls._draw_pairs(rng, setting, leaves, joins)

    @classmethod
    def _draw_cut(cls, rng: Random, setting: Setting, leaves: tuple[int, ...], joins: Vector) -> Self:
        return cls(setting=setting, leaves=leaves, joins=joins, cut=rng.choice(sorted(joins)[:-1]) + 1)

    @classmethod
    def _draw_pairs(cls, rng: Random, setting: Setting, leaves: tuple[int, ...], joins: Vector) -> Self:
        distant = [(i, j) for i, j in combinations(range(len(leaves)), 2) if 1 < j - i <= MAX_PAIR_SEPARATION]
        high_joins = sorted(range(len(joins)), key=joins.__getitem__)[EXCLUDED_LOW_JOIN_COUNT:]
        index_pairs = rng.sample(distant, DISTANT_PAIR_COUNT) + [
            (i, i + 1) for i in rng.sample(high_joins, ADJACENT_PAIR_COUNT)
        ]
        return cls(
            setting=setting,
            leaves=leaves,
            joins=joins,
            pairs=tuple((leaves[i], leaves[j]) for i, j in index_pairs),
        )

    @classmethod
    def _draw_membership(cls, rng: Random, setting: Setting, leaves: tuple[int, ...], joins: Vector) -> Self:
        return cls(
            setting=setting,
            leaves=leaves,
            joins=joins,
            clusters=rng.integer(*CLUSTER_COUNT_RANGE),
            leaf=rng.choice(leaves),
        )

    @classmethod
    def _draw_kmeans_start(cls, rng: Random, setting: Setting, leaves: tuple[int, ...]) -> Self:
        scores, joins, clusters, index = draw_unstable_cut(rng, len(leaves))
        return cls(
            setting=setting, leaves=leaves, joins=joins, clusters=clusters, leaf=leaves[index], scores=scores
        )

    def _find_join_height(self, *pair: int) -> Number:
        left, right = sorted(map(self.leaves.index, pair))
        return max(self.joins[left:right], default=0)

    def validate_givens(self) -> None:
        self.require_variant(("cut",), ("pairs",), ("clusters", "leaf"), ("clusters", "leaf", "scores"))
        if self.scores:
            self.require_equal_lengths("leaves", "scores")
        leaves, join_count = set(self.leaves), len(self.leaves) - 1
        self.require_given(
            "leaves", len(leaves) == len(self.leaves), f"must all differ; got {list(self.leaves)}"
        )
        self.require_given(
            "joins",
            len(self.joins) == join_count,
            f"must have one entry fewer than 'leaves' ({join_count}); got {len(self.joins)}",
        )
        for pair in self.pairs:
            self.require_given(
                "pairs", len(leaves & set(pair)) == 2, f"must each hold two of 'leaves'; got {list(pair)}"
            )
            self.require_given(
                "pairs",
                self.pairs.count(pair) + self.pairs.count(pair[::-1]) == 1,
                f"must all differ; {list(pair)} is repeated",
            )
        if self.is_given_set("clusters"):
            self.require_given("leaf", self.leaf in leaves, f"must be one of 'leaves'; got {self.leaf}")
            self.require_given(
                "clusters",
                self.clusters <= join_count,
                f"must be below the number of leaves, {len(leaves)}; got {self.clusters}",
            )
            upper, lower = sorted(self.joins, reverse=True)[self.clusters - 2 : self.clusters]
            self.require_given(
                "clusters",
                upper > lower,
                f"must result from a cut; none gives {self.clusters}, since 'joins' tie at {upper}",
            )

    def solve(self) -> Asks:
        if self.is_given_set("cut"):
            yield from self._solve_cut()
        elif self.is_given_set("pairs"):
            yield from self._solve_pairs()
        else:
            yield from self._solve_membership()

    def _solve_cut(self) -> Asks:
        self.joins_above_count = above = sum(bool(join > self.cut) for join in self.joins)
        below = len(self.joins) - above
        mistakes: dict[str, object] = {
            "counted-merges": above,
            "cut-direction": below + 1,
            "counted-leaves": len(self.leaves),
        }
        yield count(
            "groups", above + 1, low=1, high=len(self.leaves), mistakes=mistakes | {"merges-below": below}
        )

    def _solve_pairs(self) -> Asks:
        self.pair_heights = pair_heights = {
            f"P{min(pair)} and P{max(pair)}": self._find_join_height(*pair) for pair in self.pairs
        }
        order = sorted(pair_heights, key=pair_heights.__getitem__)
        self.closest_pair = order[0]
        first, second = map(self.leaves.index, self.pairs[-1])
        mistakes = {
            "leaf-adjacency-as-similarity": list(pair_heights)[-1] if abs(first - second) == 1 else None,
            "runner-up": order[1],
            "highest-join": order[-1],
        }
        yield best("pair", pair_heights, mistakes=mistakes)

    def _solve_membership(self) -> Asks:
        self.sorted_heights = sorted(self.joins, reverse=True)
        others, position = sorted(set(self.leaves) - {self.leaf}), self.leaves.index(self.leaf)

        def find_cluster_members(clusters: int) -> list[int]:
            return [
                other
                for other in others
                if self._find_join_height(self.leaf, other) <= self.sorted_heights[clusters - 1]
            ]

        self.cluster_members = find_cluster_members(self.clusters)
        mistakes = {
            "counted-merges": find_cluster_members(self.clusters + 1)
            if self.clusters < len(self.joins)
            else None,
            "cut-too-high": find_cluster_members(self.clusters - 1),
            "leaf-adjacency-as-similarity": [
                neighbor
                for neighbor in self.leaves[max(0, position - 1) : position + 2]
                if neighbor != self.leaf
            ],
        }
        companions = build_select_all(self, "companions", self.cluster_members, others, mistakes)
        yield replace(companions, intermediate=bool(self.scores))
        if self.scores:
            yield from self._ask_centroid(position)

    def _ask_centroid(self, position: int) -> Asks:
        """Ask for the mean score in the cluster of the leaf at `position`, after one K-means iteration."""
        start = cut_tree(self.joins, self.clusters)
        self.start_groups, final = group_by_label(start), reassign_scores(self.scores, start)
        self.require_given("scores", final, "must leave no point equally near to two centroids")
        self.centroids = [mean([self.scores[index] for index in group]) for group in self.start_groups]
        self.moves = [(index, label) for index, label in enumerate(final) if label != start[index]]
        labelings = {
            "key": final,
            "kept-starting-clusters": start,
            "one-cluster-too-few": reassign_scores(self.scores, cut_tree(self.joins, self.clusters - 1)),
            "one-cluster-too-many": reassign_scores(self.scores, cut_tree(self.joins, self.clusters + 1)),
        }
        # The scores in the leaf's cluster, for the key and for each mistake.
        self.member_scores = {
            name: [
                score for score, label in zip(self.scores, labels, strict=True) if label == labels[position]
            ]
            for name, labels in labelings.items()
            if labels
        }
        self.member_scores["kept-old-centroid"] = [
            self.scores[index] for index in self.start_groups[final[position] - 1]
        ]
        mistakes = {name: mean(scores) for name, scores in self.member_scores.items()}
        self.centroid = mistakes.pop("key")
        yield number("centroid", self.centroid, mistakes=mistakes)

    def tree_figure(self) -> figures.Figure:
        """Return the dendrogram, with a nested list of its joins as the text version."""
        layers: list[figures.Layer] = []
        height_labels: list[figures.Layer] = []

        def add_subtree(low: int, high: int) -> tuple[float, Number, list[str]]:
            if low == high:
                return low, 0, [f"P{self.leaves[low]}"]
            split = max(range(low, high), key=self.joins.__getitem__)
            (a, left_height, left), (b, right_height, right), height = (
                add_subtree(low, split),
                add_subtree(split + 1, high),
                self.joins[split],
            )
            layers.append(figures.line([a, a, b, b], [left_height, height, height, right_height]))
            label = format_plain_number(height)
            height_labels.append(figures.labels([(a + b) / 2], [height], [label]))
            return (a + b) / 2, height, [f"join at height {label}", *(f"|  {line}" for line in left + right)]

        text = "\n".join(add_subtree(0, len(self.joins))[2])
        x_ticks = [(float(position), f"P{leaf}") for position, leaf in enumerate(self.leaves)]
        if not set(self.joins) <= set(DEFAULT_TICKS):
            # Such heights cannot be read exactly from an axis, so each join is labeled.
            y_range = (0, AXIS_PADDING_FACTOR * float(max(self.joins)))
            return figures.Figure(
                [figures.Panel(layers + height_labels, "", "Height", x_ticks=x_ticks, y_range=y_range)], text
            )
        y_ticks = [(float(height), str(height)) for height in DEFAULT_TICKS]
        return figures.Figure(
            [
                figures.Panel(
                    layers, "", "Height", x_ticks=x_ticks, y_ticks=y_ticks, y_range=(0, DEFAULT_TICKS.stop)
                )
            ],
            text,
        )

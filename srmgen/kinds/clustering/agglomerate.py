"""The order and heights of the merges in hierarchical clustering."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, Self

from srmgen.kinds import Asks, Kind, Matrix, Number, Random, Setting, given, number, numbers
from srmgen.kinds.clustering._validation import validate_dissimilarities
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT, build_select_all
from srmgen.sampling.points import draw_dissimilarities
from srmgen.stats.clusters import LINKAGES, Merge, agglomerate_clusters
from srmgen.stats.conversions import is_integer

type LinkageName = Literal["single", "complete", "average"]

POINT_COUNT_BY_LEVEL = frozendict({1: 4, 2: 5, 3: 5})
MIN_HEIGHT_GAP = 1


def _find_first_cluster_members(merges: list[Merge]) -> list[int]:
    """Return the other points in the first point's cluster before the last of `merges`."""
    return list(merges[-1].left[1:])


def _has_tied_merge(merges: list[Merge]) -> bool:
    """Return whether two pairs of clusters are equally near at any of `merges`."""
    return any(merge.height == merge.candidate_pairs[1][2] for merge in merges[:-1])


class Agglomerate(Kind):
    """Merge clusters from a matrix of dissimilarities, under single, complete or average linkage."""

    setting: Setting
    distances: Matrix = given("Symmetric matrix of dissimilarities", minimum=0, length=(3, MAX_OPTION_COUNT))
    method: LinkageName = given("Linkage")
    versus: LinkageName | None = given(
        "A second linkage, to compare the height that leaves two clusters", default=None
    )

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        rows = draw_dissimilarities(rng, POINT_COUNT_BY_LEVEL[level])
        extreme: LinkageName = "single" if rng.chance() else "complete"
        return cls(
            setting=Setting.draw(rng),
            distances=rows,
            method="average" if level == 3 else extreme,
            versus=extreme if level == 3 else None,
        )

    def validate_givens(self) -> None:
        validate_dissimilarities(self, self.distances)
        self.require_given(
            "versus", self.versus != self.method, f"must differ from 'method'; both are '{self.method}'"
        )

    def solve(self) -> Asks:
        trees = {name: agglomerate_clusters(self.distances, linkage) for name, linkage in LINKAGES.items()}
        self.merges = merges = trees.pop(self.method)
        self.has_ties = _has_tied_merge(merges)
        self.prefer(not self.has_ties)
        self._require_unique_result(self.method, merges)
        self.heights = [merge.height for merge in merges]
        other_trees = dict(zip(("wrong-linkage", "other-linkage"), trees.values(), strict=True))
        # A tie would make the result of a mistaken linkage depend on the order of the points.
        self.prefer(not any(map(_has_tied_merge, other_trees.values())))
        self.mistaken_merges = other_trees
        self.mistaken_linkages = dict(zip(other_trees, trees, strict=True))
        self.cluster_members = _find_first_cluster_members(merges)
        self.prefer(self.cluster_members)
        mistakes = {name: _find_first_cluster_members(tree) for name, tree in other_trees.items()} | {
            "other-cluster": list(merges[-1].right)
        }
        companions = build_select_all(
            self, "companions", self.cluster_members, range(1, len(self.distances)), mistakes
        )
        yield replace(companions, free_only=True) if self.versus else companions
        heights = {name: [merge.height for merge in tree] for name, tree in other_trees.items()}
        heights["stale-distances"] = [pair[2] for pair in merges[0].candidate_pairs[: len(merges)]]
        if self.method == "average":
            heights["averaged-cluster-averages"] = [
                self._compute_unweighted_average(merge.left, merge.right) for merge in merges
            ]
        elif not self.pinned:
            # Fractional heights would print some entries of every option with decimals.
            heights = {name: values for name, values in heights.items() if all(map(is_integer, values))}
        yield numbers("heights", self.heights, low=0, free_only=self.versus is not None, mistakes=heights)
        if self.versus:
            yield from self._ask_gap(self.versus, trees)

    def _ask_gap(self, versus: str, trees: Mapping[str, list[Merge]]) -> Asks:
        """Compare with the linkage `versus`; `trees` holds the merges of every linkage except `method`."""
        self.versus_merges = trees[versus]
        self._require_unique_result(versus, self.versus_merges)
        (self.third_linkage,) = set(trees) - {versus}
        height, versus_heights = self.heights[-2], [merge.height for merge in self.versus_merges]
        self.gap = abs(height - versus_heights[-2])
        self.prefer(self.gap >= MIN_HEIGHT_GAP)
        self.mistaken_heights = {
            "compared-last-merges": (self.heights[-1], versus_heights[-1]),
            "compared-third-linkage": (height, trees[self.third_linkage][-2].height),
            "replaced-first-linkage": (trees[self.third_linkage][-2].height, versus_heights[-2]),
        }
        mistakes = {name: abs(first - second) for name, (first, second) in self.mistaken_heights.items()}
        yield number("gap", self.gap, low=0, mistakes=mistakes)

    def _require_unique_result(self, linkage: str, merges: list[Merge]) -> None:
        """Reject tied `merges` under `linkage` whose order could change the heights or the last two clusters.

        Merges of disjoint pairs commute. Single linkage gives the same heights in any order.
        """
        for merge in merges[-2:] if linkage == "single" else merges:
            tied = [
                cluster
                for *pair, height in merge.candidate_pairs
                if height == merge.height
                for cluster in pair
            ]
            self.require_given(
                "distances",
                len(set(tied)) == len(tied),
                f"must determine the merges; at height {merge.height}, a cluster has two nearest clusters",
            )

    def _compute_unweighted_average(self, left: tuple[int, ...], right: tuple[int, ...]) -> Number:
        """Return the dissimilarity of `left` and `right` if merges averaged clusters regardless of size."""
        if len(left) < len(right):
            left, right = right, left
        if len(left) == 1:
            return self.distances[left[0]][right[0]]
        merge = next(merge for merge in self.merges if tuple(sorted(merge.left + merge.right)) == left)
        return (
            self._compute_unweighted_average(merge.left, right)
            + self._compute_unweighted_average(merge.right, right)
        ) / 2

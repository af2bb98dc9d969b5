"""K-means by hand: one pass, or passes until convergence."""

from collections.abc import Sequence
from copy import replace
from itertools import product
from typing import Self

from srmgen.kinds import Asks, Kind, Matrix, Random, Setting, choice, given, numbers
from srmgen.kinds.clustering._validation import validate_labeled_points
from srmgen.kinds.core.pinned_parts import MAX_OPTION_COUNT, build_select_all, find_lower_bound
from srmgen.sampling.points import draw_labeled_points, draw_points
from srmgen.stats.clusters import (
    KMeansIteration,
    compute_centroid,
    compute_manhattan_distance,
    run_kmeans_iteration,
    select_cluster_points,
)
from srmgen.stats.exact import scaled, transposed

BASE_LABELS = (1, 1, 2, 2)  # each level above 1 adds a point
CONVERGENCE_PASS_COUNT = 3  # the last pass moves no point
STARTING_SIZES = ((3, 3, 3), (2, 3, 4), (3, 3, 4), (2, 4, 4), (3, 4, 4), (3, 3, 5), (3, 4, 5))
CENTROID_LAYOUTS = (
    ((4, 4), (9, 5), (6, 9)),
    ((4, 8), (7, 4), (10, 8)),
    ((4, 5), (5, 9), (9, 6)),
    ((5, 4), (8, 9), (10, 5)),
)
MAX_DEVIATION = 4  # from a centroid; keeps the scores nonnegative
SIZED_CLUSTER_LABELS = (1, 2, 3)
MIN_FINAL_SIZE = 2
THREE_CLUSTER_PROBABILITY = 0.7  # most are rejected, which leaves about half of the level 2 problems


def format_sizes(labels: Sequence[int]) -> str:
    """Return the number of `labels` in each of the three clusters, as an option's text."""
    return ", ".join(str(labels.count(label)) for label in SIZED_CLUSTER_LABELS)


class KmeansStep(Kind):
    """Run K-means. Variants: the members and centroid of cluster 1, and the sizes of three clusters."""

    setting: Setting
    points: Matrix = given("Coordinates of each point", length=(2, MAX_OPTION_COUNT))
    labels: tuple[int, ...] = given("Starting cluster of each point, counted from 1", minimum=1)
    to_end: bool = given("Whether to repeat passes until no point moves", default=False)
    asks_sizes: bool = given("Whether to ask for the sizes of three clusters after one pass", default=False)

    @classmethod
    def draw(cls, rng: Random, level: int) -> Self:
        if level == 2 and rng.chance(THREE_CLUSTER_PROBABILITY):
            return cls._draw_three_clusters(rng)
        labels = tuple(rng.shuffled([*BASE_LABELS, *[rng.integer(1, 2)] * (level - 1)]))
        return cls(
            setting=Setting.draw(rng), points=draw_points(rng, len(labels)), labels=labels, to_end=level == 3
        )

    @classmethod
    def _draw_three_clusters(cls, rng: Random) -> Self:
        sizes, centroids = (
            rng.shuffled(rng.choice(STARTING_SIZES)),
            rng.shuffled(rng.choice(CENTROID_LAYOUTS)),
        )
        points, labels = draw_labeled_points(rng, centroids, sizes, MAX_DEVIATION)
        return cls(setting=Setting.draw(rng), points=points, labels=labels, asks_sizes=True)

    def validate_givens(self) -> None:
        validate_labeled_points(self, self.labels, 2)
        self.require_variant((), ("to_end",), ("asks_sizes",))
        self.require_given(
            "labels",
            not self.asks_sizes or max(self.labels) == len(SIZED_CLUSTER_LABELS),
            f"must have 3 clusters with 'asks_sizes'; got {max(self.labels)}",
        )

    def solve(self) -> Asks:
        points, labels = self.points, self.labels
        self.passes: list[KMeansIteration] = []
        self.initial_labels: list[tuple[int, ...]] = []
        while not self.passes or (self.to_end and labels != self.initial_labels[-1]):
            step, pass_number = run_kmeans_iteration(points, labels), len(self.passes) + 1
            for point_number, distances in enumerate(transposed(step.distances), 1):
                self.require_given(
                    "points",
                    distances.count(min(distances)) == 1,
                    f"must each have one nearest centroid; P{point_number} has a tie in pass {pass_number}",
                )
            # Cluster 1 is asked about. A further pass needs the centroid of every cluster.
            empty = set(self.labels if self.to_end else [1]) - set(step.labels)
            self.require_given(
                "labels",
                not empty,
                f"must not lead to an empty cluster; pass {pass_number} empties {sorted(empty)}",
            )
            self.initial_labels.append(labels)
            self.passes.append(step)
            labels = step.labels
        self.prefer(
            labels != self.labels and len(self.passes) == (CONVERGENCE_PASS_COUNT if self.to_end else 1)
        )
        return self._solve_sizes(labels) if self.asks_sizes else self._solve_first_cluster(labels)

    def _reassign_sequentially(self) -> list[int]:
        """Return the labels after one pass that recomputes the centroids after each move."""
        points = self.points
        sequential = list(self.labels)
        for index in range(len(points)):
            if sequential.count(sequential[index]) > 1:
                sequential[index] = run_kmeans_iteration(points, sequential).labels[index]
        return sequential

    def _solve_sizes(self, labels: tuple[int, ...]) -> Asks:
        """Ask for the cluster sizes under the new `labels`. The sizes in every option have the same total."""
        points, point_count = self.points, len(labels)
        self.sizes = format_sizes(labels)
        self.prefer(min(map(labels.count, SIZED_CLUSTER_LABELS)) >= MIN_FINAL_SIZE)
        self.prefer(self.sizes != format_sizes(self.labels))
        mistaken_labels: dict[str, Sequence[int]] = {
            "kept-starting-sizes": self.labels,
            "updated-mid-pass": self._reassign_sequentially(),
            "manhattan-distance": run_kmeans_iteration(
                points, self.labels, compute_manhattan_distance
            ).labels,
            "first-score-only": run_kmeans_iteration(
                tuple(point[:1] for point in points), self.labels
            ).labels,
        }
        mistakes = {name: format_sizes(assignment) for name, assignment in mistaken_labels.items()}
        self.prefer(len(set(mistakes.values()) - {self.sizes}) > 1)
        min_size = 0 if self.pinned else MIN_FINAL_SIZE
        options = {
            f"{first}, {second}, {point_count - first - second}"
            for first, second in product(range(min_size, point_count), repeat=2)
            if first + second + min_size <= point_count
        }
        yield choice(
            "sizes", self.sizes, sorted({self.sizes, *mistakes.values(), *options}), mistakes=mistakes
        )

    def _solve_first_cluster(self, labels: tuple[int, ...]) -> Asks:
        """Ask for the members and the centroid of cluster 1 under the new `labels`."""
        points = self.points
        self.member_points = select_cluster_points(points, labels, 1)
        self.centroid = compute_centroid(self.member_points)
        mistaken_labels = {
            "stopped-early": self.initial_labels[-2] if len(self.initial_labels) > 1 else self.labels,
            "updated-mid-pass": self._reassign_sequentially(),
            "manhattan-distance": run_kmeans_iteration(
                points, self.labels, compute_manhattan_distance
            ).labels,
            "clusters-swapped": [3 - label for label in labels],
        }
        if self.to_end:
            del mistaken_labels["updated-mid-pass"], mistaken_labels["manhattan-distance"]
        self.mistaken_member_indexes = groups = {
            name: [index for index, label in enumerate(assignment) if label == 1]
            for name, assignment in mistaken_labels.items()
        }
        self.member_indexes = [index for index, label in enumerate(labels) if label == 1]
        members = build_select_all(self, "members", self.member_indexes, range(len(points)), groups)
        # Five options would refer to the numbered points by a second set of numerals.
        yield replace(members, intermediate=True)
        mistakes = {
            name: compute_centroid(points[index] for index in group)
            for name, group in groups.items()
            if group
        }
        mistakes |= {
            "sum-for-mean": scaled(self.centroid, len(self.member_points)),
            "overall-mean": compute_centroid(points),
        }
        yield numbers("centroid", self.centroid, low=find_lower_bound(map(min, points)), mistakes=mistakes)

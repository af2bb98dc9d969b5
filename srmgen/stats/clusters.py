"""Distances, K-means iterations and agglomerative merges."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from srmgen.stats.exact import Matrix, Number, Vector, mean, subtracted, sum_of_squares, total, transposed

type DistanceFunction = Callable[[Vector, Vector], Number]
type Linkage = Callable[[Sequence[Number]], Number]
type Cluster = tuple[int, ...]  # point indices

LINKAGES: Mapping[str, Linkage] = frozendict(single=min, complete=max, average=mean)


def compute_squared_distance(a: Vector, b: Vector) -> Number:
    """Return sum((a_i - b_i)^2) for the points `a` and `b`."""
    return sum_of_squares(subtracted(a, b))


def compute_manhattan_distance(a: Vector, b: Vector) -> Number:
    """Return sum(abs(a_i - b_i)) for the points `a` and `b`."""
    return total(map(abs, subtracted(a, b)))


def compute_centroid(points: Iterable[Vector]) -> Vector:
    """Return the mean of `points` in each coordinate."""
    return tuple(map(mean, transposed(points)))


def select_cluster_points(points: Matrix, labels: Sequence[int], label: int) -> list[Vector]:
    """Return the `points` whose entry in `labels` equals `label`."""
    return [point for point, point_label in zip(points, labels, strict=True) if point_label == label]


class KMeansIteration(NamedTuple):
    """One iteration of K-means, with clusters labeled 1 to K."""

    centroids: list[Vector]
    distances: list[list[Number]]  # from each centroid to each point
    labels: tuple[int, ...]


def run_kmeans_iteration(
    points: Matrix, labels: Sequence[int], distance: DistanceFunction = compute_squared_distance
) -> KMeansIteration:
    """Compute the centroids of `points` grouped by `labels`, then assign each point to the nearest by
    `distance`.
    """
    centroids = [
        compute_centroid(select_cluster_points(points, labels, label)) for label in range(1, max(labels) + 1)
    ]
    distances = [[distance(point, centroid) for point in points] for centroid in centroids]
    return KMeansIteration(
        centroids, distances, tuple(row.index(min(row)) + 1 for row in transposed(distances))
    )


class Merge(NamedTuple):
    """The merge of clusters `left` and `right` (point indices) at the dissimilarity `height`."""

    left: Cluster
    right: Cluster
    height: Number
    candidate_pairs: list[tuple[Cluster, Cluster, Number]]  # every pair of clusters, nearest first


def agglomerate_clusters(distances: Matrix, linkage: Linkage) -> list[Merge]:
    """Return the merges in order; `linkage` reduces the `distances` between two clusters' points to one."""
    clusters: list[Cluster] = [(index,) for index in range(len(distances))]
    merges = []
    while len(clusters) > 1:
        pairs = [
            (a, b, linkage([distances[i][j] for i in a for j in b])) for a, b in combinations(clusters, 2)
        ]
        pairs.sort(key=lambda pair: pair[2])
        left, right, height = pairs[0]
        merges.append(Merge(left, right, height, pairs))
        clusters = sorted(
            [*(cluster for cluster in clusters if cluster not in (left, right)), tuple(sorted(left + right))]
        )
    return merges

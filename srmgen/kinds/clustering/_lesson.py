"""The simulated data and the figures of the lesson on clustering."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from srmgen import figures
from srmgen.figures import Figure, Panel
from srmgen.kinds import Setting
from srmgen.kinds.clustering.dendrogram import Dendrogram
from srmgen.sampling.random import Random, require
from srmgen.stats.clusters import (
    LINKAGES,
    KMeansIteration,
    agglomerate_clusters,
    run_kmeans_iteration,
    select_cluster_points,
)
from srmgen.stats.exact import Matrix, Vector, transposed, vector

SEGMENT_CENTERS = ((22, 28), (48, 74), (76, 34))
SEGMENT_SIZE = 7
SEGMENT_SD = 7
MAX_CLUSTER_COUNT = 6
SCORE_RANGE = (0, 100)
X_LABEL, Y_LABEL = "Frequency score", "Severity score"
CENTROID_STYLE = 3
CHAIN_GAP_RANGE = (2, 9)
CHAIN_POINT_COUNT = 6


class Segments(NamedTuple):
    """`points` in three groups, and a run of K-means on them from `initial_labels`."""

    points: Matrix
    initial_labels: tuple[int, ...]
    passes: list[KMeansIteration]
    objectives: list[float]  # at convergence, for K from 1 to MAX_CLUSTER_COUNT


def _run_kmeans(points: Matrix, labels: tuple[int, ...]) -> list[KMeansIteration]:
    """Return the passes from `labels` to convergence. An empty cluster rejects the sample."""
    step = run_kmeans_iteration(points, labels)
    require(set(step.labels) == set(labels))
    return [step] if step.labels == labels else [step, *_run_kmeans(points, step.labels)]


def draw_segments(rng: Random) -> Segments:
    """Draw three groups that K-means recovers from random labels in more than two passes."""
    points = tuple(
        vector(round(rng.normal(coordinate, SEGMENT_SD)) for coordinate in center)
        for center in SEGMENT_CENTERS
        for _ in range(SEGMENT_SIZE)
    )
    groups = tuple(index // SEGMENT_SIZE + 1 for index in range(len(points)))
    initial_labels = tuple(rng.shuffled(groups))
    passes = _run_kmeans(points, initial_labels)
    require(len(passes) > 2 and len(set(zip(groups, passes[-1].labels, strict=True))) == len(SEGMENT_CENTERS))
    objectives = []
    for cluster_count in range(1, MAX_CLUSTER_COUNT + 1):
        # Each extra cluster starts as the lower part of one group.
        labels = tuple(
            group + 3
            if group + 3 <= cluster_count and y < SEGMENT_CENTERS[group - 1][1]
            else min(group, cluster_count)
            for group, (_, y) in zip(groups, points, strict=True)
        )
        require(len(set(labels)) == cluster_count)
        distances = _run_kmeans(points, labels)[-1].distances
        objectives.append(2 * float(sum(map(min, transposed(distances)))))
    return Segments(points, initial_labels, passes, objectives)


def _build_cluster_panel(
    points: Matrix, labels: Sequence[int], centroids: Sequence[Vector], title: str
) -> Panel:
    layers = [
        figures.points(*transposed(select_cluster_points(points, labels, label)), style=label - 1)
        for label in sorted(set(labels))
    ]
    if centroids:
        layers.append(figures.points(*transposed(centroids), style=CENTROID_STYLE))
    return Panel(layers, X_LABEL, Y_LABEL, title=title, x_range=SCORE_RANGE, y_range=SCORE_RANGE, square=True)


def build_segments_figure(segments: Segments) -> Figure:
    """Return the points of `segments` with no labels."""
    return Figure([_build_cluster_panel(segments.points, [1] * len(segments.points), [], "")])


def build_passes_figure(segments: Segments) -> Figure:
    """Return the clusters and centroids of `segments` at the start, after one pass and at convergence."""
    first, second, *_, last = segments.passes
    return Figure(
        [
            _build_cluster_panel(segments.points, segments.initial_labels, first.centroids, "Random start"),
            _build_cluster_panel(segments.points, first.labels, second.centroids, "After one pass"),
            _build_cluster_panel(segments.points, last.labels, last.centroids, "Converged"),
        ]
    )


def build_elbow_figure(segments: Segments) -> Figure:
    """Return the K-means objective of `segments` against the number of clusters."""
    counts = range(1, MAX_CLUSTER_COUNT + 1)
    layers = [figures.line(counts, segments.objectives, style=4), figures.points(counts, segments.objectives)]
    return figures.plot(layers, "Number of clusters K", "Objective")


def build_profiles_figure(profiles: dict[str, Vector]) -> Figure:
    """Return a line for each of the named quarterly `profiles`."""
    quarters = range(1, 5)
    layers = [
        figures.line(quarters, counts, name=name, style=style)
        for style, (name, counts) in enumerate(profiles.items())
    ]
    return Figure([Panel(layers, "Quarter", "Claims", x_ticks=[(q, f"Q{q}") for q in quarters])])


def _compute_join_heights(positions: Vector, method: str) -> Vector:
    """Return the height at which each of the ascending `positions` first shares a cluster with the next."""
    distances = tuple(tuple(abs(a - b) for b in positions) for a in positions)
    merges = agglomerate_clusters(distances, LINKAGES[method])
    require(all(merge.height < merge.candidate_pairs[1][2] for merge in merges[:-1]))
    return tuple(merge.height for merge in sorted(merges, key=lambda merge: merge.left[-1]))


def draw_chain(rng: Random) -> Vector:
    """Draw ascending positions on a line that single linkage chains and complete linkage splits evenly."""
    gaps = sorted(rng.sample(range(CHAIN_GAP_RANGE[0], CHAIN_GAP_RANGE[1] + 1), CHAIN_POINT_COUNT - 1))
    positions = vector(accumulate(gaps, initial=rng.integer(1, 5)))
    heights = _compute_join_heights(positions, "complete")
    require(heights[-1] < max(heights))
    return positions


def build_linkage_figure(positions: Vector) -> Figure:
    """Return the dendrograms of `positions` under single and complete linkage."""
    leaves = tuple(range(1, len(positions) + 1))
    panels = []
    for method in ("single", "complete"):
        tree = Dendrogram(setting=Setting(), leaves=leaves, joins=_compute_join_heights(positions, method))
        panels.append(replace(tree.tree_figure().panels[0], title=f"{method.capitalize()} linkage"))
    return Figure(panels)

"""Cuts of a dendrogram of one score, as starting clusters for K-means. Leaves are in plotted order."""

from itertools import accumulate, combinations

from srmgen.kinds import Random, Vector
from srmgen.sampling.random import SampleRejectedError
from srmgen.stats.clusters import run_kmeans_iteration
from srmgen.stats.exact import transposed, vector

type Labels = tuple[int, ...]

FIRST_SCORE_RANGE = (10, 40)
SCORE_GAP_RANGE = (2, 12)
CLUSTER_COUNT_RANGE = (2, 3)
MIN_HEIGHT_GAP = 2  # between the joins near the cut, so that the figure shows their order
MAX_ATTEMPT_COUNT = 500


def cut_tree(joins: Vector, cluster_count: int) -> Labels:
    """Return each leaf's cluster, from 1, after undoing the highest `cluster_count` - 1 of `joins`."""
    undone = sorted(range(len(joins)), key=joins.__getitem__, reverse=True)[: cluster_count - 1]
    return tuple(accumulate((index in undone for index in range(len(joins))), initial=1))


def group_by_label(labels: Labels) -> list[list[int]]:
    """Return the indices of `labels` that are in each cluster."""
    return [
        [index for index, label in enumerate(labels) if label == cluster] for cluster in sorted(set(labels))
    ]


def reassign_scores(scores: Vector, labels: Labels) -> Labels:
    """Return the clusters of `scores` after one K-means iteration from `labels`, or () if a point ties."""
    iteration = run_kmeans_iteration(tuple((score,) for score in scores), labels)
    has_tie = any(row.count(min(row)) > 1 for row in transposed(iteration.distances))
    return () if has_tie else iteration.labels


def _compute_complete_joins(scores: list[int]) -> list[int] | None:
    """Return the complete linkage join after each of the ascending `scores`, or None if merges tie."""
    joins, starts = [0] * (len(scores) - 1), list(range(len(scores) + 1))
    while len(starts) > 2:
        ranges = [scores[stop - 1] - scores[start] for start, stop in zip(starts, starts[2:], strict=False)]
        if ranges.count(min(ranges)) > 1:
            return None
        joins[starts.pop(ranges.index(min(ranges)) + 1) - 1] = min(ranges)
    return joins


def draw_unstable_cut(rng: Random, leaf_count: int) -> tuple[Vector, Vector, int, int]:
    """Draw `leaf_count` scores whose complete linkage clusters change in one K-means iteration.

    Return the scores, the joins, the number of clusters and the index of a leaf whose cluster changes.
    """
    for _ in range(MAX_ATTEMPT_COUNT):
        gaps = [rng.integer(*SCORE_GAP_RANGE) for _ in range(leaf_count - 1)]
        scores = list(accumulate(gaps, initial=rng.integer(*FIRST_SCORE_RANGE)))
        joins = _compute_complete_joins(scores)
        cluster_count = rng.integer(*CLUSTER_COUNT_RANGE)
        if not joins or any(
            abs(a - b) < MIN_HEIGHT_GAP for a, b in combinations(sorted(joins)[-cluster_count - 1 :], 2)
        ):
            continue
        start = cut_tree(vector(joins), cluster_count)
        final = reassign_scores(vector(scores), start)
        changed = {label for pair in zip(start, final, strict=False) if pair[0] != pair[1] for label in pair}
        if changed:
            indexes = [index for index, label in enumerate(start) if label in changed]
            return vector(scores), vector(joins), cluster_count, rng.choice(indexes)
    raise SampleRejectedError(f"no cut changed under K-means in {MAX_ATTEMPT_COUNT} attempts")

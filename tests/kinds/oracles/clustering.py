from itertools import combinations

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

from tests.kinds.oracles._claims import build_claim_truths


def reassign_points(points, labels, metric="euclidean"):
    centroids = [points[labels == label].mean(axis=0) for label in np.unique(labels)]
    # Rounding makes an exact tie go to the first cluster.
    return cdist(points, centroids, metric).round(9).argmin(axis=1) + 1


def kmeans_step(points, labels, to_end, asks_sizes):
    previous, final = labels, reassign_points(points, labels)
    while to_end and any((following := reassign_points(points, final)) != final):
        previous, final = final, following
    sequential = labels.copy()
    for index in range(len(points)):
        if np.sum(sequential == sequential[index]) > 1:
            sequential[index] = reassign_points(points, sequential)[index]
    if asks_sizes:
        assignments = {
            "sizes": final,
            "sizes:kept-starting-sizes": labels,
            "sizes:updated-mid-pass": sequential,
            "sizes:manhattan-distance": reassign_points(points, labels, "cityblock"),
            "sizes:first-score-only": reassign_points(points[:, :1], labels),
        }
        return {
            name: ", ".join(map(str, np.bincount(values.astype(int), minlength=4)[1:]))
            for name, values in assignments.items()
        }
    masks = {
        "members": final == 1,
        "members:stopped-early": previous == 1,
        "members:updated-mid-pass": sequential == 1,
        "members:manhattan-distance": reassign_points(points, labels, "cityblock") == 1,
        "members:clusters-swapped": final == 2,
    }
    members = {name: set(np.flatnonzero(mask)) for name, mask in masks.items()}
    return members | {"centroid": points[final == 1].mean(axis=0)}


def within_variation(points, labels, moved):
    def compute_variation(labels, label):
        cluster = points[labels == label]
        return 2 * len(cluster) * cluster.var(axis=0).sum()

    def sum_variations(labels):
        return sum(compute_variation(labels, label) for label in np.unique(labels))

    after = np.where(np.arange(1, len(labels) + 1) == moved, np.where(labels == 2, 1, 2), labels)
    before = sum_variations(labels)
    return {
        "cluster": compute_variation(labels, 1),
        "objective": before,
        "change": sum_variations(after) - before,
    }


def linkage(points, labels, method, versus):
    first_cluster, second_cluster = points[labels == 1], points[labels == 2]
    cross, between = (
        cdist(first_cluster, second_cluster),
        np.linalg.norm(first_cluster.mean(axis=0) - second_cluster.mean(axis=0)),
    )
    distances = {"single": cross.min(), "complete": cross.max(), "average": cross.mean(), "centroid": between}
    return {"distance": distances[method], "gap": abs(distances[method] - distances[versus or method])}


def agglomerate(distances, method, versus):
    def find_companions(linkage_name):
        labels = hierarchy.cut_tree(hierarchy.linkage(squareform(distances), linkage_name), 2).ravel()
        return set(np.flatnonzero(labels == labels[0])) - {0}

    first_other, second_other = (name for name in ("single", "complete", "average") if name != method)
    heights = [hierarchy.linkage(squareform(distances), name)[-2, 2] for name in (method, versus or method)]
    return {
        "gap": np.ptp(heights),
        "heights": hierarchy.linkage(squareform(distances), method)[:, 2],
        "companions": find_companions(method) or {"none"},
        "companions:wrong-linkage": find_companions(first_other),
        "companions:other-linkage": find_companions(second_other),
        "companions:other-cluster": set(range(1, len(distances))) - find_companions(method),
    }


def dendrogram(leaves, joins, cut, pairs, clusters, leaf, scores):
    # Under single linkage, a chain with these links and no shorter ones has this dendrogram.
    distances = np.full((len(leaves), len(leaves)), joins.max() + 1)
    np.fill_diagonal(distances[:, 1:], joins)
    tree = hierarchy.linkage(distances[np.triu_indices(len(leaves), 1)], "single")
    indexes = {int(number): index for index, number in enumerate(leaves)}
    if cut:
        return {"groups": hierarchy.fcluster(tree, cut, "distance").max()}
    if clusters:

        def find_companions(cluster_count):
            labels = hierarchy.fcluster(tree, cluster_count, "maxclust")
            return set(leaves[labels == labels[indexes[leaf]]].astype(int)) - {leaf}

        labels = hierarchy.fcluster(tree, clusters, "maxclust")
        labels = reassign_points(scores[:, None], labels) if len(scores) else labels
        return {
            "centroid": len(scores) and scores[labels == labels[indexes[leaf]]].mean(),
            "companions": find_companions(clusters) or {"none"},
            "companions:counted-merges": find_companions(clusters + 1),
            "companions:cut-too-high": find_companions(clusters - 1),
            "companions:leaf-adjacency-as-similarity": {
                number for number, index in indexes.items() if abs(index - indexes[leaf]) == 1
            },
        }
    heights = squareform(hierarchy.cophenet(tree))
    positions = {f"P{min(a, b)} and P{max(a, b)}": (indexes[a], indexes[b]) for a, b in pairs.astype(int)}
    ascending = sorted(heights[position] for position in positions.values())
    return {
        "pair": min(positions, key=lambda name: heights[positions[name]]),
        "pair:runner-up": lambda name: heights[positions[name]] == ascending[1],
        "pair:highest-join": lambda name: heights[positions[name]] == ascending[-1],
        "pair:leaf-adjacency-as-similarity": lambda name: np.ptp(positions[name]) == 1,
    }


def dissimilarity(profiles, sds, by_correlation):
    distances = pdist(profiles / (sds if len(sds) else 1), "correlation" if by_correlation else "euclidean")
    names = [f"P{first} and P{second}" for first, second in combinations(range(1, len(profiles) + 1), 2)]
    nearest_unscaled = names[pdist(profiles).round(9).argmin()]
    return {
        "pair": names[distances.argmin()],
        "pair:farthest-pair": names[distances.round(9).argmax()],
        "pair:level-for-shape": nearest_unscaled,
        "pair:skipped-scaling": nearest_unscaled,
        "distance": distances.min(),
    }


def kmeans_statements(points, labels, point_number, other_count, separation_threshold, ss_threshold):
    clusters = [points[labels == label] for label in (1, 2)]
    sums = np.array([len(cluster) * cluster.var(axis=0) for cluster in clusters])
    new_labels = reassign_points(points, labels)
    # Ward's merge heights are the increases in the sum of squares, which order the cluster counts.
    objectives = np.r_[0, np.cumsum(hierarchy.ward(points)[:, 2] ** 2)][::-1]
    differences = {
        "sizes": np.sum(new_labels == 1) - np.sum(new_labels == 2),
        "separation": pdist([cluster.mean(axis=0) for cluster in clusters])[0] - separation_threshold,
        "clusters": sums[0].sum() - sums[1].sum(),
        "scores": sums[:, 0].sum() - sums[:, 1].sum(),
        "total": sums.sum() - ss_threshold,
        "count": objectives[other_count - 1] - objectives[1],
    }
    is_moving = (new_labels != labels)[point_number - 1]
    return {
        "statements": build_claim_truths(differences)
        | {"point:moves": is_moving, "point:stays": not is_moving}
    }


def hierarchy_statements(distances, pair, cut, second_threshold, final_threshold, average_threshold):
    single, complete = (hierarchy.linkage(squareform(distances), name) for name in ("single", "complete"))
    single_labels, complete_labels = (hierarchy.cut_tree(tree, 2).ravel() for tree in (single, complete))
    in_first_merge = np.isin(np.arange(len(distances)), single[0, :2])
    truths = build_claim_truths(
        {
            "second": complete[1, 2] - second_threshold,
            "final": single[-1, 2] - final_threshold,
            "average": distances[in_first_merge][:, ~in_first_merge].mean() - average_threshold,
        }
    )
    for claim, opposite, truth in (
        ("cut:equal", "cut:unequal", hierarchy.fcluster(single, cut, "distance").max() == 3),
        ("pair:together", "pair:apart", np.ptp(complete_labels[pair.astype(int) - 1]) == 0),
        ("linkages:same", "linkages:different", np.ptp(single_labels ^ complete_labels) == 0),
        ("singleton:single", "singleton:several", np.bincount(single_labels).min() == 1),
    ):
        truths |= {claim: truth, opposite: not truth}
    return {"statements": truths}

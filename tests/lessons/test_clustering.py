"""The clustering lesson's formulas, as printed, against scipy and scikit-learn."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial import distance
from sklearn.cluster import KMeans

from srmgen.kinds.clustering._lesson import build_linkage_figure
from srmgen.stats.exact import vector

A, B = np.array([3.0, 8, 1, 6]), np.array([5.0, 2, 4, 9])
PAIR = {"a": A, "b": B, "p": 4}
# Every linkage merges the first two points, then adds the third, and keeps the last two apart until the end.
POINTS = np.array([[0.0, 0], [1, 0], [1, 2], [20, 9], [24, 12]])
FIRST, SECOND = POINTS[:3], POINTS[3:]
KMEANS = KMeans(2, init=POINTS[[0, 3]], n_init=1).fit(POINTS)


def compute_last_heights(*methods):
    return {rf"\text{{{method}}}": hierarchy.linkage(POINTS, method)[-1, 2] for method in methods}


def compute_variation(cluster):
    return 2 * KMeans(1, n_init=1).fit(cluster).inertia_


def test_formula_euclidean(formula):
    formula.assert_holds({**PAIR, "d(a, b)": distance.euclidean(A, B)})


def test_formula_scaled_distance(formula):
    sds = np.array([2.0, 5, 1, 4])
    formula.assert_holds({**PAIR, "s": sds, "d(a, b)": distance.seuclidean(A, B, sds**2)})


def test_formula_correlation_distance(formula):
    profiles = {"a_j": A, "b_j": B, r"\bar a": A.mean(), r"\bar b": B.mean()}
    formula.assert_holds({**profiles, "r": np.corrcoef(A, B)[0, 1], "d(a, b)": distance.correlation(A, B)})


def test_formula_centroid(formula):
    formula.assert_holds({r"\bar x_j": KMEANS.cluster_centers_[0, 1], "m": 3, "x_{ij}": FIRST[:, 1]})


def test_formula_within_variation(formula):
    formula.assert_holds(
        {
            "W(C)": compute_variation(FIRST),
            "m": 3,
            "d_{ij}": distance.cdist(FIRST, FIRST),
            r"d(x_i, \bar x)": KMEANS.transform(FIRST)[:, 0],
        }
    )


def test_formula_objective(formula):
    variations = {"W": lambda index: compute_variation([FIRST, SECOND][int(index)]), "C": [0, 1]}
    formula.assert_holds({**variations, "K": 2, r"\text{objective}": 2 * KMEANS.inertia_})


def test_formula_linkages(formula):
    formula.assert_holds(
        {
            **compute_last_heights("single", "complete", "average", "centroid"),
            "d_{ab}": distance.cdist(FIRST, SECOND).ravel(),
            "m_A": 3,
            "m_B": 2,
            "d": distance.euclidean,
            r"\bar x_A": FIRST.mean(axis=0),
            r"\bar x_B": SECOND.mean(axis=0),
        }
    )


def test_formula_linkage_update(formula):
    cross = distance.cdist(FIRST, SECOND)
    for line, (method, reduce) in enumerate([("single", np.min), ("complete", np.max), ("average", np.mean)]):
        earlier = {"d_{AC}": reduce(cross[:2]), "d_{BC}": reduce(cross[2:]), "m_A": 2, "m_B": 1}
        formula.assert_holds(earlier | compute_last_heights(method), line=line)


@pytest.mark.parametrize("cut", [0.5, 3, 10])
def test_formula_cut(formula, cut):
    tree = hierarchy.linkage(POINTS, "complete")
    counts = {r"m_{\text{above}}": sum(tree[:, 2] > cut), r"m_{\text{below}}": sum(tree[:, 2] < cut)}
    formula.assert_holds({**counts, "n": 5, "K": hierarchy.fcluster(tree, cut, "distance").max()})


def test_linkage_figure_has_the_heights_of_scipy():
    positions = [1, 3, 6, 10, 16, 24]
    for panel, method in zip(
        build_linkage_figure(vector(positions)).panels, ["single", "complete"], strict=True
    ):
        heights = sorted(max(layer.y) for layer in panel.layers if layer.shape == "line")
        assert heights == hierarchy.linkage(np.c_[positions], method)[:, 2].tolist()

"""The nearest-neighbor lesson's formulas, as printed, against scikit-learn, scipy and enumeration."""

from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from srmgen.kinds.knn._lesson import AGES, PLOTTED_NEIGHBOR_COUNTS, draw_neighbor_fits
from srmgen.sampling.random import Random

POINTS = np.array([[1.0, 7], [2, 3], [4, 4.5], [6, 1], [7, 8], [9.5, 5]])
QUERY = np.array([5.0, 4])
CLASSES = np.array([1, 0, 1, 1, 0, 0])
RESPONSES = np.array([12.0, 9, 15, 11, 20, 26])
K = 3
NEIGHBORS = np.argsort(distance.cdist([QUERY], POINTS)[0])[:K]
CLASSIFIER = KNeighborsClassifier(K, algorithm="kd_tree").fit(POINTS, CLASSES)


def predict(responses, points):
    return KNeighborsRegressor(K, algorithm="kd_tree").fit(POINTS, responses).predict(points)


def test_formula_error_rate(formula):
    predicted = CLASSIFIER.predict(POINTS)
    rate = metrics.zero_one_loss(CLASSES, predicted)
    formula.assert_holds({r"\text{error rate}": rate, "n": 6, r"I(y_i \ne \hat y_i)": predicted != CLASSES})


def test_formula_bayes_rate(formula):
    weights, probabilities = np.array([0.3, 0.7]), np.array([[0.5, 0.2, 0.3], [0.1, 0.25, 0.65]])
    rates = [1 - weights @ probabilities[[0, 1], rule] for rule in product(range(3), repeat=2)]
    formula.assert_holds(
        {r"\text{Bayes rate}": min(rates), "w(x)": weights, r"\max_j p_j(x)": probabilities.max(axis=1)}
    )


def test_formula_distance(formula):
    formula.assert_holds({"d_i": distance.euclidean(POINTS[0], QUERY), "x_{ij}": POINTS[0], "x_{0j}": QUERY})


def test_formula_standardized_distance(formula):
    expected = distance.seuclidean(POINTS[0], QUERY, POINTS.var(axis=0))
    formula.assert_holds({"d_i": expected, "x_{ij}": POINTS[0], "x_{0j}": QUERY, "s_j": POINTS.std(axis=0)})


def test_formula_vote(formula):
    probability = CLASSIFIER.predict_proba([QUERY])[0, 1]
    formula.assert_holds({r"\hat p_j(x_0)": probability, "K": K, "I(y_i = j)": CLASSES[NEIGHBORS] == 1})


def test_formula_regression(formula):
    formula.assert_holds({r"\hat f(x_0)": predict(RESPONSES, [QUERY]), "K": K, "y_i": RESPONSES[NEIGHBORS]})


def test_formula_training_mse(formula):
    fits = predict(RESPONSES, POINTS)
    mse = metrics.mean_squared_error(RESPONSES, fits)
    formula.assert_holds({r"\text{MSE}": mse, "n": 6, "y_i": RESPONSES, r"\hat y_i": fits})


def test_formula_test_error(formula):
    # Enumerate every combination of errors of -2 or 2, for the training cases and the new one.
    errors, true_mean = np.array(list(product([-2, 2], repeat=len(POINTS) + 1))), 14
    predictions = predict((RESPONSES + errors[:, 1:]).T, [QUERY])[0]
    formula.assert_holds(
        {
            r"E[(y_0 - \hat f(x_0))^2]": np.mean((true_mean + errors[:, 0] - predictions) ** 2),
            r"\sigma": 2,
            "K": K,
            "f(x_0)": true_mean,
            "f(x_i)": RESPONSES[NEIGHBORS],
        }
    )


def test_formula_neighborhood_side(formula):
    formula.assert_holds({"s": 0.6, "p": 5, "r": stats.uniform.cdf([0.6] * 5).prod()})


def test_plotted_fits_match_scikit_learn():
    panels = draw_neighbor_fits(Random(1)).fits_figure.panels
    costs = panels[0].layers[1].y[::2]  # K = 1 reproduces the data
    for k, panel in zip(PLOTTED_NEIGHBOR_COUNTS, panels, strict=True):
        expected = (
            KNeighborsRegressor(k, algorithm="kd_tree").fit(AGES[:, None], costs).predict(AGES[:, None])
        )
        assert panel.layers[1].y[::2] == pytest.approx(expected, rel=1e-4)

"""The PCA lesson's formulas, as printed, against scikit-learn and scipy."""

import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA

from srmgen.kinds.pca._lesson import draw_fleets
from srmgen.sampling.random import Random, SampleRejectedError

DATA = np.array([[2.0, 30, 5], [4, 38, 3], [5, 52, 9], [7, 49, 4], [9, 71, 8], [3, 44, 1]])
MEANS, SDS = DATA.mean(axis=0), DATA.std(axis=0, ddof=1)
STANDARDIZED = stats.zscore(DATA, ddof=1)
FIT = PCA().fit(STANDARDIZED)
SCORES = FIT.transform(STANDARDIZED)
LOADINGS = FIT.components_.T  # a row for each variable


def test_formula_standardize(formula):
    formula.assert_holds({"z_j": STANDARDIZED[0], "x_j": DATA[0], r"\bar x_j": MEANS, "s_j": SDS})


def test_formula_score(formula):
    formula.assert_holds({"t": SCORES[0], r"\phi": LOADINGS, "z": STANDARDIZED[0], "m": 2, "p": 3})


def test_formula_orthonormal(formula):
    formula.assert_holds({r"\phi": LOADINGS, "k": 1, "m": 2, "p": 3})


@pytest.mark.parametrize("index", range(3))
def test_formula_eigenvector(formula, index):
    formula.assert_holds(
        {"S": np.corrcoef(DATA.T), r"\phi": LOADINGS[:, index], r"\lambda": FIT.explained_variance_[index]}
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_formula_two_variables(formula, sign):
    data = DATA[:, ::2] * [1, sign]
    fit, ((a, b), (_, d)) = PCA().fit(data), np.cov(data.T)
    direction = fit.components_[0] * np.sign(fit.components_[0, 0])
    component = {
        r"\lambda_1": fit.explained_variance_[0],
        r"\phi_1": direction,
        "m": direction[1] / direction[0],
    }
    formula.assert_holds({"a": a, "b": b, "d": d, **component})


def test_formula_reconstruction(formula):
    fit = PCA(2).fit(STANDARDIZED)
    rebuilt = fit.inverse_transform(fit.transform(STANDARDIZED))[0, 2]
    symbols = {"t": SCORES[0], r"\phi": LOADINGS, "j": 3, r"\bar x_j": MEANS[2], "s": SDS}
    formula.assert_holds({**symbols, "M": 2, r"\hat z_j": rebuilt}, line=0)
    formula.assert_holds({**symbols, "M": 3, r"\hat z_j": STANDARDIZED[0, 2], r"\hat x_j": DATA[0, 2]})


def test_formula_total_variance(formula):
    variances = {r"\lambda": PCA().fit(DATA).explained_variance_, r"\text{Var}": lambda z: z.var(ddof=1)}
    formula.assert_holds({**variances, "z": (DATA - MEANS).T, "p": 3})


def test_formula_pve(formula):
    fit = PCA(2).fit(STANDARDIZED)
    errors = STANDARDIZED - fit.inverse_transform(fit.transform(STANDARDIZED))
    shares = {
        r"\text{PVE}": FIT.explained_variance_ratio_,
        r"\text{cumulative PVE}": 1 - np.sum(errors**2) / np.sum(STANDARDIZED**2),
    }
    formula.assert_holds({**shares, r"\lambda": FIT.explained_variance_, "m": 2, "M": 2, "p": 3})


def test_formula_pve_from_scores(formula):
    formula.assert_holds({r"\text{PVE}": FIT.explained_variance_ratio_, "t": SCORES, "m": 2, "n": 6, "p": 3})


@pytest.mark.parametrize("row_count", [2, 3, 6])
def test_formula_component_count(formula, row_count):
    component_count = np.sum(PCA().fit(DATA[:row_count]).explained_variance_ > 1e-9)
    formula.assert_holds({"M": component_count, "n": row_count, "p": 3}, expected=component_count)


def test_fleet_components_match_scikit_learn():
    rng, fleets = Random(1), None
    while fleets is None:
        try:
            fleets = draw_fleets(rng)
        except SampleRejectedError:
            continue
    standardized = np.transpose(fleets.standardized)
    for components, data in ((fleets.scaled, standardized), (fleets.unscaled, standardized * fleets.sds)):
        fit = PCA().fit(data)
        np.testing.assert_allclose(components.variances, fit.explained_variance_)
        np.testing.assert_allclose(np.abs(components.loadings), np.abs(fit.components_))

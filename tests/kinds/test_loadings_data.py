"""Drawn loadings are those of a real correlation matrix."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from srmgen.sampling.loadings import draw_correlation_matrix, draw_loadings, draw_orthogonal_matrix
from srmgen.sampling.random import Random


@pytest.mark.parametrize("variable_count", [3, 4])
def test_loadings_match_pca_of_standardized_data(variable_count):
    for seed in range(20):
        correlation = np.array(draw_correlation_matrix(Random(seed), variable_count), dtype=float)
        assert np.diag(correlation).tolist() == [1] * variable_count
        factor = np.linalg.cholesky(correlation).T
        data = np.vstack([factor, -factor])
        assert np.corrcoef(data.T) == pytest.approx(correlation)
        expected = PCA().fit(data).components_
        loadings = np.array(draw_loadings(Random(seed), variable_count), dtype=float)
        assert loadings == pytest.approx(expected * np.sign(expected[:, :1]), abs=0.00501)


@pytest.mark.parametrize("variable_count", [3, 4])
def test_orthogonal_matrix_is_exact(variable_count):
    for seed in range(10):
        matrix = np.array(draw_orthogonal_matrix(Random(seed), variable_count))
        assert (matrix @ matrix.T).tolist() == np.eye(variable_count, dtype=int).tolist()

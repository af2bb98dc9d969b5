import numpy as np
import pytest
from scipy.interpolate import make_smoothing_spline

from srmgen.stats.splines import build_smoother_matrix


@pytest.mark.parametrize("penalty", [1, 8])
def test_smoother_matrix_matches_scipy(penalty):
    x = [0, 1, 4, 6, 7]
    columns = [make_smoothing_spline(x, unit, lam=penalty)(x) for unit in np.eye(len(x))]
    assert np.array(build_smoother_matrix(x, penalty), dtype=float) == pytest.approx(np.transpose(columns))

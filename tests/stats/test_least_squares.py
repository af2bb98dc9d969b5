import numpy as np
import pytest
import statsmodels.api as sm

from srmgen.sampling.random import Random
from srmgen.sampling.residuals import draw_response
from srmgen.stats.least_squares import LeastSquares, RankDeficient


@pytest.mark.parametrize("seed", range(8))
def test_any_design_agrees_with_statsmodels(seed):
    rng = Random(seed)
    design = [(1, *rng.numbers(3, -5, 5, 0.25)) for _ in range(9)]
    y = rng.numbers(9, -20, 20, 0.1)
    actual, expected = LeastSquares(design, y), sm.OLS(np.array(y, float), np.array(design, float)).fit()
    assert np.array(actual.coefficients, float) == pytest.approx(expected.params)
    assert np.array(actual.covariance, float) == pytest.approx(expected.cov_params())
    assert np.array(actual.leverages, float) == pytest.approx(expected.get_influence().hat_matrix_diag)
    assert (float(actual.rss), float(actual.r2)) == pytest.approx((expected.ssr, expected.rsquared))


def test_dependent_columns_raise_rank_deficient():
    with pytest.raises(RankDeficient):
        _ = LeastSquares([(1, 2), (2, 4), (3, 6)], (1, 2, 4)).coefficients


def test_drawn_responses_have_the_chosen_fit():
    design = tuple((1, x, x * x) for x in (-2, -1, -1, 0, 1, 3))
    for seed in range(20):
        y = np.array(draw_response(Random(seed), design, (7, -2, 3)), float)
        coefficients, rss, *_ = np.linalg.lstsq(np.array(design, float), y)
        assert coefficients == pytest.approx([7, -2, 3]) and rss[0] > 0.5

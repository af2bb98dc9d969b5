import random

import numpy as np
import pytest
import sympy

from srmgen.stats.orthogonal import OrthogonalDesign, RedundantColumnError


@pytest.mark.parametrize("seed", range(10))
def test_results_match_sympy_matrices(seed):
    rng, size = random.Random(seed), seed % 5 + 1
    augmented = sympy.Matrix(8, size + 1, lambda *_: sympy.Rational(rng.randint(-9, 9), rng.randint(1, 4)))
    x, y = augmented[:, :-1], augmented[:, -1]
    orthogonal, inverse = OrthogonalDesign(x.tolist()), (x.T * x).inv()
    beta = inverse * x.T * y
    assert sympy.Matrix(orthogonal.gram) == x.T * x
    assert sympy.Matrix(orthogonal.gram_inverse) == inverse
    assert list(orthogonal.combine_columns(list(beta))) == list(x * beta)
    q = np.array([orthogonal.compute_coordinates(orthogonal.project_row(row)) for row in x.tolist()])
    assert q.T @ q == pytest.approx(np.eye(size))


def test_redundant_column_error_lists_the_dependent_columns():
    with pytest.raises(RedundantColumnError) as error_info:
        _ = OrthogonalDesign([(1, x * x, x, 2 * x + 3) for x in range(6)]).weights
    assert (error_info.value.column, error_info.value.previous_columns) == (3, [0, 2])

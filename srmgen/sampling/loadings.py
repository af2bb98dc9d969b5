"""Drawing principal component loadings that are short decimals."""

from itertools import pairwise

import numpy as np
from sympy import Rational

from srmgen.sampling.random import Random
from srmgen.stats.exact import Matrix

UNIT_QUATERNIONS = ((1, 1, 7, 7), (1, 3, 3, 9), (2, 4, 4, 8), (1, 5, 5, 7))  # in tenths; no entry is 0
ORTHOGONAL_MATRIX = ((36, 48, 80), (48, 64, -60), (80, -60, 0))  # orthogonal, in hundredths
FIRST_FACTOR_RANGE = (3, 8)  # magnitude of a variable's weight on the first latent factor, in tenths
SECOND_FACTOR_RANGE = (-5, 5)  # in tenths; the squares of both weights sum to less than 1
MIN_EIGENVALUE_GAP = 0.1  # keeps the eigenvectors and their order well determined
MIN_LOADING_MAGNITUDE = 0.05


def draw_correlation_matrix(rng: Random, variable_count: int) -> Matrix:
    """Draw the correlations of `variable_count` variables that share two latent factors, in hundredths.

    The eigenvalues are positive and distinct, and no eigenvector has an entry that rounds to 0.
    """
    while True:
        weights = np.array(
            [
                (rng.sign() * rng.integer(*FIRST_FACTOR_RANGE), rng.integer(*SECOND_FACTOR_RANGE))
                for _ in range(variable_count)
            ]
        )
        hundredths = weights @ weights.T
        np.fill_diagonal(hundredths, 100)
        eigenvalues, eigenvectors = np.linalg.eigh(hundredths / 100)
        # Rounding keeps a value at a threshold from depending on the platform's LAPACK.
        smallest_gap = round(min(upper - lower for lower, upper in pairwise(eigenvalues)), 9)
        if smallest_gap >= MIN_EIGENVALUE_GAP and round(abs(eigenvectors).min(), 9) >= MIN_LOADING_MAGNITUDE:
            return _convert_hundredths(hundredths)


def compute_loadings(correlation: Matrix) -> Matrix:
    """Return the unit eigenvectors of `correlation` as rows, rounded to 2 decimal places.

    Rows are in decreasing order of eigenvalue, and the first entry of each is not negative.
    """
    rows = np.linalg.eigh(np.array(correlation, dtype=float)).eigenvectors.T[::-1]
    return _convert_hundredths(np.rint(100 * rows * np.copysign(1, rows[:, :1])))


def draw_loadings(rng: Random, variable_count: int) -> Matrix:
    """Draw the loadings of `variable_count` standardized variables, with a row for each component.

    They are `compute_loadings` of a drawn correlation matrix, so they are orthonormal apart from rounding.
    Negating a row or a column gives valid loadings too, but reordering the rows does not.
    """
    return compute_loadings(draw_correlation_matrix(rng, variable_count))


def draw_orthogonal_matrix(rng: Random, variable_count: int) -> Matrix:
    """Draw an exactly orthogonal matrix with a row for each component. `variable_count` is 3 or 4.

    The rows are eigenvectors of a covariance matrix, so they suit only variables that are not scaled.
    """
    if variable_count == 3:
        rows, scale = [list(row) for row in ORTHOGONAL_MATRIX], 100
    else:
        a, b, c, d = rng.shuffled(rng.choice(UNIT_QUATERNIONS))
        rows, scale = [[a, b, c, d], [-b, a, -d, c], [-c, d, a, -b], [-d, -c, b, a]], 10
    signed_columns = [(column, rng.sign()) for column in rng.shuffled(range(variable_count))]
    return tuple(
        tuple(Rational(row_sign * column_sign * row[column], scale) for column, column_sign in signed_columns)
        for row, row_sign in ((row, rng.sign()) for row in rng.shuffled(rows))
    )


def _convert_hundredths(hundredths: np.ndarray) -> Matrix:
    return tuple(tuple(Rational(int(entry), 100) for entry in row) for row in hundredths)

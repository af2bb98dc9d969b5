"""Drawing small residuals for which given coefficients are the least-squares fit."""

from collections.abc import Sequence
from functools import lru_cache
from math import gcd

import numpy as np
from numpy.random import PCG64
from sympy import ZZ
from sympy.polys.matrices.dense import ddm_irref_den

from srmgen.sampling.random import Random, require
from srmgen.stats.exact import Matrix, Number, Vector, added, scaled, times, transposed, vector
from srmgen.stats.orthogonal import scale_to_integers

MAX_TRIALS = 2500  # bounds the time and memory for one design
MAX_WEIGHT = 2**40  # keeps the sums of products within int64


def draw_residuals(rng: Random, design: Sequence[Sequence[Number]], max_residual: int = 5) -> Vector:
    """Draw integers within ±`max_residual`, not all zero, orthogonal to every column of `design`."""
    residual_vectors = _find_residual_vectors(tuple(map(tuple, design)), max_residual)
    require(len(residual_vectors), "the design has no small residuals")
    return vector(residual_vectors[rng.integer(0, len(residual_vectors) - 1)].tolist())


def draw_response(
    rng: Random, design: Matrix, coefficients: Sequence[Number], *, largest: int = 5, unit: Number = 1
) -> Vector:
    """Draw a response whose least-squares fit on `design` is `coefficients`.

    Each residual is `unit` times an integer within ±`largest`.
    """
    return added(times(design, coefficients), scaled(draw_residuals(rng, design, largest), unit))


@lru_cache(maxsize=4096)
def _find_residual_vectors(design: Matrix, max_residual: int) -> np.ndarray:
    """Enumerate the free residuals, and keep the vectors whose dependent residuals are small integers."""
    reduced = [list(map(ZZ, scale_to_integers(column)[0])) for column in transposed(design)]
    scale, pivots = ddm_irref_den(reduced, ZZ)  # reduces the rows in place
    free_rows = [row for row in range(len(design)) if row not in pivots]
    require(
        free_rows and len(pivots) == len(design[0]), "the design needs full rank and more rows than columns"
    )
    weights = [[int(row[column]) for row in reduced] for column in free_rows]
    divisor = gcd(scale, *(weight for row in weights for weight in row)) * (1 if scale > 0 else -1)
    scale, integer_weights = int(scale) // divisor, [[weight // divisor for weight in row] for row in weights]
    require(
        max(scale, *(abs(weight) for row in integer_weights for weight in row)) < MAX_WEIGHT,
        "the design's entries would overflow int64",
    )
    free_values = _build_trial_vectors(len(free_rows), max_residual)
    dependent_values = -free_values @ np.array(integer_weights, dtype=np.int64)
    is_valid = ((dependent_values % scale == 0) & (abs(dependent_values) <= max_residual * scale)).all(axis=1)
    residual_vectors = np.empty((is_valid.sum(), len(design)), dtype=np.int16)
    residual_vectors[:, free_rows], residual_vectors[:, list(pivots)] = (
        free_values[is_valid],
        dependent_values[is_valid] // scale,
    )
    return residual_vectors


@lru_cache(maxsize=64)
def _build_trial_vectors(size: int, max_residual: int) -> np.ndarray:
    value_count = 2 * max_residual + 1
    if value_count**size <= MAX_TRIALS:
        digits = np.indices([value_count] * size).reshape(size, -1).T
    else:
        digits = (PCG64(0).random_raw((MAX_TRIALS, size)) % value_count).astype(np.int64)
    trials = digits - max_residual
    return trials[trials.any(axis=1)]

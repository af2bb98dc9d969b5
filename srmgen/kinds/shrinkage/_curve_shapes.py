"""Checks that pinned curves have the shapes that the solution of shrinkage.paths describes."""

from collections.abc import Mapping, Sequence

import numpy as np

from srmgen.kinds import Kind

TOLERANCE = 0.01  # as a fraction of the greatest height
MAX_CONTINUOUS_STEP = 0.3  # as a fraction of the greatest coefficient

type Curve = Sequence[float]


def _is_increasing(values: np.ndarray, tolerance: float) -> bool:
    """Return whether `values` rises by more than `tolerance` and never falls back by more than that."""
    largest_fall = (np.maximum.accumulate(values) - values).max()
    return bool(largest_fall <= tolerance < values[-1] - values[0])


def validate_coefficient_paths(kind: Kind, curves: Sequence[Curve], path: str) -> None:
    """Require `curves` to be coefficient paths of the method and axis that `path` names."""
    method, axis = path.split("-")
    # Each row runs from the most shrinkage to least squares.
    rows = np.array(curves)[:, :: -1 if axis == "lambda" else 1]
    is_zero = rows == 0
    kind.require_given("curves", not is_zero[:, -1].any(), "must all be nonzero at the least-squares end")
    norms = np.linalg.norm(rows, 2 if method == "ridge" else 1, axis=0)
    kind.require_given(
        "curves", _is_increasing(norms, TOLERANCE * norms.max()), "must shrink steadily in total size"
    )
    entry_counts = np.diff(is_zero).sum(axis=1)
    starts_at_zero = (entry_counts == is_zero[:, 0]).all()
    kind.require_given("curves", starts_at_zero, "must each stay at 0 once shrunk to 0")
    if method == "subset":
        kind.require_given("curves", is_zero[:, 0].all(), "must all start at 0 for subset selection")
    else:
        is_continuous = abs(np.diff(rows)).max() < MAX_CONTINUOUS_STEP * abs(rows).max()
        kind.require_given(
            "curves", is_continuous, "must all be continuous, or all jump from 0 to a constant"
        )
    if method == "lasso":
        is_visible = np.ptp(is_zero.sum(axis=1)) > 1
        kind.require_given("curves", is_visible, "must reach 0 together, or at least 2 points apart")


def validate_error_curves(kind: Kind, curves: Mapping[str, Curve], direction: str) -> None:
    """Require `curves`, keyed by the error that each was taken for, to behave as those errors do."""
    # Each curve runs from least squares to the most shrinkage.
    training, test, variance, bias, noise = (
        np.array(curves[name])[:: 1 if direction == "lambda" else -1]
        for name in ("training", "test", "variance", "bias", "irreducible")
    )
    tolerance = TOLERANCE * test.max()
    requirements = {
        "no negative value": np.min(list(curves.values())) >= 0,
        "a constant, positive irreducible error": np.ptp(noise) <= tolerance < noise.min(),
        "a variance that falls with shrinkage": _is_increasing(-variance, tolerance),
        "a squared bias that rises from 0": _is_increasing(bias, tolerance) and bias[0] <= tolerance,
        "a training error that rises from above 0": _is_increasing(training, tolerance)
        and training[0] > tolerance,
        "a U-shaped test error": test.min() < min(test[0], test[-1]),
        "a test error equal to variance + squared bias + irreducible error": abs(
            variance + bias + noise - test
        ).max()
        <= tolerance,
    }
    for requirement, is_met in requirements.items():
        kind.require_given("curves", is_met, f"must have {requirement}")

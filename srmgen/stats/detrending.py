"""Residuals from a polynomial trend, in floats, for plotted data."""

import numpy as np
from numpy.polynomial import polynomial


def remove_polynomial_trend(x: np.ndarray, y: np.ndarray, degree: int) -> np.ndarray:
    """Return `y` minus its least-squares polynomial of `degree` in `x`."""
    return y - polynomial.polyval(x, polynomial.polyfit(x, y, degree))

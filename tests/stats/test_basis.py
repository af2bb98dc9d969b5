import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from sympy import Rational

from srmgen.stats.basis import INTERCEPT, dummies, natural_spline, polynomial, powers, spline, steps
from srmgen.stats.exact import inverse, times, vector


def test_polynomial_names_and_values():
    assert polynomial(2).names == ("(Intercept)", "x", "x^2")
    assert polynomial(2).design(vector([-2, "1/2"])) == ((1, -2, 4), vector([1, "1/2", "1/4"]))


def test_steps_bin_a_value_equal_to_a_cut():
    assert steps([2, 5]).design([1, 2, 5]) == ((0, 0), (1, 0), (0, 1))
    assert steps([2, 5], right=True, first=True).design([2, 5, 6]) == ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    assert steps([2, 5]).names == ("I(2 <= x < 5)", "I(x >= 5)")


def test_truncated_powers_and_repeated_knots():
    assert spline([-1, 4]).row(2) == (2, 4, 8, 27, 0)
    assert spline([-1, -1], 2).names == ("x", "x^2", "(x + 1)+^2", "(x + 1)+")


def test_natural_spline_matches_scipy_inside_and_is_linear_outside():
    knots, y = vector([0, 1, 3, 4, 7]), vector([2, -1, 5, 0, 3])
    basis = INTERCEPT + natural_spline(knots)
    coefficients = times(inverse(basis.design(knots)), y)
    inside = [Rational(k, 3) for k in range(22)]
    reference = CubicSpline(np.array(knots, float), np.array(y, float), bc_type="natural")
    fitted = np.array(times(basis.design(inside), coefficients), float)
    assert fitted == pytest.approx(reference(np.array(inside, float)))
    for outside in ([-9, -5, -1], [8, 10, 12]):
        a, b, c = times(basis.design(vector(outside)), coefficients)
        assert a - b == b - c


def test_sums_and_products():
    x, zone = powers(2).of(0), dummies(["B", "C"], "zone").of(1)
    model = x + zone + x * zone
    assert model.names[4:] == ("x:zoneB", "x^2:zoneB", "x:zoneC", "x^2:zoneC")
    assert model.row((3, "C")) == (3, 9, 0, 1, 0, 0, 3, 9)

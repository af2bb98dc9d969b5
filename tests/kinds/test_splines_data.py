"""The curves and factor effects that the spline kinds draw agree with their scenarios."""

from itertools import combinations

import numpy as np
import pytest

from srmgen.catalog.registry import BUNDLED_REGISTRY
from srmgen.kinds.core.kind import load_kind
from srmgen.kinds.splines._scenarios import has_reversal
from srmgen.sampling.random import Random, SampleRejectedError
from tests.kinds.oracles.splines import build_step_design, build_truncated_design

SIGNS = {"rises": 1, "falls": -1, "either": 0}


def draw_kinds(name, level):
    kind_class, kinds, rng = load_kind(f"splines.{name}", BUNDLED_REGISTRY), [], Random(level)
    while len(kinds) < 25:
        try:
            kinds.append(kind_class.draw(rng, level))
        except SampleRejectedError:
            continue
    return kinds


def convert_to_array(values):
    return np.array(values, dtype=float)


def assert_follows_direction(predictor, curve):
    moves = [SIGNS[predictor.direction] * (later - earlier) for earlier, later in combinations(curve, 2)]
    assert -min(moves) <= 0.31 * max(moves)


@pytest.mark.parametrize(
    ("curve", "expected"), [([1, 2, 9], False), ([9, 1, 2], False), ([5, 1, 6], True), ([3, 3], False)]
)
def test_reversal_is_a_substantial_move_against_the_trend(curve, expected):
    assert has_reversal(curve) is expected


def test_bin_means_follow_the_predictor_direction():
    for kind in draw_kinds("step-function", 3):
        design = build_step_design(convert_to_array(kind.x), convert_to_array(kind.cuts), kind.right)
        fitted = design @ np.linalg.lstsq(design, convert_to_array(kind.y))[0]
        assert_follows_direction(kind.setting.x, fitted)


def test_spline_follows_the_predictor_direction_and_stays_in_range():
    for kind in draw_kinds("evaluate", 2):
        knots = convert_to_array(kind.knots)
        design = build_truncated_design(np.arange(max(kind.x0, knots[-1]) + 2), kind.degree, knots)
        curve = design @ convert_to_array(kind.coefficients)
        assert_follows_direction(kind.setting.x, curve)
        assert kind.setting.y.low <= curve.min() and curve.max() <= kind.setting.y.high


def test_additive_model_follows_the_scenario():
    for kind in draw_kinds("gam-predict", 2):
        factor, x = kind.setting.factors[0], np.arange(1, 11)
        effects = [kind.effects[factor.levels.index(level)] for level in factor.ascending_levels]
        assert effects == sorted(effects)
        assert_follows_direction(kind.setting.x, np.polyval(convert_to_array(kind.curve)[::-1], x))
        hinge = build_truncated_design(x, 1, [float(kind.knot)]) @ convert_to_array(kind.hinge)
        assert_follows_direction(kind.setting.predictors[1], hinge)


def test_backfitting_effect_follows_the_factor_order():
    kinds = [kind for kind in draw_kinds("backfitting", 3) if kind.setting.factors[0].ascending_levels]
    assert kinds
    for kind in kinds:
        factor = kind.setting.factors[0]
        first_rank, second_rank = map(factor.ascending_levels.index, factor.levels[:2])
        assert bool(kind.effect > 0) == (first_rank > second_rank)

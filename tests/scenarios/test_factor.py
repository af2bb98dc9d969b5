"""The order of a factor's effects."""

import pytest

from srmgen.sampling.random import Random
from srmgen.scenarios.variables import Factor

TRADE = Factor("trade", ("Plumbing", "Roofing", "Painting"), ("Painting", "Plumbing", "Roofing"))
REGION = Factor("region", ("East", "Central", "West"))


def test_values_are_arranged_along_the_ascending_levels():
    assert TRADE.arrange_by_level([9, 2, 5]) == (5, 9, 2)
    assert TRADE.arrange_by_level([9, 2]) == (2, 9)
    assert REGION.arrange_by_level([9, 2, 5]) == (9, 2, 5)


def test_effects_have_the_signs_that_the_order_implies():
    for stream_seed in range(20):
        plumbing, roofing, painting = TRADE.draw_effects(Random(stream_seed), 3, 0.1, 0.5, 0.1)
        assert painting < plumbing == 0 < roofing


def test_an_unordered_factor_has_effects_of_both_signs():
    assert {REGION.draw_level_sign(Random(stream_seed), 1) for stream_seed in range(20)} == {-1, 1}


def test_numbered_levels_have_no_order():
    assert TRADE.extend_levels(5).ascending_levels == ()


def test_an_order_must_list_every_level():
    with pytest.raises(ValueError, match="ascending_levels must be a permutation"):
        Factor("trade", ("Plumbing", "Roofing"), ("Roofing",))

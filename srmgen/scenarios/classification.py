"""Drawing a scenario whose response is categorical."""

from collections.abc import Iterable, Sequence

from srmgen.sampling.random import Random, require
from srmgen.scenarios.scenario import CATEGORICAL_SCENARIOS
from srmgen.scenarios.variables import is_slope_allowed
from srmgen.stats.exact import Number

MAX_GROUP_TO_PORTFOLIO_RATIO = 2  # of event rates


def draw_categorical_scenario_id(
    rng: Random,
    *,
    x_slope: Number = 0,
    x2_slope: Number = 0,
    indicator_slopes: Sequence[Number] = (),
    ordinal_slope: Number = 0,
    probabilities: Iterable[Number] = (),
    portfolio_rate: Number = 0,
) -> str:
    """Draw the id of a scenario in which the arguments are plausible, or reject the sample.

    `x_slope`, `x2_slope` and `indicator_slopes` are the effects of the predictors and of the leading
    indicators on the event, and `ordinal_slope` is the first predictor's effect on the ordinal response.
    `probabilities` are those of the event in particular groups, and `portfolio_rate` is its overall rate.
    """
    max_probability = max([MAX_GROUP_TO_PORTFOLIO_RATIO * portfolio_rate, *probabilities], key=float)
    candidates = [
        scenario
        for scenario in CATEGORICAL_SCENARIOS.scenarios
        if is_slope_allowed(scenario.x.direction, x_slope)
        and is_slope_allowed(scenario.predictors[1].direction, x2_slope)
        and all(
            map(is_slope_allowed, (z.direction for z in scenario.indicators), indicator_slopes, strict=False)
        )
        and scenario.is_event_plausible(max_probability)
        and is_slope_allowed(scenario.ordinal_direction, ordinal_slope)
    ]
    require(candidates, "no scenario makes these slopes and event rates plausible")
    return rng.choice(candidates).id

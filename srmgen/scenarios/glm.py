"""Drawing a scenario for a claim-count or claim-size model, and effects that are plausible in it."""

from srmgen.sampling.random import Random
from srmgen.scenarios.scenario import GLM_SCENARIOS
from srmgen.scenarios.variables import Factor, draw_sign
from srmgen.stats.exact import Number, Vector

MAX_CLAIM_RATE = 0.3  # per unit of exposure
SLOPE_STEP = 0.01  # about 1% a year on a log link


def draw_glm_scenario_id(rng: Random) -> str:
    """Draw the id of a GLM scenario uniformly with `rng`."""
    return GLM_SCENARIOS.draw(rng).id


def get_factor(scenario_id: str, index: int = 0) -> Factor:
    """Return the factor at `index` in the GLM scenario `scenario_id`."""
    return GLM_SCENARIOS.get(scenario_id).factors[index]


def draw_slope(rng: Random, scenario_id: str, low: float, high: float) -> Number:
    """Draw a coefficient of magnitude `low` to `high`, with the direction of `x` in `scenario_id`."""
    return draw_sign(rng, GLM_SCENARIOS.get(scenario_id).x.direction) * rng.number(low, high, SLOPE_STEP)


def draw_relativity(rng: Random, factor: Factor, index: int, relativities: Vector) -> Number:
    """Draw one of `relativities` for level `index` of `factor`, on the side of 1 that its order implies."""
    sign = factor.draw_level_sign(rng, index)
    return rng.choice([value for value in relativities if sign * (value - 1) > 0])

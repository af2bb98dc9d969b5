"""Drawing a scenario for a time series."""

from collections.abc import Iterable

from srmgen.sampling.random import Random, require
from srmgen.scenarios.scenario import SERIES_SCENARIOS, Scenario
from srmgen.stats.exact import Number


def draw_series_scenario(rng: Random, values: Iterable[Number], period: str | None = None) -> Scenario:
    """Draw a scenario in which `values` are plausible and, if given, whose observation is a `period`."""
    floats = [float(value) for value in values]
    candidates = [
        scenario
        for scenario in SERIES_SCENARIOS.scenarios
        if scenario.y.low <= min(floats)
        and max(floats) <= scenario.y.high
        and period in (None, scenario.observation_noun)
    ]
    require(candidates, "no setting makes these sizes believable")
    return rng.choice(candidates)
